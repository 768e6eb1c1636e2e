//! Counts the outcome of each message, and logs the failures and stalls that an operator should know about.

use durable_core::{
    journal::{Event, Step},
    rules::{CommitOutcome, Completion},
    secrets::mask,
};
use durable_store::{ClaimedMessage, CommitItem};

use crate::serve::common::Worker;

pub(super) fn report(
    worker: &Worker,
    message: &ClaimedMessage,
    commit_item: &CommitItem,
    commit_outcome: CommitOutcome,
) {
    let run = message.run.as_ref().map_or("", |run| &run.id);
    let completion = if let Completion::Alerting(completion, _) = &commit_item.completion {
        completion
    } else {
        &commit_item.completion
    };
    let outcome = match completion {
        Completion::Progress { .. }
        | Completion::ProgressUpdate(..)
        | Completion::Log(_)
        | Completion::FirstOutcome { .. } => return,
        _ if commit_outcome == CommitOutcome::Stale => "stale",
        Completion::Append(Event::ActivityFailed { error: cause, .. }) | Completion::Stall(cause)
            if message.claim.message.step == Step::ALERT =>
        {
            tracing::error!(run, "the run's on_failure has failed too: {:?}", mask(&cause.to_string()));
            "handled"
        }
        Completion::Ack => "skipped",
        Completion::Append(_) | Completion::Pass { .. } | Completion::Answer { .. } | Completion::Alerting(..) => {
            "handled"
        }
        Completion::GiveBack { delivery, .. } if delivery.failures > message.delivery.failures => "retried",
        Completion::GiveBack { .. } | Completion::AsJob(_) => "given_back",
        Completion::Stall(cause) | Completion::Refuse { cause, .. } => {
            tracing::error!(run, "the run is stalled: {:?}", mask(&cause.to_string()));
            "stalled"
        }
    };
    let last = if let CommitOutcome::Recorded(_) = commit_outcome {
        commit_item.events().last()
    } else {
        completion.events().last()
    };
    match last.filter(|_| outcome == "handled") {
        Some(Event::ActivityFailed { error, .. }) if commit_item.is_job => {
            tracing::warn!(run, "the job failed: {:?}", mask(&error.to_string()));
        }
        last => report_ending(run, last),
    }
    worker.report.count_message(message.queue, outcome);
}

/// Logs a run's failure, if that is the last event of a commit.
pub(crate) fn report_ending(run: &str, last: Option<&Event>) {
    if let Some(Event::ExecutionFailed { error, .. }) = last {
        tracing::warn!(run, "the run failed: {:?}", mask(&error.to_string()));
    }
}
