//! Runs one attempt on the application's runtime, watches over it, and settles its message.

use std::{
    convert::Infallible,
    rc::Rc,
    sync::{Arc, Mutex},
    time::Duration,
};

use durable_protocol::Role;
use tokio::{
    sync::{mpsc, watch},
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};

use super::{
    budget::Use,
    hands::{Hand, Slot},
    permits::InUse,
    settle::{note, settle},
    stragglers::put_off,
    triage,
    trial::settle_attempt,
    worker::Worker,
};
use crate::{
    activity::{Checkpoint, Core, Cost, Fault},
    ambient,
    journal::{Failure, Json, Policy, kind},
    registry::Launch,
    rules::{Attempted, Body, Delivery, LARGE_BYTES, Settled, Verdict, verdict_on},
    store::Scope,
};

/// An attempt that was taken ahead of a free slot, on a guess that proved wrong, is then left for another worker.
/// It is short, since nothing checks meanwhile that the step is still wanted.
const LONGEST_WAIT_FOR_SLOT: Duration = Duration::from_millis(100);

/// An attempt counts against a rate from this long after its start, or from its end if that is sooner. By then what it
/// calls has seen it begin, however long it took to get going.
const SURELY_BEGUN: Duration = Duration::from_millis(100);

/// How long a command that the system would not start stays in its queue.
const AFTER_REFUSAL: Duration = Duration::from_millis(100);

type Outcome = Result<Json, Fault>;

pub(super) async fn run(worker: Rc<Worker>, mut hand: Hand, mut slot: Slot) {
    let (Ok(Body::Attempt { input, policy, origin, retry_until, .. }), Some(run)) =
        (hand.taken.body.clone(), hand.taken.run.clone())
    else {
        unreachable!("triage sends only attempts of runs that exist");
    };
    let unstarted = hand.taken.delivery.clone();
    let give_back = |delay| Verdict::GiveBack { delivery: unstarted.clone(), delay };
    if policy.no_overlap
        && let Some(later) = put_off(&worker, &hand, &Scope::Activity(hand.taken.name.clone())).await
    {
        drop(slot);
        settle(&worker, &hand, later).await;
        return;
    }
    let shared = match shared_document(&worker, &hand, &policy).await {
        Ok(shared) => shared,
        Err(instead) => {
            drop(slot);
            settle(&worker, &hand, instead).await;
            return;
        }
    };
    let copied = shared.as_ref().map(|document| document.as_str().len()).filter(|&bytes| bytes > LARGE_BYTES);
    let free = async {
        let (turn, budget) = (worker.slots.acquire().await, &worker.budget);
        // What it holds already must not keep it out.
        let fits = || copied.is_none() || hand.memory.is_some() || budget.admits(Role::Activity);
        worker.until(|| !budget.is_backed_up(Role::Activity) && fits()).await;
        turn
    };
    let Ok(turn) = timeout(LONGEST_WAIT_FOR_SLOT, free).await else {
        drop(slot);
        settle(&worker, &hand, give_back(Duration::ZERO)).await;
        return;
    };
    if !*hand.held.borrow() || !worker.may_begin(hand.session) {
        return worker.doubt();
    }
    let copy = copied.map(|bytes| worker.budget.reserve(Role::Activity, Use::Messages, bytes));
    let input = shared.and_then(|document| document.joined(&input)).unwrap_or(input);
    let lease = worker.lease.borrow().clone();
    if policy.at_most_once {
        // From this commit on, a crash counts as having interrupted it.
        if settle(&worker, &hand, Verdict::Progress { checkpoint: None }).await != Settled::Done {
            return worker.doubt();
        }
        hand.taken.delivery.started = true;
    }

    hand.permits.iter_mut().for_each(|permit| permit.spent = true);
    let (of_rates, of_concurrency): (Vec<_>, Vec<_>) = hand.permits.drain(..).partition(|it| it.granted.lingers);
    let (taken, (checkpoints, requests)) = (&hand.taken, mpsc::channel(1));
    let (number, began) = (taken.delivery.failures + 1, Instant::now());
    let traceparent = Some(&*run.trace).filter(|trace| !trace.is_empty());
    let span = tracing::error_span!("attempt", run = &*run.id, activity = taken.name, attempt = number, traceparent);
    let core = Arc::new(Core {
        run_id: run.id.clone(),
        number,
        interruptions: taken.delivery.interruptions,
        idempotency_key: run.key.idempotency_key(origin),
        trace: run.trace.clone(),
        held: hand.held.subscribe(),
        lease,
        progress: Mutex::new((began, taken.checkpoint.clone())),
        checkpoints: Some(checkpoints),
    });
    let state = worker.state.get().expect("the state is made before anything is taken").clone();
    let timeout = [policy.attempt_timeout_ms, policy.heartbeat_timeout_ms].into_iter().flatten().min().map(span_of);
    let tether = worker.pipe.as_ref().map(|pipe| pipe.tether());
    let launch =
        Launch { core: core.clone(), state, input, document: policy.document, span: span.clone(), timeout, tether };
    let (function, runtimes) = (&worker.registry.activities[&taken.name], &worker.runtimes);
    let runtime = if function.is_command() { &runtimes.commands } else { &runtimes.activities };
    slot.begin();
    let mut task = Running(function.spawn(runtime, launch), hand.held.clone());

    let mut held = hand.held.subscribe();
    let (mut outcome, finished) = tokio::select! {
        biased;
        _ = held.wait_for(|held| !held) => (None, false),
        outcome = task.outcome() => (Some(outcome), true),
        overdue = overdue(&policy, &core) => (Some(Err(Fault::new(overdue.retryable()))), false),
        unstorable = store_checkpoints(&worker, &hand, requests) => (unstorable.map(Err), false),
        never = release_once_begun(of_rates) => match never {},
    };
    if !finished {
        let last = task.stop(function.time_to_tidy_up(), &span).await;
        outcome = outcome.or(last.filter(is_unstarted));
    }
    let took = began.elapsed();
    drop((turn, slot, of_concurrency, copy));
    if let Some(Err(fault)) = outcome.take_if(|outcome| is_unstarted(outcome)) {
        let mut delivery = unstarted;
        if core.holds() {
            worker.take_fewer_commands();
            worker.complain("start a command", fault.failure.message());
            if worker.hands.running_commands() == 0 {
                worker.trouble.failed("start a command", format_args!("{}: raise its limits", fault.failure.message()));
            }
            delivery.last_error = Some(fault.failure);
        }
        settle(&worker, &hand, Verdict::GiveBack { delivery, delay: AFTER_REFUSAL }).await;
        return;
    }
    worker.count_attempt(took);
    let time_left = retry_until.map(|until| until.since(taken.at).saturating_sub(began.elapsed()));
    // Where waits are skipped, each that differs from the others costs a jump of its own.
    let jitter = if worker.trial().is_some_and(|trial| trial.skips_timers) { 0.0 } else { ambient::fraction() };
    // An attempt that saw `holds()` turn false may have returned early, with a result that means nothing.
    match outcome.filter(|_| core.lease.holds()) {
        Some(outcome) => {
            settle_attempt(
                &worker,
                &hand,
                span.in_scope(|| {
                    verdict_on(
                        Attempted {
                            step: taken.claim.message.step,
                            name: &taken.name,
                            policy: &policy,
                            delivery: &taken.delivery,
                            took: Some(took),
                            time_left,
                            jitter,
                        },
                        outcome,
                    )
                }),
            )
            .await
        }
        None => {
            span.in_scope(|| tracing::debug!("the attempt lost its claim, and was stopped"));
            let delivery = Delivery { interruptions: taken.delivery.interruptions + 1, ..taken.delivery.clone() };
            settle(&worker, &hand, Verdict::GiveBack { delivery, delay: Duration::ZERO }).await;
        }
    }
}

/// The rest of an attempt's input, or what is to become of its message without that.
async fn shared_document(worker: &Worker, hand: &Hand, policy: &Policy) -> Result<Option<Json>, Verdict> {
    let Some(step) = policy.shared else { return Ok(None) };
    match worker.documents.get(&worker.store, hand.taken.claim.message.run, step).await {
        Ok(None) => {
            let missing = format!("the document of step {step} is missing from the journal: retry --from-start");
            Err(Verdict::Stall(Failure::new(kind::UNREADABLE, missing)))
        }
        found => found.map_err(|error| {
            worker.complain("read a document", &error);
            triage::give_back(&hand.taken)
        }),
    }
}

/// An attempt's task, and the way to tell it to stop. Dropping this stops it, should the worker's loop panic.
struct Running(JoinHandle<Outcome>, watch::Sender<bool>);

impl Running {
    async fn outcome(&mut self) -> Outcome {
        (&mut self.0).await.unwrap_or_else(|error| Err(crashed(error)))
    }

    /// Returns only when the attempt has really ended, so that the next one never overlaps it. It gives the outcome of
    /// one that ended of its own accord.
    async fn stop(&mut self, to_tidy_up: Duration, span: &tracing::Span) -> Option<Outcome> {
        self.1.send_replace(false);
        if let Ok(outcome) = timeout(to_tidy_up, self.outcome()).await {
            return Some(outcome);
        }
        self.0.abort();
        if timeout(Duration::from_secs(10), &mut self.0).await.is_err() {
            span.in_scope(|| {
                tracing::warn!("the attempt was told to stop, and is blocking its thread: have it ask holds()")
            });
            (&mut self.0).await.ok();
        }
        None
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.0.is_finished() {
            self.1.send_replace(false);
            self.0.abort();
        }
    }
}

fn is_unstarted(outcome: &Outcome) -> bool {
    outcome.as_ref().is_err_and(|fault| fault.cost == Cost::Nothing)
}

fn span_of(ms: i64) -> Duration {
    Duration::from_millis(ms.max(0) as u64)
}

async fn release_once_begun(permits: Vec<InUse>) -> Infallible {
    if !permits.is_empty() {
        sleep(SURELY_BEGUN).await;
    }
    drop(permits);
    std::future::pending().await
}

async fn overdue(policy: &Policy, core: &Core) -> Failure {
    let [whole, silence] =
        [policy.attempt_timeout_ms, policy.heartbeat_timeout_ms].map(|ms| ms.map_or(Duration::MAX, span_of));
    if (whole, silence) == (Duration::MAX, Duration::MAX) {
        return std::future::pending().await;
    }
    let silent = async {
        let left = || silence.checked_sub(core.progress().0.elapsed());
        while let Some(left) = left() {
            sleep(left).await;
        }
    };
    let (what, limit) = match timeout(whole, silent).await {
        Ok(()) => ("gave no heartbeat for", silence),
        Err(_) => ("took longer than", whole),
    };
    Failure::new(kind::TIMEOUT, format_args!("the attempt {what} {}", humantime::format_duration(limit)))
}

/// Returns when one cannot be stored, with the cause if no other attempt could store it either.
async fn store_checkpoints(worker: &Worker, hand: &Hand, mut requests: mpsc::Receiver<Checkpoint>) -> Option<Fault> {
    while let Some((checkpoint, stored)) = requests.recv().await {
        match note(worker, hand, Verdict::Progress { checkpoint: Some(checkpoint) }).await {
            Ok(Settled::Done) => drop(stored.send(())),
            refused => return refused.err().map(|cause| Fault { cost: Cost::Stall, ..Fault::new(cause) }),
        }
    }
    None
}

fn crashed(error: tokio::task::JoinError) -> Fault {
    let failure = match error.try_into_panic() {
        Ok(panic) => Failure::panicked(&*panic),
        Err(_) => Failure::new(kind::ERROR, "the application's runtime shut down"),
    };
    Fault::new(failure.retryable())
}
