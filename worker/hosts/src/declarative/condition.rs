//! Evaluates a step's `when`. A step may be an approval, so whatever could be a mistake is an error, and never a guess.

use std::collections::BTreeMap;

use durable_core::journal::Json;
use serde::de::IgnoredAny;

use super::{
    document::MAX_ERRORS,
    names::unknown,
    plan::OnMissing,
    pointer::{follow, is_true, last_reached},
};

/// Texts that would count as true because they are not empty, but that their writer probably meant as false.
const NEGATIVES: [&str; 13] =
    ["", "false", "f", "no", "n", "off", "null", "nil", "none", "undefined", "nan", "[]", "{}"];

pub(super) enum Condition {
    Holds,
    /// The condition is false. The text says why, in words that follow the pointer in a sentence.
    Fails(String),
}

impl Condition {
    /// Evaluates a condition for a run of format 2, in which any text but the empty one is true, and a missing value is
    /// false.
    pub fn leniently(document: &Json, pointer: &str) -> Result<Self, String> {
        Ok(Self::of(follow(document, pointer)?))
    }

    pub fn exactly(document: &Json, pointer: &str, on_missing: Option<OnMissing>) -> Result<Self, String> {
        let Some(value) = follow(document, pointer)? else {
            return Self::of_nothing(document, pointer, on_missing);
        };
        if !value.decode::<String>("condition").is_ok_and(|text| is_negative(&text)) {
            return Ok(Self::of(Some(value)));
        }
        let remedy = match pointer.starts_with("/results") {
            true => "have its step print true or false, with output = \"json\"",
            false => "pass true or false, without quotes",
        };
        Err(format!("it is the text {value}, which is neither true nor false: {remedy}"))
    }

    fn of(value: Option<Json>) -> Self {
        match value {
            Some(value) if is_true(&value) => Self::Holds,
            Some(value) => Self::Fails(format!("is {}", value.as_str().split_whitespace().collect::<String>())),
            None => Self::Fails("leads to nothing".into()),
        }
    }

    fn of_nothing(document: &Json, pointer: &str, on_missing: Option<OnMissing>) -> Result<Self, String> {
        let (reached, rest, value) = last_reached(document, pointer);
        let key = rest.split('/').nth(1).unwrap_or_default();
        let keys = Vec::from_iter(value.decode::<BTreeMap<String, IgnoredAny>>("keys").unwrap_or_default().into_keys());
        // Steps' names were checked as the file was read, so a missing step was skipped, or has not failed.
        let is_of_a_step = ["", "/results", "/errors"].contains(&reached);
        if !is_of_a_step && let Some(other) = keys.iter().find(|other| bare(other) == bare(key)) {
            return Err(format!("{reached} has {other:?}, and no {key:?}: spell the two alike"));
        }
        match on_missing {
            Some(OnMissing::Run) => Ok(Self::Holds),
            Some(OnMissing::Skip) => Ok(Self::of(None)),
            None if is_of_a_step || lists_every_error(reached, &keys) => Ok(Self::of(None)),
            None => Err(format!(
                "in {reached}, {} (if it is optional, give the step on_missing = \"skip\" or \"run\")",
                unknown("key", key, &keys)
            )),
        }
    }
}

/// Whether `place` lists the error of every failed item of a step, so that an item which is not listed has not failed.
fn lists_every_error(place: &str, keys: &[String]) -> bool {
    let is_one_error = ["kind", "message"].iter().all(|key| keys.iter().any(|it| it == key));
    place.strip_prefix("/errors/").is_some_and(|step| !step.contains('/')) && !is_one_error && keys.len() < MAX_ERRORS
}

fn is_negative(text: &str) -> bool {
    let word = text.trim().trim_matches('"').to_lowercase();
    !text.is_empty() && (NEGATIVES.contains(&&*word) || word.parse() == Ok(0f64))
}

/// Returns a key in lower case and without separators, so that `isLarge` and `is_large` are alike.
fn bare(key: &str) -> String {
    key.to_lowercase().replace(['_', '-', ' '], "")
}
