//! Finding due messages, and claiming them. A take never waits for a lock, and touches no run's row.

use std::{cmp::Reverse, time::Duration};

use crate::{
    journal::{Json, Timestamp},
    rules::{Body, Claim, Delivery, Head, LARGE_BYTES, Lane, MessageId, Queue, Token},
    store::{
        Result,
        db::{
            Access, Batch, EVENT_BY_ONCE,
            Kind::{Int, Key},
            MESSAGE_BY_KEY, RUN_BY_KEY, Row, Sql, Store, Tx, row,
        },
        flow::{Admission, Found, Granted, Revision, Source, Stamp, admit, due_in, free_in, gates_of},
    },
};

/// How a take went.
pub(crate) enum Take {
    Done {
        taken: Vec<Taken>,
        permits: Vec<Granted>,
        yields: Vec<Yield>,
        /// A message was deleted just after it was claimed, which has left a straggler that never ran.
        vanished: bool,
    },
    /// The notices have changed, and nothing was claimed.
    Outdated,
    /// The session is gone.
    Swept,
}

/// What a take got from a source.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Yield {
    pub claimed: usize,
    pub outlook: Outlook,
}

/// What another take would.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Outlook {
    /// It may have more.
    #[default]
    Open,
    /// Its messages are locked, or not for this worker.
    Nothing,
    /// Its limit has no room for about this long.
    Full(Duration),
}

/// How many messages a take may bring, and how many of them may be commands, or come from the large lanes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub all: usize,
    pub commands: usize,
    pub large: usize,
}

/// A message in a worker's hands, and its run as it stood just afterwards.
#[derive(Clone, Debug)]
pub(crate) struct Taken {
    pub claim: Claim,
    pub queue: Queue,
    pub name: String,
    /// Or why it cannot be read.
    pub body: std::result::Result<Body, String>,
    /// The size of its body and its checkpoint. If that is large, they wait to be [loaded](Store::load).
    pub bytes: usize,
    pub delivery: Delivery,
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
    /// The time, the revision of the notices, and when the first message of each source is due.
    pub async fn peek(&self, sources: Vec<&Source>) -> Result<(Timestamp, Revision, Vec<Option<Timestamp>>)> {
        let (mut tx, mut firsts) = (self.glance().await?, Vec::new());
        let (mut now, mut revision) = Default::default();
        for sources in sources.chunks(200).chain(sources.is_empty().then_some(&[][..])) {
            let first = |select: Sql, source: &&Source| {
                let rows = if let Admission::Gated(_) = source.admission {
                    gates_of(&tx, source)
                } else {
                    free_in(&tx, source)
                };
                select.text(", (SELECT due_at").then(rows).text("ORDER BY due_at LIMIT 1)")
            };
            let select = Sql::new(format!("SELECT {}, {}", tx.dialect.now(), Revision::select(tx.dialect)));
            let select = sources.iter().fold(select, first);
            for mut row in tx.fetch(select).await? {
                (now, revision) = (row.get()?, Revision(row.get()?));
                firsts.extend(sources.iter().map(|_| row.optional()).collect::<Result<Vec<_>>>()?);
            }
        }
        tx.done((now, revision, firsts)).await
    }

    /// Claims up to `room` due messages, and at most one suspect. The sources come highest priority first; those of one
    /// share the room, and a lower one gets what they cannot fill. The room is asked for once the transaction has
    /// begun, since it grows during the wait.
    pub async fn take(
        &self,
        stamp: Stamp,
        revision: Revision,
        sources: &[Source],
        room: impl FnOnce() -> Room,
    ) -> Result<Take> {
        // A crash of the database must not lose the claims of attempts that go on running, nor a rate's permits.
        let matters = |it: &Source| {
            it.queue == Queue::Activity && self.backend.is_server() || !matches!(it.admission, Admission::Free)
        };
        let access = if sources.iter().any(matters) { Access::Synced } else { Access::Unsynced };
        let mut tx = match self.fenced_reading(access, stamp.session, Revision::select).await? {
            None => return Ok(Take::Swept),
            Some((tx, mut row)) => match Revision(row.get()?) == revision {
                true => tx,
                false => return tx.done(Take::Outdated).await,
            },
        };
        let (at, mut room, mut suspects) = (tx.now, room(), 1);
        let (mut claimed, mut permits, mut yields) = (Vec::new(), Vec::new(), vec![Yield::default(); sources.len()]);
        let highest = sources.iter().filter_map(|source| source.priority).max();
        let (mut yielded, mut has_more) = (yields.iter_mut(), false);
        for peers in sources.chunk_by(|a, b| a.priority.or(highest) == b.priority.or(highest)) {
            for ((index, source), yielded) in peers.iter().enumerate().zip(&mut yielded) {
                let (share, suspect) = (room.all.div_ceil(peers.len() - index), source.lane.is(Lane::SUSPECT));
                let large = source.lane.is_large();
                let most = if suspect {
                    share.min(suspects)
                } else if large {
                    share.min(room.large)
                } else {
                    share
                };
                let found = match (if source.commands { most.min(room.commands) } else { most }, &source.admission) {
                    (0, _) => continue,
                    (most, Admission::Free) => {
                        Found { claimed: claim(&mut tx, stamp, source, most).await?, ..Found::default() }
                    }
                    (most, Admission::Limited(limited) | Admission::Gated(limited)) => {
                        admit(&mut tx, stamp, source, limited, most).await?
                    }
                };
                let count = found.claimed.len();
                let outlook = if count > 0 || found.moved { Outlook::Open } else { Outlook::Nothing };
                *yielded = Yield { claimed: count, outlook: found.rest.map_or(outlook, Outlook::Full) };
                room.all -= count;
                room.commands -= if source.commands { count } else { 0 };
                room.large -= if large { count } else { 0 };
                suspects -= if suspect { count } else { 0 };
                has_more |= count == share;
                claimed.extend(found.claimed);
                permits.extend(found.permits);
            }
            if has_more {
                break;
            }
        }
        tx.commit().await?;
        if claimed.is_empty() {
            return Ok(Take::Done { taken: Vec::new(), permits, yields, vanished: false });
        }
        // After the commit: other writers need not wait for this, and of two rival takes at least one sees the other.
        let mut tx = self.glance().await?;
        let (count, taken) = (claimed.len(), describe(&mut tx, claimed, stamp.token, at).await?);
        tx.commit().await?;
        if let Some(first) = taken.iter().find(|it| access == Access::Unsynced && it.decides_an_undo()) {
            self.sync(first).await?;
        }
        Ok(Take::Done { vanished: taken.len() < count, taken, permits, yields })
    }

    /// Takes all that has been committed to the disk. A commit that changed nothing would not.
    async fn sync(&self, Taken { claim: Claim { message, .. }, .. }: &Taken) -> Result<()> {
        let touch = "UPDATE durable_queue SET taken_at = taken_at + 1 WHERE run_key = ? AND step = ? AND id = ?";
        let mut tx = self.write().await?;
        tx.execute(Sql::new(touch).bind(message.run).bind(message.step).bind(message.id)).await?;
        tx.commit().await.map(drop)
    }

    /// Reads the body and the checkpoint that a take left out. Returns false if the message is gone.
    pub async fn load(&self, taken: &mut Taken) -> Result<bool> {
        let (mut tx, key) = (self.read().await?, Batch::new(MessageId::COLUMNS, [taken.claim.message.row([])]));
        let select = tx.dialect.select("t.body, t.checkpoint", key, &MESSAGE_BY_KEY);
        let rows = tx.fetch(select).await?;
        let Some(mut row) = tx.done(rows).await?.pop() else { return Ok(false) };
        taken.read_payloads(&mut row).map(|()| true)
    }
}

impl Taken {
    /// Whether its claim is the only sign that an attempt may have begun, in a run that passes over the undo of a step
    /// that has none. A loss of power must not lose such a claim.
    fn decides_an_undo(&self) -> bool {
        let owes_undos = self.run.as_ref().is_some_and(|run| !run.compensation.undos.is_empty());
        owes_undos && self.queue == Queue::Activity && !self.delivery.attempted()
    }

    fn read_payloads(&mut self, row: &mut Row) -> Result<()> {
        self.body = match serde_json::from_str::<Body>(&row.text()?) {
            Ok(body) if body.queue() != self.queue => Err(format!("it belongs in the {} queue", body.queue())),
            parsed => parsed.map_err(|error| error.to_string()),
        };
        self.checkpoint = row.optional::<String>()?.and_then(|text| text.parse().ok());
        Ok(())
    }
}

async fn claim(
    tx: &mut Tx<'_>,
    Stamp { session, token }: Stamp,
    source: &Source,
    count: usize,
) -> Result<Vec<MessageId>> {
    let (dialect, due) = (tx.dialect, due_in(tx, source, count));

    let stamp = Sql::new("session_id = ?, token = ?, taken_at = ?").bind(session.0).bind(token.0).bind(tx.now);
    if let Some(update) = dialect.update_returning(stamp, due.clone()) {
        return tx.map(update, MessageId::read).await;
    }
    let found = tx.map(Sql::new("SELECT run_key, step, id").then(due), MessageId::read).await?;
    let columns =
        &[("run_key", Key), ("step", Int), ("id", Int), ("session_id", Int), ("token", Int), ("taken_at", Int)];
    let stamps = Batch::new(columns, found.iter().map(|id| id.row(row![session.0, token.0, tx.now])));
    tx.execute_all(dialect.updates(&MESSAGE_BY_KEY, stamps)).await?;
    Ok(found)
}

async fn describe(tx: &mut Tx<'_>, claimed: Vec<MessageId>, token: Token, at: Timestamp) -> Result<Vec<Taken>> {
    let dialect = tx.dialect;
    let columns = format!(
        "t.run_key, t.step, t.id, t.queue_name, t.name, {size}, {delivery}, t.first_outcome, \
         CASE WHEN {size} <= {LARGE_BYTES} THEN t.body END, CASE WHEN {size} <= {LARGE_BYTES} THEN t.checkpoint END, \
         (SELECT COUNT(*) FROM {events} WHERE e.run_key = t.run_key AND e.once = {outcome}), \
         (SELECT COUNT(*) FROM {others} WHERE o.run_key = t.run_key AND o.step = t.step AND o.id <> t.id AND \
          CASE WHEN o.queue_name = t.queue_name THEN o.token <> 0 AND (o.token <> t.token OR o.id < t.id) END), {head}",
        delivery = Delivery::SELECT,
        outcome = dialect.outcome_tag("t.step"),
        size = dialect.integer("OCTET_LENGTH(t.body) + COALESCE(OCTET_LENGTH(t.checkpoint), 0)"),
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
                let mut taken = Taken {
                    claim: Claim { message: MessageId::read(row)?, token },
                    queue: Queue::read(row)?,
                    name: row.get()?,
                    bytes: row.get::<i64>()? as usize,
                    delivery: Delivery::read(row)?,
                    first_outcome: row.optional()?,
                    body: Err(String::new()),
                    checkpoint: None,
                    has_outcome: false,
                    has_rival: false,
                    run: None,
                    at,
                };
                taken.read_payloads(row)?;
                Ok(Taken { has_outcome: row.get()?, has_rival: row.get()?, run: Head::read_optional(row)?, ..taken })
            },
        )
        .await?;
    taken.sort_by_key(|taken| {
        (Reverse(taken.run.as_ref().map(|run| run.priority)), taken.delivery.due, taken.claim.message)
    });
    Ok(taken)
}
