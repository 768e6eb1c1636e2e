//! Commits a batch of completions, each in the same transaction as its events and the messages that they cause.
//!
//! A commit takes two round trips. The first begins, checks the fence, locks the runs and reads their messages. The
//! second writes and commits. Only overdue timers, children and attempts that are cut short need more.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use durable_core::{
    journal::{Event, FailedStep, LogBatch, RunKey, Seq, Timestamp},
    rules::{Changes, Claim, CommitOutcome, Completion, EagerPass, Places, Queue},
};
use durable_protocol::Role;

use super::{
    claim::ClaimedMessage,
    eager::{claimed, queue_terms, terms},
};
use crate::{
    Result,
    db::{Access, SessionId, Store},
    flow::Revision,
    runs::{Overdue, changes, heads},
};

#[derive(Clone, Debug)]
pub struct CommitItem {
    pub claim: Claim,
    pub completion: Completion,
    /// When the completion's event happened: when the timer fell due, or the attempt ended.
    pub at: Timestamp,
    /// An eager pass to record with the outcome, provided that the queue settings still have this revision.
    pub eager_pass: Option<(EagerPass, Revision)>,
    /// The step to record as failed, if this attempt stalls its run.
    pub failed_step: Option<FailedStep>,
    /// Whether the message's run is a job, which an outcome can end.
    pub is_job: bool,
    /// The last lines of the attempt's log. They are stored even if the attempt has lost its claim.
    pub log: Vec<LogBatch>,
}

#[derive(Clone, Debug)]
pub struct Committed {
    pub commit_outcome: CommitOutcome,
    /// The next attempt, if the eager pass has claimed one.
    pub next: Option<Box<ClaimedMessage>>,
}

impl CommitItem {
    pub fn new(message: &ClaimedMessage, completion: Completion, at: Timestamp) -> Self {
        let stalls = message.queue == Queue::Activity && matches!(completion, Completion::Stall(_));
        let (step, attempts) = (message.claim.message.step, Some(message.delivery.failures + 1));
        let failed_step = stalls.then(|| FailedStep { step, name: message.name.clone(), attempts });
        let is_job = message.run.as_ref().is_some_and(|run| run.is_job);
        Self { claim: message.claim, completion, at, eager_pass: None, failed_step, is_job, log: Vec::new() }
    }

    /// Returns every event that committing this item may append.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.completion
            .events()
            .iter()
            .chain(self.eager_pass.iter().flat_map(|(eager_pass, _)| &eager_pass.pass.decisions))
    }

    /// Returns the size of the users' values in this item.
    pub fn payload_bytes(&self) -> usize {
        self.completion.payload_bytes()
            + self.log.iter().map(|batch| batch.body.len()).sum::<usize>()
            + self.eager_pass.as_ref().map_or(0, |(eager_pass, _)| eager_pass.pass.payload_bytes())
    }
}

impl From<CommitOutcome> for Committed {
    fn from(commit_outcome: CommitOutcome) -> Self {
        Self { commit_outcome, next: None }
    }
}

impl Store {
    /// Commits a batch of completions. Returns the outcome of each and the roles that have new work, or `None` if the
    /// session is gone.
    ///
    /// `batch` is called only once it is this writer's turn, so that it includes all that came up during the wait.
    pub async fn complete(
        &self,
        session: SessionId,
        batch: impl FnOnce() -> Vec<Rc<CommitItem>>,
    ) -> Result<Option<(Vec<Committed>, Vec<Role>)>> {
        let (mut tx, opening) = self.begin(Access::Synced, Some(session), None).await?;
        let batch = batch();
        let runs: BTreeSet<_> = batch.iter().map(|it| it.claim.message.run).collect();
        let steps = batch.iter().map(|it| (it.claim.message.run, it.claim.message.step)).collect();
        let mut events: Vec<_> =
            batch.iter().flat_map(|it| it.events().map(|event| (it.claim.message.run, event))).collect();
        let locking = changes::queue_lock(&mut tx, &runs);
        let jobs = batch.iter().filter(|it| it.is_job).map(|it| it.claim.message.run).collect();
        let looking = changes::queue_look(&mut tx, Places { steps, runs: jobs }, &events, |_| Some(Seq::FIRST));
        let asked = batch.iter().any(|it| it.eager_pass.is_some()).then(|| queue_terms(&mut tx, session));
        if tx.has_begun(opening).await?.is_none() {
            return tx.done(None).await;
        }
        let mut changes = changes::locked(&mut tx, locking).await?;
        changes::looked(&mut changes, &mut tx, looking).await?;
        let revision = if let Some(asked) = asked { terms(&mut tx, asked).await? } else { None };

        // The first read assumed that no run had continued as new, and that no timer was overdue. Read what it missed.
        events.retain(|(run, event)| {
            let began = changes.heads.get(run).map_or(Seq::FIRST, |head| head.began);
            began != Seq::FIRST && event.once(began) != event.once(Seq::FIRST)
        });
        let (mut overdue, mut places) = (BTreeMap::new(), Places::default());
        for (run, before) in may_be_late(&changes, &batch) {
            overdue.insert(run, Overdue::read(&mut tx, &mut changes, run, before).await?);
        }
        overdue.values().for_each(|timers| timers.add_to(&mut places, &mut events));
        changes::look(&mut changes, &mut tx, places, &events).await?;

        // A run that could not be locked is either busy or pruned. A pruned run can never be locked, so tell them
        // apart.
        let mut gone: BTreeSet<_> = runs.into_iter().filter(|run| !changes.heads.contains_key(run)).collect();
        let busy = heads(&mut tx, gone.clone()).await?;
        gone.retain(|run| !busy.contains_key(run));

        // A completion that keeps its message comes last, so that it finds the message gone if another has closed its
        // step. Likewise an eager pass comes late, so that it sees whether another completion has changed its run.
        let mut order: Vec<_> = (0..batch.len()).collect();
        order.sort_by_key(|&index| (batch[index].completion.keeps(), batch[index].eager_pass.is_some()));
        let mut committed = vec![Committed::from(CommitOutcome::Stale); batch.len()];
        for index in order {
            let CommitItem { claim, completion, at, eager_pass, failed_step, log, .. } = &*batch[index];
            if changes.heads.contains_key(&claim.message.run) {
                changes.writes.logs.extend(log.iter().map(|batch| (claim.message.run, batch.clone())));
            }
            if let (Completion::Append(_), Some(timers)) = (completion, overdue.get_mut(&claim.message.run)) {
                timers.deliver(&mut changes, *at);
            }
            committed[index] = match eager_pass {
                Some((eager_pass, seen)) if revision == Some(*seen) && !gone.contains(&claim.message.run) => {
                    Committed {
                        commit_outcome: changes.complete_eagerly(*claim, completion.clone(), eager_pass.clone()),
                        next: claimed(&changes, claim.message.run, eager_pass).map(Box::new),
                    }
                }
                _ => changes.complete(*claim, completion.clone(), &gone).into(),
            };
            if let Some(failed_step) =
                failed_step.as_ref().filter(|_| committed[index].commit_outcome == CommitOutcome::Done)
                && changes.heads[&claim.message.run].stalled.contains(&failed_step.step)
            {
                changes.head(claim.message.run).failure_info.failed_step = Some(failed_step.clone());
            }
        }
        changes::write(changes, &mut tx).await?;
        Ok(Some((committed, tx.commit().await?)))
    }
}

/// Returns the runs that may have a timer due before an event of the batch, each with the time of its last such event.
fn may_be_late(changes: &Changes, batch: &[Rc<CommitItem>]) -> BTreeMap<RunKey, Timestamp> {
    let mut runs = BTreeMap::new();
    for CommitItem { claim, completion, at, .. } in batch.iter().map(|it| &**it) {
        if let (Completion::Append(event), Some(head)) = (completion, changes.heads.get(&claim.message.run))
            && head.check_format().is_ok()
            && Overdue::is_possible(head, event, *at, changes.now)
        {
            // A timer must never fire early, even if the worker's idea of the time is ahead of the database's.
            let latest: &mut Timestamp = runs.entry(head.key).or_default();
            *latest = changes.now.min(*at).max(*latest);
        }
    }
    runs
}
