//! What operators ask for: searching, counting, pruning, deleting and verifying.

mod chaos_test;
mod erase;
mod prune;
mod related;
mod search;
mod statistics;
mod trim;
mod verify;

pub use self::{
    prune::Retention,
    search::{Filter, Listed},
    statistics::Statistics,
};
