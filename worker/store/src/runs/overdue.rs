//! Keeps a journal in the order in which things fell due. A timer is appended when a worker gets to it, which with no
//! worker can be long after a signal or an outcome has come. So whoever appends a signal or an outcome first appends
//! the run's overdue timers.

use std::{collections::VecDeque, time::Duration};

use durable_core::{
    journal::{Event, RunKey, Timestamp},
    rules::{Body, Changes, Head, LARGE_BYTES, MessageId, Places},
};

use super::message;
use crate::{
    Result,
    db::{MESSAGE_BY_KEY, Sql, Tx},
};

const PAGE: usize = 256;
/// Timers are claimed in order, so a timer that is at most this late has overtaken no other.
const ON_TIME: Duration = Duration::from_secs(1);

/// One run's timers that are due, first due first.
#[derive(Default)]
pub(crate) struct Overdue(VecDeque<(Timestamp, MessageId, Event)>);

impl Overdue {
    /// Returns whether a timer may have been due before an event that happened `at`. This cheap test comes first, since
    /// finding out for sure reads all the run's messages.
    pub fn is_possible(run: &Head, event: &Event, at: Timestamp, now: Timestamp) -> bool {
        let (own_timer, late) = (run.first_timer < at, now.since(at) > ON_TIME);
        // The end of a child travels as a timer too, and the run's `first_timer` does not show it.
        match event {
            Event::SignalReceived { .. } | Event::CancelRequested { .. } => own_timer || run.has_children,
            Event::ActivityCompleted { .. } | Event::ActivityFailed { attempt: Some(_), .. } => own_timer,
            Event::ChildCompleted { .. } | Event::ChildFailed { .. } => own_timer && late,
            Event::TimerCompleted { .. } | Event::ActivityFailed { .. } => (own_timer || run.has_children) && late,
            _ => false,
        }
    }

    /// Reads the timers of a locked run that were due `before` a time, stopping at the first that is large.
    pub async fn read(tx: &mut Tx<'_>, changes: &mut Changes, run: RunKey, before: Timestamp) -> Result<Self> {
        let select = format!(
            "SELECT due_at, run_key, step, id, CASE WHEN due_at < ? AND OCTET_LENGTH(body) <= {LARGE_BYTES} THEN body END \
             FROM {} WHERE run_key = ? AND COALESCE(queue_name, '') = 'timer' ORDER BY due_at, step LIMIT {}",
            tx.dialect.through(&MESSAGE_BY_KEY, "t"),
            PAGE + 1
        );
        let (mut overdue, mut first_left) = (Self::default(), Timestamp::NEVER);
        for (index, mut row) in tx.fetch(Sql::new(select).bind(before).bind(run)).await?.into_iter().enumerate() {
            let (due, message) = (row.get()?, message::read_id(&mut row)?);
            let Some(body) = row.optional::<String>()?.filter(|_| index < PAGE) else {
                first_left = due;
                break;
            };
            if let Ok(Body::Append(event)) = Body::decode(&body)
                && !event.is_interruption()
            {
                overdue.0.push_back((due, message, event));
            }
        }
        // The application's transaction may not see the latest timers.
        if let Some(head) = changes.heads.get_mut(&run).filter(|_| !tx.is_lent()) {
            head.first_timer = first_left;
        }
        Ok(overdue)
    }

    /// Adds what [`changes::look`](super::changes::look) must read in order to append these timers.
    pub fn add_to<'a>(&'a self, places: &mut Places, events: &mut Vec<(RunKey, &'a Event)>) {
        places.steps.extend(self.0.iter().map(|(_, message, _)| (message.run, message.step)));
        events.extend(self.0.iter().map(|(_, message, event)| (message.run, event)));
    }

    /// Appends the timers that were due `before` a time.
    pub fn deliver(&mut self, changes: &mut Changes, before: Timestamp) {
        while let Some((_, message, event)) = self.0.pop_front_if(|(due, ..)| *due < before) {
            if changes.messages.contains_key(&message) {
                changes.ack(message);
                changes.deliver(message.run, event);
            }
        }
    }
}
