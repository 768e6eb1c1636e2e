//! Forwards the store's calls that commands and pages may make. The store documents each call.

use std::collections::BTreeMap;

use durable_core::{
    error::Error,
    journal::{Failure, Json, RunKey, Seq, Step, Timestamp},
    rules::{Head, NewRun},
    workflow::Journal,
};
use durable_engine::client::retrying;
use durable_store::{
    Begun, Endings, FeedState, Logged, OpeningEvent, Piece, QueueSettings, Statistics, Stored, Wanted,
};

use super::Operator;

impl Operator {
    pub async fn statistics(&self) -> Result<Statistics, Error> {
        self.store.statistics().await
    }

    pub async fn queue_settings(&self) -> Result<QueueSettings, Error> {
        self.store.queue_settings().await
    }

    pub async fn now(&self) -> Result<Timestamp, Error> {
        self.store.now().await
    }

    pub async fn head(&self, key: RunKey) -> Result<Option<Head>, Error> {
        self.store.head(key).await
    }

    pub async fn stored_events(&self, run: RunKey, first: Seq, limit: i64) -> Result<Vec<Stored>, Error> {
        self.store.stored_events(run, first, limit).await
    }

    pub async fn whole_event(&self, stub: Stored) -> Result<Stored, Error> {
        retrying(|| self.store.whole_event(stub.clone())).await
    }

    pub async fn openings(&self, run: RunKey, steps: &[Step], last: Seq) -> Result<Vec<OpeningEvent>, Error> {
        self.store.openings(run, steps, last).await
    }

    pub async fn feed_state(&self, runs: &[RunKey]) -> Result<BTreeMap<RunKey, FeedState>, Error> {
        self.store.feed_state(runs).await
    }

    pub async fn pieces(&self, run: RunKey, after: u64) -> Result<Vec<Piece>, Error> {
        self.store.pieces(run, after).await
    }

    pub async fn logs(&self, run: RunKey, after: i64) -> Result<Vec<Logged>, Error> {
        retrying(|| self.store.logs(run, after)).await
    }

    pub async fn end_of_log(&self, run: RunKey) -> Result<i64, Error> {
        self.store.end_of_log(run).await
    }

    /// Whether a run has ended, or is gone.
    pub async fn has_ended(&self, run: RunKey) -> Result<bool, Error> {
        Ok(retrying(|| self.store.head(run)).await?.is_none_or(|head| head.status.has_ended()))
    }

    pub async fn endings(&self, period_ms: i64) -> Result<BTreeMap<Timestamp, Endings>, Error> {
        self.store.endings(period_ms).await
    }

    pub async fn conflicts(&self, workflow: &str, runs: &[(&str, &Json)]) -> Result<Vec<Result<(), Error>>, Error> {
        self.store.conflicts(workflow, runs).await
    }

    pub async fn forget_schedule(&self, name: &str) -> Result<bool, Error> {
        self.store.forget_schedule(name).await
    }

    pub async fn sign_out(&self, expires: u64, id: &str) -> Result<(), Error> {
        self.store.sign_out(expires, id).await
    }

    pub async fn has_signed_out(&self, expires: u64, id: &str) -> Result<bool, Error> {
        self.store.has_signed_out(expires, id).await
    }

    pub async fn journal(&self, wanted: Wanted) -> Result<Result<Journal, Failure>, Error> {
        Ok(self.store.journals(&[wanted]).await?.remove(0))
    }

    pub async fn start_all(&self, runs: &[NewRun]) -> Result<Vec<Begun>, Error> {
        self.client.start_all(runs).await
    }

    pub async fn link_secret(&self) -> Result<Option<String>, Error> {
        retrying(|| self.store.link_secret()).await
    }
}
