//! The judge checks the engine against docs/guarantees.md. It sees two things: what each transaction committed, and a
//! ledger of when each side effect began and ended. It shares no code with the engine's rules.

mod around;
mod edits;
mod effects;
mod journals;
mod rewinds;
mod signals;
mod told;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use durable_core::journal::{RunKey, Seq, Step, Timestamp};
use durable_store::SessionId;
use tokio::{sync::Notify, time::Instant};

use self::{around::Around, edits::Edits, effects::Effect, rewinds::Made, signals::Signals, told::Told};
use super::plan::{Job, Label};

pub(super) use self::around::ITEMS;

/// The behaviour that a scenario permits, and that would otherwise be a violation.
#[derive(Default)]
pub(super) struct Allowed {
    pub interruptions: bool,
    pub divergence: bool,
    pub overlapping_ticks: bool,
    pub pruning_after: Option<Duration>,
    /// Whether a loss of power may erase every sign of an attempt. This never excuses an attempt that an undo depends
    /// on.
    pub lost_claims: bool,
    /// How long an effect may go on after its session has ended.
    pub straggling: Duration,
}

/// A guarantee that the engine broke.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Violation {
    /// The id of the top-level run that the violation concerns, if there is one.
    pub run: Option<String>,
    pub what: String,
}

/// Counts of what a seed has exercised.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub runs: u64,
    pub effects: u64,
    pub undos: u64,
    /// How many sessions were reaped by another worker.
    pub reaps: u64,
    /// How many runs were stored together with their first step.
    pub eager_starts: u64,
    /// How many signals runs have got from each other.
    pub told: u64,
    /// How often a run has gone back to a step.
    pub rewinds: u64,
}

pub(super) struct Judge {
    records: Mutex<Records>,
    failed: Notify,
}

/// Identifies one beginning of a run, together with the descendants that it starts. A run that continues as new gets a
/// new family. An undo concerns only its own family.
type Family = u64;

#[derive(Default)]
struct Records {
    allowed: Allowed,
    violation: Option<Violation>,
    totals: Totals,
    runs: BTreeMap<RunKey, Run>,
    families: Family,
    /// The id of every run that was committed, and the key of every signal with its run's id.
    stored: BTreeSet<(String, Option<String>)>,
    /// For each id, how many retries have been requested and have not taken effect.
    retries_owed: BTreeMap<String, u32>,
    /// The kind and name of each queue setting in force, such as a pause.
    queue_settings: BTreeSet<(String, String)>,
    /// The sessions that have rows, with their workers' names.
    sessions: BTreeMap<SessionId, String>,
    ended_sessions: BTreeMap<SessionId, Instant>,
    /// The claims of attempts that have not begun, by run, step and token.
    claims: BTreeMap<(RunKey, Step, i64), SessionId>,
    effects: Vec<Effect>,
    /// The indexes of the effects that are under way.
    live: BTreeSet<usize>,
    failures: BTreeMap<Label, u32>,
    /// The jobs whose undos have begun.
    undoing: BTreeSet<(Family, Label)>,
    /// The jobs whose undos have succeeded.
    undone: BTreeSet<(Family, Label)>,
    /// When each effect under the rate limit began.
    rated: Vec<Instant>,
    around: Around,
    edits: Edits,
    signals: Signals,
    told: Told,
}

#[derive(Default)]
struct Run {
    id: String,
    /// The run's name in the trace: the id of the top-level run, then the steps that lead down to this one.
    name: String,
    family: Family,
    /// The family of each of the run's ancestors.
    ancestry: Vec<Family>,
    last: Seq,
    ended: Option<Timestamp>,
    /// Whether the run has ended, even if it has been retried since.
    has_ever_ended: bool,
    steps: BTreeMap<Step, Activity>,
    made: BTreeMap<Step, Made>,
    has_gone_back: bool,
    /// The timers that have not fired, with when they are due.
    timers: BTreeMap<Step, Timestamp>,
    /// The numbers that the run's journal has delivered, as results or signals.
    given: BTreeSet<u64>,
    /// The run's sagas that have succeeded, by the step that says so.
    kept: BTreeMap<Step, Label>,
    /// Whether an undo has failed, which ends its saga early.
    undo_failed: bool,
    /// Whether the run's resume was last claimed while its workflow was paused.
    claimed_in_pause: bool,
}

impl Run {
    fn is_job(&self) -> bool {
        self.id.starts_with("job-") || self.id.starts_with("doc-") || self.id.ends_with("~next")
    }
}

/// A step that is an activity.
struct Activity {
    job: Job,
    family: Family,
    /// The step that the activity's idempotency key is derived from.
    origin: Step,
    has_outcome: bool,
    /// Whether the journal says that no attempt of this step began.
    unattempted: bool,
    /// Whether a crash has lost a claim of this step. See [`Allowed::lost_claims`].
    may_be_forgotten: bool,
    /// Whether an undo of this step began, and going back has since replaced that undo.
    was_undone: bool,
    effects: Vec<usize>,
}

impl Judge {
    pub fn new(allowed: Allowed) -> Self {
        Self { records: Records { allowed, ..Records::default() }.into(), failed: Notify::new() }
    }

    fn records(&self) -> MutexGuard<'_, Records> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a check, and records its failure. Only the first violation is kept, since the rest may follow from it.
    fn check(&self, run: Option<&str>, holds: impl FnOnce(&mut Records) -> Result<(), String>) {
        let mut records = self.records();
        if let Err(what) = holds(&mut records)
            && records.violation.is_none()
        {
            tracing::error!("BROKEN: {what}");
            let named = what
                .split([' ', '/', ':'])
                .find(|word| ["run-", "job-", "doc-", "tick@"].iter().any(|it| word.starts_with(it)));
            records.violation = Some(Violation { run: run.or(named).map(str::to_owned), what });
            self.failed.notify_one();
        }
    }

    pub fn fail(&self, run: Option<&str>, what: String) {
        self.check(run, |_| Err(what));
    }

    pub async fn violated(&self) {
        self.failed.notified().await;
    }

    pub fn outcome(&self) -> Result<Totals, Violation> {
        let records = self.records();
        records.violation.clone().map_or(Ok(records.totals), Err)
    }

    /// Returns the id and the trace's name of each run for which the two differ.
    pub fn names(&self) -> Vec<(String, String)> {
        self.records()
            .runs
            .values()
            .filter(|run| run.id != run.name)
            .map(|run| (run.id.clone(), run.name.clone()))
            .collect()
    }

    /// Returns the name of each run that has not ended, with its family, which changes when the run begins afresh.
    pub fn live_runs(&self) -> Vec<(String, Family)> {
        let live = |run: &Run| run.ended.is_none().then(|| (run.name.clone(), run.family));
        self.records().runs.values().filter_map(live).collect()
    }

    /// Checks that a start, or the signal with this key, was committed before it was confirmed to a client.
    pub fn confirmed(&self, id: &str, signal: Option<&str>) {
        self.check(Some(id), |records| {
            ensure(records.stored.contains(&(id.into(), signal.map(Into::into))), || {
                format!("{} of {id} was confirmed, and never committed", signal.unwrap_or("the start"))
            })
        });
    }

    pub fn answered(&self, id: &str, answer: u64, expected: u64) {
        self.check(Some(id), |_| ensure(answer == expected, || format!("{id} answered {answer} for {expected}")));
    }

    pub fn retry_refused(&self, id: &str) {
        self.check(Some(id), |records| {
            let owed = records.retries_owed.entry(id.into()).or_default();
            *owed = owed.checked_sub(1).ok_or_else(|| format!("a retry of {id} was refused, and had taken effect"))?;
            Ok(())
        });
    }

    pub fn retry_asked(&self, id: &str) {
        *self.records().retries_owed.entry(id.into()).or_default() += 1;
    }
}

fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}
