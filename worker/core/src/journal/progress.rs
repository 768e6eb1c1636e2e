//! A run's progress, stream and labels, which a workflow or an attempt sets for those who watch or search for the run.
//! None of these is in the journal, so no replay reads them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Invalid, Json, Log, Step, check_id};

const MAX_ITEM_BYTES: usize = 64 * 1024;
const MAX_PROGRESS_BYTES: usize = 8 * 1024;
/// The most labels that a start can give a run. The workflow can add as many again.
pub(crate) const MAX_LABELS: usize = 32;

pub type Labels = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProgressUpdate {
    /// The items to add to the run's stream, each as JSON on one line.
    items: Vec<String>,
    item_bytes: usize,
    /// For each of a workflow's items, the step that the workflow had yet to make. Going back to it withdraws the item.
    pub before: Vec<Step>,
    pub progress: Option<String>,
    pub labels: Labels,
    /// What a workflow has printed. An attempt's log is committed apart from its updates.
    pub log: Log,
}

impl ProgressUpdate {
    pub fn item(value: &(impl Serialize + ?Sized)) -> Result<String, Invalid> {
        on_one_line("stream's item", value, MAX_ITEM_BYTES, "split it")
    }

    pub fn progress(value: &(impl Serialize + ?Sized)) -> Result<String, Invalid> {
        on_one_line("progress", value, MAX_PROGRESS_BYTES, "put the details in the stream")
    }

    pub fn push(&mut self, item: String) {
        self.item_bytes += item.len() + 1;
        self.items.push(item);
    }

    pub fn items(&self) -> &[String] {
        &self.items
    }

    pub fn bytes(&self) -> usize {
        self.item_bytes + self.progress.as_ref().map_or(0, String::len)
    }

    pub fn is_empty(&self) -> bool {
        self.bytes() == 0 && self.labels.is_empty()
    }
}

fn on_one_line(what: &str, value: &(impl Serialize + ?Sized), most: usize, remedy: &str) -> Result<String, Invalid> {
    let text = serde_json::to_string(value)
        .map_err(|error| Invalid::Malformed(format!("the {what} cannot be written as JSON: {error}")))?;
    if text.len() > most {
        let (bytes, most) = (text.len(), most >> 10);
        return Err(Invalid::TooLarge(format!("the {what} is {bytes} bytes, over the limit of {most} KiB: {remedy}")));
    }
    // JSON has line breaks only between its values.
    Ok(text.replace(['\n', '\r'], " "))
}

pub(crate) fn check_label(name: &str, value: &str) -> Result<(), Invalid> {
    check_id("label's name", name)?;
    if name.contains('=') {
        return Err(Invalid::Malformed(format!("the label's name {name:?} has a '=' in it: rename it")));
    }
    check_id(&format!("value of the label {name:?}"), value)
}

pub fn check_label_count(count: usize) -> Result<(), Invalid> {
    match count > MAX_LABELS {
        true => Err(Invalid::TooLarge(format!("{count} labels are over the limit of {MAX_LABELS}: leave some out"))),
        false => Ok(()),
    }
}

/// Parses a label such as `customer=42`.
pub fn label(text: &str) -> Result<(String, String), Invalid> {
    let malformed = || Invalid::Malformed(format!("{text:?} is not a label: write NAME=VALUE, such as customer=42"));
    let (name, value) = text.split_once('=').ok_or_else(malformed)?;
    check_label(name, value).map(|()| (name.into(), value.into()))
}

/// Parses labels such as `{"customer": 42}`. A number or a boolean stands for its text. A null or empty value gives no
/// label, since a database trigger sends such a value for a column that was left out.
pub fn labels_in(object: &str) -> Result<Labels, Invalid> {
    let malformed = |why: &dyn std::fmt::Display| {
        Invalid::Malformed(format!(r#"the labels must be like {{"customer": "42"}}: {why}"#))
    };
    // PHP writes an empty map as a list.
    let object = if object.trim() == "[]" { "null" } else { object };
    let given: Option<BTreeMap<String, Option<Json>>> =
        serde_json::from_str(object).map_err(|error| malformed(&error))?;
    let mut labels = Labels::new();
    for (name, value) in given.into_iter().flatten().filter_map(|(name, value)| Some((name, value?))) {
        if value.as_str().starts_with(['[', '{']) {
            return Err(malformed(&format_args!("{name:?} is neither a string nor a number")));
        }
        let text: String = if value.as_str().starts_with('"') { value.decode("label")? } else { value.to_string() };
        if !text.is_empty() {
            labels.insert(name, text);
        }
    }
    Ok(labels)
}
