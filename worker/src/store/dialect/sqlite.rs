//! How SQLite spells statements. It has one writer at a time, so it needs no row locks.

use sqlx::error::DatabaseError;

use super::{Dialect, IfLocked};
use crate::store::{
    link::Meaning,
    schema::{Index, Table},
    sql::{Arg, Batch, Kind, Sql},
};

pub(super) struct Sqlite;

impl Dialect for Sqlite {
    fn now(&self) -> &'static str {
        "CAST(round(unixepoch('subsec') * 1000) AS INTEGER)"
    }

    fn rows(&self, batch: Batch) -> Sql {
        let columns: Vec<_> = batch.columns.iter().map(|(name, _)| format!("? AS {name}")).collect();
        for_each_row(format!("(SELECT {}) b", columns.join(", ")), batch)
    }

    fn values(&self, batch: Batch) -> Sql {
        for_each_row(format!("VALUES ({})", vec!["?"; batch.columns.len()].join(", ")), batch)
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
        ("INSERT", "ON CONFLICT DO NOTHING")
    }

    fn update(&self, index: &Index, batch: Batch) -> Sql {
        let pairs = numbered(&batch);
        let (key, others) = pairs.split_at(index.columns.len());
        for_each_row(
            format!("UPDATE {} SET {} WHERE {}", self.through(index, "t"), others.join(", "), key.join(" AND ")),
            batch,
        )
    }

    fn delete(&self, index: &Index, batch: Batch) -> Sql {
        for_each_row(
            format!("DELETE FROM {} WHERE {}", self.through(index, "t"), numbered(&batch).join(" AND ")),
            batch,
        )
    }

    fn update_returning(&self, set: Sql, from: Sql) -> Option<Sql> {
        let update = Sql::new("UPDATE durable_queue SET").then(set).text("WHERE rowid IN (SELECT t.rowid").then(from);
        Some(update.text(") RETURNING run_key, step, id"))
    }

    fn union(&self) -> &'static str {
        ";"
    }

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

fn for_each_row(text: String, batch: Batch) -> Sql {
    Sql { text, args: vec![Arg::Rows(batch.rows)] }
}

fn numbered(batch: &Batch) -> Vec<String> {
    batch.columns.iter().zip(1..).map(|((name, _), number)| format!("{name} = ?{number}")).collect()
}
