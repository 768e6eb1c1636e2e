//! Holds the engine to docs/guarantees.md. It sees two things: what each transaction committed, and a ledger of side
//! effects with their beginnings and ends. It shares no rule with the engine.

mod around;
mod effects;
mod journals;
mod signals;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use durable_core::journal::{RunKey, Seq, Step, Timestamp};
use durable_store::SessionId;
use tokio::{sync::Notify, time::Instant};

use self::{around::Around, effects::Effect, signals::Signals};
use super::plan::{Job, Label};

pub(super) use self::around::ITEMS;

/// What a scenario makes right that would otherwise be wrong.
#[derive(Default)]
pub(super) struct Allowed {
    pub interruptions: bool,
    pub divergence: bool,
    pub overlapping_ticks: bool,
    pub pruning_after: Option<Duration>,
    /// A loss of power may leave no sign of an attempt, unless an undo depends on that.
    pub lost_claims: bool,
    /// How long an effect may go on after its session has ended.
    pub straggling: Duration,
}

/// A promise that was broken.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Violation {
    /// The id of the run at the top of the family that it happened to.
    pub run: Option<String>,
    pub what: String,
}

/// How much a seed has tried.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub runs: u64,
    pub effects: u64,
    pub undos: u64,
    /// Sessions that were ended by a sweep.
    pub reaps: u64,
}

pub(super) struct Judge {
    records: Mutex<Records>,
    failed: Notify,
}

/// One beginning of a run, with the descendants that it starts. An undo concerns only its own.
type Family = u64;

#[derive(Default)]
struct Records {
    allowed: Allowed,
    violation: Option<Violation>,
    totals: Totals,
    runs: BTreeMap<RunKey, Run>,
    families: Family,
    /// The ids of all runs, and the keys of their signals.
    stored: BTreeSet<(String, Option<String>)>,
    /// For each id, the retries that have been asked for and have not taken effect.
    retries_owed: BTreeMap<String, u32>,
    /// The kind and name of each, such as a pause.
    queue_settings: BTreeSet<(String, String)>,
    /// The sessions that have rows, with their workers' names.
    sessions: BTreeMap<SessionId, String>,
    ended_sessions: BTreeMap<SessionId, Instant>,
    /// The takes of attempts that have not begun.
    takes: BTreeMap<(RunKey, Step, i64), SessionId>,
    effects: Vec<Effect>,
    /// Those that are under way.
    live: BTreeSet<usize>,
    failures: BTreeMap<Label, u32>,
    /// The jobs whose undos have begun, and those whose undos have had their effect.
    undoing: BTreeSet<(Family, Label)>,
    undone: BTreeSet<(Family, Label)>,
    /// When each effect under the rate began.
    rated: Vec<Instant>,
    around: Around,
    signals: Signals,
}

struct Run {
    id: String,
    /// The id of the run at the top, and the steps that lead down to this one.
    name: String,
    family: Family,
    /// The families of its ancestors that it belongs to.
    ancestry: Vec<Family>,
    last: Seq,
    ended: Option<Timestamp>,
    steps: BTreeMap<Step, Activity>,
    /// The timers that have not fired, with when they are due.
    timers: BTreeMap<Step, Timestamp>,
    /// The numbers that its journal has given it.
    given: BTreeSet<u64>,
    /// Its sagas that have succeeded.
    kept: BTreeSet<Label>,
    /// An undo has failed, which ends its saga early.
    undo_failed: bool,
    /// Its resume was last taken while its workflow was paused.
    claimed_in_pause: bool,
}

/// A step that is an activity.
struct Activity {
    job: Job,
    family: Family,
    /// The step that its idempotency key comes from.
    origin: Step,
    has_outcome: bool,
    /// The journal says that no attempt of it began.
    unattempted: bool,
    /// See [`Allowed::lost_claims`].
    may_be_forgotten: bool,
    effects: Vec<usize>,
}

impl Judge {
    pub fn new(allowed: Allowed) -> Self {
        Self { records: Records { allowed, ..Records::default() }.into(), failed: Notify::new() }
    }

    fn records(&self) -> MutexGuard<'_, Records> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Only the first violation is kept, since the rest may follow from it.
    fn check(&self, run: Option<&str>, holds: impl FnOnce(&mut Records) -> Result<(), String>) {
        let mut records = self.records();
        if let Err(what) = holds(&mut records)
            && records.violation.is_none()
        {
            tracing::error!("BROKEN: {what}");
            let named = what.split([' ', '/', ':']).find(|word| word.starts_with("run-") || word.starts_with("tick@"));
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

    pub fn completion(&self) -> Result<Totals, Violation> {
        let records = self.records();
        records.violation.clone().map_or(Ok(records.totals), Err)
    }

    /// Each run's id, with the name that the trace has for it.
    pub fn names(&self) -> Vec<(String, String)> {
        self.records()
            .runs
            .values()
            .filter(|run| run.id != run.name)
            .map(|run| (run.id.clone(), run.name.clone()))
            .collect()
    }

    /// The name of each run that has not ended, with a number that changes when it begins afresh.
    pub fn live_runs(&self) -> Vec<(String, Family)> {
        let live = |run: &Run| run.ended.is_none().then(|| (run.name.clone(), run.family));
        self.records().runs.values().filter_map(live).collect()
    }

    /// A client has been told that a run has started, or has this signal.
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
