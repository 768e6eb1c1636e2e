//! Messages: the work that runs are waiting for.

use std::{fmt, ops::RangeInclusive};

use durable_protocol::Role;
use serde::{Deserialize, Serialize};

use super::head::Head;
use crate::{
    ambient,
    journal::{
        BUDGETED, Event, Failure, Hints, Json, Policy, Priority, RunKey, SAFE_UNDOS, STRICT_FORMAT, Seq, Step,
        Timestamp,
    },
};

/// A message that needs more memory than this is *large*. A worker bounds its large messages by their size, and the
/// rest by their number.
pub const LARGE_BYTES: usize = 64 * 1024;

/// The value that a claim transaction stamps on its messages. A completion counts only if it has the message's token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token(pub i64);

impl Token {
    pub fn random() -> Self {
        Self(ambient::random_id())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageId {
    pub run: RunKey,
    pub step: Step,
    pub id: i64,
}

impl MessageId {
    /// Returns the range of ids that covers all the messages of the steps from `first` to `last`.
    pub fn range(run: RunKey, first: Step, last: Step) -> RangeInclusive<Self> {
        Self { run, step: first, id: i64::MIN }..=Self { run, step: last, id: i64::MAX }
    }
}

/// A worker's hold on a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Claim {
    pub message: MessageId,
    pub token: Token,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Queue {
    Resume,
    Timer,
    Activity,
}

impl Queue {
    pub const ALL: [Self; 3] = [Self::Resume, Self::Timer, Self::Activity];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Resume => "resume",
            Self::Timer => "timer",
            Self::Activity => "activity",
        }
    }

    /// Returns the kind of type that this queue's messages name: an activity or a workflow.
    pub fn type_kind(self) -> &'static str {
        if self == Self::Activity { "activity" } else { "workflow" }
    }

    pub fn role(self) -> Role {
        if self == Self::Activity { Role::Activity } else { Role::Journal }
    }
}

/// A range of a queue's index. A message's lane is usually the name of its type, so that a worker never scans messages
/// that it cannot serve. The special lanes below hold the exceptions, where they do not slow other messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lane(pub String);

impl Lane {
    /// The lane for runs whose workflow no worker was known to have when they began.
    pub const UNKNOWN: &str = "!unknown";
    /// The lane for poison messages, which several workers have died while holding.
    pub const POISON: &str = "!suspect";
    /// The lane for resumes that a build could not replay.
    pub const REFUSED: &str = "!refused";
    /// The lane, which no worker reads, for the resumes of debounced runs that wait for the run before them to end.
    pub const BEHIND: &str = "!behind";

    pub fn new(name: &str) -> Self {
        Self(name.into())
    }

    /// The usual lane of a type's messages, for runs of a priority.
    pub fn of(name: &str, priority: Priority) -> Self {
        Self(if priority == Priority::default() { name.into() } else { format!("!{priority}/{name}") })
    }

    /// The usual lane of a run's resumes.
    pub fn of_resumes(run: &Head) -> Self {
        if run.is_job { Self::jobs(run.priority) } else { Self::of(&run.workflow, run.priority) }
    }

    /// The lane that the resumes of all jobs share. Few jobs need one, so a lane for each would only slow the peeks.
    pub fn jobs(priority: Priority) -> Self {
        Self(format!("!jobs{priority}"))
    }

    pub fn is_for_jobs(&self) -> bool {
        self.0.starts_with("!jobs")
    }

    /// The lane where large messages of every type wait, so that small ones can pass them.
    pub fn large(priority: Priority) -> Self {
        Self(format!("!large{priority}"))
    }

    pub fn is_large(&self) -> bool {
        self.0.starts_with("!large")
    }

    /// The lane where this lane's attempts are parked, while they wait for room under one key of their limit.
    pub fn parked(&self, key: &str) -> Self {
        let hash = uuid::Uuid::new_v5(&uuid::Uuid::nil(), format!("{}\n{key}", self.0).as_bytes());
        Self(format!("!{}/{}", hash.simple(), self.type_name().unwrap_or_default()))
    }

    /// The name of the type whose messages this lane holds, or `None` if several types share the lane.
    pub fn type_name(&self) -> Option<&str> {
        if self.0.starts_with('!') { self.0.split_once('/').map(|(_, name)| name) } else { Some(&self.0) }
    }

    pub fn is(&self, name: &str) -> bool {
        self.0 == name
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    /// Run a pass, for the event at `seq`.
    Resume { seq: Seq },
    /// Answer a question about the run, once it has consumed the event at `seq`.
    Query { name: String, argument: Json, seq: Seq, expires: Timestamp },
    /// Append an event. This serves as a timer, and is also how one run has an effect on another.
    Append(Event),
    /// Complete the step's timer once neither the run nor its children from step `from` on have any stragglers.
    Settle {
        from: Step,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        undone: Option<Step>,
    },
    /// Attempt an activity. The idempotency key comes from `origin`, which a retry does not change.
    Attempt {
        input: Json,
        policy: Policy,
        origin: Step,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        deadline: Option<Timestamp>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        retry_until: Option<Timestamp>,
        /// When the step was scheduled. Only runs of format 3 or later store this.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        since: Option<Timestamp>,
    },
}

impl Body {
    pub fn queue(&self) -> Queue {
        match self {
            Self::Resume { .. } | Self::Query { .. } => Queue::Resume,
            Self::Append(_) | Self::Settle { .. } => Queue::Timer,
            Self::Attempt { .. } => Queue::Activity,
        }
    }

    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Query { argument: value, .. } | Self::Attempt { input: value, .. } => value.bytes(),
            Self::Append(event) => event.payload_bytes(),
            Self::Resume { .. } | Self::Settle { .. } => 0,
        }
    }

    pub fn payload_mut(&mut self) -> Option<&mut Json> {
        match self {
            Self::Query { argument: value, .. } | Self::Attempt { input: value, .. } => Some(value),
            Self::Append(event) => event.payload_mut(),
            Self::Resume { .. } | Self::Settle { .. } => None,
        }
    }

    /// The body as it is stored.
    pub fn encode(mut self) -> String {
        let text = serde_json::to_string(&self).expect("messages hold only what JSON can");
        Hints::join(text, self.payload_mut().map(|value| &*value))
    }

    pub fn decode(stored: &str) -> Result<Self, String> {
        let (text, hints) = Hints::split("payload", stored).map_err(|invalid| invalid.to_string())?;
        let mut body: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if let Some(value) = body.payload_mut() {
            value.set_hints(hints);
        }
        Ok(body)
    }
}

#[derive(Clone)]
pub struct NewMessage {
    pub id: MessageId,
    pub lane: Lane,
    pub name: String,
    pub limit_key: String,
    pub due: Timestamp,
    pub format: i64,
    pub body: Body,
    /// The event that has the body's value too, if that value is large. The message is then stored without it.
    pub value_in: Option<(RunKey, Seq)>,
    /// Whether this message replaces an earlier one, whose attempt may have begun. If so, it counts as given back once.
    pub again: bool,
    /// The token of the claim, if the worker that stores this message claims it at once.
    pub token: Option<Token>,
}

impl NewMessage {
    /// Makes a message for `run`. `name` is the workflow or activity whose code the message needs.
    pub fn new(run: &Head, step: Step, name: &str, due: Timestamp, mut body: Body) -> Self {
        if let Some(value) = body.payload_mut() {
            run.fit_to_format(value);
        }
        let lane = match body.queue() {
            _ if body.payload_bytes() > LARGE_BYTES && run.format >= BUDGETED => Lane::large(run.priority),
            Queue::Timer => Lane::new(""),
            Queue::Resume => Lane::of_resumes(run),
            Queue::Activity => Lane::of(name, run.priority),
        };
        let needs_safe_undos = match body {
            Body::Attempt { policy, .. } => policy.no_overlap || step == Step::ALERT,
            _ => matches!(body, Body::Settle { .. }),
        };
        let format = if needs_safe_undos { run.format.max(SAFE_UNDOS) } else { run.format };
        let id = MessageId { run: run.key, step, id: ambient::random_id() };
        Self {
            id,
            lane,
            name: name.into(),
            limit_key: String::new(),
            due,
            format,
            body,
            value_in: None,
            again: false,
            token: None,
        }
    }

    pub fn append(run: &Head, step: Step, due: Timestamp, event: Event) -> Self {
        Self::new(run, step, "", due, Body::Append(event))
    }

    /// Says that an event has the same value as this message.
    pub fn with_value_of(mut self, run: RunKey, seq: Seq) -> Self {
        let is_strict = self.format >= STRICT_FORMAT;
        let is_large = |value: &mut Json| if is_strict { value.bytes() > LARGE_BYTES } else { !value.fits_in_row() };
        Self { value_in: self.body.payload_mut().is_some_and(is_large).then_some((run, seq)), ..self }
    }

    /// Readdresses the message to the parent or a child of its run. Related runs have the same format and priority.
    pub fn to(self, run: RunKey) -> Self {
        Self { id: MessageId { run, ..self.id }, ..self }
    }
}

/// A message's delivery history. It is read with each claim, and written whenever the message goes back to its queue.
#[derive(Clone, Debug)]
pub struct Delivery {
    pub lane: Lane,
    pub due: Timestamp,
    /// How many attempts have failed.
    pub failures: u32,
    /// How many of the `failures` asked for a retry after a delay, and so do not count against the step's attempts.
    pub uncounted: u32,
    /// How often a worker was lost while holding the message.
    pub interruptions: u32,
    /// How many of the `interruptions` the message may have caused.
    pub deaths: u32,
    pub give_backs: u32,
    /// Whether an at-most-once attempt may have begun.
    pub started: bool,
    /// The builds whose code disagrees with the run's journal.
    pub refused_by: String,
    pub last_error: Option<Failure>,
}

impl Delivery {
    /// Records that the worker holding the message was lost. `poison_at` is given if the message may be to blame, and
    /// is the number of deaths at which it becomes a poison message.
    pub fn interrupt(&mut self, poison_at: Option<u32>) {
        self.interruptions += 1;
        self.deaths += u32::from(poison_at.is_some());
        if poison_at.is_some_and(|deaths| self.deaths >= deaths) {
            self.lane = Lane::new(Lane::POISON);
        }
    }

    /// Returns the history of a message that has never been claimed.
    pub fn first(message: &NewMessage) -> Self {
        Self {
            lane: message.lane.clone(),
            due: message.due,
            failures: 0,
            uncounted: 0,
            interruptions: 0,
            deaths: 0,
            give_backs: message.again.into(),
            started: false,
            refused_by: String::new(),
            last_error: None,
        }
    }

    /// Whether an attempt may have begun. Any code that returns a message after its attempt began sets one of these fields.
    pub fn attempted(&self) -> bool {
        self.failures > 0 || self.interruptions > 0 || self.give_backs > 0 || self.started
    }
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
