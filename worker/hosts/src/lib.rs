//! Code that runs in child processes: apps in other languages, and the commands of `durable.toml`. This crate adds them
//! to a registry, and knows nothing of the store or of the worker.
//!
//! This crate is a part of `durable-worker`. Only what that re-exports is a stable API.

// Unlike the engine, this crate is not simulated, so it may read the real clock.
#![allow(missing_docs, clippy::disallowed_methods)]

// A module uses only those above it.
mod keeper;

pub mod apps;

pub mod declarative;
