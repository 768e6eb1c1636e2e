//! What the proxy of an app's workflow needs of a context, beyond what any workflow can do.

use std::sync::Arc;

use super::{Context, Result};
use crate::journal::{Failure, Json};

impl Context {
    pub(crate) fn workflow(&self) -> Arc<str> {
        self.state.borrow().identity.workflow.clone()
    }

    /// Ends the pass, so that nothing of it counts.
    pub(crate) async fn stall<T>(&self, cause: Failure) -> T {
        self.state.borrow_mut().fault.get_or_insert(cause);
        std::future::pending().await
    }

    pub(crate) fn answer(&self, key: String, answer: Result<Json>) {
        self.state.borrow_mut().answer(key, answer);
    }

    pub(crate) fn next_step_is_new(&self) -> bool {
        let state = self.state.borrow();
        !state.replaying && !state.history.steps.contains_key(&state.history.free_from(state.next_step))
    }
}
