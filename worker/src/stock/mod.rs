//! What needs no Rust: `durable.toml`, and the sample workflows.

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
pub use samples::{APPROVE, CHAIN, Chain, ORDER, with_samples};
pub(crate) use text::{Line, Text};
