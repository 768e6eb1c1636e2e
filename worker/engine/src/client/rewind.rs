//! Takes a run back to one of its steps.

use std::{fmt, future::IntoFuture};

use durable_core::{
    error::Error,
    journal::{FORMAT, Invalid, Json, Step},
    rules::RetryPlan,
};
use durable_store::{Receipt, Target};
use futures_util::future::BoxFuture;
use serde::Serialize;

use super::{Run, retrying};

/// Takes a run back to a step when it is awaited. See [`Run::retry_from_step`].
#[must_use = "nothing happens until this is awaited"]
#[deny(missing_docs)]
pub struct RetryFromStep {
    run: Run<Json>,
    step: Step,
    result: Option<Result<Json, Invalid>>,
    is_dry_run: bool,
}

#[deny(missing_docs)]
impl<O> Run<O> {
    /// Takes the run back to a step, whatever its status, and has it go on from there with today's code. Earlier steps
    /// keep their outcomes. That step and all later ones are made again, with new idempotency keys.
    ///
    /// ```no_run
    /// # async fn example(run: durable_worker::Run<String>) -> Result<(), durable_worker::Error> {
    /// let plan = run.retry_from_step(40).dry_run().await?;
    /// println!("{} steps would be replaced", plan.steps.len());
    /// run.retry_from_step(40).result("a better answer").await?;
    /// # Ok(()) }
    /// ```
    pub fn retry_from_step(&self, step: i64) -> RetryFromStep {
        let Target { id, key, .. } = self.target();
        RetryFromStep { run: self.client.run_with_key(id, key), step: Step(step), result: None, is_dry_run: false }
    }
}

#[deny(missing_docs)]
impl RetryFromStep {
    /// Gives the step this result, in place of running it again.
    pub fn result(self, result: &(impl Serialize + ?Sized)) -> Self {
        Self { result: Some(Json::send_untyped("step's result", result, FORMAT)), ..self }
    }

    /// Only says what would be done.
    pub fn dry_run(self) -> Self {
        Self { is_dry_run: true, ..self }
    }
}

impl IntoFuture for RetryFromStep {
    type Output = Result<RetryPlan, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { run, step, result, is_dry_run } = self;
        Box::pin(async move {
            let (store, result, head) = (&run.client.store, result.transpose()?, run.outcome().await?.head);
            let planned = retrying(|| store.plan_rewind(&head, step, result.is_some())).await?;
            if is_dry_run {
                return Ok(planned);
            }
            let (target, receipt) = (run.client.target(&head.id, Some(head.key)), Receipt::generate());
            Ok(retrying(|| store.rewind(target, step, result.clone(), receipt)).await?.unwrap_or(planned))
        })
    }
}

impl fmt::Debug for RetryFromStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RetryFromStep").field("step", &self.step.0).finish_non_exhaustive()
    }
}
