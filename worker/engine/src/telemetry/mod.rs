//! Reports the runs and attempts that end in this process. Counts go to the supervisor, and spans to a collector. Both
//! come from what has really happened, never from a replay. Reporting never blocks.

mod counts;
mod run_logs;
#[cfg_attr(not(feature = "otel"), path = "untraced.rs")]
#[allow(clippy::disallowed_methods)]
mod traces;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use durable_core::{
    journal::{Failure, Step},
    rules::Head,
};
use durable_protocol::Up;
use durable_store::Store;

use self::{counts::Counts, traces::Traces};

pub use self::{counts::Tell, run_logs::run_logs};
pub(crate) use self::{run_logs::capture, traces::AttemptSpan};

/// A hash takes up to five bytes, and a pipe takes 4,096 whole.
const ENDINGS_PER_FRAME: usize = 512;

/// Returns the number that stands for a run in [`Up::Finished`].
pub(crate) fn hash_of_id(id: &str) -> u32 {
    crc32fast::hash(id.as_bytes())
}

pub struct Telemetry {
    pub counts: Counts,
    traces: Option<Traces>,
    announces_endings: AtomicBool,
}

/// An attempt that has ended.
#[cfg_attr(not(feature = "otel"), expect(dead_code, reason = "only a span has all of it"))]
pub(crate) struct Attempt<'a> {
    pub run: &'a Head,
    pub activity: &'a str,
    pub step: Step,
    pub number: u32,
    pub interruptions: u32,
    pub took: Duration,
    pub ending: Ending<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Ending<'a> {
    Completed,
    Failed(#[cfg_attr(not(feature = "otel"), expect(dead_code))] &'a Failure),
    NotYet,
    /// The attempt was stopped, or its interpreter died.
    Interrupted,
}

impl Telemetry {
    /// Creates the telemetry, and subscribes it to each run that one of the store's commits ends.
    pub fn of(store: &Store, supervisor: Option<Tell>) -> Arc<Self> {
        let (counts, traces) = (Counts::new(supervisor.clone()), Traces::from_environment());
        let telemetry = Arc::new(Self { counts, traces, announces_endings: false.into() });
        let heard = telemetry.clone();
        store.on_run_ended(Box::new(move |runs| {
            if let Some(tell) = supervisor.as_ref().filter(|_| heard.announces_endings.load(Relaxed)) {
                for runs in runs.chunks(ENDINGS_PER_FRAME) {
                    tell(&Up::Finished(runs.iter().map(|run| hash_of_id(&run.id)).collect()));
                }
            }
            for run in runs {
                heard.counts.run_ended(run);
                if let Some(traces) = &heard.traces {
                    traces.run_ended(run);
                }
            }
        }));
        telemetry
    }

    /// Sets whether the supervisor is told at once of each run that ends, for the callers that wait for it.
    pub fn announce_endings(&self, wanted: bool) {
        self.announces_endings.store(wanted, Relaxed);
    }

    /// Begins an attempt's span, or returns `None` if spans are not exported.
    pub(crate) fn begin_attempt(&self, run: &Head) -> Option<AttemptSpan> {
        self.traces.as_ref().map(|traces| traces.begin_attempt(run))
    }

    pub(crate) fn end_attempt(&self, span: Option<AttemptSpan>, attempt: &Attempt<'_>) {
        self.counts.attempt_ended(attempt);
        self.traces.iter().zip(span).for_each(|(traces, span)| traces.end_attempt(span, attempt));
    }

    /// Sends the remaining counts and spans. The collector gets one second to accept the spans.
    pub fn finish(&self) {
        self.counts.send();
        self.traces.iter().for_each(Traces::finish);
    }
}

impl Ending<'_> {
    fn as_str(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Failed(_) => "failed",
            Self::NotYet => "not_yet",
            Self::Interrupted => "interrupted",
        }
    }
}
