//! The table-queue loop: session, take, handle, settle.
//!
//! The loops below share one thread, on which no user code ever runs: workflows are polled on a second thread, and
//! activities on the application's runtime. So nothing that a user writes can starve the session or the pipe.

mod attempt;
mod budget;
mod cache;
mod chores;
mod dispatch;
mod documents;
mod ending;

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
mod stragglers;
mod sweep;
mod take;
mod triage;
mod trial;
mod trouble;
mod wake;
mod worker;

use std::{convert::Infallible, future::pending, rc::Rc, sync::Arc};

use durable_protocol::{Role, Up};
use futures_util::future::{BoxFuture, join_all};
use tokio::{
    runtime::{Builder, Handle},
    sync::{mpsc, oneshot},
    task::LocalSet,
};
use tracing::Instrument;

use self::worker::Worker;
use crate::{
    error::Error,
    registry::{Function, MakeState, Registry},
};

pub use self::options::Options;
pub(crate) use self::pipe::Pipe;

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
    pub process: Option<Process>,
}

/// For a worker that is its whole process, which exits as soon as [`serve`] returns.
#[derive(Clone, Copy)]
pub(crate) struct Process {
    pub dropped_log_lines: fn() -> u64,
}

/// Where attempts run.
struct Runtimes {
    activities: Handle,
    /// Apart from the application's, so that an activity which blocks that keeps no command from being stopped.
    commands: Handle,
}

type Outcome = Result<Stopped, Error>;

/// Serves until `shutdown`, then finishes what it holds. If this future is dropped, the worker drains on its own.
/// Attempts run on `activities`.
pub(crate) async fn serve(
    setup: Setup,
    activities: Handle,
    shutdown: impl Future<Output = ()>,
) -> Result<Stopped, Error> {
    let ((stop, stopping), (finish, mut finished)) = (oneshot::channel::<()>(), mpsc::channel::<Outcome>(1));
    let cannot_start = |error| Error::Internal(format!("cannot start a thread: {error}"));

    let engine = move || {
        let has_commands =
            setup.options.serves(Role::Activity) && setup.registry.activities.values().any(Function::is_command);
        let mut commands = Builder::new_multi_thread();
        let commands =
            has_commands.then(|| commands.worker_threads(2).thread_name("durable-commands").enable_all().build());
        let runtimes =
            Builder::new_current_thread().enable_all().build().and_then(|own| Ok((own, commands.transpose()?)));
        let outcome = runtimes.map_err(cannot_start).and_then(|(own, commands)| {
            let span = tracing::error_span!("worker", role = setup.options.role_name(), pid = std::process::id());
            let stopping = Box::pin(async { drop(stopping.await) });
            let runtimes =
                Runtimes { commands: commands.as_ref().map_or(&activities, |it| it.handle()).clone(), activities };
            let outcome = LocalSet::new().block_on(&own, run(setup, runtimes, stopping, &finish).instrument(span));
            // A thread may be waiting for SQLite's writer lock, behind a frozen process.
            commands.into_iter().chain([own]).for_each(|runtime| runtime.shutdown_background());
            outcome
        });
        finish.try_send(outcome).ok();
    };
    std::thread::Builder::new().name("durable-engine".into()).spawn(engine).map_err(cannot_start)?;
    let outcome = tokio::select! {
        outcome = finished.recv() => outcome,
        () = shutdown => {
            drop(stop);
            finished.recv().await
        }
    };
    outcome.ok_or_else(|| Error::Internal("the worker's loop panicked".into()))?
}

/// `exit` makes [`serve`] return while the loops go on, so that the session outlasts whatever is still running.
async fn run(
    setup: Setup,
    runtimes: Runtimes,
    stopping: BoxFuture<'static, ()>,
    exit: &mpsc::Sender<Outcome>,
) -> Outcome {
    let (worker, make_state) = Worker::new(setup, runtimes)?;
    let worker = Rc::new(worker);
    let exit = async |outcome| {
        exit.try_send(outcome).ok();
        pending::<Infallible>().await
    };
    let serving = async {
        if worker.options.serves(Role::Activity) {
            let made = worker.runtimes.activities.spawn(make_state).await;
            let state = made.map_err(|panic| Error::Internal(format!("cannot make the shared state: {panic}")))??;
            worker.state.get_or_init(|| state);
        }
        let roles = Role::ALL.into_iter().filter(|&role| worker.options.serves(role));
        let takers = join_all(roles.map(|role| take::run(&worker, role)));
        tokio::select! {
            error = session::keep(&worker) => Err(error),
            never = async { exit(Err(session::enforce_lease(&worker).await)).await } => match never {},
            never = settle::run(&worker) => match never {},
            never = sweep::run(&worker) => match never {},
            never = hands::reconcile(&worker) => match never {},
            never = permits::run(&worker) => match never {},
            never = chores::keep_schedules(&worker) => match never {},
            never = chores::prune(&worker) => match never {},
            never = trial::watch(&worker) => match never {},
            never = trouble::run(&worker) => match never {},
            never = wake::run(&worker) => match never {},
            outcome = ending::run(&worker, takers, &exit) => outcome,
        }
    };
    let asked = async {
        worker.drain(tokio::select! {
            () = stopping => Reason::Asked,
            () = worker.time_limit() => Reason::TimeLimit,
        });
        pending::<Infallible>().await
    };
    let outcome = tokio::select! {
        outcome = serving => outcome,
        never = pipe::run(&worker) => match never {},
        never = asked => match never {},
        // With no session yet there is nothing to finish.
        reason = worker.when(|| worker.draining.get().filter(|_| worker.last_session.get().is_none())) => {
            Ok(Stopped { reason, processed: 0 })
        }
    };
    worker.tell(Up::Heartbeat(worker.take_counters()));
    outcome
}
