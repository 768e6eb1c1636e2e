//! Setting a database up, checking it, copying it and pruning it.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use durable_core::error::Error;
use durable_engine::client::retrying;
use durable_protocol::Role;
use durable_store::{Filter, Retention, Store, TableName, User};

use super::Operator;

const VERIFIED_AT_ONCE: u32 = 250;
const MOST_CLAIMS_VERIFIED: u32 = 1000;

/// How many runs were deleted, and how many live ones were trimmed.
pub struct Pruned {
    pub runs: u64,
    pub trimmed: u64,
}

impl Operator {
    /// Creates or upgrades the tables, and logs a warning for each of the server's settings that is unsafe.
    pub async fn setup(&self) -> Result<(), Error> {
        retrying(|| self.store.setup()).await?;
        self.store.warn_of_settings().await
    }

    /// Tries once to find the tables, and leaves no connection open.
    pub async fn check_schema(&self) -> Result<(), Error> {
        let outcome = self.store.check_schema().await;
        self.store.close_idle();
        outcome
    }

    /// All the tables in the database, including the application's.
    pub async fn tables(&self) -> Result<Vec<TableName>, Error> {
        self.store.tables().await
    }

    /// Succeeds if the database is writable, and each role has a live worker.
    pub async fn check_health(&self) -> Result<(), Error> {
        let workers = self.store.workers().await?;
        if let Some(trouble) = self.store.trouble(&workers) {
            return Err(Error::Unavailable(trouble));
        }
        self.store.check_writable().await?;
        let served = |role: &Role| workers.iter().any(|worker| !worker.draining && worker.has_role(*role));
        match Role::ALL.into_iter().find(|role| !served(role)) {
            Some(role) => Err(Error::Internal(format!(
                "no live worker has the {role} role: start durable-supervisor, or durable worker"
            ))),
            None => Ok(()),
        }
    }

    pub async fn count_runs(&self) -> Result<u64, Error> {
        Ok(self.store.counters().await?.runs().values().sum::<i64>() as u64)
    }

    /// Checks every run against the guarantees. After each batch, `report` is given the number of runs in the batch and
    /// the faults that were found, each with its run's id.
    pub async fn verify(
        &self,
        mut report: impl FnMut(usize, Vec<(String, String)>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut filter = Filter::default();
        while let Some(runs) = self.next_page(&mut filter, VERIFIED_AT_ONCE).await? {
            let faults = retrying(|| self.store.verify(runs.iter().map(|run| run.head.clone()).collect())).await?;
            report(runs.len(), faults)?;
        }
        report(0, self.store.verify_claims(MOST_CLAIMS_VERIFIED).await?)
    }

    pub async fn back_up(&self, to: &Path) -> Result<(), Error> {
        self.store.back_up(to).await
    }

    /// Deletes and trims runs as `retention` says. `inbox_database` is the application's database, if that has records
    /// of `once`. `progress` is given the count of runs so far.
    pub async fn prune(
        &self,
        retention: Retention,
        inbox_database: Option<&str>,
        dry_run: bool,
        progress: impl Fn(u64),
    ) -> Result<Pruned, Error> {
        let application = inbox_database.map(|url| Store::new(url, None, User::Client)).transpose()?;
        if let Some(application) = &application {
            retrying(|| application.check_application_tables()).await?;
        }
        let mut pruning = retrying(|| self.store.begin_pruning(retention, dry_run)).await?;
        let mut began = Instant::now();
        // Each piece of work gets a copy of the pruning's state, so a piece that fails is retried from where it began.
        let piece =
            async |mut pruning| Ok(self.store.prune_some(&mut pruning, application.as_ref()).await?.then_some(pruning));
        while let Some(further) = retrying(|| piece(pruning.clone())).await? {
            pruning = further;
            progress(pruning.runs);
            // The pause gives other writers their share of the database.
            tokio::time::sleep(if dry_run { Duration::ZERO } else { began.elapsed() / 2 }).await;
            began = Instant::now();
        }
        Ok(Pruned { runs: pruning.runs, trimmed: pruning.trimmed })
    }
}
