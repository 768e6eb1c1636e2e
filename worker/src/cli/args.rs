//! Options that several commands share, and that the supervisor hands on.

use std::{ffi::OsString, time::Duration};

use clap::{ArgMatches, Args, builder::BoolishValueParser, error::ErrorKind, parser::ValueSource};

use super::LogFormat;
use crate::serve::Options;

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

/// A worker's options.
#[derive(Args, Clone)]
#[command(next_help_heading = "Worker options")]
pub struct WorkerArgs {
    /// A direct URL of the same database, when --database leads through a pooler in transaction mode
    #[arg(long, value_name = "URL", env = "DURABLE_SESSION_DATABASE_URL", hide_env_values = true)]
    session_database: Option<String>,
    /// Attempts at once in one worker
    #[arg(long, value_name = "N", env = "DURABLE_CONCURRENCY", default_value_t = defaults().concurrency)]
    concurrency: usize,
    /// The server frees the claims of a worker that is silent for this long
    #[arg(long, value_name = "D", env = "DURABLE_LEASE", default_value = "30s", value_parser = duration)]
    lease: Duration,
    /// A worker that is silent, stuck in a pass, or not started for this long is ended and replaced
    #[arg(long, value_name = "D", env = "DURABLE_HANG_TIMEOUT", default_value = "15s", value_parser = duration)]
    pub hang_timeout: Duration,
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
    /// Names this version of the code [default: a hash of the executable]
    #[arg(long, value_name = "ID", env = "DURABLE_BUILD")]
    build: Option<String>,
    /// How log lines are written; DURABLE_LOG picks which, as in `debug`
    #[arg(long, value_name = "FORMAT", env = "DURABLE_LOG_FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

impl WorkerArgs {
    pub(super) fn options(self, database: &str) -> Options {
        Options {
            session_database: self.session_database,
            concurrency: self.concurrency,
            lease: self.lease,
            hang_timeout: self.hang_timeout,
            max_deaths: self.max_deaths,
            max_give_backs: self.max_give_backs,
            unknown_type_grace: self.unknown_type_grace,
            max_tasks: self.max_tasks,
            time_limit: self.time_limit,
            setup: !self.no_setup,
            build: self.build,
            ..Options::new(database)
        }
    }

    /// Checks what a worker would, for a supervisor to refuse before it spawns any.
    pub fn validate(&self) -> Result<(), crate::Error> {
        self.clone().options("").validate()
    }

    /// The worker's options that were on a command line, as environment variables, which `ps` does not show.
    pub fn environment(matches: &ArgMatches) -> Vec<(OsString, OsString)> {
        let command = Database::augment_args(Self::augment_args(clap::Command::default()));
        let given = |arg: &clap::Arg| {
            let id = arg.get_id().as_str();
            matches.value_source(id).filter(|source| *source == ValueSource::CommandLine)?;
            Some((arg.get_env()?.to_owned(), matches.get_raw(id)?.next_back()?.to_owned()))
        };
        command.get_arguments().filter_map(given).collect()
    }
}

fn defaults() -> Options {
    Options::new("")
}

/// Reads `500ms`, `8s` or `2h 30m`; a bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match seconds.or_else(|| humantime::parse_duration(text).ok()) {
        Some(duration) if duration.as_secs() < 1 << 34 => Ok(duration),
        Some(_) => Err("that is over 500 years".into()),
        None => Err("write a duration such as 500ms, 8s or 2h 30m".into()),
    }
}

/// Parses a command line. A value that is wrong gets one line, and an argument that is out of place is not repeated
/// if it may hold a password.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_people_write_them() {
        let read = |text| duration(text).map(|duration| duration.as_millis()).ok();
        assert_eq!(["500ms", "8s", "2h 30m", "3", "0.25"].map(read), [500, 8000, 9_000_000, 3000, 250].map(Some));
        assert_eq!(["", "-1", "soon", "1e300", "NaN", "9999y"].map(read), [None; 6]);
    }
}
