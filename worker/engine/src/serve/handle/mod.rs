//! Deals with each message that has been taken: runs its pass or its attempt, and gives the verdict to the committer.
//! This part owns the threads that users' code runs on, and what is kept in memory for that code.

mod attempt;
mod cache;
mod capacity;
mod copies;
mod dispatch;
mod documents;
mod eager;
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

/// Where users' code runs.
pub struct Executors {
    pub passes: Replayer,
    pub activities: Handle,
    /// Apart from the application's, so that an activity which blocks that keeps no command from being stopped.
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

    /// Makes what the application's activities share. No attempt may be dispatched before.
    pub async fn prepare(&self, make_state: MakeState) -> Result<(), Error> {
        let made = self.executors.activities.spawn(make_state).await;
        let state = made.map_err(|panic| Error::Internal(format!("cannot make the shared state: {panic}")))??;
        self.state.get_or_init(|| state);
        Ok(())
    }

    /// How many more commands can be taken.
    pub fn room_for_commands(&self) -> usize {
        self.capacity.most_commands().saturating_sub(self.session.slots.occupied_by_commands())
    }

    /// Returns if one pass goes on for the whole of `--hang-timeout`.
    pub async fn hung(&self) -> Error {
        self.worker.watch.until(|| self.worker.options.serves(Role::Journal) || self.exclusion.is_held_up()).await;
        self.executors.passes.watch(self.worker.options.hang_timeout).await
    }

    /// After the session's lock has been lost, the database may not be the one that the cache was built from.
    fn cache(&self) -> &Cache {
        self.cache.clear_if_older_than(self.session.disconnections());
        &self.cache
    }
}
