//! Handlers of signals and updates, which run beside the workflow's function. The function is polled first. The running
//! handlers follow in the order in which they began, and then the listeners in the order of their names.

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

/// The most handlers that run at once, since every event polls all of them. Further signals wait in their mailboxes.
const MAX_RUNNING: usize = 1000;

/// The context's record of the workflow's handlers.
#[derive(Default)]
pub(super) struct Handling {
    /// The new listeners and handlers, which the executor has yet to adopt.
    pub new: Handlers,
    names: BTreeSet<String>,
    running: usize,
    /// How many times the handlers have been closed, by a wait to continue as new or by the end of the workflow's
    /// function. No handler begins while this is above zero.
    closings: usize,
    is_polling: bool,
}

/// The futures of the listeners and the handlers. They hold users' values, so they are never dropped while the state is
/// borrowed.
#[derive(Default)]
pub(super) struct Handlers {
    listeners: BTreeMap<String, LocalBoxFuture<'static, Infallible>>,
    running: Vec<LocalBoxFuture<'static, Result<()>>>,
}

#[deny(missing_docs)]
impl Context {
    /// Runs `handler` for each signal of this name. Handlers run concurrently with the workflow and with each other,
    /// and can make steps. If a handler fails, so does the run, unless the failure is a cancellation.
    ///
    /// Once the workflow has returned its result, no handler begins, and the run ends when the running handlers have ended.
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

    /// Like [`on_signal`](Self::on_signal), but for updates. The sender gets the handler's answer or its failure, and
    /// the run goes on in either case.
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
    /// The input to continue with has already been worked out, so it must be one that the handlers cannot change.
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
        if carries_state && self.state.borrow().is_strict() {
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

    /// Registers the listener for a name. `next` waits for a signal, and returns the future that handles it. The
    /// listener ignores a request to cancel, which is for the workflow to act on.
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
    /// Polls the running handlers, and then the listeners. An error ends the run.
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

    /// Stops new handlers from beginning, and returns whether any handler is still running.
    pub fn close(&mut self, state: &Shared) -> bool {
        self.adopt(state);
        state.borrow_mut().handling.closings += 1;
        self.listeners.clear();
        self.is_running()
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Takes over the new listeners and handlers from the state. Returns whether there were any.
    pub fn adopt(&mut self, state: &Shared) -> bool {
        let Self { listeners, running } = std::mem::take(&mut state.borrow_mut().handling.new);
        let any = !listeners.is_empty() || !running.is_empty();
        self.listeners.extend(listeners);
        self.running.extend(running);
        any
    }
}
