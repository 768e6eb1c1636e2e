//! The `durable` command line, with a file for each command. Results go to stdout, and everything else to stderr.

mod admission;
mod args;
mod backup;
mod batch;
mod blob;
mod check;
mod check_deploy;
mod completions;
mod control;
mod delete;
mod filter;
mod health;
mod held;
mod init;
mod input;
mod limits;
mod link;
mod list;
mod log_queue;
mod logging;
mod logs;
mod migration_tools;
mod output;
mod pause;
mod program;
mod progress;
mod prune;
mod query;
mod replay;
mod result;
mod rewind;
mod schedule;
mod schedules;
mod setup;
mod show;
mod signal;
mod start;
mod status;
mod stream;
#[cfg(feature = "web")]
mod ui;
#[cfg(not(feature = "web"))]
mod ui_elsewhere;
mod verify;
mod worker;

use std::{ffi::OsString, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use durable_core::{
    error::Error,
    journal::duration,
    registry::{MakeState, Registry},
};

#[cfg(feature = "web")]
pub use self::ui::UiArgs;
pub use self::{
    args::{Database, WorkerArgs, parse_or_exit, warn_of_months},
    log_queue::dropped_log_lines,
    logging::{LogFormat, end_logs, init_logs},
    output::{line, report},
    program::with_program,
};

/// Durable workflows on the database that you already have.
#[derive(Parser)]
#[command(name = "durable", version)]
struct Cli {
    #[command(flatten)]
    database: Database,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the queues until SIGTERM or SIGINT
    Worker(worker::Args),
    /// Serve the dashboard and the HTTP API
    #[cfg(feature = "web")]
    Ui(ui::Args),
    /// Serve the dashboard for a supervisor, with the supervisor's own program
    #[cfg(not(feature = "web"))]
    #[command(hide = true)]
    Ui(ui_elsewhere::Args),
    /// Write a durable.toml to begin with, and perhaps a first app
    Init(init::Args),
    /// Check durable.toml and apps, and that live runs need nothing that they lack
    Check(check::Args),
    /// Create or upgrade the tables
    Setup(args::InboxDatabase),
    /// Start a run, and print its id
    Start(start::Args),
    /// Send a signal to a run
    Signal(signal::Args),
    /// Send an update to a run, and print its answer
    Update(signal::UpdateArgs),
    /// Ask a run a read-only question, and print its answer
    Query(query::Args),
    /// Wait for a run to end, and print its result
    Result(result::Args),
    /// Print a run's progress and the items of its stream, until it ends
    Stream(stream::Args),
    /// Print the path of a signed link, for a browser to follow a run or send it a signal
    Link(link::Args),
    /// Store or fetch a value that is too large for a journal
    #[command(subcommand)]
    Blob(blob::Command),
    /// Ask a run, or all that match, to stop and compensate
    Cancel(control::Runs),
    /// Stop a run, or all that match, now and running no code
    Terminate(control::Terminate),
    /// Have a failed or stalled run go on, or all that match; or take a run back to a step
    Retry(control::Retry),
    /// Hold a workflow, an activity, a schedule or everything, on every host
    Pause(pause::Args),
    /// End a pause
    Resume(pause::Args),
    /// Make, change or delete a schedule
    Schedule(schedule::Args),
    /// List the schedules, with their last and next times
    Schedules(schedules::Args),
    /// List the limits, with what runs and waits under each
    Limits(limits::Args),
    /// Delete a run, or all that match, with its children and all that belongs to them
    Delete(delete::Args),
    /// Delete runs that ended long ago
    Prune(prune::Args),
    /// Tell what a run has done, and what it waits on
    Show(show::Args),
    /// Print what a run's code has printed or logged, by step and attempt
    Logs(logs::Args),
    /// List runs, newest first, or count them by cause
    List(list::Args),
    /// Say what is wrong, count runs and messages, and list the workers
    Status(status::Args),
    /// Exit 0 if the database is writable and each role has a live worker
    Health,
    /// Check every run against the promises, while the database is in use
    Verify,
    /// Check stored runs against this program's code, changing nothing
    Replay(replay::Args),
    /// Copy a SQLite database safely, while it is in use
    Backup(backup::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
    /// Serve one run of an SDK's test, on stdin
    #[command(hide = true)]
    TestKit,
    /// Tell a supervisor whether this code would stall a live run
    #[command(hide = true)]
    CheckDeploy(check_deploy::Args),
}

/// A command that the caller of [`main`] handles itself, and that the help should mention.
pub type Listed = clap::Command;

pub fn main(registry: Registry, make_state: MakeState, args: Vec<OsString>, listed: Vec<Listed>) -> ExitCode {
    let grammar = || Cli::command().subcommands(listed.clone());
    let matches = parse_or_exit(grammar(), args);
    let Cli { database, command } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let url = database.url();
    match &command {
        Command::Worker(args) => init_logs(args.worker.log_format),
        #[cfg(feature = "web")]
        Command::Ui(args) => init_logs(args.log_format),
        _ => logging::print_warnings(),
    }
    warn_of_months(&matches);
    let outcome = match command {
        Command::Worker(args) => return worker::run(args, url, registry, make_state),
        #[cfg(feature = "web")]
        Command::Ui(args) => return ui::run(args, url),
        #[cfg(not(feature = "web"))]
        Command::Ui(args) => ui_elsewhere::run(args, url),
        Command::CheckDeploy(args) => return check_deploy::run(args, url, registry),
        Command::Init(args) => init::run(args),
        Command::Check(args) => block_on(check::run(args, &database, registry)),
        Command::Setup(args) => block_on(setup::run(args, url)),
        Command::Stream(args) => block_on(stream::run(args, url)),
        Command::Link(args) => block_on(link::run(args, url)),
        Command::Blob(command) => block_on(blob::run(command, url)),
        Command::Start(args) => block_on(start::run(args, url)),
        Command::Signal(args) => block_on(signal::signal(args, url)),
        Command::Update(args) => block_on(signal::update(args, url)),
        Command::Query(args) => block_on(query::run(args, url)),
        Command::Result(args) => block_on(result::run(args, url)),
        Command::Cancel(args) => block_on(control::cancel(args, url)),
        Command::Terminate(args) => block_on(control::terminate(args, url)),
        Command::Retry(args) => block_on(control::retry(args, url)),
        Command::Pause(args) => block_on(pause::pause(args, url)),
        Command::Resume(args) => block_on(pause::resume(args, url)),
        Command::Schedule(args) => block_on(schedule::run(args, url)),
        Command::Schedules(args) => block_on(schedules::run(args, url)),
        Command::Limits(args) => block_on(limits::run(args, url)),
        Command::Delete(args) => block_on(delete::run(args, url)),
        Command::Prune(args) => block_on(prune::run(args, url)),
        Command::Show(args) => block_on(show::run(args, url)),
        Command::Logs(args) => block_on(logs::run(args, url)),
        Command::List(args) => block_on(list::run(args, url)),
        Command::Status(args) => block_on(status::run(args, url)),
        Command::Verify => block_on(verify::run(url)),
        Command::Backup(args) => block_on(backup::run(args, url)),
        Command::Completions(args) => completions::run(args, grammar()),
        Command::TestKit => durable_hosts::apps::serve_test_kit(),
        Command::Health => block_on(health::run(url)),
        Command::Replay(args) => block_on(replay::run(args, url, registry)),
    };
    outcome.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS)
}

fn block_on(command: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::Internal(format!("cannot start: {error}")))?;
    let outcome = runtime.block_on(command);
    runtime.shutdown_background();
    outcome
}
