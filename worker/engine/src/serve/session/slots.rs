//! Counts the attempts under way. While there are any, the session's lock is checked more often, and the session must
//! not end.

use std::{cell::Cell, rc::Rc};

use crate::serve::common::Watch;

#[derive(Default)]
pub(crate) struct Slots {
    /// The number of slots that functions occupy, and the number that commands occupy.
    occupied: [Cell<usize>; 2],
    /// The same two counts, for only the attempts whose code has begun.
    begun: [Cell<usize>; 2],
    watch: Watch,
}

/// The slot of an attempt that is running, or about to run.
pub(crate) struct Slot {
    slots: Rc<Slots>,
    command: bool,
    begun: bool,
}

impl Slots {
    pub(super) fn new(watch: Watch) -> Rc<Self> {
        Rc::new(Self { watch, ..Self::default() })
    }

    pub fn occupy(self: &Rc<Self>, command: bool) -> Slot {
        self.occupied[usize::from(command)].update(|count| count + 1);
        self.watch.notify();
        Slot { slots: self.clone(), command, begun: false }
    }

    pub fn occupied(&self) -> usize {
        self.occupied.iter().map(Cell::get).sum()
    }

    pub fn occupied_by_commands(&self) -> usize {
        self.occupied[1].get()
    }

    /// Whether any activity's code is running, as opposed to waiting to.
    pub fn any_begun(&self) -> bool {
        self.begun.iter().any(|count| count.get() > 0)
    }

    /// Whether any activity's code is running inside this process.
    pub(super) fn any_function_begun(&self) -> bool {
        self.begun[0].get() > 0
    }
}

impl Slot {
    pub fn begin(&mut self) {
        self.begun = true;
        self.slots.begun[usize::from(self.command)].update(|count| count + 1);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let (slots, kind) = (&self.slots, usize::from(self.command));
        slots.occupied[kind].update(|count| count - 1);
        slots.begun[kind].update(|count| count - usize::from(self.begun));
        slots.watch.notify();
    }
}
