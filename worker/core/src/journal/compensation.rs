//! What a workflow would do if its run failed now. The run's head keeps this, for when the workflow's code cannot be run.

use serde::{Deserialize, Serialize};

use super::Step;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compensation {
    /// The names of the undos that have not run, each once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undos: Vec<String>,
    /// The latest step that one of those undos is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_step: Option<Step>,
    /// The name of the activity that reports the run's failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<String>,
}

impl Compensation {
    pub const MAX_UNDOS: usize = 32;
}
