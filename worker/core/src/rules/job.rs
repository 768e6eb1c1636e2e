//! A *job* is a run of one activity. The engine supplies its workflow, which calls the activity and returns the outcome.
//!
//! What that workflow decides is known beforehand. So a job's start usually schedules its step, and the step's outcome
//! usually ends it, with no pass of their own. The events are the same either way.

use super::changes::Changes;
use crate::{
    journal::{Event, FORMAT, FailedStep, Json, Policy, RetryFrom, RunKey, ScheduledActivity, Seq, Step, Unread},
    workflow::Pass,
};

/// Returns the pass that begins a job.
pub(super) fn first_pass(activity: &str, input: Json, policy: Policy) -> Pass {
    let scheduled = ScheduledActivity {
        step: Step::FIRST,
        name: activity.into(),
        input,
        policy,
        limit_key: String::new(),
        succeeds: None,
        build: None,
        undoes_from: None,
        digest: None,
    };
    pass(Event::ActivityScheduled(scheduled), Seq::FIRST)
}

fn pass(decision: Event, consumed: Seq) -> Pass {
    let (awaited, unread, leftovers, compensation, progress_update, failed_step) = Default::default();
    let decisions = vec![decision];
    Pass { decisions, consumed, awaited, unread, leftovers, compensation, progress_update, failed_step, format: FORMAT }
}

impl Changes {
    /// Delivers a message's event. If that is the outcome of a job to which nothing else has happened, the job ends at
    /// once. All the messages of a job must have been read.
    pub(super) fn deliver_or_end_job(&mut self, run: RunKey, event: Event) {
        let head = &self.heads[&run];
        if !(head.is_job && head.is_at_rest() && head.unread == Unread::default()) {
            return self.deliver(run, event);
        }
        let read = head.last.next();
        let last_pass = match event.clone() {
            Event::ActivityCompleted { result, .. } => pass(Event::ExecutionCompleted { result }, read),
            // A retry goes back to just before the failure, which therefore stays unconsumed.
            Event::ActivityFailed { step, error, attempt, .. } => Pass {
                failed_step: Some(FailedStep { step, name: head.workflow.to_string(), attempts: attempt }),
                ..pass(Event::ExecutionFailed { error, retry: RetryFrom::Step(step), unseen: Vec::new() }, head.last)
            },
            _ => return self.deliver(run, event),
        };
        if self.append(run, event) {
            self.record(run, last_pass, read);
        }
    }
}
