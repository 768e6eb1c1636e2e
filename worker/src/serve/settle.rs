//! Gets verdicts committed. Whatever has gathered goes in one transaction whenever the writer is free, never on a timer.

use std::{cell::RefCell, collections::VecDeque, convert::Infallible, rc::Rc, time::Duration};

use tokio::{
    sync::{Notify, oneshot},
    time::sleep,
};

use super::{
    budget::Use,
    hands::Hand,
    triage::{give_back, give_back_counted},
    wake,
    worker::Worker,
};
use crate::{
    error::Error,
    journal::{Event, Failure, Step, kind},
    rules::{LARGE_BYTES, Queue, Settled, Verdict},
    store::{SessionId, Settlement, Taken},
};

const MAX_BATCH: usize = 512;
/// A commit takes no more verdicts once it has this much of users' values.
const MAX_BYTES: usize = 2 * 1024 * 1024;
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Each message in hand has at most one entry, so the hands bound it.
#[derive(Default)]
pub(super) struct Outbox {
    small: Line,
    /// These are committed apart, so that no small verdict waits for them.
    large: Line,
}

#[derive(Default)]
struct Line {
    waiting: RefCell<VecDeque<Entry>>,
    arrived: Notify,
}

struct Entry {
    session: SessionId,
    settlement: Rc<Settlement>,
    bytes: usize,
    reply: oneshot::Sender<Result<Settled, Error>>,
}

/// Commits a verdict, or what the message's queue falls back on when the database refuses. It returns `Stale` unless
/// this very verdict is known to be committed.
pub(super) async fn settle(worker: &Worker, hand: &Hand, verdict: Verdict) -> Settled {
    note(worker, hand, verdict).await.unwrap_or(Settled::Stale)
}

/// The same. A verdict that keeps its message has nothing to fall back on, so this says why it can never be committed.
pub(super) async fn note(worker: &Worker, hand: &Hand, verdict: Verdict) -> Result<Settled, Failure> {
    let taken = &hand.taken;
    let _counted = worker.budget.reserve(taken.queue.role(), Use::Verdicts, verdict.payload_bytes());
    let at = if taken.queue == Queue::Timer { taken.delivery.due } else { taken.at.after(hand.since.elapsed()) };
    let (mut settlement, mut pause) =
        (Rc::new(Settlement { claim: taken.claim, verdict, at }), Duration::from_millis(1));
    let (mut fell_back, mut refusals) = (false, 0);
    loop {
        let fallback = match worker.outbox.submit(hand.session, settlement.clone()).await {
            Ok(Settled::Busy) => None,
            Ok(settled) => {
                report(worker, hand, &settlement.verdict, settled);
                // Whoever took its message away has left a straggler's row.
                if settled == Settled::Stale && taken.queue == Queue::Activity {
                    worker.doubt();
                }
                return Ok(if fell_back { Settled::Stale } else { settled });
            }
            // An attempt's work is done, and too dear to throw away. A pass or a timer is cheap to repeat.
            Err(Error::Unavailable(_) | Error::Config(_)) if taken.queue == Queue::Activity || fell_back => None,
            Err(Error::Unavailable(_) | Error::Config(_)) => Some(give_back(taken)),
            Err(_) if fell_back => None,
            Err(error @ (Error::Internal(_) | Error::Conflict(_))) if taken.queue != Queue::Activity => {
                Some(give_back_counted(taken, &worker.options, &format!("its commit failed: {error}")))
            }
            Err(Error::Internal(_) | Error::Conflict(_)) if refusals + 1 < worker.options.max_give_backs => {
                refusals += 1;
                None
            }
            Err(error) => Some(match (&settlement.verdict, unstorable(taken, &error)) {
                (verdict, cause) if verdict.keeps() => return Err(cause),
                (&Verdict::Answer { expires, .. }, cause) => Verdict::Answer { answer: Err(cause), expires },
                (_, cause) => Verdict::Stall(cause),
            }),
        };
        match fallback {
            Some(verdict) => (settlement, fell_back) = (Rc::new(Settlement { claim: taken.claim, verdict, at }), true),
            None => {
                sleep(pause).await;
                pause = LONGEST_PAUSE.min(pause * 2);
            }
        }
    }
}

fn unstorable(taken: &Taken, error: &Error) -> Failure {
    let message = match taken.queue {
        Queue::Activity => format!(
            "the activity {:?} ran, and its commit failed: {error}. After that, durable retry runs it again",
            taken.name
        ),
        _ => format!("a commit failed: {error}. After that, run durable retry"),
    };
    Failure::new(kind::UNSTORABLE, message)
}

fn report(worker: &Worker, hand: &Hand, verdict: &Verdict, settled: Settled) {
    let (taken, run) = (&hand.taken, hand.taken.run.as_ref().map_or("", |run| &run.id));
    let outcome = match verdict {
        Verdict::Progress { .. } | Verdict::Rehearsed { .. } => return,
        _ if settled == Settled::Stale => "stale",
        Verdict::Alerting(verdict, _) => return report(worker, hand, verdict, settled),
        Verdict::Append(Event::ActivityFailed { error: cause, .. }) | Verdict::Stall(cause)
            if taken.claim.message.step == Step::ALERT =>
        {
            tracing::error!(run, "the run's on_failure has failed too: {:?}", cause.to_string());
            "handled"
        }
        Verdict::Ack => "skipped",
        Verdict::Append(_) | Verdict::Pass { .. } | Verdict::Answer { .. } => "handled",
        Verdict::GiveBack { delivery, .. } if delivery.failures > taken.delivery.failures => "retried",
        Verdict::GiveBack { .. } => "given_back",
        Verdict::Stall(cause) | Verdict::Refuse { cause, .. } => {
            tracing::error!(run, "the run is stalled: {:?}", cause.to_string());
            "stalled"
        }
    };
    if let Some(Event::ExecutionFailed { error, .. }) = verdict.events().last().filter(|_| outcome == "handled") {
        tracing::warn!(run, "the run failed: {:?}", error.to_string());
    }
    worker.count_message(taken.queue, outcome);
    worker.processed.update(|count| count + u64::from(!matches!(outcome, "stale" | "given_back")));
}

impl Outbox {
    async fn submit(&self, session: SessionId, settlement: Rc<Settlement>) -> Result<Settled, Error> {
        let (reply, settled) = oneshot::channel();
        let bytes = settlement.verdict.payload_bytes();
        let line = if bytes > LARGE_BYTES { &self.large } else { &self.small };
        line.waiting.borrow_mut().push_back(Entry { session, settlement, bytes, reply });
        line.arrived.notify_one();
        settled.await.unwrap_or(Ok(Settled::Stale))
    }
}

impl Line {
    /// An entry that nobody waits for is a checkpoint of an attempt that has ended, and must not meet its verdict.
    fn gather(&self, session: SessionId, batch: &mut Vec<Entry>) {
        let (mut waiting, mut bytes) =
            (self.waiting.borrow_mut(), batch.iter().map(|entry| entry.bytes).sum::<usize>());
        while batch.len() < MAX_BATCH
            && bytes < MAX_BYTES
            && let Some(entry) = waiting.pop_front_if(|entry| entry.session == session)
        {
            bytes += batch.push_mut(entry).bytes;
        }
        batch.retain(|entry| !entry.reply.is_closed());
    }
}

pub(super) async fn run(worker: &Worker) -> Infallible {
    tokio::select! {
        never = commit(worker, &worker.outbox.small) => never,
        never = commit(worker, &worker.outbox.large) => never,
    }
}

async fn commit(worker: &Worker, line: &Line) -> Infallible {
    loop {
        let next = line.waiting.borrow_mut().pop_front();
        let Some(first) = next else {
            line.arrived.notified().await;
            continue;
        };
        let (session, mut batches, mut open) = (first.session, vec![vec![first]], true);
        while let Some(mut batch) = batches.pop() {
            let settlements = || {
                if std::mem::take(&mut open) {
                    line.gather(session, &mut batch);
                }
                batch.iter().map(|entry| entry.settlement.clone()).collect()
            };
            let settled = match worker.store.settle(session, settlements).await {
                Ok(Some((settled, woken))) => {
                    woken.into_iter().for_each(|role| wake::ring(worker, role));
                    // Giving a message back needs no more room, and so shows little.
                    if batch.iter().any(|entry| !entry.settlement.verdict.events().is_empty()) {
                        worker.trouble.mended();
                    }
                    settled.into_iter().map(Ok).collect()
                }
                Ok(None) => {
                    worker.fenced_out(session);
                    vec![Ok(Settled::Stale); batch.len()]
                }
                // Halving finds the one row to blame, and lets the others through.
                Err(error) if is_of_one_row(&error) && batch.len() > 1 => {
                    batches.extend([batch.split_off(batch.len() / 2), batch]);
                    continue;
                }
                Err(error) => {
                    worker.complain("commit", &error);
                    if !is_of_one_row(&error) {
                        worker.trouble.failed("commit", &error);
                    }
                    if std::mem::take(&mut open) {
                        line.gather(session, &mut batch);
                    }
                    vec![Err(error); batch.len()]
                }
            };
            batch.into_iter().zip(settled).for_each(|(entry, settled)| drop(entry.reply.send(settled)));
        }
    }
}

/// Whether the database would take other writes.
fn is_of_one_row(error: &Error) -> bool {
    matches!(error, Error::Internal(_) | Error::Invalid(_) | Error::TooLarge(_))
}
