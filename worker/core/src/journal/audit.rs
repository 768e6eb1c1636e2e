//! Checks the rules that every journal obeys, one event at a time and without reading payloads.

use std::collections::BTreeSet;

use super::{Seq, Status, Step};

/// An event's position in its journal, and its effect on its run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EventSummary {
    pub seq: Seq,
    effect: Effect,
    /// Whether the event comes from outside the workflow, so that a pass must follow it.
    is_news: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    Opens(Step),
    Closes(Step),
    Ends(Status),
    Revives,
    Unreadable,
    Other,
}

#[derive(Default)]
pub struct Audit {
    consumed: Seq,
    /// The journal has been trimmed before this event, so any earlier events that remain are not checked.
    whole_from: Seq,
    last: Seq,
    ended: Option<Status>,
    /// The step that was scheduled last. Steps must be scheduled in the order of their numbers.
    last_step: Option<Step>,
    pub open: BTreeSet<Step>,
    /// Whether an event that needs a pass comes after the last event that a pass consumed.
    pub has_news: bool,
    faults: Vec<String>,
}

impl EventSummary {
    /// Outlines a stored event. `fields` need only be the beginning of the event's JSON.
    pub fn new(seq: Seq, name: &str, fields: &str) -> Self {
        let digits = fields.strip_prefix(r#"{"step":"#).and_then(|rest| rest.split([',', '}']).next());
        let of_step = |effect: fn(Step) -> Effect| {
            digits.and_then(|it| it.parse().ok()).map_or(Effect::Unreadable, |it| effect(Step(it)))
        };
        let (effect, is_news) = match name {
            "ActivityScheduled" | "TimerScheduled" | "ChildScheduled" => (of_step(Effect::Opens), false),
            "ActivityCompleted" | "ActivityFailed" | "TimerCompleted" | "ChildCompleted" | "ChildFailed" => {
                (of_step(Effect::Closes), true)
            }
            "StepCancelled" => (of_step(Effect::Closes), false),
            "ExecutionCompleted" => (Effect::Ends(Status::Completed), false),
            "ExecutionFailed" => (Effect::Ends(Status::Failed), false),
            "ExecutionCancelled" => (Effect::Ends(Status::Cancelled), false),
            "ExecutionTerminated" => (Effect::Ends(Status::Terminated), false),
            "ExecutionRetried" => (Effect::Revives, true),
            "ExecutionStarted" | "ExecutionContinued" | "ExecutionRewound" | "SignalReceived" | "CancelRequested" => {
                (Effect::Other, true)
            }
            _ => (Effect::Other, false),
        };
        Self { seq, effect, is_news }
    }

    /// Whether this outline has the same effect as the whole event.
    #[cfg(feature = "simulation")]
    pub fn agrees_with(&self, event: &super::Event) -> bool {
        let whole = event.opens().map(Effect::Opens).or(event.closes().map(Effect::Closes));
        let whole = whole.or(event.ending().map(|(status, _)| Effect::Ends(status)));
        whole.map_or(matches!(self.effect, Effect::Other | Effect::Revives), |whole| whole == self.effect)
    }
}

impl Audit {
    /// The most faults of one sort that are reported for one run.
    pub const MAX_FAULTS: usize = 10;

    pub fn new(consumed: Seq) -> Self {
        Self { consumed, ..Self::default() }
    }

    pub fn whole_from(self, seq: Seq) -> Self {
        Self { whole_from: seq, last: seq.previous(), ..self }
    }

    pub fn feed(&mut self, EventSummary { seq, effect, is_news }: EventSummary) {
        if (Seq::FIRST..self.whole_from).contains(&seq) {
            return;
        }
        let (before, number) = (std::mem::replace(&mut self.last, seq), seq.0);
        let gap =
            (seq != before.next()).then(|| format!("its journal has a gap between events {} and {number}", before.0));
        self.has_news |= is_news && seq > self.consumed;
        let fault = match (effect, self.ended) {
            (Effect::Revives, _) => self.ended.take().and(None),
            (Effect::Ends(_), Some(_)) => Some(format!("event {number} is a second ending")),
            (_, Some(_)) => Some(format!("event {number} comes after its ending")),
            (Effect::Ends(status), None) => self.ended.replace(status).and(None),
            (Effect::Opens(step), None) => {
                self.open.insert(step);
                (self.last_step.replace(step) >= Some(step))
                    .then(|| format!("event {number} schedules step {step} again"))
            }
            (Effect::Closes(step), None) => (!self.open.remove(&step)).then(|| {
                format!("event {number} is an outcome of step {step}, which has one already or was never scheduled")
            }),
            (Effect::Unreadable, None) => Some(format!("event {number} names no step")),
            (Effect::Other, None) => None,
        };
        self.faults.extend(gap.into_iter().chain(fault));
        self.faults.truncate(Self::MAX_FAULTS);
    }

    /// Returns all the faults found, given the last event and the status that the run's head records.
    pub fn faults(&self, last: Seq, status: Status) -> Vec<String> {
        let mut faults = self.faults.clone();
        if self.last != last {
            faults.push(format!("its journal ends at event {}, and should at {}", self.last.0, last.0));
        }
        if self.ended != Some(status).filter(|status| status.has_ended()) {
            let journal = self.ended.map_or("has no ending".into(), |ended| format!("ends as {ended}"));
            faults.push(format!("it is {status}, and its journal {journal}"));
        }
        faults
    }
}
