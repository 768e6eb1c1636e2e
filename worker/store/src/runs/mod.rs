//! Runs and their journals: creating them, reading them, and writing what the rules make of an event.

mod answers;
mod blobs;
pub(crate) mod changes;
mod control;
mod feeds;
pub(crate) mod head;
mod journal;
mod labels;
pub(crate) mod message;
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
    control::lock_by_id,
    head::heads,
    message::to_json,
    notice::Notice,
    overdue::Overdue,
    start::{heads_by_id, start_runs},
    stragglers::{bound_stragglers, hand_over_stragglers},
    tally::{Tally, tally},
};
pub use self::{
    control::{Target, append_within},
    feeds::{Glimpse, Piece},
    journal::{Stored, Wanted},
    once::OnceRecord,
    openings::Opening,
    read::{Outcome, Pending},
    receipts::Receipt,
    reserved::Started,
    retry::Retry,
    start::Begun,
    stragglers::{AttemptId, Holdup, Scope, Straggler},
    tally::Endings,
    together::start_and_signal,
};
