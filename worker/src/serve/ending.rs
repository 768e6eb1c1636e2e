//! How serving ends. However it does, the attempts stop before the session goes, and with it their claims.

use std::{convert::Infallible, time::Duration};

use durable_protocol::Role;
use tokio::time::timeout;

use super::{Outcome, Reason, Stopped, wake, worker::Worker};
use crate::error::Error;

/// Longer than a command's grace.
const LET_ATTEMPTS_STOP: Duration = Duration::from_secs(4);
const LAST_COMMITS: Duration = Duration::from_secs(1);
const LAST_SWEEP: Duration = Duration::from_millis(500);

/// `exit` ends the process, which is the only way to stop an attempt that blocks its thread.
pub(super) async fn run(worker: &Worker, takers: impl Future, exit: impl AsyncFn(Outcome) -> Infallible) -> Outcome {
    let ended: Result<Reason, Error> = tokio::select! {
        reason = drain(worker, takers) => Ok(reason),
        error = worker.when(|| worker.fatal.get().cloned()) => Err(error),
        error = worker.replayer.watch(worker.options.hang_timeout), if worker.options.serves(Role::Journal) => Err(error),
    };
    let outcome = || ended.clone().map(|reason| Stopped { reason, processed: worker.processed.get() });
    worker.halted.set(true);
    worker.hands.stop_all();
    let stopped = || worker.until(|| !worker.hands.any_begun());
    if timeout(LET_ATTEMPTS_STOP, stopped()).await.is_err() && worker.process.is_some() {
        exit(outcome()).await;
    }
    stopped().await;
    timeout(LAST_COMMITS, worker.until(|| worker.hands.held(Role::Activity) == 0 || !worker.lease_holds())).await.ok();
    // After an error the session is left to be swept, which counts a death against the pass that may be to blame.
    if ended.is_ok() {
        close(worker).await;
    }
    outcome()
}

/// Waits to be told to stop, and then for the messages in hand.
async fn drain(worker: &Worker, takers: impl Future) -> Reason {
    let finished = async {
        takers.await;
        // This worker may have been the one that was waiting for something to fall due.
        Role::ALL.into_iter().filter(|&role| worker.options.serves(role)).for_each(|role| wake::ring(worker, role));
        worker.until(|| worker.hands.is_empty()).await;
    };
    let excused = async {
        worker.when(|| worker.draining.get()).await;
        if let Some(session) = worker.last_session.get() {
            worker.store.mark_draining(session).await.ok();
        }
        // Cut off for longer than its lease, a worker has nothing left that it could finish.
        worker.until(|| !worker.lease_holds()).await;
    };
    tokio::select! {
        () = finished => {}
        () = excused => {}
    }
    worker.draining.get().unwrap_or(Reason::Asked)
}

async fn close(worker: &Worker) {
    // Only those who have heard of a kill know that no message is to blame, and this may be the last of them.
    timeout(LAST_SWEEP, worker.until(|| worker.news.is_empty())).await.ok();
    wake::flush(worker).await;
    // If this fails, the lock is freed as the process ends and the session is swept.
    if let Some(session) = worker.session.get() {
        worker.store.close_session(session).await.ok();
    }
}
