//! Signals that wait for their runs to exist. They are set aside, and become new rows again once their run exists or
//! their time is up. They return in order of id, so a run's earlier signals never wait behind its later ones.

use durable_core::journal::Timestamp;

use super::{
    drain::Inbox,
    rows::{self, StampedRow, WAITING},
};
use crate::{
    Result,
    db::{
        Batch, INBOX_BY_STATE,
        Kind::{Int, Name},
        Sql, row,
    },
    runs::heads_by_id,
};

const RUNS_AT_ONCE: usize = 256;
const ROWS_AT_ONCE: usize = 1024;

impl Inbox<'_> {
    /// Checks the next few runs that signals wait for. Returns whether any signal has become a new row again.
    pub async fn review_waiting(&mut self) -> Result<bool> {
        let mut tx = self.store().read().await?;
        let from = tx.dialect.through(&INBOX_BY_STATE, "t");
        let select = Sql::new(format!(
            "SELECT t.awaits, MIN(t.waits_until) FROM {from} WHERE {WAITING} AND t.awaits > ? \
             GROUP BY t.awaits ORDER BY t.awaits LIMIT {RUNS_AT_ONCE}"
        ));
        let awaited: Vec<(String, Timestamp)> =
            tx.map(select.bind(&*self.reviewed), |row| Ok((row.get()?, row.get()?))).await?;
        tx.commit().await?;
        self.reviewed = awaited.get(RUNS_AT_ONCE - 1).map(|(run, _)| run.clone()).unwrap_or_default();
        if awaited.is_empty() {
            return Ok(false);
        }
        let mut tx = self.journal.read().await?;
        let (now, runs) =
            (tx.clock().await?, heads_by_id(&mut tx, awaited.iter().map(|(run, _)| &**run).collect()).await?);
        tx.commit().await?;
        let due = awaited.into_iter().filter(|(run, until)| *until <= now || runs.contains_key(run));
        self.renew(due.map(|(run, _)| run).collect()).await
    }

    /// Turns the signals that wait for these runs back into new rows, and returns whether there were any.
    pub async fn renew(&self, runs: Vec<String>) -> Result<bool> {
        if runs.is_empty() {
            return Ok(false);
        }
        let mut tx = self.store().read().await?;
        let runs = Batch::new(&[("state", Int), ("awaits", Name)], runs.into_iter().map(|run| row![1i64, run]));
        let select = tx
            .dialect
            .select("t.id, t.token", runs, &INBOX_BY_STATE)
            .text(format!("ORDER BY t.id LIMIT {ROWS_AT_ONCE}"));
        let stamps = tx.map(select, |row| Ok(StampedRow(row.get()?, row.get()?))).await?;
        if tx.done(stamps.is_empty()).await? {
            return Ok(false);
        }
        let mut tx = self.store().write().await?;
        rows::renew(&mut tx, stamps).await?;
        tx.done(true).await
    }
}
