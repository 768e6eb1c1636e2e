//! Tells those who wait for a run when a worker of this host has ended it. Such an announcement is only a reason to look:
//! it can be lost, and other hosts make none, so a poll stands behind it.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::sync::watch;

use crate::telemetry::hash_of_id;

/// The least time between polls, for as long as endings are being announced.
const SLOW_POLL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Announcements {
    /// There is an entry only while somebody waits.
    waiters: Mutex<HashMap<u32, watch::Sender<()>>>,
    /// Whether the last ending that anybody waited for was announced.
    are_coming: AtomicBool,
}

/// One caller's wait for the announcement that a run has ended.
pub struct Ending {
    hash: u32,
    receiver: watch::Receiver<()>,
    announcements: Arc<Announcements>,
}

impl Announcements {
    pub fn subscribe(self: &Arc<Self>, id: &str) -> Ending {
        let hash = hash_of_id(id);
        Ending { hash, receiver: self.waiters().entry(hash).or_default().subscribe(), announcements: self.clone() }
    }

    pub fn hear(&self, hashes: &[u32]) {
        let waiters = self.waiters();
        for waiter in hashes.iter().filter_map(|hash| waiters.get(hash)) {
            self.are_coming.store(true, Relaxed);
            waiter.send_replace(());
        }
    }

    fn waiters(&self) -> MutexGuard<'_, HashMap<u32, watch::Sender<()>>> {
        self.waiters.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ending {
    /// Returns once the run may have ended since the last call, or since the subscription.
    pub async fn announced(&mut self) {
        self.receiver.changed().await.expect("the sender stays while it has a receiver");
    }

    /// Returns the least time between polls.
    pub fn poll_interval(&self) -> Duration {
        if self.announcements.are_coming.load(Relaxed) { SLOW_POLL } else { Duration::ZERO }
    }

    /// Notes that a poll has found the ending. Unless it was announced too, later waits poll quickly.
    pub fn found_by_poll(&self) {
        self.announcements.are_coming.store(self.receiver.has_changed().unwrap_or_default(), Relaxed);
    }
}

impl Drop for Ending {
    fn drop(&mut self) {
        let mut waiters = self.announcements.waiters();
        // The receiver is given up under the lock, so that two waits that end together cannot each count the other.
        self.receiver = watch::channel(()).1;
        if waiters.get(&self.hash).is_some_and(|sender| sender.receiver_count() == 0) {
            waiters.remove(&self.hash);
        }
    }
}
