//! Handles each claimed message: runs its pass or its attempt, and gives the completion to the committer. This part
//! owns the threads that users' code runs on, and the cache of suspended workflows.

mod attempt;
mod cache;
mod capacity;
mod copies;
mod dispatch;
mod documents;
mod eager;
mod eager_start;
mod logs;
mod pass;
mod prefetch;
mod progress;
mod replayer;
mod running;
mod stragglers;
mod triage;

use std::{cell::OnceCell, rc::Rc};

use durable_core::{
    error::Error,
    registry::{MakeState, State},
};
use durable_protocol::Role;
use tokio::runtime::Handle;

use self::{cache::Cache, capacity::Capacity, documents::Documents, eager::Exclusion};
use crate::serve::{commit::Committer, common::Worker, session::Session};

pub use self::replayer::Replayer;

/// The threads and runtimes that users' code runs on.
pub struct Executors {
    pub passes: Replayer,
    pub activities: Handle,
    /// Commands have their own runtime, so that they can be stopped even if an activity blocks the application's.
    pub commands: Handle,
}

pub(crate) struct Handlers {
    worker: Rc<Worker>,
    session: Rc<Session>,
    committer: Rc<Committer>,
    executors: Executors,
    state: OnceCell<State>,
    capacity: Capacity,
    cache: Cache,
    exclusion: Rc<Exclusion>,
    documents: Documents,
}

impl Handlers {
    pub fn new(worker: Rc<Worker>, session: Rc<Session>, committer: Rc<Committer>, executors: Executors) -> Self {
        let (capacity, cache) = (
            Capacity::new(&worker.options),
            Cache::new(worker.budget.for_cache(), !worker.registry.app_workflows.is_empty()),
        );
        Self {
            exclusion: Exclusion::new(worker.watch.clone()),
            worker,
            session,
            committer,
            executors,
            state: OnceCell::new(),
            capacity,
            cache,
            documents: Documents::default(),
        }
    }

    /// Makes the state that the application's activities share. No attempt may be dispatched until this has returned.
    pub async fn prepare(&self, make_state: MakeState) -> Result<(), Error> {
        let made = self.executors.activities.spawn(make_state).await;
        let state = made.map_err(|panic| Error::Internal(format!("cannot make the shared state: {panic}")))??;
        self.state.get_or_init(|| state);
        Ok(())
    }

    /// How many more commands the worker can claim.
    pub fn room_for_commands(&self) -> usize {
        self.capacity.most_commands().saturating_sub(self.session.slots.occupied_by_commands())
    }

    /// Returns only if a pass runs for the whole of `--hang-timeout`.
    pub async fn hung(&self) -> Error {
        self.worker.watch.until(|| self.worker.options.serves(Role::Journal) || self.exclusion.is_held_up()).await;
        self.executors.passes.watch(self.worker.options.hang_timeout).await
    }

    /// The cache is cleared if the session's lock has been lost, since the database may no longer be the one that it
    /// was built from.
    fn cache(&self) -> &Cache {
        self.cache.clear_if_older_than(self.session.disconnections());
        &self.cache
    }
}
