//! Counting runs by something that they share. Errors that differ only in numbers and ids are one.

use std::collections::{BTreeSet, HashMap};

use durable_core::secrets;
use durable_store::Listed;
use serde::Serialize;

use super::{Cause, Remedy};

const MAX_GROUPS: usize = 1000;
/// How much of an error tells it from another.
const MAX_CHARS: usize = 240;

#[derive(Debug, Serialize)]
pub struct Group {
    pub runs: u64,
    /// What the runs share, as a filter takes it. `None` stands for all the groups that did not fit.
    pub value: Option<String>,
    /// The id of the newest.
    pub example: String,
    /// For a cause, the error of that run, with its secrets masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip)]
    pub remedies: BTreeSet<Remedy>,
}

#[derive(Default)]
pub struct Groups(HashMap<Option<String>, Group>);

impl Groups {
    /// Counts a run under a value that is its own.
    pub fn add(&mut self, run: &Listed, value: &str) {
        self.group(value.into(), run, value);
    }

    /// Counts a run under its error, if it has one.
    pub fn add_error(&mut self, run: &Listed) {
        let Some(text) = text_of(run) else { return };
        if let Some(shared) = &mut self.group(shape(&text), run, &text).value {
            let agreed = words(shared).zip(words(&text)).map(|(ours, theirs)| if ours == theirs { ours } else { "*" });
            *shared = agreed.collect();
        }
    }

    /// Counts a run under the cause of its error, if it has one.
    pub fn add_cause(&mut self, run: &Listed) {
        let Some(Cause { name, headline }) = Cause::of(run) else { return };
        let group = self.group(name.clone(), run, &name);
        group.error.get_or_insert_with(|| secrets::mask(&headline).chars().take(MAX_CHARS).collect());
        group.remedies.extend(Remedy::of(&run.head));
    }

    fn group(&mut self, shape: String, run: &Listed, value: &str) -> &mut Group {
        let shape = Some(shape);
        let shape = if self.0.len() < MAX_GROUPS || self.0.contains_key(&shape) { shape } else { None };
        let first = |shape: &Option<_>| Group {
            runs: 0,
            value: shape.as_ref().map(|_| value.into()),
            example: run.head.id.to_string(),
            error: None,
            remedies: BTreeSet::new(),
        };
        let group = self.0.entry(shape).or_insert_with_key(first);
        group.runs += 1;
        group
    }

    /// The largest first.
    pub fn into_sorted(self) -> Vec<Group> {
        let mut groups: Vec<_> = self.0.into_values().collect();
        groups.sort_by(|a, b| (b.runs, &a.value).cmp(&(a.runs, &b.value)));
        groups
    }
}

/// What a run's error is grouped by.
pub(super) fn shape_of(run: &Listed) -> Option<String> {
    text_of(run).map(|text| shape(&text))
}

/// A group's value has the shape of each error in it.
pub(super) fn shape(text: &str) -> String {
    words(text).map(|word| if word.contains(|it: char| it.is_ascii_digit()) { "*" } else { word }).collect()
}

/// Secrets, the run's own id, and what a shell could not pass on are left to the wildcard.
fn text_of(run: &Listed) -> Option<String> {
    let text = secrets::mask(&run.error()?.to_string()).replace(secrets::MASK, "*").replace(secrets::DOTS, "*");
    let text: String = text.chars().take(MAX_CHARS).map(|it| if it.is_control() { '*' } else { it }).collect();
    Some(words(&text).map(|word| if *word == *run.head.id { "*" } else { word }).collect())
}

/// Each word, and each character between words.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word = text.find(|it: char| !it.is_alphanumeric() && !"-_".contains(it)).unwrap_or(text.len());
        let (first, rest) = text.split_at(word.max(text.chars().next()?.len_utf8()));
        text = rest;
        Some(first)
    })
}
