//! What the workflows of `durable.toml` need of a context, beyond what any workflow can do.

use super::{Context, Result, state::QueuedSignal};
use crate::journal::{Event, Failure, Json, Step};

#[deny(missing_docs)]
impl Context {
    /// Takes the run from the workers that know only earlier formats. That is sound only before its second step.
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

    /// Notes that any further step is a reaction to a failure, which a retry could then not go on from.
    #[doc(hidden)]
    pub fn begin_to_compensate(&self) {
        let state = &mut *self.state.borrow_mut();
        state.first_failure.get_or_insert(state.next_step);
    }

    /// Marks a failure that no step is to blame for, and that a retry would only repeat.
    #[doc(hidden)]
    pub fn hopeless(&self, failure: Failure) -> Failure {
        self.state.borrow_mut().hopeless = true;
        failure
    }

    /// The next signal of this name that has not been rejected, and its key.
    #[doc(hidden)]
    pub async fn receive_by_name(&self, name: &str) -> Result<(Json, String)> {
        loop {
            let QueuedSignal { key, payload, .. } = self.next_letter(name).await?;
            if !self.state.borrow().history.answered.contains(&key) {
                return Ok((payload, key));
            }
        }
    }

    /// Every replay passes over the signal from now on, so the workflow must end at once.
    #[doc(hidden)]
    pub fn reject_signal(&self, key: String, why: Failure) {
        self.state.borrow_mut().answer(key, Err(why));
    }

    /// Records a document for many attempts to read, and gives the step that they find it by.
    #[doc(hidden)]
    pub fn share(&self, document: &Json) -> Result<Step> {
        self.record_as(Event::SHARED, || document.clone())?;
        Ok(Step(self.state.borrow().next_step.0 - 1))
    }

    /// Has [`result_of`](Self::result_of) know this step.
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
