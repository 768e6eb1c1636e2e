//! What one child does for a supervisor that is running a trial: it watches the runs, and skips time.

use std::{convert::Infallible, time::Duration};

use durable_core::{error::Error, journal::Status};
use durable_protocol::{Role, Runs, Trial, Troubled, Up};
use durable_store::{Inbox, WorkerRow};
use tokio::time::sleep;

use super::{common::Worker, session::Session};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const SKIP_INTERVAL: Duration = Duration::from_millis(10);
/// These keep a frame within what a pipe takes whole.
const FEW_RUNS: u32 = 5;
const LINE_BYTES: usize = 700;

pub(super) async fn watch(worker: &Worker, session: &Session) -> Infallible {
    let trial = worker.watch.when(|| worker.chaos.trial().filter(|trial| trial.watches)).await;
    loop {
        session.connected().await;
        if let Err(error) = look(worker, trial).await {
            session.complain("watch the runs", &error);
        }
        sleep(if trial.skips_timers { SKIP_INTERVAL } else { WATCH_INTERVAL }).await;
    }
}

async fn look(worker: &Worker, trial: Trial) -> Result<(), Error> {
    // A row leaves its inbox only once its run is counted, so the inboxes are read first.
    let (store, mut coming) = (&worker.store, 0);
    for apart in [None].into_iter().chain(worker.application.as_ref().map(Some)).filter(|_| trial.stops_when_done) {
        coming += Inbox::new(store, apart).backlog().await?.new;
    }
    let counts = store.tally().await?.runs();
    // Such a worker would pass steps untested, and its timers are somebody's real ones.
    if (trial.skips_timers || trial.point.is_some())
        && let Some(WorkerRow { host, pid, .. }) = store.workers().await?.into_iter().find(|worker| !worker.on_trial)
    {
        worker
            .supervisor
            .tell(Up::Spoilt(format!("worker {pid} on {host} is not part of this test: use a scratch database")));
        return Ok(());
    }
    let mut troubled = None;
    if trial.stops_when_done && coming == 0 && counts[&Status::Running] <= 0 {
        let (count, first) = store.troubled_since(trial.began, FEW_RUNS).await?;
        let lines = first.into_iter().map(|run| {
            let line =
                format!("{} is {}: {:?}", run.id, run.status, run.error.map(|it| it.to_string()).unwrap_or_default());
            line[..line.floor_char_boundary(LINE_BYTES)].into()
        });
        troubled = Some(Troubled { count: count as u64, first: lines.collect() });
    }
    let counts = counts.into_iter().map(|(status, count)| (status.to_string(), count.max(0) as u64)).collect();
    worker.supervisor.tell(Up::Runs(Runs { counts, done: troubled }));
    if trial.skips_timers && coming == 0 && !worker.life.is_draining() && store.skip_ahead().await? {
        Role::ALL.into_iter().for_each(|role| worker.hints.announce(role));
    }
    Ok(())
}
