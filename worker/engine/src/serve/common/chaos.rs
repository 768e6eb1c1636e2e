//! The one seam through which a supervisor's trial reaches the loops. They call it at named points, and outside a trial
//! it does nothing.

use std::{cell::Cell, convert::Infallible, rc::Rc, time::Duration};

use durable_core::{
    ambient,
    journal::Event,
    rules::{Settled, Verdict},
};
use durable_protocol::{Point, Trial, Up};
use durable_store::{SessionId, Taken};
use tokio::time::{sleep, timeout};

use super::{supervisor::Supervisor, watch::Watch};

/// How long other attempts have to reach the same point, so that one kill serves them all.
const GATHER: Duration = Duration::from_millis(250);

pub struct Chaos {
    supervisor: Rc<Supervisor>,
    watch: Watch,
    awaits_kill: Cell<bool>,
    /// How many attempts wait for that kill.
    at_point: Cell<usize>,
    cut: Cell<Option<Duration>>,
}

impl Chaos {
    pub(super) fn new(supervisor: Rc<Supervisor>, watch: Watch) -> Self {
        Self { supervisor, watch, awaits_kill: false.into(), at_point: 0.into(), cut: None.into() }
    }

    pub fn trial(&self) -> Option<Trial> {
        self.supervisor.setting(|settings| settings.trial)?
    }

    fn point(&self) -> Option<Point> {
        self.trial()?.point
    }

    pub fn ask_for_cut(&self, down: Duration) {
        self.cut.set(Some(down));
        self.watch.notify();
    }

    /// Returns when the session's connection is to be dropped, with how long it is to stay down.
    pub async fn while_connected(&self) -> Duration {
        self.watch.when(|| self.cut.take()).await
    }

    /// Whether the worker is about to be killed, and so takes no more.
    pub fn stops_intake(&self) -> bool {
        self.awaits_kill.get()
    }

    /// Whether each pass must replay from the start, and each attempt come from its queue, as after a crash.
    pub fn stops_caching(&self) -> bool {
        self.point().is_some()
    }

    /// From 0 to 1. Where waits are skipped, each that differs from the others costs a jump of its own.
    pub fn backoff_jitter(&self) -> f64 {
        if self.trial().is_some_and(|trial| trial.skips_timers) { 0.0 } else { ambient::fraction() }
    }

    pub fn after_sweep(&self, session: SessionId) {
        if self.trial().is_some() {
            self.supervisor.tell(Up::Swept { session: session.0 });
        }
    }

    /// Commits the verdict on an attempt with `settle`, and dies before or after that if this is the trial's point.
    /// `in_hand` counts the worker's attempts.
    pub async fn around_commit(
        &self,
        taken: &Taken,
        verdict: Verdict,
        settle: impl AsyncFn(Verdict) -> Settled,
        in_hand: impl Fn() -> usize,
    ) {
        let (Some(trial), Verdict::Append(outcome)) = (self.trial(), &verdict) else {
            settle(verdict).await;
            return;
        };
        let digest = digest(outcome);
        if trial.point == Some(Point::BeforeCommit) && taken.first_outcome.is_none() {
            self.awaits_kill.set(true);
            if settle(Verdict::Rehearsed { digest }).await == Settled::Done {
                self.at_point.update(|count| count + 1);
                self.watch.notify();
            }
            timeout(GATHER, self.watch.until(|| self.at_point.get() == in_hand())).await.ok();
            match self.die().await {}
        }
        if taken.delivery.failures + taken.delivery.interruptions > 0 {
            let differs = taken.first_outcome.is_some_and(|first| first != digest);
            self.supervisor.tell(Up::Repeated { activity: taken.name.clone(), differs });
        }
        if settle(verdict).await == Settled::Done && trial.point == Some(Point::AfterCommit) {
            match self.die().await {}
        }
    }

    /// The supervisor does the killing, since it can first tell the others that no message is to blame.
    async fn die(&self) -> Infallible {
        loop {
            self.supervisor.tell(Up::AtPoint);
            sleep(Duration::from_secs(1)).await;
        }
    }
}

/// The order of an object's keys makes no difference, and nor do the words of an error.
fn digest(outcome: &Event) -> i64 {
    let text = match outcome {
        Event::ActivityCompleted { result, .. } => {
            result.decode::<serde_json::Value>("result").map_or_else(|_| result.to_string(), |value| value.to_string())
        }
        _ => "a failure".into(),
    };
    crc32fast::hash(text.as_bytes()).into()
}
