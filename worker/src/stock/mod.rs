//! Workflows that need no Rust: `durable.toml`, and its commands.

mod command;
mod file;
mod interpreter;
mod keeper;
mod plan;
mod text;

pub(crate) use file::{load_file, with_file};
pub(crate) use plan::Plan;
pub(crate) use text::{Line, Text};
