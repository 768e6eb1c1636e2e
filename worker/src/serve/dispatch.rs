//! Hands each message of a take to its handler. Large ones go their own admission, so that no small one waits for them.

use std::rc::Rc;

use serde::Serialize;
use tokio::task::spawn_local;
use tracing::Instrument;

use super::{
    attempt,
    budget::Use,
    hands::{Hand, Slot},
    pass,
    settle::settle,
    stragglers::put_off,
    triage::{Action, give_back, give_up, set_aside, triage, triage_unknown},
    worker::Worker,
};
use crate::{
    error::Error,
    journal::{Event, Failure, Json, Policy, ScheduledActivity, Step},
    rules::{Head, LARGE_BYTES, Queue, Verdict},
    store::Notices,
};

/// What is left to do for some messages, once the others are on their way.
#[derive(Default)]
pub(super) struct Rest {
    passes: Vec<Hand>,
    unknown: Vec<Hand>,
}

pub(super) fn dispatch(worker: &Rc<Worker>, hands: Vec<Hand>, notices: &Notices) -> Rest {
    let (mut rest, mut large) = (Rest::default(), Vec::new());
    for mut hand in hands {
        let replays = hand.taken.queue == Queue::Resume && worker.registry.workflows.contains_key(&hand.taken.name);
        let (role, journal) = (hand.taken.queue.role(), if replays { pass::unread_bytes(worker, &hand) } else { 0 });
        if hand.taken.bytes + journal <= LARGE_BYTES {
            rest.route(worker, hand, None, notices);
        } else if worker.budget.admits(role) {
            hand.memory = Some(worker.budget.reserve(role, Use::Messages, hand.taken.bytes + journal));
            large.push(((hand.taken.queue == Queue::Activity).then(|| slot(worker, &hand)), hand));
        } else {
            conclude(worker, hand, async |_, hand| set_aside(&hand.taken));
        }
    }
    if !large.is_empty() {
        spawn_local(load(worker.clone(), large, notices.clone()).in_current_span());
    }
    rest
}

async fn load(worker: Rc<Worker>, hands: Vec<(Option<Slot>, Hand)>, notices: Notices) {
    let mut rest = Rest::default();
    for (slot, mut hand) in hands {
        let loaded = if hand.taken.bytes > LARGE_BYTES { worker.store.load(&mut hand.taken).await } else { Ok(true) };
        match loaded.inspect_err(|error| worker.complain("read a message", error)) {
            Ok(true) => rest.route(&worker, hand, slot, &notices),
            _ => conclude(&worker, hand, async |_, hand| give_back(&hand.taken)),
        }
    }
    rest.finish(&worker).await;
}

impl Rest {
    fn route(&mut self, worker: &Rc<Worker>, hand: Hand, occupied: Option<Slot>, notices: &Notices) {
        if !worker.may_begin(hand.session) {
            return worker.doubt();
        }
        match triage(&hand.taken, &worker.options, &worker.registry, notices) {
            Action::Settle(verdict) => conclude(worker, hand, async |_, _| verdict),
            Action::SettleAfter(scope, verdict) => {
                conclude(worker, hand, async move |worker, hand| {
                    put_off(worker, hand, &scope).await.unwrap_or(verdict)
                });
            }
            Action::GiveUp(cause) => conclude(worker, hand, async |worker, hand| {
                let run = hand.taken.run.as_ref().expect("triage acks the messages of runs that do not exist");
                let verdict = with_alert(worker, run, cause).await;
                verdict
                    .inspect_err(|error| worker.complain("read a run's input", error))
                    .unwrap_or_else(|_| give_back(&hand.taken))
            }),
            Action::Replay => self.passes.push(hand),
            Action::LookUp => self.unknown.push(hand),
            Action::Attempt => {
                let slot = occupied.unwrap_or_else(|| slot(worker, &hand));
                spawn_local(attempt::run(worker.clone(), hand, slot).in_current_span());
            }
        }
    }

    pub async fn finish(self, worker: &Rc<Worker>) {
        if !self.unknown.is_empty() {
            let known = worker.store.registered(self.unknown.iter().map(|hand| &*hand.taken.name).collect()).await;
            for hand in self.unknown {
                let known = known.as_ref().ok().map(|known| known.contains(&hand.taken.name));
                conclude(worker, hand, async move |worker, hand| triage_unknown(&hand.taken, &worker.options, known));
            }
        }
        pass::run(worker, self.passes).await;
    }
}

fn slot(worker: &Worker, hand: &Hand) -> Slot {
    worker.hands.occupy_slot(worker.registry.is_command(&hand.taken.name))
}

fn conclude(worker: &Rc<Worker>, hand: Hand, verdict: impl AsyncFnOnce(&Worker, &Hand) -> Verdict + 'static) {
    let worker = worker.clone();
    spawn_local(async move { settle(&worker, &hand, verdict(&worker, &hand).await).await }.in_current_span());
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
    });
    worker.registry.apply_rules(&mut scheduled);
    Ok(Verdict::Alerting(verdict.into(), scheduled))
}
