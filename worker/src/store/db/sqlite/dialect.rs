//! How SQLite spells statements. It has one writer at a time, so it needs no row locks.

use sqlx::error::DatabaseError;

use crate::store::db::{
    dialect::{Dialect, IfLocked, Meaning, Rows},
    schema::{Index, Table},
    sql::{Batch, Kind, Sql},
};

pub(in crate::store) struct Sqlite;

impl Dialect for Sqlite {
    fn now(&self) -> &'static str {
        "CAST(round(unixepoch('subsec') * 1000) AS INTEGER)"
    }

    fn rows(&self, batch: Batch) -> Rows {
        Rows::Each(batch)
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

    fn update_returning(&self, set: Sql, from: Sql) -> Option<Sql> {
        // Failing leaves the statement half done, which spares SQLite a journal of it. Any error ends the transaction.
        let update =
            Sql::new("UPDATE OR FAIL durable_queue SET").then(set).text("WHERE rowid IN (SELECT t.rowid").then(from);
        Some(update.text(") RETURNING run_key, step, id"))
    }

    fn union(&self) -> &'static str {
        ";"
    }

    fn merge(&self, writes: Vec<Sql>) -> Vec<Sql> {
        Sql::join(writes, ";").into_iter().collect()
    }

    fn column_type(&self, kind: Kind) -> &'static str {
        match kind {
            Kind::Int => "INTEGER",
            Kind::Serial => "INTEGER PRIMARY KEY",
            Kind::Key | Kind::Bytes => "BLOB",
            Kind::Name | Kind::Tag | Kind::Text => "TEXT",
        }
    }

    /// Tables keep their rowids: a table without one would put payloads of megabytes in the inner pages of its tree.
    fn create(&self, table: &Table) -> String {
        let columns = table.columns(|kind| self.column_type(kind));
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
                Meaning::Misconfigured(
                    "make the file and its folder writable, raise ulimit -n, or pass another --database",
                )
            }
            libsqlite3_sys::SQLITE_NOTADB => Meaning::Misconfigured("pass another --database"),
            libsqlite3_sys::SQLITE_CORRUPT => Meaning::Misconfigured("restore it from a backup"),
            _ if error.message().starts_with("no such table") => Meaning::NoTables,
            _ => Meaning::Other,
        }
    }
}
