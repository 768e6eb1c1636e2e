//! Runs and their journals: creating them, reading them, and writing what the rules make of an event.

pub(crate) mod actions;
mod answers;
mod blobs;
pub(crate) mod changes;
mod control;
mod counters;
mod debounce;
pub(crate) mod deltas;
mod feeds;
pub(crate) mod head;
mod journal;
mod labels;
mod logs;
pub(crate) mod message;
mod once;
mod openings;
mod overdue;
mod progress;
mod read;
mod receipts;
mod reserved;
mod retry;
mod reuse;
mod rewind;
mod secret;
mod setting;
mod start;
mod stragglers;
mod together;
mod types;
mod unread;

pub use self::{
    actions::{Acted, Actor},
    control::{Target, append_within},
    counters::Endings,
    feeds::{FeedState, Piece},
    journal::{Stored, Wanted},
    logs::Logged,
    once::OnceRecord,
    openings::OpeningEvent,
    read::{Outcome, Pending},
    receipts::Receipt,
    reserved::Started,
    retry::Retry,
    start::Begun,
    stragglers::{AttemptId, Blocker, Scope, Straggler},
    together::start_and_signal,
    types::Types,
};
pub(super) use self::{
    blobs::NO_RUN,
    control::append,
    journal::{events_at, journals, stubs_at},
    labels::labels_of,
};
pub(crate) use self::{
    control::lock_by_id,
    counters::{Counters, counters},
    head::heads,
    message::to_json,
    overdue::Overdue,
    reuse::FORMER_ID,
    setting::QueueSetting,
    start::{heads_by_id, start_runs},
    stragglers::{bound_stragglers, hand_over_stragglers},
};
