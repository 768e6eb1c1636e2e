//! Remembers the runs whose code has recently misbehaved in this worker, so that they can be reported to operators.

use std::{
    collections::BTreeMap,
    fmt::Display,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use durable_protocol::BadRun;
use tokio::{sync::Notify, time::Instant};

/// A run is reported for this long after it last misbehaved, so that a scrape or a person does not miss it.
const REMEMBERED: Duration = Duration::from_secs(60);
const MOST_RUNS: usize = 32;
/// A message of this size, together with a run's id, fits in one atomic write to a pipe.
const MAX_MESSAGE_BYTES: usize = 700;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    Loops,
    Blocks,
    Crashes,
    Leaks,
    WillNotStop,
}

#[derive(Default)]
pub struct BadRuns {
    seen: Mutex<BTreeMap<(String, Problem), (Instant, String)>>,
    noted: Notify,
}

impl Problem {
    fn as_str(self) -> &'static str {
        match self {
            Self::Loops => "loops",
            Self::Blocks => "blocks",
            Self::Crashes => "crashes",
            Self::Leaks => "leaks",
            Self::WillNotStop => "will_not_stop",
        }
    }
}

impl BadRuns {
    /// Records a run's problem. The first message is kept for as long as the problem lasts.
    pub fn note(&self, run: &str, problem: Problem, message: impl Display) {
        let (mut seen, key) = (self.fresh(), (run.to_owned(), problem));
        if let Some((last, _)) = seen.get_mut(&key) {
            *last = Instant::now();
        } else if seen.len() < MOST_RUNS {
            let mut message = message.to_string();
            message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
            tracing::warn!(run, "{message}");
            seen.insert(key, (Instant::now(), message));
            self.noted.notify_one();
        }
    }

    pub fn current(&self) -> Vec<BadRun> {
        let bad_run = |((run, problem), (_, message)): (&(String, Problem), &(Instant, String))| BadRun {
            run: run.clone(),
            problem: problem.as_str().into(),
            message: message.clone(),
        };
        self.fresh().iter().map(bad_run).collect()
    }

    /// Waits until a new problem is recorded. Only one task may call this.
    pub async fn noted(&self) {
        self.noted.notified().await;
    }

    fn fresh(&self) -> MutexGuard<'_, BTreeMap<(String, Problem), (Instant, String)>> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.retain(|_, (last, _)| last.elapsed() < REMEMBERED);
        seen
    }
}
