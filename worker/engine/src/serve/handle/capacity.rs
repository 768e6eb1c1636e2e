//! How many attempts can run at once.

use std::{cell::Cell, time::Duration};

use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::Instant,
};

use crate::serve::common::Options;

/// How quickly a worker that could not start a command goes back to running as many as before.
const ONE_MORE_COMMAND: Duration = Duration::from_secs(2);

pub(super) struct Capacity {
    running: Semaphore,
    commands: usize,
    /// How many commands it could bear when one last failed to start, and when that was.
    bearable_commands: Cell<Option<(usize, Instant)>>,
}

impl Capacity {
    pub fn new(options: &Options) -> Self {
        let (running, commands) = (Semaphore::new(options.concurrency), options.command_concurrency);
        Self { running, commands, bearable_commands: None.into() }
    }

    /// Waits until one more attempt may run, which it may for as long as it keeps this.
    pub async fn admit(&self) -> SemaphorePermit<'_> {
        self.running.acquire().await.expect("never closed")
    }

    pub fn most_commands(&self) -> usize {
        let recovered = |(bearable, since): (usize, Instant)| {
            bearable + since.elapsed().div_duration_f64(ONE_MORE_COMMAND) as usize
        };
        self.bearable_commands.get().map_or(usize::MAX, recovered).min(self.commands)
    }

    /// For when the system has refused a command beside those `running`. It leaves some of whatever ran out for the
    /// worker's own connections.
    pub fn claim_fewer_commands(&self, running: usize) {
        self.bearable_commands.set(Some((running / 2, Instant::now())));
    }
}
