//! The application's own sqlx connection to SQLite, for a call that joins its transaction.

use futures_util::future::BoxFuture;
use sqlx::{AssertSqlSafe, Executor, SqliteConnection, sqlite::SqliteRow};

use super::{connection::executions, dialect::Sqlite};
use crate::db::{
    connection::{DbConnection, Joinable},
    driver::{Driver, Output, cells, results},
    sql::{Sql, Value},
};

impl Driver for SqliteConnection {
    fn run(&mut self, sql: Sql, _: bool) -> BoxFuture<'_, sqlx::Result<Output>> {
        let bound = |text: &str, args: Vec<&Value>| {
            args.into_iter().fold(sqlx::query(AssertSqlSafe(text.to_owned())), |query, arg| match arg {
                Value::Int(number) => query.bind(*number),
                Value::Text(text) => query.bind(text.clone()),
                Value::Key(key) => query.bind(key.to_vec()),
                Value::Bytes(bytes) => query.bind(bytes.clone()),
                Value::Null => query.bind(None::<i64>),
            })
        };
        let queries: Vec<_> =
            executions(&sql).flat_map(|(text, times)| times.into_iter().map(move |args| bound(text, args))).collect();
        Box::pin(async move {
            let mut all = Output::default();
            for query in queries {
                let Output { rows, changed, .. } = collect((&mut *self).fetch_many(query)).await?;
                all.rows.extend(rows);
                all.changed += changed;
            }
            Ok(all)
        })
    }

    fn script(&mut self, text: String) -> BoxFuture<'_, sqlx::Result<Output>> {
        self.run(Sql::new(text), true)
    }
}

cells!(SqliteRow);
results!(SqliteConnection, SqliteRow);

impl Joinable for sqlx::Transaction<'_, sqlx::Sqlite> {
    fn lend(&mut self) -> DbConnection<'_> {
        DbConnection::lent(&mut **self, &Sqlite)
    }
}
