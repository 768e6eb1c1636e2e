//! The hooks through which a supervisor's chaos test reaches the worker's loops. The loops call them at named points,
//! and outside a chaos test they do nothing.

use std::{cell::Cell, convert::Infallible, rc::Rc, time::Duration};

use durable_core::{
    ambient,
    journal::Event,
    rules::{CommitOutcome, Completion},
};
use durable_protocol::{ChaosTest, Point, Up};
use durable_store::{ClaimedMessage, SessionId};
use tokio::time::{sleep, timeout};

use super::{supervisor::Supervisor, watch::Watch};

/// How long other attempts have to reach the same point, so that one kill serves them all.
const GATHER: Duration = Duration::from_millis(250);

pub struct Chaos {
    supervisor: Rc<Supervisor>,
    watch: Watch,
    awaits_kill: Cell<bool>,
    /// How many attempts have reached the test's point, and wait for the kill.
    at_point: Cell<usize>,
    cut: Cell<Option<Duration>>,
}

impl Chaos {
    pub(super) fn new(supervisor: Rc<Supervisor>, watch: Watch) -> Self {
        Self { supervisor, watch, awaits_kill: false.into(), at_point: 0.into(), cut: None.into() }
    }

    pub fn chaos_test(&self) -> Option<ChaosTest> {
        self.supervisor.setting(|settings| settings.chaos_test)?
    }

    fn point(&self) -> Option<Point> {
        self.chaos_test()?.point
    }

    pub fn ask_for_cut(&self, down: Duration) {
        self.cut.set(Some(down));
        self.watch.notify();
    }

    /// Waits until the supervisor asks for the session's connection to be dropped, and returns how long it must stay
    /// down.
    pub async fn while_connected(&self) -> Duration {
        self.watch.when(|| self.cut.take()).await
    }

    /// Whether the worker is about to be killed, and so claims no more messages.
    pub fn stops_intake(&self) -> bool {
        self.awaits_kill.get()
    }

    /// Whether each pass must replay from the start, and each attempt come from its queue, as after a crash.
    pub fn stops_caching(&self) -> bool {
        self.point().is_some()
    }

    /// Returns the jitter for a retry's delay, from 0 to 1. It is 0 when timers are skipped, since each distinct due
    /// time would need a skip of its own.
    pub fn backoff_jitter(&self) -> f64 {
        if self.chaos_test().is_some_and(|chaos_test| chaos_test.skips_timers) { 0.0 } else { ambient::fraction() }
    }

    pub fn after_reap(&self, session: SessionId) {
        if self.chaos_test().is_some() {
            self.supervisor.tell(Up::Reaped { session: session.0 });
        }
    }

    /// Commits an attempt's completion with `complete`. The worker is killed before or after the commit if that is the
    /// chaos test's point. `in_flight` counts the worker's attempts.
    pub async fn around_commit(
        &self,
        message: &ClaimedMessage,
        completion: Completion,
        complete: impl AsyncFn(Completion) -> CommitOutcome,
        in_flight: impl Fn() -> usize,
    ) {
        let (Some(chaos_test), Completion::Append(outcome)) = (self.chaos_test(), &completion) else {
            complete(completion).await;
            return;
        };
        let digest = digest(outcome);
        if chaos_test.point == Some(Point::BeforeCommit) && message.first_outcome.is_none() {
            self.awaits_kill.set(true);
            if complete(Completion::FirstOutcome { digest }).await == CommitOutcome::Done {
                self.at_point.update(|count| count + 1);
                self.watch.notify();
            }
            timeout(GATHER, self.watch.until(|| self.at_point.get() == in_flight())).await.ok();
            match self.die().await {}
        }
        if message.delivery.failures + message.delivery.interruptions > 0 {
            let differs = message.first_outcome.is_some_and(|first| first != digest);
            self.supervisor.tell(Up::Repeated { activity: message.name.clone(), differs });
        }
        if complete(completion).await == CommitOutcome::Done && chaos_test.point == Some(Point::AfterCommit) {
            match self.die().await {}
        }
    }

    /// Asks to be killed. The supervisor does the killing, since it can first tell the other workers that no message is
    /// to blame.
    async fn die(&self) -> Infallible {
        loop {
            self.supervisor.tell(Up::AtPoint);
            sleep(Duration::from_secs(1)).await;
        }
    }
}

/// Returns a checksum of an outcome. It ignores the order of an object's keys, and the text of an error.
fn digest(outcome: &Event) -> i64 {
    let text = match outcome {
        Event::ActivityCompleted { result, .. } => {
            result.decode::<serde_json::Value>("result").map_or_else(|_| result.to_string(), |value| value.to_string())
        }
        _ => "a failure".into(),
    };
    crc32fast::hash(text.as_bytes()).into()
}
