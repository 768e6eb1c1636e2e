//! What clients and operators read: runs, what they wait on, and the state of the whole installation.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::Path,
};

use durable_protocol::Role;

use super::{
    Result, Store,
    head::{Head, heads},
    journal::events_at,
    message::{Body, Lane, MessageId, Queue, SessionId, Standing},
    notices::Notices,
    schema::{MESSAGE_BY_KEY, MESSAGES_BY_LANE, RUN_BY_ID, RUNS_BY_PARENT},
    sql::{Batch, Kind::Name, Sql, row},
    start::heads_by_id,
    tally,
};
use crate::journal::{Failure, Json, RunKey, Status, Timestamp};

pub(crate) struct Outcome {
    pub head: Head,
    /// `None` while the run is live.
    pub ending: Option<std::result::Result<Json, Failure>>,
}

/// A message of a run, as an operator sees it.
pub(crate) struct Pending {
    pub id: MessageId,
    pub name: String,
    /// When it was taken, if it is held.
    pub taken: Option<Timestamp>,
    pub standing: Standing,
    pub body: Option<Body>,
}

pub(crate) struct Census {
    pub now: Timestamp,
    pub runs: BTreeMap<Status, i64>,
    pub lanes: Vec<QueueCount>,
    /// Only those whose locks are held.
    pub workers: Vec<WorkerRow>,
    pub notices: Notices,
}

pub(crate) struct QueueCount {
    pub queue: Queue,
    /// The type whose lane it is; empty for a lane that is shared.
    pub name: String,
    pub due: i64,
    pub delayed: i64,
    pub held: i64,
    pub oldest_due: Option<Timestamp>,
}

pub(crate) struct WorkerRow {
    pub id: SessionId,
    pub host: String,
    pub pid: u32,
    pub role: String,
    pub build: String,
    pub serves: Vec<(String, String)>,
    pub draining: bool,
    pub on_trial: bool,
    pub started: Timestamp,
}

impl WorkerRow {
    /// Whether it serves the `workflow`, `activity` or `schedule` of this name.
    pub fn has(&self, kind: &str, name: &str) -> bool {
        self.serves.iter().any(|(its_kind, its_name)| its_kind == kind && its_name == name)
    }

    pub fn has_role(&self, role: Role) -> bool {
        [role.as_str(), "all"].contains(&&*self.role)
    }
}

impl Store {
    /// Much cheaper than [`outcomes`](Self::outcomes), for those who ask again and again.
    pub async fn statuses(&self, ids: &[String]) -> Result<Vec<Option<Status>>> {
        let mut tx = self.read().await?;
        let wanted = Batch::new(&[("id", Name)], ids.iter().map(|id| row![&**id]));
        let select = tx.dialect.select("t.id, t.status", wanted, &RUN_BY_ID);
        let found = tx.map(select, |row| Ok((row.get()?, row.text()?.parse().unwrap_or(Status::Stalled)))).await?;
        let found: HashMap<String, Status> = found.into_iter().collect();
        tx.done(ids.iter().map(|id| found.get(id).copied()).collect()).await
    }

    pub async fn outcomes(&self, ids: &[String]) -> Result<Vec<Option<Outcome>>> {
        let mut tx = self.read().await?;
        let heads = heads_by_id(&mut tx, ids.iter().map(|id| &**id).collect::<BTreeSet<_>>()).await?;
        let completed = heads.values().filter(|head| head.status == Status::Completed);
        let endings = events_at(&mut tx, completed.map(|head| (head.key, head.last)).collect::<Vec<_>>()).await?;
        let outcome = |head: &Head| match endings.get(&(head.key, head.last)) {
            Some(Ok(entry)) => entry.event.ending().map(|(_, outcome)| outcome),
            Some(Err(unreadable)) => Some(Err(unreadable.clone())),
            None => head.error.clone().filter(|_| head.status.has_ended()).map(Err),
        };
        tx.done(
            ids.iter()
                .map(|id| heads.get(id).map(|head| Outcome { head: head.clone(), ending: outcome(head) }))
                .collect(),
        )
        .await
    }

    /// In the order of their bytes.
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

    /// Up to `limit` of a run's messages, and as many of its live children.
    pub async fn pending(&self, run: RunKey, limit: u32) -> Result<(Vec<Pending>, Vec<Head>)> {
        let mut tx = self.read().await?;
        let messages = format!(
            "SELECT run_key, step, id, name, CASE WHEN token <> 0 THEN taken_at END, {}, CASE WHEN queue_name = 'activity' THEN '' ELSE body END \
             FROM {} WHERE run_key = ? AND step >= 0 ORDER BY step LIMIT ?",
            Standing::SELECT,
            tx.dialect.through(&MESSAGE_BY_KEY, "t"),
        );
        let read = |row: &mut super::link::Row| {
            let (id, name, taken, standing) =
                (MessageId::read(row)?, row.get()?, row.optional()?, Standing::read(row)?);
            Ok(Pending { id, name, taken, standing, body: serde_json::from_str(&row.get::<String>()?).ok() })
        };
        let messages = tx.map(Sql::new(messages).bind(run).bind(limit), read).await?;
        let children = format!(
            "SELECT {} FROM {} WHERE parent_key = ? {} ORDER BY parent_step LIMIT ?",
            Head::select("t"),
            tx.dialect.through(&RUNS_BY_PARENT, "t"),
            Head::IS_LIVE,
        );
        let children = tx.map(Sql::new(children).bind(run).bind(limit), Head::read).await?;
        tx.done((messages, children)).await
    }

    pub async fn workers(&self) -> Result<Vec<WorkerRow>> {
        let mut tx = self.read().await?;
        let sessions = self.backend.probe(&mut tx).await?;
        let select = "SELECT id, host, pid, role, build, serves, draining, on_trial, started_at FROM durable_workers ORDER BY host, role, pid";
        let mut workers = tx
            .map(Sql::new(select), |row| {
                Ok(WorkerRow {
                    id: SessionId(row.get()?),
                    host: row.get()?,
                    pid: row.get()?,
                    role: row.get()?,
                    build: row.get()?,
                    serves: serde_json::from_str(&row.get::<String>()?).unwrap_or_default(),
                    draining: row.get()?,
                    on_trial: row.get()?,
                    started: row.get()?,
                })
            })
            .await?;
        workers.retain(|worker| !sessions.contains(&(worker.id, true)));
        tx.done(workers).await
    }

    pub async fn census(&self) -> Result<Census> {
        let (workers, notices) = (self.workers().await?, self.notices().await?);
        let mut tx = self.read().await?;
        let now = tx.clock().await?;
        let from = tx.dialect.through(&MESSAGES_BY_LANE, "t");
        let count = |range: &str| {
            let columns =
                "queue_name, lane, session_id, COUNT(*), COUNT(CASE WHEN due_at <= ? THEN 1 END), MIN(due_at)";
            Sql::new(format!("SELECT {columns} FROM {from} WHERE {range}")).bind(now)
        };
        let ranges = [
            count("session_id > 0"),
            count("session_id = 0 AND queue_name = 'resume'"),
            count("session_id = 0 AND queue_name = 'activity'"),
            // The timers that are not due may be millions. The tally has their number.
            count("session_id = 0 AND queue_name = 'timer' AND lane = '' AND due_at <= ?").bind(now),
        ];
        let ranges = ranges.map(|range| range.text("GROUP BY session_id, queue_name, lane"));
        let select = Sql::join(ranges, tx.dialect.union()).unwrap_or_default();
        let read = |row: &mut super::link::Row| {
            let (queue, lane, held) = (Queue::read(row)?, Lane(row.get()?), row.get::<bool>()?);
            let name = lane.type_name().unwrap_or_default().into();
            let (count, due, first): (i64, i64, Timestamp) = (row.get()?, row.get()?, row.get()?);
            Ok(match held {
                true => QueueCount { queue, name, due: 0, delayed: 0, held: count, oldest_due: None },
                false => QueueCount {
                    queue,
                    name,
                    due,
                    delayed: count - due,
                    held: 0,
                    oldest_due: (due > 0).then_some(first),
                },
            })
        };
        let (mut lanes, tally) = (tx.map(select, read).await?, tally::sum(&mut tx).await?);
        let counted: i64 = lanes.iter().filter(|it| it.queue == Queue::Timer).map(|it| it.due + it.held).sum();
        let delayed = (tally.timers - counted).max(0);
        lanes.push(QueueCount { queue: Queue::Timer, name: String::new(), due: 0, delayed, held: 0, oldest_due: None });
        tx.done(Census { now, runs: tally.runs(), lanes, workers, notices }).await
    }

    /// The database's time.
    pub async fn now(&self) -> Result<Timestamp> {
        let mut tx = self.read().await?;
        let now = tx.clock().await?;
        tx.done(now).await
    }

    /// Copies the database, as it is at one moment, into an empty file.
    pub async fn back_up(&self, to: &Path) -> Result<()> {
        self.backend.back_up(to).await
    }

    /// Fails unless the database takes a write.
    pub async fn check_writable(&self) -> Result<()> {
        let mut tx = self.write().await?;
        tx.execute(Sql::new("DELETE FROM durable_workers WHERE id = 0")).await?;
        tx.commit().await.map(drop)
    }
}

impl Census {
    /// Each queue, with its lanes added up.
    pub fn queues(&self) -> Vec<durable_protocol::QueueDepth> {
        let depth = |queue: Queue| {
            let lanes = || self.lanes.iter().filter(move |lane| lane.queue == queue);
            let sum = |count: fn(&QueueCount) -> i64| lanes().map(count).sum::<i64>() as u64;
            durable_protocol::QueueDepth {
                queue: queue.to_string(),
                due: sum(|lane| lane.due),
                delayed: sum(|lane| lane.delayed),
                held: sum(|lane| lane.held),
                oldest_due: self.now.since(lanes().filter_map(|lane| lane.oldest_due).min().unwrap_or(self.now)),
            }
        };
        Queue::ALL.map(depth).into()
    }
}
