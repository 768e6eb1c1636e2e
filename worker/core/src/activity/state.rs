//! The state that an attempt shares with its worker, whichever language the attempt runs in.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicBool};

use tokio::{
    sync::{mpsc, oneshot, watch},
    time::Instant,
};

use super::{Blobs, Lease, Writes};
use crate::{
    ambient,
    error::Error,
    journal::{Invalid, Json, Log, ProgressUpdate, RunKey, Step, Timestamp, millis},
};

/// A checkpoint to store, and the channel that confirms when it is stored.
pub type Checkpoint = (Json, oneshot::Sender<()>);

/// One running attempt, as both its code and its worker see it.
pub struct AttemptState {
    pub run_id: Arc<str>,
    /// The attempt's run, and its step's number as the workflow knows it.
    pub step: (RunKey, Step),
    /// The format of the attempt's run.
    pub format: i64,
    pub number: u32,
    pub interruptions: u32,
    /// Whether workers have died with the step, and one more such death would fail it.
    pub is_last_chance: bool,
    pub idempotency_key: String,
    pub trace: String,
    pub held: watch::Receiver<bool>,
    pub lease: Lease,
    /// The last heartbeat, and the last checkpoint.
    pub progress: Mutex<(Instant, Option<Json>)>,
    /// Whether the activity's function has returned, and only work that it started is still running. The attempt's
    /// timeouts then no longer apply.
    pub has_returned: AtomicBool,
    /// The channel that takes checkpoints to the worker. In a test it is `None`, and checkpoints stay in memory.
    pub checkpoints: Option<mpsc::Sender<Checkpoint>>,
    /// The progress and the stream's items that the worker has not collected yet.
    pub progress_update: watch::Sender<ProgressUpdate>,
    /// The lines of the log that the worker has not collected yet.
    pub log: watch::Sender<Log>,
    pub blobs: Arc<dyn Blobs>,
    pub writes: Writes,
    /// The attempt's run, step and claim token, by which a simulation tells attempts apart.
    #[cfg(feature = "simulation")]
    pub claim: Option<(RunKey, Step, i64)>,
}

impl AttemptState {
    pub fn holds(&self) -> bool {
        *self.held.borrow() && self.lease.holds()
    }

    pub fn progress(&self) -> MutexGuard<'_, (Instant, Option<Json>)> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn heartbeat(&self) {
        self.progress().0 = Instant::now();
    }

    /// Adds a line that [`Log::lines_of`] has given to the run's log.
    pub fn log(&self, line: String) {
        self.log.send_modify(|log| log.push(Timestamp(millis(ambient::time_of_day())), line));
    }

    pub async fn store_checkpoint(self: Arc<Self>, value: Result<Json, Invalid>) -> Result<(), Error> {
        let (value, (stored, confirmed)) = (value?.for_row("checkpoint")?, oneshot::channel());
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
