//! Finds a call that a workflow in Rust has made and never awaited. Dropping it has cancelled its step, so a run that then
//! succeeded would claim work that was never done.

use std::panic::Location;

use super::state::Shared;
use crate::journal::{Failure, Seq, kind};

/// Where in the code a call was made, and on which event.
#[derive(Clone, Copy)]
pub(super) struct Origin(pub &'static Location<'static>, pub Seq);

#[derive(Default)]
pub(super) struct Unawaited {
    /// The first that was dropped as soon as it was made.
    at_once: Option<Origin>,
    /// The latest of the others, with the event on which it was dropped. Short of the workflow's end, that is a cancel.
    later: Option<(Origin, Seq)>,
    /// How many races are dropping their losers.
    excuses: usize,
}

/// While it lasts, a call that is dropped is the loser of a race.
pub(super) struct RaceGuard(Shared);

impl Unawaited {
    pub fn dropped(&mut self, origin: Origin, event: Seq) {
        if self.excuses > 0 {
            return;
        }
        if origin.1 == event {
            self.at_once.get_or_insert(origin);
        } else {
            self.later = Some((origin, event));
        }
    }

    /// For a workflow that has succeeded on this event.
    pub fn bug(&self, event: Seq) -> Option<Failure> {
        let Origin(line, _) = self.at_once.or(self.later.filter(|(_, on)| *on == event).map(|(origin, _)| origin))?;
        let remedy = "await it, or its cancel()";
        Some(Failure::new(
            kind::PANIC,
            format_args!("the call at {line} was never awaited, and was cancelled: {remedy}"),
        ))
    }
}

impl RaceGuard {
    pub fn new(state: &Shared) -> Self {
        state.borrow_mut().unawaited.excuses += 1;
        Self(state.clone())
    }
}

impl Drop for RaceGuard {
    fn drop(&mut self) {
        self.0.borrow_mut().unawaited.excuses -= 1;
    }
}
