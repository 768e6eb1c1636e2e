//! What clients and operators read of a run: how it ended, and what it waits on.

use std::collections::{BTreeSet, HashMap};

use durable_core::{
    journal::{Event, Failure, Json, RunKey, Seq, Status, Timestamp},
    rules::{Body, Delivery, Head, MessageId},
};

use super::{
    head::{self, heads},
    journal::Stored,
    message,
    start::heads_by_id,
};
use crate::{
    Result,
    db::{Batch, EVENT_BY_SEQ, Kind::Name, MESSAGE_BY_KEY, RUN_BY_ID, RUNS_BY_PARENT, Row, Sql, Store, Tx, row},
};

#[derive(Clone)]
pub struct Outcome {
    pub head: Head,
    /// The run's result or failure, or `None` while the run is live.
    pub ending: Option<std::result::Result<Json, Failure>>,
}

/// A message of a run, as an operator sees it.
pub struct Pending {
    pub id: MessageId,
    pub name: String,
    pub limit_key: String,
    pub is_due: bool,
    /// When the message was claimed, if it is in flight.
    pub claimed_at: Option<Timestamp>,
    pub delivery: Delivery,
    pub is_attempt: bool,
    /// Whether the attempt is marked as begun and has no checkpoint, which is true only of an at-most-once attempt.
    pub is_spent: bool,
    /// The message's body, if it is short, as the bodies of resumes and timers are.
    pub body: Option<Body>,
}

impl Outcome {
    /// Reads a head, and then the run's last event if the run has completed.
    async fn read(tx: &mut Tx<'_>, mut row: Row) -> Result<Self> {
        let head = head::read(&mut row)?;
        let ending = match (row.optional()?, row.optional()?) {
            (Some(name), Some(fields)) => {
                let stored = Stored { run: head.key, seq: head.last, at: head.updated, name, fields };
                let (_, entry) = stored.whole(tx).await?.decode();
                entry
                    .map_or_else(|unreadable| Some(Err(unreadable)), |it| it.event.ending().map(|(_, outcome)| outcome))
            }
            _ => head.error.clone().filter(|_| head.status.has_ended()).map(Err),
        };
        Ok(Self { head, ending })
    }
}

impl Store {
    /// Returns each run's key and status. This is much cheaper than [`outcomes`](Self::outcomes), and suits polling.
    pub async fn statuses(&self, ids: &[String]) -> Result<Vec<Option<(RunKey, Status)>>> {
        let mut tx = self.read().await?;
        let wanted = Batch::new(&[("id", Name)], ids.iter().map(|id| row![&**id]));
        let select = tx.dialect.select("t.id, t.run_key, t.status", wanted, &RUN_BY_ID);
        let found = tx
            .map(select, |row| Ok((row.get()?, (row.get()?, row.text()?.parse().unwrap_or(Status::Stalled)))))
            .await?;
        let found: HashMap<String, _> = found.into_iter().collect();
        tx.done(ids.iter().map(|id| found.get(id).copied()).collect()).await
    }

    pub async fn outcomes(&self, ids: &[String]) -> Result<Vec<Option<Outcome>>> {
        let mut tx = self.read().await?;
        let (dialect, wanted) = (tx.dialect, BTreeSet::from_iter(ids).into_iter().map(|id| row![&**id]));
        let ending = format!(
            "LEFT JOIN {} ON {} AND e.seq = CASE WHEN t.status = 'completed' THEN t.last_seq END",
            dialect.through(&EVENT_BY_SEQ, "e"),
            dialect.looks_up("e.run_key", "t.run_key")
        );
        let columns = format!("{}, e.type, e.body", head::select("t"));
        let select = dialect.select_joined(&columns, Batch::new(&[("id", Name)], wanted), &RUN_BY_ID, &ending);
        let mut found = HashMap::new();
        for row in tx.fetch(select).await? {
            let outcome = Outcome::read(&mut tx, row).await?;
            found.insert(outcome.head.id.clone(), outcome);
        }
        tx.done(ids.iter().map(|id| found.get(&**id).cloned()).collect()).await
    }

    /// Returns the number of the last event of each run that exists.
    pub async fn last_events(&self, ids: BTreeSet<&str>) -> Result<HashMap<String, Seq>> {
        let mut tx = self.read().await?;
        let heads = heads_by_id(&mut tx, ids).await?;
        tx.done(heads.into_iter().map(|(id, head)| (id, head.last)).collect()).await
    }

    /// Returns the input that a run last began with, or `null` if that cannot be read.
    pub async fn input(&self, run: &Head) -> Result<Json> {
        let first = self.stored_events(run.key, run.began.max(Seq::FIRST), 1).await?.pop();
        Ok(match first.map(|event| Event::decode(&event.name, &event.fields)) {
            Some(Ok(Event::ExecutionStarted { input } | Event::ExecutionContinued { input, .. })) => input,
            _ => Json::default(),
        })
    }

    /// Returns the lowest and the highest id of any run, comparing their bytes.
    pub async fn first_and_last_id(&self) -> Result<Vec<String>> {
        let mut tx = self.read().await?;
        let ends = Sql::new("SELECT MIN(id) FROM durable_runs UNION ALL SELECT MAX(id) FROM durable_runs");
        let ids = tx.map(ends, |row| row.optional()).await?;
        tx.done(ids.into_iter().flatten().collect()).await
    }

    pub async fn head(&self, key: RunKey) -> Result<Option<Head>> {
        let mut tx = self.read().await?;
        let head = heads(&mut tx, [key]).await?.remove(&key);
        tx.done(head).await
    }

    /// Returns up to `limit` of a run's messages, and up to `limit` of its live children.
    pub async fn pending(&self, run: RunKey, limit: u32) -> Result<(Vec<Pending>, Vec<Head>)> {
        let mut tx = self.read().await?;
        let messages = format!(
            "SELECT run_key, step, id, name, CASE WHEN token <> 0 THEN taken_at END, {}, {}, {}, CASE WHEN queue_name = 'activity' THEN '' ELSE SUBSTR(body, 1, 200) END, limit_key, {} \
             FROM {} WHERE run_key = ? AND step >= 0 ORDER BY step LIMIT ?",
            message::DELIVERY_COLUMNS,
            tx.dialect.integer("CASE WHEN queue_name = 'activity' THEN 1 ELSE 0 END"),
            tx.dialect.integer("CASE WHEN started = 1 AND checkpoint IS NULL THEN 1 ELSE 0 END"),
            tx.dialect.now(),
            tx.dialect.through(&MESSAGE_BY_KEY, "t"),
        );
        let read = |row: &mut Row| {
            let (id, name, claimed_at, delivery) =
                (message::read_id(row)?, row.get()?, row.optional()?, message::read_delivery(row)?);
            Ok(Pending {
                id,
                name,
                claimed_at,
                is_attempt: row.get()?,
                is_spent: row.get()?,
                body: serde_json::from_str(&row.get::<String>()?).ok(),
                limit_key: row.get()?,
                is_due: delivery.due <= row.get()?,
                delivery,
            })
        };
        let messages = tx.map(Sql::new(messages).bind(run).bind(limit), read).await?;
        let children = format!(
            "SELECT {} FROM {} WHERE parent_key = ? {} ORDER BY parent_step LIMIT ?",
            head::select("t"),
            tx.dialect.through(&RUNS_BY_PARENT, "t"),
            head::IS_LIVE,
        );
        let children = tx.map(Sql::new(children).bind(run).bind(limit), head::read).await?;
        tx.done((messages, children)).await
    }
}
