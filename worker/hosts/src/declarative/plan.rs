//! A *plan* is the list of steps of a workflow in `durable.toml`. A run records its plan as it begins, so the plan's
//! serialised form is a released format.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::journal::{Entry, Event, Json, STRICT_FORMAT, STRICT_PLANS};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub(super) steps: Vec<Planned>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) on_failure: Option<String>,
    /// The `limit_key` pointer of each command that must have a key for its limit. The pointers are recorded with the
    /// steps, since a missing key can fail a step.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) required_keys: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Planned {
    pub does: Action,
    /// The name of the step's result. Without an id, each activity of an `all` has a result under its own name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_missing: Option<OnMissing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undo: Option<String>,
    /// A pointer to the only part of the document that the step gets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// Whether the run goes on if one of the step's activities fails.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continues: bool,
}

/// What becomes of a step whose `when` leads to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum OnMissing {
    Skip,
    Run,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Action {
    Activity(String),
    Signal { name: String, expect: Option<Json>, timeout_ms: Option<i64>, continues: bool },
    Sleep { delay_ms: i64 },
    All(Vec<String>),
    Each { activity: String, over: String },
}

impl Plan {
    /// The name under which a run records its plan in its journal.
    pub(super) const RECORD: &str = "durable.toml";

    /// Returns the plan of a run that consists of one activity.
    pub(super) fn job(activity: &str) -> Self {
        let does = Action::Activity(activity.into());
        let step = Planned { does, id: None, when: None, on_missing: None, undo: None, input: None, continues: false };
        Self { steps: vec![step], ..Self::default() }
    }

    /// Returns the plan that a journal has recorded, if there is one.
    pub fn recorded(entries: &[Entry]) -> Option<Self> {
        entries.iter().find_map(|entry| match &entry.event {
            Event::ValueRecorded { name, value, .. } if name == Self::RECORD => value.decode("plan").ok(),
            _ => None,
        })
    }

    /// Returns the earliest format whose workers understand the whole plan.
    pub(super) fn format(&self) -> i64 {
        if self.steps.iter().any(|step| step.on_missing == Some(OnMissing::Run)) {
            STRICT_FORMAT
        } else if self.steps.iter().any(|step| step.input.is_some() || step.continues) {
            STRICT_PLANS
        } else {
            1
        }
    }

    pub fn has_same_steps(&self, other: &Self) -> bool {
        (&self.steps, &self.on_failure) == (&other.steps, &other.on_failure)
    }

    pub fn signals(&self) -> Vec<String> {
        let signal =
            |step: &Planned| if let Action::Signal { name, .. } = &step.does { Some(name.clone()) } else { None };
        self.steps.iter().filter_map(signal).collect()
    }

    /// Returns the only payload that the plan's steps accept for a signal, if they agree on one.
    pub fn expects(&self, signal: &str) -> Option<&Json> {
        let mut expected = self.steps.iter().filter_map(|step| match &step.does {
            Action::Signal { name, expect, .. } if name == signal => Some(expect.as_ref()),
            _ => None,
        });
        expected.next()?.filter(|first| expected.all(|other| other == Some(first)))
    }

    /// Returns the activities that a run may yet schedule, given those that it has already scheduled.
    pub fn ahead(&self, scheduled: &BTreeSet<&str>) -> BTreeSet<&str> {
        let (mut passed, mut ahead) = (BTreeSet::new(), BTreeSet::from_iter(self.on_failure.as_deref()));
        for step in &self.steps {
            let names = step.does.activities().iter().map(String::as_str);
            ahead.extend(names.filter(|name| !(scheduled.contains(name) && passed.insert(*name))));
            ahead.extend(step.undo.as_deref());
        }
        ahead
    }
}

impl Planned {
    /// Returns the name by which errors and the journal refer to the step.
    pub fn name(&self) -> String {
        match (&self.id, &self.does) {
            (Some(id), _) => id.clone(),
            (None, Action::Sleep { .. }) => "a sleep".into(),
            (None, does) => does.activities().join(", "),
        }
    }
}

impl Action {
    pub fn activities(&self) -> &[String] {
        match self {
            Self::Activity(activity) | Self::Each { activity, .. } => std::slice::from_ref(activity),
            Self::All(activities) => activities,
            Self::Signal { .. } | Self::Sleep { .. } => &[],
        }
    }
}
