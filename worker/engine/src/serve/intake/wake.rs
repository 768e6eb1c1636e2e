//! Tells whoever can take it soonest that there is work: this worker, a sibling, or any that hears the database.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    convert::Infallible,
    time::Duration,
};

use durable_protocol::{Role, Up};
use tokio::time::timeout;

use super::Intake;

/// Where a sibling has been woken already, other hosts are told at most this often, and in case it is busy.
const DEBOUNCE: Duration = Duration::from_millis(100);

/// The roles to ring the database's bell for.
#[derive(Default)]
pub(super) struct PendingNotifications {
    roles: RefCell<BTreeSet<Role>>,
    /// Nobody on this host can take the work.
    urgent: Cell<bool>,
}

impl Intake {
    /// Acts on the work that other parts announce.
    pub async fn pass_word_on(&self) -> Infallible {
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

    /// Passes on at once all the word that is waiting.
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
