//! Finds due messages and claims them. A claim transaction never waits for a lock, and neither locks nor changes a run.
//!
//! A claim takes two round trips. The first begins, checks the fence and claims. The second commits and reads what was
//! claimed. Only a limit or a second priority needs more.

use std::{cmp::Reverse, time::Duration};

use durable_core::{
    journal::{Json, Timestamp},
    rules::{Body, Claim, Delivery, Head, LARGE_BYTES, Lane, MessageId, Queue, Token},
};

use crate::{
    Result,
    db::{
        Access, Batch, Dialect, EVENT_BY_ONCE,
        Kind::{Int, Key},
        MESSAGE_BY_KEY, OwnTx, PendingRows, RUN_BY_KEY, Row, Sql, Store, Tx, row,
    },
    flow::{Admission, Found, Granted, Revision, Source, Stamp, admit, due_in},
    runs::{events_at, head, message, message::ValueIn},
};

/// The result of a claim transaction.
pub enum ClaimBatch {
    Done {
        messages: Vec<ClaimedMessage>,
        permits: Vec<Granted>,
        yields: Vec<LaneClaims>,
        /// Whether a message was deleted just after it was claimed, which leaves a straggler that never ran.
        vanished: bool,
    },
    /// The queue settings have changed, and nothing was claimed.
    Outdated,
    /// The session is gone.
    Reaped,
}

/// What a claim transaction got from one source.
#[derive(Clone, Copy, Debug, Default)]
pub struct LaneClaims {
    pub claimed: usize,
    pub next_claim: NextClaim,
}

/// Whether another claim from the same source, made now, is likely to find messages.
#[derive(Clone, Copy, Debug, Default)]
pub enum NextClaim {
    /// The source may have more messages.
    #[default]
    Open,
    /// The source's messages are locked, or are not for this worker.
    Nothing,
    /// The source's limit has no room for about this long.
    Full(Duration),
}

/// How many messages may be claimed in all, and how many of them may be commands or come from the large lanes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capacity {
    pub all: usize,
    pub commands: usize,
    pub large: usize,
}

/// The room that a claim transaction has not yet used.
#[derive(Clone, Copy)]
struct Left {
    room: Capacity,
    poisoned: usize,
}

impl Left {
    fn for_source(&self, source: &Source) -> usize {
        let scarce = [
            (source.commands, self.room.commands),
            (source.lane.is_large(), self.room.large),
            (source.lane.is(Lane::POISON), self.poisoned),
        ];
        scarce.into_iter().filter(|(applies, _)| *applies).fold(self.room.all, |most, (_, left)| most.min(left))
    }

    fn spend(&mut self, source: &Source, count: usize) {
        self.room.all -= count;
        self.room.commands -= if source.commands { count } else { 0 };
        self.room.large -= if source.lane.is_large() { count } else { 0 };
        self.poisoned -= if source.lane.is(Lane::POISON) { count } else { 0 };
    }
}

/// A message in flight, with its run as that stood just after the claim.
#[derive(Clone, Debug)]
pub struct ClaimedMessage {
    pub claim: Claim,
    pub queue: Queue,
    pub name: String,
    /// The message's body, or why it cannot be read.
    pub body: std::result::Result<Body, String>,
    /// The size of the body and the checkpoint. Large ones are left out until they are [loaded](Store::load).
    pub bytes: usize,
    pub delivery: Delivery,
    pub checkpoint: Option<Json>,
    /// See [`Completion::FirstOutcome`](durable_core::rules::Completion::FirstOutcome).
    pub first_outcome: Option<i64>,
    /// Whether the journal already holds the outcome of the message's step.
    pub has_outcome: bool,
    /// Whether another message for the same step is claimed.
    pub has_claimed_duplicate: bool,
    pub run: Option<Head>,
    /// The database's time at the claim.
    pub at: Timestamp,
}

impl Store {
    /// Claims up to `room` due messages, of which at most one is a poison message.
    ///
    /// `sources` come highest priority first. Sources of equal priority share the room, and a lower priority gets what
    /// they cannot fill. `room` is called only once it is this writer's turn, since the room grows during the wait.
    pub async fn claim_due(
        &self,
        stamp: Stamp,
        revision: Revision,
        sources: &[Source],
        room: impl FnOnce() -> Capacity,
    ) -> Result<ClaimBatch> {
        // A crash of the database must not lose the claims of attempts that go on running, nor a rate's permits.
        let matters = |it: &Source| {
            it.queue == Queue::Activity && self.backend.is_server() || !matches!(it.admission, Admission::Free)
        };
        let access = if sources.iter().any(matters) { Access::Synced } else { Access::Unsynced };
        let (mut tx, opening) = self.begin(access, Some(stamp.session), Some(Revision::select)).await?;
        let (mut opening, mut left) = (Some(opening), Left { room: room(), poisoned: 1 });
        let (mut claimed, mut permits, mut yields) = (Vec::new(), Vec::new(), Vec::new());
        let highest = sources.iter().filter_map(|source| source.priority).max();
        let is_free = |source: &Source| matches!(source.admission, Admission::Free);
        for peers in sources.chunk_by(|a, b| a.priority.or(highest) == b.priority.or(highest)) {
            let (mut sharers, mut has_more) = (peers.len(), false);
            // Sources that need no permits share a round trip, so each is asked as if the others will fill their
            // shares.
            for together in peers.chunk_by(|a, b| is_free(a) && is_free(b)) {
                let (mut unasked, mut asked) = (left, Vec::new());
                for source in together {
                    let share = unasked.room.all.div_ceil(sharers);
                    let most = share.min(unasked.for_source(source));
                    unasked.spend(source, most);
                    sharers -= 1;
                    asked
                        .push((most, (most > 0 && is_free(source)).then(|| queue_claim(&mut tx, stamp, source, most))));
                }
                if let Some(refusal) = refusal(&mut tx, opening.take(), revision).await? {
                    return tx.roll_back().await.map(|()| refusal);
                }
                let mut filled = Vec::new();
                for (source, (most, claiming)) in together.iter().zip(asked) {
                    let found = match (claiming, &source.admission) {
                        (Some(claiming), _) => {
                            Found { claimed: finish_claim(&mut tx, stamp, claiming).await?, ..Found::default() }
                        }
                        (None, Admission::Limited(limited) | Admission::Gated(limited)) if most > 0 => {
                            admit(&mut tx, stamp, source, limited, most).await?
                        }
                        _ => Found::default(),
                    };
                    let count = found.claimed.len();
                    let next_claim =
                        if count > 0 || found.moved || most == 0 { NextClaim::Open } else { NextClaim::Nothing };
                    yields.push(LaneClaims {
                        claimed: count,
                        next_claim: found.rest.map_or(next_claim, NextClaim::Full),
                    });
                    left.spend(source, count);
                    if count == most {
                        filled.push(source);
                    }
                    claimed.extend(found.claimed);
                    permits.extend(found.permits);
                }
                has_more |= filled.into_iter().any(|source| left.for_source(source) > 0);
            }
            if has_more {
                break;
            }
        }
        if let Some(refusal) = refusal(&mut tx, opening, revision).await? {
            return tx.roll_back().await.map(|()| refusal);
        }
        yields.resize(sources.len(), LaneClaims::default());
        if claimed.is_empty() {
            return tx.done(ClaimBatch::Done { messages: Vec::new(), permits, yields, vanished: false }).await;
        }
        // The messages are read after the commit. Other writers then need not wait for the read, and of two claims on
        // the same step at least one sees the other.
        let (count, at, select) = (claimed.len(), tx.now, description(tx.dialect, claimed, stamp.token));
        let read = |row: &mut Row| ClaimedMessage::read(row, stamp.token, at);
        let mut messages = tx.commit_and_fetch(select).await?.iter_mut().map(read).collect::<Result<Vec<_>>>()?;
        messages.sort_by_key(|message| {
            (Reverse(message.run.as_ref().map(|run| run.priority)), message.delivery.due, message.claim.message)
        });
        if let Some(first) = messages.iter().find(|it| access == Access::Unsynced && it.decides_an_undo()) {
            self.sync(first).await?;
        }
        Ok(ClaimBatch::Done { vanished: messages.len() < count, messages, permits, yields })
    }

    /// Forces all earlier commits to the disk. It touches a message, since a commit that changes nothing is not synced.
    async fn sync(&self, ClaimedMessage { claim: Claim { message, .. }, .. }: &ClaimedMessage) -> Result<()> {
        let touch = "UPDATE durable_queue SET taken_at = taken_at + 1 WHERE run_key = ? AND step = ? AND id = ?";
        let mut tx = self.write().await?;
        tx.execute(Sql::new(touch).bind(message.run).bind(message.step).bind(message.id)).await?;
        tx.commit().await.map(drop)
    }

    /// Reads a body and a checkpoint that were too large to come with the claim. Returns false if the message is gone.
    pub async fn load(&self, message: &mut ClaimedMessage) -> Result<bool> {
        let (mut tx, key) =
            (self.read().await?, Batch::new(message::KEY_COLUMNS, [message::keyed_row(message.claim.message, [])]));
        let select = tx.dialect.select("t.body, t.checkpoint", key, &MESSAGE_BY_KEY);
        let Some(mut row) = tx.fetch(select).await?.pop() else { return tx.done(false).await };
        if let Some(ValueIn { run, seq, .. }) = message.read_payloads(&mut row)? {
            let mut entry = events_at(&mut tx, [(run, seq)]).await?.into_values().flatten().next();
            match (
                entry.as_mut().and_then(|it| it.event.payload_mut()),
                message.body.as_mut().ok().and_then(Body::payload_mut),
            ) {
                (Some(stored), Some(value)) => std::mem::swap(stored, value),
                _ => message.body = Err(format!("event {} of run {run}, which has its value, cannot be read", seq.0)),
            }
        }
        tx.done(true).await
    }
}

impl ClaimedMessage {
    fn read(row: &mut Row, token: Token, at: Timestamp) -> Result<Self> {
        let mut message = Self {
            claim: Claim { message: message::read_id(row)?, token },
            queue: message::read_queue(row)?,
            name: row.get()?,
            bytes: row.get::<i64>()? as usize,
            delivery: message::read_delivery(row)?,
            first_outcome: row.optional()?,
            body: Err(String::new()),
            checkpoint: None,
            has_outcome: false,
            has_claimed_duplicate: false,
            run: None,
            at,
        };
        message.bytes += message.read_payloads(row)?.map_or(0, |value| value.bytes);
        Ok(Self {
            has_outcome: row.get()?,
            has_claimed_duplicate: row.get()?,
            run: head::read_optional(row)?,
            ..message
        })
    }

    /// Whether this claim is the only sign that an attempt may have begun, in a run that owes undos. Such a run skips
    /// the undo of a step that never began, so a loss of power must not lose the claim.
    fn decides_an_undo(&self) -> bool {
        let owes_undos = self.run.as_ref().is_some_and(|run| !run.compensation.undos.is_empty());
        owes_undos && self.queue == Queue::Activity && !self.delivery.attempted()
    }

    /// Returns where the body's value is, if that has yet to be read.
    fn read_payloads(&mut self, row: &mut Row) -> Result<Option<ValueIn>> {
        let stored = row.text()?;
        let (value_in, body) = ValueIn::split(&stored);
        self.body = match Body::decode(body) {
            Ok(body) if body.queue() != self.queue => Err(format!("it belongs in the {} queue", body.queue())),
            parsed => parsed,
        };
        self.checkpoint = row.optional::<String>()?.and_then(|text| Json::from_hinted("checkpoint", &text).ok());
        Ok(value_in)
    }
}

/// Checks the fence and the revision, if `opening` is given. Returns why the claim must be rolled back, if it must.
async fn refusal(tx: &mut OwnTx<'_>, opening: Option<PendingRows>, revision: Revision) -> Result<Option<ClaimBatch>> {
    let Some(opening) = opening else { return Ok(None) };
    Ok(match tx.has_begun(opening).await? {
        Some(mut row) => (Revision(row.get()?) != revision).then_some(ClaimBatch::Outdated),
        None => Some(ClaimBatch::Reaped),
    })
}

/// A queued statement that locks the first due messages of a source.
struct Claiming {
    found: PendingRows,
    /// Whether that statement also stamps the messages with the session and the token.
    stamps: bool,
}

fn queue_claim(tx: &mut Tx<'_>, Stamp { session, token }: Stamp, source: &Source, count: usize) -> Claiming {
    let (due, set) =
        (due_in(tx, source, count), format!("session_id = ?, token = ?, taken_at = {}", tx.dialect.statement_time()));
    let update = tx.dialect.update_returning(Sql::new(set).bind(session.0).bind(token.0), due.clone());
    let stamps = update.is_some();
    Claiming { found: tx.queue(update.unwrap_or_else(|| Sql::new("SELECT run_key, step, id").then(due))), stamps }
}

async fn finish_claim(tx: &mut Tx<'_>, Stamp { session, token }: Stamp, claiming: Claiming) -> Result<Vec<MessageId>> {
    let found = tx.rows(claiming.found).await?.iter_mut().map(message::read_id).collect::<Result<Vec<_>>>()?;
    if !claiming.stamps {
        let columns =
            &[("run_key", Key), ("step", Int), ("id", Int), ("session_id", Int), ("token", Int), ("taken_at", Int)];
        let stamps =
            Batch::new(columns, found.iter().map(|&id| message::keyed_row(id, row![session.0, token.0, tx.now])));
        let updates = tx.dialect.updates(&MESSAGE_BY_KEY, stamps);
        tx.execute_all(updates).await?;
    }
    Ok(found)
}

/// The query for [`ClaimedMessage::read`].
fn description(dialect: &'static dyn Dialect, claimed: Vec<MessageId>, token: Token) -> Sql {
    let columns = format!(
        "t.run_key, t.step, t.id, t.queue_name, t.name, {size}, {delivery}, t.first_outcome, \
         CASE WHEN {size} <= {LARGE_BYTES} THEN t.body END, CASE WHEN {size} <= {LARGE_BYTES} THEN t.checkpoint END, \
         (SELECT COUNT(*) FROM {events} WHERE e.run_key = t.run_key AND e.once = {outcome}), \
         (SELECT COUNT(*) FROM {others} WHERE o.run_key = t.run_key AND o.step = t.step AND o.id <> t.id AND \
          CASE WHEN o.queue_name = t.queue_name THEN o.token <> 0 AND (o.token <> t.token OR o.id < t.id) END), {head}",
        delivery = message::DELIVERY_COLUMNS,
        outcome = dialect.outcome_tag("t.step"),
        size = dialect.integer("OCTET_LENGTH(t.body) + COALESCE(OCTET_LENGTH(t.checkpoint), 0)"),
        events = dialect.through(&EVENT_BY_ONCE, "e"),
        others = dialect.through(&MESSAGE_BY_KEY, "o"),
        head = head::select("r"),
    );
    let keys = Batch::new(message::KEY_COLUMNS, claimed.into_iter().map(|id| message::keyed_row(id, [])));
    let run =
        format!("LEFT JOIN {} ON {}", dialect.through(&RUN_BY_KEY, "r"), dialect.looks_up("r.run_key", "t.run_key"));
    dialect.select_joined(&columns, keys, &MESSAGE_BY_KEY, &run).text("AND t.token = ?").bind(token.0)
}
