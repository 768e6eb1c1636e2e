//! Records what each transaction did, as triggers on the tables saw it. None of it relies on the engine's own reports.

use std::sync::{Arc, Mutex};

use durable_core::journal::{Entry, Event, RunKey, Seq, Step, Timestamp};
use rusqlite::functions::{Context, FunctionFlags};
use uuid::Uuid;

use crate::db::backend::SessionId;

#[derive(Clone, Debug)]
pub enum Fact {
    Created {
        run: RunKey,
        id: String,
        parent: Option<(RunKey, Step)>,
    },
    Appended {
        run: RunKey,
        entry: Entry,
    },
    Stalled {
        run: RunKey,
        cause: String,
    },
    Pruned {
        run: RunKey,
    },
    /// A message was claimed. If the token is 0, the message instead went back to its queue from this session.
    Stamped {
        run: RunKey,
        step: Step,
        queue: String,
        /// The name of the message's workflow or activity.
        name: String,
        lane: String,
        session: SessionId,
        token: i64,
    },
    /// A message was deleted while it had this session and token.
    Acked {
        run: RunKey,
        step: Step,
        queue: String,
        session: SessionId,
        token: i64,
    },
    /// Items were added to a run's stream. `last` is the number of the last item.
    Streamed {
        run: RunKey,
        last: i64,
        step: Step,
        restarts: bool,
        items: String,
    },
    /// A queue setting of this kind and name was added.
    Posted(String, String),
    Lifted(String, String),
    Opened(SessionId),
    Ended(SessionId),
}

pub trait Witness: Send + Sync {
    fn committed(&self, by: &str, facts: &[Fact]);

    /// Reports the facts that a crash has undone.
    fn lost(&self, facts: Vec<Fact>);
}

type Read = fn(&Context<'_>) -> rusqlite::Result<Fact>;

/// When each fact arises, the columns that it is read from, and how.
const TRIGGERS: [(&str, &str, Read); 12] = [
    ("INSERT ON durable_runs", "NEW.run_key, NEW.id, NEW.parent_key, NEW.parent_step", |row| {
        let parent = row.get::<Option<[u8; 16]>>(2)?.map(|key| RunKey(Uuid::from_bytes(key)));
        Ok(Fact::Created { run: run(row)?, id: row.get(1)?, parent: parent.zip(Some(Step(row.get(3)?))) })
    }),
    ("INSERT ON durable_events", "NEW.run_key, NEW.seq, NEW.recorded_at, NEW.type, NEW.body", |row| {
        let event = Event::decode_briefly(&row.get::<String>(3)?, &row.get::<String>(4)?).unwrap();
        Ok(Fact::Appended { run: run(row)?, entry: Entry { seq: Seq(row.get(1)?), at: Timestamp(row.get(2)?), event } })
    }),
    (
        "UPDATE ON durable_runs WHEN NEW.status = 'stalled' AND NEW.error <> OLD.error",
        "NEW.run_key, NEW.error",
        |row| Ok(Fact::Stalled { run: run(row)?, cause: row.get(1)? }),
    ),
    ("DELETE ON durable_runs", "OLD.run_key", |row| Ok(Fact::Pruned { run: run(row)? })),
    (
        "UPDATE OF token ON durable_queue WHEN NEW.token <> OLD.token",
        "NEW.run_key, NEW.step, NEW.queue_name, MAX(NEW.session_id, OLD.session_id), NEW.token, NEW.name, NEW.lane",
        stamped,
    ),
    (
        "INSERT ON durable_queue WHEN NEW.token <> 0",
        "NEW.run_key, NEW.step, NEW.queue_name, NEW.session_id, NEW.token, NEW.name, NEW.lane",
        stamped,
    ),
    ("DELETE ON durable_queue", "OLD.run_key, OLD.step, OLD.queue_name, OLD.session_id, OLD.token", |row| {
        let (step, session) = (Step(row.get(1)?), SessionId(row.get(3)?));
        Ok(Fact::Acked { run: run(row)?, step, queue: row.get(2)?, session, token: row.get(4)? })
    }),
    ("INSERT ON durable_streams", "NEW.run_key, NEW.seq, NEW.step, NEW.restarts_as > 0, NEW.body", |row| {
        Ok(Fact::Streamed {
            run: run(row)?,
            last: row.get(1)?,
            step: Step(row.get(2)?),
            restarts: row.get(3)?,
            items: row.get(4)?,
        })
    }),
    ("INSERT ON durable_notices", "NEW.kind, NEW.name", |row| Ok(Fact::Posted(row.get(0)?, row.get(1)?))),
    ("DELETE ON durable_notices", "OLD.kind, OLD.name", |row| Ok(Fact::Lifted(row.get(0)?, row.get(1)?))),
    ("INSERT ON durable_workers", "NEW.id", |row| Ok(Fact::Opened(SessionId(row.get(0)?)))),
    ("DELETE ON durable_workers", "OLD.id", |row| Ok(Fact::Ended(SessionId(row.get(0)?)))),
];

fn stamped(row: &Context<'_>) -> rusqlite::Result<Fact> {
    let (step, session) = (Step(row.get(1)?), SessionId(row.get(3)?));
    let (queue, name, lane) = (row.get(2)?, row.get(5)?, row.get(6)?);
    Ok(Fact::Stamped { run: run(row)?, step, queue, name, lane, session, token: row.get(4)? })
}

fn run(row: &Context<'_>) -> rusqlite::Result<RunKey> {
    Ok(RunKey(Uuid::from_bytes(row.get(0)?)))
}

/// Installs the triggers that add a connection's writes to `facts`.
pub(super) fn watch(connection: &rusqlite::Connection, facts: Arc<Mutex<Vec<Fact>>>) -> rusqlite::Result<()> {
    for (number, (when, columns, read)) in TRIGGERS.into_iter().enumerate() {
        let (name, facts) = (format!("fact_{number}"), facts.clone());
        connection.create_scalar_function(&*name, -1, FunctionFlags::SQLITE_UTF8, move |row| {
            facts.lock().unwrap().push(read(row)?);
            Ok(0)
        })?;
        connection
            .execute_batch(&format!("CREATE TEMP TRIGGER {name} AFTER {when} BEGIN SELECT {name}({columns}); END"))?;
    }
    Ok(())
}
