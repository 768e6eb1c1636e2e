//! The tables and their indexes, each as it was first created. To change a table, add a migration: do not edit it here.

mod optional;
mod view;

pub(crate) use self::optional::*;
pub(crate) use self::view::REPLACES_A_RUN;
pub(super) use self::view::run_status;
use super::sql::Kind::{self, Int, Key, Name, Tag, Text};

pub(super) const TABLES_1: [Table; 13] = [
    RUNS,
    EVENTS,
    QUEUE,
    WORKERS,
    TYPES,
    ANSWERS,
    COUNTERS,
    QUEUE_SETTINGS,
    LIMITS,
    PERMITS,
    GATES,
    SCHEDULES,
    REMNANTS,
];

pub(super) const TABLES_2: [Table; 13] =
    [STRAGGLERS, RECEIPTS, HOME, INBOX, DRAINS, ONCE, FEEDS, STREAMS, LABELS, BLOBS, CHUNKS, SECRETS, TRIMS];
/// The tables that an application's own database can have without the rest.
pub(super) const APPLICATION_TABLES: [Table; 2] = [INBOX, ONCE];
pub(super) const COLUMNS_2: [(&str, Column); 6] = [
    (WORKERS.name, ("lease_ms", Int, ZERO)),
    (WORKERS.name, ("trouble", Text, OPTIONAL)),
    (WORKERS.name, ("declares", Text, OPTIONAL)),
    (RUNS.name, ("first_timer_at", Int, ZERO)),
    (RUNS.name, ("compensation", Text, OPTIONAL)),
    (RUNS.name, ("setback", Text, OPTIONAL)),
];

pub(super) const TABLES_3: [Table; 3] = [LOGS, DELTAS, ACTIONS];
pub(super) const COLUMNS_3: [(&str, Column); 8] = [
    (QUEUE.name, ("uncounted", Int, ZERO)),
    (RUNS.name, ("unread_signals", Text, OPTIONAL)),
    (RUNS.name, ("seed", Name, EMPTY)),
    (RUNS.name, ("is_job", Int, ZERO)),
    (RUNS.name, ("debouncing", Text, OPTIONAL)),
    (RUNS.name, ("hint_chars", Int, ZERO)),
    (TYPES.name, ("policy", Text, OPTIONAL)),
    (SCHEDULES.name, ("at_run_time", Int, ZERO)),
];
/// The inbox's columns of version 3, which an application's own database needs too.
pub(super) const INBOX_COLUMNS_3: [Column; 13] = [
    ("hints", Text, OPTIONAL),
    ("use_existing", Int, OPTIONAL),
    ("signal_name", Text, OPTIONAL),
    ("signal_payload", Text, OPTIONAL),
    ("signal_hints", Text, OPTIONAL),
    ("activity", Text, OPTIONAL),
    ("debounce", Text, OPTIONAL),
    ("debounce_max", Text, OPTIONAL),
    ("cron", Text, OPTIONAL),
    ("every", Text, OPTIONAL),
    ("timezone", Text, OPTIONAL),
    ("overlap", Text, OPTIONAL),
    ("catch_up", Text, OPTIONAL),
];

/// A column's name, kind and constraint.
pub(super) type Column = (&'static str, Kind, &'static str);

pub struct Table {
    pub name: &'static str,
    pub(super) columns: &'static [Column],
    /// The table's indexes, with the primary key first.
    pub indexes: &'static [Index],
    /// Whether the table's rows are short-lived.
    pub churns: bool,
}

#[derive(Clone, Copy)]
pub struct Index {
    pub table: &'static str,
    pub name: &'static str,
    pub kind: IndexKind,
    pub columns: &'static [&'static str],
    /// A column that is mostly null. Where the database can, the index leaves out the rows in which it is null.
    sparse: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexKind {
    Primary,
    Unique,
    Lookup,
}

const REQUIRED: &str = "NOT NULL";
const ZERO: &str = "NOT NULL DEFAULT 0";
const EMPTY: &str = "NOT NULL DEFAULT ''";
const OPTIONAL: &str = "";

pub(crate) const RUN_BY_KEY: Index = Index::new("durable_runs", "durable_runs_key", IndexKind::Primary, &["run_key"]);
pub(crate) const RUN_BY_ID: Index = Index::new("durable_runs", "durable_runs_id", IndexKind::Unique, &["id"]);
pub(crate) const RUNS_BY_STATUS: Index =
    Index::new("durable_runs", "durable_runs_status", IndexKind::Lookup, &["status", "run_key"]);
pub(crate) const RUNS_BY_PARENT: Index =
    Index::new("durable_runs", "durable_runs_parent", IndexKind::Lookup, &["parent_key", "parent_step"])
        .sparse("parent_key");
pub(crate) const RUNS: Table = Table {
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
        ("priority", Int, REQUIRED),
        ("parent_key", Key, OPTIONAL),
        ("parent_step", Int, REQUIRED),
        ("on_parent_close", Name, REQUIRED),
        ("created_at", Int, REQUIRED),
        ("updated_at", Int, REQUIRED),
    ],
    indexes: &[RUN_BY_KEY, RUN_BY_ID, RUNS_BY_STATUS, RUNS_BY_PARENT],
    churns: false,
};

pub(crate) const EVENT_BY_SEQ: Index =
    Index::new("durable_events", "durable_events_key", IndexKind::Primary, &["run_key", "seq"]);
pub(crate) const EVENT_BY_ONCE: Index =
    Index::new("durable_events", "durable_events_once", IndexKind::Unique, &["run_key", "once"]).sparse("once");
pub(crate) const EVENTS: Table = Table {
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

pub(crate) const MESSAGE_BY_KEY: Index =
    Index::new("durable_queue", "durable_queue_key", IndexKind::Primary, &["run_key", "step", "id"]);
/// Finds the due messages of a lane, whose session is 0, and the messages that a session holds.
pub(crate) const MESSAGES_BY_LANE: Index = Index::new(
    "durable_queue",
    "durable_queue_lane",
    IndexKind::Lookup,
    &["session_id", "queue_name", "lane", "due_at"],
);
pub(crate) const QUEUE: Table = Table {
    name: "durable_queue",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("step", Int, REQUIRED),
        ("id", Int, REQUIRED),
        ("queue_name", Name, REQUIRED),
        ("lane", Name, REQUIRED),
        ("name", Name, REQUIRED),
        ("limit_key", Name, EMPTY),
        ("due_at", Int, REQUIRED),
        ("format", Int, REQUIRED),
        ("session_id", Int, ZERO),
        ("token", Int, ZERO),
        ("taken_at", Int, ZERO),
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
    indexes: &[Index::new("durable_workers", "durable_workers_key", IndexKind::Primary, &["id"])],
    churns: false,
};

pub(crate) const TYPE_BY_NAME: Index = Index::new("durable_types", "durable_types_key", IndexKind::Primary, &["name"]);
/// Every workflow and activity that a worker has ever registered.
pub(crate) const TYPES: Table =
    Table { name: "durable_types", columns: &[("name", Name, REQUIRED)], indexes: &[TYPE_BY_NAME], churns: false };

/// Answers to queries, until their callers fetch them.
pub(crate) const ANSWERS: Table = Table {
    name: "durable_answers",
    columns: &[("id", Int, REQUIRED), ("expires_at", Int, REQUIRED), ("body", Text, REQUIRED)],
    indexes: &[Index::new("durable_answers", "durable_answers_key", IndexKind::Primary, &["id"])],
    churns: true,
};

pub(crate) const COUNTERS_BY_ID: Index =
    Index::new("durable_tallies", "durable_tallies_key", IndexKind::Primary, &["id"]);
/// Changes to the counts of runs and timers. A release that folds these rows drops any column that it does not know, so
/// a new count needs a new table.
pub(crate) const COUNTERS: Table = Table {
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
        ("completions", Int, ZERO),
        ("failures", Int, ZERO),
        ("counted_at", Int, ZERO),
    ],
    indexes: &[COUNTERS_BY_ID],
    churns: true,
};

pub(crate) const QUEUE_SETTING_BY_NAME: Index =
    Index::new("durable_notices", "durable_notices_key", IndexKind::Primary, &["kind", "name"]);

/// The queue settings: pauses, and whatever else every worker must heed before it claims.
pub(crate) const QUEUE_SETTINGS: Table = Table {
    name: "durable_notices",
    columns: &[("kind", Name, REQUIRED), ("name", Name, REQUIRED), ("id", Int, REQUIRED), ("posted_at", Int, REQUIRED)],
    indexes: &[QUEUE_SETTING_BY_NAME],
    churns: false,
};

pub(crate) const LIMIT_BY_NAME: Index =
    Index::new("durable_limits", "durable_limits_key", IndexKind::Primary, &["name"]);

pub(crate) const LIMITS: Table = Table {
    name: "durable_limits",
    columns: &[("name", Name, REQUIRED), ("definition", Text, REQUIRED)],
    indexes: &[LIMIT_BY_NAME],
    churns: false,
};

pub(crate) const PERMIT_BY_BUCKET: Index =
    Index::new("durable_permits", "durable_permits_key", IndexKind::Primary, &["limit_name", "bucket", "id"]);
/// Finds the permits that a session has, and those that have expired, whose session is 0.
pub(crate) const PERMITS_BY_SESSION: Index =
    Index::new("durable_permits", "durable_permits_session", IndexKind::Lookup, &["session_id", "expires_at"]);

pub(crate) const PERMITS: Table = Table {
    name: "durable_permits",
    columns: &[
        ("limit_name", Name, REQUIRED),
        ("bucket", Name, REQUIRED),
        ("id", Int, REQUIRED),
        ("session_id", Int, REQUIRED),
        ("token", Int, REQUIRED),
        ("linger_ms", Int, REQUIRED),
        ("expires_at", Int, REQUIRED),
    ],
    indexes: &[PERMIT_BY_BUCKET, PERMITS_BY_SESSION],
    churns: true,
};

pub(crate) const GATE_BY_KEY: Index =
    Index::new("durable_gates", "durable_gates_key", IndexKind::Primary, &["limit_key", "lane"]);
pub(crate) const GATES_BY_TIME: Index =
    Index::new("durable_gates", "durable_gates_time", IndexKind::Lookup, &["lane", "due_at"]);

/// The limit keys that have attempts parked, waiting for room.
pub(crate) const GATES: Table = Table {
    name: "durable_gates",
    columns: &[("limit_key", Name, REQUIRED), ("lane", Name, REQUIRED), ("due_at", Int, REQUIRED)],
    indexes: &[GATE_BY_KEY, GATES_BY_TIME],
    churns: true,
};

pub(crate) const SCHEDULE_BY_NAME: Index =
    Index::new("durable_schedules", "durable_schedules_key", IndexKind::Primary, &["name"]);

/// Version 3 adds this index.
pub(crate) const SCHEDULES_BY_TIME: Index =
    Index::new("durable_schedules", "durable_schedules_time", IndexKind::Lookup, &["at_run_time", "next_at"]);

pub(crate) const SCHEDULES: Table = Table {
    name: "durable_schedules",
    columns: &[
        ("name", Name, REQUIRED),
        ("next_at", Int, REQUIRED),
        ("last_at", Int, REQUIRED),
        ("definition", Text, REQUIRED),
    ],
    indexes: &[SCHEDULE_BY_NAME],
    churns: false,
};

pub(crate) const REMNANT_BY_KEY: Index =
    Index::new("durable_remnants", "durable_remnants_key", IndexKind::Primary, &["run_key"]);

/// Runs that have been pruned, and still have events to delete.
pub(crate) const REMNANTS: Table = Table {
    name: "durable_remnants",
    columns: &[("run_key", Key, REQUIRED), ("last_seq", Int, REQUIRED), ("event_bytes", Int, REQUIRED)],
    indexes: &[REMNANT_BY_KEY],
    churns: true,
};

pub(crate) const STRAGGLER_BY_KEY: Index = Index::new(
    "durable_stragglers",
    "durable_stragglers_key",
    IndexKind::Primary,
    &["run_key", "step", "token", "session_id"],
);
pub(crate) const STRAGGLERS_BY_SESSION: Index =
    Index::new("durable_stragglers", "durable_stragglers_session", IndexKind::Lookup, &["session_id"]);

/// Attempts that have lost their messages, and may still be running.
pub(crate) const STRAGGLERS: Table = Table {
    name: "durable_stragglers",
    columns: &[
        ("run_key", Key, REQUIRED),
        ("step", Int, REQUIRED),
        ("token", Int, REQUIRED),
        ("session_id", Int, REQUIRED),
        ("over_at", Int, REQUIRED),
        ("name", Name, REQUIRED),
        ("since_at", Int, REQUIRED),
    ],
    indexes: &[STRAGGLER_BY_KEY, STRAGGLERS_BY_SESSION],
    churns: true,
};

pub(crate) const RECEIPT_BY_ID: Index =
    Index::new("durable_receipts", "durable_receipts_key", IndexKind::Primary, &["id"]);

/// Clients' calls that have taken effect lately.
pub(crate) const RECEIPTS: Table =
    Table { name: "durable_receipts", columns: &[("id", Key, REQUIRED)], indexes: &[RECEIPT_BY_ID], churns: true };

/// The one server that sessions are on.
pub(super) const HOME: Table = Table {
    name: "durable_home",
    columns: &[("id", Int, REQUIRED), ("server", Name, REQUIRED), ("renewed_at", Int, REQUIRED)],
    indexes: &[Index::new("durable_home", "durable_home_key", IndexKind::Primary, &["id"])],
    churns: false,
};

pub(super) const SCHEMA: Table = Table {
    name: "durable_schema",
    columns: &[("version", Int, REQUIRED), ("oldest_usable_by", Int, REQUIRED)],
    indexes: &[Index::new("durable_schema", "durable_schema_key", IndexKind::Primary, &["version"])],
    churns: false,
};

impl Table {
    pub fn columns(&self, type_of: impl Fn(Kind) -> &'static str) -> String {
        let column = |&(name, kind, rule): &(&str, Kind, &str)| format!("{name} {} {rule}", type_of(kind));
        self.columns.iter().map(column).collect::<Vec<_>>().join(", ")
    }
}

impl Index {
    const fn new(table: &'static str, name: &'static str, kind: IndexKind, columns: &'static [&'static str]) -> Self {
        Self { table, name, kind, columns, sparse: None }
    }

    const fn sparse(self, column: &'static str) -> Self {
        Self { sparse: Some(column), ..self }
    }

    /// Returns this index, made partial on its first column not being null if it is a lookup index.
    #[cfg(feature = "postgres")]
    pub fn guarded(self) -> Self {
        if self.kind == IndexKind::Lookup { self.sparse(self.columns[0]) } else { self }
    }

    /// Returns the statement that creates this index, for databases that create indexes apart from their tables.
    pub fn create(&self) -> String {
        let (Self { name, table, .. }, columns) = (self, self.columns.join(", "));
        let unique = if self.kind == IndexKind::Lookup { "" } else { "UNIQUE" };
        let filter = self.sparse.map(|column| format!("WHERE {column} IS NOT NULL")).unwrap_or_default();
        format!("CREATE {unique} INDEX IF NOT EXISTS {name} ON {table} ({columns}) {filter};")
    }
}
