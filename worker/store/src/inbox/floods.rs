//! Lets other rows pass a run that has flooded the inbox. All of that run's rows are skipped, so they keep their order.

use std::{collections::BTreeMap, time::Duration};

use tokio::time::Instant;

/// A run is a flood if it has this many rows in a full batch.
const ROWS: usize = 32;
const MAX_RUNS: usize = 64;
/// A read that skips a flood still scans its rows. The floods then get this many times as long to drain.
const REST: u32 = 4;

#[derive(Default)]
pub(super) struct Floods {
    /// The runs that the next read skips.
    pub skipped: Vec<String>,
    /// No runs are skipped again before this time.
    rests_until: Option<Instant>,
}

impl Floods {
    /// Notes how long a read took. `full_batch` has the run of each row, or nothing if the batch had room for more.
    pub fn note<'a>(&mut self, full_batch: impl Iterator<Item = &'a str>, took: Duration) {
        let (now, mut counts) = (Instant::now(), BTreeMap::<_, usize>::new());
        let rests_until = self.rests_until.map_or(now, |until| until.max(now));
        if !self.skipped.is_empty() {
            self.rests_until = Some(rests_until + took * REST);
        } else if rests_until > now {
            return;
        }
        for run in full_batch {
            *counts.entry(run).or_default() += 1;
        }
        counts.retain(|_, rows| *rows >= ROWS);
        if counts.is_empty() || self.skipped.len() >= MAX_RUNS {
            self.skipped.clear();
        } else {
            self.skipped.extend(counts.into_keys().map(String::from));
        }
    }
}
