//! What needs no Rust: `durable.toml`, and the sample workflows. None of it is part of the stable API.

mod audit;
mod command;
mod file;
mod interpreter;
mod keeper;
mod plan;
mod samples;
mod text;

pub use audit::{Audit, audit, real_run};
pub(crate) use file::{load_file, with_file};
pub(crate) use plan::Plan;
pub use samples::{APPROVE, CHAIN, Chain, ECHO, FANOUT, Fanout, ORDER, Receipt, with_samples};
pub(crate) use text::{Line, Text};
