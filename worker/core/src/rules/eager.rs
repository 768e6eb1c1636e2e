//! Records an eager pass in the same commit as the outcome that it was run on, so that the run needs no resume.

use std::collections::BTreeSet;

use super::{
    changes::Changes,
    completion::{CommitOutcome, Completion},
    head::Head,
    message::{Claim, MessageId, Queue, Token},
};
use crate::{
    journal::{Seq, Status, Step},
    workflow::Pass,
};

/// A pass that was run as if an attempt's outcome had been appended.
#[derive(Clone, Debug)]
pub struct EagerPass {
    pub pass: Pass,
    /// The pass assumed that the outcome would be appended directly after this event.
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
        self.drop_resume(run);
        let seen = self.record(run, eager_pass.pass, read);
        if let Some((step, token)) = eager_pass.claim {
            let messages = self.writes.enqueued.range_mut(MessageId::range(run, step, step)).map(|(_, it)| it);
            messages.filter(|it| it.body.queue() == Queue::Activity).for_each(|it| it.token = Some(token));
        }
        CommitOutcome::Recorded(seen)
    }
}
