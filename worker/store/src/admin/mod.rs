//! What operators ask for: searching, counting, pruning and verifying.

mod chaos_test;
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
