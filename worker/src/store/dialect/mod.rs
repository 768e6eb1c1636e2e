//! What differs between the databases: how a statement is spelled, and how locks and wake-ups work. No rule lives here.

#[cfg(feature = "mysql")]
mod mysql;
#[cfg(feature = "mysql")]
mod mysql_server;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "postgres")]
mod postgres_server;
#[cfg(feature = "sqlite")]
mod sqlite;
#[cfg(feature = "sqlite")]
mod sqlite_files;
#[cfg(feature = "sqlite")]
mod sqlite_joined;
#[cfg(feature = "sqlite")]
mod sqlite_link;
mod statements;

use std::{any::Any, path::Path, time::Duration};

use durable_protocol::Role;
use futures_util::future::BoxFuture;
use sqlx::error::DatabaseError;

use super::{
    Result, User,
    address::Address,
    link::{Link, Meaning},
    message::SessionId,
    schema::{Index, Table},
    sql::{Batch, Columns, Sql},
};
use crate::error::Error;

/// How a database spells statements. In them a batch is `b`, and the table that it reaches is `t`.
pub trait Dialect: Sync {
    /// The time, in milliseconds since 1970.
    fn now(&self) -> &'static str;

    /// A batch as a table, or else as the arguments of a statement that is written for one row.
    fn rows(&self, batch: Batch) -> Rows;
    /// A table under an alias, to be read through `index` whatever the statistics say.
    fn through(&self, index: &Index, alias: &str) -> String;

    /// The join that keeps its left side as the outer loop.
    fn ordered_join(&self) -> &'static str;

    /// The condition of a join that looks `inner` up for each `outer`.
    fn looks_up(&self, inner: &str, outer: &str) -> String {
        format!("{inner} = {outer}")
    }
    /// Keeps the rows that a query reads from being deleted.
    fn share_lock(&self) -> &'static str;

    /// Makes a query see the latest rows, in a transaction whose isolation is not ours to choose.
    fn latest(&self) -> &'static str {
        ""
    }

    /// Locks the rows of `t` that a query reads.
    fn lock(&self, locked: IfLocked) -> &'static str;

    /// The words before and after an insert that make it pass over rows whose key exists.
    fn insert_new(&self) -> (&'static str, &'static str);

    /// Sets `columns` as `table` has them, in the rows that it names. Only for a dialect that gives [`Rows::Table`].
    fn update(&self, index: &Index, table: Sql, columns: Columns) -> Sql {
        let set: Vec<_> = columns.iter().map(|(column, _)| format!("{column} = b.{column}")).collect();
        let update = Sql::new(format!("UPDATE {} SET {} FROM", self.through(index, "t"), set.join(", ")));
        update.then(table).text(format!("WHERE {}", matching(self, index, index.columns.len())))
    }
    /// Deletes the rows that `table` names; likewise.
    fn delete(&self, index: &Index, table: Sql) -> Sql {
        let delete = Sql::new(format!("DELETE FROM {} USING", self.through(index, "t")));
        delete.then(table).text(format!("WHERE {}", matching(self, index, index.columns.len())))
    }
    /// What comes before the table in a statement that deletes one row.
    fn delete_from(&self) -> &'static str {
        "DELETE FROM"
    }
    /// A sum, as a whole number.
    fn integer(&self, sum: &str) -> String {
        format!("CAST({sum} AS BIGINT)")
    }

    /// The tag of the outcome of `t.step`.
    fn outcome_tag(&self) -> &'static str {
        "'step:' || t.step"
    }
    /// Whether a join can read a range of an index.
    fn joins_on_ranges(&self) -> bool {
        true
    }
    /// One statement that applies `set` to the messages that `from` finds, and returns their keys, if there is one.
    fn update_returning(&self, set: Sql, from: Sql) -> Option<Sql>;

    /// Fewer statements that do the same as `writes`.
    fn merge(&self, writes: Vec<Sql>) -> Vec<Sql>;

    /// What joins queries whose rows are all wanted, in one round trip.
    fn union(&self) -> &'static str {
        "UNION ALL"
    }

    /// Creates what is missing of a table.
    fn create(&self, table: &Table) -> String;

    fn meaning(&self, error: &dyn DatabaseError) -> Meaning;
}

/// The two ways in which a statement gets a batch.
pub enum Rows {
    /// It joins this, which is called `b`.
    Table(Sql),
    /// It is written for one row, and runs for each.
    Each(Batch),
}

/// The condition on which `t` meets `b`.
fn matching(dialect: &(impl Dialect + ?Sized), index: &Index, keys: usize) -> String {
    let others: String = index.columns[1..keys].iter().map(|column| format!(" AND t.{column} = b.{column}")).collect();
    dialect.looks_up(&format!("t.{}", index.columns[0]), &format!("b.{}", index.columns[0])) + &others
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfLocked {
    Wait,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// A write that a crash of the database may lose.
    Unsynced,
    Synced,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Work,
    /// Direct, and creating the database if there is none.
    Setup,
}

/// A lock that this process holds outside the database, for as long as it keeps this.
pub type Held = Option<Box<dyn Any + Send + Sync>>;

/// A particular database, and how its connections, locks and wake-ups work.
pub(super) trait Backend: Send + Sync {
    fn connect(&self, purpose: Purpose) -> BoxFuture<'_, Result<Link<'static>>>;

    /// Waits for this process's turn to write, where the database has no fair queue of its own.
    fn gate(&self) -> BoxFuture<'_, Result<Held>> {
        Box::pin(async { Ok(None) })
    }

    fn begin(&self, access: Access, pooled: bool) -> String;

    fn commit(&self) -> &'static str {
        "COMMIT"
    }

    /// Begins a transaction that no other setup runs beside.
    fn begin_setup<'a>(&'a self, link: &'a mut Link<'static>) -> BoxFuture<'a, Result<()>>;

    /// Takes a session's lock on a connection of its own, unless it is held.
    fn lock_session(&self, id: SessionId) -> BoxFuture<'_, Result<Option<Box<dyn Presence>>>>;

    /// Every session, and whether its lock is free. This does not wait.
    fn probe<'a>(&'a self, link: &'a mut Link<'static>) -> BoxFuture<'a, Result<Vec<(SessionId, bool)>>>;

    /// Deletes a session's row while holding its lock. Returns false if the lock is held, or the row is gone.
    fn evict<'a>(&'a self, link: &'a mut Link<'static>, id: SessionId) -> BoxFuture<'a, Result<bool>>;

    /// A server has tools of its own for this.
    fn back_up<'a>(&'a self, _to: &'a Path) -> BoxFuture<'a, Result<()>> {
        let remedy = "use pg_dump, or mysqldump --single-transaction";
        Box::pin(async move { Err(Error::Config(format!("durable backup copies only SQLite databases: {remedy}"))) })
    }

    /// Rings the bell, or returns a statement that will.
    fn ring(&self, _role: Role) -> Option<String> {
        None
    }

    fn listen(&self, _role: Role) -> Option<Box<dyn Bell>> {
        None
    }
}

/// A session's lock.
pub(super) trait Presence: Send {
    /// Checks that the lock is still held, on a database that can be written.
    fn ping(&mut self) -> BoxFuture<'_, Result<()>>;

    /// How long the server had been up when the lock was taken; `None` if there is no server, and so no lease.
    fn server_uptime(&self) -> Option<Duration>;
}

pub(crate) trait Bell: Send {
    /// Waits for a ring. Dropping the future loses none.
    fn wait(&mut self) -> BoxFuture<'_, ()>;
}

/// A connection of the application's own, inside its transaction: sqlx's `SqliteConnection`, `PgConnection` or
/// `MySqlConnection`. See [`Start::within`](crate::Start::within).
pub trait Joinable: Send {
    #[doc(hidden)]
    fn lend(&mut self) -> Link<'_>;
}

pub(super) fn backend(address: Address, session: Option<Address>, user: User) -> Result<Box<dyn Backend>> {
    if session.as_ref().is_some_and(|session| std::mem::discriminant(session) != std::mem::discriminant(&address))
        || matches!(session, Some(Address::Sqlite(_)))
    {
        return Err(Error::Config(
            "--session-database must be a direct URL of the server that --database names".into(),
        ));
    }
    let (label, direct) = (address.label(), session.as_ref().unwrap_or(&address));
    match (&address, direct, user.lease()) {
        #[cfg(feature = "sqlite")]
        (Address::Sqlite(path), ..) => {
            Ok(Box::new(sqlite_files::Files::new(path, label, matches!(user, User::Worker { .. }))?))
        }
        #[cfg(feature = "postgres")]
        (Address::Postgres(url), Address::Postgres(session), lease) => {
            Ok(Box::new(postgres_server::Server::new((url, label), (session, direct.label()), lease)?))
        }
        #[cfg(feature = "mysql")]
        (Address::MySql(url), Address::MySql(session), lease) => {
            Ok(Box::new(mysql_server::Server::new((url, label), (session, direct.label()), lease)?))
        }
        _ => {
            Err(Error::Config(format!("this program was built without the durable-worker feature that {label} needs")))
        }
    }
}

/// A session's lock on a server, which frees it when the connection drops or idles for a lease.
#[cfg(any(feature = "postgres", feature = "mysql"))]
struct ServerLock {
    link: Link<'static>,
    label: std::sync::Arc<str>,
    /// Gives the connection's number on the server, and whether the server is read-only.
    ping: &'static str,
    connection: i64,
    uptime: Duration,
}

#[cfg(any(feature = "postgres", feature = "mysql"))]
impl Presence for ServerLock {
    fn ping(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            let mut row = self.link.ask(self.ping).await?;
            if row.get::<i64>()? != self.connection {
                return Err(behind_a_pooler(&self.label));
            }
            match row.get()? {
                true => Err(Error::Unavailable(format!("{} is read-only: waiting for a writable server", self.label))),
                false => Ok(()),
            }
        })
    }

    fn server_uptime(&self) -> Option<Duration> {
        Some(self.uptime)
    }
}

#[cfg(any(feature = "postgres", feature = "mysql"))]
fn behind_a_pooler(label: &str) -> Error {
    Error::Config(format!(
        "{label} is a pooler in transaction mode, which cannot hold a session's lock: \
         pass a direct URL of the server as --session-database"
    ))
}

/// How long a server lets a transaction sit idle, and a statement wait for a lock.
#[cfg(any(feature = "postgres", feature = "mysql"))]
fn patience(lease: Duration) -> (Duration, Duration) {
    (lease.min(Duration::from_secs(5)), lease.min(Duration::from_secs(3)))
}
