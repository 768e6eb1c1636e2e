//! The *document* is the JSON that a command reads on stdin. It holds the run's input and the results so far.

use std::collections::BTreeMap;

use durable_core::{
    journal::{Failure, Json},
    workflow::Result,
};
use serde::Serialize;

/// How many bytes are kept free in the document, so that an undo can always be given the error.
pub(super) const ROOM_FOR_ERROR: usize = 128 * 1024;
/// How many of the errors of one step's items are kept in the document.
pub(super) const MAX_ERRORS: usize = 100;

/// The input of a run, and the outcomes of its steps so far.
#[derive(Default, Serialize)]
pub(super) struct Known {
    pub input: Json,
    pub results: BTreeMap<String, Json>,
    /// The errors of the steps that failed without failing the run.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub errors: BTreeMap<String, Json>,
}

/// A whole document, or one of two halves that a worker joins: the half that many calls share, and a call's own.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Document<'a> {
    #[serde(flatten)]
    pub known: Option<&'a Known>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<&'a Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<&'a Failure>,
    /// For an undo, the result of the step that it undoes, if that step completed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<&'a Json>,
    /// For an undo, the idempotency key of the step that it undoes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<&'a Json>,
}

impl Known {
    pub fn document(&self) -> Document<'_> {
        Document { known: Some(self), ..Document::default() }
    }
}

pub(super) fn encode(value: &impl Serialize) -> Result<Json> {
    Json::encode("document of the input and the results", value).map_err(Failure::invalid)
}
