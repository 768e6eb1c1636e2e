//! The rows of `durable_queue`.

use durable_core::{
    journal::{RunKey, Seq},
    rules::{Body, Delivery, Lane, MessageId, NewMessage, Queue},
};
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    db::{
        Batch, Columns,
        Kind::{Int, Key, Name, Text},
        Row, SessionId, Value, row,
    },
};

pub(crate) const KEY_COLUMNS: Columns = &[("run_key", Key), ("step", Int), ("id", Int)];

pub(crate) fn read_id(row: &mut Row) -> Result<MessageId> {
    Ok(MessageId { run: row.get()?, step: row.get()?, id: row.get()? })
}

pub(crate) fn keyed_row(id: MessageId, rest: impl IntoIterator<Item = Value>) -> Vec<Value> {
    [id.run.into(), id.step.into(), id.id.into()].into_iter().chain(rest).collect()
}

/// Reads a queue's name. An unknown name is read as the timers' queue, since only known queues are ever claimed from.
pub(crate) fn read_queue(row: &mut Row) -> Result<Queue> {
    let name = row.text()?;
    Ok(Queue::ALL.into_iter().find(|queue| queue.as_str() == name).unwrap_or(Queue::Timer))
}

const NEW_COLUMNS: Columns = &[
    ("run_key", Key),
    ("step", Int),
    ("id", Int),
    ("queue_name", Name),
    ("lane", Name),
    ("name", Name),
    ("limit_key", Name),
    ("due_at", Int),
    ("format", Int),
    ("body", Text),
    ("give_backs", Int),
    ("session_id", Int),
    ("token", Int),
    ("taken_at", Int),
];

/// Returns the batch that inserts messages. A message that has a token is inserted as claimed by `session`.
pub(crate) fn inserts(messages: impl IntoIterator<Item = NewMessage>, session: SessionId) -> Batch {
    let row = |NewMessage { id, lane, name, limit_key, due, format, body, value_in, again, token }| {
        let stamp = token.map_or([0; 3], |token| [session.0, token.0, due.0]).map(Value::from);
        let message = row![body.queue().as_str(), lane.0, name, limit_key, due, format, encode(body, value_in), again];
        keyed_row(id, message.into_iter().chain(stamp))
    };
    Batch::new(NEW_COLUMNS, messages.into_iter().map(row))
}

/// The event that has a message's value. It is stored on a line before the body, which then has null for its value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ValueIn {
    pub run: RunKey,
    pub seq: Seq,
    pub bytes: usize,
}

impl ValueIn {
    const MARK: char = '@';

    /// Splits a stored body into where its value is, if that is elsewhere, and the rest.
    pub fn split(stored: &str) -> (Option<Self>, &str) {
        match stored.strip_prefix(Self::MARK).and_then(|rest| rest.split_once('\n')) {
            Some((place, body)) => serde_json::from_str(place).map_or((None, stored), |place| (Some(place), body)),
            None => (None, stored),
        }
    }
}

fn encode(mut body: Body, value_in: Option<(RunKey, Seq)>) -> String {
    let Some(((run, seq), value)) = value_in.zip(body.payload_mut()) else { return body.encode() };
    let bytes = std::mem::take(value).bytes();
    format!("{}{}\n{}", ValueIn::MARK, to_json(&ValueIn { run, seq, bytes }), body.encode())
}

pub(crate) const DELIVERY_COLUMNS: &str = "t.lane, t.due_at, t.failures, t.uncounted, t.interruptions, t.deaths, t.give_backs, t.started, t.refused_by, t.last_error";
const RETURNING_COLUMNS: Columns = &[
    ("run_key", Key),
    ("step", Int),
    ("id", Int),
    ("session_id", Int),
    ("token", Int),
    ("lane", Name),
    ("due_at", Int),
    ("failures", Int),
    ("uncounted", Int),
    ("interruptions", Int),
    ("deaths", Int),
    ("give_backs", Int),
    ("started", Int),
    ("refused_by", Name),
    ("last_error", Text),
];

pub(crate) fn read_delivery(row: &mut Row) -> Result<Delivery> {
    Ok(Delivery {
        lane: Lane(row.get()?),
        due: row.get()?,
        failures: row.get()?,
        uncounted: row.get()?,
        interruptions: row.get()?,
        deaths: row.get()?,
        give_backs: row.get()?,
        started: row.get()?,
        refused_by: row.get()?,
        last_error: row.optional::<String>()?.and_then(|text| serde_json::from_str(&text).ok()),
    })
}

/// The batch that returns messages to their queues, in the order given.
pub(crate) fn returning(messages: impl IntoIterator<Item = (MessageId, Delivery)>) -> Batch {
    let row = |(id, it): (MessageId, Delivery)| {
        let error = it.last_error.as_ref().map(to_json).unwrap_or_default();
        let counts = row![it.failures, it.uncounted, it.interruptions, it.deaths, it.give_backs];
        keyed_row(id, [row![0i64, 0i64, it.lane.0, it.due], counts, row![it.started, it.refused_by, error]].concat())
    };
    Batch::new(RETURNING_COLUMNS, messages.into_iter().map(row))
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types hold only what JSON can")
}
