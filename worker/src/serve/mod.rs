//! The table-queue loop: session, take, handle, settle.
//!
//! The loops below share one thread, on which no user code ever runs: workflows are polled on a second thread, and
//! activities on the application's runtime. So nothing that a user writes can starve the session or the pipe.

mod attempt;
mod cache;
mod chores;
mod hands;
mod lanes;
mod options;
mod pass;
mod permits;
mod pipe;
mod replayer;
mod session;
mod settle;
mod sources;
mod sweep;
mod take;
mod triage;
mod trial;
mod wake;
mod worker;

use std::{rc::Rc, sync::Arc, time::Duration};

use durable_protocol::{Role, Up};
use futures_util::future::{BoxFuture, join_all};
use tokio::{runtime::Handle, sync::oneshot, task::LocalSet};
use tracing::Instrument;

pub use self::options::Options;
pub(crate) use self::pipe::Pipe;
use self::worker::Worker;
use crate::{
    error::Error,
    registry::{MakeState, Registry},
};

const LAST_SWEEP: Duration = Duration::from_millis(500);

/// Why a worker stopped of its own accord.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Asked,
    Supervisor,
    SupervisorGone,
    MaxTasks,
    TimeLimit,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped {
    pub reason: Reason,
    pub processed: u64,
}

/// All that a worker starts with.
pub(crate) struct Setup {
    pub options: Options,
    pub registry: Registry,
    pub make_state: MakeState,
    pub pipe: Option<Arc<Pipe>>,
}

/// Serves until `shutdown`, then finishes what it holds. If this future is dropped, the worker drains on its own.
/// Attempts run on `activities`.
pub(crate) async fn serve(
    setup: Setup,
    activities: Handle,
    shutdown: impl Future<Output = ()>,
) -> Result<Stopped, Error> {
    let ((stop, stopping), (finish, mut finished)) = (oneshot::channel::<()>(), oneshot::channel());
    let cannot_start = |error| Error::Internal(format!("cannot start a thread: {error}"));

    let engine = move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let outcome = runtime.map_err(cannot_start).and_then(|runtime| {
            let span = tracing::error_span!("worker", role = setup.options.role_name(), pid = std::process::id());
            let stopping = Box::pin(async { drop(stopping.await) });
            let outcome = LocalSet::new().block_on(&runtime, run(setup, activities, stopping).instrument(span));
            // A thread may be waiting for SQLite's writer lock, behind a frozen process.
            runtime.shutdown_background();
            outcome
        });
        finish.send(outcome).ok();
    };
    std::thread::Builder::new().name("durable-engine".into()).spawn(engine).map_err(cannot_start)?;
    let outcome = tokio::select! {
        outcome = &mut finished => outcome,
        () = shutdown => {
            drop(stop);
            finished.await
        }
    };
    outcome.map_err(|_| Error::Internal("the worker's loop panicked".into()))?
}

async fn run(setup: Setup, activities: Handle, stopping: BoxFuture<'static, ()>) -> Result<Stopped, Error> {
    let worker = Rc::new(Worker::new(setup.options, setup.registry, setup.pipe, activities)?);
    let serving = async {
        if worker.options.serves(Role::Activity) {
            let made = worker.activities.spawn(setup.make_state).await;
            let state = made.map_err(|panic| Error::Internal(format!("cannot make the shared state: {panic}")))??;
            worker.state.get_or_init(|| state);
        }
        let roles = Role::ALL.into_iter().filter(|&role| worker.options.serves(role));
        let takers = join_all(roles.map(|role| take::run(&worker, role)));
        tokio::select! {
            error = session::keep(&worker) => Err(error),
            never = session::enforce_lease(&worker) => match never {},
            never = settle::run(&worker) => match never {},
            never = sweep::run(&worker) => match never {},
            never = hands::reconcile(&worker) => match never {},
            never = permits::run(&worker) => match never {},
            never = chores::keep_schedules(&worker) => match never {},
            never = chores::prune(&worker) => match never {},
            never = trial::watch(&worker) => match never {},
            never = wake::run(&worker) => match never {},
            error = worker.replayer.watch(worker.options.hang_timeout), if worker.options.serves(Role::Journal) => Err(error),
            reason = drain(&worker, takers) => Ok(Stopped { reason, processed: worker.processed.get() }),
        }
    };
    let asked = async {
        worker.drain(tokio::select! {
            () = stopping => Reason::Asked,
            () = worker.time_limit() => Reason::TimeLimit,
        });
        std::future::pending().await
    };
    let outcome = tokio::select! {
        outcome = serving => outcome,
        error = pipe::run(&worker) => Err(error),
        () = asked => unreachable!("it waits for ever"),
        // With no session yet there is nothing to finish.
        reason = worker.when(|| worker.draining.get().filter(|_| worker.last_session.get().is_none())) => {
            Ok(Stopped { reason, processed: 0 })
        }
    };
    worker.hands.stop_all();
    worker.tell(Up::Heartbeat(worker.take_counters()));
    outcome
}

/// Waits to be told to stop, then for the messages in hand, and closes the session.
async fn drain(worker: &Worker, takers: impl Future) -> Reason {
    let finished = async {
        takers.await;
        worker.until(|| worker.hands.is_empty()).await;
    };
    let excused = async {
        worker.when(|| worker.draining.get()).await;
        if let Some(session) = worker.last_session.get() {
            worker.store.mark_draining(session).await.ok();
        }
        // Cut off for longer than its lease, a worker has nothing left that it could finish.
        worker.until(|| !worker.lease.holds()).await;
    };
    tokio::select! {
        () = finished => {}
        () = excused => {}
    }
    // Only those who have heard of a kill know that no message is to blame, and this may be the last of them.
    tokio::time::timeout(LAST_SWEEP, worker.until(|| worker.news.is_empty())).await.ok();
    wake::flush(worker).await;
    // If this fails, the lock is freed as the process ends and the session is swept.
    if let Some(session) = worker.session.get() {
        worker.store.close_session(session).await.ok();
    }
    worker.draining.get().unwrap_or(Reason::Asked)
}
