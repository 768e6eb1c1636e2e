//! How serving ends. However it does, the attempts stop before the session goes, and with it their claims.

use std::{convert::Infallible, future::pending, time::Duration};

use durable_core::{error::Error, timings};
use durable_protocol::Role;
use tokio::time::timeout;

use super::{Outcome, Parts, Reason, Stopped};

const LAST_COMMITS: Duration = Duration::from_secs(1);
const LAST_REAP: Duration = Duration::from_millis(500);

/// Takes messages until the end. `exit` ends the process, which is the only way to stop an attempt that blocks its thread.
pub(super) async fn claim_until_the_end(parts: &Parts, exit: impl AsyncFn(Outcome) -> Infallible) -> Outcome {
    let Parts { worker, session, handlers, .. } = parts;
    let mut stuck = None;
    // A pass that only carried a run on holds no message, so the attempts beside it can finish.
    let hung = async {
        let error = handlers.hung().await;
        if worker.options.serves(Role::Journal) {
            return error;
        }
        tracing::error!("{error}; this worker will end once its attempts have");
        stuck = Some(error);
        worker.drain(Reason::Asked);
        pending().await
    };
    let ended: Result<Reason, Error> = tokio::select! {
        biased;
        error = worker.lifecycle.failed() => Err(error),
        error = hung => Err(error),
        reason = claim_and_drain(parts) => Ok(reason),
    };
    let outcome = || {
        stuck.clone().map_or(ended.clone(), Err).map(|reason| Stopped { reason, processed: worker.report.processed() })
    };
    worker.lifecycle.halt();
    session.claims.lose_all();
    let stopped = || worker.watch.until(|| !session.slots.any_begun());
    if timeout(timings::SHUTDOWN_WAIT, stopped()).await.is_err() && worker.process.is_some() {
        exit(outcome()).await;
    }
    stopped().await;
    let committed = || session.claims.held(Role::Activity) == 0 || !session.lease_holds();
    timeout(LAST_COMMITS, worker.watch.until(committed)).await.ok();
    // After an error the session is left to be swept, which counts a death against the pass that may be to blame.
    if ended.is_ok() {
        close(parts).await;
    }
    outcome()
}

/// Waits to be told to stop, and then for the messages in hand.
async fn claim_and_drain(Parts { worker, session, intake, .. }: &Parts) -> Reason {
    let finished = async {
        intake.run().await;
        worker.watch.until(|| session.claims.is_empty()).await;
    };
    let excused = async {
        worker.watch.until(|| worker.lifecycle.is_draining()).await;
        session.mark_draining().await;
        // Cut off for longer than its lease, a worker has nothing left that it could finish.
        worker.watch.until(|| !session.lease_holds()).await;
    };
    tokio::select! {
        biased;
        () = finished => {}
        () = excused => {}
    }
    worker.lifecycle.draining().unwrap_or(Reason::Asked)
}

async fn close(Parts { worker, session, intake, .. }: &Parts) {
    // Only those who have heard of a kill know that no message is to blame, and this may be the last of them.
    timeout(LAST_REAP, worker.watch.until(|| session.deaths.is_empty())).await.ok();
    intake.flush().await;
    session.close().await;
}
