//! Tracks a worker's stage, from starting to ending. A worker never returns to an earlier stage.

use std::cell::{Cell, OnceCell};

use durable_core::error::Error;

use super::watch::Watch;

/// Why a worker stopped of its own accord.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Asked,
    Supervisor,
    SupervisorGone,
    MaxTasks,
    TimeLimit,
    /// An app needs another interpreter, but no longer starts as it did before.
    App,
}

#[derive(Default)]
pub struct Lifecycle {
    served: Cell<bool>,
    draining: OnceCell<Reason>,
    failure: OnceCell<Error>,
    halted: Cell<bool>,
    watch: Watch,
}

impl Lifecycle {
    pub(super) fn new(watch: Watch) -> Self {
        Self { watch, ..Self::default() }
    }

    pub fn begin_serving(&self) {
        self.served.set(true);
    }

    /// Whether the worker has ever had a session.
    pub fn has_served(&self) -> bool {
        self.served.get()
    }

    /// Returns false if the worker was already draining.
    pub(super) fn begin_draining(&self, reason: Reason) -> bool {
        self.watch.notify();
        self.draining.set(reason).is_ok()
    }

    pub fn draining(&self) -> Option<Reason> {
        self.draining.get().copied()
    }

    pub fn is_draining(&self) -> bool {
        self.draining().is_some()
    }

    /// Makes the worker end without finishing the messages in flight.
    pub fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
        self.watch.notify();
    }

    pub async fn failed(&self) -> Error {
        self.watch.when(|| self.failure.get().cloned()).await
    }

    /// Stops the worker from beginning any work, even on messages that it has already claimed.
    pub fn halt(&self) {
        self.halted.set(true);
    }

    pub fn is_halted(&self) -> bool {
        self.halted.get()
    }
}
