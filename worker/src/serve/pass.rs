//! Handles resumes and queries: reads what each run's copy has not seen, replays it, and settles.

use std::rc::Rc;

use tokio::task::spawn_local;
use tracing::Instrument;

use super::{
    cache::Cached,
    hands::Hand,
    replayer::{Done, Job, LiveCopy},
    settle::settle,
    triage::give_back,
    worker::Worker,
};
use crate::{
    journal::{Failure, MANY_EVENTS},
    store::{Body, Head, Lane, Settled, Standing, Verdict, Wanted},
    workflow::Identity,
};

/// About how much of several runs' journals is read at once.
const MAX_BYTES: i64 = 16 * 1024 * 1024;
/// How many builds a resume remembers being refused by.
const MAX_REFUSALS: usize = 12;

struct Turn {
    hand: Hand,
    copy: LiveCopy,
    wanted: Wanted,
}

pub(super) async fn run(worker: &Rc<Worker>, hands: Vec<Hand>) {
    let (mut turns, mut bytes) = (Vec::new(), 0);
    for hand in hands {
        let run = head(&hand);
        let cached = query(&hand).is_none().then(|| worker.cache.check_out(run)).flatten();
        bytes += run.bytes - cached.as_ref().map_or(0, |cached| cached.bytes);
        let first = cached.as_ref().map_or(run.began, |cached| cached.seen.next());
        let wanted = Wanted { run: run.key, first, last: run.last, consumed: run.consumed };
        turns.push(Turn {
            copy: cached.map_or_else(|| worker.replayer.new_copy(), |cached| cached.copy),
            wanted,
            hand,
        });
        if bytes > MAX_BYTES {
            replay(worker, std::mem::take(&mut turns)).await;
            bytes = 0;
        }
    }
    if !turns.is_empty() {
        replay(worker, turns).await;
    }
}

async fn replay(worker: &Rc<Worker>, turns: Vec<Turn>) {
    let conclude = |turn, done| drop(spawn_local(conclude(worker.clone(), turn, done).in_current_span()));
    let journals = match worker.store.journals(&turns.iter().map(|turn| turn.wanted).collect::<Vec<_>>()).await {
        Ok(journals) => journals,
        Err(error) => {
            worker.complain("read journals", &error);
            return turns.into_iter().for_each(|turn| conclude(turn, None));
        }
    };
    let (mut replaying, mut jobs) = (Vec::new(), Vec::new());
    for (turn, journal) in turns.into_iter().zip(journals) {
        let (run, code) = (head(&turn.hand), worker.registry.workflows.get(&turn.hand.taken.name));
        match (journal, code.filter(|_| *turn.hand.held.borrow() && worker.lease.holds())) {
            (_, None) => conclude(turn, None),
            (Err(unreadable), _) if query(&turn.hand).is_some() => conclude(turn, Some(Done::Answer(Err(unreadable)))),
            (Err(unreadable), _) => conclude(turn, Some(Done::Refused(unreadable))),
            (Ok(journal), Some(code)) => {
                let identity = Identity { id: run.id.clone(), workflow: run.workflow.clone() };
                let (copy, now, query) = (turn.copy.number, turn.hand.taken.at, query(&turn.hand));
                jobs.push(Job { copy, code: code.clone(), identity, journal, now, query });
                replaying.push(turn);
            }
        }
    }
    replaying.into_iter().zip(worker.replayer.run(jobs).await).for_each(|(turn, done)| conclude(turn, Some(done)));
}

async fn conclude(worker: Rc<Worker>, Turn { hand, copy, wanted }: Turn, done: Option<Done>) {
    let (taken, run, live) = (&hand.taken, head(&hand), matches!(done, Some(Done::Pass(_, true))));
    let verdict = match (done, &taken.body) {
        (Some(Done::Pass(mut pass, _)), _) => {
            pass.decisions.iter_mut().for_each(|decision| worker.registry.apply_rules(decision));
            Verdict::Pass { pass, base: wanted.consumed, read: wanted.last }
        }
        (Some(Done::Refused(cause)), _) => refuse(&taken.standing, &worker.build, cause),
        (Some(Done::Answer(answer)), Ok(Body::Query { expires, .. })) => Verdict::Answer { answer, expires: *expires },
        _ => give_back(taken),
    };
    if let Settled::Recorded(seen) = settle(&worker, &hand, verdict).await {
        if run.consumed.0 - run.began.0 < MANY_EVENTS && run.events() > MANY_EVENTS {
            tracing::warn!(run = &*run.id, "the run has over {MANY_EVENTS} events: have its workflow continue as new");
        }
        // In a trial, each pass replays as one after a crash would.
        if live && worker.trial().is_none_or(|trial| trial.point.is_none()) {
            worker.cache.check_in(run.key, Cached { copy, seen, began: run.began, bytes: run.bytes });
        }
    }
}

fn refuse(standing: &Standing, build: &str, cause: Failure) -> Verdict {
    let earlier = standing.refused_by.split(' ').filter(|other| !other.is_empty() && *other != build);
    let refused_by = [build].into_iter().chain(earlier).take(MAX_REFUSALS).collect::<Vec<_>>().join(" ");
    Verdict::Refuse { standing: Standing { lane: Lane::new(Lane::REFUSED), refused_by, ..standing.clone() }, cause }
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
