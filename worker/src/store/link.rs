//! One connection, whatever its driver, and the rows that it returns. Every call has a deadline.

use std::{
    borrow::Cow,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::BoxFuture};

use super::{
    Result,
    dialect::{Dialect, Held},
    sql::Sql,
};
use crate::{
    error::Error,
    journal::{Priority, RunKey, Seq, Step, Timestamp},
};

/// What sqlx's three connection types have in common here.
pub trait Driver: Send {
    /// Runs a statement. `cached` keeps it prepared on the server.
    fn run(&mut self, sql: Sql, cached: bool) -> BoxFuture<'_, sqlx::Result<Output>>;

    /// Runs statements that have no arguments, in one round trip.
    fn script(&mut self, text: String) -> BoxFuture<'_, sqlx::Result<Output>>;
    /// The same, and frees `gate` the moment that they have run.
    fn last(&mut self, text: String, gate: Held) -> BoxFuture<'_, sqlx::Result<Output>> {
        Box::pin(self.script(text).inspect(|_| drop(gate)))
    }
    /// The same, for statements that do not wait for the disk, and seldom for a lock.
    fn brief(&mut self, text: String) -> BoxFuture<'_, sqlx::Result<Output>> {
        self.script(text)
    }
}

#[derive(Default)]
pub struct Output {
    pub rows: Vec<Row>,
    pub changed: u64,
}

pub trait Columns: Send + Sync {
    fn int(&self, index: usize) -> sqlx::Result<Option<i64>>;
    fn bytes(&self, index: usize) -> sqlx::Result<Option<&[u8]>>;
}

/// A row, read from left to right.
pub struct Row {
    columns: Box<dyn Columns>,
    next: usize,
}

impl Row {
    pub fn new(columns: impl Columns + 'static) -> Self {
        Self { columns: Box::new(columns), next: 0 }
    }

    pub(super) fn get<T: FromColumn>(&mut self) -> Result<T> {
        let index = self.next;
        self.optional()?.ok_or_else(|| Error::Internal(format!("column {index} of a row is null or malformed")))
    }

    /// Text, without a copy of it.
    pub(super) fn text(&mut self) -> Result<Cow<'_, str>> {
        self.next += 1;
        let bytes = self.columns.bytes(self.next - 1).map_err(unreadable)?.unwrap_or_default();
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed))
    }

    pub(super) fn optional<T: FromColumn>(&mut self) -> Result<Option<T>> {
        self.next += 1;
        T::read(&*self.columns, self.next - 1).map_err(unreadable)
    }
}

fn unreadable(error: sqlx::Error) -> Error {
    Error::Internal(format!("cannot read a row: {error}"))
}

pub(super) trait FromColumn: Sized {
    fn read(columns: &dyn Columns, index: usize) -> sqlx::Result<Option<Self>>;
}

macro_rules! from_column {
    ($($type:ty => $getter:ident, $convert:expr;)+) => {$(
        impl FromColumn for $type {
            fn read(columns: &dyn Columns, index: usize) -> sqlx::Result<Option<Self>> {
                Ok(columns.$getter(index)?.and_then($convert))
            }
        }
    )+};
}

from_column! {
    i64 => int, Some;
    u32 => int, |n| Some(n.clamp(0, u32::MAX.into()) as u32);
    bool => int, |n| Some(n != 0);
    Priority => int, |n| Some(Priority::new(n as i32).unwrap_or_default());
    Seq => int, |n| Some(Seq(n));
    Step => int, |n| Some(Step(n));
    Timestamp => int, |n| Some(Timestamp(n));
    RunKey => bytes, |bytes| uuid::Uuid::from_slice(bytes).ok().map(RunKey);
    String => bytes, |bytes| Some(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), String::from));
}

enum Holding<'a> {
    Own(Box<dyn Driver>),
    Lent(&'a mut dyn Driver),
}

/// A connection. After an error or a cancelled call its state is unknown, and its owner must drop it.
pub struct Link<'a> {
    driver: Holding<'a>,
    pub(super) dialect: &'static dyn Dialect,
    /// Where it leads, without the password.
    label: Arc<str>,
    /// A pooler may be in between, so nothing can be left on the server from one transaction to the next.
    pub(super) pooled: bool,
    pub(super) deadline: Duration,
}

impl<'a> Link<'a> {
    pub(super) const DEADLINE: Duration = Duration::from_secs(10);

    pub(super) fn new(driver: impl Driver + 'static, dialect: &'static dyn Dialect, label: Arc<str>) -> Self {
        Self { driver: Holding::Own(Box::new(driver)), dialect, label, pooled: false, deadline: Self::DEADLINE }
    }

    /// The application's own connection. Its timeouts are the application's affair.
    pub(super) fn lent(driver: &'a mut dyn Driver, dialect: &'static dyn Dialect) -> Self {
        let label = "the application's transaction".into();
        Self { driver: Holding::Lent(driver), dialect, label, pooled: true, deadline: Duration::MAX }
    }

    pub(super) fn is_lent(&self) -> bool {
        matches!(self.driver, Holding::Lent(_))
    }

    pub(super) async fn fetch(&mut self, sql: Sql) -> Result<Vec<Row>> {
        let (cached, _timed) = (!self.pooled, Timed::new(&sql.text));
        Ok(self.call(|driver| driver.run(sql, cached)).await?.rows)
    }

    /// Reads each row of a query with `read`.
    pub(super) async fn map<T>(&mut self, sql: Sql, mut read: impl FnMut(&mut Row) -> Result<T>) -> Result<Vec<T>> {
        self.fetch(sql).await?.iter_mut().map(&mut read).collect()
    }

    /// Returns how many rows changed.
    pub(super) async fn execute(&mut self, sql: Sql) -> Result<u64> {
        let (cached, _timed) = (!self.pooled, Timed::new(&sql.text));
        Ok(self.call(|driver| driver.run(sql, cached)).await?.changed)
    }

    /// Runs writes that touch different rows, in as few round trips as the database allows.
    pub(super) async fn execute_all(&mut self, writes: Vec<Sql>) -> Result<()> {
        for sql in self.dialect.merge(writes) {
            self.execute(sql).await?;
        }
        Ok(())
    }

    pub(super) async fn script(&mut self, text: impl Into<String>) -> Result<Vec<Row>> {
        let text = text.into();
        let _timed = Timed::new(&text);
        Ok(self.call(|driver| driver.script(text)).await?.rows)
    }

    /// See [`Driver::last`].
    pub(super) async fn last(&mut self, text: &str, gate: Held) -> Result<()> {
        let (text, _timed) = (text.to_owned(), Timed::new(text));
        self.call(|driver| driver.last(text, gate)).await.map(drop)
    }

    /// See [`Driver::brief`].
    pub(super) async fn brief(&mut self, text: impl Into<String>) -> Result<Vec<Row>> {
        let text = text.into();
        let _timed = Timed::new(&text);
        Ok(self.call(|driver| driver.brief(text)).await?.rows)
    }

    /// The one row of a query that has no arguments.
    #[cfg(any(feature = "postgres", feature = "mysql"))]
    pub(super) async fn ask(&mut self, text: impl Into<String>) -> Result<Row> {
        self.script(text).await?.pop().ok_or_else(|| Error::Internal(format!("{}: a query gave no row", self.label)))
    }

    async fn call(
        &mut self,
        call: impl for<'c> FnOnce(&'c mut dyn Driver) -> BoxFuture<'c, sqlx::Result<Output>>,
    ) -> Result<Output> {
        let driver: &mut dyn Driver = match &mut self.driver {
            Holding::Own(driver) => &mut **driver,
            Holding::Lent(driver) => &mut **driver,
        };
        within(self.deadline, &self.label, call(driver))
            .await?
            .map_err(|error| explain(self.dialect, &self.label, &error))
    }
}

/// Logs a statement and how long it took, at the trace level. Its arguments are users' data, and are left out.
struct Timed(Option<(String, Instant)>);

impl Timed {
    fn new(statement: &str) -> Self {
        Self(tracing::enabled!(tracing::Level::TRACE).then(|| (statement.into(), Instant::now())))
    }
}

impl Drop for Timed {
    fn drop(&mut self) {
        if let Some((statement, began)) = &self.0 {
            tracing::trace!(micros = began.elapsed().as_micros() as u64, "{statement}");
        }
    }
}

pub(super) async fn within<T>(deadline: Duration, label: &str, call: impl Future<Output = T>) -> Result<T> {
    let silent = |_| Error::Unavailable(format!("{label} gave no answer in {}", humantime::format_duration(deadline)));
    tokio::time::timeout(deadline, call).await.map_err(silent)
}

/// What an error from the database means for the caller.
pub enum Meaning {
    /// It may pass: a lock wait, a deadlock, a lost connection, a busy, read-only or full database.
    Passing,
    NoTables,
    /// With the remedy.
    Misconfigured(&'static str),
    Other,
}

pub(super) fn explain(dialect: &dyn Dialect, label: &str, error: &sqlx::Error) -> Error {
    const TLS: &str = "check the URL's TLS options and the server's certificate";
    let (meaning, cause) = match error {
        sqlx::Error::Database(error) => (dialect.meaning(&**error), error.message().to_owned()),
        // This is how rustls reports a certificate that it refuses.
        sqlx::Error::Io(io) if io.kind() == std::io::ErrorKind::InvalidData => {
            (Meaning::Misconfigured(TLS), io.to_string())
        }
        sqlx::Error::Io(io) => (Meaning::Passing, io.to_string()),
        sqlx::Error::Tls(error) => (Meaning::Misconfigured(TLS), error.to_string()),
        sqlx::Error::Configuration(error) => (Meaning::Misconfigured("check the URL"), error.to_string()),
        sqlx::Error::Protocol(_) | sqlx::Error::WorkerCrashed => (Meaning::Passing, error.to_string()),
        _ => (Meaning::Other, error.to_string()),
    };
    match meaning {
        Meaning::Passing => Error::Unavailable(format!("{label} is unavailable: {cause}")),
        Meaning::NoTables => no_tables(label),
        Meaning::Misconfigured(remedy) => Error::Config(format!("cannot use {label}: {cause}: {remedy}")),
        Meaning::Other => Error::Internal(format!("{label}: {cause}")),
    }
}

pub(super) fn no_tables(label: &str) -> Error {
    Error::Config(format!("no durable tables in {label}: run durable setup"))
}

/// Implements [`Driver`] for one of sqlx's servers, given how it prepares and binds.
#[cfg(any(feature = "postgres", feature = "mysql"))]
macro_rules! driver {
    ($connection:ty, $row:ty, $query:path) => {
        impl $crate::store::link::Driver for $connection {
            fn run(&mut self, sql: Sql, cached: bool) -> BoxFuture<'_, sqlx::Result<$crate::store::link::Output>> {
                collect(sqlx::Executor::fetch_many(self, $query(sql).persistent(cached)))
            }

            fn script(&mut self, text: String) -> BoxFuture<'_, sqlx::Result<$crate::store::link::Output>> {
                collect(sqlx::Executor::fetch_many(self, sqlx::raw_sql(sqlx::AssertSqlSafe(text))))
            }
        }

        $crate::store::link::results!($connection, $row);
    };
}

/// Implements [`Columns`] for one of sqlx's rows, and defines `collect` to gather them.
macro_rules! results {
    ($connection:ty, $row:ty) => {
        impl $crate::store::link::Columns for $row {
            fn int(&self, index: usize) -> sqlx::Result<Option<i64>> {
                sqlx::Row::try_get_unchecked(self, index)
            }

            fn bytes(&self, index: usize) -> sqlx::Result<Option<&[u8]>> {
                sqlx::Row::try_get_unchecked(self, index)
            }
        }

        type Done = <<$connection as sqlx::Connection>::Database as sqlx::Database>::QueryResult;

        fn collect(
            mut results: futures_util::stream::BoxStream<'_, sqlx::Result<sqlx::Either<Done, $row>>>,
        ) -> BoxFuture<'_, sqlx::Result<$crate::store::link::Output>> {
            Box::pin(async move {
                let mut output = $crate::store::link::Output::default();
                while let Some(result) = futures_util::TryStreamExt::try_next(&mut results).await? {
                    match result {
                        sqlx::Either::Left(done) => output.changed += done.rows_affected(),
                        sqlx::Either::Right(row) => output.rows.push($crate::store::link::Row::new(row)),
                    }
                }
                Ok(output)
            })
        }
    };
}

#[cfg(any(feature = "postgres", feature = "mysql"))]
pub(super) use driver;
pub(super) use results;
