//! What a program can run, by name and with JSON for its types.

use std::{any::Any, collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{runtime::Handle, task::JoinHandle};
use tracing::{Instrument, Span};

use crate::{
    activity::{ActivityError, Attempt, Core, Fault},
    error::Error,
    journal::{Event, Failure, Json, Policy, ScheduledActivity, check_name},
    workflow::Code,
};

/// The application's shared state.
pub(crate) type State = Arc<dyn Any + Send + Sync>;
pub(crate) type MakeState = BoxFuture<'static, Result<State, Error>>;

/// All that an attempt starts with.
pub(crate) struct Launch {
    pub core: Arc<Core>,
    pub state: State,
    pub input: Json,
    /// See [`Policy::document`].
    pub document: bool,
    pub span: Span,
}

type Spawn = dyn Fn(&Handle, Launch) -> JoinHandle<Result<Json, Fault>> + Send + Sync;

/// An activity's function. All of the user's code, serde's included, runs in the task that this spawns.
pub(crate) struct Function {
    spawn: Box<Spawn>,
    /// For a command, how long it takes at most to stop.
    command: Option<Duration>,
}

impl Function {
    pub fn new<S, I, O, E, F>(function: impl Fn(Attempt<S>, I) -> F + Send + Sync + 'static) -> Self
    where
        S: Send + Sync + 'static,
        I: DeserializeOwned,
        O: Serialize,
        E: Serialize,
        F: Future<Output = Result<O, ActivityError<E>>> + Send,
    {
        let function = Arc::new(function);
        Self::of(Box::new(move |runtime, launch| {
            let (function, span) = (function.clone(), launch.span.clone());
            let attempt = async move {
                let running = launch.open().map(|(attempt, input)| function(attempt, input))?;
                close(running.await)
            };
            runtime.spawn(attempt.instrument(span))
        }))
    }

    pub fn blocking<S, I, O, E>(
        function: impl Fn(Attempt<S>, I) -> Result<O, ActivityError<E>> + Send + Sync + 'static,
    ) -> Self
    where
        S: Send + Sync + 'static,
        I: DeserializeOwned,
        O: Serialize,
        E: Serialize,
    {
        let function = Arc::new(function);
        Self::of(Box::new(move |runtime, launch| {
            let (function, span) = (function.clone(), launch.span.clone());
            runtime.spawn_blocking(move || {
                span.in_scope(|| launch.open().and_then(|(attempt, input)| close(function(attempt, input))))
            })
        }))
    }

    pub fn command<F>(time_to_stop: Duration, run: impl Fn(Launch) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Json, Fault>> + Send + 'static,
    {
        let spawn = move |runtime: &Handle, launch: Launch| {
            let span = launch.span.clone();
            runtime.spawn(run(launch).instrument(span))
        };
        Self { spawn: Box::new(spawn), command: Some(time_to_stop) }
    }

    fn of(spawn: Box<Spawn>) -> Self {
        Self { spawn, command: None }
    }

    /// How long an attempt has, once told that it no longer holds its claim, before it is dropped.
    pub fn time_to_tidy_up(&self) -> Duration {
        self.command.unwrap_or(Duration::from_millis(100))
    }

    pub fn spawn(&self, runtime: &Handle, launch: Launch) -> JoinHandle<Result<Json, Fault>> {
        (self.spawn)(runtime, launch)
    }
}

impl Launch {
    fn open<S: Send + Sync + 'static, I: DeserializeOwned>(self) -> Result<(Attempt<S>, I), Fault> {
        let state = self.state.downcast().expect("an app's activities take the app's state");
        let input = self.input.decode("activity's input").map_err(|invalid| Fault::new(Failure::invalid(invalid)))?;
        Ok((Attempt { core: self.core, state }, input))
    }
}

fn close<O: Serialize, E: Serialize>(outcome: Result<O, ActivityError<E>>) -> Result<Json, Fault> {
    let result = outcome.map_err(ActivityError::into_fault)?;
    Json::encode("activity's result", &result).map_err(|invalid| Fault::new(Failure::invalid(invalid)))
}

#[derive(Default)]
pub(crate) struct Registry {
    pub workflows: BTreeMap<String, Code>,
    pub activities: BTreeMap<String, Function>,
    /// The rules that each activity was registered with.
    policies: BTreeMap<String, Policy>,
    /// The first thing wrong with what was registered.
    mistake: Option<String>,
}

impl Registry {
    pub fn add_workflow(&mut self, name: &str, code: Code) {
        let twice = self.workflows.insert(name.into(), code).is_some();
        self.check("workflow", name, twice);
    }

    pub fn add_activity(&mut self, name: &str, policy: Policy, function: Function) {
        self.policies.insert(name.into(), policy);
        let twice = self.activities.insert(name.into(), function).is_some();
        self.check("activity", name, twice);
    }

    pub fn is_command(&self, activity: &str) -> bool {
        self.activities.get(activity).is_some_and(|function| function.command.is_some())
    }

    /// A workflow that knows an activity only by its name leaves the rules to whoever defined it.
    pub fn apply_rules(&self, decision: &mut Event) {
        if let Event::ActivityScheduled(ScheduledActivity { name, policy, .. }) = decision
            && (policy.document || self.is_command(name))
            && let Some(registered) = self.policies.get(name)
        {
            *policy = policy.or(*registered);
        }
    }

    pub fn validate(&self) -> Result<(), Error> {
        self.mistake.clone().map_or(Ok(()), |mistake| Err(Error::Config(mistake)))
    }

    fn check(&mut self, what: &str, name: &str, twice: bool) {
        let invalid = check_name(&format!("{what}'s name"), name).err().map(|invalid| invalid.to_string());
        let twice = twice.then(|| format!("the {what} {name:?} is registered twice: give each its own name"));
        self.mistake = self.mistake.take().or(invalid).or(twice);
    }
}
