//! Handlers of signals and updates, which run beside the workflow's function. They are polled after it, in the order in
//! which they began, and then each name's listener in the order of the names.

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    rc::Rc,
    task,
};

use futures_util::{FutureExt, future::LocalBoxFuture};
use serde::{Serialize, de::DeserializeOwned};

use super::{Context, Result, state::Shared};
use crate::{
    contract::{Signal, Update},
    journal::{Failure, kind},
};

/// Each event has all of them polled. While this many run, further signals wait in their mailboxes.
const MAX_RUNNING: usize = 1000;

/// What the context knows of them.
#[derive(Default)]
pub(super) struct Handling {
    /// For the executor to take.
    pub new: Handlers,
    names: BTreeSet<String>,
    running: usize,
    /// While any wait to continue as new is under way, no handler begins.
    closings: usize,
    is_polling: bool,
}

/// Their futures, which hold users' values, and so are never dropped while the state is borrowed.
#[derive(Default)]
pub(super) struct Handlers {
    listeners: BTreeMap<String, LocalBoxFuture<'static, Infallible>>,
    running: Vec<LocalBoxFuture<'static, Result<()>>>,
}

#[deny(missing_docs)]
impl Context {
    /// Runs `handler` for each signal of this name, beside the workflow and beside each other. It can make steps. If it
    /// fails, so does the run, unless that is because the run was cancelled.
    ///
    /// Once the workflow has returned its result, no handler begins, and the run ends when those that are running have.
    pub fn on_signal<T: Serialize + DeserializeOwned + 'static>(
        &self,
        signal: Signal<T>,
        handler: impl AsyncFn(T) -> Result<()> + 'static,
    ) {
        let handler = Rc::new(handler);
        self.listen(signal.name, async move |cx| {
            let (payload, handler) = (cx.receive(signal).await?, handler.clone());
            Ok(async move { handler(payload).await.or_else(|it| if it.is_cancelled() { Ok(()) } else { Err(it) }) }
                .boxed_local())
        });
    }

    /// The same for updates. The sender gets the handler's answer or its failure, and the run goes on in either case.
    ///
    /// ```
    /// # use std::{cell::Cell, rc::Rc};
    /// # use durable_core::{Activity, Context, Failure, Result, Signal, Update};
    /// # const PRICE: Activity<String, u64> = Activity::new("price");
    /// # const CHECK_OUT: Signal<()> = Signal::new("check-out");
    /// const ADD: Update<String, u64> = Update::new("add");
    ///
    /// #[derive(serde::Serialize)]
    /// struct OverLimit { cents: u64 }
    ///
    /// async fn cart(cx: Context, limit: u64) -> Result<u64> {
    ///     let total = Rc::new(Cell::new(0));
    ///     let (steps, sum) = (cx.clone(), total.clone());
    ///     cx.on_update(ADD, async move |item| {
    ///         let cents = steps.call(PRICE, &item).await?;
    ///         if sum.get() + cents > limit {
    ///             return Err(Failure::rejection(&OverLimit { cents }));
    ///         }
    ///         sum.set(sum.get() + cents);
    ///         Ok(sum.get())
    ///     });
    ///     cx.receive(CHECK_OUT).await?;
    ///     cx.handlers_idle().await?;
    ///     Ok(total.get())
    /// }
    /// ```
    pub fn on_update<T: Serialize + DeserializeOwned + 'static, A: Serialize + DeserializeOwned + 'static>(
        &self,
        update: Update<T, A>,
        handler: impl AsyncFn(T) -> Result<A> + 'static,
    ) {
        let handler = Rc::new(handler);
        self.listen(update.name, async move |cx| {
            let ((payload, reply), handler) = (cx.receive_update(update).await?, handler.clone());
            let handle = async move {
                match handler(payload).await {
                    Ok(answer) => reply.send(&answer),
                    Err(failure) => reply.fail(failure),
                }
                Ok(())
            };
            Ok(handle.boxed_local())
        });
    }

    /// Waits until no handler is running, and no signal or update is waiting for one. Call it before the workflow returns,
    /// and before it works out the input for [`continue_as_new`](Self::continue_as_new).
    pub async fn handlers_idle(&self) -> Result<()> {
        self.check_outside_handlers("handlers_idle")?;
        self.until(|| {
            let state = self.state.borrow();
            state.handling.running == 0 && !state.handling.names.iter().any(|name| self.has_signal(name))
        })
        .await
    }

    /// Waits for the handlers that are running, and lets no other begin.
    ///
    /// The input to continue with has been worked out by then, so it must be one that they cannot have changed.
    pub(super) async fn close_handlers(&self, carries_state: bool) -> Result<()> {
        struct Closing<'a>(&'a Shared);
        impl Drop for Closing<'_> {
            fn drop(&mut self) {
                self.0.borrow_mut().handling.closings -= 1;
            }
        }
        self.check_outside_handlers("continue_as_new")?;
        let is_idle = || self.state.borrow().handling.running == 0;
        if is_idle() {
            return Ok(());
        }
        if carries_state && self.state.borrow().has_right_answers() {
            let message = "continue_as_new was called while a handler was running, so its input may lack what that changes: \
                           wait for handlers_idle before you work out the input";
            self.state.borrow_mut().fault.get_or_insert(Failure::new(kind::NOT_DURABLE, message));
        }
        self.state.borrow_mut().handling.closings += 1;
        let _closing = Closing(&self.state);
        self.until(is_idle).await
    }

    fn check_outside_handlers(&self, call: &str) -> Result<()> {
        let remedy = "set a flag there, and call it from the workflow's function";
        match self.state.borrow().handling.is_polling {
            true => Err(Failure::new(
                kind::ERROR,
                format_args!("{call} would wait for the handler that calls it: {remedy}"),
            )),
            false => Ok(()),
        }
    }

    /// `next` waits for a signal, and gives what handles it. A request to cancel is the workflow's to act on.
    fn listen(&self, name: &str, next: impl AsyncFn(&Self) -> Result<LocalBoxFuture<'static, Result<()>>> + 'static) {
        let cx = self.clone();
        let listener = async move {
            loop {
                let Ok(handle) = next(&cx).await else { continue };
                let handling = &mut cx.state.borrow_mut().handling;
                handling.running += 1;
                handling.new.running.push(handle);
            }
        };
        self.state.borrow_mut().handling.names.insert(name.into());
        let replaced = self.state.borrow_mut().handling.new.listeners.insert(name.into(), listener.boxed_local());
        drop(replaced);
    }
}

impl Handlers {
    /// An error ends the run.
    pub fn poll(&mut self, state: &Shared, task: &mut task::Context<'_>) -> Result<()> {
        if state.borrow().handling.names.is_empty() {
            return Ok(());
        }
        self.adopt(state);
        state.borrow_mut().handling.is_polling = true;
        let mut outcome = Ok(());
        self.running.retain_mut(|it| outcome.is_err() || it.poll_unpin(task).map(|ended| outcome = ended).is_pending());
        let may_begin = {
            let handling = &mut state.borrow_mut().handling;
            (handling.running, handling.is_polling) = (self.running.len(), false);
            handling.closings == 0 && handling.running < MAX_RUNNING
        };
        for listener in self.listeners.values_mut().filter(|_| may_begin && outcome.is_ok()) {
            let _ = listener.poll_unpin(task);
        }
        if self.adopt(state) {
            task.waker().wake_by_ref();
        }
        outcome
    }

    /// Lets no other begin, and returns whether any is running.
    pub fn close(&mut self, state: &Shared) -> bool {
        self.adopt(state);
        state.borrow_mut().handling.closings += 1;
        self.listeners.clear();
        self.is_running()
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Returns whether there was any to take.
    pub fn adopt(&mut self, state: &Shared) -> bool {
        let Self { listeners, running } = std::mem::take(&mut state.borrow_mut().handling.new);
        let any = !listeners.is_empty() || !running.is_empty();
        self.listeners.extend(listeners);
        self.running.extend(running);
        any
    }
}
