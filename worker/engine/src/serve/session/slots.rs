//! Counts the attempts under way. While there are any, the session's lock is checked more often, and the session must
//! not end.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use tokio::time::Instant;

use crate::serve::common::Watch;

const SLOW_ATTEMPT: Duration = Duration::from_millis(25);
/// One pause of a busy host makes every attempt slow, so a quick attempt is remembered for this long.
const QUICK_MEMORY: Duration = Duration::from_millis(150);

#[derive(Default)]
pub(crate) struct Slots {
    /// The number of slots that functions occupy, and the number that commands occupy.
    occupied: [Cell<usize>; 2],
    /// The same two counts, for only the attempts whose code has begun.
    begun: [Cell<usize>; 2],
    /// When each of those began, earliest first.
    beginnings: RefCell<Vec<Instant>>,
    was_last_slow: Cell<bool>,
    last_quick_end: Cell<Option<Instant>>,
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
        let has_quick = self.last_quick_end.get().is_some_and(|end| end.elapsed() < QUICK_MEMORY);
        !has_quick && (self.was_last_slow.get() || self.slow() > 0)
    }

    /// How many of the running attempts have already been slow.
    pub fn slow(&self) -> usize {
        let now = Instant::now();
        self.beginnings.borrow().partition_point(|&began| now - began > SLOW_ATTEMPT)
    }

    /// Whether any activity's code is running inside this process.
    pub(super) fn any_function_begun(&self) -> bool {
        self.begun[0].get() > 0
    }
}

impl Slot {
    pub fn begin(&mut self) {
        self.begun = Some(Instant::now());
        self.slots.beginnings.borrow_mut().extend(self.begun);
        self.slots.begun[usize::from(self.command)].update(|count| count + 1);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let (slots, kind) = (&self.slots, usize::from(self.command));
        slots.occupied[kind].update(|count| count - 1);
        if let Some(begun) = self.begun {
            slots.begun[kind].update(|count| count - 1);
            let (mut beginnings, now) = (slots.beginnings.borrow_mut(), Instant::now());
            let place = beginnings.partition_point(|&other| other < begun);
            beginnings.remove(place);
            slots.was_last_slow.set(now - begun > SLOW_ATTEMPT);
            if !slots.was_last_slow.get() {
                slots.last_quick_end.set(Some(now));
            }
        }
        slots.watch.notify();
    }
}
