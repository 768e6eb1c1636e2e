//! The client, an activity's context, and the worker that serves the queues.
//!
//! This crate is a part of `durable-worker`. Only the items that `durable-worker` re-exports are a stable API.

#![allow(missing_docs)]

// Each module uses only the modules listed above it.
pub mod client;

pub mod attempt;

pub mod telemetry;

pub mod serve;

pub use attempt::{Attempt, PoolOrConnection, TestAttempt};
pub use client::{Client, Delete, Deletion, RetryFromStep, Run, ScheduleInfo, Sending, Start, Stream, StreamEvent};
pub use serve::Options;
pub use telemetry::run_logs;
