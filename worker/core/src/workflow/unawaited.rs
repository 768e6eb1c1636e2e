//! Finds a call that a workflow in Rust has made and never awaited. Dropping the call has cancelled its step, so a run
//! that then succeeded would report work that was never done.

use std::panic::Location;

use super::state::Shared;
use crate::journal::{Failure, Seq, kind};

/// Where in the code a call was made, and on which event.
#[derive(Clone, Copy)]
pub(super) struct Origin(pub &'static Location<'static>, pub Seq);

#[derive(Default)]
pub(super) struct Unawaited {
    /// The first unawaited call that was dropped during the same event in which it was made.
    at_once: Option<Origin>,
    /// The latest unawaited call that was dropped during a later event, with that event. Such a drop counts as a
    /// deliberate cancel, unless the workflow ends on the same event.
    later: Option<(Origin, Seq)>,
    /// How many races are dropping their losers.
    races: usize,
}

/// While this guard exists, any call that is dropped counts as the loser of a race.
pub(super) struct RaceGuard(Shared);

impl Unawaited {
    pub fn dropped(&mut self, origin: Origin, event: Seq) {
        if self.races > 0 {
            return;
        }
        if origin.1 == event {
            self.at_once.get_or_insert(origin);
        } else {
            self.later = Some((origin, event));
        }
    }

    /// The failure to report, if a workflow that has succeeded on this event left a call unawaited.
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
        state.borrow_mut().unawaited.races += 1;
        Self(state.clone())
    }
}

impl Drop for RaceGuard {
    fn drop(&mut self) {
        self.0.borrow_mut().unawaited.races -= 1;
    }
}
