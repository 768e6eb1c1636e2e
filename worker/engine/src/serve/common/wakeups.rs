//! Wake-ups, which say that there may be work. Any part leaves one here, and the intake acts on it. A lost wake-up
//! costs only the time until the next poll.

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
    /// Announces new work that any worker may claim.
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

    /// Wakes this worker's own intake.
    pub fn wake(&self, role: Role) {
        self.woken[role as usize].notify_one();
    }

    pub async fn woken(&self, role: Role) {
        self.woken[role as usize].notified().await;
    }

    /// Makes the intake look at earlier due times again. Messages may have come back with due times that this worker's
    /// claims have already passed.
    pub fn look_back(&self) {
        for role in Role::ALL {
            self.look_back[role as usize].set(true);
            self.wake(role);
        }
    }

    pub fn take_look_back(&self, role: Role) -> bool {
        self.look_back[role as usize].take()
    }

    /// Announces that permits were released, so a limit that was full may now have room.
    pub fn released_permits(&self) {
        self.permits_released.set(true);
        self.announce(Role::Activity);
    }

    pub fn take_permits_released(&self) -> bool {
        self.permits_released.take()
    }
}
