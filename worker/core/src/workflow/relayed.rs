//! The methods of the context that only the proxy of an app's workflow needs.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::{Context, Reply, Result, state::QueuedSignal};
use crate::journal::{Failure, Json, Timestamp};

/// A signal or an update that has left its mailbox. The app decides whether its payload has the right type.
pub struct Received {
    pub name: String,
    pub key: String,
    pub payload: Json,
    /// Whether an earlier pass found that the payload has the wrong type.
    pub is_mistyped: bool,
    /// The handle for answering, if this is an update.
    pub reply: Option<Reply<Json>>,
}

#[deny(missing_docs)]
impl Context {
    #[doc(hidden)]
    pub fn workflow(&self) -> Arc<str> {
        self.state.borrow().identity.workflow.clone()
    }

    /// Stalls the run. The pass ends, and none of its decisions is recorded.
    #[doc(hidden)]
    pub async fn stall<T>(&self, cause: Failure) -> T {
        self.state.borrow_mut().fault.get_or_insert(cause);
        std::future::pending().await
    }

    #[doc(hidden)]
    pub fn answer(&self, key: String, answer: Result<Json>) {
        self.state.borrow_mut().answer(key, answer);
    }

    #[doc(hidden)]
    pub async fn receive_any_type(&self, name: String, is_update: bool) -> Result<Received> {
        let QueuedSignal { seq, key, payload } = self.next_signal(&name).await?;
        let is_mistyped = self.state.borrow().is_mistyped(&key);
        let reply = is_update.then(|| self.reply_to(key.clone(), seq));
        Ok(Received { name, key, payload, is_mistyped, reply })
    }

    #[doc(hidden)]
    pub fn reject(&self, name: &str, key: String, error: Failure, is_update: bool) {
        self.state.borrow_mut().reject(name, key, error, is_update);
    }

    /// Returns the time for the app's own clock, and a seed for its random numbers. Each call gives a new seed.
    #[doc(hidden)]
    pub fn clock_and_seed(&self) -> Option<(Timestamp, String)> {
        let state = &mut *self.state.borrow_mut();
        if !state.is_strict() {
            return None;
        }
        state.clock.seeds += 1;
        let numbers = [state.clock.event.0.to_be_bytes(), state.clock.seeds.to_be_bytes()].concat();
        Some((
            state.clock.time,
            hex::encode(Sha256::new_with_prefix(&*state.identity.seed).chain_update(numbers).finalize()),
        ))
    }

    #[doc(hidden)]
    pub fn note_clock_read(&self) {
        self.state.borrow_mut().clock.note_read();
    }

    #[doc(hidden)]
    pub fn next_step_is_new(&self) -> bool {
        let state = self.state.borrow();
        !state.replaying && !state.history.steps.contains_key(&state.next_free_step())
    }
}
