//! The frames that an interpreter and its worker exchange. Each is a JSON object that follows its length.
//!
//! Users' values and failures travel as strings of JSON text, so no value can spoil a frame, and no number is rounded.

use std::{
    io::{self, Read},
    time::Duration,
};

use durable_core::{
    activity::{Cost, Fault},
    journal::{Failure, Invalid, Json, ParentClose, Policy, Timestamp},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncReadExt};

pub(super) const VERSION: u32 = 3;
/// The size limit of a frame. It leaves room for the largest value, however that value is escaped.
const MAX_BYTES: u32 = 256 << 20;

/// The JSON text of a value, with any type hints, or of a failure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Text(String);

/// A value or a failure. With neither, the value is null.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<Text>,
}

/// The time and the random seed that the language's own functions use while a copy of a workflow handles one frame.
#[derive(Serialize)]
pub(super) struct Ambient {
    pub now: Timestamp,
    pub seed: String,
}

/// A frame to an interpreter of workflows. A *copy* is one instance of a run's workflow in the interpreter's memory.
/// Every frame but `Reply` begins an exchange, which the interpreter ends with `idle`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ToWorkflow<'a> {
    Start {
        copy: u64,
        workflow: &'a str,
        run_id: &'a str,
        input: Text,
        format: i64,
        #[serde(flatten)]
        ambient: Option<Ambient>,
    },
    Resolve {
        copy: u64,
        wait: usize,
        /// The key of the signal, if a signal resolves the wait.
        #[serde(skip_serializing_if = "Option::is_none")]
        key: Option<&'a str>,
        /// Whether an earlier pass has rejected the signal.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        rejected: bool,
        #[serde(flatten)]
        outcome: Outcome,
        #[serde(flatten)]
        ambient: Option<Ambient>,
    },
    Cancel {
        copy: u64,
        failure: Text,
        #[serde(flatten)]
        ambient: Option<Ambient>,
    },
    /// Asks whether an activity would accept an input, and for its limit key.
    Check {
        activity: &'a str,
        input: Text,
        format: i64,
    },
    Query {
        copy: u64,
        name: &'a str,
        argument: Text,
    },
    Forget {
        copy: u64,
    },
    Reply(Outcome),
}

/// A frame from an interpreter of workflows. The interpreter numbers its own waits and sagas.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromWorkflow {
    Idle {
        #[serde(default)]
        read_clock: bool,
    },
    Log {
        text: String,
    },
    /// A debugger may stop the interpreter from now on.
    Debugging,
    /// Begins a wait. The engine resolves the wait later, unless the interpreter drops it first.
    Wait {
        wait: usize,
        on: Awaited,
    },
    Drop {
        wait: usize,
    },
    Shield,
    Unshield,
    /// Opens a saga.
    Saga {
        saga: usize,
    },
    Undo {
        saga: usize,
        call: ActivityCall,
        of: Option<usize>,
    },
    Keep {
        saga: usize,
    },
    Answer(Answer),
    /// The signal or update that has just been resolved has the wrong type.
    Reject {
        key: String,
        failure: Text,
    },
    OnQuery {
        name: String,
    },
    /// Asks a question, to which the engine replies at once.
    Ask {
        about: Question,
    },
    Return(Outcome),
    Continue {
        input: Text,
    },
    Bug {
        failure: Text,
    },
    NotDurable {
        message: String,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Awaited {
    Activity(ActivityCall),
    Child { name: String, input: Text, id: Option<String>, on_parent_close: ParentClose },
    Sleep { ms: u64 },
    SleepUntil { unix_ms: u64 },
    Settled { undone: Option<usize> },
    Signal { name: String },
    Update { name: String },
    Unwind { saga: usize, cause: Text },
}

#[derive(Deserialize)]
pub(super) struct ActivityCall {
    pub name: String,
    pub input: Text,
    #[serde(default)]
    pub options: ActivityOptions,
    pub limit_key: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Answer {
    pub key: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Question {
    Now,
    Random,
    Uuid,
    /// Asks for the value that the journal has for the next step. The reply is empty if the step is new, and its value
    /// has yet to be computed.
    Recall {
        name: String,
    },
    Record {
        name: String,
        value: Text,
    },
    Changed {
        name: String,
    },
    HasSignal {
        name: String,
    },
    AllowLate {
        name: String,
    },
    Progress {
        value: Text,
    },
    Stream {
        value: Text,
    },
    Label {
        name: String,
        value: String,
    },
}

/// The part of a [`Policy`] that an app can set.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ActivityOptions {
    attempts: Option<u32>,
    backoff_ms: Option<i64>,
    max_backoff_ms: Option<i64>,
    attempt_timeout_ms: Option<i64>,
    heartbeat_timeout_ms: Option<i64>,
    deadline_ms: Option<i64>,
    retry_for_ms: Option<i64>,
    pub at_most_once: bool,
    no_overlap: bool,
    stall_when_exhausted: bool,
}

/// A frame to an interpreter of activities.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ToActivities<'a> {
    Attempt {
        attempt: u64,
        activity: &'a str,
        input: Text,
        run_id: &'a str,
        /// The run's key, in hex. With `step`, it identifies the step's records in `durable_once`.
        run_key: String,
        step: i64,
        number: u32,
        interruptions: u32,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        last_chance: bool,
        idempotency_key: &'a str,
        trace: &'a str,
        checkpoint: Option<Text>,
        format: i64,
        /// The time to begin by. Both `begin_by` and `holds_until` are in milliseconds since 1970.
        begin_by: u64,
        holds_until: Option<u64>,
    },
    Stop {
        attempt: u64,
    },
    /// Extends the lease. Each pair is an attempt and its new `holds_until`.
    Lease {
        attempts: Vec<(u64, Option<u64>)>,
    },
    Ping,
    Reply {
        ask: u64,
        #[serde(flatten)]
        outcome: Outcome,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromActivities {
    Begun {
        attempt: u64,
    },
    /// The SDK will not run the attempt. After it had sent `begun` its clock read `now`, which was past `begin_by`.
    Declined {
        attempt: u64,
        now: u64,
    },
    /// The work that was still running when the attempt sent `done` has ended.
    Over {
        attempt: u64,
    },
    Pong,
    /// A debugger may stop the interpreter from now on.
    Debugging,
    /// Says what blocks the event loop. An SDK that can tell sends this repeatedly while a ping is unanswered.
    Blocked {
        attempt: Option<u64>,
        /// The attempts that do not need the event loop.
        unaffected: Vec<u64>,
    },
    Done {
        attempt: u64,
        #[serde(flatten)]
        done: Done,
    },
    Heartbeat {
        attempt: u64,
    },
    Log {
        attempt: Option<u64>,
        text: String,
    },
    Ask {
        attempt: u64,
        ask: u64,
        about: Request,
    },
}

/// How an attempt ended.
#[derive(Deserialize)]
pub(super) struct Done {
    #[serde(flatten)]
    outcome: Outcome,
    retry_after_ms: Option<u64>,
    /// Whether the failure is a mistake in the code, which stalls the run. The workflow must not see such a mistake as
    /// a failure of the activity.
    #[serde(default)]
    stalls: bool,
    /// Whether something that the attempt started is still running.
    #[serde(default)]
    pub lingers: bool,
    /// Whether the attempt saw by the clock that its lease had run out, and so that it had lost its claim.
    #[serde(default)]
    pub lapsed: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Request {
    Checkpoint { value: Text },
    Progress { value: Text },
    Stream { value: Text },
    PutBlob { transfer: u64, data: String, last: bool },
    ReadBlob { transfer: u64, blob: Text },
}

impl Text {
    pub fn of(value: &impl Serialize) -> Self {
        Self(serde_json::to_string(value).expect("the engine's own values are JSON"))
    }

    pub fn of_value(value: &Json) -> Self {
        Self(value.to_hinted())
    }

    /// Parses the text as a value. `what` names the value in the error.
    pub fn value(&self, what: &str) -> Result<Json, Invalid> {
        Json::from_hinted(what, &self.0)
    }

    pub fn failure(&self) -> Failure {
        let failure = self.value("failure").and_then(|value| value.decode("failure"));
        failure.map_or_else(Failure::invalid, Failure::bounded)
    }
}

impl Outcome {
    pub fn of<T: Serialize>(outcome: Result<T, Failure>) -> Self {
        match outcome {
            Ok(value) => Self { value: Some(Text::of(&value)), failure: None },
            Err(failure) => Self { value: None, failure: Some(Text::of(&failure)) },
        }
    }

    pub fn of_value(outcome: Result<Json, Failure>) -> Self {
        match outcome {
            Ok(value) => Self { value: Some(Text::of_value(&value)), failure: None },
            failed => Self::of(failed),
        }
    }

    pub fn value(&self) -> Option<&Text> {
        self.value.as_ref().filter(|_| self.failure.is_none())
    }

    pub fn read(&self, what: &str) -> Result<Json, Failure> {
        match (&self.failure, &self.value) {
            (Some(failure), _) => Err(failure.failure()),
            (None, Some(value)) => value.value(what).map_err(Failure::invalid),
            (None, None) => Ok(Json::default()),
        }
    }
}

impl Done {
    pub fn read(&self) -> Result<Json, Fault> {
        let (delay, cost) =
            (self.retry_after_ms.map(Duration::from_millis), if self.stalls { Cost::Stall } else { Cost::Attempt });
        match self.outcome.value() {
            Some(value) => value.value("activity's result").map_err(Fault::unsendable),
            None => self.outcome.read("activity's result").map_err(|failure| Fault { failure, delay, cost }),
        }
    }
}

impl From<ActivityOptions> for Policy {
    fn from(it: ActivityOptions) -> Self {
        Self {
            attempts: it.attempts,
            backoff_ms: it.backoff_ms,
            max_backoff_ms: it.max_backoff_ms,
            attempt_timeout_ms: it.attempt_timeout_ms,
            heartbeat_timeout_ms: it.heartbeat_timeout_ms,
            deadline_ms: it.deadline_ms,
            retry_for_ms: it.retry_for_ms,
            at_most_once: it.at_most_once,
            no_overlap: it.no_overlap,
            stall_when_exhausted: it.stall_when_exhausted,
            ..Self::DEFAULT
        }
    }
}

pub(super) fn encode(frame: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    serde_json::to_writer(&mut bytes, frame).expect("frames are JSON");
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_be_bytes());
    bytes
}

/// Reads one frame. A malformed frame gives an error of the kind `InvalidData`.
pub(super) fn read<T: DeserializeOwned>(source: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    source.read_exact(&mut length)?;
    let mut body = vec![0; checked(u32::from_be_bytes(length))?];
    source.read_exact(&mut body)?;
    decode(&body)
}

pub(super) async fn receive<T: DeserializeOwned>(source: &mut (impl AsyncRead + Unpin)) -> io::Result<T> {
    let mut body = vec![0; checked(source.read_u32().await?)?];
    source.read_exact(&mut body).await?;
    decode(&body)
}

/// Takes a frame off the front of some bytes, if they hold a whole one.
pub(super) fn split<T: DeserializeOwned>(bytes: &mut &[u8]) -> io::Result<Option<T>> {
    let Some((length, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let Some((body, rest)) = rest.split_at_checked(checked(u32::from_be_bytes(*length))?) else { return Ok(None) };
    *bytes = rest;
    decode(body).map(Some)
}

fn checked(length: u32) -> io::Result<usize> {
    match length {
        ..=MAX_BYTES => Ok(length as usize),
        _ => Err(garbled(format_args!("it has {length} bytes, over the limit of 256 MiB"))),
    }
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> io::Result<T> {
    serde_json::from_slice(body).map_err(garbled)
}

pub(super) fn garbled(why: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("sent a frame that cannot be used: {why:.300}"))
}
