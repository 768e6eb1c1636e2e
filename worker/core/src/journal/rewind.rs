//! Works out what is left of a journal once its run has gone back to a step. No event is ever deleted for that: every
//! replay leaves out those that have been replaced.
//!
//! Going back replaces the step, all later steps, and whatever the workflow decided after making it. Signals stay, and
//! so do the outcomes of earlier steps, wherever they are.

use std::{collections::HashMap, ops::Range};

use super::{Entry, Event, Seq, Step};

/// What a replay must know of the events that have been left out.
#[derive(Default)]
pub struct Rewinds {
    /// The numbers of replaced steps, which are never used again.
    pub replaced: Vec<Range<Step>>,
    /// The changes whose marks have been left out.
    pub changes: Vec<String>,
    /// The event at which the run last went back, and the first step that it replaced.
    pub last: Option<(Seq, Step)>,
}

/// For each step that a retry has made, the step by whose number the workflow knows it.
pub struct Origins(HashMap<Step, Step>);

impl Origins {
    pub fn of(entries: &[Entry]) -> Self {
        Self(entries.iter().filter_map(|Entry { event, .. }| event.opens().zip(event.succeeds())).collect())
    }

    pub fn get(&self, step: Step) -> Step {
        self.0.get(&step).copied().unwrap_or(step)
    }
}

impl Event {
    pub fn is_rewind(&self) -> bool {
        matches!(self, Self::ExecutionRewound { .. })
    }
}

impl Rewinds {
    /// Removes the events that have been replaced. A result that was given by hand becomes its step's outcome.
    pub fn apply(entries: &mut Vec<Entry>) -> Self {
        let mut rewinds = Self::default();
        if !entries.iter().any(|entry| entry.event.is_rewind()) {
            return rewinds;
        }
        let origins = Origins::of(entries);
        for mut entry in std::mem::take(entries) {
            if let Event::ExecutionRewound { to, first_step, ref result, by_hand } = entry.event {
                rewinds.leave_out(entries, &origins, to, by_hand);
                let from = if by_hand { to.next() } else { to };
                rewinds.replaced.push(from..first_step);
                rewinds.last = Some((entry.seq, from));
                if by_hand {
                    let result = result.clone();
                    entry.event =
                        Event::ActivityCompleted { step: to, result, attempt: 1, interruptions: 0, took_ms: None };
                }
            }
            entries.push(entry);
        }
        rewinds
    }

    fn leave_out(&mut self, entries: &mut Vec<Entry>, origins: &Origins, to: Step, keeps_step: bool) {
        let mut is_past = false;
        entries.retain(|Entry { event, .. }| {
            if event.creates() == Some(to) {
                is_past = true;
                return keeps_step;
            }
            match event {
                _ if !is_past => true,
                Event::VersionMarked { change, .. } => {
                    self.changes.push(change.clone());
                    false
                }
                Event::CancelRequested { .. } | Event::ExecutionContinued { .. } => false,
                _ => match event.creates().or(event.closes()) {
                    Some(step) => origins.get(step) < to,
                    None => event.ending().is_none(),
                },
            }
        });
    }
}
