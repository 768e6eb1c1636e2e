//! What the stock binaries add to the library. None of it is part of the stable API.

mod audit;
mod samples;

pub use audit::{Audit, audit};
pub use samples::{APPROVE, CHAIN, Chain, ECHO, FANOUT, Fanout, ORDER, Receipt, with_samples};
