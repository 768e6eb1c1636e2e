//! `durable worker` loads the program and serves the queues until it is told to stop.

use std::{process::ExitCode, sync::Arc};

use durable_core::{
    error::Error,
    registry::{MakeState, Registry},
};
use durable_engine::serve::{Options, Pipe, Process, Reason, Setup, Stopped, serve};
use durable_protocol::Role;
use tokio::signal::unix::{SignalKind, signal};

use super::{
    LogFormat, WorkerArgs,
    admission::{is_admitted, starting_apps},
    dropped_log_lines, end_logs, held,
    logging::report_fatal_error,
    output::{line, report},
    with_program,
};

const NO_NEXUS: &str = "The database backend has no Nexus role: Nexus operations need a Temporal cluster. \
                        Run durable worker with --role=journal or --role=activity, or without --role to serve both.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// `journal` serves resumes and timers, `activity` serves activities [default: both]
    #[arg(long, env = "DURABLE_ROLE")]
    role: Option<String>,
    #[command(flatten)]
    pub worker: WorkerArgs,
}

pub(super) fn run(args: Args, url: &str, registry: Registry, make_state: MakeState) -> ExitCode {
    let role = match args.role.as_deref() {
        None => None,
        Some("journal") => Some(Role::Journal),
        Some("activity") => Some(Role::Activity),
        Some("nexus") => {
            eprintln!("{NO_NEXUS}");
            return 2.into();
        }
        Some(other) => {
            return report(&Error::Invalid(format!("there is no role {other:?}: use \"journal\" or \"activity\"")));
        }
    };
    let format = args.worker.log_format;
    let pipe = Pipe::adopt().map(Arc::new);
    let (options, process) = (Options { role, ..args.worker.options(url) }, Some(Process { dropped_log_lines }));
    let setup = Setup { options, registry, make_state, supervisor: pipe.clone().map(|pipe| pipe as _), process };
    match load_and_work(setup, pipe.as_deref()) {
        Ok(None) => {
            end_logs(None);
            ExitCode::SUCCESS
        }
        Ok(Some(Stopped { reason, processed })) => {
            let summary = format!("{processed} task(s) processed, stopped by {}.", cause(reason));
            if format == LogFormat::Json {
                tracing::info!("{summary}");
            }
            end_logs(None);
            if format == LogFormat::Text {
                line(summary).ok();
            }
            ExitCode::SUCCESS
        }
        Err(error) => report_fatal_error(&error, pipe.as_deref(), format),
    }
}

/// Loads the program and serves. Returns `None` if the supervisor had not accepted the code, so the worker never
/// served.
fn load_and_work(setup: Setup, pipe: Option<&Pipe>) -> Result<Option<Stopped>, Error> {
    let files = held::Files::before_loading(&setup.options);
    let time_to_start = setup.options.start_timeout;
    let setup = starting_apps(pipe, time_to_start, || with_program(setup))?;
    if let Some(pipe) = pipe
        && !is_admitted(pipe, setup.options.config.as_deref(), &setup.options.apps, &setup.registry)?
    {
        return held::stand_by(setup, files, pipe).map(|()| None);
    }
    work(setup).map(Some)
}

fn work(setup: Setup) -> Result<Stopped, Error> {
    let cannot_start = |error| Error::Internal(format!("cannot start: {error}"));
    let mut runtime = match setup.options.serves(Role::Activity) {
        true => tokio::runtime::Builder::new_multi_thread(),
        false => tokio::runtime::Builder::new_current_thread(),
    };
    let runtime = runtime.enable_all().max_blocking_threads(setup.options.concurrency.saturating_add(512)).build();
    // Signals have a runtime of their own, which no activity can block.
    let own = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let (runtime, own) = (runtime.map_err(cannot_start)?, own.map_err(cannot_start)?);
    let outcome = own.block_on(async {
        let [mut term, mut interrupt, _, _] = [
            SignalKind::terminate(),
            SignalKind::interrupt(),
            SignalKind::user_defined1(),
            SignalKind::user_defined2(),
        ]
        .map(|kind| signal(kind).expect("these signals can be handled"));
        let (stop, stopping) = tokio::sync::oneshot::channel::<()>();
        // A service manager may signal a supervised worker as well as its supervisor, which is not a second request.
        let supervised = setup.supervisor.is_some();
        let mut stop = Some(stop);
        let signals = async {
            loop {
                tokio::select! { _ = term.recv() => {}, _ = interrupt.recv() => {} }
                if stop.take().is_none() && !supervised {
                    return Error::Internal("stopped by a second signal; what was in flight will run elsewhere".into());
                }
            }
        };
        tokio::select! {
            outcome = serve(setup, runtime.handle().clone(), async { drop(stopping.await) }) => outcome,
            error = signals => Err(error),
        }
    });
    runtime.shutdown_background();
    outcome
}

fn cause(reason: Reason) -> &'static str {
    match reason {
        Reason::Asked => "a signal",
        Reason::Supervisor => "the supervisor",
        Reason::SupervisorGone => "the end of the supervisor",
        Reason::MaxTasks => "--max-tasks",
        Reason::TimeLimit => "--time-limit",
        Reason::App => "an app that no longer starts as it did",
    }
}
