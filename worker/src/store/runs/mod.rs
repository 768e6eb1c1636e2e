//! Runs and their journals: creating them, reading them, and writing what the rules make of an event.

mod answers;
mod changes;
mod control;

mod head;
mod journal;
mod message;
mod notice;
mod overdue;
mod read;
mod receipts;
mod reserved;
mod retry;
mod start;
mod stragglers;
mod tally;

pub(super) use self::journal::journals;
pub(crate) use self::{
    control::{append_within, lock_by_id},
    head::heads,
    journal::{Stored, Wanted},
    message::to_json,
    notice::Notice,
    overdue::Overdue,
    read::{Outcome, Pending},
    receipts::Receipt,
    reserved::Started,
    retry::Retry,
    start::{heads_by_id, start_runs},
    stragglers::{AttemptId, Holdup, Scope, Straggler, bound_stragglers, hand_over_stragglers},
    tally::{Endings, Tally, tally},
};
