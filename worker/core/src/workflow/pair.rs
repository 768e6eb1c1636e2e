//! Runs a second copy of a workflow beside the first. Code that reads the clock or draws a random number is then caught
//! in its first pass, since the two copies decide differently.

use super::{Journal, Pass, Replay, Result};
use crate::journal::{Entry, Event, Failure, Seq, Timestamp, kind};

pub struct ReplayPair {
    pub first: Replay,
    pub second: Option<Replay>,
}

impl ReplayPair {
    /// See [`Replay::advance`]. The second copy is dropped once a debugger is in use, which would stop in both.
    pub fn advance(&mut self, journal: Journal, now: Timestamp, is_debugged: impl Fn() -> bool) -> Result<Pass> {
        let Some(second) = &mut self.second else { return self.first.advance(journal, now) };
        let mut again = journal.clone();
        let pass = self.first.advance(journal, now)?;
        if is_debugged() {
            self.second = None;
            return Ok(pass);
        }
        // Recorded values may differ between copies, so the second copy is given the first one's values.
        let last = again.entries.last().map_or(again.consumed, |entry| entry.seq);
        let recorded = pass.decisions.iter().filter(|event| matches!(event, Event::ValueRecorded { .. })).cloned();
        again.entries.extend(recorded.zip(1..).map(|(event, after)| Entry {
            seq: Seq(last.0 + after),
            at: now,
            event,
        }));
        let seconds = match super::replay::muted(|| second.advance(again, now)) {
            Ok(seconds) => comparable(&seconds.decisions),
            Err(cause) if cause.kind() == kind::DIVERGED => vec!["other steps".into()],
            Err(cause) => return Err(cause),
        };
        let firsts = comparable(&pass.decisions);
        let Some(index) = (0..firsts.len().max(seconds.len())).find(|&it| firsts.get(it) != seconds.get(it)) else {
            return Ok(pass);
        };
        let [first, second] = [&firsts, &seconds].map(|it| it.get(index).map_or("nothing", String::as_str));
        let remedy = "take the time, random numbers and all else that can change from the context, or from an activity";
        let message = format!("run twice, the workflow decided {first:.400} and then {second:.400}: {remedy}");
        Err(Failure::new(kind::NOT_DURABLE, message))
    }
}

/// The decisions that must be the same in every copy of a workflow, as text.
pub(crate) fn comparable(decisions: &[Event]) -> Vec<String> {
    let is_given = |event: &&Event| matches!(event, Event::ValueRecorded { .. } | Event::ClockRead { .. });
    decisions.iter().filter(|event| !is_given(event)).map(without_child_key).collect()
}

/// Encodes an event without its child's key. That key is random, and so is the child's id unless the workflow chose one.
pub(crate) fn without_child_key(event: &Event) -> String {
    let (name, fields) = event.encode();
    match event {
        Event::ChildScheduled(child) => format!("{name} {}", fields.replace(&child.key.to_string(), "")),
        _ => format!("{name} {fields}"),
    }
}
