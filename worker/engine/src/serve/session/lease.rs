//! Keeps the session's lease. When the lease runs out the attempts stop, since other workers will soon assume that they
//! have ended.

use durable_core::{activity::Lease, error::Error};
use tokio::time::{Instant, sleep_until, timeout};

use super::Session;

impl Session {
    /// Returns the current lease, for an attempt to keep. A lease that has lapsed stays lapsed, whatever becomes of the
    /// session.
    pub fn lease(&self) -> Lease {
        self.lease.borrow().clone()
    }

    pub fn lease_holds(&self) -> bool {
        self.lease.borrow().holds()
    }

    pub(super) fn renew_lease(&self, asked: Option<Instant>) {
        if !self.lease.borrow().renew(asked) {
            self.claims.lose_all();
            let next = Lease::new(self.worker.options.lease);
            next.renew(asked);
            self.lease.replace(next);
        }
        self.worker.watch.notify();
    }

    /// Stops the attempts when the server has been silent for so long that it may soon free their claims. It returns
    /// only if an attempt will not stop, and ending the process would stop it.
    pub(super) async fn enforce_lease(&self) -> Error {
        let (worker, watch) = (&self.worker, &self.worker.watch);
        loop {
            let end = watch.when(|| self.lease.borrow().end().filter(|_| self.lease_holds())).await;
            sleep_until(end).await;
            if self.lease_holds() {
                continue;
            }
            self.claims.lose_all();
            watch.notify();
            tracing::warn!(
                attempts = self.slots.occupied(),
                "the database has been silent for too long; stopping attempts"
            );
            let is_safe = || self.lease_holds() || !self.slots.any_function_begun();
            if timeout(worker.options.lease / 4, watch.until(is_safe)).await.is_err() && worker.process.is_some() {
                return Error::Internal(
                    "its lease has run out, and an attempt would not stop: have that ask holds()".into(),
                );
            }
        }
    }
}
