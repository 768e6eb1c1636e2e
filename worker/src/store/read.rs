//! What clients and operators read: runs, what they wait on, and the state of the whole installation.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    Result, Store,
    head::Head,
    journal::events_at,
    message::{Body, MessageId, Queue, SessionId, Standing},
    retry::heads,
    schema::{EVENT_BY_ONCE, MESSAGE_BY_KEY, MESSAGES_BY_LANE, RUN_BY_ID, RUN_BY_KEY, RUNS_BY_PARENT, RUNS_BY_STATUS},
    sql::{Batch, Kind::Name, Sql, row},
    start::heads_by_id,
    tally,
};
use crate::journal::{Failure, Json, Once, RunKey, Status, Timestamp};

pub(crate) struct Outcome {
    pub head: Head,
    /// `None` while the run is live.
    pub ending: Option<std::result::Result<Json, Failure>>,
}

/// Which runs to list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub status: Option<Status>,
    pub workflow: Option<String>,
    /// Only live runs whose journals do not mark this change.
    pub without_change: Option<String>,
    /// Only runs older than this one.
    pub before: Option<RunKey>,
}

/// A message of a run, as an operator sees it.
pub(crate) struct Pending {
    pub id: MessageId,
    pub name: String,
    pub held: bool,
    pub standing: Standing,
    pub body: Option<Body>,
}

pub(crate) struct Census {
    pub now: Timestamp,
    pub runs: BTreeMap<Status, i64>,
    pub lanes: Vec<QueueCount>,
    /// Only those whose locks are held.
    pub workers: Vec<WorkerRow>,
}

pub(crate) struct QueueCount {
    pub queue: Queue,
    pub lane: String,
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

    /// Newest first.
    pub async fn list(&self, filter: &Filter, limit: u32) -> Result<Vec<Head>> {
        let mut tx = self.read().await?;
        let from = tx.dialect.through(if filter.status.is_some() { &RUNS_BY_STATUS } else { &RUN_BY_KEY }, "t");
        let before = filter.before.unwrap_or(RunKey(uuid::Uuid::max()));
        let mut select = Sql::new(format!("SELECT {} FROM {from} WHERE t.run_key < ?", Head::select("t"))).bind(before);
        if let Some(status) = filter.status {
            select = select.text("AND").text(tx.dialect.looks_up("status", "?")).bind(status.as_str());
        }
        if let Some(workflow) = &filter.workflow {
            select = select.text("AND workflow = ?").bind(&**workflow);
        }
        if let Some(change) = &filter.without_change {
            let marked = format!(
                "SELECT 1 FROM {} WHERE e.run_key = t.run_key AND once = ?",
                tx.dialect.through(&EVENT_BY_ONCE, "e")
            );
            select = select.text(format!("AND status IN ('running', 'stalled') AND NOT EXISTS ({marked})"));
            select = select.bind(Once::change(change).0);
        }
        // An order that only the index of statuses has keeps PostgreSQL from reading every run for a rare status.
        let order =
            if filter.status.is_some() { "ORDER BY status DESC, t.run_key DESC" } else { "ORDER BY t.run_key DESC" };
        let runs = tx.map(select.text(order).text("LIMIT ?").bind(limit), Head::read).await?;
        tx.done(runs).await
    }

    /// The same, moving the filter on to the page after; `None` once there are no more.
    pub async fn next_page(&self, filter: &mut Filter, limit: u32) -> Result<Option<Vec<Head>>> {
        let runs = self.list(filter, limit).await?;
        let Some(last) = runs.last() else { return Ok(None) };
        filter.before = Some(last.key);
        Ok(Some(runs))
    }

    /// Up to `limit` of a run's messages, and as many of its live children.
    pub async fn pending(&self, run: RunKey, limit: u32) -> Result<(Vec<Pending>, Vec<Head>)> {
        let mut tx = self.read().await?;
        let messages = format!(
            "SELECT run_key, step, id, name, token, {}, CASE WHEN queue_name = 'activity' THEN '' ELSE body END \
             FROM {} WHERE run_key = ? AND step >= 0 ORDER BY step LIMIT ?",
            Standing::SELECT,
            tx.dialect.through(&MESSAGE_BY_KEY, "t"),
        );
        let read = |row: &mut super::link::Row| {
            let (id, name, held, standing) = (MessageId::read(row)?, row.get()?, row.get()?, Standing::read(row)?);
            Ok(Pending { id, name, held, standing, body: serde_json::from_str(&row.get::<String>()?).ok() })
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
        let select = "SELECT id, host, pid, role, build, serves, draining, on_trial FROM durable_workers ORDER BY host, role, pid";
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
                })
            })
            .await?;
        workers.retain(|worker| !sessions.contains(&(worker.id, true)));
        tx.done(workers).await
    }

    pub async fn census(&self) -> Result<Census> {
        let workers = self.workers().await?;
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
            let (queue, lane, held) = (Queue::read(row)?, row.get()?, row.get::<bool>()?);
            let (count, due, first): (i64, i64, Timestamp) = (row.get()?, row.get()?, row.get()?);
            Ok(match held {
                true => QueueCount { queue, lane, due: 0, delayed: 0, held: count, oldest_due: None },
                false => QueueCount {
                    queue,
                    lane,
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
        lanes.push(QueueCount { queue: Queue::Timer, lane: String::new(), due: 0, delayed, held: 0, oldest_due: None });
        tx.done(Census { now, runs: tally.runs(), lanes, workers }).await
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
