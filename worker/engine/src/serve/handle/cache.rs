//! Tracks the runs whose workflows are suspended in memory, so that a pass reads only new events. The cache holds no
//! claim, and reflects only committed passes.

use std::cell::{Cell, RefCell};

use durable_core::{
    journal::{RunKey, Seq},
    rules::Head,
};
use hashlink::LinkedHashMap;

use super::replayer::LiveCopy;

const MAX_RUNS: usize = 10_000;
/// The limit is lower with apps, since a run takes far more memory in an interpreter than its journal's size suggests.
const MAX_RUNS_WITH_APPS: usize = 2_000;

pub(super) struct Cache {
    inner: RefCell<Inner>,
    max_bytes: usize,
    max_runs: usize,
    generation: Cell<u64>,
}

#[derive(Default)]
struct Inner {
    /// The run that was checked in longest ago comes first.
    runs: LinkedHashMap<RunKey, Cached>,
    bytes: usize,
    /// The one cached run that is larger than `max_bytes`. Without this exception it would be replayed at every step.
    outsize: Option<(RunKey, Cached)>,
}

pub(super) struct Cached {
    pub copy: LiveCopy,
    /// The last event that the copy knows of.
    pub seen: Seq,
    pub began: Seq,
    /// The size of the run's journal when its resume was last claimed.
    pub stored_bytes: i64,
    /// The size of the events that the copy has been fed, as an estimate of its size in memory.
    pub bytes: usize,
}

impl Cached {
    fn serves(&self, run: &Head) -> bool {
        self.began == run.began && self.seen <= run.last
    }
}

impl Cache {
    pub fn new(max_bytes: usize, with_apps: bool) -> Self {
        let max_runs = if with_apps { MAX_RUNS_WITH_APPS } else { MAX_RUNS };
        Self { inner: RefCell::default(), max_bytes, max_runs, generation: 0.into() }
    }

    /// An upper bound on the bytes of journal that the run's next pass must read.
    pub fn unread_bytes(&self, run: &Head) -> usize {
        let cache = self.inner.borrow();
        let outsize = cache.outsize.as_ref().filter(|(key, _)| *key == run.key).map(|(_, cached)| cached);
        let cached = cache.runs.get(&run.key).or(outsize).filter(|it| it.serves(run));
        (run.bytes - cached.map_or(0, |cached| cached.stored_bytes)).max(0) as usize
    }

    /// Removes a run from the cache. The run is checked in again only when its pass is known to be committed.
    pub fn check_out(&self, run: &Head) -> Option<Cached> {
        self.inner.borrow_mut().remove(run.key).filter(|cached| cached.serves(run))
    }

    pub fn check_in(&self, run: RunKey, cached: Cached) {
        let mut cache = self.inner.borrow_mut();
        cache.remove(run);
        if cached.bytes > self.max_bytes {
            return cache.outsize = Some((run, cached));
        }
        while cache.runs.len() >= self.max_runs || cache.bytes + cached.bytes > self.max_bytes {
            let Some(&oldest) = cache.runs.keys().next() else { break };
            cache.remove(oldest);
        }
        cache.bytes += cached.bytes;
        cache.runs.insert(run, cached);
    }

    /// Evicts the run that is larger than `max_bytes`, to make room for another such run.
    pub fn drop_outsize(&self) {
        self.inner.borrow_mut().outsize = None;
    }

    pub fn clear_if_older_than(&self, generation: u64) {
        if self.generation.replace(generation) < generation {
            self.inner.take();
        }
    }
}

impl Inner {
    fn remove(&mut self, run: RunKey) -> Option<Cached> {
        if let Some((_, cached)) = self.outsize.take_if(|(key, _)| *key == run) {
            return Some(cached);
        }
        let cached = self.runs.remove(&run)?;
        self.bytes -= cached.bytes;
        Some(cached)
    }
}
