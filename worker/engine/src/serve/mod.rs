//! The worker. Messages flow from `intake` through `handle` to `commit`, and all three consult `session`. Each part
//! owns its state, and the others see only its methods.
//!
//! The loops share one thread, on which no user code ever runs: workflows are polled on a second thread, and activities
//! on the application's runtime. So nothing that a user writes can starve the session or the pipe. Every `select!` is
//! biased, so that a simulation takes the same course each time.

// Each module uses only the modules listed above it.
mod common;

mod session;

mod commit;

mod handle;

mod intake;

mod apps;
mod chaos_test;
mod ending;
mod inbox;
mod maintenance;
mod pipe;
mod standby;
mod supervised;

use std::{convert::Infallible, future::pending, rc::Rc, sync::Arc, time::Duration};

use durable_core::{
    error::Error,
    registry::{Function, MakeState, Registry},
};
use durable_protocol::{Role, Up};
use durable_store::{Store, User};
use tokio::{
    runtime::{Builder, Handle},
    sync::{mpsc, oneshot},
    task::LocalSet,
    time::sleep,
};
use tracing::Instrument;

use self::{commit::Committer, handle::Handlers, intake::Intake, session::Session};

pub use self::common::Options;
#[cfg(feature = "simulation")]
pub use self::intake::sources;
pub use self::{
    common::{Channel, Process, Reason, Stores, Worker, build},
    handle::{Executors, Replayer},
    pipe::Pipe,
    standby::Standby,
};

/// The stack size of a worker's thread. Its loops are one large future, which a debug build copies several times on the
/// stack.
pub const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Stopped {
    pub reason: Reason,
    pub processed: u64,
}

/// Everything that a worker needs in order to start.
pub struct Setup {
    pub options: Options,
    pub registry: Registry,
    pub make_state: MakeState,
    pub supervisor: Option<Arc<dyn Channel>>,
    pub process: Option<Process>,
}

struct Parts {
    worker: Rc<Worker>,
    session: Rc<Session>,
    committer: Rc<Committer>,
    handlers: Rc<Handlers>,
    intake: Intake,
}

type Outcome = Result<Stopped, Error>;

/// Serves until `shutdown` resolves, then finishes the messages in flight. If this future is dropped, the worker drains
/// on its own. Attempts run on the runtime `activities`.
pub async fn serve(setup: Setup, activities: Handle, shutdown: impl Future<Output = ()>) -> Result<Stopped, Error> {
    let (stop, stopping) = oneshot::channel();
    let mut finished = spawn(setup, activities, stopping)?;
    let outcome = tokio::select! {
        biased;
        outcome = finished.recv() => outcome,
        () = shutdown => {
            drop(stop);
            finished.recv().await
        }
    };
    outcome.ok_or_else(|| Error::Internal("the worker's loop panicked".into()))?
}

/// Starts the worker's thread. This function is neither generic nor async, since the compiler would then build the whole
/// worker again in every crate that calls it.
fn spawn(setup: Setup, activities: Handle, stopping: oneshot::Receiver<()>) -> Result<mpsc::Receiver<Outcome>, Error> {
    let (finish, finished) = mpsc::channel(1);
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
            let span = tracing::error_span!(
                "worker",
                role = setup.options.role_name(),
                pid = durable_core::ambient::process().1
            );
            let executors = Executors {
                passes: Replayer::on_own_threads(&setup.registry),
                commands: commands.as_ref().map_or(&activities, |it| it.handle()).clone(),
                activities,
            };
            let open = |it: &Options| {
                let journal =
                    Store::new(&it.database, it.session_database.as_deref(), User::Worker { lease: it.lease })?;
                let application = it.inbox_database.as_deref().map(|url| Store::new(url, None, User::Client));
                Ok(Stores { journal, application: application.transpose()?, for_attempts: None })
            };
            let serving = run(setup, open, executors, async { drop(stopping.await) }, &finish);
            let outcome = LocalSet::new().block_on(&own, serving.instrument(span));
            // The shutdown must not wait, since a thread may be blocked on SQLite's writer lock behind a frozen process.
            own.shutdown_background();
            if let Some(commands) = commands {
                commands.shutdown_background();
            }
            outcome
        });
        finish.try_send(outcome).ok();
    };
    std::thread::Builder::new()
        .name("durable-engine".into())
        .stack_size(STACK_BYTES)
        .spawn(engine)
        .map_err(cannot_start)?;
    Ok(finished)
}

/// Runs a whole worker as one task of a [`LocalSet`]. If an attempt can be stopped only by ending the process, the
/// session must outlast it. The worker then sends its outcome to `exit`, and keeps running.
pub async fn run(
    Setup { options, registry, make_state, supervisor, process }: Setup,
    open: impl FnOnce(&Options) -> Result<Stores, Error>,
    executors: Executors,
    stopping: impl Future<Output = ()>,
    exit: &mpsc::Sender<Outcome>,
) -> Outcome {
    let parts = Parts::new(Worker::new(options, registry, supervisor, process, open)?, executors);
    let Parts { worker, session, committer, handlers, intake } = &parts;
    let exit = async |outcome| {
        exit.try_send(outcome).ok();
        pending::<Infallible>().await
    };
    let serving = async {
        if worker.options.serves(Role::Activity) {
            handlers.prepare(make_state).await?;
        }
        inbox::prepare(worker).await?;
        tokio::select! {
            biased;
            error = session.run(async |error| exit(Err(error)).await) => Err(error),
            never = committer.run() => match never {},
            never = intake.send_wakeups() => match never {},
            never = intake.report_load() => match never {},
            outcome = ending::claim_until_the_end(&parts, &exit) => outcome,
            never = maintenance::keep_schedules(worker, session) => match never {},
            never = maintenance::keep_run_time_schedules(worker, session) => match never {},
            never = maintenance::prune(worker, session) => match never {},
            never = inbox::drain_all(worker, session) => match never {},
            never = apps::watch(worker) => match never {},
            never = chaos_test::watch(worker, session) => match never {},
        }
    };
    let asked = async {
        worker.drain(tokio::select! {
            biased;
            () = stopping => Reason::Asked,
            () = sleep(worker.options.time_limit.unwrap_or(Duration::MAX)) => Reason::TimeLimit,
        });
        pending::<Infallible>().await
    };
    let outcome = tokio::select! {
        biased;
        never = supervised::run(worker, session) => match never {},
        never = asked => match never {},
        // A worker that has never had a session has nothing to finish.
        reason = worker.watch.when(|| worker.lifecycle.draining().filter(|_| !worker.lifecycle.has_served())) => {
            Ok(Stopped { reason, processed: 0 })
        }
        outcome = serving => outcome,
    };
    worker.supervisor.tell(Up::Heartbeat(durable_protocol::Heartbeat {
        messages: worker.report.take_counts(),
        ..Default::default()
    }));
    worker.telemetry.finish();
    outcome
}

impl Parts {
    fn new(worker: Worker, executors: Executors) -> Self {
        let worker = Rc::new(worker);
        let session = Rc::new(Session::new(worker.clone()));
        let committer = Rc::new(Committer::new(worker.clone(), session.clone()));
        let handlers = Rc::new(Handlers::new(worker.clone(), session.clone(), committer.clone(), executors));
        let intake = Intake::new(worker.clone(), session.clone(), handlers.clone());
        Self { worker, session, committer, handlers, intake }
    }
}
