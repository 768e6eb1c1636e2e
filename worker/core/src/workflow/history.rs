//! The decisions that the journal holds and the workflow has not yet made again. Entries leave as they are matched.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    fmt,
};

use crate::journal::{Entry, Event, Json, Step, kind};

/// What a step is matched by, besides its number and [its input](super::inputs).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Activity(String),
    Timer,
    Settled,
    Child(String),
    Value(String),
}

impl fmt::Display for Shape {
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
    /// With the value, for a step that recorded one.
    pub steps: BTreeMap<Step, (Shape, Option<Json>)>,
    /// Steps that have an outcome, so that dropping them records nothing.
    pub closed: HashSet<Step>,
    /// Those of them that the workflow cancelled, and so must drop again.
    pub cancelled: BTreeSet<Step>,
    /// The keys of signals that have an answer.
    pub answered: HashSet<String>,
    /// Those whose answer is that the payload was wrong, each with whether it says that the code never saw it.
    pub rejected: HashMap<String, bool>,
    /// Those that are marked since the run last began.
    pub changes: BTreeSet<String>,
    /// Those that were marked before.
    pub earlier_changes: BTreeSet<String>,
    /// For each successor that a retry made, the step that the workflow knows it by.
    originals: HashMap<Step, Step>,
    /// For each step that was retried, its latest successor.
    successors: HashMap<Step, Step>,
}

impl History {
    /// Notes the decisions among `entries`. Those of steps below `next` were made by this very copy of the workflow,
    /// and matter only while it still `awaits` the step.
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
                Event::ActivityScheduled(activity) => (activity.step, (Shape::Activity(activity.name.clone()), None)),
                Event::TimerScheduled { step, settles_from: None, .. } => (*step, (Shape::Timer, None)),
                Event::TimerScheduled { step, .. } => (*step, (Shape::Settled, None)),
                Event::ChildScheduled(child) => (child.step, (Shape::Child(child.name.clone()), None)),
                Event::ValueRecorded { step, name, value } => {
                    (*step, (Shape::Value(name.clone()), Some(value.clone())))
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

    /// The step of the journal that stands for one of the workflow's.
    pub fn in_journal(&self, step: Step) -> Step {
        self.successors.get(&step).copied().unwrap_or(step)
    }

    /// The first number from `step` on that no retry has used.
    pub fn free_from(&self, mut step: Step) -> Step {
        while self.originals.contains_key(&step) {
            step = step.next();
        }
        step
    }
}
