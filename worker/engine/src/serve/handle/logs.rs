//! Commits what an attempt logs while it runs. Its last lines go in the commit of its outcome.

use std::{convert::Infallible, future::pending, time::Duration};

use durable_core::{
    activity::AttemptState,
    journal::{Log, LogBatch},
    rules::{CommitOutcome, Completion},
};
use tokio::time::timeout;

use crate::serve::{commit::Committer, session::Claimed};

/// How long a line waits for others. An attempt that ends sooner than this needs no commit for its log.
const INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct LogRelay<'a> {
    committer: &'a Committer,
    claimed: &'a Claimed,
    attempt_state: &'a AttemptState,
    /// The batch that is being committed, and may already be stored. Sending it again does no harm.
    under_way: Option<LogBatch>,
}

impl<'a> LogRelay<'a> {
    pub fn new(committer: &'a Committer, claimed: &'a Claimed, attempt_state: &'a AttemptState) -> Self {
        Self { committer, claimed, attempt_state, under_way: None }
    }

    pub async fn run(&mut self) -> Infallible {
        let mut waiting = self.attempt_state.log.subscribe();
        while waiting.wait_for(|log| log.bytes() > 0).await.is_ok() {
            let is_filling = async { drop(waiting.wait_for(|log| log.bytes() > Log::MAX_BYTES / 8).await) };
            timeout(INTERVAL, is_filling).await.ok();
            self.under_way = self.take();
            if let Some(batch) = self.under_way.clone()
                && self.committer.complete(self.claimed, Completion::Log(batch)).await != CommitOutcome::Done
            {
                break;
            }
            self.under_way = None;
        }
        pending().await
    }

    /// Returns the batches that are not known to be stored.
    pub fn finish(self) -> Vec<LogBatch> {
        let last = self.take();
        self.under_way.into_iter().chain(last).collect()
    }

    fn take(&self) -> Option<LogBatch> {
        let AttemptState { log, number, .. } = self.attempt_state;
        log.send_replace(Log::default()).into_batch(self.claimed.message.claim.message.step, *number)
    }
}
