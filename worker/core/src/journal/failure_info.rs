//! The details of a run's failure that its head keeps beside the error, so that listing runs reads no journal.

use serde::{Deserialize, Serialize};

use super::Step;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FailureInfo {
    /// The step that the run's error came from, if it came from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "culprit")]
    pub failed_step: Option<FailedStep>,
    /// Whether the run has failed in such a way that a retry must begin afresh.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub afresh: bool,
    /// Whether the run has ever been retried after it had ended.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub revived: bool,
    /// The step whose input made a replay stall. Until a pass succeeds, no build may give that step a different input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disputed: Option<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedStep {
    pub step: Step,
    /// The name of the step's activity, or of its child's workflow.
    pub name: String,
    pub attempts: Option<u32>,
}
