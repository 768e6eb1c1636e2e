//! What a workflow would do if its run failed now. Its row keeps this, for when the workflow cannot be asked.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compensation {
    /// The names of the undos that have not run, each once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undos: Vec<String>,
    /// The activity that tells somebody.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<String>,
}

impl Compensation {
    pub const MAX_UNDOS: usize = 32;
}
