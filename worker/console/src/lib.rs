//! The `durable` command line, the HTTP API and the dashboard. They reach the database only through an operator.
//!
//! This crate is a part of `durable-worker`. Only the items that `durable-worker` re-exports are a stable API.

// Unlike the engine, this crate is not simulated, so it may read the real clock.
#![allow(missing_docs, clippy::disallowed_methods)]

// A module uses only those above it.
#[cfg(feature = "web")]
pub mod web;

pub mod cli;
