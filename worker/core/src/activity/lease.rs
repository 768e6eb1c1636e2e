//! How long a worker may act on its claims without hearing from the server.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

/// A worker's lease. Each check reads the clock, so a process that wakes from a freeze knows at once that it may have
/// lost its claims. A lapsed lease stays lapsed, since an attempt may have seen that and given up. The worker then
/// starts a new lease.
///
/// The server counts a whole `--lease` from when it answered, and the worker counts from when it asked. Attempts are told
/// to stop after two thirds of it, commands are killed after five sixths, and the rest is a margin.
#[derive(Clone, Debug, Default)]
pub struct Lease {
    end: Arc<Mutex<Option<Instant>>>,
    length: Duration,
}

impl Lease {
    pub fn new(length: Duration) -> Self {
        Self { end: Arc::default(), length }
    }

    /// When attempts must stop, or `None` while nothing can end the session.
    pub fn end(&self) -> Option<Instant> {
        *self.lock()
    }

    /// The time at which a command is killed, if it has not stopped by then.
    pub fn kill_deadline(&self) -> Option<Instant> {
        self.end().map(|end| end + self.length / 6)
    }

    /// How often to send [`kill_deadline`](Self::kill_deadline) to a keeper, so that the keeper's copy never falls before
    /// the lease's end.
    pub fn relay_interval(&self) -> Duration {
        self.length / 16
    }

    /// Renews the lease from when the server was `asked`. With `None`, the lease has no end. Returns false if it has
    /// already lapsed.
    pub fn renew(&self, asked: Option<Instant>) -> bool {
        let mut end = self.lock();
        let holds = end.is_none_or(|end| Instant::now() < end);
        if holds {
            *end = asked.map(|asked| asked + self.length * 2 / 3);
        }
        holds
    }

    pub fn holds(&self) -> bool {
        self.lock().is_none_or(|end| Instant::now() < end)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Instant>> {
        self.end.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lapsed_lease_never_revives() {
        let (lease, now) = (Lease::new(Duration::from_secs(3)), Instant::now());
        assert!(lease.renew(now.checked_sub(Duration::from_secs(2))));
        assert!(!lease.holds());
        assert!(!lease.renew(Some(now)) && !lease.renew(None));
        assert!(!lease.holds());
    }
}
