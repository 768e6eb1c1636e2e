//! Wakes the workers once an application has committed a start or a signal in its own transaction. Nothing tells the
//! client of that commit, so the client polls until it sees the event. A NOTIFY inside the transaction would make the
//! application's commits queue on one lock.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use durable_core::journal::Seq;
use durable_protocol::Role;
use durable_store::Store;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep},
};

/// An event beyond either of these limits is left for the workers' own poll to find.
const MAX_WATCHED: usize = 256;
const MAX_WAIT: Duration = Duration::from_secs(20);
const INTERVAL: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(50)];

/// A run's id, the event that the transaction added to the run, and the time at which it did so.
type Watched = (String, Seq, Instant);

/// The channel to the task that watches for commits. The task ends when the last client is dropped.
#[derive(Clone)]
pub(super) struct Joined(mpsc::Sender<Watched>);

impl Joined {
    pub fn spawn(store: &Arc<Store>) -> Self {
        let (sender, receiver) = mpsc::channel(MAX_WATCHED);
        tokio::spawn(watch(store.clone(), receiver));
        Self(sender)
    }

    pub fn wake_at(&self, id: &str, event: Seq) {
        self.0.try_send((id.into(), event, Instant::now())).ok();
    }
}

async fn watch(store: Arc<Store>, mut added: mpsc::Receiver<Watched>) {
    while let Some(first) = added.recv().await {
        let mut watched = VecDeque::from([first]);
        while let Some((.., newest)) = watched.back().filter(|_| store.can_notify()) {
            sleep((newest.elapsed() / 8).clamp(INTERVAL[0], INTERVAL[1])).await;
            watched.extend(std::iter::from_fn(|| added.try_recv().ok()).take(MAX_WATCHED));
            watched.drain(..watched.len().saturating_sub(MAX_WATCHED));
            let stored = store.last_events(watched.iter().map(|(id, ..)| &**id).collect()).await.unwrap_or_default();
            let count = watched.len();
            watched.retain(|(id, event, _)| stored.get(id).is_none_or(|last| last < event));
            if watched.len() < count {
                store.notify(Role::Journal).await;
            }
            watched.retain(|(.., since)| since.elapsed() < MAX_WAIT);
        }
    }
}
