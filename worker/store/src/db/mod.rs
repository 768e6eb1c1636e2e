//! Connections, transactions, the schema, and all that differs between databases. This module knows nothing of runs.

mod address;
mod backend;
mod cache;
mod catalog;
mod connection;
mod dialect;
mod driver;
mod errors;
mod home;
mod idle;
#[cfg(feature = "mysql")]
mod mysql;
mod open;
mod pipeline;
mod pool;
#[cfg(feature = "postgres")]
mod postgres;
mod row;
mod schema;
#[cfg(any(feature = "postgres", feature = "mysql"))]
mod server;
mod setup;
#[cfg(feature = "simulation")]
pub mod simulated;
mod sql;
#[cfg(feature = "sqlite")]
mod sqlite;
mod statements;
#[cfg(all(test, feature = "postgres", feature = "mysql"))]
mod tests;

pub use self::{
    address::absolute_url,
    backend::{SessionId, User, WakeListener},
    catalog::TableName,
    errors::is_no_tables,
    home::HomeWatch,
    pool::{Store, Tx},
    sql::Kind,
};
pub use self::{address::sqlite_path, connection::Joinable};
pub(crate) use self::{
    backend::{Access, HeldLock, SettingWarning},
    connection::{DbConnection, within},
    dialect::{Dialect, IfLocked, Inside},
    errors::is_locked,
    pipeline::PendingRows,
    pool::OwnTx,
    row::Row,
    schema::{
        ACTION_BY_ID, ANSWERS, BLOB_BY_ID, BLOBS, BLOBS_BY_RUN, CHUNK_BY_NUMBER, COUNTERS, COUNTERS_BY_ID,
        DELTA_BY_PART, DRAIN_BY_NAME, DRAINS, EVENT_BY_ONCE, EVENT_BY_SEQ, EVENTS, FEED_BY_RUN, FEEDS, GATE_BY_KEY,
        GATES, GATES_BY_TIME, INBOX_BY_STAMP, INBOX_BY_STATE, Index, LABEL_BY_RUN, LABELS, LABELS_BY_VALUE,
        LIMIT_BY_NAME, LIMITS, LOG_BY_POSITION, LOGS, MESSAGE_BY_KEY, MESSAGES_BY_LANE, ONCE, ONCE_BY_STEP,
        PERMIT_BY_BUCKET, PERMITS, PERMITS_BY_SESSION, PIECE_BY_SEQ, PIECES_BY_STEP, QUEUE, QUEUE_SETTING_BY_NAME,
        QUEUE_SETTINGS, RECEIPT_BY_ID, RECEIPTS, REMNANT_BY_KEY, REMNANTS, REPLACES_A_RUN, RUN_BY_ID, RUN_BY_KEY, RUNS,
        RUNS_BY_PARENT, RUNS_BY_STATUS, SCHEDULE_BY_NAME, SCHEDULES, SCHEDULES_BY_TIME, SECRETS, STRAGGLER_BY_KEY,
        STRAGGLERS, STRAGGLERS_BY_SESSION, STREAMS, TRIM_BY_RUN, TRIMS, TYPE_BY_NAME, TYPES,
    },
    sql::{Batch, Columns, Sql, Value, row},
};
