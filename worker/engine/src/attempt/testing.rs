//! A context for calling one activity's function directly.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use durable_core::{
    activity::{AttemptState, Lease},
    error::Error,
    journal::{Blob, RunKey, Step},
    testing::parse,
};
use serde::de::DeserializeOwned;
use tokio::{sync::watch, time::Instant};

use super::memory_blobs::MemoryBlobs;
use crate::attempt::Attempt;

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
#[deny(missing_docs)]
pub struct TestAttempt<S = ()> {
    state: Arc<S>,
    key: RunKey,
    blobs: Arc<MemoryBlobs>,
    latest: Option<(Arc<AttemptState>, watch::Sender<bool>)>,
}

#[deny(missing_docs)]
impl<S> TestAttempt<S> {
    /// Creates a step whose attempts get `state` from [`Attempt::state`].
    pub fn new(state: S) -> Self {
        Self { state: Arc::new(state), key: RunKey::generate(), blobs: Arc::default(), latest: None }
    }

    /// Returns the next attempt. It has the next number, the same idempotency key, and the previous attempt's last
    /// checkpoint.
    pub fn attempt(&mut self) -> Attempt<S> {
        self.lose_claim();
        let (before, held) = (self.latest.as_ref().map(|(attempt_state, _)| attempt_state), watch::Sender::new(true));
        let attempt_state = Arc::new(AttemptState {
            run_id: "test".into(),
            step: (self.key, Step::FIRST),
            format: durable_core::journal::FORMAT,
            number: before.map_or(1, |attempt_state| attempt_state.number + 1),
            interruptions: 0,
            is_last_chance: false,
            idempotency_key: self.key.idempotency_key(Step::FIRST),
            trace: String::new(),
            held: held.subscribe(),
            lease: Lease::default(),
            progress: Mutex::new((Instant::now(), before.and_then(|attempt_state| attempt_state.progress().1.clone()))),
            has_returned: false.into(),
            checkpoints: None,
            log: Default::default(),
            progress_update: Default::default(),
            blobs: self.blobs.clone(),
            writes: Default::default(),
            #[cfg(feature = "simulation")]
            claim: None,
        });
        self.latest = Some((attempt_state.clone(), held));
        Attempt { attempt_state, state: self.state.clone() }
    }

    /// The items that the latest attempt has [streamed](Attempt::stream).
    pub fn streamed<T: DeserializeOwned>(&self) -> Vec<T> {
        self.latest
            .iter()
            .flat_map(|(attempt_state, _)| {
                Vec::from_iter(attempt_state.progress_update.borrow().items().iter().map(|it| parse(it)))
            })
            .collect()
    }

    /// The progress that the latest attempt last [set](Attempt::set_progress).
    pub fn progress<T: DeserializeOwned>(&self) -> Option<T> {
        self.latest.as_ref()?.0.progress_update.borrow().progress.as_deref().map(parse)
    }

    /// Stores a blob for the attempts to read. It is kept in memory, as are the blobs that the attempts store.
    pub fn put_blob(&self, bytes: impl Into<Vec<u8>>) -> Blob {
        self.blobs.add(bytes.into())
    }

    /// Returns the bytes of a blob that the test or an attempt has stored.
    pub fn read_blob(&self, blob: &Blob) -> Result<Vec<u8>, Error> {
        self.blobs.get(blob)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_attempt_under_test_streams_and_has_blobs() {
        let mut step = TestAttempt::new(());
        let (attempt, mut read) = (step.attempt(), Vec::new());
        attempt.read_blob(&step.put_blob("in"), &mut read).await.unwrap();
        for _ in 0..100 {
            attempt.stream(&"x".repeat(1000)).await.unwrap();
        }
        attempt.set_progress(&read).unwrap();
        assert_eq!((step.streamed::<String>().len(), step.progress()), (100, Some(read)));
        assert_eq!(step.read_blob(&attempt.put_blob(&b"out"[..]).await.unwrap()).unwrap(), b"out");
        step.lose_claim();
        assert!(attempt.stream("late").await.is_err());
    }

    #[test]
    fn test_attempts_share_a_key_and_can_lose_their_claims() {
        let mut step = TestAttempt::new(());
        let (first, second) = (step.attempt(), step.attempt());
        assert_eq!((first.idempotency_key(), first.holds(), second.number()), (second.idempotency_key(), false, 2));
        assert!(second.holds());
        step.lose_claim();
        assert!(!second.holds());
    }
}
