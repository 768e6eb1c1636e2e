//! Ends serving. However the worker ends, its attempts stop before it gives up its session and their claims.

use std::{convert::Infallible, future::pending, time::Duration};

use durable_core::{error::Error, timings};
use durable_protocol::Role;
use tokio::time::timeout;

use super::{Outcome, Parts, Reason, Stopped};

const LAST_COMMITS: Duration = Duration::from_secs(1);
const LAST_REAP: Duration = Duration::from_millis(500);

/// Claims messages until the worker ends. `exit` ends the process, which is the only way to stop an attempt that blocks
/// its thread.
pub(super) async fn claim_until_the_end(parts: &Parts, exit: impl AsyncFn(Outcome) -> Infallible) -> Outcome {
    let Parts { worker, session, handlers, .. } = parts;
    let mut stuck = None;
    // An activity worker runs only eager passes, which hold no message. If one hangs, the attempts can still finish.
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
    // After an error the session is left to be reaped, which counts a death against the pass that may be to blame.
    if ended.is_ok() {
        close(parts).await;
    }
    outcome()
}

/// Claims messages until the worker is told to stop, and then waits for those in flight.
async fn claim_and_drain(Parts { worker, session, intake, .. }: &Parts) -> Reason {
    let finished = async {
        intake.run().await;
        worker.watch.until(|| session.claims.is_empty()).await;
    };
    let lease_lapsed = async {
        worker.watch.until(|| worker.lifecycle.is_draining()).await;
        session.mark_draining().await;
        // A worker that has been cut off for longer than its lease has nothing left that it could finish.
        worker.watch.until(|| !session.lease_holds()).await;
    };
    tokio::select! {
        biased;
        () = finished => {}
        () = lease_lapsed => {}
    }
    worker.lifecycle.draining().unwrap_or(Reason::Asked)
}

async fn close(Parts { worker, session, intake, .. }: &Parts) {
    // Pending reaps go first. Only workers that got the exit report of a kill know that no message is to blame, and
    // this worker may be the last of them.
    timeout(LAST_REAP, worker.watch.until(|| session.deaths.is_empty())).await.ok();
    intake.flush().await;
    session.close().await;
}
