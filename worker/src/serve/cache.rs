//! Which runs are in memory, so that a pass reads only what is new. It holds no claim, and only what was committed.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
};

use super::replayer::LiveCopy;
use crate::{
    journal::{RunKey, Seq},
    store::Head,
};

const MAX_RUNS: usize = 10_000;
/// A run's journal stands in for its size in memory, which cannot be known.
const MAX_BYTES: i64 = 64 * 1024 * 1024;

#[derive(Default)]
pub(super) struct Cache(RefCell<Inner>);

#[derive(Default)]
struct Inner {
    runs: HashMap<RunKey, (u64, Cached)>,
    by_age: BTreeMap<u64, RunKey>,
    clock: u64,
    bytes: i64,
}

pub(super) struct Cached {
    pub copy: LiveCopy,
    /// The last event that the copy knows of.
    pub seen: Seq,
    pub began: Seq,
    pub bytes: i64,
}

impl Cache {
    /// Takes a run out. It comes back only when its pass is known to be committed.
    pub fn check_out(&self, run: &Head) -> Option<Cached> {
        self.0.borrow_mut().remove(run.key).filter(|cached| cached.began == run.began && cached.seen <= run.last)
    }

    /// The run that comes in stays even if it alone is over the bound: it would otherwise be replayed at every step.
    pub fn check_in(&self, run: RunKey, cached: Cached) {
        let mut cache = self.0.borrow_mut();
        cache.remove(run);
        while cache.runs.len() >= MAX_RUNS || cache.bytes + cached.bytes > MAX_BYTES {
            let Some(&oldest) = cache.by_age.values().next() else { break };
            cache.remove(oldest);
        }
        cache.clock += 1;
        cache.bytes += cached.bytes;
        let age = cache.clock;
        cache.by_age.insert(age, run);
        cache.runs.insert(run, (age, cached));
    }

    pub fn clear(&self) {
        self.0.take();
    }
}

impl Inner {
    fn remove(&mut self, run: RunKey) -> Option<Cached> {
        let (age, cached) = self.runs.remove(&run)?;
        self.by_age.remove(&age);
        self.bytes -= cached.bytes;
        Some(cached)
    }
}
