//! The methods of the context that only the workflows of `durable.toml` need.

use super::{Context, Result, state::QueuedSignal};
use crate::journal::{Event, Failure, Json, Step};

#[deny(missing_docs)]
impl Context {
    /// Raises the run's format, so that workers that know only earlier formats leave the run alone. This is sound only
    /// before the run's second step.
    #[doc(hidden)]
    pub fn raise_format(&self, format: i64) {
        let identity = &mut self.state.borrow_mut().identity;
        identity.format = identity.format.max(format);
    }

    /// Names the activity for the engine to run if it has to stop this run.
    #[doc(hidden)]
    pub fn set_on_failure(&self, activity: Option<&str>) {
        self.state.borrow_mut().undos.on_failure = activity.map(String::from);
    }

    /// Notes that any further step is a reaction to a failure. Once such a step is made, a retry cannot go on from that
    /// failure.
    #[doc(hidden)]
    pub fn begin_to_compensate(&self) {
        let state = &mut *self.state.borrow_mut();
        state.first_failure.get_or_insert(state.next_step);
    }

    /// Marks a failure that no step is to blame for, and that a retry would only repeat.
    #[doc(hidden)]
    pub fn needing_restart(&self, failure: Failure) -> Failure {
        self.state.borrow_mut().needs_restart = true;
        failure
    }

    /// Waits for the next signal of this name that has not been rejected, and returns its payload and its key.
    #[doc(hidden)]
    pub async fn receive_by_name(&self, name: &str) -> Result<(Json, String)> {
        loop {
            let QueuedSignal { key, payload, .. } = self.next_signal(name).await?;
            if !self.state.borrow().history.answered.contains(&key) {
                return Ok((payload, key));
            }
        }
    }

    /// Rejects a signal that the workflow has received. Every later replay skips the signal, so the workflow must end at once.
    #[doc(hidden)]
    pub fn reject_signal(&self, key: String, why: Failure) {
        self.state.borrow_mut().answer(key, Err(why));
    }

    /// Records a document for many attempts to read, and returns the step by which they find it.
    #[doc(hidden)]
    pub fn share(&self, document: &Json) -> Result<Step> {
        self.record_as(Event::SHARED, || document.clone())?;
        Ok(Step(self.state.borrow().next_step.0 - 1))
    }

    /// Keeps this step's result for [`result_of`](Self::result_of).
    #[doc(hidden)]
    pub fn keep_result(&self, step: Step) {
        self.state.borrow_mut().undos.results.insert(step, None);
    }

    #[doc(hidden)]
    pub fn result_of(&self, step: Step) -> Option<Json> {
        self.state.borrow().undos.results.get(&step).cloned().flatten()
    }

    #[doc(hidden)]
    pub fn idempotency_key(&self, step: Step) -> String {
        self.state.borrow().identity.key.idempotency_key(step)
    }
}
