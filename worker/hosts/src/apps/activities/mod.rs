//! Runs an app's activities for the engine. Each attempt is sent to an interpreter, which may run many at once.
//!
//! An attempt that fails or is stopped is over only when everything that it started has ended. An undo can then safely
//! follow the attempt.

mod multiplexer;
mod requests;

use std::{
    convert::Infallible,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use durable_core::{
    activity::{Cost, Fault},
    journal::{Failure, Json, kind},
    registry::{Function, Launch, Problem, Risk},
    timings,
};
use futures_util::FutureExt;
use tokio::{sync::Notify, time::sleep};

use self::multiplexer::{AttemptGuard, End};
use super::pool::{InterpreterReservation, Pool, Tenant};

pub(super) use self::multiplexer::Multiplexer;

/// How often an ending attempt checks whether its processes, or the other attempts in its interpreter, have ended.
const LOOK_AGAIN: Duration = Duration::from_millis(20);

pub(super) fn function(name: &str, pool: Arc<Pool<Multiplexer>>) -> Function {
    let (name, runtime) = (Arc::<str>::from(name), pool.runtime.handle.clone());
    let own = Tenant::Activity(name.clone());
    Function::elsewhere(
        move |risk: Risk| {
            let tenant = match risk {
                Risk { is_poison: true, .. } => Tenant::Alone,
                Risk { at_most_once: true, .. } => own.clone(),
                _ => Tenant::Shared,
            };
            pool.clone().reservation(tenant).map(|reservation| Box::new(reservation) as _).boxed()
        },
        move |mut launch| {
            let reservation = launch
                .reservation
                .take()
                .and_then(|reservation| reservation.downcast().ok())
                .expect("it was given a reservation");
            let attempt = Attempt { name: name.clone(), launch, reservation: *reservation, has_failed: Notify::new() };
            // The attempt gets its own task, which sees it through to its end even if the engine drops this future.
            let attempt = runtime.spawn(attempt.run());
            async move { attempt.await.unwrap_or_else(|_| Err(interrupted(Failure::no_interpreter(), false, true))) }
        },
    )
}

struct Attempt {
    name: Arc<str>,
    launch: Launch,
    reservation: InterpreterReservation<Multiplexer>,
    has_failed: Notify,
}

impl Attempt {
    async fn run(self) -> Result<Json, Fault> {
        self.launch.check_wanted()?;
        let (began, interpreter) = (Instant::now(), &self.reservation.interpreter);
        let author = interpreter.transport.has_one_slot().then_some(&interpreter.process.author);
        if let Some(author) = author {
            author.set(&self.launch.attempt_state);
        }
        let (offer, end) = interpreter.transport.offer(&self.name, &self.launch).ok_or_else(not_begun)?;
        let outcome = tokio::select! {
            biased;
            outcome = async { self.conclude(end.await.unwrap_or(End::NotBegun), began).await } => outcome,
            never = self.enforce_end(&offer) => match never {},
        };
        if let Some(author) = author {
            author.finish().await;
        }
        if self.reservation.recycle_if_large() {
            self.report(Problem::Leaks, "left its interpreter above max_memory, so that is being replaced");
        }
        outcome
    }

    /// Returns the attempt's outcome. Unless the attempt has succeeded, this first waits until nothing that the attempt
    /// started can have an effect.
    async fn conclude(&self, end: End, began: Instant) -> Result<Json, Fault> {
        let (process, attempt_state) = (&self.reservation.interpreter.process, &self.launch.attempt_state);
        match end {
            End::NotBegun => Err(not_begun()),
            End::Returned { outcome: Ok(result), lingering: None } if attempt_state.holds() => Ok(result),
            End::Returned { outcome, lingering } => {
                attempt_state.has_returned.store(true, Relaxed);
                self.has_failed.notify_one();
                if let Some(over) = lingering {
                    over.await.ok();
                }
                while process.has_strays(began, self.reservation.interpreter.transport.has_one_slot()) {
                    sleep(LOOK_AGAIN).await;
                }
                if !self.reservation.interpreter.transport.is_open() || !process.is_alive() {
                    process.gone().await;
                }
                outcome
            }
            End::Died { has_begun, was_alone } => {
                let ending = process.ended().await;
                process.gone().await;
                // Merely reading an attempt's input can kill an interpreter, so an attempt that was alone in the
                // interpreter is blamed even if it had not begun.
                let blamed = ending.blamed && (has_begun || was_alone);
                if !has_begun && !blamed {
                    return Err(not_begun());
                }
                if blamed && self.launch.risk.is_poison {
                    self.report(Problem::Crashes, &format!("keeps killing its interpreter. The last {}", ending.how));
                }
                let cause = Failure::new(kind::DEATHS, format_args!("the interpreter {}", ending.how));
                Err(interrupted(cause, blamed, has_begun))
            }
        }
    }

    /// Tells the interpreter to stop the attempt, once the attempt has failed or the engine has stopped it. If the
    /// attempt still does not end, this kills the interpreter as soon as that harms no other attempt.
    async fn enforce_end(&self, offer: &AttemptGuard<'_>) -> Infallible {
        let (interpreter, mut held) = (&self.reservation.interpreter, self.launch.attempt_state.held.clone());
        let what = tokio::select! {
            _ = held.wait_for(|held| !held).map(drop) => "was told to stop",
            () = self.has_failed.notified() => "has failed",
        };
        offer.stop();
        sleep(timings::STOP_GRACE).await;
        self.reservation.retire();
        let remedy = "Its interpreter is killed once no other attempt needs it";
        let problem = format!("{what}, and it or something that began with it is still running. {remedy}");
        loop {
            self.report(Problem::WillNotStop, &problem);
            if !interpreter.transport.has_healthy_attempts() {
                break;
            }
            sleep(LOOK_AGAIN).await;
        }
        interpreter.process.kill("was killed, since an attempt would not stop".into(), false);
        std::future::pending().await
    }

    fn report(&self, problem: Problem, what: &str) {
        let (bad_runs, run) = (&self.reservation.pool.runtime.bad_runs, &self.launch.attempt_state.run_id);
        bad_runs.note(run, problem, format_args!("an attempt of {} {what}", self.name));
    }
}

fn not_begun() -> Fault {
    Fault::unstarted("its interpreter did not begin it")
}

fn interrupted(cause: Failure, blamed: bool, has_begun: bool) -> Fault {
    Fault { cost: Cost::Interruption { blamed, has_begun }, ..Fault::new(cause) }
}
