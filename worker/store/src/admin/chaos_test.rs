//! The queries of a chaos test: how its runs have ended, and skipping the time in which nothing is due.

use std::time::SystemTime;

use durable_core::{
    ambient,
    journal::Timestamp,
    rules::{Head, Lane},
};

use crate::{
    Result,
    db::{RUNS_BY_STATUS, Sql, Store, Tx},
    runs::head,
};

impl Store {
    /// Returns how many runs have failed or stalled since `began`, by this host's clock, and the first `few` of them.
    pub async fn failed_or_stalled_since(&self, began: SystemTime, few: u32) -> Result<(i64, Vec<Head>)> {
        let mut tx = self.read().await?;
        let now = tx.clock().await?;
        let since = Timestamp(
            now.0
                - (SystemTime::UNIX_EPOCH + ambient::time_of_day())
                    .duration_since(began)
                    .unwrap_or_default()
                    .as_millis() as i64,
        );
        let from = tx.dialect.through(&RUNS_BY_STATUS, "t");
        let select = |columns: &str| {
            Sql::new(format!("SELECT {columns} FROM {from} WHERE status IN ('failed', 'stalled') AND updated_at >= ?"))
                .bind(since)
        };
        let count = tx.map(select("COUNT(*)"), |row| row.get()).await?.pop().unwrap_or_default();
        let first = tx.map(select(&head::select("t")).text("ORDER BY run_key LIMIT ?").bind(few), head::read).await?;
        tx.done((count, first)).await
    }

    /// If nothing is due or under way, brings every message forward until one is due, and returns true. All messages
    /// move by the same amount, so a timeout still loses to the work that it guards.
    pub async fn skip_ahead(&self) -> Result<bool> {
        let mut tx = self.read().await?;
        let idle = jump(&mut tx).await?.is_some();
        if !tx.done(idle).await? {
            return Ok(false);
        }
        let mut tx = self.write().await?;
        let Some(by) = jump(&mut tx).await? else { return tx.done(false).await };
        tx.execute(Sql::new("UPDATE durable_queue SET due_at = due_at - ? WHERE token = 0").bind(by)).await?;
        tx.done(true).await
    }
}

/// Returns the milliseconds until a message is due, or `None` if one is already due or in flight.
async fn jump(tx: &mut Tx<'_>) -> Result<Option<i64>> {
    let now = tx.clock().await?;
    let first = Sql::new("SELECT MIN(CASE WHEN token = 0 THEN due_at ELSE 0 END) FROM durable_queue WHERE lane <> ?");
    let first = tx.map(first.bind(Lane::REFUSED), |row| row.optional::<i64>()).await?.pop().flatten();
    // A straggler counts as work under way.
    let stragglers = Sql::new("SELECT 1 FROM durable_stragglers WHERE over_at = 0 OR over_at > ? LIMIT 1").bind(now);
    if !tx.fetch(stragglers).await?.is_empty() {
        return Ok(None);
    }
    Ok(first.map(|first| first - now.0).filter(|&wait| wait > 0))
}
