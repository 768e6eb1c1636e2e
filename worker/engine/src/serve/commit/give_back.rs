//! The verdicts for a message that cannot be dealt with now.

use std::time::Duration;

use durable_core::{
    ambient,
    journal::{Failure, kind},
    rules::{Delivery, Queue, Verdict},
};
use durable_store::Taken;

use crate::serve::common::Options;

const GIVE_BACK: Duration = Duration::from_millis(500);

/// The jitter parts two messages that keep being taken together.
pub(crate) fn give_back(taken: &Taken) -> Verdict {
    Verdict::GiveBack { delivery: taken.delivery.clone(), delay: GIVE_BACK.mul_f64(1.0 + ambient::fraction() / 10.0) }
}

/// For a cause that may never pass.
pub(crate) fn give_back_counted(taken: &Taken, options: &Options, cause: &str) -> Verdict {
    let give_backs = taken.delivery.give_backs + 1;
    if give_backs < options.max_give_backs {
        return Verdict::GiveBack { delivery: Delivery { give_backs, ..taken.delivery.clone() }, delay: GIVE_BACK };
    }
    let what = if taken.queue == Queue::Resume { "resume" } else { "message" };
    let message =
        format!("a {what} was given back {give_backs} times, because {cause}: mend that, and run durable retry");
    Verdict::Stall(Failure::new(kind::GIVE_BACKS, message))
}

/// For a message whose interpreter has ended under it. This is what a sweep does after a worker's death.
/// It has no `suspect_at` if it is not to blame.
pub(crate) fn after_death(mut delivery: Delivery, cause: Failure, suspect_at: Option<u32>) -> Verdict {
    delivery.interrupt(suspect_at);
    delivery.last_error = suspect_at.map(|_| cause).or(delivery.last_error);
    Verdict::GiveBack { delivery, delay: Duration::ZERO }
}
