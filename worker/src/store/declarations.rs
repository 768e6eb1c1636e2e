//! What each worker's code and file say of the things that a fleet must agree on, and whose word counts.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::WorkerRow;
use crate::{limit::Bounds, schedule::Timetable};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Declarations {
    pub schedules: BTreeMap<String, Timetable>,
    pub limits: BTreeMap<String, Bounds>,
    /// The signals that each workflow of `durable.toml` waits for.
    pub signals: BTreeMap<String, Vec<String>>,
}

/// Each version of something that the workers have, with those who have it. The one that appeared last comes first, so a
/// child that is merely restarted beside its siblings changes nothing.
pub(crate) fn versions<'w, T: PartialEq>(
    workers: &'w [WorkerRow],
    of: impl Fn(&'w WorkerRow) -> Option<&'w T>,
) -> Vec<(&'w T, Vec<&'w WorkerRow>)> {
    let mut versions = Vec::<(&T, Vec<&WorkerRow>)>::new();
    for (version, worker) in workers.iter().filter(|it| !it.draining).filter_map(|it| Some((of(it)?, it))) {
        match versions.iter_mut().find(|(other, _)| *other == version) {
            Some((_, holders)) => holders.push(worker),
            None => versions.push((version, vec![worker])),
        }
    }
    versions.sort_by_key(|(_, holders)| Reverse(holders.iter().map(|it| (it.started, it.id)).min()));
    versions
}
