//! What an event causes, as pure functions from runs and events to changes. Nothing here knows of a database.

mod changes;
mod head;
mod message;
mod new_run;
mod onward;
mod outcome;
mod verdict;
mod writes;

pub use self::{
    changes::Changes,
    head::{Head, Parent},
    message::{Body, Claim, Delivery, LARGE_BYTES, Lane, MessageId, NewMessage, Queue, Token},
    new_run::NewRun,
    onward::Onward,
    outcome::{Attempted, verdict_on},
    verdict::{Settled, Verdict},
    writes::{Author, NewEvent, Note, Places, Uncounted},
};
