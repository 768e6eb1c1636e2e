//! Turns a typed Rust function into one that takes and gives JSON.

use std::sync::Arc;

use durable_core::{
    activity::{ActivityError, Fault},
    journal::{Failure, Json},
    registry::{Function, Launch, Runs},
};
use serde::{Serialize, de::DeserializeOwned};

use super::{Attempt, block_on};

pub fn async_function<S, I, O, E, F>(function: impl Fn(Attempt<S>, I) -> F + Send + Sync + 'static) -> Function
where
    S: Send + Sync + 'static,
    I: Serialize + DeserializeOwned,
    O: Serialize + DeserializeOwned,
    E: Serialize + DeserializeOwned,
    F: Future<Output = Result<O, ActivityError<E>>> + Send,
{
    let function = Arc::new(function);
    taking::<I>(Runs::AsTask(Box::new(move |launch| {
        let function = function.clone();
        Box::pin(async move {
            let (attempt_state, state) = (launch.attempt_state.clone(), launch.state.clone());
            let running = open(launch).map(|(attempt, input)| function(attempt, input))?;
            let result = close(running.await, attempt_state.format)?;
            attempt_state.confirm_writes(&*state).await.map(|()| result)
        })
    })))
}

pub fn blocking_function<S, I, O, E>(
    function: impl Fn(Attempt<S>, I) -> Result<O, ActivityError<E>> + Send + Sync + 'static,
) -> Function
where
    S: Send + Sync + 'static,
    I: Serialize + DeserializeOwned,
    O: Serialize + DeserializeOwned,
    E: Serialize + DeserializeOwned,
{
    taking::<I>(Runs::OnThread(Arc::new(move |launch| {
        let (attempt_state, state) = (launch.attempt_state.clone(), launch.state.clone());
        let (attempt, input) = open(launch)?;
        let result = close(function(attempt, input), attempt_state.format)?;
        block_on(attempt_state.confirm_writes(&*state)).map(|()| result)
    })))
}

fn taking<I: Serialize + DeserializeOwned>(runs: Runs) -> Function {
    Function::new(runs).checking_inputs(|input, format| {
        input.receive::<I>("activity's input", format).map(|_| String::new()).map_err(Failure::invalid)
    })
}

fn open<S: Send + Sync + 'static, I: Serialize + DeserializeOwned>(launch: Launch) -> Result<(Attempt<S>, I), Fault> {
    let input = launch.input.receive("activity's input", launch.attempt_state.format);
    let input = input.map_err(|invalid| Fault::new(Failure::invalid(invalid)))?;
    launch.check_wanted()?;
    let state = launch.state.downcast().expect("an app's activities take the app's state");
    Ok((Attempt { attempt_state: launch.attempt_state, state }, input))
}

/// Encodes the function's outcome. A result that cannot be encoded is not retried, since the activity has already had
/// its effect.
fn close<O, E>(outcome: Result<O, ActivityError<E>>, format: i64) -> Result<Json, Fault>
where
    O: Serialize + DeserializeOwned,
    E: Serialize + DeserializeOwned,
{
    let result = outcome.map_err(|error| error.into_fault(format))?;
    Json::send("activity's result", &result, format).map_err(Fault::unsendable)
}
