//! A context for calling one activity's function directly.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use tokio::{sync::watch, time::Instant};

use crate::{
    activity::{Attempt, Core, Lease},
    journal::{RunKey, Step},
};

/// Makes the attempts of one step, for a test to call an activity's function with.
///
/// ```
/// # use durable_worker::{ActivityError, Attempt, testing::TestAttempt};
/// fn count(attempt: Attempt<u32>, (): ()) -> Result<u32, ActivityError> {
///     let next = attempt.last_checkpoint()?.unwrap_or(*attempt.state()) + 1;
///     attempt.blocking_checkpoint(&next)?;
///     Ok(next)
/// }
///
/// let mut step = TestAttempt::new(10);
/// assert_eq!(count(step.attempt(), ()).unwrap(), 11);
/// assert_eq!(count(step.attempt(), ()).unwrap(), 12);
/// ```
pub struct TestAttempt<S = ()> {
    state: Arc<S>,
    key: RunKey,
    latest: Option<(Arc<Core>, watch::Sender<bool>)>,
}

impl<S> TestAttempt<S> {
    /// `state` is what [`Attempt::state`] gives.
    pub fn new(state: S) -> Self {
        Self { state: Arc::new(state), key: RunKey::generate(), latest: None }
    }

    /// The next attempt. It has the next number, the same idempotency key, and the last checkpoint of the one before.
    pub fn attempt(&mut self) -> Attempt<S> {
        self.lose_claim();
        let (before, held) = (self.latest.as_ref().map(|(core, _)| core), watch::Sender::new(true));
        let core = Arc::new(Core {
            run_id: "test".into(),
            number: before.map_or(1, |core| core.number + 1),
            interruptions: 0,
            idempotency_key: self.key.idempotency_key(Step::FIRST),
            trace: String::new(),
            held: held.subscribe(),
            lease: Lease::default(),
            progress: Mutex::new((Instant::now(), before.and_then(|core| core.progress().1.clone()))),
            checkpoints: None,
            #[cfg(test)]
            claim: None,
        });
        self.latest = Some((core.clone(), held));
        Attempt { core, state: self.state.clone() }
    }

    /// Makes [`Attempt::holds`] turn false in the latest attempt, as a cancel or a lost connection would.
    pub fn lose_claim(&self) {
        if let Some((_, held)) = &self.latest {
            held.send_replace(false);
        }
    }
}

impl<S> fmt::Debug for TestAttempt<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestAttempt").finish_non_exhaustive()
    }
}
