//! Counts what became of a message, and logs it if somebody should know.

use durable_core::{
    journal::{Event, Step},
    rules::{Settled, Verdict},
    secrets::mask,
};
use durable_store::{Settlement, Taken};

use crate::serve::common::Worker;

pub(super) fn report(worker: &Worker, taken: &Taken, settlement: &Settlement, settled: Settled) {
    let run = taken.run.as_ref().map_or("", |run| &run.id);
    let verdict = if let Verdict::Alerting(verdict, _) = &settlement.verdict { verdict } else { &settlement.verdict };
    let outcome = match verdict {
        Verdict::Progress { .. } | Verdict::Remarks(..) | Verdict::Rehearsed { .. } => return,
        _ if settled == Settled::Stale => "stale",
        Verdict::Append(Event::ActivityFailed { error: cause, .. }) | Verdict::Stall(cause)
            if taken.claim.message.step == Step::ALERT =>
        {
            tracing::error!(run, "the run's on_failure has failed too: {:?}", mask(&cause.to_string()));
            "handled"
        }
        Verdict::Ack => "skipped",
        Verdict::Append(_) | Verdict::Pass { .. } | Verdict::Answer { .. } | Verdict::Alerting(..) => "handled",
        Verdict::GiveBack { delivery, .. } if delivery.failures > taken.delivery.failures => "retried",
        Verdict::GiveBack { .. } => "given_back",
        Verdict::Stall(cause) | Verdict::Refuse { cause, .. } => {
            tracing::error!(run, "the run is stalled: {:?}", mask(&cause.to_string()));
            "stalled"
        }
    };
    let last = if let Settled::Recorded(_) = settled { settlement.events().last() } else { verdict.events().last() };
    if let Some(Event::ExecutionFailed { error, .. }) = last.filter(|_| outcome == "handled") {
        tracing::warn!(run, "the run failed: {:?}", mask(&error.to_string()));
    }
    worker.report.count_message(taken.queue, outcome);
}
