//! Word that there may be work. Any part leaves it here, and the intake acts on it. A hint that is lost costs only the
//! time until the next poll.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

use durable_protocol::Role;
use tokio::sync::Notify;

#[derive(Default)]
pub struct Wakeups {
    woken: [Notify; 2],
    look_back: [Cell<bool>; 2],
    permits_released: Cell<bool>,
    /// The roles that have new work, for whichever worker is free.
    announced: RefCell<BTreeSet<Role>>,
    announcement: Notify,
}

impl Wakeups {
    /// For new work that any worker may take.
    pub fn announce(&self, role: Role) {
        self.announced.borrow_mut().insert(role);
        self.announcement.notify_one();
    }

    pub async fn announcement(&self) {
        self.announcement.notified().await;
    }

    pub fn take_announced(&self) -> BTreeSet<Role> {
        self.announced.take()
    }

    /// For work that this worker is to take.
    pub fn wake(&self, role: Role) {
        self.woken[role as usize].notify_one();
    }

    pub async fn woken(&self, role: Role) {
        self.woken[role as usize].notified().await;
    }

    /// For messages that may have come back with due times that this worker's takes have left behind.
    pub fn look_back(&self) {
        for role in Role::ALL {
            self.look_back[role as usize].set(true);
            self.wake(role);
        }
    }

    pub fn take_look_back(&self, role: Role) -> bool {
        self.look_back[role as usize].take()
    }

    /// For a limit that may have room that it lacked.
    pub fn released_permits(&self) {
        self.permits_released.set(true);
        self.announce(Role::Activity);
    }

    pub fn take_permits_released(&self) -> bool {
        self.permits_released.take()
    }
}
