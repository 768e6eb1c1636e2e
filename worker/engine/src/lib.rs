//! The client, an activity's context, and the worker that serves the queues.
//!
//! This crate is a part of `durable-worker`. Only what that re-exports is a stable API.

#![allow(missing_docs)]

// A module uses only those above it.
pub mod client;

pub mod attempt;

pub mod telemetry;

pub mod serve;

pub use attempt::{Attempt, PoolOrConnection, TestAttempt};
pub use client::{Client, Run, Sending, Start, Stream, StreamEvent};
pub use serve::Options;
