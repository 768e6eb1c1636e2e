//! Undoing, in reverse, what a workflow did before it failed or was cancelled.

use std::{cell::RefCell, fmt};

use futures_util::{FutureExt, future::LocalBoxFuture};
use serde::{Serialize, de::DeserializeOwned};

use super::{Context, Result};
use crate::{contract::Activity, journal::Failure};

/// The list of what to undo. See [`Context::saga`].
pub struct Saga {
    cx: Context,
    undos: RefCell<Vec<LocalBoxFuture<'static, Result<()>>>>,
}

impl Saga {
    /// Adds an activity to call if the saga fails. Add it before the step that it undoes, since a step that fails or
    /// is cancelled may have half happened; so it must also cope with that step not having happened.
    pub fn undo<I, O, E>(&self, activity: Activity<I, O, E>, input: I)
    where
        I: Serialize + 'static,
        O: DeserializeOwned + 'static,
        E: 'static,
    {
        let cx = self.cx.clone();
        self.undos.borrow_mut().push(async move { cx.call(activity, &input).await.map(drop) }.boxed_local());
    }

    async fn unwind(&self, cause: Failure) -> Failure {
        for undo in self.undos.take().into_iter().rev() {
            if let Err(failure) = undo.await {
                return failure.while_undoing(&cause);
            }
        }
        cause
    }
}

impl Context {
    /// Runs `body`. If that fails or is cancelled, this calls the undos that it added, last first, and then returns
    /// the failure. A request to cancel does not interrupt them.
    ///
    /// An undo that fails ends the saga with its own failure, and retrying the run goes on from that undo.
    ///
    /// ```
    /// # use durable_worker::{Activity, Context, Result};
    /// # const CHARGE: Activity<u64, ()> = Activity::new("charge");
    /// # const REFUND: Activity<u64, ()> = Activity::new("refund");
    /// # const SHIP: Activity<u64, String> = Activity::new("ship");
    /// async fn order(cx: Context, order: u64) -> Result<String> {
    ///     cx.saga(async |saga| {
    ///         saga.undo(REFUND, order);
    ///         cx.call(CHARGE, &order).await?;
    ///         cx.call(SHIP, &order).await
    ///     })
    ///     .await
    /// }
    /// ```
    pub async fn saga<T>(&self, body: impl AsyncFnOnce(&Saga) -> Result<T>) -> Result<T> {
        let saga = Saga { cx: self.clone(), undos: RefCell::default() };
        match body(&saga).await {
            Ok(result) => Ok(result),
            Err(cause) => Err(self.shield(saga.unwind(cause)).await),
        }
    }
}

impl fmt::Debug for Saga {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saga").field("undos", &self.undos.borrow().len()).finish()
    }
}
