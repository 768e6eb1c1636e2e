//! The tables, and the migrations that create them. A migration only adds, and can be run again after dying half-way.

use super::{
    Result, Store,
    dialect::{Dialect, Purpose},
    link::no_tables,
    sql::{
        Kind::{self, Int, Key, Name, Tag, Text},
        Sql,
    },
};
use crate::error::Error;

/// The statements that bring the schema to each version, with the oldest version whose release can use the result.
const MIGRATIONS: &[(Statements, i64)] = &[(first_tables, 1)];
const VERSION: i64 = MIGRATIONS.len() as i64;

type Statements = fn(&dyn Dialect) -> Vec<String>;

fn first_tables(dialect: &dyn Dialect) -> Vec<String> {
    [RUNS, EVENTS, QUEUE, WORKERS, TYPES, ANSWERS, TALLIES].iter().map(|table| dialect.create(table)).collect()
}

pub struct Table {
    pub name: &'static str,
    columns: &'static [(&'static str, Kind, &'static str)],
    /// The primary key comes first.
    pub indexes: &'static [Index],
    /// Its rows live for moments.
    pub churns: bool,
}

#[derive(Clone, Copy)]
pub struct Index {
    pub table: &'static str,
    pub name: &'static str,
    pub role: Role,
    pub columns: &'static [&'static str],
    /// A column that is mostly null; where the database can, those rows are left out.
    sparse: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Primary,
    Unique,
    Lookup,
}

const REQUIRED: &str = "NOT NULL";
const ZERO: &str = "NOT NULL DEFAULT 0";
const EMPTY: &str = "NOT NULL DEFAULT ''";
const OPTIONAL: &str = "";

pub(super) const RUN_BY_KEY: Index = Index::new("durable_runs", "durable_runs_key", Role::Primary, &["run_key"]);
pub(super) const RUN_BY_ID: Index = Index::new("durable_runs", "durable_runs_id", Role::Unique, &["id"]);
pub(super) const RUNS_BY_STATUS: Index =
    Index::new("durable_runs", "durable_runs_status", Role::Lookup, &["status", "run_key"]);
pub(super) const RUNS_BY_PARENT: Index =
    Index::new("durable_runs", "durable_runs_parent", Role::Lookup, &["parent_key", "parent_step"])
        .sparse("parent_key");
pub(super) const RUNS: Table = Table {
    name: "durable_runs",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("id", Name, REQUIRED),
        ("workflow", Name, REQUIRED),
        ("status", Name, REQUIRED),
        ("format", Int, REQUIRED),
        ("last_seq", Int, REQUIRED),
        ("consumed_seq", Int, REQUIRED),
        ("began_seq", Int, REQUIRED),
        ("journal_bytes", Int, REQUIRED),
        ("resume_id", Int, REQUIRED),
        ("has_children", Int, REQUIRED),
        ("awaited_signals", Text, REQUIRED),
        ("stalled_steps", Text, REQUIRED),
        ("error", Text, REQUIRED),
        ("trace", Name, REQUIRED),
        ("parent_key", Key, OPTIONAL),
        ("parent_step", Int, REQUIRED),
        ("on_parent_close", Name, REQUIRED),
        ("created_at", Int, REQUIRED),
        ("updated_at", Int, REQUIRED),
    ],
    indexes: &[RUN_BY_KEY, RUN_BY_ID, RUNS_BY_STATUS, RUNS_BY_PARENT],
    churns: false,
};

pub(super) const EVENT_BY_SEQ: Index =
    Index::new("durable_events", "durable_events_key", Role::Primary, &["run_key", "seq"]);
pub(super) const EVENT_BY_ONCE: Index =
    Index::new("durable_events", "durable_events_once", Role::Unique, &["run_key", "once"]).sparse("once");
pub(super) const EVENTS: Table = Table {
    name: "durable_events",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("seq", Int, REQUIRED),
        ("type", Name, REQUIRED),
        ("once", Tag, OPTIONAL),
        ("recorded_at", Int, REQUIRED),
        ("encoding", Name, "NOT NULL DEFAULT 'json'"),
        ("body", Text, REQUIRED),
    ],
    indexes: &[EVENT_BY_SEQ, EVENT_BY_ONCE],
    churns: false,
};

pub(super) const MESSAGE_BY_KEY: Index =
    Index::new("durable_queue", "durable_queue_key", Role::Primary, &["run_key", "step", "id"]);
/// Finds the due messages of a lane, whose session is 0, and the messages that a session holds.
pub(super) const MESSAGES_BY_LANE: Index =
    Index::new("durable_queue", "durable_queue_lane", Role::Lookup, &["session_id", "queue_name", "lane", "due_at"]);
pub(super) const QUEUE: Table = Table {
    name: "durable_queue",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("step", Int, REQUIRED),
        ("id", Int, REQUIRED),
        ("queue_name", Name, REQUIRED),
        ("lane", Name, REQUIRED),
        ("name", Name, REQUIRED),
        ("due_at", Int, REQUIRED),
        ("format", Int, REQUIRED),
        ("session_id", Int, ZERO),
        ("token", Int, ZERO),
        ("failures", Int, ZERO),
        ("interruptions", Int, ZERO),
        ("deaths", Int, ZERO),
        ("give_backs", Int, ZERO),
        ("started", Int, ZERO),
        ("refused_by", Name, EMPTY),
        ("last_error", Text, OPTIONAL),
        ("checkpoint", Text, OPTIONAL),
        ("first_outcome", Int, OPTIONAL),
        ("body", Text, REQUIRED),
    ],
    indexes: &[MESSAGE_BY_KEY, MESSAGES_BY_LANE],
    churns: true,
};

pub(super) const WORKERS: Table = Table {
    name: "durable_workers",
    columns: &[
        ("id", Int, REQUIRED),
        ("host", Name, REQUIRED),
        ("pid", Int, REQUIRED),
        ("role", Name, REQUIRED),
        ("build", Name, REQUIRED),
        ("serves", Text, REQUIRED),
        ("draining", Int, ZERO),
        ("on_trial", Int, ZERO),
        ("started_at", Int, REQUIRED),
    ],
    indexes: &[Index::new("durable_workers", "durable_workers_key", Role::Primary, &["id"])],
    churns: false,
};

pub(super) const TYPE_BY_NAME: Index = Index::new("durable_types", "durable_types_key", Role::Primary, &["name"]);
/// Every workflow that a worker has ever registered.
pub(super) const TYPES: Table =
    Table { name: "durable_types", columns: &[("name", Name, REQUIRED)], indexes: &[TYPE_BY_NAME], churns: false };

/// Answers to queries, until their callers fetch them.
pub(super) const ANSWERS: Table = Table {
    name: "durable_answers",
    columns: &[("id", Int, REQUIRED), ("expires_at", Int, REQUIRED), ("body", Text, REQUIRED)],
    indexes: &[Index::new("durable_answers", "durable_answers_key", Role::Primary, &["id"])],
    churns: true,
};

pub(super) const TALLY_BY_ID: Index = Index::new("durable_tallies", "durable_tallies_key", Role::Primary, &["id"]);
/// Changes to the counts of runs and timers.
pub(super) const TALLIES: Table = Table {
    name: "durable_tallies",
    columns: &[
        ("id", Int, REQUIRED),
        ("runs_running", Int, REQUIRED),
        ("runs_stalled", Int, REQUIRED),
        ("runs_completed", Int, REQUIRED),
        ("runs_failed", Int, REQUIRED),
        ("runs_cancelled", Int, REQUIRED),
        ("runs_terminated", Int, REQUIRED),
        ("timers", Int, REQUIRED),
    ],
    indexes: &[TALLY_BY_ID],
    churns: true,
};

const SCHEMA: Table = Table {
    name: "durable_schema",
    columns: &[("version", Int, REQUIRED), ("oldest_usable_by", Int, REQUIRED)],
    indexes: &[Index::new("durable_schema", "durable_schema_key", Role::Primary, &["version"])],
    churns: false,
};

const LATEST: &str = "SELECT version, oldest_usable_by FROM durable_schema ORDER BY version DESC LIMIT 1";

impl Store {
    /// Checks that the tables exist, in a version that this release can use.
    pub async fn check_schema(&self) -> Result<()> {
        let (label, mut tx) = (self.label(), self.read().await?);
        let latest = tx.map(Sql::new(LATEST), |row| Ok((row.get::<i64>()?, row.get::<i64>()?))).await?.pop();
        match tx.done(latest).await? {
            None => Err(no_tables(label)),
            Some((version, _)) if version < VERSION => Err(Error::Config(format!(
                "the tables in {label} are at version {version} of {VERSION}: run durable setup"
            ))),
            Some((version, oldest)) if oldest > VERSION => Err(Error::Config(format!(
                "the tables in {label} are at version {version}, which this release cannot use: upgrade this program"
            ))),
            Some(_) => Ok(()),
        }
    }

    /// Creates or upgrades the tables. Where they are up to date this only reads, and so needs no right to do more.
    pub async fn setup(&self) -> Result<()> {
        match self.check_schema().await {
            Err(Error::Config(_)) => {}
            checked => return checked,
        }
        let mut link = self.connect(Purpose::Setup).await?;
        let gate = self.gate().await?;
        self.backend.begin_setup(&mut link).await?;
        let dialect = link.dialect;
        link.script(dialect.create(&SCHEMA)).await?;
        let done: i64 = link.script(LATEST).await?.pop().map_or(Ok(0), |mut row| row.get())?;
        for (version, (statements, oldest)) in (1i64..).zip(MIGRATIONS).filter(|(version, _)| *version > done) {
            for statement in statements(dialect) {
                link.script(statement).await?;
            }
            link.script(format!("INSERT INTO durable_schema VALUES ({version}, {oldest})")).await?;
        }
        link.script(self.backend.commit()).await?;
        drop(gate);
        self.check_schema().await
    }
}

impl Table {
    pub fn columns(&self, type_of: impl Fn(Kind) -> &'static str) -> String {
        let column = |&(name, kind, rule): &(&str, Kind, &str)| format!("{name} {} {rule}", type_of(kind));
        self.columns.iter().map(column).collect::<Vec<_>>().join(", ")
    }
}

impl Index {
    const fn new(table: &'static str, name: &'static str, role: Role, columns: &'static [&'static str]) -> Self {
        Self { table, name, role, columns, sparse: None }
    }

    const fn sparse(self, column: &'static str) -> Self {
        Self { sparse: Some(column), ..self }
    }

    /// The same, with a condition that a lookup's first column is not null.
    #[cfg(feature = "postgres")]
    pub fn guarded(self) -> Self {
        if self.role == Role::Lookup { self.sparse(self.columns[0]) } else { self }
    }

    /// The statement that creates it, where indexes are created on their own.
    pub fn create(&self) -> String {
        let (Self { name, table, .. }, columns) = (self, self.columns.join(", "));
        let unique = if self.role == Role::Lookup { "" } else { "UNIQUE" };
        let filter = self.sparse.map(|column| format!("WHERE {column} IS NOT NULL")).unwrap_or_default();
        format!("CREATE {unique} INDEX IF NOT EXISTS {name} ON {table} ({columns}) {filter};")
    }
}
