//! Builds the completions for a message that cannot be handled now.

use std::time::Duration;

use durable_core::{
    ambient,
    journal::{Failure, kind},
    rules::{Completion, Delivery, Queue},
};
use durable_store::ClaimedMessage;

use crate::serve::common::Options;

const GIVE_BACK: Duration = Duration::from_millis(500);

/// Returns a message to its queue, with a delay. The jitter separates two messages that keep being claimed together.
pub(crate) fn give_back(message: &ClaimedMessage) -> Completion {
    Completion::GiveBack {
        delivery: message.delivery.clone(),
        delay: GIVE_BACK.mul_f64(1.0 + ambient::fraction() / 10.0),
    }
}

/// Gives a message back for a cause that may be permanent. After `max_give_backs` times, its run stalls instead.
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

/// Gives back a message whose interpreter has died, as reaping does after a worker's death. `poison_at` is the number
/// of deaths that makes it a poison message, or `None` if it is not to blame.
pub(crate) fn after_death(mut delivery: Delivery, cause: Failure, poison_at: Option<u32>) -> Completion {
    delivery.interrupt(poison_at);
    delivery.last_error = poison_at.map(|_| cause).or(delivery.last_error);
    Completion::GiveBack { delivery, delay: Duration::ZERO }
}
