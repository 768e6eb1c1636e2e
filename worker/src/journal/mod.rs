//! What is stored about a run, as plain data. The serialised form of everything here is a released format.

mod audit;
mod event;
mod failure;
mod id;
mod payload;
mod policy;
mod priority;
mod status;
mod time;

pub(crate) use audit::{Audit, Outline};
pub(crate) use event::{Child, Entry, Event, Once, RetryFrom, ScheduledActivity};
pub use failure::Failure;
pub(crate) use failure::kind;
pub(crate) use id::{RunKey, Seq, Step, check_id, check_name};
pub use payload::Json;
pub use policy::ParentClose;
pub(crate) use policy::Policy;
pub(crate) use priority::Priority;
pub use status::Status;
pub use time::duration;
pub(crate) use time::{Timestamp, millis};

/// The format of the runs and messages that this release writes, and the newest that it handles.
pub(crate) const FORMAT: i64 = 1;
/// A run that has this many events since it last began is worth a warning.
pub(crate) const MANY_EVENTS: i64 = 50_000;
/// A run that has this many events since it last began is stalled.
pub(crate) const MAX_EVENTS: i64 = 1_000_000;

/// Why a value cannot go into a journal.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Invalid {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    TooLarge(String),
}
