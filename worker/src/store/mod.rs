//! Every SQL statement, as whole transactions. The rules are written once; a database adds only its dialect.
//!
//! Locks are taken in one order, under READ COMMITTED: the session, then runs by key, then messages by key. Only the
//! holder of a run's lock appends to its journal. A transaction that does not commit is dropped with its connection.

mod address;
mod admit;
mod answers;
mod census;
mod control;
mod declarations;
mod dialect;
mod driver;
mod edit;
mod head;
mod home;
mod journal;
mod limits;
mod link;
mod meaning;
mod message;
mod notices;
mod overdue;
mod permits;
mod pool;
mod prune;
mod read;
mod receipts;
mod reserved;
mod retry;
mod row;
mod schedules;
mod schema;
mod search;
mod sessions;
mod settle;
mod setup;
mod sql;
mod start;
mod stragglers;
mod take;
mod tally;
mod trial;
mod verify;

pub(crate) use address::absolute_url;
pub use address::sqlite_path;
pub(crate) use admit::Limited;
pub(crate) use census::{Census, WorkerRow};
pub(crate) use control::append_within;
pub(crate) use declarations::{Declarations, versions};
pub use dialect::Joinable;
pub(crate) use dialect::{Bell, Caution};
pub(crate) use head::Head;
pub(crate) use home::HomeWatch;
pub(crate) use journal::{Stored, Wanted};
pub(crate) use limits::Declared;
pub(crate) use meaning::is_no_tables;
pub(crate) use message::{Body, Claim, LARGE_BYTES, Lane, Queue, SessionId, Standing, Token};
pub(crate) use notices::Notices;
pub use notices::Pause;
pub(crate) use permits::Granted;
pub(crate) use pool::{Store, Tx, User};
pub(crate) use read::{Outcome, Pending};
pub(crate) use receipts::Receipt;
pub(crate) use reserved::Started;
pub(crate) use retry::Retry;
pub(crate) use search::{Filter, Listed};
pub(crate) use sessions::{Registration, SessionLock, Word};
pub(crate) use settle::{Settled, Settlement, Verdict};
pub use setup::add_migration;
pub(crate) use start::NewRun;
pub(crate) use stragglers::{AttemptId, Holdup, Scope, Straggler};
pub(crate) use take::{Outlook, Room, Source, Stamp, Take, Taken, Way, Yield};
pub(crate) use tally::Endings;

use crate::error::Error;

type Result<T> = std::result::Result<T, Error>;
