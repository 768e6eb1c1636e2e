//! Records an eager pass in the same commit as the outcome or the start that it was run on, so that the run needs no resume.

use std::collections::BTreeSet;

use super::{
    changes::Changes,
    completion::{CommitOutcome, Completion},
    head::Head,
    message::{Claim, MessageId, Queue, Token},
    new_run::Draft,
};
use crate::{
    journal::{RunKey, Seq, Status, Step},
    workflow::Pass,
};

/// A pass that was run as if an attempt's outcome, or a run's first event, had been appended.
#[derive(Clone, Debug)]
pub struct EagerPass {
    pub pass: Pass,
    /// The pass assumed that its event would be appended directly after this one.
    pub after: Seq,
    /// An attempt that the pass schedules, to be claimed with this token.
    pub claim: Option<(Step, Token)>,
}

impl Head {
    /// Whether the run is running, and has no pass that is due or under way.
    pub fn is_at_rest(&self) -> bool {
        self.status == Status::Running && self.resume.is_none()
    }
}

impl Changes {
    /// Completes an attempt's message with its outcome. Records the eager pass too, if the run is just as the pass assumed.
    pub fn complete_eagerly(&mut self, claim: Claim, outcome: Completion, eager_pass: EagerPass) -> CommitOutcome {
        let (run, read) = (claim.message.run, eager_pass.after.next());
        let unmoved = self.heads.get(&run).is_some_and(|head| head.is_at_rest() && head.last == eager_pass.after);
        let commit_outcome = self.complete(claim, outcome, &BTreeSet::new());
        if !unmoved
            || commit_outcome != CommitOutcome::Done
            || self.heads[&run].last != read
            || self.marked.contains(&run)
        {
            return commit_outcome;
        }
        self.record_eagerly(run, eager_pass)
    }

    /// Starts a run whose row is not stored yet, and records its first pass if there is one. The store must then insert
    /// the run's head as it stands in `heads`.
    pub fn start_eagerly(&mut self, draft: Draft, eager_pass: Option<EagerPass>) -> CommitOutcome {
        let run = draft.head.key;
        self.heads.insert(run, draft.head.clone());
        self.start(draft);
        let outcome = eager_pass.map_or(CommitOutcome::Done, |eager_pass| self.record_eagerly(run, eager_pass));
        // The row needs no update. A run that has already ended stays listed, so that its ending is counted.
        if self.heads[&run].status == Status::Running {
            self.writes.changed.remove(&run);
        }
        outcome
    }

    fn record_eagerly(&mut self, run: RunKey, eager_pass: EagerPass) -> CommitOutcome {
        self.drop_resume(run);
        let seen = self.record(run, eager_pass.pass, eager_pass.after.next());
        if let Some((step, token)) = eager_pass.claim {
            let messages = self.writes.enqueued.range_mut(MessageId::range(run, step, step)).map(|(_, it)| it);
            messages.filter(|it| it.body.queue() == Queue::Activity).for_each(|it| it.token = Some(token));
        }
        CommitOutcome::Recorded(seen)
    }
}
