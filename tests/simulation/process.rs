//! A simulated process. A frozen process is simply not polled, so it can be frozen or killed at any await.

use std::{future::poll_fn, pin::pin, sync::Arc, task::Poll, time::Duration};

use durable_store::simulated::Flag;
use tokio::{
    sync::Notify,
    time::{Instant, timeout},
};

pub(super) struct Process {
    pub name: String,
    state: Flag<State>,
    last_thawed: Flag<Option<Instant>>,
    stepped: Notify,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Awake,
    Frozen,
    Dead,
}

impl Process {
    pub fn new(name: String) -> Arc<Self> {
        Self { name, state: Flag::default(), last_thawed: Flag::default(), stepped: Notify::new() }.into()
    }

    /// Runs `work` as part of this process, polling it only while the process is awake.
    pub async fn while_awake<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            self.state.until(|state| state == State::Awake).await;
            let polled = poll_fn(|task| {
                self.stepped.notify_waiters();
                if self.is_awake() { work.as_mut().poll(task).map(Some) } else { Poll::Ready(None) }
            });
            if let Some(output) = polled.await {
                return output;
            }
        }
    }

    /// Waits up to 500 ms for the process to be polled `count` more times, so that a fault strikes in the middle of its
    /// work.
    pub async fn steps(&self, count: u32) {
        let stepping = async {
            for _ in 0..count {
                self.stepped.notified().await;
            }
        };
        timeout(Duration::from_millis(500), stepping).await.ok();
    }

    pub fn freeze(&self) {
        if self.is_awake() {
            self.state.set(State::Frozen);
        }
    }

    pub fn thaw(&self) {
        if self.state.get() == State::Frozen {
            tracing::info!("{} wakes", self.name);
            self.last_thawed.set(Some(Instant::now()));
            self.state.set(State::Awake);
        }
    }

    pub fn kill(&self) {
        self.state.set(State::Dead);
    }

    pub async fn killed(&self) {
        self.state.until(|state| state == State::Dead).await;
    }

    pub fn is_awake(&self) -> bool {
        self.state.get() == State::Awake
    }

    pub fn is_dead(&self) -> bool {
        self.state.get() == State::Dead
    }

    /// Whether the process is frozen now, or was thawed at most `lately` ago.
    pub fn was_frozen_within(&self, lately: Duration) -> bool {
        self.state.get() == State::Frozen || self.last_thawed.get().is_some_and(|thawed| thawed.elapsed() <= lately)
    }
}
