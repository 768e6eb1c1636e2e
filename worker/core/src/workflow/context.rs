//! The handle through which a workflow does everything. Steps, signals and combinators have files of their own.

use std::{fmt, future::poll_fn, rc::Rc, sync::Arc, task::Poll};

use serde::{Serialize, de::DeserializeOwned};

use super::{
    Result,
    state::{Shared, Waiting},
};
use crate::{
    contract::{Query, Workflow},
    journal::{Failure, Json, kind},
};

/// A workflow's only access to the outside world.
///
/// A workflow is run again from its journal after a crash or on another worker, so it must decide the same each time:
/// it awaits only what this context gives it, and leaves I/O, clocks, threads and the order of a `HashMap` alone.
///
/// Every wait returns a [`Result`], because a request to cancel ends the waits under way with a failure for which
/// [`Failure::is_cancelled`] is true. That happens once; later waits work as usual, so the workflow can compensate.
#[derive(Clone)]
#[deny(missing_docs)]
pub struct Context {
    pub(super) state: Shared,
}

#[deny(missing_docs)]
impl Context {
    /// The id of this run.
    pub fn run_id(&self) -> Arc<str> {
        self.state.borrow().identity.id.clone()
    }

    /// Waits until a condition over the workflow's own state is true. The condition is checked whenever the workflow
    /// has made progress.
    ///
    /// ```
    /// # use std::cell::Cell;
    /// # use durable_core::{Context, Result, Signal};
    /// const DEPOSIT: Signal<u64> = Signal::new("deposit");
    ///
    /// async fn save_up(cx: Context, goal: u64) -> Result<u64> {
    ///     let saved = Cell::new(0);
    ///     let collect = async {
    ///         loop {
    ///             let deposit = cx.receive(DEPOSIT).await?;
    ///             saved.set(saved.get() + deposit);
    ///         }
    ///     };
    ///     cx.race::<(), ()>(cx.until(|| saved.get() >= goal), collect).await?;
    ///     Ok(saved.get())
    /// }
    /// ```
    pub async fn until(&self, mut condition: impl FnMut() -> bool) -> Result<()> {
        let waiting = Waiting::for_condition(&self.state);
        poll_fn(|task| {
            let interrupted = self.state.borrow().turns.interrupted(waiting.id);
            if interrupted.is_none() && condition() {
                self.state.borrow_mut().progressed = true;
                return Poll::Ready(Ok(()));
            }
            let mut state = self.state.borrow_mut();
            match state.turns.poll(waiting.id, interrupted, task.waker()) {
                true => Poll::Ready(Err(state.cancel_error())),
                false => Poll::Pending,
            }
        })
        .await
    }

    /// Runs `work` to its end. A request to cancel is held back from this call until `work` has ended.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// # const CAPTURE: Activity<u64, ()> = Activity::new("capture");
    /// async fn pay(cx: Context, cents: u64) -> Result<()> {
    ///     cx.shield(cx.call(CAPTURE, &cents)).await
    /// }
    /// ```
    pub fn shield<T, F: Future<Output = T>>(&self, work: F) -> impl Future<Output = T> + use<T, F> {
        struct Shield(Shared);
        impl Drop for Shield {
            fn drop(&mut self) {
                self.0.borrow_mut().shields -= 1;
            }
        }
        // A step begins when it is made, so its shield must too.
        self.state.borrow_mut().shields += 1;
        let shield = Shield(self.state.clone());
        async move {
            let _shield = shield;
            work.await
        }
    }

    /// Answers a query from now on, even after the run has ended. The handler must only read, since nothing is journalled.
    ///
    /// ```
    /// # use std::{cell::Cell, rc::Rc};
    /// # use durable_core::{Context, Query, Result, Signal};
    /// # const VOTE: Signal<()> = Signal::new("vote");
    /// const VOTES: Query<(), u32> = Query::new("votes");
    ///
    /// async fn poll(cx: Context, needed: u32) -> Result<()> {
    ///     let votes = Rc::new(Cell::new(0));
    ///     let seen = votes.clone();
    ///     cx.on_query(VOTES, move |()| seen.get());
    ///     while votes.get() < needed {
    ///         cx.receive(VOTE).await?;
    ///         votes.set(votes.get() + 1);
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn on_query<T: Serialize + DeserializeOwned, A: Serialize + DeserializeOwned>(
        &self,
        query: Query<T, A>,
        handler: impl Fn(T) -> A + 'static,
    ) {
        let format = self.format();
        let handler = move |argument: &Json| {
            let answer = handler(argument.receive("query's argument", format).map_err(Failure::invalid)?);
            Json::send("query's answer", &answer, format).map_err(Failure::invalid)
        };
        self.on_query_by_name(query.name, handler);
    }

    #[doc(hidden)]
    pub fn format(&self) -> i64 {
        self.state.borrow().identity.format
    }

    #[doc(hidden)]
    pub fn on_query_by_name(&self, name: &str, handler: impl Fn(&Json) -> Result<Json> + 'static) {
        let replaced = self.state.borrow_mut().queries.insert(name.into(), Rc::new(handler));
        drop(replaced);
    }

    /// Begins this run afresh with a new input, so that replay stays short however long the run lives. The run keeps
    /// its id and the signals that it has not received. Its open steps are cancelled. An update that it has not
    /// answered is received again.
    ///
    /// If the workflow has [handlers](Self::on_update), wait for [`handlers_idle`](Self::handlers_idle) before you work
    /// out `input`. Calling this while a handler is running stalls the run, unless the input is null. In that case the
    /// call waits for the handlers. It returns only to report a mistake in the call, such as a bad input, or a request
    /// to cancel that came during that wait.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use durable_core::{Context, Result, Workflow};
    /// const DAILY: Workflow<u32, ()> = Workflow::new("daily");
    ///
    /// async fn daily(cx: Context, day: u32) -> Result<()> {
    ///     cx.sleep(Duration::from_secs(86_400)).await?;
    ///     cx.continue_as_new(DAILY, &(day + 1)).await
    /// }
    /// ```
    pub async fn continue_as_new<I: Serialize + DeserializeOwned, O>(
        &self,
        workflow: Workflow<I, O>,
        input: &I,
    ) -> Result<O> {
        let own = self.state.borrow().identity.workflow.clone();
        if *own != *workflow.name {
            let message = format!("a run of {own:?} cannot continue as {:?}: start that as a child", workflow.name);
            return Err(Failure::new(kind::ERROR, message));
        }
        let send = || Json::send("input", input, self.format());
        self.close_handlers(send().is_ok_and(|input| input != Json::default())).await?;
        self.continue_with(send().map_err(Failure::invalid)?).await
    }

    #[doc(hidden)]
    pub async fn continue_with<T>(&self, input: Json) -> T {
        self.state.borrow_mut().continuation.get_or_insert(input);
        std::future::pending().await
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("run_id", &self.run_id()).finish_non_exhaustive()
    }
}
