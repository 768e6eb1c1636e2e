//! Puts a journal's events, and a run's waits, into words.

use std::{collections::HashMap, fmt, time::Duration};

use durable_core::{
    error::Error,
    journal::{Event, FailedStep, Failure, Json, LogBatch, Seq, Step, Stub, Timestamp},
    rules::Head,
};
use durable_engine::client::retrying;
use durable_store::{OpeningEvent, Stored};

use super::{FailedStepView, Wait};
use crate::Operator;

/// Roughly how many bytes of a journal are read at once.
pub const PAGE_BYTES: usize = 4 * 1024 * 1024;

const SETTLING: &str = "the wait for earlier attempts";

/// Describes a journal's events in order. A narrator remembers the names of the steps that it has seen open.
#[derive(Default)]
pub struct Narrator(HashMap<Step, String>);

/// What an event means.
pub struct EventText {
    pub words: String,
    /// The event's payload or error.
    pub detail: Option<String>,
}

impl Narrator {
    pub fn knows(&self, step: Step) -> bool {
        self.0.contains_key(&step)
    }

    /// Learns the name of a step that was opened before the first event that this narrator describes.
    pub fn recall(&mut self, OpeningEvent { step, is_child, name, settles, .. }: &OpeningEvent) {
        let name = match name {
            Some(name) if *is_child => format!("the child {name}"),
            Some(name) => name.clone(),
            None => if *settles { SETTLING } else { "the timer" }.into(),
        };
        self.0.insert(*step, name);
    }

    pub fn tell(&mut self, event: &Event) -> EventText {
        match event {
            Event::ActivityScheduled(it) => drop(self.0.insert(it.step, it.name.clone())),
            Event::ChildScheduled(it) => drop(self.0.insert(it.step, format!("the child {}", it.name))),
            Event::TimerScheduled { step, settles_from: None, .. } => drop(self.0.insert(*step, "the timer".into())),
            Event::TimerScheduled { step, .. } => drop(self.0.insert(*step, SETTLING.into())),
            _ => {}
        }
        let name = event.closes().and_then(|step| self.0.remove(&step)).unwrap_or_else(|| "it".into());
        let again = if event.succeeds().is_some() { " again" } else { "" };
        let (words, detail): (String, Option<&dyn fmt::Display>) = match event {
            Event::ExecutionStarted { input } => ("started".into(), Some(input)),
            Event::ExecutionContinued { input, .. } => ("began afresh".into(), Some(input)),
            Event::ExecutionRetried { accepts_inputs: false } => ("was retried".into(), None),
            Event::ExecutionRetried { .. } => ("was retried, with its steps' inputs accepted".into(), None),
            Event::ExecutionRewound { to, by_hand: false, .. } => {
                (format!("went back to step {to}, replacing it and the later steps above"), None)
            }
            Event::ExecutionRewound { to, result, .. } => (
                format!("went back to step {to}, replacing the later steps above, and gave it a result by hand"),
                Some(result),
            ),
            Event::ClockRead { now, .. } => ("read the clock".into(), Some(now)),
            Event::ExecutionCompleted { result } => ("completed".into(), Some(result)),
            Event::ExecutionFailed { error, .. } => ("failed".into(), Some(error)),
            Event::ExecutionCancelled {} => ("was cancelled".into(), None),
            Event::ExecutionTerminated { reason } => ("was terminated".into(), Some(reason)),
            Event::CancelRequested { error } => ("was asked to stop".into(), Some(error)),
            Event::ActivityScheduled(it) => (format!("scheduled {}{again}", it.name), Some(&it.input)),
            Event::ActivityCompleted { result, attempt, interruptions, took_ms, .. } => {
                (format!("{name} completed{}", effort(*attempt, *interruptions, *took_ms)), Some(result))
            }
            Event::ActivityFailed { error, attempt, interruptions, took_ms, .. } => {
                (format!("{name} failed{}", effort(attempt.unwrap_or(1), *interruptions, *took_ms)), Some(error))
            }
            Event::TimerScheduled { settles_from: Some(_), .. } => {
                ("began to wait for earlier attempts to end".into(), None)
            }
            Event::TimerCompleted { .. } if name == SETTLING => ("no earlier attempt can be running".into(), None),
            Event::TimerScheduled { delay_ms, .. } => (format!("set a timer for {}{again}", span_ms(*delay_ms)), None),
            Event::TimerCompleted { .. } => ("the timer fired".into(), None),
            Event::ChildScheduled(it) => {
                (format!("started the child {}{again}, run {}", it.name, it.id), Some(&it.input))
            }
            Event::ChildCompleted { result, .. } => (format!("{name} completed"), Some(result)),
            Event::ChildFailed { error, .. } => (format!("{name} failed"), Some(error)),
            Event::StepCancelled { unattempted: true, .. } => {
                (format!("{name} was cancelled before any attempt"), None)
            }
            Event::StepCancelled { .. } => (format!("{name} was cancelled"), None),
            Event::SignalReceived { name, payload, .. } => (format!("got the signal {name}"), Some(payload)),
            Event::SignalAnswered { answer, .. } => ("answered an update".into(), Some(answer)),
            Event::SignalRejected { error, .. } => ("rejected a signal".into(), Some(error)),
            Event::ValueRecorded { name, value, .. } if name == Event::SKIPPED => {
                (format!("skipped {}", value.decode::<String>("reason").unwrap_or_default()), None)
            }
            Event::ValueRecorded { name, value, .. } if name == Event::SHARED => {
                ("recorded the document that the next steps share".into(), Some(value))
            }
            Event::ValueRecorded { name, value, .. } => (format!("recorded {name}"), Some(value)),
            Event::VersionMarked { change, .. } => (format!("took the new branch of {change}"), None),
        };
        let step = event.creates().or(event.closes()).map(|step| format!("step {step}: ")).unwrap_or_default();
        let detail = detail.map(ToString::to_string).filter(|text| text != Json::default().as_str());
        EventText { words: step + &words, detail }
    }

    /// Decodes and describes an event. An event that this release cannot read is shown as it is stored.
    pub fn tell_stored(&mut self, stored: &Stored) -> (EventText, Option<Event>) {
        match Event::decode_briefly(&stored.name, &stored.fields) {
            Ok(event) => {
                let mut told = self.tell(&event);
                if let Some((stub, beginning)) = Stub::of(&stored.fields).zip(event.payload()) {
                    let beginning = beginning.decode::<String>("value").unwrap_or_default();
                    told.detail = Some(format!("({} KiB) {beginning}…", stub.bytes >> 10));
                }
                (told, Some(event))
            }
            Err(_) => (EventText { words: stored.name.clone(), detail: Some(stored.fields.clone()) }, None),
        }
    }
}

fn effort(attempt: u32, interruptions: u32, took_ms: Option<i64>) -> String {
    let parts = [
        took_ms.map(|ms| format!(" in {}", span_ms(ms))),
        (attempt > 1).then(|| format!(" at attempt {attempt}")),
        (interruptions > 0).then(|| format!(" after {interruptions} interruption(s)")),
    ];
    parts.into_iter().flatten().collect()
}

impl FailedStepView {
    pub fn in_words(&self) -> String {
        let FailedStep { step, name, attempts } = &self.failed_step;
        match attempts {
            _ if self.child.is_some() => format!("step {step}: the child {name}"),
            Some(1) => format!("step {step}: {name}, after 1 attempt"),
            Some(attempts) => format!("step {step}: {name}, after {attempts} attempts"),
            None => format!("step {step}: {name}"),
        }
    }
}

impl Wait {
    pub fn last_error(&self) -> Option<&Failure> {
        match self {
            Self::Activity { last_error, .. } | Self::Signal { last_error, .. } => last_error.as_ref(),
            _ => None,
        }
    }

    /// Describes the wait, without its last error. `when` puts a time into words.
    pub fn in_words(&self, when: impl Fn(Timestamp) -> String) -> String {
        let state = |held: bool, paused: bool, due_at: &Timestamp| match (held, paused) {
            (true, _) => "under way".into(),
            (_, true) => "paused".into(),
            _ => format!("due {}", when(*due_at)),
        };
        match self {
            Self::Previous { id } => format!("the end of run {id}, whose id it then takes"),
            Self::Pass { due_at, held, paused } => format!("a pass, {}", state(*held, *paused, due_at)),
            Self::Timer { step, due_at } => format!("step {step}: a timer, {}", state(false, false, due_at)),
            Self::Child { step, name, id } => format!("step {step}: the child {name}, run {id}"),
            Self::Signal { name, last_error: Some(_), .. } => format!("the signal {name}. It rejected the last signal"),
            Self::Signal { name, expects: None, .. } => format!("the signal {name}"),
            Self::Signal { name, expects: Some(payload), .. } => format!("the signal {name}, which must be {payload}"),
            Self::Settled { step } => {
                format!("step {step}: the end of the attempts and children that it has given up on")
            }
            Self::Straggler { run, step, name, host, pid, over_at } => {
                let state = match (host.as_ref().zip(*pid), over_at) {
                    (Some((host, pid)), _) => {
                        format!("has been told to stop, and is still running in worker {pid} on {host}")
                    }
                    (None, Some(over)) => {
                        format!("may still be running in a worker that is lost; it must be over {}", when(*over))
                    }
                    (None, None) => "may still be running in a worker that is lost".into(),
                };
                format!("an attempt of {name} (step {step} of run {run}) {state}")
            }
            Self::Activity { step, name, attempt, interruptions, due_at, held, paused, held_back_by, .. } => {
                let limit = held_back_by
                    .as_ref()
                    .filter(|_| !paused)
                    .map(|it| format!(", held back by {it}"))
                    .unwrap_or_default();
                let lost =
                    if *interruptions > 0 { format!(", after {interruptions} interruption(s)") } else { String::new() };
                format!("step {step}: attempt {attempt} of {name}, {}{limit}{lost}", state(*held, *paused, due_at))
            }
        }
    }
}

impl Operator {
    /// Reads the next events after `after`, up to `last`: many if they are known to be small, and otherwise a few. The
    /// second value returned is the position that has been read up to.
    pub async fn some_events(&self, run: &Head, after: Seq, last: Seq) -> Result<(Vec<Stored>, Seq), Error> {
        let small = run.bytes < PAGE_BYTES as i64 && after.next() >= run.began;
        let count = if small { 1000 } else { 16 };
        let events = retrying(|| self.store.events_between(run.key, after, last, count)).await?;
        let read = events.get(count as usize - 1).map_or(last, |event| event.seq);
        Ok((events, read))
    }
}

/// Says whose lines of a log these are.
pub fn author(LogBatch { step, attempt, .. }: &LogBatch) -> String {
    match *step {
        Step::RUN => "workflow".into(),
        Step::ALERT => format!("on_failure, attempt {attempt}"),
        step => format!("step {step}, attempt {attempt}"),
    }
}

/// Formats a duration in at most two units, such as `1.5s` or `2h 5m`.
pub fn span(time: Duration) -> String {
    let seconds = time.as_secs();
    let two = |large: u64, unit: &str, small: u64, part: &str| match small {
        0 => format!("{large}{unit}"),
        _ => format!("{large}{unit} {small}{part}"),
    };
    match seconds {
        0 => format!("{}ms", time.as_millis()),
        1..10 => format!("{}s", (time.as_millis() / 100) as f64 / 10.0),
        10..60 => format!("{seconds}s"),
        60..3600 => two(seconds / 60, "m", seconds % 60, "s"),
        3600..86_400 => two(seconds / 3600, "h", seconds / 60 % 60, "m"),
        _ => two(seconds / 86_400, "d", seconds / 3600 % 24, "h"),
    }
}

fn span_ms(ms: i64) -> String {
    span(Duration::from_millis(ms.max(0) as u64))
}
