//! Reports the counts of runs during a chaos test, and makes timers fire early if the test asks for that. The
//! supervisor gives this job to one of its workers.

use std::{convert::Infallible, time::Duration};

use durable_core::{error::Error, journal::Status};
use durable_protocol::{ChaosTest, FailedRuns, Role, Runs, Up};
use durable_store::{Inbox, WorkerRow};
use tokio::time::sleep;

use super::{common::Worker, session::Session};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const SKIP_INTERVAL: Duration = Duration::from_millis(10);
/// These two limits keep a frame small enough for a pipe to accept it whole.
const FEW_RUNS: u32 = 5;
const LINE_BYTES: usize = 700;

pub(super) async fn watch(worker: &Worker, session: &Session) -> Infallible {
    let chaos_test = worker.watch.when(|| worker.chaos.chaos_test().filter(|chaos_test| chaos_test.watches)).await;
    loop {
        session.connected().await;
        if let Err(error) = look(worker, chaos_test).await {
            session.report_error("watch the runs", &error);
        }
        sleep(if chaos_test.skips_timers { SKIP_INTERVAL } else { WATCH_INTERVAL }).await;
    }
}

async fn look(worker: &Worker, chaos_test: ChaosTest) -> Result<(), Error> {
    // A row leaves its inbox only once its run is counted, so the inboxes are read first.
    let (store, mut coming) = (&worker.store, 0);
    for apart in [None].into_iter().chain(worker.application.as_ref().map(Some)).filter(|_| chaos_test.stops_when_done)
    {
        coming += Inbox::new(store, apart).backlog().await?.new;
    }
    let counts = store.counters().await?.runs();
    // A worker outside the test would complete steps untested, and its timers may be real ones that must not be
    // skipped.
    if (chaos_test.skips_timers || chaos_test.point.is_some())
        && let Some(WorkerRow { host, pid, .. }) =
            store.workers().await?.into_iter().find(|worker| !worker.in_chaos_test)
    {
        worker.supervisor.tell(Up::ChaosTestAborted(format!(
            "worker {pid} on {host} is not part of this test: use a scratch database"
        )));
        return Ok(());
    }
    let mut troubled = None;
    if chaos_test.stops_when_done && coming == 0 && counts[&Status::Running] <= 0 {
        let (count, first) = store.failed_or_stalled_since(chaos_test.began, FEW_RUNS).await?;
        let lines = first.into_iter().map(|run| {
            let line =
                format!("{} is {}: {:?}", run.id, run.status, run.error.map(|it| it.to_string()).unwrap_or_default());
            line[..line.floor_char_boundary(LINE_BYTES)].into()
        });
        troubled = Some(FailedRuns { count: count as u64, first: lines.collect() });
    }
    let counts = counts.into_iter().map(|(status, count)| (status.to_string(), count.max(0) as u64)).collect();
    worker.supervisor.tell(Up::Runs(Runs { counts, done: troubled }));
    if chaos_test.skips_timers && coming == 0 && !worker.lifecycle.is_draining() && store.skip_ahead().await? {
        for role in Role::ALL {
            worker.wakeups.announce(role);
        }
    }
    Ok(())
}
