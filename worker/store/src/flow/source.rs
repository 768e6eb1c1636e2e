//! The lanes that a worker takes from, and the statements that find what is due in one.

use std::{sync::Arc, time::Duration};

use durable_core::{
    journal::{FORMAT, Priority, Timestamp},
    limit::Bounds,
    rules::{Lane, MessageId, Queue, Token},
};

use super::permits::Granted;
use crate::db::{IfLocked, MESSAGES_BY_LANE, SessionId, Sql, Tx};

/// A lane that a worker takes from.
#[derive(Clone, Debug)]
pub struct Source {
    pub queue: Queue,
    pub lane: Lane,
    /// In a lane that types share, the ones that this worker has.
    pub names: Option<Arc<[String]>>,
    /// Leave the messages that this build has refused.
    pub unless_refused_by: Option<String>,
    /// Look no earlier than this, and so not at the index entries that handled messages have left behind.
    pub floor: Timestamp,
    /// Its messages may be commands, which have fewer slots.
    pub commands: bool,
    /// A lane that runs of every priority share has none, and takes turns with the highest.
    pub priority: Option<Priority>,
    pub admission: Admission,
}

/// How a source's messages are come by.
#[derive(Clone, Debug)]
pub enum Admission {
    Free,
    /// Each needs permits.
    Limited(Arc<Limited>),
    /// The same, for those that were parked out of the lane.
    Gated(Arc<Limited>),
}

/// What a take marks as its own.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub session: SessionId,
    pub token: Token,
}

/// What was done in one source.
#[derive(Default)]
pub(crate) struct Found {
    pub claimed: Vec<MessageId>,
    pub permits: Vec<Granted>,
    /// Something was put out of the way of what is behind it.
    pub moved: bool,
    pub rest: Option<Duration>,
}

/// An activity and its limit. With no bounds, it has lost its limit, and only its gates are left to drain.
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

/// What follows `SELECT` to lock the first messages of a source that are due.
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
