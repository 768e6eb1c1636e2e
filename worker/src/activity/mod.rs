//! What an activity's function is given, and what it can return.

mod attempt;
mod error;
mod lease;

pub use attempt::Attempt;
pub(crate) use attempt::{Checkpoint, Core};
pub use error::ActivityError;
pub(crate) use error::{Cost, Fault};
pub(crate) use lease::Lease;
