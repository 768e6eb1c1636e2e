//! Gathers the findings of a chaos test from the children's frames, for the closing report and the exit code.

use std::{
    collections::BTreeMap,
    fmt::{self, Display},
    time::Instant,
};

use durable_protocol::{Runs, Up};
use serde::Serialize;
use serde_json::json;

use crate::policy::{ChaosTestSpec, Failure, Fault};

/// The most names of activities that are kept, and the most killed sessions that wait to be reaped.
const MAX_ENTRIES: usize = 4096;

/// What a chaos test found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    chaos_test: ChaosTestSpec,
    faults: BTreeMap<Fault, u64>,
    /// When each session's worker was killed. An entry is removed once its session has been reaped.
    killed: BTreeMap<i64, Instant>,
    /// How many recoveries took each whole number of milliseconds, up to a minute.
    recoveries: BTreeMap<u64, u64>,
    repeated: BTreeMap<String, Repeats>,
    runs: Runs,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Repeats {
    steps: u64,
    different_results: u64,
}

impl Findings {
    pub(crate) fn new(chaos_test: ChaosTestSpec) -> Self {
        Self { chaos_test, ..Self::default() }
    }

    pub(crate) fn harmed(&mut self, fault: Fault, session: Option<i64>) {
        *self.faults.entry(fault).or_default() += 1;
        // Entries can pile up, since a worker on another host may reap a session without telling this supervisor.
        if self.killed.len() == MAX_ENTRIES {
            self.killed.clear();
        }
        self.killed.extend(session.filter(|_| fault == Fault::Kill).map(|session| (session, Instant::now())));
    }

    pub(crate) fn heard(&mut self, frame: &Up) {
        match frame {
            Up::Reaped { session } => {
                if let Some(killed) = self.killed.remove(session) {
                    *self.recoveries.entry(killed.elapsed().as_millis().min(60_000) as u64).or_default() += 1;
                }
            }
            Up::Repeated { activity, differs }
                if self.repeated.len() < MAX_ENTRIES || self.repeated.contains_key(activity) =>
            {
                let repeats = self.repeated.entry(activity.clone()).or_default();
                repeats.steps += 1;
                repeats.different_results += u64::from(*differs);
            }
            Up::Runs(runs) if self.runs.done.is_none() => self.runs = runs.clone(),
            _ => {}
        }
    }

    pub(crate) fn count(&self, fault: Fault) -> u64 {
        self.faults.get(&fault).copied().unwrap_or(0)
    }

    /// Returns an error unless the chaos test has passed. With `same_results`, the test fails if an activity gave a
    /// different result when it ran again.
    pub fn verdict(&self, same_results: bool) -> Result<(), Failure> {
        let chaos = self.chaos_test.chaos.as_ref();
        let differing: Vec<_> = self
            .repeated
            .iter()
            .filter(|(_, it)| it.different_results > 0)
            .map(|(name, _)| format!("{name:?}"))
            .collect();
        let troubled = self.runs.done.as_ref().map(|troubled| troubled.count);
        let should_kill =
            self.chaos_test.point.is_some() || chaos.is_some_and(|chaos| chaos.faults.contains(&Fault::Kill));
        let message = if same_results && !differing.is_empty() {
            format!(
                "not idempotent: {} gave a different result after a crash: use the idempotency key",
                differing.join(", ")
            )
        } else if !self.chaos_test.stop_when_done || troubled.is_none() && chaos.is_none() && !should_kill {
            return Ok(());
        } else if troubled.is_none() {
            "the test was stopped before its runs had ended, so it shows nothing".into()
        } else if let Some(count @ 1..) = troubled {
            format!("{count} run(s) failed or stalled: see durable list")
        } else if should_kill && self.count(Fault::Kill) + self.count(Fault::Interpreter) == 0
            || chaos.is_some() && self.faults.is_empty()
        {
            "chaos killed nothing, so this shows nothing: start runs first, or more of them".into()
        } else {
            return Ok(());
        };
        Err(Failure { code: 1, message })
    }

    /// Returns the report as one JSON object, whose shape is a released format.
    pub fn to_json(&self, passed: bool) -> serde_json::Value {
        let [p50, p99, max] = self.recovery_ms();
        json!({
            "passed": passed && self.runs.done.is_some(),
            "seed": self.chaos_test.chaos.as_ref().map(|chaos| chaos.seed),
            "kills": self.count(Fault::Kill),
            "interpreter_kills": self.count(Fault::Interpreter),
            "freezes": self.count(Fault::Freeze),
            "cuts": self.count(Fault::Cut),
            "recovery_ms": {"count": self.recoveries.values().sum::<u64>(), "p50": p50, "p99": p99, "max": max},
            "runs": self.runs.counts.iter().cloned().collect::<BTreeMap<_, _>>(),
            "failed_or_stalled": self.runs.done.as_ref().map(|troubled| troubled.count),
            "repeated": self.repeated,
        })
    }

    fn recovery_ms(&self) -> [Option<u64>; 3] {
        let count: u64 = self.recoveries.values().sum();
        [50, 99, 100].map(|percent| {
            let mut below = 0;
            let reaches = |(&ms, times): (&u64, &u64)| {
                below += times;
                (below * 100 >= count * percent).then_some(ms)
            };
            self.recoveries.iter().find_map(reaches)
        })
    }
}

impl Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [kills, freezes, cuts] = [Fault::Kill, Fault::Freeze, Fault::Cut].map(|fault| self.count(fault));
        let seed =
            self.chaos_test.chaos.as_ref().map(|chaos| format!("; --chaos-seed {}", chaos.seed)).unwrap_or_default();
        let interpreters =
            self.faults.get(&Fault::Interpreter).map(|it| format!(" {it} kills of interpreters,")).unwrap_or_default();
        writeln!(f, "faults     {kills} kills,{interpreters} {freezes} freezes, {cuts} cuts{seed}")?;
        if let [Some(p50), Some(p99), Some(max)] = self.recovery_ms() {
            writeln!(
                f,
                "recovery   {p50} ms median, {p99} ms p99, {max} ms worst, from a kill until its messages were free"
            )?;
        }
        let counts = self.runs.counts.iter().filter(|(_, count)| *count > 0);
        let counts: Vec<_> = counts.map(|(status, count)| format!("{count} {status}")).collect();
        writeln!(f, "runs       {}", if counts.is_empty() { "none".into() } else { counts.join(", ") })?;
        for (activity, Repeats { steps, different_results }) in &self.repeated {
            write!(f, "repeated   {activity}, in {steps} step(s)")?;
            if *different_results > 0 {
                write!(f, "; in {different_results} the result was different")?;
            }
            writeln!(f)?;
        }
        self.runs.done.iter().flat_map(|troubled| &troubled.first).try_for_each(|line| writeln!(f, "trouble    {line}"))
    }
}
