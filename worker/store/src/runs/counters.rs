//! Counts the runs of each status, the timers, and the endings of runs over time, without reading the runs.
//!
//! Each transaction inserts a row of what it changed, so that none waits for another, and the counts are the sums. Now
//! and then the rows are folded into one for each minute of the last hour, one for each half hour of the last day, and
//! one for all that is older.

use std::collections::BTreeMap;

use durable_core::{
    ambient,
    journal::{Status, Timestamp},
};

use crate::{
    Result,
    db::{Batch, COUNTERS, COUNTERS_BY_ID, Columns, IfLocked, Kind::Int, Row, Sql, Store, Tx, Value, row},
};

/// The columns of a row of counters. The statuses are in the order of [`Status::ALL`].
const COLUMNS: Columns = &[
    ("id", Int),
    ("counted_at", Int),
    ("runs_running", Int),
    ("runs_stalled", Int),
    ("runs_completed", Int),
    ("runs_failed", Int),
    ("runs_cancelled", Int),
    ("runs_terminated", Int),
    ("timers", Int),
    ("completions", Int),
    ("failures", Int),
];
/// About how many rows gather between folds.
const FOLD_EVERY: u32 = 200;
const MINUTE_MS: i64 = 60_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    runs: [i64; Status::ALL.len()],
    pub timers: i64,
    endings: Endings,
}

/// How often runs have completed and failed. Neither a retry nor pruning lowers these counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Endings {
    pub completions: i64,
    pub failures: i64,
}

impl Counters {
    pub fn runs(&self) -> BTreeMap<Status, i64> {
        Status::ALL.into_iter().zip(self.runs).collect()
    }

    pub(crate) fn count(&mut self, status: Status, change: i64) {
        self.runs[status as usize] += change;
    }

    pub(crate) fn change(&mut self, before: Status, after: Status) {
        if before != after {
            self.count(before, -1);
            self.count(after, 1);
            self.endings.completions += i64::from(after == Status::Completed);
            self.endings.failures += i64::from(after == Status::Failed);
        }
    }

    /// Returns the statement that adds these changes to the stored counts, if there are any changes.
    pub(crate) fn writes(self, tx: &mut Tx<'_>) -> Vec<Sql> {
        let changes = self != Self::default();
        // Folding is triggered at random, so that it happens even if every writer is a process that writes only once.
        // If a fold fails, the next has more rows.
        if changes && ambient::random_id() % i64::from(FOLD_EVERY) == 0 {
            tx.afterwards = Some(|store| Box::pin(async { drop(store.fold_counters().await) }));
        }
        tx.dialect.inserts(&COUNTERS, Batch::new(COLUMNS, changes.then(|| self.row(tx.now))))
    }

    fn counts(&mut self) -> impl Iterator<Item = &mut i64> {
        self.runs.iter_mut().chain([&mut self.timers, &mut self.endings.completions, &mut self.endings.failures])
    }

    fn row(mut self, at: Timestamp) -> Vec<Value> {
        [ambient::random_id(), at.0].into_iter().chain(self.counts().map(|count| *count)).map(Value::Int).collect()
    }

    /// Adds the counts of a row whose id and time have already been read.
    fn add(&mut self, row: &mut Row) -> Result<()> {
        self.counts().try_for_each(|count| row.get::<i64>().map(|change| *count += change))
    }
}

pub(crate) async fn counters(tx: &mut Tx<'_>) -> Result<Counters> {
    let select = select(tx);
    Ok(sums(tx, select, |_| ()).await?.0.remove(&()).unwrap_or_default())
}

/// Adds up the rows whose times have the same `group`. Also returns the ids of all the rows.
async fn sums<G: Ord>(
    tx: &mut Tx<'_>,
    select: Sql,
    group: impl Fn(Timestamp) -> G,
) -> Result<(BTreeMap<G, Counters>, Vec<i64>)> {
    let mut sums = BTreeMap::<G, Counters>::new();
    let add = |row: &mut Row| {
        let id = row.get()?;
        sums.entry(group(row.get()?)).or_default().add(row).map(|()| id)
    };
    let ids = tx.map(select, add).await?;
    Ok((sums, ids))
}

fn select(tx: &Tx<'_>) -> Sql {
    Sql::new(format!("SELECT {} FROM {}", Batch::new(COLUMNS, []).names(), tx.dialect.through(&COUNTERS_BY_ID, "t")))
}

impl Store {
    pub async fn counters(&self) -> Result<Counters> {
        let mut tx = self.read().await?;
        let sum = counters(&mut tx).await?;
        tx.done(sum).await
    }

    /// Returns how many runs ended in each period, keyed by the period's start.
    pub async fn endings(&self, period_ms: i64) -> Result<BTreeMap<Timestamp, Endings>> {
        let mut tx = self.read().await?;
        let select = select(&tx);
        let (sums, _) = sums(&mut tx, select, |at| at.floor(period_ms)).await?;
        tx.done(sums.into_iter().map(|(at, sum)| (at, sum.endings)).collect()).await
    }

    async fn fold_counters(&self) -> Result<()> {
        let mut tx = self.write().await?;
        let some = select(&tx).text("ORDER BY id LIMIT ?").bind(FOLD_EVERY * 20).text(tx.dialect.lock(IfLocked::Skip));
        let now = tx.now;
        let period = |at: Timestamp| match (now.0 - at.0) / MINUTE_MS {
            ..=61 => at.floor(MINUTE_MS),
            62..=1500 => at.floor(30 * MINUTE_MS),
            _ => Timestamp::default(),
        };
        let (sums, ids) = sums(&mut tx, some, period).await?;
        let mut writes =
            tx.dialect.deletes(&COUNTERS_BY_ID, Batch::new(&COLUMNS[..1], ids.into_iter().map(|id| row![id])));
        writes
            .extend(tx.dialect.inserts(&COUNTERS, Batch::new(COLUMNS, sums.into_iter().map(|(at, sum)| sum.row(at)))));
        tx.execute_all(writes).await?;
        tx.commit().await.map(drop)
    }
}
