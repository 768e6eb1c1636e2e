//! Steps that the workflow waits for: activities, timers and children. Each begins when it is made, not when awaited.

use std::{
    fmt,
    future::poll_fn,
    marker::PhantomData,
    panic::Location,
    pin::Pin,
    task::{self, Poll},
    time::{Duration, SystemTime},
};

use serde::{Serialize, de::DeserializeOwned};

use super::{
    Context, Result,
    history::StepKind,
    inputs::Input,
    state::{Made, Shared, Slot, State},
    unawaited::Origin,
};
use crate::{
    contract::{Activity, Never, Workflow},
    journal::{
        Child, Event, Failure, Invalid, Json, ParentClose, Policy, RunKey, ScheduledActivity, Step, Timestamp,
        check_id, check_name, kind, millis,
    },
    limit::storable_key,
};

#[deny(missing_docs)]
impl Context {
    /// Schedules an activity. The call gives the result once an attempt succeeds, or the failure once no attempt is left.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// const GREET: Activity<String, String> = Activity::new("greet");
    ///
    /// async fn hello(cx: Context, name: String) -> Result<String> {
    ///     cx.call(GREET, &name).await
    /// }
    /// ```
    #[track_caller]
    pub fn call<I: Serialize + DeserializeOwned, O, E>(&self, activity: Activity<I, O, E>, input: &I) -> Call<O, E> {
        let limit_key = activity.limit_key.map(|key| storable_key(key(input))).unwrap_or_default();
        let input = Json::send("activity's input", input, self.format());
        self.call_with(activity.name, activity.policy, limit_key, input).must_be_awaited()
    }

    #[doc(hidden)]
    pub fn call_by_name<O, E>(
        &self,
        name: &str,
        policy: Policy,
        limit_key: String,
        input: &impl Serialize,
    ) -> Call<O, E> {
        self.call_with(name, policy, limit_key, Json::encode("activity's input", input))
    }

    #[doc(hidden)]
    pub fn call_with<O, E>(
        &self,
        name: &str,
        policy: Policy,
        limit_key: String,
        input: Result<Json, Invalid>,
    ) -> Call<O, E> {
        let input = check_name("activity's name", name)
            .and(self.for_step("activity's input", input))
            .map(|input| (Input::new(input.clone(), None), input));
        self.open(StepKind::Activity(name.into()), input, |step, input, state| {
            Event::ActivityScheduled(ScheduledActivity {
                step,
                name: name.into(),
                input,
                policy,
                limit_key,
                succeeds: None,
                build: state.build.clone(),
                undoes_from: state.undos.latest.filter(|(undo, _)| *undo == step).map(|(_, from)| from),
                digest: None,
            })
        })
    }

    /// A durable timer. While it runs the workflow occupies no worker.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use durable_core::{Context, Result};
    /// async fn trial(cx: Context, days: u64) -> Result<()> {
    ///     cx.sleep(Duration::from_secs(days * 86_400)).await
    /// }
    /// ```
    pub fn sleep(&self, delay: Duration) -> Call<()> {
        self.timer(millis(delay), None)
    }

    fn timer(&self, delay_ms: i64, until: Option<Timestamp>) -> Call<()> {
        self.open(StepKind::Timer, Ok((Input::of_timer(delay_ms, until), ())), |step, (), state| {
            Event::TimerScheduled {
                step,
                delay_ms,
                settles_from: None,
                undone: None,
                until: until.filter(|_| state.build.is_some()),
                build: state.build.clone(),
                succeeds: None,
                undoes_from: None,
            }
        })
    }

    /// Waits until nothing that this run has given up on can still have an effect. A step that is cancelled or passes
    /// its deadline ends at once, while its attempt may go on for a moment, or for a lease if its worker is out of
    /// reach. So call this before compensating by hand; a [saga](Self::saga) does it for you.
    ///
    /// This also waits for the children that were told to stop, and for their attempts. It does not wait for steps that
    /// the workflow still holds.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use durable_core::{Activity, Context, Result};
    /// # const CHARGE: Activity<u64, ()> = Activity::new("charge");
    /// # const REFUND: Activity<u64, ()> = Activity::new("refund");
    /// async fn pay(cx: Context, order: u64) -> Result<()> {
    ///     if cx.timeout(Duration::from_secs(30), cx.call(CHARGE, &order)).await?.is_none() {
    ///         cx.settled().await?;
    ///         cx.call(REFUND, &order).await?;
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn settled(&self) -> Call<()> {
        self.settled_with(None)
    }

    #[doc(hidden)]
    pub fn settled_with(&self, undone: Option<Step>) -> Call<()> {
        self.settle(undone, None)
    }

    /// Like [`settled`](Self::settled), and records the first step that the undos which follow may undo.
    #[doc(hidden)]
    pub fn settled_for_undos(&self, from: Option<Step>) -> Call<()> {
        self.settle(None, from)
    }

    fn settle(&self, undone: Option<Step>, undoes_from: Option<Step>) -> Call<()> {
        self.open(StepKind::Settled, Ok((Input::new(Json::default(), None), ())), |step, (), state| {
            Event::TimerScheduled {
                step,
                delay_ms: 0,
                settles_from: Some(state.first_step),
                undone: undone.map(|step| state.history.in_journal(step)),
                until: None,
                build: None,
                succeeds: None,
                undoes_from: undoes_from.filter(|_| state.is_strict()),
            }
        })
    }

    /// A durable timer that ends once the database's clock has reached `time`.
    pub fn sleep_until(&self, time: SystemTime) -> Call<()> {
        let delay = time.duration_since(self.state.borrow().now.into());
        let until = Timestamp(millis(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()));
        self.timer(millis(delay.unwrap_or_default()), Some(until))
    }

    /// Starts a run of another workflow, and gives its result. If the call is dropped or the parent ends, the child's
    /// [parent-close policy](Workflow::on_parent_close) is applied.
    ///
    /// ```
    /// # use durable_core::{Context, ParentClose, Result, Workflow};
    /// const SHIP: Workflow<u64, String> = Workflow::new("ship");
    /// const SURVEY: Workflow<u64, ()> = Workflow::new("survey").on_parent_close(ParentClose::Abandon);
    ///
    /// async fn fulfil(cx: Context, order: u64) -> Result<String> {
    ///     let tracking = cx.child(SHIP, &order).await?;
    ///     drop(cx.child_with_id(&format!("survey-{order}"), SURVEY, &order));
    ///     Ok(tracking)
    /// }
    /// ```
    #[track_caller]
    pub fn child<I: Serialize + DeserializeOwned, O>(&self, workflow: Workflow<I, O>, input: &I) -> Call<O> {
        self.typed_child(None, workflow, input)
    }

    /// Like [`child`](Self::child), with an id that others can signal it by. If the id is taken, the call fails.
    #[track_caller]
    pub fn child_with_id<I: Serialize + DeserializeOwned, O>(
        &self,
        id: &str,
        workflow: Workflow<I, O>,
        input: &I,
    ) -> Call<O> {
        self.typed_child(Some(id), workflow, input)
    }

    #[track_caller]
    fn typed_child<I: Serialize + DeserializeOwned, O>(
        &self,
        id: Option<&str>,
        workflow: Workflow<I, O>,
        input: &I,
    ) -> Call<O> {
        let input = Json::send("child's input", input, self.format());
        let call = self.child_with(id, workflow.name, workflow.on_parent_close, input);
        if workflow.on_parent_close == ParentClose::Abandon { call } else { call.must_be_awaited() }
    }

    #[doc(hidden)]
    pub fn child_with<O>(
        &self,
        id: Option<&str>,
        name: &str,
        on_parent_close: ParentClose,
        input: Result<Json, Invalid>,
    ) -> Call<O> {
        let input = check_name("workflow's name", name)
            .and(id.map_or(Ok(()), |id| check_id("child's id", id)))
            .and(self.for_step("child's input", input))
            .map(|input| (Input::new(input.clone(), id), input));
        self.open(StepKind::Child(name.into()), input, |step, input, state| {
            let key = RunKey::from_parts(state.now, (state.entropy)());
            let id = id.map_or_else(|| key.to_string(), str::to_owned);
            let (name, build) = (name.into(), state.build.clone());
            Event::ChildScheduled(Child {
                step,
                name,
                id,
                key,
                input,
                on_parent_close,
                succeeds: None,
                build,
                digest: None,
            })
        })
    }

    /// Refuses a value that is too large for a step of this run's format. A call that was once refused made no step, so
    /// it must make none in a replay.
    #[doc(hidden)]
    pub fn for_step(&self, what: &str, value: Result<Json, Invalid>) -> Result<Json, Invalid> {
        if self.state.borrow().is_strict() { value } else { value?.for_row(what) }
    }

    fn open<T, O, E>(
        &self,
        shape: StepKind,
        input: Result<(Input, T), Invalid>,
        event: impl FnOnce(Step, T, &mut State) -> Event,
    ) -> Call<O, E> {
        let step = input.map_err(Failure::invalid).map(|(compared, input)| {
            let mut state = self.state.borrow_mut();
            let (step, made) = state.make_step_with(&shape, &compared);
            if let Made::New = made {
                let event = event(step, input, &mut state);
                state.decide(event);
            }
            state.undos.effects += usize::from(matches!(shape, StepKind::Activity(_) | StepKind::Child(_)));
            let wait = state.turns.new_id();
            state.steps.insert(step, Slot { wait, outcome: None });
            step
        });
        Call { state: self.state.clone(), step, unawaited: None, types: PhantomData }
    }
}

/// A step under way: await it for its result `O`. Dropping it cancels the step.
#[must_use = "dropping a call cancels its step"]
#[deny(missing_docs)]
pub struct Call<O, E = Never> {
    state: Shared,
    step: Result<Step>,
    /// Where the call was made, if never awaiting it would be a bug. The first poll clears this.
    unawaited: Option<Origin>,
    types: PhantomData<fn() -> Result<O, E>>,
}

#[deny(missing_docs)]
impl<O, E> Call<O, E> {
    /// Cancels the step as dropping it would, and then waits until the run is [settled](Context::settled). For a child,
    /// this returns once the child has finished undoing, unless its [policy](Workflow::on_parent_close) is to terminate
    /// or abandon it. If one of the child's undos fails, this waits until the child has been retried and the undo has
    /// run.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use durable_core::{Context, Result, Workflow};
    /// # const BOOK: Workflow<String, ()> = Workflow::new("book");
    /// async fn travel(cx: Context, (): ()) -> Result<()> {
    ///     let mut flight = cx.child(BOOK, &"flight".into());
    ///     if cx.timeout(Duration::from_secs(600), &mut flight).await?.is_none() {
    ///         flight.cancel().await?;
    ///         cx.child(BOOK, &"train".into()).await?;
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn cancel(mut self) -> Call<()> {
        self.unawaited = None;
        let (cx, step) = (Context { state: self.state.clone() }, self.step());
        drop(self);
        cx.settled_with(step)
    }

    /// The call's step, or `None` if its input was refused and no step was made.
    #[doc(hidden)]
    pub fn step(&self) -> Option<Step> {
        self.step.as_ref().ok().copied()
    }

    #[track_caller]
    pub(super) fn must_be_awaited(mut self) -> Self {
        self.unawaited = Some(Origin(Location::caller(), self.state.borrow().clock.event));
        self
    }

    /// Waits for the step's outcome, and returns it as the journal has it.
    #[doc(hidden)]
    pub async fn outcome(mut self) -> Result<Json> {
        poll_fn(|task| self.poll_outcome(task)).await
    }

    fn poll_outcome(&mut self, task: &mut task::Context<'_>) -> Poll<Result<Json>> {
        self.unawaited = None;
        let (step, state) = (self.step.clone()?, &mut *self.state.borrow_mut());
        let Some(slot) = state.steps.get(&step) else {
            return Poll::Ready(Err(Failure::new(kind::ERROR, format_args!("step {step} was awaited twice"))));
        };
        let turn = state.turns.poll(slot.wait, slot.outcome.as_ref().map(|(seq, _)| *seq), task.waker());
        let Some((seq, outcome)) = slot.outcome.clone().filter(|_| turn) else { return Poll::Pending };
        state.observe(step, seq, outcome.is_err());
        Poll::Ready(outcome)
    }
}

#[deny(missing_docs)]
impl<O: Serialize + DeserializeOwned, E: DeserializeOwned> Call<O, E> {
    /// Separates the activity's typed error, which the workflow expects, from every other failure.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Declined { code: u32 }
    ///
    /// const CHARGE: Activity<u64, String, Declined> = Activity::new("charge");
    ///
    /// async fn pay(cx: Context, cents: u64) -> Result<String> {
    ///     Ok(match cx.call(CHARGE, &cents).catch().await? {
    ///         Ok(receipt) => receipt,
    ///         Err(Declined { code }) => format!("declined with code {code}"),
    ///     })
    /// }
    /// ```
    pub async fn catch(self) -> Result<Result<O, E>> {
        match self.await {
            Ok(result) => Ok(Ok(result)),
            Err(failure) => failure.details().map(Err).ok_or(failure),
        }
    }
}

impl<O: Serialize + DeserializeOwned, E> Future for Call<O, E> {
    type Output = Result<O>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<O>> {
        let format = self.state.borrow().identity.format;
        self.get_mut()
            .poll_outcome(task)
            .map(|outcome| outcome?.receive("step's result", format).map_err(Failure::invalid))
    }
}

impl<O, E> Drop for Call<O, E> {
    fn drop(&mut self) {
        let state = &mut *self.state.borrow_mut();
        // A failure or a request to cancel is a good reason to drop the calls that were to be awaited next.
        let is_giving_up = state.last_failure.is_some() || state.cancel.as_ref().is_some_and(|it| it.delivered);
        if let Some(origin) = self.unawaited.filter(|_| !is_giving_up) {
            state.unawaited.dropped(origin, state.clock.event);
        }
        if let Ok(step) = self.step {
            state.release_step(step);
        }
    }
}

impl<O, E> fmt::Debug for Call<O, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Call").field(&self.step).finish()
    }
}
