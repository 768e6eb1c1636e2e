//! Hands each claimed message to its handler. Large messages are loaded in a separate task, so that no small one waits for them.

use std::rc::Rc;

use durable_core::{
    error::Error,
    journal::{Event, Failure, Json, Policy, ScheduledActivity, Step},
    rules::{Completion, Head, LARGE_BYTES, Queue},
};
use durable_store::{QueueSettings, Scope};
use serde::Serialize;
use tokio::task::spawn_local;
use tracing::Instrument;

use super::{
    Handlers,
    prefetch::{HistoryRequest, PrefetchedHistory},
    triage::{Action, give_up, set_aside, triage, triage_unknown},
};
use crate::serve::{
    commit::give_back,
    common::{Use, Worker},
    session::{Claimed, Slot},
};

/// The work that is done in batches, once the other messages have been dispatched.
#[derive(Default)]
struct Batched {
    passes: Vec<Claimed>,
    after_stragglers: Vec<(Claimed, Scope)>,
    unknown: Vec<Claimed>,
    histories: Vec<HistoryRequest>,
}

impl Handlers {
    /// Starts the attempts at once. The returned future runs the passes, but does not wait for their commits.
    pub fn dispatch(
        self: &Rc<Self>,
        claims: Vec<Claimed>,
        queue_settings: &Rc<QueueSettings>,
    ) -> impl Future<Output = ()> + use<> {
        let (worker, mut batched, mut large) = (&self.worker, Batched::default(), Vec::new());
        for mut claimed in claims {
            let (message, role) = (&claimed.message, claimed.message.queue.role());
            let has_code = |run: &Head| worker.registry.code(&run.workflow, run.is_job).is_some();
            let replays = message.queue == Queue::Resume && message.run.as_ref().is_some_and(has_code);
            let bytes = message.bytes + if replays { self.unread_bytes(&claimed) } else { 0 };
            if bytes <= LARGE_BYTES {
                self.route(claimed, None, None, queue_settings, &mut batched);
            } else if worker.budget.admits(role) {
                claimed.memory = Some(worker.budget.reserve(role, Use::Messages, bytes));
                large.push(((claimed.message.queue == Queue::Activity).then(|| self.slot(&claimed)), claimed));
            } else {
                self.conclude(claimed, async |_, claimed| set_aside(&claimed.message));
            }
        }
        if !large.is_empty() {
            spawn_local(self.clone().load(large, queue_settings.clone()).in_current_span());
        }
        self.clone().finish(batched)
    }

    async fn load(self: Rc<Self>, large: Vec<(Option<Slot>, Claimed)>, queue_settings: Rc<QueueSettings>) {
        let (store, mut batched) = (&self.worker.store, Batched::default());
        for (slot, mut claimed) in large {
            let loaded =
                if claimed.message.bytes > LARGE_BYTES { store.load(&mut claimed.message).await } else { Ok(true) };
            match loaded.inspect_err(|error| self.session.report_error("read a message", error)) {
                Ok(true) => self.route(claimed, slot, None, &queue_settings, &mut batched),
                _ => self.conclude(claimed, async |_, claimed| give_back(&claimed.message)),
            }
        }
        self.finish(batched).await;
    }

    /// Dispatches an attempt that was claimed by eager execution.
    pub(super) fn dispatch_next(
        self: &Rc<Self>,
        claimed: Claimed,
        history: Option<PrefetchedHistory>,
        queue_settings: &Rc<QueueSettings>,
    ) {
        let mut batched = Batched::default();
        self.route(claimed, None, history, queue_settings, &mut batched);
        self.read_histories(batched.histories);
    }

    fn route(
        self: &Rc<Self>,
        claimed: Claimed,
        occupied: Option<Slot>,
        history: Option<PrefetchedHistory>,
        queue_settings: &Rc<QueueSettings>,
        batched: &mut Batched,
    ) {
        if !self.session.may_begin(&claimed) {
            return self.session.set_in_doubt();
        }
        match triage(&claimed.message, &self.worker.options, &self.worker.registry, queue_settings) {
            Action::Complete(completion) => self.conclude(claimed, async |_, _| completion),
            Action::CompleteAfter(scope, completion) => {
                self.conclude(claimed, async move |this, claimed| {
                    this.defer_for_stragglers(claimed, &scope).await.unwrap_or(completion)
                });
            }
            Action::GiveUp(cause) => self.conclude(claimed, async |this, claimed| {
                let run = claimed.message.run.as_ref().expect("triage acks the messages of runs that do not exist");
                let completion = with_alert(&this.worker, run, cause).await;
                completion
                    .inspect_err(|error| this.session.report_error("read a run's input", error))
                    .unwrap_or_else(|_| give_back(&claimed.message))
            }),
            Action::Replay => batched.passes.push(claimed),
            Action::ReplayAfter(scope) => batched.after_stragglers.push((claimed, scope)),
            Action::LookUp => batched.unknown.push(claimed),
            Action::Attempt => {
                let slot = occupied.unwrap_or_else(|| self.slot(&claimed));
                let history =
                    history.or_else(|| self.prefetch_history(&claimed, queue_settings, &mut batched.histories));
                spawn_local(self.clone().attempt(claimed, slot, history).in_current_span());
            }
        }
    }

    async fn finish(self: Rc<Self>, Batched { mut passes, after_stragglers, unknown, histories }: Batched) {
        self.read_histories(histories);
        for (claimed, scope) in after_stragglers {
            match self.defer_for_stragglers(&claimed, &scope).await {
                Some(deferred) => self.conclude(claimed, async |_, _| deferred),
                None => passes.push(claimed),
            }
        }
        if !unknown.is_empty() {
            let known = self.worker.store.types(unknown.iter().map(|it| &*it.message.name).collect()).await;
            for claimed in unknown {
                let known = known.as_ref().ok().map(|known| known.of(&claimed.message.name));
                self.conclude(claimed, async move |this, it| triage_unknown(&it.message, &this.worker.options, known));
            }
        }
        self.run_passes(passes).await;
    }

    fn slot(&self, claimed: &Claimed) -> Slot {
        self.session.slots.occupy(self.worker.registry.is_command(&claimed.message.name))
    }

    fn conclude(
        self: &Rc<Self>,
        claimed: Claimed,
        completion: impl AsyncFnOnce(&Self, &Claimed) -> Completion + 'static,
    ) {
        let this = self.clone();
        let committing = async move { this.committer.complete(&claimed, completion(&this, &claimed).await).await };
        spawn_local(committing.in_current_span());
    }
}

/// Gives up on a run, and schedules its `on_failure` activity if it has one. That activity gets empty `results`, since
/// only the workflow could supply them.
async fn with_alert(worker: &Worker, run: &Head, cause: Failure) -> Result<Completion, Error> {
    #[derive(Serialize)]
    struct Document<'a> {
        input: Json,
        results: serde_json::Map<String, serde_json::Value>,
        error: &'a Failure,
    }
    let completion = give_up(run, cause.clone());
    let Some(name) = run.compensation.on_failure.clone().filter(|_| run.stalled.is_empty()) else {
        return Ok(completion);
    };
    let error = if let Completion::Stall(cause) = &completion { cause } else { &cause };
    let document = Document { input: worker.store.input(run).await?, results: Default::default(), error };
    let mut scheduled = Event::ActivityScheduled(ScheduledActivity {
        step: Step::ALERT,
        name,
        input: Json::encode("document", &document)
            .and_then(|document| document.for_row("document"))
            .or_else(|_| Json::encode("document", &Document { input: Json::default(), ..document }))?,
        policy: Policy { document: true, ..Policy::DEFAULT },
        limit_key: String::new(),
        // Each alert gets an idempotency key of its own.
        succeeds: Some(Step(Step::ALERT.0 - run.last.0)),
        build: None,
        undoes_from: None,
        digest: None,
    });
    worker.registry.apply_rules(&run.workflow, &mut scheduled);
    Ok(Completion::Alerting(completion.into(), scheduled))
}
