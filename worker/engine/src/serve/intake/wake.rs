//! Wakes the worker that can claim new work soonest: this one, a sibling, or any that listens for the database's notifications.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    convert::Infallible,
    time::Duration,
};

use durable_protocol::{Role, Up};
use tokio::time::timeout;

use super::Intake;

/// If a worker on this host has been woken, other hosts are still notified in case it is busy, but at most this often.
const DEBOUNCE: Duration = Duration::from_millis(100);

/// The roles for which a database notification is still to be sent.
#[derive(Default)]
pub(super) struct PendingNotifications {
    roles: RefCell<BTreeSet<Role>>,
    /// Whether no worker on this host can claim the work, so that the notification must not wait.
    urgent: Cell<bool>,
}

impl Intake {
    /// Sends wake-ups and notifications for the work that other parts of the worker announce.
    pub async fn send_wakeups(&self) -> Infallible {
        let (watch, wakeups) = (&self.worker.watch, &self.worker.wakeups);
        let nearby = async {
            loop {
                wakeups.announcement().await;
                for role in wakeups.take_announced() {
                    self.wake_one(role);
                }
            }
        };
        let far = async {
            loop {
                watch.until(|| !self.notifications.roles.borrow().is_empty()).await;
                timeout(DEBOUNCE, watch.until(|| self.notifications.urgent.get())).await.ok();
                self.notify().await;
            }
        };
        tokio::select! {
            biased;
            never = nearby => never,
            never = far => never,
        }
    }

    /// Sends all pending wake-ups and notifications at once.
    pub async fn flush(&self) {
        for role in self.worker.wakeups.take_announced() {
            self.wake_one(role);
        }
        self.notify().await;
    }

    pub(super) fn wake_one(&self, role: Role) {
        let (worker, supervisor) = (&self.worker, &self.worker.supervisor);
        let sibling = supervisor.setting(|settings| settings.roles.contains(&role)) == Some(true);
        if worker.options.serves(role) && !worker.lifecycle.is_draining() && !self.is_full(role) {
            worker.wakeups.wake(role);
        } else if sibling {
            supervisor.tell(Up::Enqueued(role));
        } else {
            self.notifications.urgent.set(true);
        }
        if !sibling || supervisor.setting(|settings| self.session.count() > settings.workers) == Some(true) {
            self.notifications.roles.borrow_mut().insert(role);
            worker.watch.notify();
        }
    }

    async fn notify(&self) {
        self.notifications.urgent.set(false);
        for role in self.notifications.roles.take() {
            self.worker.store.notify(role).await;
        }
    }
}
