//! How far a worker is on its way from starting to ending. It only ever moves on.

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
    /// An app needs another interpreter, and no longer starts as it did.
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

    /// Whether it has ever had a session.
    pub fn has_served(&self) -> bool {
        self.served.get()
    }

    /// Returns false if it was draining already.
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

    /// Has it end without finishing what it holds.
    pub fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
        self.watch.notify();
    }

    pub async fn failed(&self) -> Error {
        self.watch.when(|| self.failure.get().cloned()).await
    }

    /// From now on it begins nothing, not even what it has taken.
    pub fn halt(&self) {
        self.halted.set(true);
    }

    pub fn is_halted(&self) -> bool {
        self.halted.get()
    }
}
