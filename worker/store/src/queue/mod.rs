//! A worker's transactions: its session, taking messages, and committing what became of them.

mod claim;
mod complete;
mod eager;
mod sessions;

pub use self::{
    claim::{ClaimBatch, ClaimedMessage, NextClaim, Peek, Room, Yield},
    complete::{CommitItem, Committed},
    sessions::{Death, Registration, SessionLock},
};
