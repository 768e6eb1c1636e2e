//! Opens a session, keeps its lock, and takes the lock again when its connection drops.

use std::{collections::BTreeMap, time::Duration};

use durable_protocol::{Role, Up};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::worker::Worker;
use crate::{
    activity::Lease,
    ambient,
    error::Error,
    store::{Declarations, Declared, HomeWatch, Registration, SessionId, SessionLock},
};

/// While attempts run, a lost connection must be noticed quickly: a sweeper may be handing them to another worker.
const PING_WHILE_RUNNING: Duration = Duration::from_millis(100);
const PING_WHILE_IDLE: Duration = Duration::from_secs(5);
/// How long after a server comes back workers have to reconnect, before they are taken for dead.
pub(super) const TRUCE: Duration = Duration::from_secs(3);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Returns only with an error that waiting will not mend, and only if the worker has never served.
pub(super) async fn keep(worker: &Worker) -> Error {
    worker.until(|| worker.pipe.is_none() || worker.supervisor.borrow().is_some()).await;
    loop {
        let (id, mut lock) = match open(worker).await {
            Ok(opened) => opened,
            Err(error) => return error,
        };
        if worker.last_session.replace(Some(id)).is_some() {
            // Some of the stragglers that it has just declared may have ended meanwhile.
            worker.doubt();
        }
        loop {
            worker.session.set(Some(id));
            worker.tell(Up::Ready { session: id.0 });
            worker.notify();
            let mut down = Duration::ZERO;
            let cut = async {
                down = worker.when(|| worker.cut.take()).await;
                Error::Unavailable("chaos has cut its connection".into())
            };
            let lost = tokio::select! {
                error = renew_home(worker, lock.is_clustered()) => Some(error),
                error = ping(worker, lock) => Some(error),
                error = cut => Some(error),
                () = worker.until(|| worker.swept.get() == Some(id)) => None,
            };
            // With no server, there is a lease only while the lock is lost.
            if worker.lease.borrow().end().is_none() {
                renew(worker, Some(Instant::now()));
            }
            worker.session.set(None);
            worker.tell(Up::Waiting);
            // The database may not be the one that the cache was built from.
            worker.cache.clear();
            let Some(error) = lost else { break };
            worker.store.close_idle();
            worker.complain("keep its session's lock", &error);
            if !down.is_zero() {
                sleep(down).await;
            }
            let Some(regained) = regain(worker, id).await else { break };
            lock = regained;
        }
        tracing::warn!(
            attempts = worker.hands.running(),
            "the session has ended; stopping its attempts, and opening another"
        );
        worker.hands.stop_all();
    }
}

async fn open(worker: &Worker) -> Result<(SessionId, SessionLock), Error> {
    let (store, first, mut pause) = (&worker.store, worker.last_session.get().is_none(), Duration::from_millis(10));
    let mut home = HomeWatch::default();
    loop {
        let opening = async {
            if worker.options.setup && first {
                store.setup().await?
            } else {
                store.check_schema().await?
            }
            store.claim_home(&mut home).await?;
            if first {
                store.warn_of_settings().await?;
            }
            declare(worker, first).await?;
            let id = SessionId::random();
            let (asked, lock) = (Instant::now(), store.lock_session(id).await?);
            let lock = lock.ok_or_else(|| Error::Unavailable("a new session's lock is held".into()))?;
            worker.started.set(Some(store.open_session(id, registration(worker)).await?));
            begin_lease(worker, &lock, asked);
            Ok((id, lock))
        };
        match opening.await {
            Ok(opened) => return Ok(opened),
            Err(error) if first && !matches!(error, Error::Unavailable(_)) => return Err(error),
            Err(error) => wait_for_database(worker, &error, &mut pause).await,
        }
    }
}

/// `None` if the session has been swept, was on another server, or its lock is still held by a connection that the server
/// thinks alive.
async fn regain(worker: &Worker, id: SessionId) -> Option<SessionLock> {
    let mut pause = Duration::from_millis(2);
    loop {
        let asked = Instant::now();
        let regaining = async {
            if !worker.store.renew_home().await? {
                return Ok((None, false));
            }
            Ok((worker.store.lock_session(id).await?, worker.store.session_exists(id).await?))
        };
        match regaining.await {
            Ok((_, false)) => return None,
            Ok((Some(lock), true)) => {
                begin_lease(worker, &lock, asked);
                // If the server restarted, the others are on their way back too.
                worker.truce.set(Instant::now() + TRUCE);
                return Some(lock);
            }
            Ok((None, true)) if !worker.lease_holds() => return None,
            Ok((None, true)) => back_off(&mut pause).await,
            Err(error) => wait_for_database(worker, &error, &mut pause).await,
        }
    }
}

/// The lock alone proves nothing, since a swept session's is free too: its row must have been seen since `asked`.
fn begin_lease(worker: &Worker, lock: &SessionLock, asked: Instant) {
    if let Some(uptime) = lock.server_uptime() {
        worker.truce.set(worker.truce.get().max(Instant::now() + TRUCE.saturating_sub(uptime)));
    }
    renew(worker, lock.server_uptime().map(|_| asked));
    worker.trouble.mended();
}

async fn ping(worker: &Worker, mut lock: SessionLock) -> Error {
    let idle = PING_WHILE_IDLE.min(worker.options.lease / 6);
    loop {
        let running = async {
            worker.until(|| worker.hands.running() > 0 || worker.in_doubt.get()).await;
            sleep(PING_WHILE_RUNNING).await;
        };
        timeout(idle, running).await.ok();
        let asked = Instant::now();
        match lock.ping().await {
            Ok(()) if lock.server_uptime().is_some() => renew(worker, Some(asked)),
            Ok(()) => worker.trouble.saw(worker.store.ailment()),
            Err(error) => return error,
        }
    }
}

/// Returns if the server is a node of a `clustered` database and has stopped taking writes: the other nodes may be about
/// to go on without it. Elsewhere a ping notices that the home has moved.
async fn renew_home(worker: &Worker, clustered: bool) -> Error {
    let (interval, mut missed) = (worker.options.lease / 3, 0);
    if !worker.store.has_home() {
        return std::future::pending().await;
    }
    while !clustered || missed < 2 {
        sleep(interval.mul_f64(if missed == 0 { 1.0 - ambient::fraction() / 4.0 } else { 0.1 })).await;
        missed = if let Ok(Ok(_)) = timeout(interval, worker.store.renew_home()).await { 0 } else { missed + 1 };
    }
    Error::Unavailable(format!("{} takes no writes, and may be cut off from its cluster", worker.store.label()))
}

fn renew(worker: &Worker, asked: Option<Instant>) {
    if !worker.lease.borrow().renew(asked) {
        worker.hands.stop_all();
        let next = Lease::new(worker.options.lease);
        next.renew(asked);
        worker.lease.replace(next);
    }
    worker.notify();
}

/// Stops the attempts when the server has been silent for so long that it may soon free their claims. It returns if one
/// will not stop, and ending the process would stop it: others are about to take it for over.
pub(super) async fn enforce_lease(worker: &Worker) -> Error {
    loop {
        let end = worker.when(|| worker.lease.borrow().end().filter(|_| worker.lease_holds())).await;
        sleep_until(end).await;
        if worker.lease_holds() {
            continue;
        }
        worker.hands.stop_all();
        worker.notify();
        tracing::warn!(
            attempts = worker.hands.running(),
            "the database has been silent for too long; stopping attempts"
        );
        let is_safe = || worker.lease_holds() || !worker.hands.any_function_begun();
        if timeout(worker.options.lease / 4, worker.until(is_safe)).await.is_err() && worker.process.is_some() {
            return Error::Internal(
                "its lease has run out, and an attempt would not stop: have that ask holds()".into(),
            );
        }
    }
}

async fn wait_for_database(worker: &Worker, error: &Error, pause: &mut Duration) {
    worker.tell(Up::Waiting);
    worker.store.close_idle();
    worker.complain("reach the database", error);
    worker.trouble.failed("reach the database", error);
    back_off(pause).await;
}

async fn back_off(pause: &mut Duration) {
    sleep(pause.mul_f64(0.5 + ambient::fraction() / 2.0)).await;
    *pause = LONGEST_PAUSE.min(*pause * 2);
}

/// A worker's limits replace those that are stored only as it starts. Later that would overrule a newer worker, so it
/// only puts back what a failover has lost.
async fn declare(worker: &Worker, replace: bool) -> Result<(), Error> {
    if worker.options.serves(Role::Activity) {
        let mut limits = BTreeMap::<String, Declared>::new();
        for activity in worker.registry.activities.keys() {
            if let Some((name, bounds)) = worker.registry.limit_of(activity) {
                let limit = limits.entry(name.into()).or_insert(Declared { bounds, ..Declared::default() });
                limit.activities.insert(activity.clone());
            }
        }
        worker.store.declare_limits(&limits, replace).await?;
    }
    if worker.options.serves(Role::Journal) {
        worker.store.declare_schedules(&worker.registry.schedules).await?;
    }
    Ok(())
}

fn registration(worker: &Worker) -> Registration {
    let (registry, options) = (&worker.registry, &worker.options);
    let schedules = registry.schedules.iter().map(|schedule| ("schedule", &schedule.name));
    let journal = registry
        .workflows
        .keys()
        .map(|name| ("workflow", name))
        .chain(schedules)
        .filter(|_| options.serves(Role::Journal));
    let activities =
        worker.served_activities().map(|name| ("activity", name)).filter(|_| options.serves(Role::Activity));
    Registration {
        host: nix::unistd::gethostname().unwrap_or_default().to_string_lossy().into_owned(),
        pid: std::process::id(),
        role: options.role_name(),
        build: options.build.clone().unwrap_or_else(|| worker.build.clone()),
        on_trial: worker.trial().is_some(),
        declares: Declarations {
            schedules: registry.schedules.iter().map(|it| (it.name.clone(), it.timetable.clone())).collect(),
            limits: registry.limits.clone(),
            signals: registry.signals.clone(),
        },
        started: worker.started.get(),
        earlier: worker.last_session.get().map(|session| (session, worker.hands.attempts())),
        workflows: registry.workflows.keys().cloned().collect(),
        serves: journal.chain(activities).map(|(kind, name)| (kind, name.clone())).collect(),
    }
}
