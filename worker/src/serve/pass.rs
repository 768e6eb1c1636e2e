//! Handles resumes and queries: reads what each run's copy has not seen, replays it, and settles.

use std::{collections::VecDeque, rc::Rc};

use durable_protocol::Role;
use tokio::task::spawn_local;
use tracing::Instrument;

use super::{
    budget::Use,
    cache::Cached,
    hands::Hand,
    replayer::{Done, Job, LiveCopy},
    settle::settle,
    triage::give_back,
    worker::Worker,
};
use crate::{
    journal::{BUDGETED, Event, Failure, MANY_EVENTS, MAX_EVENTS, Step},
    rules::{Body, Delivery, Head, Lane, Settled, Verdict},
    store::Wanted,
};

/// About how much of several runs' journals is read at once.
const MAX_BYTES: usize = 4 * 1024 * 1024;
/// How many builds a resume remembers being refused by.
const MAX_REFUSALS: usize = 12;

struct Turn {
    hand: Hand,
    copy: LiveCopy,
    wanted: Wanted,
    /// The size of what the copy has been fed.
    bytes: usize,
}

/// At least the size of the journal that a message's replay has to read.
pub(super) fn unread_bytes(worker: &Worker, hand: &Hand) -> usize {
    let Some(run) = &hand.taken.run else { return 0 };
    if hand.taken.claim.message.step == Step::QUERY { run.bytes as usize } else { worker.cache.unread_bytes(run) }
}

pub(super) async fn run(worker: &Rc<Worker>, hands: Vec<Hand>) {
    let (mut turns, mut total) = (Vec::new(), 0);
    for hand in hands {
        let (run, bytes) = (head(&hand), unread_bytes(worker, &hand));
        let cached = query(&hand).is_none().then(|| worker.cache.check_out(run)).flatten();
        let (first, fed) = cached.as_ref().map_or((run.began, 0), |cached| (cached.seen.next(), cached.bytes));
        if fed + bytes > worker.budget.for_cache() {
            worker.cache.drop_outsize();
        }
        let wanted = Wanted { first, bytes, budget: (budget_of(worker, run), fed), ..Wanted::whole(run) };
        let copy = cached.map_or_else(|| worker.replayer.new_copy(), |cached| cached.copy);
        turns.push(Turn { copy, wanted, hand, bytes: fed });
        total += bytes;
        if total > MAX_BYTES {
            replay(worker, std::mem::take(&mut turns)).await;
            total = 0;
        }
    }
    if !turns.is_empty() {
        replay(worker, turns).await;
    }
}

fn budget_of(worker: &Worker, run: &Head) -> usize {
    if run.format >= BUDGETED { worker.budget.whole } else { usize::MAX }
}

async fn replay(worker: &Rc<Worker>, turns: Vec<Turn>) {
    let journals = match worker.store.journals(&turns.iter().map(|turn| turn.wanted).collect::<Vec<_>>()).await {
        Ok(journals) => journals,
        Err(error) => {
            worker.complain("read journals", &error);
            return turns.into_iter().for_each(|turn| conclude(worker, turn, None));
        }
    };
    let (mut replaying, mut jobs) = (VecDeque::new(), VecDeque::new());
    for (mut turn, journal) in turns.into_iter().zip(journals) {
        let (run, code) = (head(&turn.hand), worker.registry.workflows.get(&turn.hand.taken.name));
        match (journal, code.filter(|_| *turn.hand.held.borrow() && worker.lease_holds())) {
            (_, None) => conclude(worker, turn, None),
            (Err(cause), _) if query(&turn.hand).is_some() => conclude(worker, turn, Some(Done::Answer(Err(cause)))),
            (Err(cause), _) => conclude(worker, turn, Some(Done::Refused(cause))),
            (Ok(journal), Some(code)) => {
                let (identity, budget) = (run.identity(), budget_of(worker, run));
                let (copy, now, query) = (turn.copy.number, turn.hand.taken.at, query(&turn.hand));
                turn.bytes += journal.bytes;
                jobs.push_back(Job { copy, code: code.clone(), identity, journal, now, budget, query });
                replaying.push_back(turn);
            }
        }
    }
    while !jobs.is_empty() {
        worker.until(|| !worker.budget.is_backed_up(Role::Journal)).await;
        let done;
        (done, jobs) = worker.replayer.run(jobs, worker.budget.share()).await;
        let (naming, others): (Vec<_>, _) =
            replaying.drain(..done.len()).zip(done).partition(|(_, done)| !chosen_ids(done).is_empty());
        others.into_iter().for_each(|(turn, done)| conclude(worker, turn, Some(done)));
        if !naming.is_empty() {
            spawn_local(conclude_unless_reserved(worker.clone(), naming).in_current_span());
        }
        // So that what they have decided is counted before the next are run.
        if !jobs.is_empty() {
            tokio::task::yield_now().await;
        }
    }
}

/// The ids that a pass has chosen for new children.
fn chosen_ids(done: &Done) -> Vec<&str> {
    let Done::Pass(pass, _) = done else { return Vec::new() };
    let children =
        pass.decisions.iter().filter_map(|it| if let Event::ChildScheduled(child) = it { Some(child) } else { None });
    children.filter(|child| child.id != child.key.to_string()).map(|child| &*child.id).collect()
}

/// A pass whose child's id is reserved would hold up the whole commit, and so is repeated later instead.
async fn conclude_unless_reserved(worker: Rc<Worker>, passes: Vec<(Turn, Done)>) {
    let _counted =
        worker.budget.reserve(Role::Journal, Use::Verdicts, passes.iter().map(|(_, it)| it.payload_bytes()).sum());
    let reserved = worker.store.reserved(&Vec::from_iter(passes.iter().map(|(_, done)| chosen_ids(done)))).await;
    let reserved = reserved.inspect_err(|error| worker.complain("check children's ids", error));
    for (index, (turn, done)) in passes.into_iter().enumerate() {
        conclude(&worker, turn, reserved.as_ref().is_ok_and(|reserved| !reserved[index]).then_some(done));
    }
}

/// With nothing `done`, the message is given back.
fn conclude(worker: &Rc<Worker>, turn: Turn, done: Option<Done>) {
    spawn_local(commit(worker.clone(), turn, done).in_current_span());
}

async fn commit(worker: Rc<Worker>, Turn { hand, copy, wanted, bytes }: Turn, done: Option<Done>) {
    let (taken, run, live) = (&hand.taken, head(&hand), matches!(done, Some(Done::Pass(_, true))));
    let verdict = match (done, &taken.body) {
        (Some(Done::Pass(mut pass, _)), _) => {
            pass.decisions.iter_mut().for_each(|decision| worker.registry.apply_rules(decision));
            Verdict::Pass { pass, base: wanted.consumed, read: wanted.last }
        }
        (Some(Done::Refused(cause)), _) => refuse(&taken.delivery, &worker.build, cause),
        (Some(Done::Answer(answer)), Ok(Body::Query { expires, .. })) => Verdict::Answer { answer, expires: *expires },
        _ => give_back(taken),
    };
    if let Settled::Recorded(seen) = settle(&worker, &hand, verdict).await {
        if run.consumed.0 - run.began.0 < MANY_EVENTS && run.events() > MANY_EVENTS {
            tracing::warn!(
                run = &*run.id,
                "the run has over {MANY_EVENTS} events, and stalls at {MAX_EVENTS}: have it continue as new, or split it"
            );
        }
        // In a trial, each pass replays as one after a crash would.
        if live && worker.trial().is_none_or(|trial| trial.point.is_none()) {
            worker.cache.check_in(run.key, Cached { copy, seen, began: run.began, stored_bytes: run.bytes, bytes });
        }
    }
}

fn refuse(delivery: &Delivery, build: &str, cause: Failure) -> Verdict {
    let earlier = delivery.refused_by.split(' ').filter(|other| !other.is_empty() && *other != build);
    let refused_by = [build].into_iter().chain(earlier).take(MAX_REFUSALS).collect::<Vec<_>>().join(" ");
    Verdict::Refuse { delivery: Delivery { lane: Lane::new(Lane::REFUSED), refused_by, ..delivery.clone() }, cause }
}

fn head(hand: &Hand) -> &Head {
    hand.taken.run.as_ref().expect("triage acks the messages of runs that do not exist")
}

fn query(hand: &Hand) -> Option<(String, crate::journal::Json)> {
    match &hand.taken.body {
        Ok(Body::Query { name, argument, .. }) => Some((name.clone(), argument.clone())),
        _ => None,
    }
}
