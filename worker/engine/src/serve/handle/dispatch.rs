//! Hands each message of a take to its handler. Large ones go their own way, so that no small one waits for them.

use std::rc::Rc;

use durable_core::{
    error::Error,
    journal::{Event, Failure, Json, Policy, ScheduledActivity, Step},
    rules::{Head, LARGE_BYTES, Queue, Verdict},
};
use durable_store::Notices;
use serde::Serialize;
use tokio::task::spawn_local;
use tracing::Instrument;

use super::{
    Handlers,
    trail::{Sought, Trail},
    triage::{Action, give_up, set_aside, triage, triage_unknown},
};
use crate::serve::{
    commit::give_back,
    common::{Use, Worker},
    session::{Claimed, Slot},
};

/// The messages that are dealt with together, once the others are on their way.
#[derive(Default)]
struct Rest {
    passes: Vec<Claimed>,
    unknown: Vec<Claimed>,
    trails: Vec<Sought>,
}

impl Handlers {
    /// Sets the attempts going at once. The future runs the passes, but waits for no commit.
    pub fn dispatch(self: &Rc<Self>, claims: Vec<Claimed>, notices: &Rc<Notices>) -> impl Future<Output = ()> + use<> {
        let (worker, mut rest, mut large) = (&self.worker, Rest::default(), Vec::new());
        for mut claimed in claims {
            let (taken, role) = (&claimed.taken, claimed.taken.queue.role());
            let replays = taken.queue == Queue::Resume && worker.registry.workflows.contains_key(&taken.name);
            let bytes = taken.bytes + if replays { self.unread_bytes(&claimed) } else { 0 };
            if bytes <= LARGE_BYTES {
                self.route(claimed, None, None, notices, &mut rest);
            } else if worker.budget.admits(role) {
                claimed.memory = Some(worker.budget.reserve(role, Use::Messages, bytes));
                large.push(((claimed.taken.queue == Queue::Activity).then(|| self.slot(&claimed)), claimed));
            } else {
                self.conclude(claimed, async |_, claimed| set_aside(&claimed.taken));
            }
        }
        if !large.is_empty() {
            spawn_local(self.clone().load(large, notices.clone()).in_current_span());
        }
        self.clone().finish(rest)
    }

    async fn load(self: Rc<Self>, large: Vec<(Option<Slot>, Claimed)>, notices: Rc<Notices>) {
        let (store, mut rest) = (&self.worker.store, Rest::default());
        for (slot, mut claimed) in large {
            let loaded =
                if claimed.taken.bytes > LARGE_BYTES { store.load(&mut claimed.taken).await } else { Ok(true) };
            match loaded.inspect_err(|error| self.session.complain("read a message", error)) {
                Ok(true) => self.route(claimed, slot, None, &notices, &mut rest),
                _ => self.conclude(claimed, async |_, claimed| give_back(&claimed.taken)),
            }
        }
        self.finish(rest).await;
    }

    /// For an attempt that was claimed as its run was carried on.
    pub(super) fn dispatch_next(self: &Rc<Self>, claimed: Claimed, trail: Option<Trail>, notices: &Rc<Notices>) {
        let mut rest = Rest::default();
        self.route(claimed, None, trail, notices, &mut rest);
        self.read_trails(rest.trails);
    }

    fn route(
        self: &Rc<Self>,
        claimed: Claimed,
        occupied: Option<Slot>,
        trail: Option<Trail>,
        notices: &Rc<Notices>,
        rest: &mut Rest,
    ) {
        if !self.session.may_begin(&claimed) {
            return self.session.doubt();
        }
        match triage(&claimed.taken, &self.worker.options, &self.worker.registry, notices) {
            Action::Settle(verdict) => self.conclude(claimed, async |_, _| verdict),
            Action::SettleAfter(scope, verdict) => {
                self.conclude(claimed, async move |this, claimed| {
                    this.put_off(claimed, &scope).await.unwrap_or(verdict)
                });
            }
            Action::GiveUp(cause) => self.conclude(claimed, async |this, claimed| {
                let run = claimed.taken.run.as_ref().expect("triage acks the messages of runs that do not exist");
                let verdict = with_alert(&this.worker, run, cause).await;
                verdict
                    .inspect_err(|error| this.session.complain("read a run's input", error))
                    .unwrap_or_else(|_| give_back(&claimed.taken))
            }),
            Action::Replay => rest.passes.push(claimed),
            Action::LookUp => rest.unknown.push(claimed),
            Action::Attempt => {
                let slot = occupied.unwrap_or_else(|| self.slot(&claimed));
                let trail = trail.or_else(|| self.seek_trail(&claimed, notices, &mut rest.trails));
                spawn_local(self.clone().attempt(claimed, slot, trail).in_current_span());
            }
        }
    }

    async fn finish(self: Rc<Self>, Rest { passes, unknown, trails }: Rest) {
        self.read_trails(trails);
        if !unknown.is_empty() {
            let known = self.worker.store.registered(unknown.iter().map(|it| &*it.taken.name).collect()).await;
            for claimed in unknown {
                let known = known.as_ref().ok().map(|known| known.contains(&claimed.taken.name));
                self.conclude(claimed, async move |this, it| triage_unknown(&it.taken, &this.worker.options, known));
            }
        }
        self.run_passes(passes).await;
    }

    fn slot(&self, claimed: &Claimed) -> Slot {
        self.session.slots.occupy(self.worker.registry.is_command(&claimed.taken.name))
    }

    fn conclude(self: &Rc<Self>, claimed: Claimed, verdict: impl AsyncFnOnce(&Self, &Claimed) -> Verdict + 'static) {
        let this = self.clone();
        let settling = async move { this.committer.settle(&claimed, verdict(&this, &claimed).await).await };
        spawn_local(settling.in_current_span());
    }
}

/// Gives up on a run, and has its `on_failure` attempted if it has one. Only the workflow could tell its results.
async fn with_alert(worker: &Worker, run: &Head, cause: Failure) -> Result<Verdict, Error> {
    #[derive(Serialize)]
    struct Document<'a> {
        input: Json,
        results: serde_json::Map<String, serde_json::Value>,
        error: &'a Failure,
    }
    let verdict = give_up(run, cause.clone());
    let Some(name) = run.compensation.on_failure.clone().filter(|_| run.stalled.is_empty()) else { return Ok(verdict) };
    let error = if let Verdict::Stall(cause) = &verdict { cause } else { &cause };
    let document = Document { input: worker.store.input(run).await?, results: Default::default(), error };
    let mut scheduled = Event::ActivityScheduled(ScheduledActivity {
        step: Step::ALERT,
        name,
        input: Json::encode("document", &document)
            .or_else(|_| Json::encode("document", &Document { input: Json::default(), ..document }))?,
        policy: Policy { document: true, ..Policy::DEFAULT },
        limit_key: String::new(),
        // Each alert gets an idempotency key of its own.
        succeeds: Some(Step(Step::ALERT.0 - run.last.0)),
        build: None,
        digest: None,
    });
    worker.registry.apply_rules(&run.workflow, &mut scheduled);
    Ok(Verdict::Alerting(verdict.into(), scheduled))
}
