//! Runs and their journals: creating them, reading them, and writing what the rules make of an event.

mod answers;
mod blobs;
mod changes;
mod control;
mod feeds;
mod head;
mod journal;
mod labels;
mod message;
mod notice;
mod once;
mod openings;
mod overdue;
mod read;
mod receipts;
mod remarks;
mod reserved;
mod retry;
mod reuse;
mod secret;
mod start;
mod stragglers;
mod tally;
mod together;
mod unread;

pub(super) use self::{
    blobs::NO_RUN,
    control::append,
    journal::{events_at, journals},
    labels::labels_of,
};
pub(crate) use self::{
    control::{Target, append_within, lock_by_id},
    feeds::{Glimpse, Piece},
    head::heads,
    journal::{Stored, Wanted},
    message::to_json,
    notice::Notice,
    once::OnceRecord,
    openings::Opening,
    overdue::Overdue,
    read::{Outcome, Pending},
    receipts::Receipt,
    reserved::Started,
    retry::Retry,
    start::{Begun, heads_by_id, start_runs},
    stragglers::{AttemptId, Holdup, Scope, Straggler, bound_stragglers, hand_over_stragglers},
    tally::{Endings, Tally, tally},
    together::start_and_signal,
};
