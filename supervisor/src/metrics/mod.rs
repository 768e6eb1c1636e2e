//! Keeps what the children have reported, as metrics for Prometheus. The children choose the labels' values, so the
//! number and the length of those values are bounded here.

mod text;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{self, Display},
    time::{Duration, Instant},
};

use durable_console::cli::dropped_log_lines;
use durable_protocol::{BadDeploy, BadRun, QueueDepth, Times, Up};

use self::text::{family, histogram, labels};
use crate::policy::{Cause, ChildKind, FleetSpec};

/// The most workflows, activities or queues that one metric family names. `MAX_OUTCOMES` bounds the outcomes of each.
const MAX_NAMES: usize = 200;
const MAX_OUTCOMES: usize = 16;
const MAX_LABEL_BYTES: usize = 200;
const OTHER: &str = "(other)";
/// A gauge that no child has measured for this long is left out, rather than shown as if it were current.
const GAUGES_KEEP_FOR: Duration = Duration::from_secs(120);

/// How long a bad run is shown after its last report. A worker repeats its bad runs at each heartbeat, which comes more
/// often than this.
const BAD_RUNS_KEEP_FOR: Duration = Duration::from_secs(10);

pub(crate) struct Metrics {
    /// For each role, how many children are wanted and how many are serving.
    pub children: Vec<(ChildKind, usize, usize)>,
    /// See [`Policy::troubles`](crate::policy::Policy::troubles).
    pub troubles: BTreeSet<(String, bool)>,
    pub bad_deploy: Option<BadDeploy>,
    pub was_ready: bool,
    /// When each pair of a run and its problem was last reported.
    bad_runs: BTreeMap<(String, String), Instant>,
    /// How many log lines the children have dropped.
    dropped_log_lines: u64,
    database_errors: u64,
    restarts: BTreeMap<(ChildKind, Cause), u64>,
    messages: Outcomes<u64>,
    ended: Outcomes<u64>,
    unread: Outcomes<u64>,
    attempted: Outcomes<Times>,
    queues: Gauge<QueueDepth>,
    runs: Gauge<(String, u64)>,
    inbox: Gauge<(String, u64)>,
}

/// Values by name (of a queue, a workflow or an activity), and then by outcome.
#[derive(Default)]
struct Outcomes<T>(BTreeMap<String, BTreeMap<String, T>>);

/// A gauge's values, with when they were measured. Until the first measurement, the time is the supervisor's start.
struct Gauge<T>(Instant, Vec<T>);

impl<T: Default> Outcomes<T> {
    fn at(&mut self, name: &str, outcome: &str) -> &mut T {
        fn bounded<'m, V: Default>(map: &'m mut BTreeMap<String, V>, key: &str, most: usize) -> &'m mut V {
            let key = &key[..key.floor_char_boundary(MAX_LABEL_BYTES)];
            map.entry(if map.len() < most || map.contains_key(key) { key } else { OTHER }.into()).or_default()
        }
        bounded(bounded(&mut self.0, name, MAX_NAMES), outcome, MAX_OUTCOMES)
    }

    fn samples(&self, [first, second]: [&str; 2], count: fn(&T) -> u64) -> impl Iterator<Item = (String, u64)> {
        self.0.iter().flat_map(move |(name, outcomes)| {
            outcomes.iter().map(move |(outcome, it)| (labels(&[(first, name), (second, outcome)]), count(it)))
        })
    }
}

impl<T: Clone> Gauge<T> {
    fn of(values: &[T]) -> Self {
        Self(Instant::now(), values.iter().take(MAX_OUTCOMES).cloned().collect())
    }

    fn current(&self) -> &[T] {
        if self.0.elapsed() < GAUGES_KEEP_FOR { &self.1 } else { &[] }
    }
}

impl Metrics {
    pub fn new(spec: &FleetSpec) -> Self {
        Self {
            children: spec.child_kinds().map(|(role, wanted)| (role, wanted, 0)).collect(),
            troubles: BTreeSet::new(),
            bad_deploy: None,
            was_ready: false,
            bad_runs: BTreeMap::new(),
            dropped_log_lines: 0,
            database_errors: 0,
            restarts: spec.child_kinds().flat_map(|(role, _)| Cause::ALL.map(|cause| ((role, cause), 0))).collect(),
            messages: Outcomes::default(),
            ended: Outcomes::default(),
            unread: Outcomes::default(),
            attempted: Outcomes::default(),
            queues: Gauge::of(&[]),
            runs: Gauge::of(&[]),
            inbox: Gauge::of(&[]),
        }
    }

    pub fn heard(&mut self, frame: &Up) {
        let add = |total: &mut u64, count: &u64| *total = total.saturating_add(*count);
        match frame {
            Up::Heartbeat(heartbeat) => {
                for (queue, outcome, count) in &heartbeat.messages {
                    add(self.messages.at(queue, outcome), count);
                }
                add(&mut self.dropped_log_lines, &heartbeat.dropped_log_lines);
            }
            Up::Ended { workflow, status, runs } => add(self.ended.at(workflow, status), runs),
            Up::UnreadSignals { workflow, reason, signals } => add(self.unread.at(workflow, reason), signals),
            Up::Attempted { activity, outcome, times } => self.attempted.at(activity, outcome).add(times),
            Up::Statistics { runs, inbox, queues } => {
                (self.runs, self.inbox, self.queues) = (Gauge::of(runs), Gauge::of(inbox), Gauge::of(queues));
            }
            Up::BadRun(BadRun { run, problem, .. }) => {
                self.bad_runs.retain(|_, heard| heard.elapsed() < BAD_RUNS_KEEP_FOR);
                if self.bad_runs.len() < MAX_NAMES {
                    self.bad_runs.insert((run.clone(), problem.clone()), Instant::now());
                }
            }
            Up::DatabaseErrors(errors) => add(&mut self.database_errors, errors),
            _ => {}
        }
    }

    pub fn count_restart(&mut self, role: ChildKind, cause: Cause) {
        *self.restarts.entry((role, cause)).or_default() += 1;
    }

    /// Whether each role that has children has one that is serving, and no serving child has trouble with the database.
    /// One child's trouble is enough, since its siblings share the database, and may only have had nothing to write.
    pub fn is_ready(&self) -> bool {
        self.children.iter().all(|&(_, wanted, ready)| wanted == 0 || ready > 0)
            && !self.troubles.iter().any(|(_, serving)| *serving)
    }

    fn of_the_fleet(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = |role: &ChildKind| labels(&[("role", role.as_str())]);
        let ready = self.children.iter().map(|(child_kind, _, ready)| (role(child_kind), ready));
        family(f, "children_ready", "gauge", "Children that are serving.", ready)?;
        let wanted = self.children.iter().map(|(child_kind, wanted, _)| (role(child_kind), wanted));
        family(f, "children_wanted", "gauge", "Children that should be.", wanted)?;
        let restart =
            |(role, cause): &(ChildKind, Cause)| labels(&[("role", role.as_str()), ("cause", cause.as_str())]);
        let restarts = self.restarts.iter().map(|(series, count)| (restart(series), count));
        family(f, "restarts_total", "counter", "Children that were replaced.", restarts)?;
        let dropped = [(String::new(), self.dropped_log_lines.saturating_add(dropped_log_lines()))];
        family(f, "log_lines_dropped_total", "counter", "Log lines that nobody was there to read.", dropped)?;
        let errors = [(String::new(), self.database_errors)];
        family(f, "database_errors_total", "counter", "Workers' calls to the database that failed.", errors)?;
        let bad_runs = self.bad_runs.iter().filter(|(_, heard)| heard.elapsed() < BAD_RUNS_KEEP_FOR);
        let bad_runs = bad_runs.map(|((run, problem), _)| (labels(&[("run", run), ("problem", problem)]), 1));
        let bad_runs = bad_runs.chain([(labels(&[("run", ""), ("problem", "")]), 0)]);
        family(f, "bad_run", "gauge", "Runs whose code has lately looped, blocked, crashed or leaked.", bad_runs)?;
        let bad = self.bad_deploy.as_ref().map_or((String::new(), 0), |BadDeploy { run, message }| {
            let steps = message.split("step ").skip(1).filter_map(|rest| rest.split(' ').next());
            let step = steps.filter(|_| run.is_some()).find(|word| word.parse::<u64>().is_ok());
            (labels(&[("run", run.as_deref().unwrap_or_default()), ("step", step.unwrap_or_default())]), 1)
        });
        family(f, "bad_deploy", "gauge", "Whether the last deploy was refused, or could not start.", [bad])
    }

    fn of_its_work(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages = self.messages.samples(["queue", "outcome"], |count| *count);
        family(f, "messages_total", "counter", "Messages that this supervisor's children settled.", messages)?;
        let ended = self.ended.samples(["workflow", "status"], |count| *count);
        family(f, "runs_ended_total", "counter", "Runs that this supervisor's children ended.", ended)?;
        let unread = self.unread.samples(["workflow", "reason"], |count| *count);
        family(f, "unread_signals_total", "counter", "Signals that those runs accepted and never received.", unread)?;
        let attempts = self.attempted.samples(["activity", "outcome"], Times::count);
        family(f, "attempts_total", "counter", "Attempts that ended.", attempts)?;
        let by_activity = self.attempted.0.iter().flat_map(|(activity, outcomes)| {
            let mut all = Times::default();
            outcomes.values().for_each(|times| all.add(times));
            histogram(&[("activity", activity)], &all)
        });
        family(f, "activity_duration_seconds", "histogram", "How long attempts ran.", by_activity)
    }

    fn of_the_database(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let depths = self.queues.current().iter().flat_map(|it| {
            [("due", it.due), ("delayed", it.delayed), ("held", it.held)]
                .map(|(state, count)| (labels(&[("queue", &it.queue), ("state", state)]), count))
        });
        family(f, "queue_messages", "gauge", "Messages in the whole database.", depths)?;
        let waits =
            self.queues.current().iter().map(|it| (labels(&[("queue", &it.queue)]), it.oldest_due.as_secs_f64()));
        family(f, "queue_oldest_due_seconds", "gauge", "How long the oldest due message has waited.", waits)?;
        let runs = self.runs.current().iter().map(|(status, count)| (labels(&[("status", status)]), count));
        family(f, "runs", "gauge", "Runs in the whole database.", runs)?;
        let rows = self.inbox.current().iter().map(|(state, count)| (labels(&[("state", state)]), count));
        family(f, "inbox_rows", "gauge", "Rows in all inboxes.", rows)?;
        let ages = [
            ("queue_messages", self.queues.0),
            ("queue_oldest_due_seconds", self.queues.0),
            ("runs", self.runs.0),
            ("inbox_rows", self.inbox.0),
        ];
        let ages = ages.map(|(gauge, at)| (labels(&[("metric", gauge)]), at.elapsed().as_secs_f64()));
        family(f, "measurement_age_seconds", "gauge", "How long ago a gauge of the database was measured.", ages)
    }
}

impl Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.of_the_fleet(f).and_then(|()| self.of_its_work(f)).and_then(|()| self.of_the_database(f))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_past_the_bound_are_counted_together() {
        let mut ended = Outcomes::<u64>::default();
        (0..1000).chain([0]).for_each(|number| *ended.at(&format!("{number}\"\\"), "failed") += 1);
        let samples = BTreeMap::from_iter(ended.samples(["workflow", "status"], |count| *count));
        assert_eq!(samples.len(), MAX_NAMES + 1);
        assert_eq!(samples[r#"{workflow="0\"\\",status="failed"}"#], 2);
        assert_eq!(samples[r#"{workflow="(other)",status="failed"}"#], 800);
    }
}
