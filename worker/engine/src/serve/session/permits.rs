//! Tracks the permits that a worker is using. One loop releases every other permit that the database lists for the
//! session. That covers permits that were dropped, permits of a claim whose reply was lost, and releases that a crash
//! of the server undid.

use std::{cell::RefCell, collections::BTreeSet, convert::Infallible, rc::Rc, time::Duration};

use durable_core::{error::Error, rules::MessageId};
use durable_protocol::Role;
use durable_store::Granted;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::Session;

const CHECK_ANYWAY: Duration = Duration::from_secs(10);
const AFTER_ERROR: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Permits {
    in_use: RefCell<BTreeSet<i64>>,
    /// The permits of rate limits that were dropped before their attempts began. They need not count towards the rate.
    unspent: RefCell<BTreeSet<i64>>,
    to_check: Notify,
}

/// A permit in use, which is released after it is dropped.
pub(crate) struct Permit {
    granted: Granted,
    spent: bool,
    permits: Rc<Permits>,
}

impl Permits {
    pub fn hold(self: &Rc<Self>, granted: Granted) -> Permit {
        self.in_use.borrow_mut().insert(granted.id);
        Permit { granted, spent: false, permits: self.clone() }
    }

    pub fn check(&self) {
        self.to_check.notify_one();
    }
}

impl Permit {
    pub(super) fn is_for(&self, message: MessageId) -> bool {
        self.granted.message == message
    }

    pub fn is_of_rate(&self) -> bool {
        self.granted.lingers
    }

    /// Marks the permit as used, when its attempt begins.
    pub fn spend(&mut self) {
        self.spent = true;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.permits.in_use.borrow_mut().remove(&self.granted.id);
        if self.granted.lingers && !self.spent {
            self.permits.unspent.borrow_mut().insert(self.granted.id);
        }
        self.permits.check();
    }
}

impl Session {
    pub(super) async fn release_permits(&self) -> Infallible {
        if self.worker.registry.limits.is_empty() || !self.worker.options.serves(Role::Activity) {
            return std::future::pending().await;
        }
        loop {
            timeout(CHECK_ANYWAY, self.permits.to_check.notified()).await.ok();
            while let Err(error) = self.release_unused().await {
                self.report_error("release permits", &error);
                sleep(AFTER_ERROR).await;
            }
        }
    }

    async fn release_unused(&self) -> Result<(), Error> {
        let (worker, id) = (&self.worker, self.worker.watch.when(|| self.last_id.get()).await);
        let mut permits = worker.store.permits_of(id).await?;
        permits.retain(|it| !self.permits.in_use.borrow().contains(&it.id) && !self.claims.is_claiming(it.token));
        let unspent = self.permits.unspent.take();
        permits.iter_mut().filter(|permit| unspent.contains(&permit.id)).for_each(|permit| permit.linger_ms = 0);
        if !permits.is_empty() {
            worker.store.release_permits(id, permits).await?;
            worker.wakeups.released_permits();
        }
        Ok(())
    }
}
