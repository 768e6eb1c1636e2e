//! Finding due messages, and claiming them. A take never waits for a lock, and touches no run's row.

use std::sync::Arc;

use super::{
    Result, Store, Tx,
    dialect::{Access, IfLocked},
    head::Head,
    message::{Body, Claim, Lane, MessageId, Queue, SessionId, Standing, Token},
    schema::{EVENT_BY_ONCE, MESSAGE_BY_KEY, MESSAGES_BY_LANE, RUN_BY_KEY},
    sql::{
        Batch,
        Kind::{Int, Key},
        Sql, row,
    },
};
use crate::journal::{FORMAT, Json, Timestamp};

/// A lane that a worker takes from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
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
}

/// How many messages a take may bring, and how many of them may be commands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub all: usize,
    pub commands: usize,
}

/// A message in a worker's hands, and its run as it stood just afterwards.
#[derive(Clone, Debug)]
pub(crate) struct Taken {
    pub claim: Claim,
    pub queue: Queue,
    pub name: String,
    /// Or why it cannot be read.
    pub body: std::result::Result<Body, String>,
    pub standing: Standing,
    pub checkpoint: Option<Json>,
    /// See [`Verdict::Rehearsed`](super::Verdict::Rehearsed).
    pub first_outcome: Option<i64>,
    /// The journal holds its step's outcome.
    pub has_outcome: bool,
    /// Another message for the same step is held.
    pub has_rival: bool,
    pub run: Option<Head>,
    /// The database's time at the take.
    pub at: Timestamp,
}

impl Store {
    /// The time, and when the first message of each source is due.
    pub async fn peek(&self, sources: Vec<&Source>) -> Result<(Timestamp, Vec<Option<Timestamp>>)> {
        let (mut tx, mut now, mut firsts) = (self.read().await?, Timestamp::default(), Vec::new());
        for sources in sources.chunks(200) {
            let first = |select: Sql, source: &&Source| {
                select.text(", (SELECT due_at").then(free_in(&tx, source)).text("ORDER BY due_at LIMIT 1)")
            };
            let select = sources.iter().fold(Sql::new(format!("SELECT {}", tx.dialect.now())), first);
            for mut row in tx.fetch(select).await? {
                now = row.get()?;
                firsts.extend(sources.iter().map(|_| row.optional()).collect::<Result<Vec<_>>>()?);
            }
        }
        tx.done((now, firsts)).await
    }

    /// Claims up to `room` due messages, shared out among the sources, and at most one suspect. `None` means that the
    /// session is gone. The room is asked for once the transaction has begun, since it grows during the wait.
    pub async fn take(
        &self,
        session: SessionId,
        token: Token,
        sources: &[Source],
        room: impl FnOnce() -> Room,
    ) -> Result<Option<Vec<Taken>>> {
        let Some(mut tx) = self.fenced(Access::Unsynced, session).await? else { return Ok(None) };
        let (at, mut room, mut claimed) = (tx.now, room(), Vec::new());
        for (index, source) in sources.iter().enumerate() {
            let share = (room.all - claimed.len()).div_ceil(sources.len() - index);
            let limit = if source.lane.is(Lane::SUSPECT) { share.min(1) } else { share };
            let limit = if source.commands { limit.min(room.commands) } else { limit };
            if limit > 0 {
                let found = claim(&mut tx, session, token, source, limit).await?;
                room.commands -= if source.commands { found.len() } else { 0 };
                claimed.extend(found);
            }
        }
        tx.commit().await?;
        if claimed.is_empty() {
            return Ok(Some(Vec::new()));
        }
        // After the commit: other writers need not wait for this, and of two rival takes at least one sees the other.
        let mut tx = self.read().await?;
        let taken = describe(&mut tx, claimed, token, at).await?;
        tx.done(Some(taken)).await
    }
}

fn free_in(tx: &Tx<'_>, source: &Source) -> Sql {
    let from = tx.dialect.through(&MESSAGES_BY_LANE, "t");
    Sql::new(format!(
        "FROM {from} WHERE session_id = 0 AND queue_name = ? AND lane = ? AND due_at >= ? AND format <= {FORMAT}"
    ))
    .bind(source.queue.as_str())
    .bind(&*source.lane.0)
    .bind(source.floor)
}

async fn claim(
    tx: &mut Tx<'_>,
    session: SessionId,
    token: Token,
    source: &Source,
    limit: usize,
) -> Result<Vec<MessageId>> {
    let dialect = tx.dialect;
    let mut due = free_in(tx, source).text("AND due_at <= ?").bind(tx.now);
    if let Some(names) = &source.names {
        let list = Sql::join(names.iter().map(|name| Sql::new("?").bind(&**name)), ",");
        due = due.text("AND name IN (").then(list.unwrap_or_else(|| Sql::new("NULL"))).text(")");
    }
    if let Some(build) = &source.unless_refused_by {
        due = due.text("AND refused_by NOT LIKE ?").bind(format!("%{build}%"));
    }
    let due = due.text("ORDER BY due_at LIMIT ?").bind(limit as i64).text(dialect.lock(IfLocked::Skip));

    let stamp = Sql::new("session_id = ?, token = ?").bind(session.0).bind(token.0);
    if let Some(update) = dialect.update_returning(stamp, due.clone()) {
        return tx.map(update, MessageId::read).await;
    }
    let found = tx.map(Sql::new("SELECT run_key, step, id").then(due), MessageId::read).await?;
    let columns = &[("run_key", Key), ("step", Int), ("id", Int), ("session_id", Int), ("token", Int)];
    let stamps = Batch::new(columns, found.iter().map(|id| id.row(row![session.0, token.0])));
    tx.execute_all(dialect.updates(&MESSAGE_BY_KEY, stamps)).await?;
    Ok(found)
}

async fn describe(tx: &mut Tx<'_>, claimed: Vec<MessageId>, token: Token, at: Timestamp) -> Result<Vec<Taken>> {
    let dialect = tx.dialect;
    let columns = format!(
        "t.run_key, t.step, t.id, t.queue_name, t.name, t.body, {standing}, t.checkpoint, t.first_outcome, \
         (SELECT COUNT(*) FROM {events} WHERE e.run_key = t.run_key AND e.once = {outcome}), \
         (SELECT COUNT(*) FROM {others} WHERE o.run_key = t.run_key AND o.step = t.step AND o.id <> t.id AND \
          CASE WHEN o.queue_name = t.queue_name THEN o.token <> 0 AND (o.token <> t.token OR o.id < t.id) END), {head}",
        standing = Standing::SELECT,
        outcome = dialect.outcome_tag(),
        events = dialect.through(&EVENT_BY_ONCE, "e"),
        others = dialect.through(&MESSAGE_BY_KEY, "o"),
        head = Head::select("r"),
    );
    let keys = Batch::new(MessageId::COLUMNS, claimed.into_iter().map(|id| id.row([])));
    let run =
        format!("LEFT JOIN {} ON {}", dialect.through(&RUN_BY_KEY, "r"), dialect.looks_up("r.run_key", "t.run_key"));
    let mut taken = tx
        .map(
            dialect.select_joined(&columns, keys, &MESSAGE_BY_KEY, &run).text("AND t.token = ?").bind(token.0),
            |row| {
                let (message, queue, name, body) =
                    (MessageId::read(row)?, Queue::read(row)?, row.get()?, row.get::<String>()?);
                Ok(Taken {
                    claim: Claim { message, token },
                    queue,
                    name,
                    body: match serde_json::from_str::<Body>(&body) {
                        Ok(body) if body.queue() != queue => Err(format!("it belongs in the {} queue", body.queue())),
                        parsed => parsed.map_err(|error| error.to_string()),
                    },
                    standing: Standing::read(row)?,
                    checkpoint: row.optional::<String>()?.and_then(|text| text.parse().ok()),
                    first_outcome: row.optional()?,
                    has_outcome: row.get()?,
                    has_rival: row.get()?,
                    run: Head::read_optional(row)?,
                    at,
                })
            },
        )
        .await?;
    taken.sort_by_key(|taken| (taken.standing.due, taken.claim.message));
    Ok(taken)
}
