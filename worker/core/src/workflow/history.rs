//! The decisions that the journal holds and the workflow has not yet made again. Entries leave as they are matched.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    fmt,
    ops::Range,
};

use crate::journal::{Entry, Event, Json, Step, kind};

/// What a step is matched by, besides its number and [its input](super::inputs).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum StepKind {
    Activity(String),
    Timer,
    Settled,
    Child(String),
    Value(String),
}

impl fmt::Display for StepKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Activity(name) => write!(f, "the activity {name:?}"),
            Self::Timer => f.write_str("a timer"),
            Self::Settled => f.write_str("a wait for earlier attempts to end"),
            Self::Child(name) => write!(f, "the child workflow {name:?}"),
            Self::Value(name) => write!(f, "the recorded value {name:?}"),
        }
    }
}

#[derive(Default)]
pub(super) struct History {
    /// The steps that the code has yet to make again, each with its value if it recorded one.
    pub steps: BTreeMap<Step, (StepKind, Option<Json>)>,
    /// The steps that have an outcome in the journal. Dropping one of them records nothing.
    pub closed: HashSet<Step>,
    /// The closed steps that the workflow cancelled, and so must drop again.
    pub cancelled: BTreeSet<Step>,
    /// The keys of signals whose senders already have a reply in the journal: an update's result, or a rejection.
    pub answered: HashSet<String>,
    /// The keys of signals that were rejected for their payloads. The flag is true if the workflow's code never saw the signal.
    pub rejected: HashMap<String, bool>,
    /// The changes that have been marked since the run last began.
    pub changes: BTreeSet<String>,
    /// The changes that were marked before the run last began.
    pub earlier_changes: BTreeSet<String>,
    /// For each successor step that a retry made, the original step, by whose number the workflow knows it.
    originals: HashMap<Step, Step>,
    /// For each step that was retried, its latest successor.
    successors: HashMap<Step, Step>,
    /// The numbers of the steps that going back has replaced.
    pub replaced: Vec<Range<Step>>,
}

impl History {
    /// Notes the decisions among `entries`. This copy of the workflow made the steps below `next` itself, so their
    /// events matter only while it still `awaits` the step.
    pub fn learn(&mut self, entries: &[Entry], next: Step, awaits: impl Fn(Step) -> bool) {
        for Entry { event, .. } in entries {
            if let (Some(successor), Some(original)) = (event.opens(), event.succeeds()) {
                self.originals.insert(successor, original);
                self.successors.insert(original, successor);
                self.closed.remove(&original);
            }
        }
        for Entry { event, .. } in entries {
            let (step, recorded) = match event {
                Event::ActivityScheduled(activity) => {
                    (activity.step, (StepKind::Activity(activity.name.clone()), None))
                }
                Event::TimerScheduled { step, settles_from: None, .. } => (*step, (StepKind::Timer, None)),
                Event::TimerScheduled { step, .. } => (*step, (StepKind::Settled, None)),
                Event::ChildScheduled(child) => (child.step, (StepKind::Child(child.name.clone()), None)),
                Event::ValueRecorded { step, name, value } => {
                    (*step, (StepKind::Value(name.clone()), Some(value.clone())))
                }
                Event::SignalAnswered { key, .. } | Event::SignalRejected { key, .. } => {
                    if let Event::SignalRejected { error, mistyped, .. } = event
                        && (*mistyped || error.kind() == kind::PAYLOAD)
                    {
                        self.rejected.insert(key.clone(), *mistyped);
                    }
                    self.answered.insert(key.clone());
                    continue;
                }
                Event::VersionMarked { change, .. } => {
                    self.changes.insert(change.clone());
                    continue;
                }
                _ => {
                    let closed = event.closes().and_then(|step| self.known_as(step));
                    if let Some(step) = closed.filter(|&step| step >= next || awaits(step)) {
                        self.closed.insert(step);
                        if matches!(event, Event::StepCancelled { .. }) {
                            self.cancelled.insert(step);
                        }
                    }
                    continue;
                }
            };
            if step >= next && event.succeeds().is_none() {
                self.steps.insert(step, recorded);
            }
        }
    }

    /// The number by which the workflow knows a step of the journal, or `None` if a retry has replaced that step.
    pub fn known_as(&self, step: Step) -> Option<Step> {
        let original = self.originals.get(&step).copied().unwrap_or(step);
        (self.in_journal(original) == step).then_some(original)
    }

    /// The journal's number for one of the workflow's steps. The two numbers differ after a retry.
    pub fn in_journal(&self, step: Step) -> Step {
        self.successors.get(&step).copied().unwrap_or(step)
    }

    /// The first number from `step` on that no retry has used.
    pub fn free_from(&self, mut step: Step) -> Step {
        loop {
            step = match self.replaced.iter().find(|replaced| replaced.contains(&step)) {
                Some(replaced) => replaced.end,
                None if self.originals.contains_key(&step) => step.next(),
                None => return step,
            };
        }
    }
}
