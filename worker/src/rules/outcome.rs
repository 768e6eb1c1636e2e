//! What becomes of a message once its attempt has ended. This is pure, but for its log lines.

use std::time::Duration;

use super::{message::Delivery, verdict::Verdict};
use crate::{
    activity::{Cost, Fault},
    journal::{Event, Failure, Json, Policy, Step, kind},
};

/// An attempt that says "not yet" is never repeated sooner, since nothing else bounds how often it is.
const SHORTEST_POLL: Duration = Duration::from_millis(100);

/// An attempt that has ended.
pub(crate) struct Attempted<'a> {
    pub step: Step,
    pub name: &'a str,
    pub policy: &'a Policy,
    pub delivery: &'a Delivery,
    pub took: Option<Duration>,
    /// Of its `retry_for`.
    pub time_left: Option<Duration>,
    /// From 0 to 1.
    pub jitter: f64,
}

/// An attempt that will be followed by another leaves no event, so a journal does not grow with retries.
pub(crate) fn verdict_on(attempted: Attempted<'_>, outcome: Result<Json, Fault>) -> Verdict {
    let Attempted { step, name, policy, delivery, took, time_left, jitter } = attempted;
    let (attempt, interruptions, took_ms) =
        (delivery.failures + 1, delivery.interruptions, took.map(|took| took.as_millis() as i64));
    let (in_time, has_time) =
        (|delay: Duration| delay.min(time_left.unwrap_or(delay)), time_left != Some(Duration::ZERO));
    let unready =
        |kind, why| Fault::new(Failure::new(kind, format_args!("it said \"not yet\", and {why}")).retryable());
    let fault = match outcome {
        Ok(result) => {
            return Verdict::Append(Event::ActivityCompleted { step, result, attempt, interruptions, took_ms });
        }
        Err(fault) if fault.cost == Cost::Stall => return Verdict::Stall(fault.failure),
        Err(fault) if fault.cost == Cost::Time && policy.at_most_once => {
            unready(kind::ERROR, "at_most_once allows no second attempt: ask in a step of its own")
        }
        Err(fault) if fault.cost == Cost::Time && !has_time => unready(kind::TIMEOUT, "its retry_for has run out"),
        Err(Fault { cost: Cost::Time, delay, .. }) => {
            let delay = in_time(delay.unwrap_or(policy.first_backoff()).max(SHORTEST_POLL));
            tracing::debug!("the attempt said \"not yet\", and is repeated in {delay:?}");
            // Being given back marks it as attempted, so that it can be undone.
            let delivery = Delivery { give_backs: delivery.give_backs.max(1), last_error: None, ..delivery.clone() };
            return Verdict::GiveBack { delivery, delay };
        }
        Err(fault) => fault,
    };
    let failure = fault.failure.clone();
    match fault.retry_delay(policy, attempt, jitter).map(in_time).filter(|_| has_time) {
        Some(delay) => {
            tracing::warn!("the attempt failed, and the next is in {delay:?}: {:?}", failure.to_string());
            Verdict::GiveBack {
                delivery: Delivery { failures: attempt, last_error: Some(failure), ..delivery.clone() },
                delay,
            }
        }
        None if fault.stalls(policy) => Verdict::Stall(failure.exhausted(name)),
        None => Verdict::Append(Event::ActivityFailed {
            step,
            error: failure,
            attempt: Some(attempt),
            interruptions,
            took_ms,
            unattempted: false,
        }),
    }
}
