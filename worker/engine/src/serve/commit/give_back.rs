//! The verdicts for a message that cannot be dealt with now.

use std::time::Duration;

use durable_core::{
    ambient,
    journal::{Failure, kind},
    rules::{Completion, Delivery, Queue},
};
use durable_store::ClaimedMessage;

use crate::serve::common::Options;

const GIVE_BACK: Duration = Duration::from_millis(500);

/// The jitter parts two messages that keep being taken together.
pub(crate) fn give_back(message: &ClaimedMessage) -> Completion {
    Completion::GiveBack {
        delivery: message.delivery.clone(),
        delay: GIVE_BACK.mul_f64(1.0 + ambient::fraction() / 10.0),
    }
}

/// For a cause that may never pass.
pub(crate) fn give_back_counted(message: &ClaimedMessage, options: &Options, cause: &str) -> Completion {
    let give_backs = message.delivery.give_backs + 1;
    if give_backs < options.max_give_backs {
        return Completion::GiveBack {
            delivery: Delivery { give_backs, ..message.delivery.clone() },
            delay: GIVE_BACK,
        };
    }
    let what = if message.queue == Queue::Resume { "resume" } else { "message" };
    let text = format!("a {what} was given back {give_backs} times, because {cause}: mend that, and run durable retry");
    Completion::Stall(Failure::new(kind::GIVE_BACKS, text))
}

/// For a message whose interpreter has ended under it. This is what a sweep does after a worker's death.
/// It has no `poison_at` if it is not to blame.
pub(crate) fn after_death(mut delivery: Delivery, cause: Failure, poison_at: Option<u32>) -> Completion {
    delivery.interrupt(poison_at);
    delivery.last_error = poison_at.map(|_| cause).or(delivery.last_error);
    Completion::GiveBack { delivery, delay: Duration::ZERO }
}
