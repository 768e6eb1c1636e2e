//! The plain data that is stored about a run. The serialised form of everything here is a released format.

mod audit;
mod blob;
mod compensation;
mod event;
mod failure;
mod failure_info;
mod hints;
mod id;
mod log;
mod payload;
mod policy;
mod priority;
mod progress;
mod rewind;
mod status;
mod stub;
mod time;
mod unread;
mod value;

pub use audit::{Audit, EventSummary};
pub use blob::Blob;
pub use blob::BlobId;
pub(crate) use compensation::Compensation;
pub use event::{Child, Entry, Event, RetryFrom, ScheduledActivity, UniqueTag};
pub use failure::Failure;
pub use failure::kind;
pub use failure_info::{FailedStep, FailureInfo};
pub use hints::Hints;
pub use id::{RunKey, Seq, Step, check_id, check_name};
pub use log::{Log, LogBatch};
pub(crate) use payload::Digest;
pub use payload::Json;
pub use policy::ParentClose;
pub use policy::Policy;
pub use priority::Priority;
pub(crate) use progress::check_label;
pub use progress::{Labels, ProgressUpdate, check_label_count, label, labels_in};
pub use rewind::{Origins, Rewinds};
pub use status::Status;
pub use stub::{Encoded, INLINE_BYTES, Stub};
pub use time::duration;
pub use time::{Timestamp, means_months, millis};
pub(crate) use unread::{MAX_NAMES, Restart};
pub use unread::{Unread, is_misspelling};

/// The format of the runs that this release starts, and the newest that it handles. A run keeps its format, and hands it
/// on to its children and its messages.
pub const FORMAT: i64 = 3;
/// From this format on, undos wait for stragglers, skip steps that were never attempted, and outlive a dropped saga.
pub const SAFE_UNDOS: i64 = 2;
/// From this format on, a run must fit in a worker's memory budget, and its large messages have lanes of their own.
pub const BUDGETED: i64 = 2;
/// From this format on, a run of `durable.toml` records the steps that it skips, and fails on a pointer that cannot be
/// resolved. It also stores one document for all the items of an `each`, and its steps can have `input` and `on_error`.
pub const STRICT_PLANS: i64 = 2;
/// From this format on, a run that has begun afresh marks each change again as it passes the guard.
pub(crate) const FRESH_MARKS: i64 = 2;
/// From this format on, an update that is unanswered when its run continues as new is received again. An update whose
/// reply is dropped fails with a kind of its own.
pub(crate) const KEPT_UPDATES: i64 = 2;
/// From this format on, a journal may lack the events from before its run last began.
pub const TRIMMED: i64 = 2;
/// From this format on, a replay compares the inputs of steps, and a workflow's clock and random numbers replay. A run
/// also cannot succeed with a call that was never awaited, or with a handler that is still running.
pub const STRICT_FORMAT: i64 = 3;
/// A run that has this many events since it last began is worth a warning.
pub const MANY_EVENTS: i64 = 50_000;
/// A run that has this many events since it last began is stalled.
pub const MAX_EVENTS: i64 = 1_000_000;

/// Why a value cannot go into a journal.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Invalid {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    TooLarge(String),
}
