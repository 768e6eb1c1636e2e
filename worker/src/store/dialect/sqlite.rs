//! How SQLite spells statements. It has one writer at a time, so it needs no row locks.

use futures_util::future::BoxFuture;
use sqlx::{
    AssertSqlSafe, SqliteConnection,
    error::DatabaseError,
    query::Query,
    sqlite::{SqliteArguments, SqliteRow},
};

use super::{Dialect, IfLocked, Joinable, assignments, matching};
use crate::store::{
    link::{Link, Meaning, driver},
    schema::{Index, Table},
    sql::{Arg, Batch, Kind, Sql, Value},
};

pub(super) struct Sqlite;

impl Dialect for Sqlite {
    fn now(&self) -> &'static str {
        "CAST(round(unixepoch('subsec') * 1000) AS INTEGER)"
    }

    fn rows(&self, batch: Batch) -> Sql {
        let column = |(index, (name, kind)): (usize, &(&str, Kind))| match kind {
            Kind::Key => format!("unhex(nullif(value ->> {index}, '')) AS {name}"),
            Kind::Tag => format!("nullif(value ->> {index}, '') AS {name}"),
            Kind::Int | Kind::Name | Kind::Text => format!("value ->> {index} AS {name}"),
        };
        let columns: Vec<_> = batch.columns.iter().enumerate().map(column).collect();
        Sql::new(format!("(SELECT {} FROM jsonb_each(?)) b", columns.join(", "))).bind(batch.to_json())
    }

    fn through(&self, index: &Index, alias: &str) -> String {
        format!("{} AS {alias} INDEXED BY {}", index.table, index.name)
    }

    fn ordered_join(&self) -> &'static str {
        "CROSS JOIN"
    }

    fn share_lock(&self) -> &'static str {
        ""
    }

    fn lock(&self, _: IfLocked) -> &'static str {
        ""
    }

    fn insert_new(&self) -> (&'static str, &'static str) {
        ("INSERT", "WHERE true ON CONFLICT DO NOTHING")
    }

    fn update(&self, index: &Index, batch: Batch) -> Sql {
        let update = format!("UPDATE {} SET {} FROM", self.through(index, "t"), assignments(index, &batch, ""));
        Sql::new(update).then(self.rows(batch)).text(format!("WHERE {}", matching(index, index.columns.len())))
    }

    fn delete(&self, index: &Index, batch: Batch) -> Sql {
        let found = (self as &dyn Dialect).select("t.rowid", batch, index, index.columns.len());
        Sql::new(format!("DELETE FROM {} WHERE rowid IN (", index.table)).then(found).text(")")
    }

    fn update_returning(&self, set: Sql, from: Sql) -> Option<Sql> {
        let update = Sql::new("UPDATE durable_queue SET").then(set).text("WHERE rowid IN (SELECT t.rowid").then(from);
        Some(update.text(") RETURNING run_key, step, id"))
    }

    /// Each call hops to the connection's thread and back, while every other writer waits.
    fn merge(&self, writes: Vec<Sql>) -> Vec<Sql> {
        Sql::join(writes, ";").into_iter().collect()
    }

    /// Tables keep their rowids: a table without one would put payloads of megabytes in the inner pages of its tree.
    fn create(&self, table: &Table) -> String {
        let columns = table.columns(|kind| match kind {
            Kind::Int => "INTEGER",
            Kind::Key => "BLOB",
            Kind::Name | Kind::Tag | Kind::Text => "TEXT",
        });
        let indexes = table.indexes.iter().map(Index::create);
        format!("CREATE TABLE IF NOT EXISTS {} ({columns});{}", table.name, indexes.collect::<String>())
    }

    fn meaning(&self, error: &dyn DatabaseError) -> Meaning {
        let code: i32 = error.code().and_then(|code| code.parse().ok()).unwrap_or_default();
        match code & 0xff {
            libsqlite3_sys::SQLITE_BUSY
            | libsqlite3_sys::SQLITE_LOCKED
            | libsqlite3_sys::SQLITE_IOERR
            | libsqlite3_sys::SQLITE_FULL
            | libsqlite3_sys::SQLITE_PROTOCOL => Meaning::Passing,
            libsqlite3_sys::SQLITE_READONLY | libsqlite3_sys::SQLITE_CANTOPEN | libsqlite3_sys::SQLITE_PERM => {
                Meaning::Misconfigured("make the file and its folder writable, or pass another --database")
            }
            libsqlite3_sys::SQLITE_NOTADB => Meaning::Misconfigured("pass another --database"),
            libsqlite3_sys::SQLITE_CORRUPT => Meaning::Misconfigured("restore it from a backup"),
            _ if error.message().starts_with("no such table") => Meaning::NoTables,
            _ => Meaning::Other,
        }
    }
}

fn query(sql: Sql) -> Query<'static, sqlx::Sqlite, SqliteArguments> {
    sql.args.into_iter().fold(sqlx::query(AssertSqlSafe(sql.text)), |query, arg| match arg {
        Arg::One(Value::Int(number)) => query.bind(number),
        Arg::One(Value::Text(text)) => query.bind(text),
        Arg::One(Value::Key(key)) => query.bind(key.to_vec()),
        _ => query.bind(None::<i64>),
    })
}

driver!(SqliteConnection, SqliteRow, query);

impl Joinable for SqliteConnection {
    fn lend(&mut self) -> Link<'_> {
        Link::lent(self, &Sqlite)
    }
}
