//! Every SQL statement, as whole transactions. The rules are written once; a database adds only its dialect.
//!
//! Locks are taken in one order, under READ COMMITTED: the session, then runs by key, then messages by key. Only the
//! holder of a run's lock appends to its journal. A transaction that does not commit is dropped with its connection.

mod address;
mod answers;
mod control;
mod dialect;
mod edit;
mod head;
mod journal;
mod link;
mod message;
mod pool;
mod read;
mod retry;
mod schema;
mod sessions;
mod settle;
mod sql;
mod start;
mod take;
mod tally;
mod trial;
mod verify;

pub(crate) use address::absolute_url;
pub(crate) use control::append_to;
pub(crate) use dialect::Bell;
pub use dialect::Joinable;
pub(crate) use head::Head;
pub(crate) use journal::{Stored, Wanted};
pub(crate) use message::{Body, Claim, Lane, Queue, SessionId, Standing, Token};
pub(crate) use pool::{Store, Tx, User};
pub(crate) use read::{Census, Filter, Outcome, Pending, WorkerRow};
pub(crate) use retry::Retry;
pub(crate) use sessions::{Registration, SessionLock};
pub(crate) use settle::{Settled, Settlement, Verdict};
pub(crate) use start::{NewRun, start_runs};
pub(crate) use take::{Room, Source, Taken};

use crate::error::Error;

type Result<T> = std::result::Result<T, Error>;
