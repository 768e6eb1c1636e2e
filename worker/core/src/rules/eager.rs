//! Records a pass together with the outcome that it was run on, which spares the run a resume.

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
    /// The event that it took the outcome to follow.
    pub after: Seq,
    /// An attempt that the pass schedules, to be claimed with this token.
    pub claim: Option<(Step, Token)>,
}

impl Head {
    /// Whether it is running, and no pass is due or under way.
    pub fn is_at_rest(&self) -> bool {
        self.status == Status::Running && self.resume.is_none()
    }
}

impl Changes {
    /// Settles an outcome, and records the pass too if the run is just as that pass took it to be.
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
