//! The writes that result from applying the rules, for the store to make in one transaction.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    message::{Delivery, MessageId, NewMessage},
    new_run::NewRun,
};
use crate::journal::{
    Encoded, Event, Failure, Json, LogBatch, ProgressUpdate, RunKey, Seq, Status, Step, Timestamp, UniqueTag,
};

#[derive(Clone, Default)]
pub struct Writes {
    /// The runs whose heads have changed, each with its earlier status.
    pub changed: BTreeMap<RunKey, Status>,
    pub events: Vec<NewEvent>,
    pub enqueued: BTreeMap<MessageId, NewMessage>,
    pub deleted: BTreeSet<MessageId>,
    pub returned: BTreeMap<MessageId, Delivery>,
    /// The updates to messages that stay claimed.
    pub notes: Vec<(MessageId, MessageUpdate)>,
    pub answers: Vec<Answer>,
    /// The runs to create. See [`Changes::id_is_taken`](super::Changes::id_is_taken).
    pub children: Vec<NewRun>,
    /// The steps and runs whose children, if they have any, are no longer waited for. See
    /// [`Changes::close_child`](super::Changes::close_child).
    pub orphaning: Places,
    /// The stored messages of attempts whose steps were ended from outside. See [`never_began`](Self::never_began).
    pub cut_short: BTreeSet<MessageId>,
    /// The events that ended the steps of `cut_short`, each with its message and its index in `events`.
    pub(super) cut_short_by: Vec<(MessageId, usize, Event)>,
    /// The runs that have ended, and may have signals that are yet to be counted or passed on.
    pub uncounted: BTreeMap<RunKey, Uncounted>,
    /// The labels of runs that have begun.
    pub labels: BTreeMap<(RunKey, String), String>,
    pub progress_updates: Vec<(RunKey, ProgressOrigin, ProgressUpdate)>,
    pub logs: Vec<(RunKey, LogBatch)>,
    /// How many runs have begun.
    pub started: i64,
    /// The change in the number of timers, not counting the new ones in `enqueued`.
    pub timers: i64,
}

/// Where to find the signals that a run had not received when it ended.
#[derive(Clone)]
pub struct Uncounted {
    /// Every signal after this event is unread, and is not yet in the run's count.
    pub after: Seq,
    /// The unread signals up to `after`, if the run has completed.
    pub leftovers: Vec<Seq>,
}

#[derive(Clone)]
pub struct NewEvent {
    pub run: RunKey,
    pub seq: Seq,
    pub at: Timestamp,
    pub once: Option<UniqueTag>,
    pub encoded: Encoded,
}

#[derive(Clone)]
pub enum MessageUpdate {
    /// The message's attempt is under way. The value is its checkpoint, if it has one.
    Progress(Option<Json>),
    /// A digest of the attempt's first outcome, which a chaos test has discarded.
    FirstOutcome(i64),
}

/// The attempt that has made a progress update, or the workflow if the step is [`Step::RUN`].
#[derive(Clone, Copy, Debug)]
pub struct ProgressOrigin {
    /// The step's number as the workflow knows it, which a retry does not change.
    pub step: Step,
    pub attempt: u32,
    /// A random number that is drawn each time an attempt begins. For a workflow, the event at which it last began.
    pub writer: i64,
    /// How many times the attempt has added to the stream before. With the other fields, this identifies an update that
    /// is sent twice.
    pub number: i64,
}

/// The answer to a query, which is stored for its caller to fetch.
#[derive(Clone)]
pub struct Answer {
    pub question: i64,
    pub expires: Timestamp,
    pub answer: Result<Json, Failure>,
}

/// A set of single steps and of whole runs. The two are kept apart because MySQL cannot join on a range.
#[derive(Clone, Default)]
pub struct Places {
    pub steps: BTreeSet<(RunKey, Step)>,
    pub runs: BTreeSet<RunKey>,
}

impl Writes {
    /// Marks as unattempted the events that ended the steps of `messages`. Those are the messages in `cut_short` for
    /// which no attempt began.
    pub fn never_began(&mut self, messages: &BTreeSet<MessageId>) {
        for (_, index, mut event) in self.cut_short_by.drain(..).filter(|(it, ..)| messages.contains(it)) {
            if let Some(mark) = event.unattempted() {
                *mark = true;
            }
            self.events[index].encoded.body = event.encode().1;
        }
    }
}
