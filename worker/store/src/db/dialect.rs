//! How the databases differ in spelling a statement. No rule lives here.

use sqlx::error::DatabaseError;

use super::{
    pipeline::Prepared,
    schema::{Column, Index, Table},
    sql::{Batch, Columns, Kind, Sql},
};

/// How a database spells statements. In them a batch is `b`, and the table that it reaches is `t`.
pub trait Dialect: Sync {
    /// The time, in milliseconds since 1970.
    fn now(&self) -> &'static str;

    /// The same, as it was when the statement arrived, so that an index can be searched for it.
    fn statement_time(&self) -> &'static str {
        self.now()
    }

    /// Whether statements are worth sending together, because a call is a round trip.
    fn has_scripts(&self) -> bool {
        false
    }

    /// If so, the statements that stand for `sql` in a script. They may add to what is `prepared` on the connection.
    fn spell(&self, _sql: Sql, _prepared: Option<&mut Prepared>) -> Vec<String> {
        unreachable!("this dialect has no scripts")
    }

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

    /// A column of names in lower case, at least as far as they are ASCII.
    fn lower(&self, column: &str) -> String {
        format!("LOWER({column})")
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

    /// Has an insert into the inbox leave the connection's last id alone, where a table can.
    fn spare_last_id(&self, _inbox: &Table, _added: &[Column]) -> Vec<String> {
        Vec::new()
    }

    /// Makes a plain `DROP TABLE` fail, of those of these tables that exist, where the database can. It is safe to repeat.
    fn guard(&self, _tables: &[&str]) -> Option<String> {
        None
    }

    /// A query for the schema and the name of each table in the database.
    fn tables(&self) -> &'static str;

    /// A query for the names of a table's columns.
    fn columns(&self, table: &str) -> String;

    /// A script that changes nothing, and that succeeds or fails by whether it is in a transaction.
    fn transaction_probe(&self) -> (&'static str, Inside) {
        ("SAVEPOINT durable_probe; RELEASE SAVEPOINT durable_probe", Inside::Succeeds)
    }

    fn error_class(&self, error: &dyn DatabaseError) -> ErrorClass;
}

/// The two ways in which a statement gets a batch.
pub enum Rows {
    /// It joins this, which is called `b`.
    Table(Sql),
    /// It is written for one row, and runs for each.
    Each(Batch),
}

/// The condition on which `t` meets `b`.
pub(super) fn matching(dialect: &(impl Dialect + ?Sized), index: &Index, keys: usize) -> String {
    let others: String = index.columns[1..keys].iter().map(|column| format!(" AND t.{column} = b.{column}")).collect();
    dialect.looks_up(&format!("t.{}", index.columns[0]), &format!("b.{}", index.columns[0])) + &others
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfLocked {
    Wait,
    Skip,
}

/// What a statement does inside a transaction. Outside one it does the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inside {
    Succeeds,
    Fails,
}

/// What an error from the database means for the caller.
pub enum ErrorClass {
    /// It may pass: a lost connection, or a busy, read-only or full database.
    Passing,
    /// So may a wait for another transaction's lock, and a deadlock.
    Locked,
    NoTables,
    /// The column or index that was to be added is there.
    Present,
    /// With the remedy.
    Misconfigured(&'static str),
    /// This database will never store that value. With the remedy.
    Unstorable(&'static str),
    Other,
}
