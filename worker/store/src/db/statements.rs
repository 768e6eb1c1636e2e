//! The statements that reach a batch of rows by key, in whichever way the dialect takes a batch.

use super::{
    dialect::{Dialect, Rows, matching},
    schema::{Index, Table},
    sql::{Batch, Columns, Sql},
};

impl dyn Dialect {
    /// Selects `columns` from the rows of `index`'s table that the batch names. The statement ends in its `WHERE`
    /// clause.
    pub(crate) fn select(&self, columns: &str, batch: Batch, index: &Index) -> Sql {
        self.select_joined(columns, batch, index, "")
    }

    /// Selects as `select` does, with other tables joined to `t`.
    pub(crate) fn select_joined(&self, columns: &str, batch: Batch, index: &Index, joins: &str) -> Sql {
        let keys = batch.columns;
        self.reach(
            columns,
            batch,
            index,
            joins,
            (matching(self, index, keys.len()), equal(&index.columns[..keys.len()])),
        )
    }

    /// Selects ranges of rows. The batch has the first column of `index`, then the bounds `low` and `high` of its
    /// second.
    pub(crate) fn select_between(&self, columns: &str, batch: Batch, index: &Index) -> Sql {
        let (key, ranged) = (index.columns[0], index.columns[1]);
        let joined = format!("{} AND t.{ranged} BETWEEN b.low AND b.high", matching(self, index, 1));
        self.reach(columns, batch, index, "", (joined, format!("t.{key} = ? AND t.{ranged} BETWEEN ? AND ?")))
    }

    fn reach(&self, columns: &str, batch: Batch, index: &Index, joins: &str, (joined, each): (String, String)) -> Sql {
        let from = self.through(index, "t");
        match self.rows(batch) {
            Rows::Each(batch) => batch.for_each(format!("SELECT {columns} FROM {from} {joins} WHERE {each}")),
            Rows::Table(table) => Sql::new(format!("SELECT {columns} FROM"))
                .then(table)
                .text(format!("{} {from} ON {joined} {joins} WHERE TRUE", self.ordered_join())),
        }
    }

    pub(crate) fn inserts(&self, table: &Table, batch: Batch) -> Vec<Sql> {
        self.insert(("INSERT", ""), table, batch)
    }

    pub(crate) fn inserts_of_new(&self, table: &Table, batch: Batch) -> Vec<Sql> {
        self.insert(self.insert_new(), table, batch)
    }

    fn insert(&self, (before, after): (&str, &str), table: &Table, batch: Batch) -> Vec<Sql> {
        let insert = |batch: Batch| {
            let (names, width) = (batch.names(), batch.columns.len());
            let into = format!("{before} INTO {} ({names})", table.name);
            match self.rows(batch) {
                Rows::Each(batch) => batch.for_each(format!("{into} VALUES ({}) {after}", vec!["?"; width].join(", "))),
                Rows::Table(rows) => Sql::new(format!("{into} SELECT {names} FROM")).then(rows).text(after),
            }
        };
        batch.split().into_iter().map(insert).collect()
    }

    /// Returns the updates for a batch. Its first columns are `index`'s and name the rows; the others are the new
    /// values.
    pub(crate) fn updates(&self, index: &Index, batch: Batch) -> Vec<Sql> {
        let (keys, others): (_, Columns) = (index.columns.len(), &batch.columns[index.columns.len()..]);
        let update = |batch| match self.rows(batch) {
            Rows::Table(table) => self.update(index, table, others),
            Rows::Each(mut batch) => {
                batch.rows.iter_mut().for_each(|row| row.rotate_left(keys));
                let set: Vec<_> = others.iter().map(|(column, _)| format!("{column} = ?")).collect();
                let (table, set) = (self.through(index, "t"), set.join(", "));
                batch.for_each(format!("UPDATE {table} SET {set} WHERE {}", equal(index.columns)))
            }
        };
        batch.split().into_iter().map(update).collect()
    }

    /// Returns the deletes for the rows that the batch names.
    pub(crate) fn deletes(&self, index: &Index, batch: Batch) -> Vec<Sql> {
        let delete = |batch| match self.rows(batch) {
            Rows::Table(table) => self.delete(index, table),
            Rows::Each(batch) => {
                let (delete, table) = (self.delete_from(), self.through(index, "t"));
                batch.for_each(format!("{delete} {table} WHERE {}", equal(index.columns)))
            }
        };
        batch.split().into_iter().map(delete).collect()
    }
}

fn equal(columns: &[&str]) -> String {
    columns.iter().map(|column| format!("t.{column} = ?")).collect::<Vec<_>>().join(" AND ")
}
