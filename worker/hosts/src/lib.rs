//! Code that runs in child processes: apps in other languages, and the commands of `durable.toml`. This crate adds them
//! to a registry, and knows nothing of the store or of the worker.
//!
//! This crate is a part of `durable-worker`. Only the items that `durable-worker` re-exports are a stable API.

// Unlike the engine, this crate is not simulated, so it may read the real clock.
#![allow(missing_docs, clippy::disallowed_methods)]

// Each module uses only the modules above it.
mod keeper;

pub mod apps;

pub mod declarative;
