//! Counts a worker's messages for its heartbeats, and logs its errors at a limited rate.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fmt::Display,
    time::Duration,
};

use durable_core::rules::Queue;
use tokio::time::Instant;

/// How often an error that keeps happening is logged.
const COMPLAINT_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Report {
    processed: Cell<u64>,
    outcomes: RefCell<BTreeMap<(Queue, &'static str), u64>>,
    last_complaint: Cell<Option<Instant>>,
}

impl Report {
    /// Logs an error, unless one was logged a moment ago.
    pub fn report_error(&self, doing: &str, error: impl Display) {
        if self.last_complaint.get().is_none_or(|last| last.elapsed() > COMPLAINT_INTERVAL) {
            self.last_complaint.set(Some(Instant::now()));
            tracing::warn!("cannot {doing}, and will try again: {error}");
        }
    }

    pub fn count_message(&self, queue: Queue, outcome: &'static str) {
        *self.outcomes.borrow_mut().entry((queue, outcome)).or_default() += 1;
        self.processed.update(|count| count + u64::from(!matches!(outcome, "stale" | "given_back")));
    }

    /// How many messages the worker has processed in all.
    pub fn processed(&self) -> u64 {
        self.processed.get()
    }

    /// Returns the counts since the last call, and resets them.
    pub fn take_counts(&self) -> Vec<(String, String, u64)> {
        let outcomes = self.outcomes.take().into_iter();
        outcomes.map(|((queue, outcome), count)| (queue.to_string(), outcome.into(), count)).collect()
    }
}
