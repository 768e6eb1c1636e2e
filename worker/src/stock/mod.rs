//! Workflows that need no Rust: `durable.toml`, and its commands.

mod command;
mod document;
mod file;
mod interpreter;
mod keeper;
mod names;
mod plan;
mod pointer;
mod stderr;
mod text;
mod undo;
mod wish;

pub(crate) use file::{Severity, load_file, with_file};
pub(crate) use plan::Plan;
pub(crate) use text::{Line, Text};
