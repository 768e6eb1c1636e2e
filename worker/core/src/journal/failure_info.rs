//! What a run's row keeps about its trouble besides the error, so that a list of runs reads no journal.

use serde::{Deserialize, Serialize};

use super::Step;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FailureInfo {
    /// The step that the run's error came from, if it came from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "culprit")]
    pub failed_step: Option<FailedStep>,
    /// The run has failed, and can only begin afresh.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub afresh: bool,
    /// It had ended once before a retry.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub revived: bool,
    /// A replay stalled over the input of this step. Until a pass succeeds, no build may give it another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disputed: Option<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedStep {
    pub step: Step,
    /// Of its activity, or of its child's workflow.
    pub name: String,
    pub attempts: Option<u32>,
}
