//! The worker's side of supervision. It obeys frames, sends heartbeats, and drains if the supervisor goes away.

use std::{convert::Infallible, future::pending, time::Duration};

use durable_core::error::Error;
use durable_protocol::{Down, ExitReport, Heartbeat, Role, Up};
use durable_store::{Backlog, Death, SessionId};
use tokio::time::{Instant, sleep};

use super::{Reason, common::Worker, session::Session};

const MEASURE_INTERVAL: Duration = Duration::from_secs(2);

pub(super) async fn run(worker: &Worker, session: &Session) -> Infallible {
    let Some(channel) = worker.supervisor.channel() else { return pending().await };
    let mut heard = |frame| obey(worker, session, frame);
    tokio::select! {
        biased;
        ended = channel.listen(&mut heard) => if let Err(error) = ended {
            tracing::error!("the supervisor's pipe cannot be read, so this worker is stopping: {error}");
        },
        never = beat(worker) => match never {},
        never = measure(worker, session) => match never {},
    }
    worker.drain(Reason::SupervisorGone);
    sleep(worker.supervisor.forget().map_or(worker.options.hang_timeout, |settings| settings.grace)).await;
    worker.lifecycle.fail(Error::Internal(
        "the supervisor is gone, and attempts were still running at the end of its grace".into(),
    ));
    pending().await
}

fn obey(worker: &Worker, session: &Session, frame: Down) {
    let deaths = &session.deaths;
    match frame {
        Down::Settings(settings) => {
            worker.telemetry.announce_endings(settings.has_api);
            worker.supervisor.configure(settings);
        }
        Down::Offer(offer) if worker.lifecycle.is_draining() => worker.supervisor.decline(&offer),
        Down::Offer(offer) => worker.supervisor.note_offer(offer),
        // A sibling has reaped a session, and the messages that it returned have old due times.
        Down::Wake if !deaths.is_empty() => worker.wakeups.look_back(),
        Down::Wake => Role::ALL.into_iter().for_each(|role| worker.wakeups.wake(role)),
        Down::Exited(ExitReport { session, announced, gone, stand_by }) => {
            if stand_by {
                deaths.stand_by();
            }
            deaths.add(SessionId(session), Death { announced, gone });
        }
        Down::Drain => {
            worker.supervisor.ask_for_time_if_needed();
            worker.drain(Reason::Supervisor);
        }
        Down::Cut(down) => worker.chaos.ask_for_cut(down),
        Down::KillInterpreter(pick) => worker.registry.interpreters.iter().for_each(|it| it.kill_one(pick)),
        Down::Deploy(bad) => worker.supervisor.note_deploy(bad),
        Down::BarInterpreters => {
            if let Some(interpreters) = &worker.registry.interpreters {
                interpreters.readiness().send_modify(|readiness| readiness.barred = true);
            }
        }
        // These are for a child that checks a deploy, and for the HTTP API.
        Down::Excused(_) | Down::Accepted(_) | Down::Finished(_) => {}
    }
}

async fn beat(worker: &Worker) -> Infallible {
    let interval = worker.watch.when(|| worker.supervisor.setting(|settings| settings.heartbeat)).await;
    let mut reported = 0;
    loop {
        let dropped = worker.process.map_or(0, |process| (process.dropped_log_lines)());
        worker.supervisor.tell(Up::Heartbeat(Heartbeat {
            messages: worker.report.take_counts(),
            dropped_log_lines: dropped - std::mem::replace(&mut reported, dropped),
            interpreter_bytes: worker.registry.interpreters.as_ref().map(|it| it.resident_bytes()),
        }));
        worker.telemetry.counts.send();
        if worker.lifecycle.is_draining() {
            worker.supervisor.ask_for_time_if_needed();
        }
        for bad_run in worker.registry.bad_runs.current() {
            worker.supervisor.tell(Up::BadRun(bad_run));
        }
        sleep(interval).await;
    }
}

/// Sends the database's statistics. This is separate from the heartbeat, so that a worker that waits for the database
/// does not look hung.
async fn measure(worker: &Worker, session: &Session) -> Infallible {
    let asked = || worker.supervisor.setting(|settings| settings.measure_queues) == Some(true);
    loop {
        worker.watch.until(|| asked() && session.id().is_some()).await;
        let began = Instant::now();
        if let Ok(statistics) = worker.store.statistics().await {
            let rows = |count: fn(&Backlog) -> i64| statistics.inboxes.iter().map(count).sum::<i64>() as u64;
            let inbox =
                [("new", rows(|it| it.new)), ("waiting", rows(|it| it.waiting)), ("rejected", rows(|it| it.rejected))];
            worker.supervisor.tell(Up::Statistics {
                runs: statistics
                    .runs
                    .iter()
                    .map(|(status, &count)| (status.to_string(), count.max(0) as u64))
                    .collect(),
                inbox: inbox.map(|(state, count)| (state.into(), count)).into(),
                queues: statistics.queues(),
            });
        }
        // Counting a long queue takes time, and must stay a small part of what the database does.
        sleep(MEASURE_INTERVAL.max(began.elapsed() * 50)).await;
    }
}
