//! The rules that say what an event causes, as pure functions from runs and events to changes. They use no database.

mod changes;
mod completion;
mod debounce;
mod eager;
mod head;
mod job;
mod message;
mod new_run;
mod outcome;
mod rewind;
mod writes;

pub use self::{
    changes::Changes,
    completion::{CommitOutcome, Completion},
    debounce::{Debounce, Debouncing},
    eager::EagerPass,
    head::{Head, Parent},
    message::{Body, Claim, Delivery, LARGE_BYTES, Lane, MessageId, NewMessage, Queue, Token},
    new_run::{KnownType, NewRun},
    outcome::{Attempted, completion_on},
    rewind::{ReplacedStep, RetryPlan, Rewind},
    writes::{MessageUpdate, NewEvent, Places, ProgressOrigin, Uncounted, Writes},
};
