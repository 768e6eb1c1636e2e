//! What the children have reported, in Prometheus's text format.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{self, Display},
    time::{Duration, Instant},
};

use durable_protocol::{Counters, QueueDepth};
use durable_worker::internal::dropped_log_lines;

use crate::policy::{Cause, Plan, Post};

/// Children name the outcomes, and a later release may have more, but not without end.
const MAX_SERIES: usize = 256;
/// Depths that no child has refreshed for this long are left out, rather than shown as if they were current.
const DEPTHS_KEEP_FOR: Duration = Duration::from_secs(120);

pub(crate) struct Metrics {
    /// For each role, how many children are wanted and how many are serving.
    pub children: Vec<(Post, usize, usize)>,
    /// See [`Policy::troubles`](crate::policy::Policy::troubles).
    pub troubles: BTreeSet<(String, bool)>,
    pub was_ready: bool,
    /// The children's.
    dropped_log_lines: u64,
    restarts: BTreeMap<(Post, Cause), u64>,
    messages: BTreeMap<(String, String), u64>,
    attempts: [u64; Counters::ATTEMPT_BOUNDS_MS.len() + 1],
    attempt_time: Duration,
    queues: Option<(Instant, Vec<QueueDepth>)>,
}

impl Metrics {
    pub fn new(plan: &Plan) -> Self {
        Self {
            children: plan.posts().map(|(role, wanted)| (role, wanted, 0)).collect(),
            troubles: BTreeSet::new(),
            was_ready: false,
            dropped_log_lines: 0,
            restarts: plan.posts().flat_map(|(role, _)| Cause::ALL.map(|cause| ((role, cause), 0))).collect(),
            messages: BTreeMap::new(),
            attempts: Default::default(),
            attempt_time: Duration::ZERO,
            queues: None,
        }
    }

    pub fn add(&mut self, counters: &Counters) {
        for (queue, outcome, count) in &counters.messages {
            let series = (label(queue), label(outcome));
            if self.messages.len() < MAX_SERIES || self.messages.contains_key(&series) {
                let total = self.messages.entry(series).or_default();
                *total = total.saturating_add(*count);
            }
        }
        self.attempts.iter_mut().zip(counters.attempts).for_each(|(total, count)| *total = total.saturating_add(count));
        self.attempt_time = self.attempt_time.saturating_add(counters.attempt_time);
        if !counters.queues.is_empty() {
            self.queues = Some((Instant::now(), counters.queues.clone()));
        }
    }

    pub fn count_restart(&mut self, role: Post, cause: Cause) {
        *self.restarts.entry((role, cause)).or_default() += 1;
    }

    pub fn count_dropped(&mut self, lines: u64) {
        self.dropped_log_lines = self.dropped_log_lines.saturating_add(lines);
    }

    /// Whether each role that has children has one that is serving, and none of those finds that it cannot write. Its
    /// siblings share that database, and may only have had nothing to write.
    pub fn is_ready(&self) -> bool {
        self.children.iter().all(|&(_, wanted, ready)| wanted == 0 || ready > 0)
            && !self.troubles.iter().any(|(_, serving)| *serving)
    }
}

impl Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ready = self.children.iter().map(|(role, _, ready)| (format!(r#"{{role="{role}"}}"#), ready));
        family(f, "children_ready", "gauge", "Children that are serving.", ready)?;

        let restarts = self
            .restarts
            .iter()
            .map(|((role, cause), count)| (format!(r#"{{role="{role}",cause="{}"}}"#, cause.as_str()), count));
        family(f, "restarts_total", "counter", "Children that were replaced.", restarts)?;

        let dropped = [(String::new(), self.dropped_log_lines.saturating_add(dropped_log_lines()))];
        family(f, "log_lines_dropped_total", "counter", "Log lines that nobody was there to read.", dropped)?;

        let messages = self
            .messages
            .iter()
            .map(|((queue, outcome), count)| (format!(r#"{{queue="{queue}",outcome="{outcome}"}}"#), count));
        family(f, "messages_total", "counter", "Messages that this supervisor's children settled.", messages)?;

        let bounds =
            Counters::ATTEMPT_BOUNDS_MS.map(|ms| (ms as f64 / 1000.0).to_string()).into_iter().chain(["+Inf".into()]);
        let mut total = 0u64;
        let bucket = |(bound, count): (String, u64)| {
            total = total.saturating_add(count);
            (format!(r#"_bucket{{le="{bound}"}}"#), total as f64)
        };
        let mut attempts: Vec<_> = bounds.zip(self.attempts).map(bucket).collect();
        attempts.extend([("_sum".into(), self.attempt_time.as_secs_f64()), ("_count".into(), total as f64)]);
        family(f, "attempt_duration_seconds", "histogram", "How long attempts ran.", attempts)?;

        let queues =
            || self.queues.iter().filter(|(at, _)| at.elapsed() < DEPTHS_KEEP_FOR).flat_map(|(_, queues)| queues);
        let depths = queues().flat_map(|it| {
            [("due", it.due), ("delayed", it.delayed), ("held", it.held)]
                .map(|(state, count)| (format!(r#"{{queue="{}",state="{state}"}}"#, label(&it.queue)), count))
        });
        family(f, "queue_messages", "gauge", "Messages in the whole database.", depths)?;
        let ages = queues().map(|it| (format!(r#"{{queue="{}"}}"#, label(&it.queue)), it.oldest_due.as_secs_f64()));
        family(f, "queue_oldest_due_seconds", "gauge", "How long the oldest due message has waited.", ages)
    }
}

fn family(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    kind: &str,
    help: &str,
    samples: impl IntoIterator<Item = (String, impl Display)>,
) -> fmt::Result {
    writeln!(f, "# HELP durable_{name} {help}\n# TYPE durable_{name} {kind}")?;
    samples.into_iter().try_for_each(|(series, value)| writeln!(f, "durable_{name}{series} {value}"))
}

/// A child's word as a label's value, with nothing in it that would need escaping.
fn label(word: &str) -> String {
    word.chars().take(64).map(|character| if character.is_ascii_alphanumeric() { character } else { '_' }).collect()
}
