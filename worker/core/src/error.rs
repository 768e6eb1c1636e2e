//! The errors that occur outside a workflow: in a client call, or in starting a worker.

use std::str::FromStr;

use crate::journal::{Failure, Invalid, Status};

/// Why a call on a `Client`, or a worker, failed. Each message names the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[deny(missing_docs)]
pub enum Error {
    /// An id, name or payload is malformed.
    #[error("{0}")]
    Invalid(String),
    /// An id, name, payload or journal is past its limit.
    #[error("{0}")]
    TooLarge(String),
    /// No run has this id.
    #[error("no run has the id {0:?}: check the id and the database, or see durable list")]
    UnknownRun(String),
    /// No blob has this id.
    #[error("no blob has the id {0}: check the id and the database, and whether its run has been pruned")]
    UnknownBlob(String),
    /// The run has ended, so nothing more reaches it.
    #[error("run {id:?} has ended ({status}), so nothing more can reach it")]
    #[non_exhaustive]
    RunEnded {
        /// The run's id.
        id: String,
        /// How the run ended.
        status: Status,
    },
    /// The request does not fit the run as it stands: its id is taken by different work, or it cannot be retried.
    #[error("{0}")]
    Conflict(String),
    /// The run, query or update did not produce a result.
    #[error("{0}")]
    Failed(Failure),
    /// The time allowed for waiting ran out. What was asked for may still happen.
    #[error("{0}")]
    Timeout(String),
    /// The database is unreachable, busy, read-only or full. Trying again later is safe.
    #[error("{0}")]
    Unavailable(String),
    /// A setting is wrong, and trying again will not help.
    #[error("{0}")]
    Config(String),
    /// The error fits no other variant.
    #[error("{0}")]
    Internal(String),
}

#[deny(missing_docs)]
impl Error {
    /// The exit code of a command that fails with this error.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Invalid(_) | Self::TooLarge(_) => 2,
            Self::Timeout(_) | Self::Unavailable(_) => 75,
            Self::Config(_) => 78,
            Self::UnknownRun(_)
            | Self::UnknownBlob(_)
            | Self::RunEnded { .. }
            | Self::Conflict(_)
            | Self::Failed(_)
            | Self::Internal(_) => 1,
        }
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        match invalid {
            Invalid::Malformed(message) => Self::Invalid(message),
            Invalid::TooLarge(message) => Self::TooLarge(message),
        }
    }
}

/// Parses a name that [`Status::as_str`] returns.
impl FromStr for Status {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || format!("{text:?} is not a status: use {}", Self::ALL.map(Self::as_str).join(", "));
        Self::ALL.into_iter().find(|status| status.as_str() == text).ok_or_else(|| Error::Invalid(unknown()))
    }
}
