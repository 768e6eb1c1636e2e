//! What differs between the databases: how a statement is spelled, and how locks and wake-ups work. No rule lives here.

mod backend;
#[cfg(any(feature = "postgres", feature = "mysql"))]
mod hosts;
#[cfg(feature = "mysql")]
mod mysql;
#[cfg(feature = "mysql")]
mod mysql_host;
#[cfg(feature = "mysql")]
mod mysql_server;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "postgres")]
mod postgres_host;
#[cfg(feature = "postgres")]
mod postgres_server;
#[cfg(any(feature = "postgres", feature = "mysql"))]
mod server;
#[cfg(feature = "sqlite")]
mod sqlite;
#[cfg(feature = "sqlite")]
mod sqlite_files;
#[cfg(feature = "sqlite")]
mod sqlite_joined;
#[cfg(feature = "sqlite")]
mod sqlite_link;
mod statements;

use std::sync::Arc;

use sqlx::error::DatabaseError;

pub(super) use self::backend::{Access, Backend, Held, Presence, Purpose};
pub(crate) use self::backend::{Bell, Caution};
use super::{
    Result, User,
    address::{Address, Family},
    link::Link,
    meaning::Meaning,
    schema::{Index, Table},
    sql::{Batch, Columns, Kind, Sql},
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

    /// The tag of the outcome of the step in a column.
    fn outcome_tag(&self, step: &str) -> String {
        format!("'step:' || {step}")
    }
    /// Makes a query fail at once if a row that it looks for is locked, or is being inserted. Not every database shows that.
    fn fail_if_locked(&self) -> Option<&'static str> {
        None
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

    /// What tells this server from the others that have the same data, with a name for people before the first space.
    fn server_name(&self) -> &'static str {
        "''"
    }

    fn column_type(&self, kind: Kind) -> &'static str;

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

/// The application's own `sqlx::Transaction`, of sqlx 0.9. See [`Start::within`](crate::Start::within).
///
/// A bare connection will not do: it would commit each statement on its own, and a crash could leave half a run.
pub trait Joinable: Send {
    #[doc(hidden)]
    fn lend(&mut self) -> Link<'_>;
}

pub(super) fn backend(address: Address, session: Option<Address>, user: User) -> Result<Arc<dyn Backend>> {
    let family = |address: &Address| if let Address::Server(url) = address { Some(url.family) } else { None };
    if session.as_ref().is_some_and(|session| family(session).is_none() || family(session) != family(&address)) {
        return Err(Error::Config(
            "--session-database must be a direct URL of the server that --database names".into(),
        ));
    }
    let label = address.label();
    match (&address, session.as_ref().unwrap_or(&address), family(&address)) {
        #[cfg(feature = "sqlite")]
        (Address::Sqlite(path), ..) => {
            Ok(Arc::new(sqlite_files::Files::new(path, label, matches!(user, User::Worker { .. }))?))
        }
        #[cfg(feature = "postgres")]
        (Address::Server(work), Address::Server(direct), Some(Family::Postgres)) => {
            Ok(Arc::new(postgres_server::Server::new(work, direct, user.lease())?))
        }
        #[cfg(feature = "mysql")]
        (Address::Server(work), Address::Server(direct), Some(Family::MySql)) => {
            Ok(Arc::new(mysql_server::Server::new(work, direct, user.lease())?))
        }
        _ => {
            Err(Error::Config(format!("this program was built without the durable-worker feature that {label} needs")))
        }
    }
}
