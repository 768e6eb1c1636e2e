//! What a fleet that is being tested asks of the database: how its runs have ended, and for time to pass more quickly.

use std::time::{Duration, SystemTime};

use super::{
    Result, Store, Tx,
    head::Head,
    message::{Lane, Queue},
    schema::RUNS_BY_STATUS,
    sql::Sql,
};
use crate::journal::Timestamp;

/// Messages that are due this soon after the first are made due with it, so that many runs need few jumps.
const WITH_A_TIMER: Duration = Duration::from_millis(50);
const WITH_A_BACKOFF: Duration = Duration::from_secs(5);
/// How far into the past a jump moves a message, which must be where a take still looks.
const FURTHEST_BACK_MS: i64 = 50;

impl Store {
    /// How many runs have failed or stalled since a time by this host's clock, and the first few.
    pub async fn troubled_since(&self, began: SystemTime, few: u32) -> Result<(i64, Vec<Head>)> {
        let mut tx = self.read().await?;
        let now = tx.clock().await?;
        let since = Timestamp(now.0 - began.elapsed().unwrap_or_default().as_millis() as i64);
        let from = tx.dialect.through(&RUNS_BY_STATUS, "t");
        let select = |columns: &str| {
            Sql::new(format!("SELECT {columns} FROM {from} WHERE status IN ('failed', 'stalled') AND updated_at >= ?"))
                .bind(since)
        };
        let count = tx.map(select("COUNT(*)"), |row| row.get()).await?.pop().unwrap_or_default();
        let first = tx.map(select(&Head::select("t")).text("ORDER BY run_key LIMIT ?").bind(few), Head::read).await?;
        tx.done((count, first)).await
    }

    /// If nothing is due or under way, brings every message forward until one is due, and returns true. All move
    /// alike, so a timeout still loses to the work that it guards.
    pub async fn skip_ahead(&self) -> Result<bool> {
        let mut tx = self.read().await?;
        let idle = jump(&mut tx).await?.is_some();
        if !tx.done(idle).await? {
            return Ok(false);
        }
        let mut tx = self.write().await?;
        let Some(by) = jump(&mut tx).await? else { return tx.done(false).await };
        let (by, earliest) = (by.as_millis() as i64, tx.now.0 - FURTHEST_BACK_MS);
        let shift =
            "UPDATE durable_queue SET due_at = CASE WHEN due_at - ? < ? THEN ? ELSE due_at - ? END WHERE token = 0";
        tx.execute(Sql::new(shift).bind(by).bind(earliest).bind(earliest).bind(by)).await?;
        tx.done(true).await
    }
}

async fn jump(tx: &mut Tx<'_>) -> Result<Option<Duration>> {
    let now = tx.clock().await?;
    let first =
        "SELECT queue_name, token, due_at FROM durable_queue WHERE lane <> ? ORDER BY token DESC, due_at LIMIT 1";
    let read =
        |row: &mut super::link::Row| Ok((Queue::read(row)?, row.get::<bool>()?, row.get::<Timestamp>()?.since(now)));
    Ok(match tx.map(Sql::new(first).bind(Lane::REFUSED), read).await?.pop() {
        None | Some((_, true, _) | (.., Duration::ZERO)) => None,
        Some((Queue::Activity, _, wait)) => Some(wait + (wait / 4).min(WITH_A_BACKOFF)),
        Some((.., wait)) => Some(wait + WITH_A_TIMER),
    })
}
