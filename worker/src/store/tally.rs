//! How many runs have each status, and how many timers there are, without reading them.
//!
//! A transaction inserts a row of what it changed, so that none waits for another, and the counts are the sums. Now and
//! then the rows are folded into one.

use std::collections::BTreeMap;

use super::{
    Result, Store, Tx,
    dialect::IfLocked,
    link::Row,
    message::random_id,
    schema::{TALLIES, TALLY_BY_ID},
    sql::{Batch, Columns, Kind::Int, Sql, Value, row},
};
use crate::journal::Status;

/// The statuses are in the order of [`Status::ALL`].
const COLUMNS: Columns = &[
    ("id", Int),
    ("runs_running", Int),
    ("runs_stalled", Int),
    ("runs_completed", Int),
    ("runs_failed", Int),
    ("runs_cancelled", Int),
    ("runs_terminated", Int),
    ("timers", Int),
];
/// About how many rows gather between folds.
const FOLD_EVERY: u32 = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    runs: [i64; Status::ALL.len()],
    pub timers: i64,
}

impl Tally {
    pub fn runs(&self) -> BTreeMap<Status, i64> {
        Status::ALL.into_iter().zip(self.runs).collect()
    }

    pub(super) fn count(&mut self, status: Status, change: i64) {
        self.runs[status as usize] += change;
    }

    /// The statement that adds this to the counts, if it changes them.
    pub(super) fn writes(self, tx: &mut Tx<'_>) -> Vec<Sql> {
        let changes = self != Self::default();
        tx.tallied |= changes;
        let row = [random_id()].into_iter().chain(self.runs).chain([self.timers]).map(Value::Int).collect();
        tx.dialect.inserts(&TALLIES, Batch::new(COLUMNS, changes.then_some(row)))
    }

    /// Adds a row, and returns its id.
    fn add(&mut self, row: &mut Row) -> Result<i64> {
        let id = row.get()?;
        for count in self.runs.iter_mut().chain([&mut self.timers]) {
            *count += row.get::<i64>()?;
        }
        Ok(id)
    }
}

pub(super) async fn sum(tx: &mut Tx<'_>) -> Result<Tally> {
    let (mut sum, select) = (Tally::default(), select(tx));
    tx.map(select, |row| sum.add(row)).await.map(|_| sum)
}

fn select(tx: &Tx<'_>) -> Sql {
    Sql::new(format!("SELECT {} FROM {}", Batch::new(COLUMNS, []).names(), tx.dialect.through(&TALLY_BY_ID, "t")))
}

impl Store {
    pub async fn tally(&self) -> Result<Tally> {
        let mut tx = self.read().await?;
        let sum = sum(&mut tx).await?;
        tx.done(sum).await
    }

    /// By chance, so that it is done even where every writer is a process that writes once. If it fails, the next
    /// fold has more rows.
    pub(super) async fn fold_tallies_sometimes(&self) {
        if random_id() % i64::from(FOLD_EVERY) == 0 {
            self.fold_tallies().await.ok();
        }
    }

    async fn fold_tallies(&self) -> Result<()> {
        let (mut tx, mut sum) = (self.write().await?, Tally::default());
        let some = select(&tx).text("ORDER BY id LIMIT ?").bind(FOLD_EVERY * 20).text(tx.dialect.lock(IfLocked::Skip));
        let ids = tx.map(some, |row| Ok(row![sum.add(row)?])).await?;
        let mut writes = tx.dialect.deletes(&TALLY_BY_ID, Batch::new(&COLUMNS[..1], ids));
        writes.extend(sum.writes(&mut tx));
        tx.execute_all(writes).await?;
        tx.commit().await.map(drop)
    }
}
