//! Runs one attempt, enforces its timeouts and its claim, and completes its message.

use std::{
    cell::Cell,
    convert::Infallible,
    rc::Rc,
    sync::{Arc, Mutex, atomic::Ordering::Relaxed},
    time::Duration,
};

use durable_core::{
    activity::{AttemptState, Checkpoint, Cost, Fault, Writes},
    journal::{Failure, Json, Log, Policy, kind},
    registry::{Launch, Risk},
    rules::{Attempted, Body, CommitOutcome, Completion, Delivery, LARGE_BYTES, completion_on},
    timings,
};
use durable_protocol::Role;
use durable_store::Scope;
use futures_util::FutureExt;
use tokio::{
    sync::{SetOnce, mpsc},
    time::{Instant, sleep, timeout},
};

use super::{
    Handlers,
    logs::LogRelay,
    prefetch::PrefetchedHistory,
    progress::Relay,
    running::{Outcome, Running, overdue, span_of},
};
use crate::{
    serve::{
        commit::{after_death, give_back},
        common::Use,
        session::{Claimed, Permit, Slot},
    },
    telemetry::{self, AttemptSpan, Ending},
};

/// An attempt counts against a rate limit from this long after its start, or from its end if that is sooner. By then
/// the service that it calls has seen it begin, even if it was slow to start.
const SURELY_BEGUN: Duration = Duration::from_millis(100);

/// After this many deaths an app's attempt has an interpreter to itself.
const DEATHS_WHILE_SHARING: u32 = 2;

/// How long a command stays in its queue after the operating system has refused to start it.
const AFTER_REFUSAL: Duration = Duration::from_millis(100);

impl Handlers {
    pub(super) async fn attempt(self: Rc<Self>, mut claimed: Claimed, slot: Slot, history: Option<PrefetchedHistory>) {
        let at_most_once = matches!(&claimed.message.body, Ok(Body::Attempt { policy, .. }) if policy.at_most_once);
        let _protected = at_most_once.then(|| (self.exclusion.protect(), self.worker.supervisor.hold_off_restart()));
        let Some(completion) = self.try_attempt(&mut claimed, slot).await else { return self.session.set_in_doubt() };
        let history = Cell::new(history);
        let complete = async |completion| match history.take() {
            Some(history) => self.execute_eagerly(&claimed, completion, history).await,
            None => self.committer.complete(&claimed, completion).await,
        };
        let in_flight = || self.session.claims.held(Role::Activity);
        self.worker.chaos.around_commit(&claimed.message, completion, complete, in_flight).await;
    }

    /// Runs the attempt, and returns its completion. Returns `None` if the claim may have been lost before the attempt began.
    async fn try_attempt(&self, claimed: &mut Claimed, mut slot: Slot) -> Option<Completion> {
        let (Ok(Body::Attempt { input, policy, origin, retry_until, since, .. }), Some(run)) =
            (claimed.message.body.clone(), claimed.message.run.clone())
        else {
            unreachable!("triage sends only attempts of runs that exist");
        };
        let (worker, unstarted) = (&self.worker, claimed.message.delivery.clone());
        if policy.no_overlap
            && let Some(later) =
                self.defer_for_stragglers(claimed, &Scope::Activity(claimed.message.name.clone())).await
        {
            return Some(later);
        }
        let shared = match self.shared_document(claimed, &policy).await {
            Ok(shared) => shared,
            Err(instead) => return Some(instead),
        };
        let copied = shared.as_ref().map(|document| document.as_str().len()).filter(|&bytes| bytes > LARGE_BYTES);
        let is_poison = unstarted.deaths >= DEATHS_WHILE_SHARING.min(worker.options.poison_at());
        let risk = Risk { at_most_once: policy.at_most_once, is_poison };
        let free = async {
            let (admitted, budget) = (self.capacity.admit().await, &worker.budget);
            // An attempt that has already reserved memory must not be blocked by its own reservation.
            let fits = || copied.is_none() || claimed.memory.is_some() || budget.admits(Role::Activity);
            // An at-most-once attempt waits for eager passes to end, except on a journal worker, which runs passes
            // beside it anyway.
            let safe = || {
                !policy.at_most_once || !self.exclusion.has_passes_in_process() || worker.options.serves(Role::Journal)
            };
            worker.watch.until(|| !budget.is_backed_up(Role::Activity) && fits() && safe()).await;
            (admitted, worker.registry.activities[&claimed.message.name].reservation(risk).await)
        };
        let Ok((_admitted, reservation)) = timeout(timings::LONGEST_WAIT_FOR_SLOT, free).await else {
            return Some(Completion::GiveBack { delivery: unstarted, delay: Duration::ZERO });
        };
        if !claimed.is_held() || !self.session.may_begin(claimed) {
            return None;
        }
        let _copy = copied.map(|bytes| worker.budget.reserve(Role::Activity, Use::Messages, bytes));
        let input = shared.and_then(|document| document.joined(&input)).unwrap_or(input);
        let lease = self.session.lease();
        if policy.at_most_once {
            // From this commit on, a crash counts as having interrupted the attempt.
            if self.committer.complete(claimed, Completion::Progress { checkpoint: None }).await != CommitOutcome::Done
            {
                return None;
            }
            claimed.message.delivery.started = true;
        }

        claimed.permits.iter_mut().for_each(Permit::spend);
        let (of_rates, _of_concurrency): (Vec<_>, Vec<_>) = claimed.permits.drain(..).partition(Permit::is_of_rate);
        let (message, (checkpoints, requests)) = (&claimed.message, mpsc::channel(1));
        let (number, began) = (message.delivery.failures + 1, Instant::now());
        let exported = worker.telemetry.begin_attempt(&run);
        let trace = exported.as_ref().and_then(AttemptSpan::traceparent).unwrap_or_else(|| run.trace.clone());
        let traceparent = Some(&*trace).filter(|trace| !trace.is_empty());
        let span =
            tracing::error_span!("attempt", run = &*run.id, activity = message.name, attempt = number, traceparent);
        let attempt_state = Arc::new(AttemptState {
            run_id: run.id.clone(),
            step: (run.key, origin),
            format: run.format,
            number,
            interruptions: message.delivery.interruptions,
            is_last_chance: message.delivery.deaths >= (worker.options.max_deaths - 1).max(1),
            idempotency_key: run.key.idempotency_key(origin),
            trace,
            held: claimed.held.subscribe(),
            lease,
            progress: Mutex::new((began, message.checkpoint.clone())),
            checkpoints: Some(checkpoints),
            has_returned: false.into(),
            progress_update: Default::default(),
            log: Default::default(),
            blobs: worker.blobs.clone(),
            writes: Writes::new(worker.records.clone()),
            #[cfg(feature = "simulation")]
            claim: Some((run.key, message.claim.message.step, message.claim.token.0)),
        });
        if !worker.registry.activities[&message.name].runs_in_app() {
            let attempt_state = attempt_state.clone();
            telemetry::capture(&span, move |text| Log::lines_of(text).for_each(|line| attempt_state.log(line)));
        }
        let launch = Launch {
            attempt_state: attempt_state.clone(),
            state: self.state.get().expect("the state is made before anything is claimed").clone(),
            input,
            document: policy.document,
            format: run.format,
            span: span.clone(),
            timeout: [policy.attempt_timeout_ms, policy.heartbeat_timeout_ms].into_iter().flatten().min().map(span_of),
            supervisor_pipe: worker.supervisor.channel().and_then(|channel| channel.supervisor_pipe()),
            risk,
            reservation,
        };
        slot.begin();
        let refusal = SetOnce::new();
        let mut relay = Relay::new(&self.committer, claimed, &attempt_state, &refusal);
        let mut log = LogRelay::new(&self.committer, claimed, &attempt_state);
        let mut outcome = tokio::select! {
            biased;
            outcome = self.run_function(claimed, launch, &policy, requests, &refusal, of_rates) => outcome,
            never = relay.run() => match never {},
            never = log.run() => match never {},
        };
        let took = began.elapsed();
        drop(slot);
        relay.finish().await;
        claimed.log = log.finish();
        if let (Some(outcome), Some(cause)) = (&mut outcome, refusal.into_inner()) {
            *outcome = Err(stall(cause));
        }

        if let Some(Err(fault)) = outcome.take_if(|outcome| is_unstarted(outcome)) {
            let is_refusal = attempt_state.holds() && worker.registry.is_command(&message.name);
            return Some(self.refused(unstarted, is_refusal.then_some(fault.failure)));
        }
        let _span = span.entered();
        // An attempt that saw `holds()` turn false may have returned early, with a result that means nothing.
        let outcome = outcome.filter(|_| attempt_state.lease.holds());
        let (step, interruptions, ending) =
            (message.claim.message.step, attempt_state.interruptions, ending_of(outcome.as_ref()));
        let ended =
            telemetry::Attempt { run: &run, activity: &message.name, step, number, interruptions, took, ending };
        worker.telemetry.end_attempt(exported, &ended);
        let Some(outcome) = outcome else {
            tracing::debug!("the attempt lost its claim, and was stopped");
            let delivery = Delivery { interruptions: message.delivery.interruptions + 1, ..message.delivery.clone() };
            return Some(Completion::GiveBack { delivery, delay: Duration::ZERO });
        };
        if let Err(Fault { cost: Cost::Interruption { blamed, has_begun }, failure, .. }) = outcome {
            let delivery = if has_begun { message.delivery.clone() } else { unstarted };
            // The pool isolates an attempt that keeps killing interpreters, so it need not wait in the lane for poison messages.
            return Some(after_death(delivery, failure, blamed.then_some(u32::MAX)));
        }
        let attempted = Attempted {
            step,
            name: &message.name,
            policy: &policy,
            delivery: &message.delivery,
            took: Some(took),
            time_left: retry_until.map(|until| until.since(message.at).saturating_sub(took)),
            age: since.map(|since| message.at.since(since) + took),
            jitter: worker.chaos.backoff_jitter(),
        };
        Some(completion_on(attempted, outcome))
    }

    /// Returns when the activity's code has really ended. Returns `None` if the claim was lost.
    async fn run_function(
        &self,
        claimed: &Claimed,
        launch: Launch,
        policy: &Policy,
        checkpoints: mpsc::Receiver<Checkpoint>,
        refusal: &SetOnce<Failure>,
        of_rates: Vec<Permit>,
    ) -> Option<Outcome> {
        let function = &self.worker.registry.activities[&claimed.message.name];
        let runtime = if function.is_command() { &self.executors.commands } else { &self.executors.activities };
        let (attempt_state, span, mut held) =
            (launch.attempt_state.clone(), launch.span.clone(), claimed.held.subscribe());
        let mut running = Running::spawn(function, runtime, launch, claimed.held.clone());
        let can_time_out = || !attempt_state.has_returned.load(Relaxed) && !self.worker.registry.debugger.is_in_use();
        let instead = tokio::select! {
            biased;
            _ = held.wait_for(|held| !held) => None,
            outcome = running.outcome() => return Some(outcome),
            Some(overdue) = overdue(policy, &attempt_state).map(|it| can_time_out().then_some(it)) => {
                Some(Fault::new(overdue.retryable()))
            }
            unstorable = self.store_checkpoints(claimed, checkpoints) => unstorable,
            cause = refusal.wait() => Some(stall(cause.clone())),
            never = release_once_begun(of_rates) => match never {},
        };
        let last = running.stop(function.stop_timeout(), &span).await;
        match last.filter(is_unstarted) {
            // The attempt's time ran out before an interpreter began it, which must not count as a failure.
            Some(unstarted) if function.runs_in_app() => Some(unstarted),
            unstarted => instead.map(Err).or(unstarted),
        }
    }

    /// Gives back an attempt whose code never began. There is a `cause` if the operating system refused to start its command.
    fn refused(&self, mut delivery: Delivery, cause: Option<Failure>) -> Completion {
        if let Some(cause) = cause {
            let running = self.session.slots.occupied_by_commands();
            self.capacity.claim_fewer_commands(running);
            self.worker.report.report_error("start a command", cause.message());
            if running == 0 {
                self.worker
                    .failure_tracker
                    .failed("start a command", format_args!("{}: raise its limits", cause.message()));
            }
            delivery.last_error = Some(cause);
            return Completion::GiveBack { delivery, delay: AFTER_REFUSAL };
        }
        Completion::GiveBack { delivery, delay: Duration::ZERO }
    }

    /// Reads the part of an attempt's input that it shares with others. If that fails, the error is the message's completion.
    async fn shared_document(&self, claimed: &Claimed, policy: &Policy) -> Result<Option<Json>, Completion> {
        let Some(step) = policy.shared else { return Ok(None) };
        match self.documents.get(&self.worker.store, claimed.message.claim.message.run, step).await {
            Ok(None) => {
                let missing = format!("the document of step {step} is missing from the journal: retry --from-start");
                Err(Completion::Stall(Failure::new(kind::UNREADABLE, missing)))
            }
            found => found.map_err(|error| {
                self.session.report_error("read a document", &error);
                give_back(&claimed.message)
            }),
        }
    }

    /// Commits the attempt's checkpoints, and returns when one cannot be stored. Returns a fault if no other attempt
    /// could store it either.
    async fn store_checkpoints(&self, claimed: &Claimed, mut requests: mpsc::Receiver<Checkpoint>) -> Option<Fault> {
        while let Some((checkpoint, stored)) = requests.recv().await {
            match self.committer.try_complete(claimed, Completion::Progress { checkpoint: Some(checkpoint) }).await {
                Ok(CommitOutcome::Done) => drop(stored.send(())),
                refused => return refused.err().map(stall),
            }
        }
        None
    }
}

fn stall(cause: Failure) -> Fault {
    Fault { cost: Cost::Stall, ..Fault::new(cause) }
}

fn ending_of(outcome: Option<&Outcome>) -> Ending<'_> {
    match outcome {
        Some(Ok(_)) => Ending::Completed,
        None | Some(Err(Fault { cost: Cost::Interruption { .. }, .. })) => Ending::Interrupted,
        Some(Err(Fault { cost: Cost::Time, .. })) => Ending::NotYet,
        Some(Err(fault)) => Ending::Failed(&fault.failure),
    }
}

fn is_unstarted(outcome: &Outcome) -> bool {
    outcome.as_ref().is_err_and(|fault| fault.cost == Cost::Nothing)
}

async fn release_once_begun(permits: Vec<Permit>) -> Infallible {
    if !permits.is_empty() {
        sleep(SURELY_BEGUN).await;
    }
    drop(permits);
    std::future::pending().await
}
