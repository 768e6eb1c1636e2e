//! Reading runs' progress and streams.

use std::collections::BTreeMap;

use durable_core::journal::{Json, RunKey, Status, Step};

use super::progress::PIECE_BYTES;
use crate::{
    Result,
    db::{Batch, FEED_BY_RUN, Kind::Key, PIECE_BY_SEQ, RUN_BY_KEY, Row, Sql, Store, row},
};

const PAGE: u32 = 128;

/// Enough of a run to tell whether its progress or stream has more to read. The fields are read at one moment, so if
/// the run has ended, nothing more will come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FeedState {
    pub status: Status,
    /// The number of the last item in the run's stream.
    pub last: u64,
    /// How often the run's progress has been set.
    pub revision: i64,
}

/// The items that one commit added to a stream.
#[derive(Debug)]
pub struct Piece {
    /// The number of the last item.
    pub last: u64,
    pub step: Step,
    /// The attempt's number, if these are the first items of an attempt that began again.
    pub restarts_as: Option<u32>,
    pub items: Vec<Json>,
}

impl Store {
    /// Returns the state of each run's progress and stream. A run that is missing from the result has been pruned.
    pub async fn feed_state(&self, runs: &[RunKey]) -> Result<BTreeMap<RunKey, FeedState>> {
        let mut tx = self.quick_read().await?;
        let (feeds, same) = (tx.dialect.through(&FEED_BY_RUN, "f"), tx.dialect.looks_up("f.run_key", "t.run_key"));
        let runs = Batch::new(&[("run_key", Key)], runs.iter().map(|&run| row![run]));
        let (columns, join) = ("t.run_key, t.status, f.last_seq, f.revision", format!("LEFT JOIN {feeds} ON {same}"));
        let select = tx.dialect.select_joined(columns, runs, &RUN_BY_KEY, &join);
        let read = |row: &mut Row| {
            let (run, status) = (row.get()?, row.text()?.parse().unwrap_or(Status::Stalled));
            let (last, revision): (i64, _) = (row.optional()?.unwrap_or(0), row.optional()?.unwrap_or(0));
            Ok((run, FeedState { status, last: last as u64, revision }))
        };
        let found = tx.map(select, read).await?;
        tx.done(found.into_iter().collect()).await
    }

    pub async fn progress(&self, run: RunKey) -> Result<Option<Json>> {
        let mut tx = self.read().await?;
        let select = Sql::new("SELECT progress FROM durable_feeds WHERE run_key = ?").bind(run);
        let progress = tx.map(select, |row| Ok(row.text()?.parse().ok())).await?.pop().flatten();
        tx.done(progress).await
    }

    /// Returns the next few pieces of a stream after item number `after`. The first piece may also hold earlier items.
    pub async fn pieces(&self, run: RunKey, after: u64) -> Result<Vec<Piece>> {
        let (mut tx, after) = (self.read().await?, after.try_into().unwrap_or(i64::MAX));
        let dialect = tx.dialect;
        let rest = |alias| {
            let from = dialect.through(&PIECE_BY_SEQ, alias);
            Sql::new(format!("FROM {from} WHERE {alias}.run_key = ? AND {alias}.seq > ? ORDER BY {alias}.seq"))
                .bind(run)
                .bind(after)
        };
        let select = Sql::new(format!(
            "SELECT t.seq, t.step, t.restarts_as, CASE WHEN t.first_byte - {PIECE_BYTES} < (SELECT o.first_byte"
        ))
        .then(rest("o"))
        .text("LIMIT 1) THEN t.body END")
        .then(rest("t"))
        .text(format!("LIMIT {PAGE}"));
        let read = |row: &mut Row| {
            let (last, step, restarts_as) =
                (row.get::<i64>()? as u64, row.get()?, Some(row.get()?).filter(|&it| it > 0));
            let items = |body: String| body.lines().map(|line| line.parse().unwrap_or_default()).collect();
            Ok(row.optional()?.map(|body| Piece { last, step, restarts_as, items: items(body) }))
        };
        let pieces = tx.map(select, read).await?;
        tx.done(pieces.into_iter().flatten().collect()).await
    }
}
