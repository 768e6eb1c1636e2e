//! Every SQL statement of the engine, as whole transactions. Each is written once; a database adds only its dialect.
//!
//! Locks are taken in one order, under READ COMMITTED: the session, then runs by key, then messages by key. Only the
//! holder of a run's lock appends to its journal. A transaction that does not commit is dropped with its connection.
//!
//! The compiler builds an `async fn` again in each crate that awaits it. So the functions that most statements pass through
//! return boxed futures, and are built here once.
//!
//! This crate is a part of `durable-worker`. Only the items that `durable-worker` re-exports are a stable API.

#![allow(missing_docs)]
// Some code serves only one database, so unused code is reported only in the build that has every database.
#![cfg_attr(not(all(feature = "sqlite", feature = "postgres", feature = "mysql")), allow(dead_code, unused_imports))]

// Each module uses only the modules listed above it.
mod db;

mod runs;

mod flow;

mod queue;

mod inbox;

mod admin;

pub use self::{
    admin::{Filter, Listed, Retention, Statistics},
    db::{HomeWatch, SessionId, Store, TableName, Tx, User, WakeListener, absolute_url, is_no_tables},
    flow::{
        Admission, Declarations, Declared, Granted, Hold, Limited, QueueSettings, SchedulePage, ScheduleRow, Source,
        Stamp, WorkerRow, versions,
    },
    inbox::{Backlog, Drained, Inbox, InboxState},
    queue::{
        Capacity, ClaimBatch, ClaimedMessage, CommitItem, Committed, Death, EagerStart, EagerStarts, LaneClaims,
        NextClaim, Peek, Registration, SessionLock,
    },
    runs::{
        Acted, Actor, AttemptId, Begun, Blocker, Endings, FeedState, Logged, OnceRecord, OpeningEvent, Outcome,
        Pending, Piece, Receipt, Retry, Scope, Started, Stored, Straggler, Target, Types, Wanted, append_within,
        start_and_signal,
    },
};
#[cfg(feature = "simulation")]
pub use self::{db::simulated, flow::Revision};
pub use self::{
    db::{Joinable, sqlite_path},
    flow::Pause,
};
use durable_core::error::Error;

type Result<T, E = Error> = std::result::Result<T, E>;
