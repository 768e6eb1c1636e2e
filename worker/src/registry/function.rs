//! An activity's function, with JSON for its types.

use std::{any::Any, fs::File, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{runtime::Handle, task::JoinHandle};
use tracing::{Instrument, Span};

use crate::{
    activity::{ActivityError, Attempt, Core, Fault, block_on},
    error::Error,
    journal::{Failure, Json},
};

/// The application's shared state.
pub(crate) type State = Arc<dyn Any + Send + Sync>;
pub(crate) type MakeState = BoxFuture<'static, Result<State, Error>>;

/// All that an attempt starts with.
pub(crate) struct Launch {
    pub core: Arc<Core>,
    pub state: State,
    pub input: Json,
    /// See [`Policy::document`](crate::journal::Policy::document).
    pub document: bool,
    /// The format of its run.
    pub format: i64,
    pub span: Span,
    /// When a command must be stopped, whatever has become of its worker.
    pub timeout: Option<Duration>,
    /// For a command's keeper to hold, so that the supervisor can tell when the command is gone.
    pub tether: Option<Arc<File>>,
    pub risk: Risk,
    /// See [`Function::seat`].
    pub seat: Option<Seat>,
}

/// What decides which attempts can share an interpreter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Risk {
    pub at_most_once: bool,
    /// It may be what keeps killing interpreters.
    pub is_suspect: bool,
}

/// Room for one attempt in an interpreter.
pub(crate) type Seat = Box<dyn Any + Send + Sync>;
type FindSeat = dyn Fn(Risk) -> BoxFuture<'static, Seat> + Send + Sync;

/// Given an input and its run's format.
type CheckInput = dyn Fn(&Json, i64) -> Result<(), Failure> + Send + Sync;

type Spawn = dyn Fn(&Handle, Launch) -> JoinHandle<Result<Json, Fault>> + Send + Sync;

/// An activity's function. All of the user's code, serde's included, runs in the task that this spawns.
pub(crate) struct Function {
    spawn: Box<Spawn>,
    /// For a command, how long it takes at most to stop.
    command: Option<Duration>,
    /// For an app's activity.
    find_seat: Option<Box<FindSeat>>,
    check_input: Option<Box<CheckInput>>,
}

impl Function {
    pub fn new<S, I, O, E, F>(function: impl Fn(Attempt<S>, I) -> F + Send + Sync + 'static) -> Self
    where
        S: Send + Sync + 'static,
        I: Serialize + DeserializeOwned,
        O: Serialize + DeserializeOwned,
        E: Serialize + DeserializeOwned,
        F: Future<Output = Result<O, ActivityError<E>>> + Send,
    {
        let function = Arc::new(function);
        Self::of(Box::new(move |runtime, launch| {
            let (function, span) = (function.clone(), launch.span.clone());
            let attempt = async move {
                let (core, state) = (launch.core.clone(), launch.state.clone());
                let running = launch.open().map(|(attempt, input)| function(attempt, input))?;
                let result = close(running.await, core.format)?;
                core.confirm_writes(&*state).await.map(|()| result)
            };
            runtime.spawn(attempt.instrument(span))
        }))
        .taking::<I>()
    }

    pub fn blocking<S, I, O, E>(
        function: impl Fn(Attempt<S>, I) -> Result<O, ActivityError<E>> + Send + Sync + 'static,
    ) -> Self
    where
        S: Send + Sync + 'static,
        I: Serialize + DeserializeOwned,
        O: Serialize + DeserializeOwned,
        E: Serialize + DeserializeOwned,
    {
        let function = Arc::new(function);
        Self::of(Box::new(move |runtime, launch| {
            let (function, span) = (function.clone(), launch.span.clone());
            runtime.spawn_blocking(move || {
                let _entered = span.enter();
                let (core, state) = (launch.core.clone(), launch.state.clone());
                let (attempt, input) = launch.open()?;
                let result = close(function(attempt, input), core.format)?;
                block_on(core.confirm_writes(&*state)).map(|()| result)
            })
        }))
        .taking::<I>()
    }

    fn taking<I: Serialize + DeserializeOwned>(self) -> Self {
        self.checking_inputs(|input, format| {
            input.receive::<I>("activity's input", format).map(drop).map_err(Failure::invalid)
        })
    }

    pub fn checking_inputs(self, check: impl Fn(&Json, i64) -> Result<(), Failure> + Send + Sync + 'static) -> Self {
        Self { check_input: Some(Box::new(check)), ..self }
    }

    /// Whether an attempt would take an input, in a run of this format. It blocks while an app is asked.
    #[cfg(feature = "cli")]
    pub fn check_input(&self, input: &Json, format: i64) -> Result<(), Failure> {
        self.check_input.as_ref().map_or(Ok(()), |check| check(input, format))
    }

    pub fn command<F>(time_to_stop: Duration, run: impl Fn(Launch) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Json, Fault>> + Send + 'static,
    {
        let spawn = move |runtime: &Handle, launch: Launch| {
            let span = launch.span.clone();
            runtime.spawn(run(launch).instrument(span))
        };
        Self { command: Some(time_to_stop), ..Self::of(Box::new(spawn)) }
    }

    /// For an app's activity. `run` sees to it that the attempt ends once it has been told to.
    pub fn elsewhere<F>(
        find_seat: impl Fn(Risk) -> BoxFuture<'static, Seat> + Send + Sync + 'static,
        run: impl Fn(Launch) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Json, Fault>> + Send + 'static,
    {
        let spawn = move |_: &Handle, launch| tokio::spawn(run(launch));
        Self { find_seat: Some(Box::new(find_seat)), ..Self::of(Box::new(spawn)) }
    }

    /// Waits until an interpreter has room, if the attempt needs one. That comes before the attempt's time begins.
    pub async fn seat(&self, risk: Risk) -> Option<Seat> {
        Some(self.find_seat.as_ref()?(risk).await)
    }

    pub fn is_an_apps(&self) -> bool {
        self.find_seat.is_some()
    }

    fn of(spawn: Box<Spawn>) -> Self {
        Self { spawn, command: None, find_seat: None, check_input: None }
    }

    pub fn is_command(&self) -> bool {
        self.command.is_some()
    }

    /// How long an attempt has, once told that it no longer holds its claim, before it is dropped.
    pub fn time_to_tidy_up(&self) -> Duration {
        self.command.unwrap_or(if self.is_an_apps() { Duration::MAX } else { Duration::from_millis(100) })
    }

    pub fn spawn(&self, runtime: &Handle, launch: Launch) -> JoinHandle<Result<Json, Fault>> {
        (self.spawn)(runtime, launch)
    }
}

impl Launch {
    /// The attempt may have waited for a thread, or its worker may have been frozen.
    pub fn check_wanted(&self) -> Result<(), Fault> {
        if self.core.holds() { Ok(()) } else { Err(Fault::unstarted("it lost its claim before it began")) }
    }

    fn open<S: Send + Sync + 'static, I: Serialize + DeserializeOwned>(self) -> Result<(Attempt<S>, I), Fault> {
        let input = self
            .input
            .receive("activity's input", self.core.format)
            .map_err(|invalid| Fault::new(Failure::invalid(invalid)))?;
        self.check_wanted()?;
        let state = self.state.downcast().expect("an app's activities take the app's state");
        Ok((Attempt { core: self.core, state }, input))
    }
}

/// A result that is refused is no reason to try again, since the activity has had its effect.
fn close<O, E>(outcome: Result<O, ActivityError<E>>, format: i64) -> Result<Json, Fault>
where
    O: Serialize + DeserializeOwned,
    E: Serialize + DeserializeOwned,
{
    let result = outcome.map_err(|error| error.into_fault(format))?;
    Json::send("activity's result", &result, format).map_err(|invalid| Fault::new(Failure::invalid(invalid)))
}
