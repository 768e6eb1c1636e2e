//! Commits completions. This part owns the completions that wait, and decides what to do when the database refuses one.

mod batches;
mod give_back;
mod report;

use std::{convert::Infallible, rc::Rc, time::Duration};

use durable_core::{
    error::Error,
    journal::{Failure, kind},
    rules::{CommitOutcome, Completion, LARGE_BYTES, Queue},
};
use durable_store::{ClaimedMessage, CommitItem, Committed, SessionId};
use tokio::time::sleep;

use self::{batches::CommitQueue, report::report};
use crate::serve::{
    common::{Use, Worker},
    session::{Claimed, Session},
};

pub(crate) use self::{
    give_back::{after_death, give_back, give_back_counted},
    report::report_ending,
};

const LONGEST_PAUSE: Duration = Duration::from_millis(250);

pub(crate) struct Committer {
    worker: Rc<Worker>,
    session: Rc<Session>,
    small: CommitQueue,
    /// Large completions are committed separately, so that no small one waits for them.
    large: CommitQueue,
}

impl Committer {
    pub fn new(worker: Rc<Worker>, session: Rc<Session>) -> Self {
        Self { worker, session, small: CommitQueue::default(), large: CommitQueue::default() }
    }

    pub async fn run(&self) -> Infallible {
        tokio::select! {
            biased;
            never = self.small.commit(&self.worker, &self.session) => never,
            never = self.large.commit(&self.worker, &self.session) => never,
        }
    }

    /// Runs an eager start. Meanwhile a small batch of eager commits waits, so that the new runs' attempts can join it.
    pub async fn while_starting<T>(&self, starting: impl Future<Output = T>) -> T {
        self.small.while_starting(starting).await
    }

    /// Commits a completion, or a fallback if the database refuses it. Returns `Stale` unless the original completion
    /// is known to be committed.
    pub async fn complete(&self, claimed: &Claimed, completion: Completion) -> CommitOutcome {
        self.try_complete(claimed, completion).await.unwrap_or(CommitOutcome::Stale)
    }

    /// Like [`Self::complete`], but returns the cause if a completion that keeps its message in flight can never be
    /// committed. Such a completion has no fallback.
    pub async fn try_complete(&self, claimed: &Claimed, completion: Completion) -> Result<CommitOutcome, Failure> {
        self.commit_with_retries(claimed, claimed.commit_item(completion, claimed.moment()))
            .await
            .map(|it| it.commit_outcome)
    }

    /// Commits an attempt's outcome with its eager pass. After any error, the outcome is committed alone.
    pub async fn complete_eagerly(&self, claimed: &Claimed, commit_item: CommitItem) -> Committed {
        self.commit_with_retries(claimed, commit_item).await.unwrap_or(CommitOutcome::Stale.into())
    }

    async fn commit_with_retries(&self, claimed: &Claimed, commit_item: CommitItem) -> Result<Committed, Failure> {
        let (worker, message, at) = (&self.worker, &claimed.message, commit_item.at);
        let _counted = worker.budget.reserve(message.queue.role(), Use::Completions, commit_item.payload_bytes());
        let (mut commit_item, mut pause) = (Rc::new(commit_item), Duration::from_millis(1));
        let (mut fell_back, mut refusals) = (false, 0);
        loop {
            let fallback = match self.submit(claimed.session, commit_item.clone()).await {
                Ok(Committed { commit_outcome: CommitOutcome::Busy, .. }) => None,
                Ok(committed @ Committed { commit_outcome, .. }) => {
                    report(worker, message, &commit_item, commit_outcome);
                    // The transaction that removed the attempt's message left a straggler's row, which reconciling will delete.
                    if commit_outcome == CommitOutcome::Stale && message.queue == Queue::Activity {
                        self.session.set_in_doubt();
                    }
                    return Ok(if fell_back { CommitOutcome::Stale.into() } else { committed });
                }
                Err(_) if commit_item.eager_pass.is_some() => {
                    commit_item = Rc::new(claimed.commit_item(commit_item.completion.clone(), at));
                    continue;
                }
                // An attempt's commit is retried, since its work is costly to lose. So is a timer's, since a later
                // event could overtake a timer that was given back. A resume is given back, since a pass is cheap to
                // repeat.
                Err(Error::Unavailable(_) | Error::Config(_)) if message.queue != Queue::Resume || fell_back => None,
                Err(Error::Unavailable(_) | Error::Config(_)) => Some(give_back(message)),
                Err(_) if fell_back => None,
                Err(error @ (Error::Internal(_) | Error::Conflict(_))) if message.queue != Queue::Activity => {
                    Some(give_back_counted(message, &worker.options, &format!("its commit failed: {error}")))
                }
                Err(Error::Internal(_) | Error::Conflict(_)) if refusals + 1 < worker.options.max_give_backs => {
                    refusals += 1;
                    None
                }
                Err(error) => Some(match (&commit_item.completion, unstorable(message, &error)) {
                    (completion, cause) if completion.keeps() => return Err(cause),
                    (&Completion::Answer { expires, .. }, cause) => Completion::Answer { answer: Err(cause), expires },
                    (_, cause) => Completion::Stall(cause),
                }),
            };
            match fallback {
                Some(completion) => {
                    (commit_item, fell_back) = (Rc::new(CommitItem::new(message, completion, at)), true)
                }
                None => {
                    sleep(pause).await;
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
            }
        }
    }

    async fn submit(&self, session: SessionId, commit_item: Rc<CommitItem>) -> Result<Committed, Error> {
        let queue = if commit_item.payload_bytes() > LARGE_BYTES { &self.large } else { &self.small };
        queue.submit(session, commit_item).await
    }
}

fn unstorable(message: &ClaimedMessage, error: &Error) -> Failure {
    let text = match message.queue {
        Queue::Activity => format!(
            "the activity {:?} ran, and its commit failed: {error}. After that, durable retry runs it again",
            message.name
        ),
        _ => format!("a commit failed: {error}. After that, run durable retry"),
    };
    Failure::new(kind::UNSTORABLE, text)
}
