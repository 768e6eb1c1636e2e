//! Sessions, and the sweep. A session's row lets a worker write; its free lock lets anyone delete that row.

use std::time::Duration;

use durable_core::{
    error::Error,
    journal::{Timestamp, millis},
    rules::{Claim, Delivery, Queue, Token},
};

use crate::{
    Result,
    db::{
        Access, Batch, DbConnection, IfLocked, Kind::Name, MESSAGE_BY_KEY, MESSAGES_BY_LANE, Presence, Row,
        STRAGGLERS_BY_SESSION, SessionId, Sql, Store, TYPES, Tx, row, within,
    },
    flow::{Declarations, release_all},
    runs::{AttemptId, bound_stragglers, hand_over_stragglers, message, to_json},
};

/// What a worker says of itself.
#[derive(Debug)]
pub struct Registration {
    pub host: String,
    pub pid: u32,
    pub role: &'static str,
    pub build: String,
    /// The workflows that its program has, whether or not it serves them.
    pub workflows: Vec<String>,
    /// Each workflow, activity and schedule that it serves, after that word.
    pub serves: Vec<(&'static str, String)>,
    /// Its supervisor is running a trial, and may harm it on purpose.
    pub in_chaos_test: bool,
    pub declares: Declarations,
    /// When its first session began.
    pub started: Option<Timestamp>,
    /// Its last session, and the attempts of that and of earlier ones that have not ended.
    pub earlier: Option<(SessionId, Vec<(AttemptId, String)>)>,
}

/// What a supervisor has said of a worker's death.
#[derive(Clone, Copy, Debug, Default)]
pub struct Death {
    /// It chose to kill it.
    pub announced: bool,
    /// It has reaped it, and its commands are gone.
    pub gone: bool,
}

/// A session's lock. Dropping it frees it.
pub struct SessionLock(Box<dyn Presence>);

impl SessionLock {
    pub async fn ping(&mut self) -> Result<()> {
        self.0.ping().await
    }

    /// `None` if there is no server, and so no lease.
    pub fn server_uptime(&self) -> Option<Duration> {
        self.0.server_uptime()
    }

    /// See [`Presence::is_clustered`].
    pub fn is_clustered(&self) -> bool {
        self.0.is_clustered()
    }
}

impl Store {
    /// `None` if the lock is held: by a sweeper, or by a connection that the server still thinks alive.
    pub async fn lock_session(&self, id: SessionId) -> Result<Option<SessionLock>> {
        let Some(mut presence) = within(DbConnection::DEADLINE, self.label(), self.backend.lock_session(id)).await??
        else {
            return Ok(None);
        };
        presence.ping().await?;
        Ok(Some(SessionLock(presence)))
    }

    /// Inserts the row of a session whose lock is held, and checks that the work connections see that lock. It gives the
    /// time at which the worker started.
    pub async fn open_session(&self, id: SessionId, worker: Registration) -> Result<Timestamp> {
        let (mut tx, label) = (self.write().await?, self.label());
        let started = worker.started.unwrap_or(tx.now);
        if let Some((earlier, running)) = worker.earlier {
            end_own(&mut tx, earlier).await?;
            hand_over_stragglers(&mut tx, earlier, id, running).await?;
        }
        let insert = "INSERT INTO durable_workers (id, host, pid, role, build, serves, on_trial, started_at, lease_ms, declares) \
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let insert = Sql::new(insert).bind(id.0).bind(&*worker.host).bind(worker.pid).bind(worker.role);
        let insert = insert
            .bind(&*worker.build)
            .bind(to_json(&worker.serves))
            .bind(worker.in_chaos_test)
            .bind(started)
            .bind(millis(self.lease))
            .bind(to_json(&worker.declares));
        let types = Batch::new(&[("name", Name)], worker.workflows.iter().map(|name| row![&**name]));
        let writes = tx.dialect.inserts_of_new(&TYPES, types).into_iter().chain([insert]).collect();
        tx.execute_all(writes).await?;
        if self.backend.probe(&mut tx).await?.contains(&(id, true)) {
            let unseen = format!(
                "{label} does not see the lock on the session's connection: \
                 --session-database must lead to the same server and database"
            );
            return Err(if self.backend.has_several_hosts() {
                Error::Unavailable(unseen)
            } else {
                Error::Config(unseen)
            });
        } else if !self.renew_home_in(&mut tx).await? {
            return Err(Error::Unavailable(format!("the sessions have moved from {label} to another server")));
        }
        tx.commit_and_notify().await.map(|()| started)
    }

    /// Tells operators why a worker cannot write, or that it can again. That takes a write, but a small one.
    pub async fn report_trouble(&self, id: SessionId, trouble: Option<&str>) -> Result<()> {
        let mut tx = self.write().await?;
        tx.execute(Sql::new("UPDATE durable_workers SET trouble = ? WHERE id = ?").bind(trouble).bind(id.0)).await?;
        tx.commit().await.map(drop)
    }

    /// Whether the session's row is still there, once any sweep of it has ended.
    pub async fn session_exists(&self, id: SessionId) -> Result<bool> {
        let Some(tx) = self.fenced(Access::Unsynced, id).await? else { return Ok(false) };
        tx.done(true).await
    }

    /// A worker that has been told to stop may be killed for taking too long, and its messages are not to blame.
    pub async fn mark_draining(&self, id: SessionId) -> Result<()> {
        let mut tx = self.write().await?;
        tx.execute(Sql::new("UPDATE durable_workers SET draining = 1 WHERE id = ?").bind(id.0)).await?;
        tx.commit().await.map(drop)
    }

    /// Ends a worker's own session once no attempt of it is running, and returns whatever is still stamped with it.
    pub async fn close_session(&self, id: SessionId) -> Result<()> {
        let mut tx = self.write().await?;
        end_own(&mut tx, id).await?;
        hand_over_stragglers(&mut tx, id, id, Vec::new()).await?;
        tx.commit_and_notify().await
    }

    /// Every session, and whether its lock is free. With `and_claims`, also whether anybody holds a claim.
    pub async fn probe(&self, and_claims: bool) -> Result<(Vec<(SessionId, bool)>, bool)> {
        let mut tx = self.quick_read().await?;
        let from = tx.dialect.through(&MESSAGES_BY_LANE, "t");
        let claim = Sql::new(format!("SELECT session_id FROM {from} WHERE session_id > 0 ORDER BY session_id LIMIT 1"));
        let claim = and_claims.then(|| tx.queue(claim));
        let sessions = self.backend.probe(&mut tx).await?;
        let claimed = if let Some(claim) = claim { !tx.rows(claim).await?.is_empty() } else { false };
        tx.done((sessions, claimed)).await
    }

    /// Ends a session whose lock is free, and returns its messages to their queues; `None` if it was not to be had.
    ///
    /// Each counts a death, and goes to the suspects' lane at `poison_at` of them, unless the supervisor announced its
    /// kill. With no word of its `death`, a worker on trial gets the benefit of the doubt. Its attempts become
    /// stragglers, unless it is known to be gone.
    pub async fn reap(&self, id: SessionId, death: Option<Death>, poison_at: u32) -> Result<Option<Reaped>> {
        let mut tx = self.write().await?;
        let about =
            Sql::new("SELECT host, pid, draining, on_trial, lease_ms FROM durable_workers WHERE id = ?").bind(id.0);
        let about = tx
            .map(about, |row| Ok((row.get()?, row.get()?, row.get::<bool>()?, row.get()?, row.get::<u32>()?)))
            .await?
            .pop();
        let Some((host, pid, draining, in_chaos_test, lease_ms)) = about else { return tx.done(None).await };
        if !self.backend.evict(&mut tx, id).await? {
            return tx.done(None).await;
        }
        let blamed = !death.map_or(in_chaos_test, |death| death.announced) && !draining;
        let held = return_all(&mut tx, id, |queue, delivery| {
            // A timer runs nobody's code.
            delivery.interrupt((blamed && queue != Queue::Timer).then_some(poison_at));
        })
        .await?;
        let messages = held.len();
        if death.is_some_and(|death| death.gone) {
            hand_over_stragglers(&mut tx, id, id, Vec::new()).await?;
        } else {
            // A session that was stored under version 1 of the tables has no lease.
            let lease = if lease_ms > 0 { Duration::from_millis(lease_ms.into()) } else { self.lease };
            let attempts =
                held.into_iter().filter(|it| it.queue == Queue::Activity).map(|it| (it.claim.into(), it.name));
            bound_stragglers(&mut tx, id, lease, attempts).await?;
        }
        Ok(Some(Reaped { host, pid, blamed, messages, woken: tx.commit().await? }))
    }

    /// The claims that are stamped with a session, and its stragglers.
    pub async fn claims_of(&self, id: SessionId) -> Result<(Vec<Claim>, Vec<AttemptId>)> {
        let mut tx = self.quick_read().await?;
        let select = |id_or_zero, index| {
            let from = tx.dialect.through(index, "t");
            Sql::new(format!("SELECT run_key, step, {id_or_zero}, token FROM {from} WHERE session_id = ?")).bind(id.0)
        };
        let both =
            select("id", &MESSAGES_BY_LANE).text("UNION ALL").then(select("step - step", &STRAGGLERS_BY_SESSION));
        let both = tx.map(both, |row| Ok(Claim { message: message::read_id(row)?, token: Token(row.get()?) })).await?;
        let (claims, stragglers): (_, Vec<_>) = both.into_iter().partition(|claim| claim.message.id != 0);
        tx.done((claims, stragglers.into_iter().map(AttemptId::from).collect())).await
    }

    /// Returns to their queues those of the claims that still stand.
    pub async fn release(&self, id: SessionId, claims: &[Claim]) -> Result<()> {
        let Some(mut tx) = self.fenced(Access::Unsynced, id).await? else { return Ok(()) };
        // One of them may be in a commit whose reply was lost, and which the server is still working on.
        let keys = Batch::new(message::KEY_COLUMNS, claims.iter().map(|claim| message::keyed_row(claim.message, [])));
        let locked = tx.dialect.select(&held_columns(), keys, &MESSAGE_BY_KEY).text(tx.dialect.lock(IfLocked::Skip));
        let mut held = tx.map(locked, read_held).await?;
        held.retain(|held| claims.contains(&held.claim));
        return_held(&mut tx, &mut held, |_, _| {}).await?;
        tx.commit_and_notify().await
    }
}

/// What a sweep found.
pub struct Reaped {
    pub host: String,
    pub pid: u32,
    pub blamed: bool,
    pub messages: usize,
    pub woken: Vec<durable_protocol::Role>,
}

struct Held {
    claim: Claim,
    queue: Queue,
    name: String,
    delivery: Delivery,
}

fn held_columns() -> String {
    format!("t.run_key, t.step, t.id, t.token, t.queue_name, t.name, {}", message::DELIVERY_COLUMNS)
}

fn read_held(row: &mut Row) -> Result<Held> {
    let claim = Claim { message: message::read_id(row)?, token: Token(row.get()?) };
    Ok(Held { claim, queue: message::read_queue(row)?, name: row.get()?, delivery: message::read_delivery(row)? })
}

/// A session's owner needs no lock to end it, and blames no message.
async fn end_own(tx: &mut Tx<'_>, id: SessionId) -> Result<()> {
    tx.execute(Sql::new("DELETE FROM durable_workers WHERE id = ?").bind(id.0)).await?;
    return_all(tx, id, |queue, delivery| delivery.interruptions += u32::from(queue == Queue::Activity)).await.map(drop)
}

async fn return_all(tx: &mut Tx<'_>, id: SessionId, change: impl Fn(Queue, &mut Delivery)) -> Result<Vec<Held>> {
    release_all(tx, id).await?;
    let select =
        format!("SELECT {} FROM {} WHERE session_id = ?", held_columns(), tx.dialect.through(&MESSAGES_BY_LANE, "t"));
    let mut held = tx.map(Sql::new(select).bind(id.0), read_held).await?;
    return_held(tx, &mut held, change).await.map(|()| held)
}

/// They keep their due times, and so go to the front of their lanes.
async fn return_held(tx: &mut Tx<'_>, held: &mut [Held], change: impl Fn(Queue, &mut Delivery)) -> Result<()> {
    held.sort_by_key(|held| held.claim.message);
    for Held { queue, delivery, .. } in held.iter_mut() {
        change(*queue, delivery);
        tx.wake(queue.role());
    }
    let returning = message::returning(held.iter().map(|held| (held.claim.message, held.delivery.clone())));
    let writes = tx.dialect.updates(&MESSAGE_BY_KEY, returning);
    tx.execute_all(writes).await
}
