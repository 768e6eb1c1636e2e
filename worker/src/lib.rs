//! Durable workflows on the database that you already have: SQLite, PostgreSQL, MySQL or MariaDB.
//!
//! A *workflow* is an async function that decides; an *activity* is a side effect. Each step that a workflow takes is
//! journalled, so after a crash it goes on from where it was, on any worker, within milliseconds.
//!
//! - [`Workflow`], [`Activity`] and [`Signal`] constants give names and types.
//! - [`Context`] is all that a workflow can do, and [`Attempt`] all that an activity knows.
//! - [`App`] runs them, and [`Client`] starts runs from any other program.
//! - [`testing`] runs a workflow in a plain `#[test]`, with no database.

mod app;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal;
pub mod testing;

#[cfg(not(any(feature = "sqlite", feature = "postgres", feature = "mysql")))]
compile_error!("durable-worker needs at least one of the features sqlite, postgres and mysql");

pub use durable_core::rules::{ReplacedStep, RetryPlan};
pub use durable_core::{
    Activity, ActivityError, Blob, Call, CatchUp, Context, Either, Error, Failure, Json, Limit, Never, Overlap,
    ParentClose, Query, Reply, Result, Saga, Schedule, Signal, Startable, Status, Update, Workflow,
};
pub use durable_engine::{
    Attempt, Client, Delete, Deletion, Options, PoolOrConnection, RetryFromStep, Run, ScheduleInfo, Sending, Start,
    Stream, StreamEvent, run_logs,
};
pub use durable_store::{Joinable, Pause};

pub use self::app::App;
