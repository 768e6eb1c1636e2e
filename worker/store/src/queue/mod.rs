//! A worker's transactions: its session, taking messages, and committing what became of them.

mod onward;
mod sessions;
mod settle;
mod take;

pub use self::{
    sessions::{Death, Registration, SessionLock},
    settle::{Committed, Settlement},
    take::{Outlook, Peek, Room, Take, Taken, Yield},
};
