//! How PostgreSQL spells statements. It takes no index hints; the planner's settings stand in for them.

use futures_util::future::BoxFuture;
use sqlx::{
    AssertSqlSafe, PgConnection, Row, ValueRef,
    error::DatabaseError,
    postgres::{PgArguments, PgRow},
    query::Query,
};

use super::script;
use crate::store::db::{
    dialect::{Dialect, IfLocked, Meaning, Rows},
    driver::driver,
    link::{Joinable, Link},
    pipeline::Prepared,
    row::Cells,
    schema::{Index, Table},
    sql::{Arg, Batch, Kind, Sql, Value},
};

pub(super) struct Postgres;

impl Dialect for Postgres {
    fn now(&self) -> &'static str {
        "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
    }

    fn statement_time(&self) -> &'static str {
        "floor(extract(epoch FROM statement_timestamp()) * 1000)::bigint"
    }

    fn has_scripts(&self) -> bool {
        true
    }

    fn spell(&self, sql: Sql, prepared: Option<&mut Prepared>) -> Vec<String> {
        script::spell(sql, prepared)
    }

    fn rows(&self, batch: Batch) -> Rows {
        let text = format!("unnest({}) b({})", vec!["?"; batch.columns.len()].join(", "), batch.names());
        let mut columns: Vec<_> = batch.columns.iter().map(|_| Vec::with_capacity(batch.rows.len())).collect();
        for row in batch.rows {
            columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        }
        let args = batch.columns.iter().zip(columns).map(|((_, kind), values)| Arg::Column(*kind, values)).collect();
        Rows::Table(Sql { text, args })
    }

    fn through(&self, index: &Index, alias: &str) -> String {
        format!("{} {alias}", index.table)
    }

    fn ordered_join(&self) -> &'static str {
        "JOIN"
    }

    /// With `=`, the planner may read all of an index that was small when it last looked, and the batch for each row.
    fn looks_up(&self, inner: &str, outer: &str) -> String {
        format!("{inner} = ANY (ARRAY[{outer}])")
    }

    fn share_lock(&self) -> &'static str {
        "FOR KEY SHARE"
    }

    fn lock(&self, locked: IfLocked) -> &'static str {
        match locked {
            IfLocked::Wait => "FOR UPDATE OF t",
            IfLocked::Skip => "FOR UPDATE OF t SKIP LOCKED",
        }
    }

    fn insert_new(&self) -> (&'static str, &'static str) {
        ("INSERT", "ON CONFLICT DO NOTHING")
    }

    fn update_returning(&self, set: Sql, from: Sql) -> Option<Sql> {
        let update = Sql::new("UPDATE durable_queue SET").then(set).text("WHERE ctid = ANY (ARRAY (SELECT t.ctid");
        Some(update.then(from).text(")) RETURNING run_key, step, id"))
    }

    fn merge(&self, writes: Vec<Sql>) -> Vec<Sql> {
        let part = |(index, write)| Sql::new(format!("w{index} AS (")).then(write).text(")");
        let mut writes = writes.into_iter();
        // Writes that were split for their size must not all be put together again.
        let merged = std::iter::from_fn(|| Sql::join(writes.by_ref().take(8).enumerate().map(part), ","));
        merged.map(|parts| Sql::new("WITH").then(parts).text("SELECT")).collect()
    }

    fn column_type(&self, kind: Kind) -> &'static str {
        match kind {
            Kind::Int => "bigint",
            Kind::Key => "bytea",
            Kind::Name | Kind::Tag => r#"text COLLATE "C""#,
            Kind::Text => "text",
        }
    }

    fn create(&self, table: &Table) -> String {
        let columns = table.columns(|kind| self.column_type(kind));
        let (primary, others) = table.indexes.split_first().expect("every table has a key");
        let key = format!("CONSTRAINT {} PRIMARY KEY ({})", primary.name, primary.columns.join(", "));
        let storage = match table.churns {
            true => {
                "WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, \
                     autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false)"
            }
            false => "",
        };
        // An index that is partial, if only in name, is no candidate for a statement that does not name its first column.
        let indexes: String = others.iter().map(|index| index.guarded().create()).collect();
        format!("CREATE TABLE IF NOT EXISTS {} ({columns}, {key}) {storage};{indexes}", table.name)
    }

    fn meaning(&self, error: &dyn DatabaseError) -> Meaning {
        let code = error.code().unwrap_or_default();
        match (code.get(..2).unwrap_or_default(), &*code) {
            (_, "42P01" | "3D000") => Meaning::NoTables,
            (_, "42501") => Meaning::Misconfigured("grant the right, or run durable setup as an account that has it"),
            (_, "22P05" | "22021") => Meaning::Unstorable("use a database that was created with ENCODING 'UTF8'"),
            (_, "3F000") => Meaning::Misconfigured("create the schema that search_path names"),
            ("28", _) => Meaning::Misconfigured("check the URL's user and password"),
            ("08" | "40" | "53" | "57" | "58", _) | (_, "55P03" | "25006" | "25P03") => Meaning::Passing,
            _ => Meaning::Other,
        }
    }
}

fn query(sql: Sql) -> Query<'static, sqlx::Postgres, PgArguments> {
    let text = script::numbered(&sql.text);
    sql.args.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, arg| match arg {
        Arg::One(Value::Int(number)) => query.bind(number),
        Arg::One(Value::Key(key)) => query.bind(key),
        Arg::One(value) => query.bind(text_of(value)),
        Arg::Rows(_) => unreachable!("this dialect passes a batch as columns"),
        Arg::Column(Kind::Int, values) => query.bind(values.into_iter().map(int_of).collect::<Vec<_>>()),
        Arg::Column(Kind::Key, values) => query.bind(values.into_iter().map(key_of).collect::<Vec<_>>()),
        Arg::Column(_, values) => query.bind(values.into_iter().map(text_of).collect::<Vec<_>>()),
    })
}

fn int_of(value: Value) -> Option<i64> {
    if let Value::Int(number) = value { Some(number) } else { None }
}

fn key_of(value: Value) -> Option<[u8; 16]> {
    if let Value::Key(key) = value { Some(key) } else { None }
}

fn text_of(value: Value) -> Option<String> {
    if let Value::Text(text) = value { Some(text) } else { None }
}

driver!(PgConnection, PgRow, query);

impl Cells for PgRow {
    fn int(&self, index: usize) -> sqlx::Result<Option<i64>> {
        self.try_get_unchecked(index)
    }

    fn bytes(&self, index: usize) -> sqlx::Result<Option<&[u8]>> {
        let value = self.try_get_raw(index)?;
        (!value.is_null()).then(|| value.as_bytes()).transpose().map_err(sqlx::Error::Decode)
    }
}

impl Joinable for sqlx::Transaction<'_, sqlx::Postgres> {
    fn lend(&mut self) -> Link<'_> {
        Link::lent(&mut **self, &Postgres)
    }
}
