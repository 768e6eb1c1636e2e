//! Options that several commands share, and that the supervisor hands on.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{ArgMatches, Args, builder::BoolishValueParser, error::ErrorKind, parser::ValueSource};
use durable_core::{error::Error, journal::means_months};
use durable_engine::serve::Options;
use durable_hosts::declarative::size;

use super::{LogFormat, duration};

/// Which database to use.
#[derive(Args, Clone)]
pub struct Database {
    /// A path, sqlite:PATH, postgres://…, mysql://… or mariadb://… [default: ./durable.db]
    #[arg(long, global = true, value_name = "URL", env = "DURABLE_DATABASE_URL", hide_env_values = true)]
    pub database: Option<String>,
}

impl Database {
    /// The URL that was given, or the default.
    pub fn url(&self) -> &str {
        self.database.as_deref().unwrap_or("./durable.db")
    }
}

/// Where the application's own tables are.
#[derive(Args, Clone)]
pub(super) struct InboxDatabase {
    /// The application's own database, when the journal is in another: it has an inbox, and the records of `once`
    #[arg(long, value_name = "URL", env = "DURABLE_INBOX_DATABASE_URL", hide_env_values = true)]
    pub inbox_database: Option<String>,
}

/// Which file defines commands and workflows.
#[derive(Args, Clone)]
pub(super) struct ConfigFile {
    /// The file of commands and workflows [default: ./durable.toml, if there is one]
    #[arg(long, value_name = "FILE", env = "DURABLE_CONFIG")]
    config: Option<PathBuf>,
}

/// Which programs in other languages have workflows and activities.
#[derive(Args, Clone)]
pub(super) struct AppCommands {
    /// A command that runs an app, such as 'python shop.py'. Repeat it for several
    #[arg(long = "app", value_name = "COMMAND", env = "DURABLE_APP", value_delimiter = '\n', value_parser = app)]
    pub apps: Vec<String>,
}

fn app(command: &str) -> Result<String, &'static str> {
    Some(command.trim().to_owned()).filter(|it| !it.is_empty()).ok_or("write a command, such as 'python shop.py'")
}

impl ConfigFile {
    pub const DEFAULT: &str = "durable.toml";

    /// Returns the file that was named, or else the default, whether or not it exists.
    pub fn named(self) -> PathBuf {
        self.config.unwrap_or_else(|| Self::DEFAULT.into())
    }

    /// The file to load, if any.
    pub fn path(self) -> Option<PathBuf> {
        (self.config.is_some() || Path::new(Self::DEFAULT).symlink_metadata().is_ok()).then(|| self.named())
    }
}

/// A worker's options.
#[derive(Args, Clone)]
#[command(next_help_heading = "Worker options")]
pub struct WorkerArgs {
    /// A direct URL of the same database, when --database leads through a pooler in transaction mode
    #[arg(long, value_name = "URL", env = "DURABLE_SESSION_DATABASE_URL", hide_env_values = true)]
    session_database: Option<String>,
    #[command(flatten)]
    inbox: InboxDatabase,
    /// Attempts at once in one worker [default: 32, of which 4 can be commands]
    #[arg(long, value_name = "N", env = "DURABLE_CONCURRENCY")]
    concurrency: Option<usize>,
    /// The memory that a worker gives to payloads and journals, and the most that one run can need [default: 320MiB]
    #[arg(long, value_name = "SIZE", env = "DURABLE_MEMORY_BUDGET", value_parser = size)]
    memory_budget: Option<u64>,
    /// Attempt only these activities, with commas between
    #[arg(long, value_name = "NAMES", env = "DURABLE_ONLY", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these activities to other hosts
    #[arg(long, value_name = "NAMES", env = "DURABLE_EXCEPT", value_delimiter = ',')]
    except: Vec<String>,
    /// What this host has, such as gpu, for the activities that require it; with commas between
    #[arg(long, value_name = "TAGS", env = "DURABLE_TAGS", value_delimiter = ',')]
    tags: Vec<String>,
    /// Run workflows' code in journal workers only, and send every step through the queues
    #[arg(long, env = "DURABLE_STRICT_ROLES", value_parser = BoolishValueParser::new())]
    strict_roles: bool,
    /// Delete runs once they have been over for this long [default: never]
    #[arg(long, value_name = "D", env = "DURABLE_PRUNE_OLDER_THAN", value_parser = duration)]
    prune_older_than: Option<Duration>,
    /// Delete what came before a live run last continued as new
    #[arg(long, env = "DURABLE_TRIM_CONTINUED", value_parser = BoolishValueParser::new())]
    trim_continued: bool,
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    apps: AppCommands,
    /// Run each pass on two copies of its workflow, and stall a run whose copies decide differently
    #[arg(long, env = "DURABLE_REPLAY_TWICE", value_parser = BoolishValueParser::new())]
    replay_twice: bool,
    /// Let a debugger stop an app for as long as it likes
    #[arg(long, hide = true, env = "DURABLE_DEBUGGERS", value_parser = BoolishValueParser::new())]
    debuggers: bool,
    /// The terminal that a debugger may use
    #[arg(long, hide = true, env = "DURABLE_TERMINAL")]
    terminal: Option<String>,
    /// The server frees the claims of a worker that is silent for this long
    #[arg(long, value_name = "D", env = "DURABLE_LEASE", default_value = "30s", value_parser = duration)]
    lease: Duration,
    /// A worker that is silent, stuck in a pass, or not started for this long is ended and replaced
    #[arg(long, value_name = "D", env = "DURABLE_HANG_TIMEOUT", default_value = "15s", value_parser = duration)]
    pub hang_timeout: Duration,
    /// How long an app has to start
    #[arg(long, value_name = "D", env = "DURABLE_START_TIMEOUT", default_value = "5m", value_parser = duration)]
    start_timeout: Duration,
    /// A message fails once this many workers have died holding it
    #[arg(long, value_name = "N", env = "DURABLE_MAX_DEATHS", default_value_t = defaults().max_deaths)]
    max_deaths: u32,
    /// A run stalls once one of its messages has been given back this often
    #[arg(long, value_name = "N", env = "DURABLE_MAX_GIVE_BACKS", default_value_t = defaults().max_give_backs)]
    max_give_backs: u32,
    /// How long a run of a workflow that was never registered waits before it fails
    #[arg(long, value_name = "D", env = "DURABLE_UNKNOWN_TYPE_GRACE", default_value = "0s", value_parser = duration)]
    unknown_type_grace: Duration,
    /// After this many messages, a worker drains and exits 0
    #[arg(long, value_name = "N", env = "DURABLE_MAX_TASKS")]
    max_tasks: Option<u64>,
    /// After this long, a worker drains and exits 0
    #[arg(long, value_name = "D", env = "DURABLE_TIME_LIMIT", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Leave the tables for `durable setup` to create and upgrade
    #[arg(long, env = "DURABLE_NO_SETUP", value_parser = BoolishValueParser::new())]
    no_setup: bool,
    /// Names this version of the code [default: a hash of the executable, and of apps' sources]
    #[arg(long, value_name = "ID", env = "DURABLE_BUILD")]
    build: Option<String>,
    /// How log lines are written; DURABLE_LOG picks which, as in `debug`
    #[arg(long, value_name = "FORMAT", env = "DURABLE_LOG_FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

impl WorkerArgs {
    pub(super) fn options(self, database: &str) -> Options {
        let defaults = Options::new(database);
        Options {
            session_database: self.session_database,
            inbox_database: self.inbox.inbox_database,
            trim_continued: self.trim_continued,
            memory_budget: self.memory_budget.unwrap_or(defaults.memory_budget),
            only: names(self.only),
            except: names(self.except),
            tags: names(self.tags),
            strict_roles: self.strict_roles,
            prune_older_than: self.prune_older_than,
            config: self.config.path(),
            apps: self.apps.apps,
            replay_twice: self.replay_twice,
            debuggers: self.debuggers,
            terminal: self.terminal,
            lease: self.lease,
            hang_timeout: self.hang_timeout,
            start_timeout: self.start_timeout,
            max_deaths: self.max_deaths,
            max_give_backs: self.max_give_backs,
            unknown_type_grace: self.unknown_type_grace,
            max_tasks: self.max_tasks,
            time_limit: self.time_limit,
            setup: !self.no_setup,
            build: self.build,
            ..self.concurrency.into_iter().fold(defaults, Options::concurrency)
        }
    }

    /// The file that a worker would load, if it is there.
    pub fn config(&self) -> PathBuf {
        self.config.clone().named()
    }

    /// The commands of `--app`.
    pub fn apps(&self) -> &[String] {
        &self.apps.apps
    }

    /// Whether a worker would have anything but its own program to run.
    pub fn names_work(&self) -> bool {
        !self.apps.apps.is_empty() || self.config.clone().path().is_some()
    }

    /// Checks the options as a worker would, so that a supervisor can refuse them before it spawns any worker.
    pub fn validate(&self) -> Result<(), Error> {
        self.clone().options("").validate()
    }

    /// Returns the children's options that were given on the command line as environment variables, which `ps` does not
    /// show.
    pub fn environment(matches: &ArgMatches) -> Vec<(OsString, OsString)> {
        let command = Database::augment_args(Self::augment_args(clap::Command::default()));
        #[cfg(feature = "web")]
        let command = super::UiArgs::augment_args(command);
        let given = |arg: &clap::Arg| {
            let id = arg.get_id().as_str();
            matches.value_source(id).filter(|source| *source == ValueSource::CommandLine)?;
            let between = arg.get_value_delimiter().unwrap_or(',').to_string();
            Some((arg.get_env()?.to_owned(), matches.get_raw(id)?.collect::<Vec<_>>().join(between.as_ref())))
        };
        command.get_arguments().filter_map(given).collect()
    }
}

/// Trims the names in a list and drops the empty ones, since people write spaces after commas, or an empty list.
fn names(list: Vec<String>) -> Vec<String> {
    list.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).map(String::from).collect()
}

fn defaults() -> Options {
    Options::new("")
}

/// Warns of each duration that means months but may have been meant as minutes, on the command line or in an option's
/// environment variable.
pub fn warn_of_months(matches: &ArgMatches) {
    let durations = matches.ids().filter(|id| matches!(matches.try_get_one::<Duration>(id.as_str()), Ok(Some(_))));
    for text in durations.filter_map(|id| matches.get_raw(id.as_str())).flatten() {
        if let Some(warning) = means_months(&text.to_string_lossy()) {
            tracing::warn!("{warning}");
        }
    }
    if let Some((_, matches)) = matches.subcommand() {
        warn_of_months(matches);
    }
}

/// Parses a command line, or exits. An invalid value is reported in one line, and a misplaced argument is not echoed if
/// it may hold a password.
pub fn parse_or_exit(command: clap::Command, args: Vec<OsString>) -> ArgMatches {
    command.try_get_matches_from(args).unwrap_or_else(|error| {
        let text = error.to_string();
        let line = text.lines().next().unwrap_or_default();
        if error.use_stderr() && line.contains("://") && line.contains('@') {
            eprintln!("error: a database URL is out of place: pass it as --database URL");
        } else if error.kind() == ErrorKind::ValueValidation {
            eprintln!("{line}");
        } else {
            error.exit();
        }
        std::process::exit(2)
    })
}
