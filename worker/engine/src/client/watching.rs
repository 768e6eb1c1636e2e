//! Polls, in one task, for all the streams that a client follows. A run that has been quiet is polled less often.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use durable_core::journal::RunKey;
use durable_store::{FeedState, Store};
use tokio::{
    sync::{Semaphore, mpsc, watch},
    time::{Instant, sleep},
};

const TICK: Duration = Duration::from_millis(25);
/// The most ticks between polls of a quiet run: first while few runs are followed, then while many are.
const QUIET_PERIOD: [u64; 2] = [4, 16];
const AT_ONCE: usize = 128;

/// The channel to the polling task. The task ends when the last client is dropped.
#[derive(Clone)]
pub(super) struct Watching {
    added: mpsc::Sender<Follower>,
    /// Followers read one at a time, which leaves the other connections to starts and signals.
    pub reading: Arc<Semaphore>,
}

struct Follower {
    run: RunKey,
    /// Publishes the state of the run's feed, or `None` if the run has been pruned.
    feed: watch::Sender<Option<FeedState>>,
    /// The tick at which the state last changed, or `None` before the first poll.
    changed: Option<u64>,
}

impl Watching {
    pub fn spawn(store: &Arc<Store>) -> Self {
        let (added, receiver) = mpsc::channel(AT_ONCE);
        tokio::spawn(poll(store.clone(), receiver));
        Self { added, reading: Arc::new(Semaphore::new(1)) }
    }

    /// Begins to poll a run. The receiver's value is meaningless until it has changed once.
    pub async fn follow(&self, run: RunKey) -> watch::Receiver<Option<FeedState>> {
        let (feed, receiver) = watch::channel(None);
        self.added.send(Follower { run, feed, changed: None }).await.ok();
        receiver
    }
}

async fn poll(store: Arc<Store>, mut added: mpsc::Receiver<Follower>) {
    let mut followers = Vec::<Follower>::new();
    for tick in 0u64.. {
        followers.retain(|follower| !follower.feed.is_closed());
        if followers.is_empty() {
            let Some(first) = added.recv().await else { return };
            followers.push(first);
        }
        followers.extend(std::iter::from_fn(|| added.try_recv().ok()));
        // The periods are powers of two, so that quiet runs fall due together and share statements.
        let longest = (followers.len() as u64 / 32).clamp(QUIET_PERIOD[0], QUIET_PERIOD[1]);
        let is_due = |changed: u64| tick % ((tick - changed) / 8).clamp(1, longest).next_power_of_two() == 0;
        let mut due = Vec::from_iter(followers.iter_mut().filter(|follower| follower.changed.is_none_or(is_due)));
        let mut rested = Duration::ZERO;
        for followers in due.chunks_mut(AT_ONCE) {
            let (began, runs) = (Instant::now(), BTreeSet::from_iter(followers.iter().map(|follower| follower.run)));
            // An error is ignored, since an outage only delays the followers.
            if let Ok(found) = store.feed_state(&Vec::from_iter(runs)).await {
                for Follower { run, feed, changed } in followers {
                    let feed_state = found.get(run).copied();
                    if feed
                        .send_if_modified(|old| std::mem::replace(old, feed_state) != feed_state || changed.is_none())
                    {
                        *changed = Some(tick);
                    }
                }
            }
            let rest = (began.elapsed() * 4).min(TICK * 8);
            sleep(rest).await;
            rested += rest;
        }
        sleep(TICK.saturating_sub(rested)).await;
    }
}
