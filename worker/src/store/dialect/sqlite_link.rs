//! The engine's own connections to SQLite. A call goes to a thread and back once, with all of its rows.
//!
//! sqlx's driver sends each row across on its own, and copies each value on the heap, while every other writer waits.
//! It serves for joining the application's transaction.

use std::{
    borrow::Cow,
    error::Error,
    ops::Range,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use futures_util::future::BoxFuture;
use rusqlite::{OpenFlags, Statement, config::DbConfig, types::ValueRef};
use sqlx::error::{DatabaseError, ErrorKind};

use crate::store::{
    link::{Columns, Driver, Output, Row},
    sql::{Arg, Sql, Value},
};

pub(super) struct Connection(Arc<Mutex<rusqlite::Connection>>);

impl Connection {
    pub async fn open(path: PathBuf, create: bool) -> sqlx::Result<Self> {
        on_a_thread(move || {
            let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
            let connection = rusqlite::Connection::open_with_flags(path, flags)?;
            connection.busy_timeout(Duration::from_secs(3))?;
            connection.set_prepared_statement_cache_capacity(100);
            // Otherwise a statement is planned afresh whenever certain of its arguments change.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
            Ok(Self(Arc::new(Mutex::new(connection))))
        })
        .await
    }
}

impl Driver for Connection {
    fn run(&mut self, sql: Sql, _: bool) -> BoxFuture<'_, sqlx::Result<Output>> {
        let connection = self.0.clone();
        Box::pin(on_a_thread(move || {
            let connection = connection.lock().unwrap_or_else(PoisonError::into_inner);
            let (mut output, mut args, before) = (Output::default(), sql.args.iter(), connection.total_changes());
            // The text is this crate's own, and has no semicolon but those between statements.
            for text in sql.text.split(';').map(str::trim).filter(|text| !text.is_empty()) {
                // A pragma takes effect as it is prepared, so one from the cache might take none.
                match text.starts_with("PRAGMA") {
                    true => execute(&mut connection.prepare(text)?, &mut args, &mut output.rows)?,
                    false => execute(&mut *connection.prepare_cached(text)?, &mut args, &mut output.rows)?,
                }
            }
            Ok(Output { changed: connection.total_changes() - before, ..output })
        }))
    }

    fn script(&mut self, text: String) -> BoxFuture<'_, sqlx::Result<Output>> {
        self.run(Sql::new(text), true)
    }
}

fn execute(
    statement: &mut Statement<'_>,
    args: &mut std::slice::Iter<'_, Arg>,
    rows: &mut Vec<Row>,
) -> rusqlite::Result<()> {
    for (index, arg) in (1..=statement.parameter_count()).zip(args) {
        match arg {
            Arg::One(Value::Int(number)) => statement.raw_bind_parameter(index, number)?,
            Arg::One(Value::Text(text)) => statement.raw_bind_parameter(index, text)?,
            Arg::One(Value::Key(key)) => statement.raw_bind_parameter(index, key)?,
            _ => statement.raw_bind_parameter(index, rusqlite::types::Null)?,
        }
    }
    let (columns, mut found) = (statement.column_count(), statement.raw_query());
    while let Some(row) = found.next()? {
        let mut packed = Packed { cells: Vec::with_capacity(columns), bytes: Vec::with_capacity(16 * columns) };
        for index in 0..columns {
            packed.cells.push(match row.get_ref(index)? {
                ValueRef::Integer(number) => Cell::Int(number),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                    packed.bytes.extend_from_slice(bytes);
                    Cell::Bytes(packed.bytes.len() - bytes.len()..packed.bytes.len())
                }
                ValueRef::Null | ValueRef::Real(_) => Cell::Null,
            });
        }
        rows.push(Row::new(packed));
    }
    Ok(())
}

async fn on_a_thread<T: Send + 'static>(
    call: impl FnOnce() -> rusqlite::Result<T> + Send + 'static,
) -> sqlx::Result<T> {
    let outcome = tokio::task::spawn_blocking(call).await.map_err(|_| sqlx::Error::WorkerCrashed)?;
    outcome.map_err(|error| {
        let code = error.sqlite_error().map_or(0, |error| error.extended_code);
        let message = if let rusqlite::Error::SqlInputError { msg, .. } = error { msg } else { error.to_string() };
        Refusal { code, message }.into()
    })
}

struct Packed {
    cells: Vec<Cell>,
    bytes: Vec<u8>,
}

enum Cell {
    Null,
    Int(i64),
    Bytes(Range<usize>),
}

impl Columns for Packed {
    fn int(&self, index: usize) -> sqlx::Result<Option<i64>> {
        Ok(if let Some(Cell::Int(number)) = self.cells.get(index) { Some(*number) } else { None })
    }

    fn bytes(&self, index: usize) -> sqlx::Result<Option<&[u8]>> {
        Ok(if let Some(Cell::Bytes(range)) = self.cells.get(index) { Some(&self.bytes[range.clone()]) } else { None })
    }
}

/// SQLite's error in sqlx's terms, so that both drivers' errors are judged alike.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Refusal {
    code: i32,
    message: String,
}

impl DatabaseError for Refusal {
    fn message(&self) -> &str {
        &self.message
    }

    fn code(&self) -> Option<Cow<'_, str>> {
        Some(self.code.to_string().into())
    }

    fn kind(&self) -> ErrorKind {
        ErrorKind::Other
    }

    fn as_error(&self) -> &(dyn Error + Send + Sync + 'static) {
        self
    }

    fn as_error_mut(&mut self) -> &mut (dyn Error + Send + Sync + 'static) {
        self
    }

    fn into_error(self: Box<Self>) -> Box<dyn Error + Send + Sync + 'static> {
        self
    }
}
