//! The lanes that a worker claims from, and the statements that find the due messages in a lane.

use std::{sync::Arc, time::Duration};

use durable_core::{
    journal::{FORMAT, Priority, Timestamp},
    limit::Bounds,
    rules::{Lane, MessageId, Queue, Token},
};

use super::permits::Granted;
use crate::db::{IfLocked, MESSAGES_BY_LANE, SessionId, Sql, Tx};

/// A lane that a worker claims from.
#[derive(Clone, Debug)]
pub struct Source {
    pub queue: Queue,
    pub lane: Lane,
    /// In a lane that several workflows or activities share, the names that this worker serves.
    pub names: Option<Arc<[String]>>,
    /// A build whose refused messages are to be skipped.
    pub unless_refused_by: Option<String>,
    /// The earliest due time to read, which skips the index entries that handled messages have left behind.
    pub floor: Timestamp,
    /// Whether the lane's messages may be commands, which have fewer slots.
    pub commands: bool,
    /// The lane's priority. A lane that all priorities share has none, and takes turns with the highest.
    pub priority: Option<Priority>,
    pub admission: Admission,
}

/// What a source's messages need before they can be claimed.
#[derive(Clone, Debug)]
pub enum Admission {
    Free,
    /// Each message needs permits.
    Limited(Arc<Limited>),
    /// Each message needs permits, and has been parked outside the lane because its limit key was full.
    Gated(Arc<Limited>),
}

/// The session and the token that a claim transaction writes on its messages.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub session: SessionId,
    pub token: Token,
}

/// What a claim transaction did in one source.
#[derive(Default)]
pub(crate) struct Found {
    pub claimed: Vec<MessageId>,
    pub permits: Vec<Granted>,
    /// Whether attempts were parked or gates moved, which may have uncovered others behind them.
    pub moved: bool,
    pub rest: Option<Duration>,
}

/// An activity and its limit. Empty bounds mean that the limit has been removed, and only parked attempts remain.
#[derive(Debug)]
pub struct Limited {
    pub activity: String,
    pub limit: String,
    pub bounds: Bounds,
}

pub(crate) fn free_in(tx: &Tx<'_>, source: &Source) -> Sql {
    let from = tx.dialect.through(&MESSAGES_BY_LANE, "t");
    Sql::new(format!(
        "FROM {from} WHERE session_id = 0 AND queue_name = ? AND lane = ? AND due_at >= ? AND format <= {FORMAT}"
    ))
    .bind(source.queue.as_str())
    .bind(&*source.lane.0)
    .bind(source.floor)
}

/// Returns the clauses after `SELECT` that lock the first due messages of a source.
pub(crate) fn due_in(tx: &Tx<'_>, source: &Source, count: usize) -> Sql {
    let mut due = free_in(tx, source).text(format!("AND due_at <= {}", tx.dialect.statement_time()));
    if let Some(names) = &source.names {
        let list = Sql::join(names.iter().map(|name| Sql::new("?").bind(&**name)), ",");
        due = due.text("AND name IN (").then(list.unwrap_or_else(|| Sql::new("NULL"))).text(")");
    }
    if let Some(build) = &source.unless_refused_by {
        due = due.text("AND refused_by NOT LIKE ?").bind(format!("%{build}%"));
    }
    due.text("ORDER BY due_at LIMIT ?").bind(count as i64).text(tx.dialect.lock(IfLocked::Skip))
}
