//! Counts the attempts under way. While there are any, the session's lock is checked more often, and the session must
//! not end.

use std::{cell::Cell, rc::Rc, time::Duration};

use tokio::time::Instant;

use crate::serve::common::Watch;

const SLOW_ATTEMPT: Duration = Duration::from_millis(25);

#[derive(Default)]
pub(crate) struct Slots {
    /// The number of slots that functions occupy, and the number that commands occupy.
    occupied: [Cell<usize>; 2],
    /// The same two counts, for only the attempts whose code has begun.
    begun: [Cell<usize>; 2],
    /// How long the last attempt took.
    last_took: Cell<Duration>,
    /// When an attempt last ended, or one began while none was running.
    last_progress: Cell<Option<Instant>>,
    watch: Watch,
}

/// The slot of an attempt that is running, or about to run.
pub(crate) struct Slot {
    slots: Rc<Slots>,
    command: bool,
    begun: Option<Instant>,
}

impl Slots {
    pub(super) fn new(watch: Watch) -> Rc<Self> {
        Rc::new(Self { watch, ..Self::default() })
    }

    pub fn occupy(self: &Rc<Self>, command: bool) -> Slot {
        self.occupied[usize::from(command)].update(|count| count + 1);
        self.watch.notify();
        Slot { slots: self.clone(), command, begun: None }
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

    /// Whether attempts here take long enough that they are better spread over the workers, and not waited for.
    pub fn are_slow(&self) -> bool {
        let is_still = self.last_progress.get().is_some_and(|progress| progress.elapsed() > SLOW_ATTEMPT);
        self.last_took.get() > SLOW_ATTEMPT || self.any_begun() && is_still
    }

    /// Whether any activity's code is running inside this process.
    pub(super) fn any_function_begun(&self) -> bool {
        self.begun[0].get() > 0
    }
}

impl Slot {
    pub fn begin(&mut self) {
        self.begun = Some(Instant::now());
        if !self.slots.any_begun() {
            self.slots.last_progress.set(self.begun);
        }
        self.slots.begun[usize::from(self.command)].update(|count| count + 1);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let (slots, kind) = (&self.slots, usize::from(self.command));
        slots.occupied[kind].update(|count| count - 1);
        if let Some(begun) = self.begun {
            slots.begun[kind].update(|count| count - 1);
            slots.last_took.set(begun.elapsed());
            slots.last_progress.set(Some(Instant::now()));
        }
        slots.watch.notify();
    }
}
