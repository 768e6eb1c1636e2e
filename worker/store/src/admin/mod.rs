//! What operators ask for: searching, counting, pruning and verifying.

mod belongings;
mod census;
mod prune;
mod search;
mod trial;
mod trim;
mod verify;

pub use self::{
    census::Census,
    prune::Retention,
    search::{Filter, Listed},
};
