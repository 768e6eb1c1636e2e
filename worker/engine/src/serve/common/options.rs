//! A worker's settings.

use std::{fmt, path::PathBuf, time::Duration};

use durable_core::{error::Error, journal::check_id, timings::START_TIMEOUT};
use durable_protocol::Role;

/// The settings of a worker that runs inside a service. A URL alone converts into `Options` with every default.
///
/// ```
/// let options = durable_worker::Options::new("postgres://db/shop").concurrency(8).no_setup();
/// ```
#[derive(Clone)]
#[deny(missing_docs)]
pub struct Options {
    #[doc(hidden)]
    pub database: String,
    #[doc(hidden)]
    pub session_database: Option<String>,
    #[doc(hidden)]
    pub inbox_database: Option<String>,
    #[doc(hidden)]
    pub role: Option<Role>,
    #[doc(hidden)]
    pub strict_roles: bool,
    #[doc(hidden)]
    pub concurrency: usize,
    #[doc(hidden)]
    pub command_concurrency: usize,
    #[doc(hidden)]
    pub memory_budget: u64,
    #[doc(hidden)]
    pub only: Vec<String>,
    #[doc(hidden)]
    pub except: Vec<String>,
    #[doc(hidden)]
    pub tags: Vec<String>,
    #[doc(hidden)]
    pub prune_older_than: Option<Duration>,
    #[doc(hidden)]
    pub trim_continued: bool,
    #[doc(hidden)]
    pub config: Option<PathBuf>,
    #[doc(hidden)]
    pub apps: Vec<String>,
    #[doc(hidden)]
    pub replay_twice: bool,
    #[doc(hidden)]
    pub debuggers: bool,
    #[doc(hidden)]
    pub terminal: Option<String>,
    #[doc(hidden)]
    pub lease: Duration,
    #[doc(hidden)]
    pub hang_timeout: Duration,
    #[doc(hidden)]
    pub start_timeout: Duration,
    #[doc(hidden)]
    pub max_deaths: u32,
    #[doc(hidden)]
    pub max_give_backs: u32,
    #[doc(hidden)]
    pub unknown_type_grace: Duration,
    #[doc(hidden)]
    pub max_tasks: Option<u64>,
    #[doc(hidden)]
    pub time_limit: Option<Duration>,
    #[doc(hidden)]
    pub setup: bool,
    #[doc(hidden)]
    pub build: Option<String>,
}

#[deny(missing_docs)]
impl Options {
    /// Returns the default options, which are those of `durable worker`.
    pub fn new(database: impl Into<String>) -> Self {
        Self {
            database: database.into(),
            session_database: None,
            inbox_database: None,
            role: None,
            strict_roles: false,
            concurrency: 32,
            command_concurrency: 4,
            memory_budget: 320 << 20,
            only: Vec::new(),
            except: Vec::new(),
            tags: Vec::new(),
            prune_older_than: None,
            trim_continued: false,
            config: None,
            apps: Vec::new(),
            replay_twice: false,
            debuggers: false,
            terminal: None,
            lease: Duration::from_secs(30),
            hang_timeout: Duration::from_secs(15),
            start_timeout: START_TIMEOUT,
            max_deaths: 10,
            max_give_backs: 120,
            unknown_type_grace: Duration::ZERO,
            max_tasks: None,
            time_limit: None,
            setup: true,
            build: None,
        }
    }

    /// Sets a direct URL of the same database. Use this when the main URL leads through a pooler in transaction mode.
    pub fn session_database(self, url: impl Into<String>) -> Self {
        Self { session_database: Some(url.into()), ..self }
    }

    /// Names the application's own database, when the journal is in another. The worker drains the inbox there too, and
    /// prunes the records of [`once`](crate::Attempt::once) there.
    pub fn inbox_database(self, url: impl Into<String>) -> Self {
        Self { inbox_database: Some(url.into()), ..self }
    }

    /// Serves only resumes and timers, as `--role=journal` does.
    pub fn journal_role(self) -> Self {
        Self { role: Some(Role::Journal), ..self }
    }

    /// Serves only activities, as `--role=activity` does.
    pub fn activity_role(self) -> Self {
        Self { role: Some(Role::Activity), ..self }
    }

    /// Sends every step through the queues. Without this, a worker usually continues a run itself after an attempt,
    /// which is called eager execution.
    pub fn strict_roles(self) -> Self {
        Self { strict_roles: true, ..self }
    }

    /// Sets how many attempts run at once. The default is 32, of which 4 can be commands.
    pub fn concurrency(self, concurrency: usize) -> Self {
        Self { concurrency, command_concurrency: concurrency, ..self }
    }

    /// Sets how many bytes the worker gives to payloads and journals. The default is 320 MiB, and the minimum is 16
    /// MiB. Large messages wait for room in this budget. A run that alone would need more than the budget stalls.
    pub fn memory_budget(self, bytes: u64) -> Self {
        Self { memory_budget: bytes, ..self }
    }

    /// Attempts only these activities.
    pub fn only(self, activities: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { only: activities.into_iter().map(Into::into).collect(), ..self }
    }

    /// Leaves these activities to other workers.
    pub fn except(self, activities: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { except: activities.into_iter().map(Into::into).collect(), ..self }
    }

    /// Says what this host has, for activities that [require](durable_core::Activity::requires) it.
    pub fn tags(self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { tags: tags.into_iter().map(Into::into).collect(), ..self }
    }

    /// Deletes runs once they have been over for this long, as `durable prune` does. By default none is ever deleted.
    pub fn prune_older_than(self, age: Duration) -> Self {
        Self { prune_older_than: Some(age), ..self }
    }

    /// Deletes what came before a live run last continued as new, as `durable prune --trim-continued` does.
    pub fn trim_continued(self) -> Self {
        Self { trim_continued: true, ..self }
    }

    /// Adds the commands and workflows of a `durable.toml`.
    pub fn config(self, file: impl Into<PathBuf>) -> Self {
        Self { config: Some(file.into()), ..self }
    }

    /// Sets how long the worker can be silent before the server frees its claims.
    pub fn lease(self, lease: Duration) -> Self {
        Self { lease, ..self }
    }

    /// Leaves the tables for `durable setup` to create and upgrade.
    pub fn no_setup(self) -> Self {
        Self { setup: false, ..self }
    }

    /// Names this version of the code, in place of a hash of the executable.
    pub fn build(self, build: impl Into<String>) -> Self {
        Self { build: Some(build.into()), ..self }
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), Error> {
        let mistake = if !(1..=100_000).contains(&self.concurrency) {
            "--concurrency must be from 1 to 100000"
        } else if self.memory_budget < 16 << 20 {
            "--memory-budget must be at least 16MiB"
        } else if !(1..=86_400).contains(&self.lease.as_secs()) {
            "--lease must be from 1s to 24h"
        } else if self.hang_timeout < Duration::from_millis(100) {
            "--hang-timeout must be at least 100ms"
        } else if self.prune_older_than.is_some_and(|age| age.as_secs() == 0) {
            "--prune-older-than must be at least 1s: leave it out to keep every run"
        } else if self.build.as_ref().is_some_and(|build| check_id("build", build).is_err()) {
            "--build must be plain text of 1 to 200 bytes"
        } else if self.max_deaths == 0 || self.max_give_backs == 0 || self.max_tasks == Some(0) {
            "--max-deaths, --max-give-backs and --max-tasks must be at least 1"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(mistake.into()))
    }

    /// The number of deaths at which a message becomes a poison message, which is half of `max_deaths`. A worker holds
    /// one poison message at a time, so only the message that causes the deaths reaches the maximum.
    pub(crate) fn poison_at(&self) -> u32 {
        (self.max_deaths / 2).max(1)
    }

    #[doc(hidden)]
    pub fn serves(&self, role: Role) -> bool {
        self.role.is_none_or(|own| own == role)
    }

    pub(crate) fn role_name(&self) -> &'static str {
        self.role.map_or("all", Role::as_str)
    }
}

impl From<&str> for Options {
    fn from(database: &str) -> Self {
        Self::new(database)
    }
}

impl From<&String> for Options {
    fn from(database: &String) -> Self {
        Self::new(database)
    }
}

impl From<String> for Options {
    fn from(database: String) -> Self {
        Self::new(database)
    }
}

/// The URLs are left out, since they may hold passwords.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("role", &self.role)
            .field("concurrency", &self.concurrency)
            .finish_non_exhaustive()
    }
}
