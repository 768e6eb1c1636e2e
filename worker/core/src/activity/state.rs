//! The state that an attempt shares with its worker, whichever language the attempt runs in.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicBool};

use tokio::{
    sync::{mpsc, oneshot, watch},
    time::Instant,
};

use super::{Blobs, Lease, Writes};
use crate::{
    error::Error,
    journal::{Invalid, Json, ProgressUpdate, RunKey, Step},
};

/// A request to store a checkpoint, and where to say that it is stored.
pub type Checkpoint = (Json, oneshot::Sender<()>);

pub struct Core {
    pub run_id: Arc<str>,
    /// Its run, and its step as the workflow knows it.
    pub step: (RunKey, Step),
    /// Its run's.
    pub format: i64,
    pub number: u32,
    pub interruptions: u32,
    pub idempotency_key: String,
    pub trace: String,
    pub held: watch::Receiver<bool>,
    pub lease: Lease,
    /// The last heartbeat, and the last checkpoint.
    pub progress: Mutex<(Instant, Option<Json>)>,
    /// Its function has ended, and only what that started is still running. Its timeouts then apply no more.
    pub has_returned: AtomicBool,
    /// `None` keeps checkpoints in memory only, for tests.
    pub checkpoints: Option<mpsc::Sender<Checkpoint>>,
    /// Those that its worker has not taken yet.
    pub progress_update: watch::Sender<ProgressUpdate>,
    pub blobs: Arc<dyn Blobs>,
    pub writes: Writes,
    /// Its run, its step and the token of its take, by which a simulation tells attempts apart.
    #[cfg(feature = "simulation")]
    pub claim: Option<(RunKey, Step, i64)>,
}

impl Core {
    pub fn holds(&self) -> bool {
        *self.held.borrow() && self.lease.holds()
    }

    pub fn progress(&self) -> MutexGuard<'_, (Instant, Option<Json>)> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn heartbeat(&self) {
        self.progress().0 = Instant::now();
    }

    pub async fn store_checkpoint(self: Arc<Self>, value: Result<Json, Invalid>) -> Result<(), Error> {
        let (value, (stored, confirmed)) = (value?, oneshot::channel());
        self.heartbeat();
        if let Some(checkpoints) = &self.checkpoints
            && (checkpoints.send((value.clone(), stored)).await.is_err() || confirmed.await.is_err())
        {
            return Err(Error::Conflict("the checkpoint was not stored: this attempt no longer holds its step".into()));
        }
        *self.progress() = (Instant::now(), Some(value));
        Ok(())
    }
}
