//! The command line of `durable-supervisor`. Run as `durable-supervisor worker`, the program is also the built-in
//! worker, so one file is enough for an entrypoint.

mod chaos_test;
mod demo;

use std::{
    ffi::OsString, net::SocketAddr, ops::RangeInclusive, path::PathBuf, process::ExitCode, sync::Arc, time::Duration,
};

use clap::{CommandFactory, FromArgMatches, Parser};
use durable_console::cli::{Database, UiArgs, WorkerArgs, end_logs, init_logs, parse_or_exit, warn_of_months};
use durable_core::journal::duration;
use durable_hosts::declarative::size;
use durable_protocol::UI_PROGRAM_VARIABLE;
use durable_worker::{
    App,
    internal::{main_with, with_samples},
};

use crate::{
    Chaos, ChaosTestSpec, Check, Config, Failure, FleetSpec, Program, Release, Stdout, supervise, url_for_apps,
};

/// Runs workers for durable workflows, and replaces any that dies.
///
/// SIGTERM or SIGINT drains the children; a second one, or SIGQUIT, kills them. SIGHUP replaces them one at a time.
#[derive(Parser)]
#[command(name = "durable-supervisor", version)]
struct Cli {
    /// Children that run workflows and fire timers
    #[arg(long, value_name = "N", env = "DURABLE_JOURNAL", default_value_t = 1, value_parser = children)]
    journal: usize,
    /// Children that run activities; with a range such as 2..16, their number follows the work that waits
    #[arg(long, value_name = "N", env = "DURABLE_ACTIVITY", default_value = "2", value_parser = range)]
    activity: RangeInclusive<usize>,
    /// On SIGHUP, first replay the live runs against the new code, and keep the old children if one would stall
    #[arg(long, env = "DURABLE_CHECK_BEFORE_RESTART", value_parser = clap::builder::BoolishValueParser::new())]
    check_before_restart: bool,
    /// From the stop signal until children are killed
    #[arg(long, value_name = "D", env = "DURABLE_GRACE", default_value = "25s", value_parser = duration)]
    grace: Duration,
    /// Drain and replace a child whose resident memory passes this, such as 512MiB
    #[arg(long, value_name = "SIZE", env = "DURABLE_MAX_MEMORY", value_parser = size)]
    max_memory: Option<u64>,
    /// Serve /healthz, /readyz and /metrics at HOST:PORT; a port alone is on loopback
    #[arg(long, value_name = "ADDR", env = "DURABLE_LISTEN", value_parser = UiArgs::address)]
    listen: Option<SocketAddr>,
    /// Serve the dashboard and the HTTP API too, at HOST:PORT; a port alone is on loopback
    #[arg(long, value_name = "ADDR", env = "DURABLE_UI", value_parser = UiArgs::address)]
    ui: Option<SocketAddr>,
    /// Start sample orders, kill children while they run, print the verified totals, and exit
    #[arg(long, env = "DURABLE_DEMO", conflicts_with = "program", value_parser = clap::builder::BoolishValueParser::new())]
    demo: bool,
    #[command(flatten)]
    database: Database,
    /// What each child runs, followed by `worker --role=ROLE` [default: the built-in worker]
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    guards: UiArgs,
    #[command(flatten)]
    chaos_test: chaos_test::ChaosTestArgs,
}

/// Runs `durable-supervisor`, which supervises its children until it is told to stop.
pub fn main(args: Vec<OsString>) -> ExitCode {
    if args.get(1).is_some_and(|first| ["worker", "ui", "check-deploy"].iter().any(|it| first == it)) {
        return main_with(with_samples(App::new()), args, Vec::new());
    }
    let matches = parse_or_exit(Cli::command(), args);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let format = cli.worker.log_format;
    init_logs(format);
    warn_of_months(&matches);
    let outcome = run(cli, WorkerArgs::environment(&matches));
    end_logs(outcome.as_ref().err().map(|failure| (&*failure.message, format)));
    outcome.map_or_else(|failure| failure.code.into(), |()| ExitCode::SUCCESS)
}

fn run(mut cli: Cli, mut environment: Vec<(OsString, OsString)>) -> Result<(), Failure> {
    let usage = |message: &str| Err(Failure { code: 2, message: message.into() });
    match (cli.journal, *cli.activity.start()) {
        (0, 0) => return usage("--journal and --activity are both 0: ask for at least one child"),
        (0, _) | (_, 0) if cli.demo => return usage("--demo needs at least one child of each role"),
        _ if cli.max_memory.is_some() && !cfg!(target_os = "linux") => {
            return usage("--max-memory works only on Linux");
        }
        _ => cli.worker.validate().or_else(|error| usage(&error.to_string()))?,
    }
    let release = Release::here(cli.worker.config(), cli.worker.apps().into());
    environment.extend(release.pin(cli.database.url()).filter(|_| !cli.demo));
    let (path, args) = match cli.program.split_first() {
        Some((path, args)) => (path.into(), args.into()),
        None => (own_path(&release)?, Vec::new()),
    };
    cli.chaos_test.chaos = cli.chaos_test.chaos.or(cli.demo.then_some(demo::CHAOS));
    let chaos_test = cli.chaos_test.spec().map_err(|message| Failure { code: 2, message: message.into() })?;
    let stdout = match () {
        () if cli.demo => Stdout::Discarded,
        () if chaos_test == ChaosTestSpec::default() => Stdout::Shared,
        () => Stdout::Aside,
    };
    let spec = FleetSpec {
        journal: cli.journal,
        activity: *cli.activity.start(),
        most_activity: *cli.activity.end(),
        check: if cli.check_before_restart { Check::Refuse } else { Check::Off },
        ui: cli.ui.is_some(),
        grace: cli.grace,
        hang_timeout: cli.worker.hang_timeout,
        max_memory: cli.max_memory,
        chaos_test: chaos_test.clone(),
        measure_queues: cli.listen.is_some(),
    };
    let ui = cli.ui.map(|address| cli.guards.bind(address).map(Arc::new)).transpose();
    let ui = ui.map_err(|error| Failure { code: error.exit_code(), message: error.to_string() })?;
    if let Some(listener) = &ui {
        environment.extend(url_for_apps(listener));
        environment.push((UI_PROGRAM_VARIABLE.into(), own_path(&release)?.into()));
    }
    let config = Config {
        spec,
        program: Program { path, args, environment, release, stdout, ui },
        listen: cli.listen,
        quiet: cli.demo,
    };
    if cli.demo {
        return demo::run(config, cli.database.database);
    }
    if let Some(Chaos { seed, .. }) = chaos_test.chaos {
        tracing::info!("chaos is on; --chaos-seed {seed} repeats its choices");
    }
    let (findings, ended) = supervise(config);
    if chaos_test == ChaosTestSpec::default() { ended } else { cli.chaos_test.close(&findings, ended) }
}

/// Returns this executable's path as it was invoked, so that the next spawn follows a symbolic link that a deploy has
/// moved.
fn own_path(release: &Release) -> Result<PathBuf, Failure> {
    let unknown =
        |error| Failure { code: 78, message: format!("cannot find this executable: {error}: name it after --") };
    let real = std::env::current_exe().map_err(unknown);
    let name = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let search = std::env::var_os("PATH").filter(|_| name.components().count() == 1).unwrap_or_default();
    let invoked =
        std::env::split_paths(&search).filter_map(|folder| std::path::absolute(release.find(folder).join(&name)).ok());
    // In a package that can hold no symbolic link, the invoked name is a script that runs the `durable` beside it.
    let mut invoked = invoked.flat_map(|path| [path.clone(), path.with_file_name("durable")]);
    let is_this =
        |path: &PathBuf| path.canonicalize().is_ok_and(|path| real.as_ref().ok().is_none_or(|real| *real == path));
    invoked.find(is_this).map_or(real, Ok)
}

fn children(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count <= 256).ok_or("write a number from 0 to 256")
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let Some((least, most)) = text.split_once("..") else { return children(text).map(|count| count..=count) };
    match (children(least.trim()), children(most.trim())) {
        (Ok(least @ 1..), Ok(most)) if least <= most => Ok(least..=most),
        _ => Err("write the fewest and the most, from 1 to 256, as in 2..16"),
    }
}
