//! Tells other workers that there is work. Wake-ups are hints: a lost one costs the time until the next poll.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    convert::Infallible,
    time::Duration,
};

use durable_protocol::{Role, Settings, Up};
use tokio::sync::Notify;

use super::worker::Worker;

/// Where a sibling has been woken already, other hosts are told at most this often, and in case it is busy.
const DEBOUNCE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Wakes {
    own: [Notify; 2],
    /// Messages may have come back with due times that this worker's takes have left behind.
    look_back: [Cell<bool>; 2],
    /// The roles to ring the database's bell for.
    to_ring: RefCell<BTreeSet<Role>>,
    urgent: Cell<bool>,
    /// How many sessions the database had at the last probe.
    pub sessions: Cell<usize>,
}

impl Wakes {
    pub fn wake_own(&self, role: Role) {
        self.own[role as usize].notify_one();
    }

    pub async fn woken(&self, role: Role) {
        self.own[role as usize].notified().await;
    }

    pub fn look_back(&self) {
        for role in Role::ALL {
            self.look_back[role as usize].set(true);
            self.wake_own(role);
        }
    }

    pub fn should_look_back(&self, role: Role) -> bool {
        self.look_back[role as usize].take()
    }
}

/// Wakes whoever can take a role's new messages soonest: this worker, a sibling, or any that hears the database.
pub(super) fn ring(worker: &Worker, role: Role) {
    let here = worker.options.serves(role) && worker.draining.get().is_none() && !super::take::is_full(worker, role);
    let sibling = worker.supervisor.borrow().as_ref().is_some_and(|settings| settings.roles.contains(&role));
    if here {
        worker.wakes.wake_own(role);
    } else if sibling {
        worker.tell(Up::Enqueued(role));
    } else {
        worker.wakes.urgent.set(true);
    }
    let all_siblings = |settings: &Settings| worker.wakes.sessions.get() <= settings.workers;
    if sibling && worker.supervisor.borrow().as_ref().is_some_and(all_siblings) {
        return;
    }
    worker.wakes.to_ring.borrow_mut().insert(role);
    worker.notify();
}

pub(super) async fn run(worker: &Worker) -> Infallible {
    loop {
        worker.until(|| !worker.wakes.to_ring.borrow().is_empty()).await;
        tokio::time::timeout(DEBOUNCE, worker.until(|| worker.wakes.urgent.get())).await.ok();
        flush(worker).await;
    }
}

pub(super) async fn flush(worker: &Worker) {
    worker.wakes.urgent.set(false);
    for role in worker.wakes.to_ring.take() {
        worker.store.ring(role).await;
    }
}
