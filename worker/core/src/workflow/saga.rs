//! Sagas, which undo what a workflow did before it failed or was cancelled. The undos run in reverse order.

use std::{
    cell::RefCell,
    fmt,
    pin::Pin,
    task::{self, Poll, ready},
};

use futures_util::{FutureExt, future::LocalBoxFuture};
use serde::{Serialize, de::DeserializeOwned};

use super::{Call, Context, Result};
use crate::{
    contract::Activity,
    journal::{Failure, Step, kind},
};

/// The list of what to undo. See [`Context::saga`].
#[deny(missing_docs)]
pub struct Saga {
    cx: Context,
    first_step: Step,
    undos: RefCell<Vec<Undo>>,
}

struct Undo {
    name: String,
    of: Undone,
    /// The step that the undo is for, or else the step that follows it.
    step: Step,
    call: LocalBoxFuture<'static, Result<()>>,
}

/// The work that an undo reverses.
enum Undone {
    /// The undo is tied to no step. It presumably reverses whatever came after this many activities and children.
    Following(usize),
    /// The undo reverses this step. The step is `None` if the call made none.
    Step(Option<Step>),
}

/// A future that runs a saga's undos. If it is dropped, the executor finishes them.
pub struct Unwinding {
    cx: Context,
    rest: Option<LocalBoxFuture<'static, Result<()>>>,
}

#[deny(missing_docs)]
impl Saga {
    /// Adds an activity to call if the saga fails. Add it before the step that it undoes, since a step that fails or is
    /// cancelled may have half happened. The undo must therefore also cope with that step not having happened.
    ///
    /// The undo is skipped only if the run has attempted nothing at all. [`undo_of`](Self::undo_of) is more exact.
    pub fn undo<I, O, E>(&self, activity: Activity<I, O, E>, input: I)
    where
        I: Serialize + DeserializeOwned + 'static,
        O: Serialize + DeserializeOwned + 'static,
        E: 'static,
    {
        self.add(None, activity, input);
    }

    /// Adds the undo of one call, and returns the call. The undo is skipped if no attempt of that call began.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// # const CHARGE: Activity<u64, String> = Activity::new("charge");
    /// # const REFUND: Activity<u64, ()> = Activity::new("refund");
    /// async fn pay(cx: Context, order: u64) -> Result<String> {
    ///     cx.saga(async |saga| saga.undo_of(cx.call(CHARGE, &order), REFUND, order).await).await
    /// }
    /// ```
    pub fn undo_of<T, X, I, O, E>(&self, call: Call<T, X>, activity: Activity<I, O, E>, input: I) -> Call<T, X>
    where
        I: Serialize + DeserializeOwned + 'static,
        O: Serialize + DeserializeOwned + 'static,
        E: 'static,
    {
        self.add(Some(call.step()), activity, input);
        call
    }

    fn add<I, O, E>(&self, of: Option<Option<Step>>, activity: Activity<I, O, E>, input: I)
    where
        I: Serialize + DeserializeOwned + 'static,
        O: Serialize + DeserializeOwned + 'static,
        E: 'static,
    {
        let cx = self.cx.clone();
        let call = async move { cx.call(activity, &input).await.map(drop) }.boxed_local();
        self.add_call(of, activity.name.into(), call);
    }

    #[doc(hidden)]
    pub fn new(cx: &Context) -> Self {
        Self { cx: cx.clone(), first_step: cx.next_step(), undos: RefCell::default() }
    }

    /// Adds an undo. If the undo is tied to one call, `of` is the step of that call.
    #[doc(hidden)]
    pub fn add_call(&self, of: Option<Option<Step>>, name: String, call: LocalBoxFuture<'static, Result<()>>) {
        let step = of.map_or_else(|| self.cx.next_step(), |step| step.unwrap_or(Step::RUN));
        let of = of.map_or(Undone::Following(self.cx.state.borrow().undos.effects), Undone::Step);
        self.cx.owe_undo(&name, step);
        self.undos.borrow_mut().push(Undo { name, of, step, call });
    }

    /// Discards the undos, because the saga has succeeded.
    #[doc(hidden)]
    pub fn keep(&self) {
        for undo in self.undos.take() {
            self.cx.discharge_undo(&undo.name, undo.step);
        }
    }

    #[doc(hidden)]
    pub fn unwind(&self, cause: Failure) -> Unwinding {
        let (cx, mut undos, effects) = (self.cx.clone(), self.undos.take(), self.cx.state.borrow().undos.effects);
        let from = |undo: &Undo| if let Undone::Step(step) = undo.of { step } else { Some(self.first_step) };
        let undoes_from = undos.iter().filter_map(from).min();
        let rest = async move {
            if cx.has_safe_undos() && !undos.is_empty() {
                cx.settled_for_undos(undoes_from).await?;
                let needless = |undo: &mut Undo| match undo.of {
                    Undone::Following(earlier) => earlier < effects && !cx.may_have_attempted_anything(),
                    Undone::Step(step) => step.is_none_or(|step| !cx.may_have_attempted(step)),
                };
                undos.extract_if(.., needless).for_each(|undo| cx.discharge_undo(&undo.name, undo.step));
            }
            for undo in undos.into_iter().rev() {
                cx.begin_undo(undoes_from);
                undo.call.await.map_err(|failure| failure.while_undoing(&cause))?;
                cx.discharge_undo(&undo.name, undo.step);
            }
            Ok(())
        };
        Unwinding { cx: self.cx.clone(), rest: Some(self.cx.shield(rest).boxed_local()) }
    }
}

impl Drop for Saga {
    fn drop(&mut self) {
        if !self.undos.get_mut().is_empty() && !std::thread::panicking() {
            drop(self.unwind(Failure::new(kind::ERROR, "the saga was dropped before it had ended")));
        }
    }
}

impl Future for Unwinding {
    type Output = Result<()>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        let outcome = ready!(self.rest.as_mut().expect("it is awaited once").as_mut().poll(task));
        self.rest = None;
        Poll::Ready(outcome)
    }
}

impl Drop for Unwinding {
    fn drop(&mut self) {
        let Some(rest) = self.rest.take().filter(|_| !std::thread::panicking()) else { return };
        match self.cx.has_safe_undos() {
            true => self.cx.state.borrow_mut().undos.detached.push(rest),
            false => tracing::warn!("a saga was dropped, and in a run of format 1 its undos go with it"),
        }
    }
}

#[deny(missing_docs)]
impl Context {
    /// Runs `body`. If that fails or is cancelled, this calls the undos that it added, last first, and then returns the
    /// failure. The undos begin once the run has [settled](Self::settled), and a request to cancel does not interrupt
    /// them.
    ///
    /// A saga that is dropped, as the loser of a race is, is undone too. The workflow goes on meanwhile, and the run
    /// ends only after the last undo.
    ///
    /// An undo that fails ends the saga with its own failure, and retrying the run goes on from that undo.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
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
        let saga = Saga::new(self);
        match body(&saga).await {
            Ok(result) => {
                saga.keep();
                Ok(result)
            }
            Err(cause) => saga.unwind(cause.clone()).await.and(Err(cause)),
        }
    }
}

impl fmt::Debug for Saga {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saga").field("undos", &self.undos.borrow().len()).finish()
    }
}
