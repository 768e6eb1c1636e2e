//! Where a run stands.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[deny(missing_docs)]
pub enum Status {
    /// The run is working, or is waiting for something that will wake it.
    Running,
    /// The run is waiting for a person to retry it, or to deploy code that agrees with its journal.
    Stalled,
    /// The run has ended with a result.
    Completed,
    /// The run has ended with a failure.
    Failed,
    /// The run has ended because it was asked to stop.
    Cancelled,
    /// The run was ended from outside, without running its code.
    Terminated,
}

#[deny(missing_docs)]
impl Status {
    #[doc(hidden)]
    pub const ALL: [Self; 6] =
        [Self::Running, Self::Stalled, Self::Completed, Self::Failed, Self::Cancelled, Self::Terminated];

    #[doc(hidden)]
    pub const LIVE: [Self; 2] = [Self::Running, Self::Stalled];

    /// Whether the run is neither running nor stalled.
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Running | Self::Stalled)
    }

    /// The name that commands print and accept.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Stalled => "stalled",
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Terminated => "terminated",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
