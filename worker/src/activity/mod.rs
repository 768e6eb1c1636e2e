//! What an activity's function is given, and what it can return.

mod attempt;
mod blobs;
mod error;
mod lease;
mod remarks;
mod writes;

pub use attempt::Attempt;
pub(crate) use attempt::{Checkpoint, Core, block_on};
pub(crate) use blobs::{Blobs, Sink, Source};
pub use error::ActivityError;
pub(crate) use error::{Cost, Fault};
pub(crate) use lease::Lease;
pub(crate) use remarks::FULL_BYTES;
pub(crate) use writes::{AnyState, Records, Writes};
