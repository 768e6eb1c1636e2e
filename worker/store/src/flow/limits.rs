//! The rows of `durable_limits`. Each row is its limit's lock, and shows operators the definition that the last worker
//! to start had.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::limit::{Bounds, Bucket};
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    db::{
        Batch, Columns,
        Kind::{Name, Text},
        LIMIT_BY_NAME, LIMITS, PERMITS_BY_SESSION, Sql, Store, Tx, row,
    },
    runs::{QueueSetting, to_json},
};

const COLUMNS: Columns = &[("name", Name), ("definition", Text)];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    pub bounds: Bounds,
    pub activities: BTreeSet<String>,
}

impl Store {
    /// Stores limits. Each has a transaction of its own, so that workers which start together hold one lock at a time.
    pub async fn declare_limits(&self, limits: &BTreeMap<String, Declared>, replace: bool) -> Result<()> {
        if limits.is_empty() {
            return Ok(());
        }
        let stored = self.limits().await?;
        for (name, limit) in
            limits.iter().filter(|(name, limit)| stored.get(*name).is_none_or(|stored| replace && stored != *limit))
        {
            let (mut tx, row) = (self.write().await?, Batch::new(COLUMNS, [row![&**name, to_json(limit)]]));
            for activity in limit.activities.iter().filter(|_| limit.bounds.is_keyed()) {
                QueueSetting::keyed(activity).post(&mut tx).await?;
            }
            let writes = match stored.contains_key(name) {
                true => tx.dialect.updates(&LIMIT_BY_NAME, row),
                false => tx.dialect.inserts_of_new(&LIMITS, row),
            };
            tx.execute_all(writes).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    pub async fn limits(&self) -> Result<BTreeMap<String, Declared>> {
        let mut tx = self.read().await?;
        let limits = limits(&mut tx).await?;
        tx.done(limits).await
    }

    /// Counts the running attempts under each concurrency limit. An attempt counts once, though it may have two
    /// permits.
    pub async fn running_under_limits(&self) -> Result<BTreeMap<String, i64>> {
        let (mut tx, running) = (self.read().await?, Bucket::RUNNING);
        let select = format!(
            "SELECT limit_name, COUNT(*), COUNT(CASE WHEN bucket = '{running}' THEN 1 END) FROM {} \
             WHERE session_id > 0 AND linger_ms = 0 GROUP BY limit_name",
            tx.dialect.through(&PERMITS_BY_SESSION, "t")
        );
        let counts = tx.map(Sql::new(select), |row| Ok((row.get()?, row.get::<i64>()?, row.get::<i64>()?))).await?;
        tx.done(counts.into_iter().map(|(limit, all, overall)| (limit, overall.max(all - overall))).collect()).await
    }
}

async fn limits(tx: &mut Tx<'_>) -> Result<BTreeMap<String, Declared>> {
    let select = Sql::new("SELECT name, definition FROM durable_limits");
    let limits = tx.map(select, |row| Ok((row.get()?, serde_json::from_str(&row.text()?).unwrap_or_default()))).await?;
    Ok(limits.into_iter().collect())
}
