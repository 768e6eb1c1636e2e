//! The periodic jobs of journal workers, which start schedules' runs and prune old runs. Every worker may try, since a
//! row's lock decides which one does the job.

use std::{convert::Infallible, future::pending, time::Duration};

use durable_core::{ambient, error::Error, journal::Timestamp};
use durable_protocol::Role;
use durable_store::Retention;
use tokio::time::{Instant, sleep};

use super::{common::Worker, session::Session};

/// The longest gap between reads of the schedules. The worker that declared a schedule may have gone, or the database's
/// clock may have been changed.
const LOOK_ANYWAY: Duration = Duration::from_secs(10);
/// The first and the longest pause before retrying a tick that another worker has locked, or that waits for a run to
/// end.
const LOOK_AGAIN: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(1)];
/// The gaps between looks for schedules that were made at run time: while there are some, and while there are none. The
/// first is shorter than a tick's grace period.
const LOOK_FOR_NEW: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(1)];
const TICKS_AT_ONCE: usize = 256;
const PRUNE_INTERVAL: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];

pub(super) async fn keep_schedules(worker: &Worker, session: &Session) -> Infallible {
    if worker.registry.schedules.is_empty() {
        return pending().await;
    }
    let mut again = LOOK_AGAIN[0];
    loop {
        on_duty(worker, session).await;
        let wait = tick(worker, session, &mut again)
            .await
            .inspect_err(|error| session.report_error("read its schedules", error));
        sleep(wait.unwrap_or(LOOK_AGAIN[1] / 2)).await;
    }
}

/// Starts the runs that are due, and returns how long to wait before looking again.
async fn tick(worker: &Worker, session: &Session, again: &mut Duration) -> Result<Duration, Error> {
    let (waits, read) = (worker.store.until_ticks().await?, Instant::now());
    let (mut soonest, pause) = (LOOK_ANYWAY, std::mem::replace(again, LOOK_AGAIN[0]));
    for (row, wait) in &waits {
        let Some(own) = worker.registry.schedules.iter().find(|own| own.name == row.name) else { continue };
        // A stored timetable that only a later release can read is left for that release.
        if let Some(stored) = row.timetable.as_ref().filter(|stored| **stored != own.timetable)
            && worker.store.redeclare(own, stored).await?
        {
            soonest = Duration::ZERO;
            continue;
        }
        soonest = soonest.min(match wait.is_zero() {
            false => *wait,
            true => match worker.store.tick(&[&row.name]).await.and_then(|it| it.mistake.map_or(Ok(it.stuck), Err)) {
                Ok(0) => Duration::ZERO,
                Ok(_) => {
                    *again = LOOK_AGAIN[1].min(pause * 2);
                    pause
                }
                Err(error) => {
                    session.report_error("start a schedule's run", &error);
                    LOOK_AGAIN[1] / 2
                }
            },
        });
    }
    Ok(soonest.saturating_sub(read.elapsed()))
}

/// Starts the runs of the schedules that were made at run time. Under a supervisor one worker does this, and the others
/// look now and then. A look is one row of an index, however many schedules there are.
pub(super) async fn keep_run_time_schedules(worker: &Worker, session: &Session) -> Infallible {
    loop {
        on_duty(worker, session).await;
        let wait = tick_all_due(worker, session).await;
        let wait = wait.inspect_err(|error| session.report_error("start schedules' runs", error));
        let leads = worker.supervisor.has_duty(|settings| settings.polls);
        sleep(if leads { wait.unwrap_or(LOOK_FOR_NEW[0]) } else { LOOK_ANYWAY }).await;
    }
}

/// Returns how long to wait before looking again.
async fn tick_all_due(worker: &Worker, session: &Session) -> Result<Duration, Error> {
    let store = &worker.store;
    let (mut now, mut first) = store.first_tick(Timestamp::default()).await?;
    let Some(due) = first else { return Ok(LOOK_FOR_NEW[1]) };
    let mut stuck = 0;
    while due <= now && !worker.lifecycle.is_draining() {
        let names = store.due_schedules(now, stuck, TICKS_AT_ONCE).await?;
        if names.is_empty() {
            (now, first) = store.first_tick(now).await?;
            break;
        }
        let ticked = store.tick(&Vec::from_iter(names.iter().map(|name| &**name))).await?;
        stuck += ticked.stuck;
        if let Some(mistake) = ticked.mistake {
            session.report_error("start a schedule's run", &mistake);
        }
    }
    Ok(first.map_or(LOOK_FOR_NEW[0], |first| first.since(now).min(LOOK_FOR_NEW[0])))
}

pub(super) async fn prune(worker: &Worker, session: &Session) -> Infallible {
    let retention = Retention { older_than: worker.options.prune_older_than, trims: worker.options.trim_continued };
    if retention == Retention::default() {
        // There is then only the rest of a deletion that was cut short, which is rare.
        sleep(PRUNE_INTERVAL[1]).await;
    }
    let interval =
        retention.older_than.map_or(PRUNE_INTERVAL[1], |age| (age / 4).clamp(PRUNE_INTERVAL[0], PRUNE_INTERVAL[1]));
    loop {
        on_duty(worker, session).await;
        if let Err(error) = prune_once(worker, retention).await {
            session.report_error("prune", &error);
        }
        sleep(interval.mul_f64(0.5 + ambient::fraction())).await;
    }
}

/// Prunes in batches. After each batch it pauses for as long as the batch took.
async fn prune_once(worker: &Worker, retention: Retention) -> Result<(), Error> {
    let (mut pruning, mut began) = (worker.store.begin_pruning(retention, false).await?, Instant::now());
    while !worker.lifecycle.is_draining() && worker.store.prune_some(&mut pruning, worker.application.as_ref()).await? {
        sleep(began.elapsed()).await;
        began = Instant::now();
    }
    tracing::debug!(runs = pruning.runs, "pruned");
    Ok(())
}

pub(super) async fn on_duty(worker: &Worker, session: &Session) {
    let serves = worker.options.serves(Role::Journal);
    worker.watch.until(|| serves && session.id().is_some() && !worker.lifecycle.is_draining()).await;
}
