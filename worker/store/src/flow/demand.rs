//! Finds what due attempts are waiting for: room under their limit, or else a worker. It only reads, and takes no lock.

use std::{collections::BTreeMap, time::Duration};

use durable_core::{
    journal::millis,
    limit::{Allowance, Bounds},
};

use super::{
    admit::gates_of,
    permits::Usage,
    source::{Admission, Source, free_in},
};
use crate::{
    Result,
    db::{MESSAGES_BY_LANE, Sql, Store},
};

/// The most limit keys that are reported.
const MAX_KEYS: usize = 1000;
const MAX_COUNTED: usize = 4096;

/// A bound of a limit that has no room.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    /// The limit key that is full, or `None` if the bound is the one that all keys share.
    pub key: Option<String>,
    pub bound: Allowance,
}

impl Store {
    /// Returns, for each key, the bound that would keep an attempt waiting now.
    pub async fn holds(&self, limit: &str, bounds: Bounds, keys: &[&str]) -> Result<Vec<Option<Hold>>> {
        let mut tx = self.read().await?;
        let mut usage = Usage::new(limit, bounds, tx.clock().await?);
        usage.count(&mut tx, keys.iter().copied().map(Some).chain([None]).collect()).await?;
        let hold = |key: Option<&str>| Some(Hold { key: key.map(String::from), bound: usage.used_up(key)? });
        tx.done(keys.iter().map(|&key| hold(Some(key)).or_else(|| hold(None))).collect()).await
    }

    /// Counts the due attempts of these activities under each limit key, for the keys that have the most.
    pub async fn due_by_key(&self, activities: &[&str]) -> Result<Vec<(String, i64)>> {
        let Some(names) = Sql::join(activities.iter().map(|&name| Sql::new("?").bind(name)), ",") else {
            return Ok(Vec::new());
        };
        let mut tx = self.read().await?;
        let select = Sql::new(format!(
            "SELECT limit_key, COUNT(*) FROM {} WHERE session_id = 0 AND queue_name = 'activity' AND due_at <= {} AND name IN (",
            tx.dialect.through(&MESSAGES_BY_LANE, "t"),
            tx.dialect.now()
        ));
        let select = select.then(names).text(format!(") GROUP BY limit_key ORDER BY 2 DESC, 1 LIMIT {MAX_KEYS}"));
        let counts = tx.map(select, |row| Ok((row.get()?, row.get()?))).await?;
        tx.done(counts).await
    }

    /// Estimates how many attempts of a source have been due for `waited`, and could begin if a worker had room.
    pub async fn wanting_slots(&self, source: &Source, waited: Duration) -> Result<usize> {
        let mut tx = self.read().await?;
        let now = tx.clock().await?;
        let from =
            if let Admission::Gated(_) = source.admission { gates_of(&tx, source) } else { free_in(&tx, source) };
        let due = Sql::new("SELECT limit_key, COUNT(*) FROM (SELECT limit_key").then(from);
        let due = due.text(format!("AND due_at <= ? ORDER BY due_at LIMIT {MAX_COUNTED}) due GROUP BY limit_key"));
        let counts =
            tx.map(due.bind(now.0 - millis(waited)), |row| Ok((row.get()?, row.get::<i64>()? as usize))).await?;
        let counts = BTreeMap::<String, usize>::from_iter(counts);
        let (Admission::Limited(limited) | Admission::Gated(limited)) = &source.admission else {
            return tx.done(counts.values().sum()).await;
        };
        let mut usage = Usage::new(&limited.limit, limited.bounds, now);
        usage.count(&mut tx, counts.keys().map(|key| Some(&**key)).chain([None]).collect()).await?;
        // Room that a claim is about to fill is no reason to add a worker.
        let room = |key| if usage.used_up(key).is_some() { 0 } else { usage.room(key) };
        let admissible: usize = counts.iter().map(|(key, &count)| count.min(room(Some(key)))).sum();
        tx.done(admissible.min(room(None))).await
    }
}
