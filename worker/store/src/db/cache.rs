//! Keeps what a process has lately read or written, where that never changes and is costly to read again.

use std::{
    any::Any,
    sync::{Arc, Mutex, PoisonError},
};

use hashlink::LinkedHashMap;

const MAX_BYTES: usize = 16 << 20;

type Entry = Arc<dyn Any + Send + Sync>;

/// A handle on a cache whose keys are random numbers. The entries that were used longest ago give way.
#[derive(Clone, Default)]
pub(crate) struct Cache(Arc<Mutex<Entries>>);

#[derive(Default)]
struct Entries {
    entries: LinkedHashMap<i64, (Entry, usize)>,
    bytes: usize,
}

impl Cache {
    pub fn get<T: Send + Sync + 'static>(&self, key: i64) -> Option<Arc<T>> {
        let (entry, _) = self.0.lock().unwrap_or_else(PoisonError::into_inner).entries.to_back(&key)?.clone();
        entry.downcast().ok()
    }

    /// Adds an entry, in place of the one that it `supersedes`.
    pub fn put(&self, key: i64, entry: Entry, size: usize, supersedes: Option<i64>) {
        let Entries { entries, bytes } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for key in supersedes.into_iter().chain([key]) {
            *bytes -= entries.remove(&key).map_or(0, |(_, size)| size);
        }
        if size <= MAX_BYTES {
            entries.insert(key, (entry, size));
            *bytes += size;
        }
        while *bytes > MAX_BYTES {
            *bytes -= entries.pop_front().map_or(*bytes, |(_, (_, size))| size);
        }
    }
}
