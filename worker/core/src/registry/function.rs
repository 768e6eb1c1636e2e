//! An activity's function, with JSON for its types.

use std::{any::Any, fs::File, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use tracing::Span;

use crate::{
    activity::{Core, Fault},
    error::Error,
    journal::{Failure, Json},
};

/// The application's shared state.
pub type State = Arc<dyn Any + Send + Sync>;
pub type MakeState = BoxFuture<'static, Result<State, Error>>;

/// All that an attempt starts with.
pub struct Launch {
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
    /// See [`Function::reservation`].
    pub reservation: Option<Reservation>,
}

/// What decides which attempts can share an interpreter.
#[derive(Clone, Copy, Default)]
pub struct Risk {
    pub at_most_once: bool,
    /// It may be what keeps killing interpreters.
    pub is_poison: bool,
}

/// Room for one attempt in an interpreter.
pub(crate) type Reservation = Box<dyn Any + Send + Sync>;
type Reserve = dyn Fn(Risk) -> BoxFuture<'static, Reservation> + Send + Sync;

/// Given an input and its run's format.
type CheckInput = dyn Fn(&Json, i64) -> Result<(), Failure> + Send + Sync;

/// An activity's function. All of the user's code runs inside it, serde's included.
pub struct Function {
    pub runs: Runs,
    check_input: Option<Box<CheckInput>>,
}

/// Where an attempt runs. The worker spawns it there.
pub enum Runs {
    /// On the application's runtime.
    AsTask(Box<AsyncBody>),
    /// On a thread of that runtime's blocking pool.
    OnThread(Arc<dyn Fn(Launch) -> Result<Json, Fault> + Send + Sync>),
    AsCommand {
        body: Box<AsyncBody>,
        time_to_stop: Duration,
    },
    /// In an interpreter. The body ends the attempt once it has been told to.
    InApp {
        body: Box<AsyncBody>,
        reserve: Box<Reserve>,
    },
}

type AsyncBody = dyn Fn(Launch) -> BoxFuture<'static, Result<Json, Fault>> + Send + Sync;

impl Function {
    pub fn new(runs: Runs) -> Self {
        Self { runs, check_input: None }
    }

    pub fn checking_inputs(self, check: impl Fn(&Json, i64) -> Result<(), Failure> + Send + Sync + 'static) -> Self {
        Self { check_input: Some(Box::new(check)), ..self }
    }

    /// Whether an attempt would take an input, in a run of this format. It blocks while an app is asked.
    pub fn check_input(&self, input: &Json, format: i64) -> Result<(), Failure> {
        self.check_input.as_ref().map_or(Ok(()), |check| check(input, format))
    }

    pub fn command<F>(time_to_stop: Duration, run: impl Fn(Launch) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Json, Fault>> + Send + 'static,
    {
        Self::new(Runs::AsCommand { body: Box::new(move |launch| Box::pin(run(launch))), time_to_stop })
    }

    pub fn elsewhere<F>(
        reserve: impl Fn(Risk) -> BoxFuture<'static, Reservation> + Send + Sync + 'static,
        run: impl Fn(Launch) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Json, Fault>> + Send + 'static,
    {
        Self::new(Runs::InApp { body: Box::new(move |launch| Box::pin(run(launch))), reserve: Box::new(reserve) })
    }

    /// Waits until an interpreter has room, if the attempt needs one. That comes before the attempt's time begins.
    pub async fn reservation(&self, risk: Risk) -> Option<Reservation> {
        let Runs::InApp { reserve, .. } = &self.runs else { return None };
        Some(reserve(risk).await)
    }

    pub fn is_an_apps(&self) -> bool {
        matches!(self.runs, Runs::InApp { .. })
    }

    pub fn is_command(&self) -> bool {
        matches!(self.runs, Runs::AsCommand { .. })
    }

    /// How long an attempt has, once told that it no longer holds its claim, before it is dropped.
    pub fn time_to_tidy_up(&self) -> Duration {
        match self.runs {
            Runs::AsTask(_) | Runs::OnThread(_) => Duration::from_millis(100),
            Runs::AsCommand { time_to_stop, .. } => time_to_stop,
            Runs::InApp { .. } => Duration::MAX,
        }
    }
}

impl Launch {
    /// The attempt may have waited for a thread, or its worker may have been frozen.
    pub fn check_wanted(&self) -> Result<(), Fault> {
        if self.core.holds() { Ok(()) } else { Err(Fault::unstarted("it lost its claim before it began")) }
    }
}
