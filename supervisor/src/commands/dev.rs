//! `durable dev` runs a small fleet and the dashboard, and restarts them whenever a source file changes.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::{Duration, SystemTime},
};

use clap::{CommandFactory, FromArgMatches, Parser};
use durable_console::cli::{Database, UiArgs, WorkerArgs, end_logs, init_logs, parse_or_exit, report};
use durable_worker::Error;
use nix::unistd::ttyname;
use tokio::{
    signal::unix::{SignalKind, signal},
    time::sleep,
};

use crate::{ChaosTestSpec, Check, Config, Fleet, FleetSpec, Program, Stdout, url_for_apps};

const LOOK_EVERY: Duration = Duration::from_millis(300);
const SOURCES: [&str; 8] = ["py", "php", "ts", "mts", "js", "mjs", "cjs", "toml"];
const NOT_SOURCES: [&str; 5] = ["node_modules", "vendor", "var", "target", "__pycache__"];
const MAX_ENTRIES: usize = 20_000;

/// Run the workers and the dashboard, reload when a source file changes, and catch workflows that are not deterministic
#[derive(Parser)]
#[command(name = "dev", bin_name = "durable dev")]
pub struct Args {
    /// Where to serve the dashboard and the HTTP API; a port alone is on loopback
    #[arg(long, value_name = "ADDR", env = "DURABLE_UI", default_value = "127.0.0.1:7878", value_parser = UiArgs::address)]
    ui: SocketAddr,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    guards: UiArgs,
}

/// When each source file was last written.
type Sources = BTreeMap<PathBuf, SystemTime>;

pub fn main(args: Vec<OsString>) -> ExitCode {
    let matches = parse_or_exit(Args::command(), args);
    let args = Args::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    init_logs(args.worker.log_format);
    let outcome = config(&args, WorkerArgs::environment(&matches)).and_then(|config| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(run(config))).map_err(cannot_start)
    });
    end_logs(None);
    outcome.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS)
}

fn cannot_start(error: std::io::Error) -> Error {
    Error::Internal(format!("cannot start: {error}"))
}

fn config(args: &Args, mut environment: Vec<(OsString, OsString)>) -> Result<Config, Error> {
    args.worker.validate()?;
    if !args.worker.names_work() {
        let remedy = "pass --app 'python shop.py', or run durable init --language python";
        return Err(Error::Invalid(format!("there is no app, and no durable.toml: {remedy}")));
    }
    if args.database.database.is_none() {
        tracing::info!("the database is {}: pass --database to use your application's", args.database.url());
    }
    let ui = args.guards.bind(args.ui)?;
    environment.extend(url_for_apps(&ui));
    // With strict roles one interpreter runs all the workflows, and a debugger need attach only to that.
    environment.extend(
        ["DURABLE_REPLAY_TWICE", "DURABLE_DEBUGGERS", "DURABLE_STRICT_ROLES"].map(|name| (name.into(), "true".into())),
    );
    environment.extend(ttyname(std::io::stdin()).ok().map(|path| ("DURABLE_TERMINAL".into(), path.into())));
    let spec = FleetSpec {
        journal: 1,
        activity: 1,
        most_activity: 1,
        check: Check::Warn,
        ui: true,
        grace: Duration::from_secs(5),
        hang_timeout: args.worker.hang_timeout,
        max_memory: None,
        chaos_test: ChaosTestSpec::default(),
        measure_queues: false,
    };
    let (path, release, ui) = (std::env::current_exe().map_err(cannot_start)?, Default::default(), Some(Arc::new(ui)));
    let program = Program { path, args: Vec::new(), environment, release, stdout: Stdout::Discarded, ui };
    Ok(Config { spec, program, listen: None, quiet: false })
}

async fn run(config: Config) -> std::io::Result<()> {
    let (mut term, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut seen = sources();
    loop {
        let fleet = Fleet::start(config.clone());
        let reloading = async {
            loop {
                changed(&mut seen).await;
                fleet.reload().await;
            }
        };
        tokio::select! { () = fleet.ended() => {}, () = reloading => {} }
        let Err(failure) = fleet.stop() else { return Ok(()) };
        tracing::error!("{}", failure.message);
        tracing::info!("waiting for a source file to change");
        tokio::select! {
            () = changed(&mut seen) => {}
            _ = term.recv() => return Ok(()),
            _ = interrupt.recv() => return Ok(()),
        }
    }
}

async fn changed(seen: &mut Sources) {
    loop {
        sleep(LOOK_EVERY).await;
        let now = sources();
        if let Some(path) = now.keys().chain(seen.keys()).find(|path| now.get(*path) != seen.get(*path)) {
            tracing::info!("{} has changed", path.display());
            return *seen = now;
        }
    }
}

/// Finds the source files under the working directory. The search is breadth-first, so if there are too many entries,
/// the deepest are left out.
fn sources() -> Sources {
    let (mut found, mut folders, mut left) =
        (Sources::new(), std::collections::VecDeque::from([PathBuf::from(".")]), MAX_ENTRIES);
    while let Some(folder) = folders.pop_front() {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten().take(left) {
            let path = entry.path();
            left -= 1;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
            } else if entry.file_type().is_ok_and(|it| it.is_dir()) {
                folders.extend(Some(path).filter(|path| may_have_sources(path)));
            } else if path.extension().is_some_and(|it| SOURCES.iter().any(|source| it == *source)) {
                found.extend(path.metadata().and_then(|file| file.modified()).ok().map(|time| (path, time)));
            }
        }
    }
    found
}

fn may_have_sources(folder: &Path) -> bool {
    !NOT_SOURCES.iter().any(|name| folder.ends_with(name)) && !folder.join("pyvenv.cfg").exists()
}
