//! One connection, whatever its driver. Every call has a deadline.

use std::{sync::Arc, time::Duration};

use durable_core::error::Error;
use futures_util::future::BoxFuture;
use tokio::{sync::watch, time::Instant};

use super::{
    dialect::Dialect,
    driver::{Driver, Output},
    errors::{LENT, explain},
    pipeline::{Call, Pipeline},
    row::Row,
    sql::Sql,
};
use crate::Result;

/// The application's own `sqlx::Transaction`, of sqlx 0.9. See `Start::within`.
///
/// A bare connection will not do: it would commit each statement on its own, and a crash could leave half a run.
#[deny(missing_docs)]
pub trait Joinable: Send {
    #[doc(hidden)]
    fn lend(&mut self) -> DbConnection<'_>;
}

/// A future that opens a connection to replace a dead one.
pub(super) type Reconnect = BoxFuture<'static, Result<DbConnection<'static>>>;

enum Holding<'a> {
    Own(Box<dyn Driver>),
    Lent(&'a mut dyn Driver),
}

/// A connection. After an error or a cancelled call its state is unknown, and its owner must drop it.
pub struct DbConnection<'a> {
    driver: Holding<'a>,
    pub(crate) dialect: &'static dyn Dialect,
    /// The database's address, without the password.
    label: Arc<str>,
    /// Whether a pooler may be in between. If so, no state can be left on the server from one transaction to the next.
    pub(crate) pooled: bool,
    pub(crate) deadline: Duration,
    /// The most bytes that the server accepts in one statement. It drops a connection that sends more, often silently.
    pub(crate) max_bytes: usize,
    /// A replacement for a connection that has been idle. If the next statement finds it dead, that statement is
    /// resent.
    pub(crate) reconnect: Option<Reconnect>,
    /// The index of the listed host that is in use, and that of this connection's host. Once they differ, calls fail
    /// without waiting for a silent server.
    pub(super) picked: Option<(watch::Receiver<usize>, usize)>,
    pub(super) pipeline: Pipeline,
    /// Whether the connection is in a transaction that the store will end, so writes can wait for the next round trip.
    pub(super) in_own_transaction: bool,
}

impl<'a> DbConnection<'a> {
    pub(crate) const DEADLINE: Duration = Duration::from_secs(10);

    pub(crate) fn new(driver: impl Driver + 'static, dialect: &'static dyn Dialect, label: Arc<str>) -> Self {
        Self::on(Holding::Own(Box::new(driver)), dialect, label)
    }

    /// Wraps the application's own connection. It has no deadline, since its timeouts are up to the application.
    pub(crate) fn lent(driver: &'a mut dyn Driver, dialect: &'static dyn Dialect) -> Self {
        let conn = Self::on(Holding::Lent(driver), dialect, LENT.into());
        Self { pooled: true, deadline: Duration::MAX, ..conn }
    }

    fn on(driver: Holding<'a>, dialect: &'static dyn Dialect, label: Arc<str>) -> Self {
        Self {
            driver,
            dialect,
            label,
            pooled: false,
            deadline: Self::DEADLINE,
            max_bytes: usize::MAX,
            reconnect: None,
            picked: None,
            pipeline: Pipeline::default(),
            in_own_transaction: false,
        }
    }

    #[cfg(any(feature = "postgres", feature = "mysql"))]
    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    pub(crate) fn is_lent(&self) -> bool {
        matches!(self.driver, Holding::Lent(_))
    }

    pub(crate) async fn fetch(&mut self, sql: Sql) -> Result<Vec<Row>> {
        let ticket = self.queue(sql);
        self.rows(ticket).await
    }

    /// Runs a query by itself. In a script, PostgreSQL would give its bytes as text.
    pub(crate) async fn fetch_alone(&mut self, sql: Sql) -> Result<Vec<Row>> {
        self.flush().await?;
        self.fetch(sql).await
    }

    pub(crate) async fn map<T>(&mut self, sql: Sql, mut read: impl FnMut(&mut Row) -> Result<T>) -> Result<Vec<T>> {
        self.fetch(sql).await?.iter_mut().map(&mut read).collect()
    }

    /// Returns how many rows changed.
    pub(crate) fn execute(&mut self, sql: Sql) -> BoxFuture<'_, Result<u64>> {
        Box::pin(async move {
            self.flush().await?;
            Ok(self.run(sql).await?.changed)
        })
    }

    async fn run(&mut self, sql: Sql) -> Result<Output> {
        let (cached, _timed) = (!self.pooled, Timed::new(&sql.text));
        if self.max_bytes != usize::MAX && sql.bytes() > self.max_bytes {
            let (label, bytes) = (&self.label, sql.bytes());
            return Err(Error::TooLarge(format!(
                "{label} cannot store that: a statement of {bytes} bytes is over its max_allowed_packet: raise that to 16M"
            )));
        }
        self.call_or_redial(move |driver| driver.run(sql, cached)).await
    }

    /// Runs writes that touch different rows. In the store's own transaction they are sent with the next round trip, so
    /// their error may come from the commit.
    pub(crate) async fn execute_all(&mut self, writes: Vec<Sql>) -> Result<()> {
        for sql in self.dialect.merge(writes) {
            if self.in_own_transaction {
                self.pipeline.add(Call::Run(sql));
            } else {
                self.execute(sql).await?;
            }
        }
        Ok(())
    }

    pub(crate) fn script(&mut self, text: impl Into<String>) -> BoxFuture<'_, Result<Vec<Row>>> {
        let text = text.into();
        Box::pin(async move {
            self.flush().await?;
            Ok(self.send_script(text.clone(), &text).await?.rows)
        })
    }

    /// Sends a script, and logs it as `shown`.
    pub(super) async fn send_script(&mut self, text: String, shown: &str) -> Result<Output> {
        let _timed = Timed::new(shown);
        self.call_or_redial(move |driver| driver.script(text)).await
    }

    /// Sends one call in a round trip of its own.
    pub(super) async fn send(&mut self, call: Call) -> Result<Output> {
        match call {
            Call::Run(sql) => self.run(sql).await,
            Call::Quick(text, _writer_lock) => {
                let _timed = Timed::new(&text);
                self.call_or_redial(move |driver| driver.quick_script(text)).await
            }
            Call::Last(text, writer_lock) => {
                let _timed = Timed::new(&text);
                self.call(|driver| driver.last(text, writer_lock)).await
            }
        }
    }

    /// Returns the one row of a query that has no arguments.
    #[cfg(any(feature = "postgres", feature = "mysql"))]
    pub(crate) async fn ask(&mut self, text: impl Into<String>) -> Result<Row> {
        self.script(text).await?.pop().ok_or_else(|| Error::Internal(format!("{}: a query gave no row", self.label)))
    }

    /// Makes a call, and repeats it on a new connection if an idle one turns out to be dead. That is safe, since a
    /// client's first statement goes by itself, and only reads or begins a transaction.
    async fn call_or_redial(
        &mut self,
        call: impl Clone + for<'c> FnOnce(&'c mut dyn Driver) -> BoxFuture<'c, sqlx::Result<Output>>,
    ) -> Result<Output> {
        if let Some(connect) = self.reconnect.take() {
            let began = Instant::now();
            match self.call(call.clone()).await {
                Err(Error::Unavailable(_)) if began.elapsed() < self.deadline => {}
                outcome => return outcome,
            }
            let new = within(Self::DEADLINE, &self.label, connect).await??;
            if let Holding::Own(driver) = new.driver {
                (self.driver, self.label, self.max_bytes) = (Holding::Own(driver), new.label, new.max_bytes);
                (self.picked, self.pipeline.prepared) = (new.picked, new.pipeline.prepared);
            }
        }
        self.call(call).await
    }

    async fn call(
        &mut self,
        call: impl for<'c> FnOnce(&'c mut dyn Driver) -> BoxFuture<'c, sqlx::Result<Output>>,
    ) -> Result<Output> {
        let driver: &mut dyn Driver = match &mut self.driver {
            Holding::Own(driver) => &mut **driver,
            Holding::Lent(driver) => &mut **driver,
        };
        let replaced = async {
            let (in_use, own) = self.picked.as_mut()?;
            in_use.wait_for(|in_use| in_use != own).await.ok().map(drop)
        };
        tokio::select! {
            biased;
            Some(()) = replaced => Err(Error::Unavailable(format!("another server has replaced {}", self.label))),
            output = within(self.deadline, &self.label, call(driver)) => {
                output?.map_err(|error| explain(self.dialect, &self.label, &error))
            }
        }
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

pub(crate) async fn within<T>(deadline: Duration, label: &str, call: impl Future<Output = T>) -> Result<T> {
    let silent = |_| Error::Unavailable(format!("{label} gave no answer in {}", humantime::format_duration(deadline)));
    tokio::time::timeout(deadline, call).await.map_err(silent)
}
