//! The events of a journal. Some are fed to the workflow, in order; the rest record what it decided.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Digest, Failure, Hints, Json, ParentClose, Policy, Restart, RunKey, Seq, Status, Step, Timestamp, kind,
    stub::SHOWN_BYTES,
};

/// An event, with its position in the journal and its time.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub seq: Seq,
    pub at: Timestamp,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    ExecutionStarted {
        input: Json,
    },
    /// The workflow begins afresh, and replay starts here. The numbers of events and steps are not reset.
    ExecutionContinued {
        input: Json,
        first_step: Step,
        /// Earlier events that the workflow had not received. Of those, signals and requests to cancel still reach it.
        unreceived: Vec<Seq>,
        /// The changes marked so far.
        changes: Vec<String>,
    },
    ExecutionRetried {
        /// Whether replays skip comparing the inputs of the steps before this event.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        accepts_inputs: bool,
    },
    /// The run goes back to the step `to`. See [`Rewinds`](super::Rewinds).
    ExecutionRewound {
        to: Step,
        /// The first number that no step has had.
        first_step: Step,
        /// Whether the step is given `result`, and is not made again.
        by_hand: bool,
        result: Json,
    },
    ExecutionCompleted {
        result: Json,
    },
    ExecutionFailed {
        error: Failure,
        retry: RetryFrom,
        /// If a step caused the failure, the other steps that the workflow had not seen end.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        unseen: Vec<Step>,
    },
    ExecutionCancelled {},
    ExecutionTerminated {
        reason: String,
    },
    CancelRequested {
        error: Failure,
    },
    ActivityScheduled(ScheduledActivity),
    ActivityCompleted {
        step: Step,
        result: Json,
        attempt: u32,
        /// How often a worker was lost while holding the step's message.
        interruptions: u32,
        /// How long the last attempt ran.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        took_ms: Option<i64>,
    },
    ActivityFailed {
        step: Step,
        error: Failure,
        /// The number of the failed attempt, or `None` if no attempt caused the failure.
        attempt: Option<u32>,
        #[serde(default)]
        interruptions: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        took_ms: Option<i64>,
        /// Whether it is certain that no attempt began, as in [`Event::StepCancelled`].
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        unattempted: bool,
    },
    TimerScheduled {
        step: Step,
        delay_ms: i64,
        /// If this is set, the timer fires once neither the run nor its children from this step on have any stragglers.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        settles_from: Option<Step>,
        /// If this is set, the timer also waits for as long as this step's child has failed and owes undos.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        undone: Option<Step>,
        /// The time that the workflow asked to wait until, if it gave a time instead of a delay.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        until: Option<Timestamp>,
        /// The build that made the step, as in [`ScheduledActivity`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        build: Option<Arc<str>>,
        /// The workflow's original timer, if going back has made this one to replace it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        succeeds: Option<Step>,
        /// If undos follow this timer, the first step that they may undo.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        undoes_from: Option<Step>,
    },
    TimerCompleted {
        step: Step,
    },
    ChildScheduled(Child),
    ChildCompleted {
        step: Step,
        result: Json,
    },
    ChildFailed {
        step: Step,
        error: Failure,
    },
    StepCancelled {
        step: Step,
        /// Whether the step is an activity for which certainly no attempt began. The store finds that out as it deletes
        /// the message.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        unattempted: bool,
    },
    SignalReceived {
        name: String,
        key: String,
        payload: Json,
        /// If the run completes without receiving the signal, the signal goes to a new run that is started with these
        /// options.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        restart: Option<Box<Restart>>,
    },
    SignalAnswered {
        key: String,
        answer: Json,
    },
    SignalRejected {
        key: String,
        error: Failure,
        /// Whether the signal had the wrong type, and never reached the workflow's code. Every replay skips such a signal.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        mistyped: bool,
    },
    /// An app's workflow read its language's clock while it was fed some of the events from `from` to `through`.
    ClockRead {
        from: Seq,
        through: Seq,
        now: Timestamp,
    },
    ValueRecorded {
        step: Step,
        name: String,
        value: Json,
    },
    VersionMarked {
        change: String,
        /// Whether the change was also marked before the run last began afresh.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        again: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScheduledActivity {
    pub step: Step,
    pub name: String,
    pub input: Json,
    pub policy: Policy,
    /// The limit key that the step's attempts count against.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub limit_key: String,
    /// The workflow's original step, if a retry has made this step to replace it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub succeeds: Option<Step>,
    /// The build that made the step. A replay compares the step's input only if this is set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<Arc<str>>,
    /// If the step is an undo, the first step that its saga undoes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes_from: Option<Step>,
    /// The digest of the whole input. In an event that has been read, it is set only if the input has been cut short.
    #[serde(skip)]
    pub digest: Option<Box<Digest>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Child {
    pub step: Step,
    pub name: String,
    pub id: String,
    pub key: RunKey,
    pub input: Json,
    pub on_parent_close: ParentClose,
    /// This field and those below mean the same as in [`ScheduledActivity`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub succeeds: Option<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<Arc<str>>,
    #[serde(skip)]
    pub digest: Option<Box<Digest>>,
}

/// The point from which a failed run can be retried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RetryFrom {
    /// This step's failure ended the run directly.
    Step(Step),
    /// No step is to blame.
    Pass,
    /// The workflow has acted on a failure, so only beginning afresh is sound.
    Start,
}

/// The tag of an event that a journal holds at most once. A unique index enforces that.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UniqueTag(pub String);

impl UniqueTag {
    pub fn outcome(step: Step) -> Self {
        Self(format!("step:{step}"))
    }

    pub fn signal(key: &str) -> Self {
        Self(format!("signal:{key}"))
    }

    pub fn answer(key: &str) -> Self {
        Self(format!("answer:{key}"))
    }

    pub fn shared(step: Step) -> Self {
        Self(format!("shared:{step}"))
    }

    pub fn cancel(began: Seq) -> Self {
        Self(format!("cancel:{}", began.0))
    }

    pub fn change(change: &str) -> Self {
        Self(format!("change:{change}"))
    }
}

/// Borrows the user's value in an event, mutably if the event is borrowed mutably.
macro_rules! payload_of {
    ($event:expr) => {
        match $event {
            Event::ActivityScheduled(ScheduledActivity { input: value, .. })
            | Event::ChildScheduled(Child { input: value, .. })
            | Event::ExecutionStarted { input: value }
            | Event::ExecutionContinued { input: value, .. }
            | Event::ExecutionCompleted { result: value }
            | Event::ExecutionRewound { result: value, .. }
            | Event::ActivityCompleted { result: value, .. }
            | Event::ChildCompleted { result: value, .. }
            | Event::SignalReceived { payload: value, .. }
            | Event::SignalAnswered { answer: value, .. }
            | Event::ValueRecorded { value, .. } => Some(value),
            _ => None,
        }
    };
}

impl Event {
    /// The name of a recorded value that attempts read as [part of their input](Policy::shared).
    pub const SHARED: &str = "!shared";
    /// The name of a recorded value that says which step of `durable.toml` was skipped, and why.
    pub const SKIPPED: &str = "!skipped";

    /// Makes the event for a run's failure that the engine found, and that no step is to blame for.
    pub fn failed(error: Failure) -> Self {
        Self::ExecutionFailed { error, retry: RetryFrom::Pass, unseen: Vec::new() }
    }

    /// Makes the event for an activity's failure that no attempt caused.
    pub fn activity_failed(step: Step, error: Failure) -> Self {
        Self::ActivityFailed { step, error, attempt: None, interruptions: 0, took_ms: None, unattempted: false }
    }

    pub fn signal(name: impl Into<String>, key: impl Into<String>, payload: Json) -> Self {
        Self::SignalReceived { name: name.into(), key: key.into(), payload, restart: None }
    }

    pub fn step_cancelled(step: Step) -> Self {
        Self::StepCancelled { step, unattempted: false }
    }

    /// Whether this event says that an at-most-once attempt was interrupted. It may be appended only once the attempt
    /// is no longer a straggler.
    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::ActivityFailed { error, .. } if error.kind() == kind::INTERRUPTED)
    }

    /// Returns the flag that says no attempt began, if this kind of event has one.
    pub fn unattempted(&mut self) -> Option<&mut bool> {
        match self {
            Self::StepCancelled { unattempted, .. } | Self::ActivityFailed { unattempted, .. } => Some(unattempted),
            _ => None,
        }
    }

    pub fn payload(&self) -> Option<&Json> {
        payload_of!(self)
    }

    pub fn payload_mut(&mut self) -> Option<&mut Json> {
        payload_of!(self)
    }

    /// The size of the user's values in this event.
    pub fn payload_bytes(&self) -> usize {
        let restart = if let Self::SignalReceived { restart: Some(it), .. } = self { it.input.bytes() } else { 0 };
        self.payload().map_or(0, Json::bytes) + restart
    }

    /// Frees the value that this event feeds to the workflow.
    pub fn drop_payload(&mut self) {
        if let Self::ExecutionStarted { input: value }
        | Self::ActivityCompleted { result: value, .. }
        | Self::ChildCompleted { result: value, .. }
        | Self::SignalReceived { payload: value, .. } = self
        {
            *value = Json::default();
        }
    }

    /// Shortens a step's input to what a replay needs: a digest to compare, and the beginning to show.
    pub fn shorten_input(&mut self, most_bytes: usize) {
        if let Self::ActivityScheduled(ScheduledActivity { input, build, digest, .. })
        | Self::ChildScheduled(Child { input, build, digest, .. }) = self
        {
            if build.is_none() {
                *input = Json::default();
            } else if digest.is_none() && input.bytes() > most_bytes.max(SHOWN_BYTES) {
                (*digest, *input) = (Some(input.digest().into()), input.beginning());
            }
        }
    }

    /// The step that this event opens.
    pub fn opens(&self) -> Option<Step> {
        match self {
            Self::ActivityScheduled(ScheduledActivity { step, .. })
            | Self::TimerScheduled { step, .. }
            | Self::ChildScheduled(Child { step, .. }) => Some(*step),
            _ => None,
        }
    }

    /// The step that this event creates, whether or not that step then waits for an outcome.
    pub fn creates(&self) -> Option<Step> {
        match self {
            Self::ValueRecorded { step, .. } => Some(*step),
            _ => self.opens(),
        }
    }

    /// The original step, if this event opens a step that a retry has made to replace it.
    pub fn succeeds(&self) -> Option<Step> {
        match self {
            Self::ActivityScheduled(ScheduledActivity { succeeds, .. })
            | Self::TimerScheduled { succeeds, .. }
            | Self::ChildScheduled(Child { succeeds, .. }) => *succeeds,
            _ => None,
        }
    }

    /// The step whose outcome this event is.
    pub fn closes(&self) -> Option<Step> {
        match self {
            Self::ActivityCompleted { step, .. }
            | Self::ActivityFailed { step, .. }
            | Self::TimerCompleted { step }
            | Self::ChildCompleted { step, .. }
            | Self::ChildFailed { step, .. }
            | Self::StepCancelled { step, .. } => Some(*step),
            _ => None,
        }
    }

    /// The status and the outcome that this event ends its run with.
    pub fn ending(&self) -> Option<(Status, Result<Json, Failure>)> {
        Some(match self {
            Self::ExecutionCompleted { result } => (Status::Completed, Ok(result.clone())),
            Self::ExecutionFailed { error, .. } => (Status::Failed, Err(error.clone())),
            Self::ExecutionCancelled {} => (Status::Cancelled, Err(Failure::cancelled())),
            Self::ExecutionTerminated { reason } => (Status::Terminated, Err(Failure::new(kind::TERMINATED, reason))),
            _ => return None,
        })
    }

    /// If this event continues the run as new, adds the `unread` events to those that it carries over, and returns true.
    pub fn carry(&mut self, unread: impl IntoIterator<Item = Seq>) -> bool {
        let Self::ExecutionContinued { unreceived, .. } = self else { return false };
        unreceived.extend(unread);
        true
    }

    /// The event that tells a parent how the child of its `step` ended.
    pub fn child_ended(step: Step, outcome: Result<Json, Failure>) -> Self {
        match outcome {
            Ok(result) => Self::ChildCompleted { step, result },
            Err(error) => Self::ChildFailed { step, error: error.for_parent() },
        }
    }

    /// Returns this event's tag, if a journal may hold it only once. `began` is where the run last began, since a run
    /// can be cancelled once after each beginning.
    pub fn once(&self, began: Seq) -> Option<UniqueTag> {
        match self {
            Self::SignalReceived { key, .. } => Some(UniqueTag::signal(key)),
            Self::SignalAnswered { key, .. } | Self::SignalRejected { key, .. } => Some(UniqueTag::answer(key)),
            Self::VersionMarked { change, again: false } => Some(UniqueTag::change(change)),
            Self::ValueRecorded { step, name, .. } if name == Self::SHARED => Some(UniqueTag::shared(*step)),
            Self::CancelRequested { .. } => Some(UniqueTag::cancel(began)),
            _ => self.closes().map(UniqueTag::outcome),
        }
    }

    /// The event as it is stored: its type, and a JSON object of its fields.
    pub fn encode(&self) -> (String, String) {
        let tagged = serde_json::to_string(self).expect("events hold only what JSON can");
        let (name, fields) = tagged[2..tagged.len() - 1].split_once("\":").expect(r#"serde writes {"Type":{…}}"#);
        (name.to_owned(), Hints::add_member(fields.to_owned(), self.payload()))
    }

    pub fn decode(name: &str, fields: &str) -> serde_json::Result<Self> {
        let mut event: Self = serde_json::from_str(&["{\"", name, "\":", fields, "}"].concat())?;
        if let Some(value) = event.payload_mut() {
            value.set_hints(Hints::member_of(fields)?);
        }
        Ok(event)
    }
}
