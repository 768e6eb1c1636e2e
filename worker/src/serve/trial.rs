//! A worker's part in a supervisor's trial: dying at a chosen point, watching the runs, and skipping time.

use std::{convert::Infallible, time::Duration};

use durable_protocol::{Point, Role, Runs, Trial, Troubled, Up};
use tokio::time::{sleep, timeout};

use super::{hands::Hand, settle::settle, wake, worker::Worker};
use crate::{
    error::Error,
    journal::{Event, Status},
    rules::{Settled, Verdict},
    store::WorkerRow,
};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const SKIP_INTERVAL: Duration = Duration::from_millis(10);
/// How long other attempts have to reach the same point, so that one kill serves them all.
const GATHER: Duration = Duration::from_millis(250);
/// These keep a frame within what a pipe takes whole.
const FEW_RUNS: u32 = 5;
const LINE_BYTES: usize = 700;

/// Settles a finished attempt, with whatever the supervisor's trial adds to that.
pub(super) async fn settle_attempt(worker: &Worker, hand: &Hand, verdict: Verdict) {
    let (Some(trial), Verdict::Append(outcome)) = (worker.trial(), &verdict) else {
        settle(worker, hand, verdict).await;
        return;
    };
    let (taken, digest) = (&hand.taken, digest(outcome));
    if trial.point == Some(Point::BeforeCommit) && taken.first_outcome.is_none() {
        worker.doomed.set(true);
        if settle(worker, hand, Verdict::Rehearsed { digest }).await == Settled::Done {
            worker.at_point.update(|count| count + 1);
            worker.notify();
        }
        timeout(GATHER, worker.until(|| worker.at_point.get() == worker.hands.held(Role::Activity))).await.ok();
        return die(worker).await;
    }
    if taken.delivery.failures + taken.delivery.interruptions > 0 {
        let differs = taken.first_outcome.is_some_and(|first| first != digest);
        worker.tell(Up::Repeated { activity: taken.name.clone(), differs });
    }
    if settle(worker, hand, verdict).await == Settled::Done && trial.point == Some(Point::AfterCommit) {
        die(worker).await;
    }
}

/// The supervisor does the killing, since it can first tell the others that no message is to blame.
async fn die(worker: &Worker) {
    loop {
        worker.tell(Up::AtPoint);
        sleep(Duration::from_secs(1)).await;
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

/// One child does this for its supervisor.
pub(super) async fn watch(worker: &Worker) -> Infallible {
    let trial = worker.when(|| worker.trial().filter(|trial| trial.watches)).await;
    loop {
        worker.until(|| worker.session.get().is_some()).await;
        if let Err(error) = look(worker, trial).await {
            worker.complain("watch the runs", &error);
        }
        sleep(if trial.skips_timers { SKIP_INTERVAL } else { WATCH_INTERVAL }).await;
    }
}

async fn look(worker: &Worker, trial: Trial) -> Result<(), Error> {
    let (store, counts) = (&worker.store, worker.store.tally().await?.runs());
    // Such a worker would pass steps untested, and its timers are somebody's real ones.
    if (trial.skips_timers || trial.point.is_some())
        && let Some(WorkerRow { host, pid, .. }) = store.workers().await?.into_iter().find(|worker| !worker.on_trial)
    {
        worker.tell(Up::Spoilt(format!("worker {pid} on {host} is not part of this test: use a scratch database")));
        return Ok(());
    }
    let mut troubled = None;
    if trial.stops_when_done && counts[&Status::Running] <= 0 {
        let (count, first) = store.troubled_since(trial.began, FEW_RUNS).await?;
        let lines = first.into_iter().map(|run| {
            let line =
                format!("{} is {}: {:?}", run.id, run.status, run.error.map(|it| it.to_string()).unwrap_or_default());
            line[..line.floor_char_boundary(LINE_BYTES)].into()
        });
        troubled = Some(Troubled { count: count as u64, first: lines.collect() });
    }
    let counts = counts.into_iter().map(|(status, count)| (status.to_string(), count.max(0) as u64)).collect();
    worker.tell(Up::Runs(Runs { counts, done: troubled }));
    if trial.skips_timers && worker.draining.get().is_none() && store.skip_ahead().await? {
        Role::ALL.into_iter().for_each(|role| wake::ring(worker, role));
    }
    Ok(())
}
