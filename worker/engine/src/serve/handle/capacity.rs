//! Limits how many attempts and commands run at once.

use std::{cell::Cell, time::Duration};

use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::Instant,
};

use crate::serve::common::Options;

/// After a command has failed to start, the lowered limit on commands rises by one in each such interval.
const ONE_MORE_COMMAND: Duration = Duration::from_secs(2);

pub(super) struct Capacity {
    running: Semaphore,
    commands: usize,
    /// The limit that was set when a command last failed to start, and when that was.
    bearable_commands: Cell<Option<(usize, Instant)>>,
}

impl Capacity {
    pub fn new(options: &Options) -> Self {
        let (running, commands) = (Semaphore::new(options.concurrency), options.command_concurrency);
        Self { running, commands, bearable_commands: None.into() }
    }

    /// Waits until one more attempt may run. The attempt must keep the permit while it runs.
    pub async fn admit(&self) -> SemaphorePermit<'_> {
        self.running.acquire().await.expect("never closed")
    }

    pub fn most_commands(&self) -> usize {
        let recovered = |(bearable, since): (usize, Instant)| {
            bearable + since.elapsed().div_duration_f64(ONE_MORE_COMMAND) as usize
        };
        self.bearable_commands.get().map_or(usize::MAX, recovered).min(self.commands)
    }

    /// Lowers the limit after the operating system has refused to start a command. The new limit is half of those
    /// `running`, which leaves some of the exhausted resource for the worker's own connections.
    pub fn claim_fewer_commands(&self, running: usize) {
        self.bearable_commands.set(Some((running / 2, Instant::now())));
    }
}
