//! Durable workflows on the database that you already have: SQLite, PostgreSQL, MySQL or MariaDB.
//!
//! A *workflow* is an async function that decides; an *activity* is a side effect. Each step that a workflow takes is
//! journalled, so after a crash it goes on from where it was, on any worker, within milliseconds.
//!
//! - [`Workflow`], [`Activity`] and [`Signal`] constants give names and types.
//! - [`Context`] is all that a workflow can do, and [`Attempt`] all that an activity knows.
//! - [`App`] runs them, and [`Client`] starts runs from any other program.
//! - [`testing`] runs a workflow in a plain `#[test]`, with no database.

// What only a missing feature would use is checked in the build that has them all.
#![cfg_attr(
    not(all(feature = "web", feature = "sqlite", feature = "postgres", feature = "mysql")),
    allow(dead_code, unused_imports)
)]

// A module uses only those listed above it. Those that may read the real clock are no part of the engine.
mod ambient;

mod secrets;

mod journal;

mod error;

mod limit;

mod schedule;

mod contract;

mod workflow;

mod activity;

mod registry;

mod rules;

mod store;

mod client;

mod telemetry;

mod serve;

pub mod testing;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod keeper;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod apps;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod stock;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod operator;

#[cfg(feature = "web")]
#[allow(clippy::disallowed_methods)]
mod web;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod cli;

mod app;

#[cfg(all(test, feature = "sqlite"))]
mod simulation;

#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(clippy::disallowed_methods)]
pub mod internal;

#[cfg(not(any(feature = "sqlite", feature = "postgres", feature = "mysql")))]
compile_error!("durable-worker needs at least one of the features sqlite, postgres and mysql");

pub use activity::{ActivityError, Attempt};
pub use app::App;
pub use client::{Client, PoolOrConnection, Run, Sending, Start, Stream, StreamEvent};
pub use contract::{Activity, Never, Query, Signal, Update, Workflow};
pub use error::Error;
pub use journal::{Blob, Failure, Json, ParentClose, Status};
pub use limit::Limit;
pub use schedule::{CatchUp, Overlap, Schedule};
pub use serve::Options;
pub use store::{Joinable, Pause};
pub use workflow::{Call, Context, Either, Reply, Result, Saga};
