//! The ways in which an attempt can fail.

use std::{error::Error, fmt, time::Duration};

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    contract::Never,
    journal::{FORMAT, Failure, Invalid, Json, Policy, kind},
};

/// Why an attempt failed. `?` on any error makes one that means "try again".
///
/// ```
/// # use std::time::Duration;
/// # use durable_core::ActivityError;
/// # struct Attempt; impl Attempt { fn idempotency_key(&self) -> &str { "" } }
/// # #[derive(serde::Serialize, serde::Deserialize)] struct Declined;
/// # async fn post(_: u64, _: &str) -> std::io::Result<u16> { Ok(200) }
/// async fn charge(attempt: Attempt, cents: u64) -> Result<(), ActivityError<Declined>> {
///     match post(cents, attempt.idempotency_key()).await? {
///         200 => Ok(()),
///         402 => Err(ActivityError::typed(Declined)),
///         429 => Err(ActivityError::retry_after(Duration::from_secs(30), "rate limited")),
///         400 => Err(ActivityError::fatal("the gateway cannot read the request")),
///         status => Err(format!("the gateway answered {status}").into()),
///     }
/// }
/// ```
#[derive(Debug)]
pub struct ActivityError<E = Never>(Cause<E>);

#[derive(Debug)]
enum Cause<E> {
    Typed(E),
    Other(Fault),
}

/// An attempt's failure, with any typed error already encoded as JSON.
#[derive(Clone, Debug)]
pub struct Fault {
    pub failure: Failure,
    /// The attempt's retry hint, which replaces the policy's backoff.
    pub delay: Option<Duration>,
    pub cost: Cost,
}

/// What a [`Fault`] costs its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    Attempt,
    /// The fault costs nothing, since the attempt never began and is not to blame for that.
    Nothing,
    /// The fault costs only time: the attempt ran, and what it waits for has not happened yet.
    Time,
    /// The run stalls, since no attempt can succeed until somebody has fixed the database or the code.
    Stall,
    /// The attempt's interpreter or keeper died, which counts the same as a worker's death.
    Interruption {
        blamed: bool,
        has_begun: bool,
    },
}

#[deny(missing_docs)]
impl<E> ActivityError<E> {
    /// Ends the activity with its own error type, which the workflow can [catch](crate::Call::catch).
    pub fn typed(error: E) -> Self {
        Self(Cause::Typed(error))
    }

    /// Ends the activity with a failure, however many attempts it has left.
    pub fn fatal(message: impl fmt::Display) -> Self {
        Self(Cause::Other(Fault::new(Failure::new(kind::ERROR, message))))
    }

    /// Repeats the attempt after `delay`, or after a second if that is longer. Such repeats do not count against the
    /// activity's attempts until its `retry_for` runs out, or for 24 hours if it has none. An activity that has
    /// `attempts(1)` or is at most once is not repeated.
    pub fn retry_after(delay: Duration, message: impl fmt::Display) -> Self {
        Self(Cause::Other(Fault { delay: Some(delay), ..Fault::new(Failure::new(kind::ERROR, message).retryable()) }))
    }
}

#[deny(missing_docs)]
impl<E: Serialize> ActivityError<E> {
    /// The failure that the workflow would get if this were the last attempt.
    pub fn into_failure(self) -> Failure {
        match self.0 {
            Cause::Typed(error) => Failure::typed(Json::send_untyped("typed error", &error, FORMAT)),
            Cause::Other(fault) => fault.failure,
        }
    }

    #[doc(hidden)]
    pub fn into_fault(self, format: i64) -> Fault
    where
        E: DeserializeOwned,
    {
        match self.0 {
            Cause::Typed(error) => Fault::new(Failure::typed(Json::send("typed error", &error, format))),
            Cause::Other(fault) => fault,
        }
    }
}

impl<E, T: Into<Box<dyn Error + Send + Sync>>> From<T> for ActivityError<E> {
    fn from(error: T) -> Self {
        Self(Cause::Other(Fault::new(Failure::describing(&*error.into()).retryable())))
    }
}

impl Fault {
    /// Makes the fault for a result that cannot be stored. One that is only too large stalls its run, since the work has
    /// been done, and the workflow must not take it to have failed.
    pub fn unsendable(invalid: Invalid) -> Self {
        let cost = if let Invalid::TooLarge(_) = invalid { Cost::Stall } else { Cost::Attempt };
        Self { cost, ..Self::new(Failure::invalid(invalid)) }
    }

    pub fn new(failure: Failure) -> Self {
        Self { failure, delay: None, cost: Cost::Attempt }
    }

    pub fn unstarted(why: impl fmt::Display) -> Self {
        Self { cost: Cost::Nothing, ..Self::new(Failure::new(kind::ERROR, why)) }
    }

    /// The wait before the attempt after `attempt`, if there is to be one.
    pub fn retry_delay(&self, policy: &Policy, attempt: u32, jitter: f64) -> Option<Duration> {
        let backoff = policy.retry_delay(attempt, jitter).filter(|_| self.failure.is_retryable())?;
        Some(self.delay.unwrap_or(backoff))
    }

    /// Whether the run stalls, if there is to be no further attempt.
    pub fn stalls(&self, policy: &Policy) -> bool {
        policy.stall_on_failure || policy.stall_when_exhausted && self.failure.is_retryable()
    }
}
