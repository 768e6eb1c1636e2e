//! What operators ask for: searching, counting, pruning and verifying.

mod census;
mod prune;
mod search;
mod trial;
mod verify;

pub(crate) use self::{
    census::Census,
    search::{Filter, Listed},
};
