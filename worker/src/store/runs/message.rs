//! The rows of `durable_queue`.

use serde::Serialize;

use crate::{
    rules::{Delivery, Lane, MessageId, NewMessage, Queue},
    store::{
        Result,
        db::{
            Batch, Columns,
            Kind::{Int, Key, Name, Text},
            Row, SessionId, Value, row,
        },
    },
};

impl MessageId {
    pub(in crate::store) const COLUMNS: Columns = &[("run_key", Key), ("step", Int), ("id", Int)];

    pub(in crate::store) fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { run: row.get()?, step: row.get()?, id: row.get()? })
    }

    pub(in crate::store) fn row(self, rest: impl IntoIterator<Item = Value>) -> Vec<Value> {
        [self.run.into(), self.step.into(), self.id.into()].into_iter().chain(rest).collect()
    }
}

impl Queue {
    /// Only the known queues are ever taken from.
    pub(in crate::store) fn read(row: &mut Row) -> Result<Self> {
        let name = row.text()?;
        Ok(Self::ALL.into_iter().find(|queue| queue.as_str() == name).unwrap_or(Self::Timer))
    }
}

impl NewMessage {
    const COLUMNS: Columns = &[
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

    /// Those that have a token are claimed by this `session`.
    pub fn batch(messages: impl IntoIterator<Item = Self>, session: SessionId) -> Batch {
        let row = |Self { id, lane, name, limit_key, due, format, body, again, token }| {
            let stamp = token.map_or([0; 3], |token| [session.0, token.0, due.0]).map(Value::from);
            let message = row![body.queue().as_str(), lane.0, name, limit_key, due, format, body.encode(), again];
            id.row(message.into_iter().chain(stamp))
        };
        Batch::new(Self::COLUMNS, messages.into_iter().map(row))
    }
}

impl Delivery {
    pub(in crate::store) const SELECT: &str = "t.lane, t.due_at, t.failures, t.excused, t.interruptions, t.deaths, t.give_backs, t.started, t.refused_by, t.last_error";
    const COLUMNS: Columns = &[
        ("run_key", Key),
        ("step", Int),
        ("id", Int),
        ("session_id", Int),
        ("token", Int),
        ("lane", Name),
        ("due_at", Int),
        ("failures", Int),
        ("excused", Int),
        ("interruptions", Int),
        ("deaths", Int),
        ("give_backs", Int),
        ("started", Int),
        ("refused_by", Name),
        ("last_error", Text),
    ];

    pub(in crate::store) fn read(row: &mut Row) -> Result<Self> {
        Ok(Self {
            lane: Lane(row.get()?),
            due: row.get()?,
            failures: row.get()?,
            excused: row.get()?,
            interruptions: row.get()?,
            deaths: row.get()?,
            give_backs: row.get()?,
            started: row.get()?,
            refused_by: row.get()?,
            last_error: row.optional::<String>()?.and_then(|text| serde_json::from_str(&text).ok()),
        })
    }

    /// The batch that returns messages to their queues, in the order given.
    pub(in crate::store) fn returning(messages: impl IntoIterator<Item = (MessageId, Self)>) -> Batch {
        let row = |(id, it): (MessageId, Self)| {
            let error = it.last_error.as_ref().map(to_json).unwrap_or_default();
            let counts = row![it.failures, it.excused, it.interruptions, it.deaths, it.give_backs];
            id.row([row![0i64, 0i64, it.lane.0, it.due], counts, row![it.started, it.refused_by, error]].concat())
        };
        Batch::new(Self::COLUMNS, messages.into_iter().map(row))
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types hold only what JSON can")
}
