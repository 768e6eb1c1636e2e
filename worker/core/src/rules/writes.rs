//! What is to be stored, once the rules have been applied.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    message::{Delivery, MessageId, NewMessage},
    new_run::NewRun,
};
use crate::journal::{Event, Failure, Json, Once, ProgressUpdate, RunKey, Seq, Status, Step, Timestamp};

#[derive(Clone, Default)]
pub struct Writes {
    /// The runs whose heads have changed, with the status that each had.
    pub changed: BTreeMap<RunKey, Status>,
    pub events: Vec<NewEvent>,
    pub enqueued: BTreeMap<MessageId, NewMessage>,
    pub deleted: BTreeSet<MessageId>,
    pub returned: BTreeMap<MessageId, Delivery>,
    /// For messages that stay claimed.
    pub notes: Vec<(MessageId, Note)>,
    pub answers: Vec<Answer>,
    /// The runs to create. See [`Changes::id_is_taken`](super::Changes::id_is_taken).
    pub children: Vec<NewRun>,
    /// Where a parent has stopped waiting for whatever children it has. See [`Changes::let_go`](super::Changes::let_go).
    pub orphaning: Places,
    /// The stored messages of attempts whose steps were ended under them. See [`never_began`](Self::never_began).
    pub cut_short: BTreeSet<MessageId>,
    /// The events that ended such steps, each with its place in `events`.
    pub(super) cut_short_by: Vec<(MessageId, usize, Event)>,
    /// The runs that have ended, and may have signals that are yet to be counted or passed on.
    pub uncounted: BTreeMap<RunKey, Uncounted>,
    /// The labels of runs that have begun.
    pub labels: BTreeMap<(RunKey, String), String>,
    pub progress_update: Vec<(RunKey, Option<Author>, ProgressUpdate)>,
    /// How many runs have begun.
    pub started: i64,
    /// The change in the number of timers, less those that are `enqueued`.
    pub timers: i64,
}

/// Where the signals are that a run has ended without.
#[derive(Clone)]
pub struct Uncounted {
    /// Any after this event is unread, and is not in the run's count.
    pub after: Seq,
    /// The unread ones up to there, if the run has completed.
    pub leftovers: Vec<Seq>,
}

#[derive(Clone)]
pub struct NewEvent {
    pub run: RunKey,
    pub seq: Seq,
    pub at: Timestamp,
    pub once: Option<Once>,
    pub name: String,
    pub body: String,
}

#[derive(Clone)]
pub enum Note {
    /// Its attempt is under way, and has got this far.
    Progress(Option<Json>),
    /// A digest of its first outcome.
    Rehearsed(i64),
}

/// The attempt that has made some remarks.
#[derive(Clone, Copy, Debug)]
pub struct Author {
    /// As its workflow knows it.
    pub step: Step,
    pub attempt: u32,
    /// Random for each time that an attempt begins.
    pub writer: i64,
    /// How many times it has added to the stream before. With the rest, this shows remarks that are sent again.
    pub number: i64,
}

/// For the caller of a query.
#[derive(Clone)]
pub struct Answer {
    pub question: i64,
    pub expires: Timestamp,
    pub answer: Result<Json, Failure>,
}

/// Single steps of runs, and whole runs. They are kept apart because MySQL cannot join on a range.
#[derive(Clone, Default)]
pub struct Places {
    pub steps: BTreeSet<(RunKey, Step)>,
    pub runs: BTreeSet<RunKey>,
}

impl Writes {
    /// Marks the events that ended the steps of those messages, among the ones cut short, that no attempt began for.
    pub fn never_began(&mut self, messages: &BTreeSet<MessageId>) {
        for (_, index, mut event) in self.cut_short_by.drain(..).filter(|(it, ..)| messages.contains(it)) {
            if let Some(mark) = event.unattempted() {
                *mark = true;
            }
            self.events[index].body = event.encode().1;
        }
    }
}
