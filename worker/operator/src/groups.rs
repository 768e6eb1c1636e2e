//! Counts runs by a value that they share. Errors that differ only in numbers and ids count as the same error.

use std::collections::{BTreeSet, HashMap};

use durable_core::secrets;
use durable_store::Listed;
use serde::Serialize;

use super::{Cause, Remedy, cause::gist};

const MAX_GROUPS: usize = 1000;
/// How many characters of an error are used to group it, and shown as an example.
const MAX_CHARS: usize = 240;

#[derive(Debug, Serialize)]
pub struct Group {
    pub runs: u64,
    /// The value that the runs share, in the form that a filter accepts. `None` stands for all the groups that did not
    /// fit.
    pub value: Option<String>,
    /// The id of the newest run in the group.
    pub example: String,
    /// In a group by cause, the error of the `example` run, with its secrets masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip)]
    pub remedies: BTreeSet<Remedy>,
}

#[derive(Default)]
pub struct Groups(HashMap<Option<String>, Group>);

impl Groups {
    /// Counts a run under the given value.
    pub fn add(&mut self, run: &Listed, value: &str) {
        self.group(run, value);
    }

    /// Counts a run under its error, if it has one.
    pub fn add_error(&mut self, run: &Listed) {
        if let Some(shape) = shape_of(run) {
            self.add(run, &shape);
        }
    }

    /// Counts a run under the cause of its error, if it has one.
    pub fn add_cause(&mut self, run: &Listed) {
        let Some(Cause { name, headline }) = Cause::of(run) else { return };
        let group = self.group(run, &name);
        group.error.get_or_insert_with(|| secrets::mask(&headline).chars().take(MAX_CHARS).collect());
        group.remedies.extend(Remedy::of(&run.head));
    }

    fn group(&mut self, run: &Listed, value: &str) -> &mut Group {
        let value = Some(value.into());
        let value = if self.0.len() < MAX_GROUPS || self.0.contains_key(&value) { value } else { None };
        let first = |value: &Option<String>| Group {
            runs: 0,
            value: value.clone(),
            example: run.head.id.to_string(),
            error: None,
            remedies: BTreeSet::new(),
        };
        let group = self.0.entry(value).or_insert_with_key(first);
        group.runs += 1;
        group
    }

    /// Returns the groups, largest first.
    pub fn into_sorted(self) -> Vec<Group> {
        let mut groups: Vec<_> = self.0.into_values().collect();
        groups.sort_by(|a, b| (b.runs, &a.value).cmp(&(a.runs, &b.value)));
        groups
    }
}

/// Returns the text that a run's error is grouped by, if the run has an error.
pub(super) fn shape_of(run: &Listed) -> Option<String> {
    run.error().map(|error| shape(&error.to_string(), &run.head.id))
}

/// Returns an error's text with `*` in place of its secrets, ids, numbers and addresses. Applying this function to its
/// own result changes nothing.
pub(super) fn shape(text: &str, run_id: &str) -> String {
    let masked = secrets::mask(text).replace(secrets::MASK, "*").replace(secrets::DOTS, "*");
    gist(&String::from_iter(masked.chars().take(MAX_CHARS)), run_id)
}
