//! Stores and reads runs' logs. Only the holder of a run's lock adds to its log, so a reader who has seen one batch has
//! missed none before it.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::journal::{LogBatch, RunKey};

use crate::{
    Result,
    db::{
        Batch, Columns,
        Kind::{Int, Key, Text},
        LOG_BY_POSITION, LOGS, Row, Sql, Store, Tx, row,
    },
};

/// About how much of a log is kept. Older lines are dropped.
const KEPT_BYTES: i64 = 1 << 20;
/// What each batch counts for besides its text.
const OVERHEAD: i64 = 128;
const DROPPED_AT_ONCE: usize = 2048;
/// The most batches in one page.
const PAGE: usize = 2048;
const COLUMNS: Columns =
    &[("run_key", Key), ("last_byte", Int), ("id", Int), ("step", Int), ("attempt", Int), ("body", Text)];

/// A batch as it is stored.
pub struct Logged {
    /// Where the batch ends in its run's log. Pass it to [`Store::logs`] to read on.
    pub position: i64,
    pub batch: LogBatch,
}

impl Logged {
    /// Whether nothing has been dropped from before this batch, given that it is the first that is stored.
    pub fn begins_the_log(&self) -> bool {
        self.position == size(&self.batch)
    }
}

fn size(batch: &LogBatch) -> i64 {
    batch.body.len() as i64 + OVERHEAD
}

fn select_end(tx: &Tx<'_>, run: RunKey) -> Sql {
    let from = tx.dialect.through(&LOG_BY_POSITION, "t");
    Sql::new(format!("SELECT last_byte FROM {from} WHERE run_key = ? ORDER BY last_byte DESC LIMIT 1")).bind(run)
}

pub(super) async fn write(tx: &mut Tx<'_>, batches: Vec<(RunKey, LogBatch)>) -> Result<()> {
    let (mut asked, mut ends) = (Vec::new(), BTreeMap::<RunKey, i64>::new());
    for run in BTreeSet::from_iter(batches.iter().map(|(run, _)| *run)) {
        let select = select_end(tx, run);
        asked.push((run, tx.queue(select)));
    }
    for (run, pending) in asked {
        ends.insert(run, tx.rows(pending).await?.pop().map_or(Ok(0), |mut row| row.get())?);
    }
    let rows = batches.into_iter().map(|(run, batch)| {
        let end = ends.entry(run).or_default();
        *end += size(&batch);
        row![run, *end, batch.id, batch.step, batch.attempt, batch.body]
    });
    let mut writes = tx.dialect.inserts_of_new(&LOGS, Batch::new(COLUMNS, rows));
    for (run, end) in ends.into_iter().filter(|(_, end)| *end > KEPT_BYTES) {
        let from = tx.dialect.through(&LOG_BY_POSITION, "t");
        let old = format!("SELECT last_byte FROM {from} WHERE run_key = ? AND last_byte < ? LIMIT {DROPPED_AT_ONCE}");
        let old = Sql::new(old).bind(run).bind(end - KEPT_BYTES);
        let old = tx.map(old, |row| Ok(row![run, row.get::<i64>()?])).await?;
        writes.extend(tx.dialect.deletes(&LOG_BY_POSITION, Batch::new(&COLUMNS[..2], old)));
    }
    tx.execute_all(writes).await
}

impl Store {
    /// Returns the next batches of a run's log after a position.
    pub async fn logs(&self, run: RunKey, after: i64) -> Result<Vec<Logged>> {
        let mut tx = self.read().await?;
        let select = Sql::new(format!(
            "SELECT last_byte, id, step, attempt, body FROM {} WHERE run_key = ? AND last_byte > ? \
             ORDER BY last_byte LIMIT {PAGE}",
            tx.dialect.through(&LOG_BY_POSITION, "t")
        ));
        let read = |row: &mut Row| {
            let position = row.get()?;
            let batch = LogBatch { id: row.get()?, step: row.get()?, attempt: row.get()?, body: row.get()? };
            Ok(Logged { position, batch })
        };
        let batches = tx.map(select.bind(run).bind(after), read).await?;
        tx.done(batches).await
    }

    /// Returns the position at which a run's log ends.
    pub async fn end_of_log(&self, run: RunKey) -> Result<i64> {
        let mut tx = self.read().await?;
        let select = select_end(&tx, run);
        let end = tx.map(select, |row| row.get()).await?.pop();
        tx.done(end.unwrap_or(0)).await
    }
}
