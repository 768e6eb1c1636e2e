//! Handles resumes and queries: reads the events that each run's cached workflow has not seen, replays them, and
//! commits the result.

use std::{collections::VecDeque, rc::Rc, time::Duration};

use durable_core::{
    journal::{BUDGETED, Event, Failure, MANY_EVENTS, MAX_EVENTS, Step},
    registry::Problem,
    rules::{Body, CommitOutcome, Completion, Delivery, Head, Lane},
};
use durable_protocol::Role;
use durable_store::Wanted;
use tokio::task::spawn_local;
use tracing::Instrument;

use super::{
    Handlers,
    cache::Cached,
    copies::{Done, ReplayTask},
    replayer::{LiveCopy, Ran},
};
use crate::serve::{
    commit::{after_death, give_back},
    common::Use,
    session::Claimed,
};

/// Roughly how many bytes of journals are read in one batch.
const MAX_BYTES: usize = 4 * 1024 * 1024;
const AFTER_CROWDED_OUT: Duration = Duration::from_secs(5);
/// A resume remembers at most this many builds that could not replay it.
const MAX_REFUSALS: usize = 12;

/// A resume or a query, with what its replay needs.
struct Work {
    claimed: Claimed,
    copy: LiveCopy,
    wanted: Wanted,
    /// The size of the events that the copy has been fed.
    bytes: usize,
}

impl Handlers {
    /// An upper bound on the bytes of journal that a message's replay must read.
    pub(super) fn unread_bytes(&self, claimed: &Claimed) -> usize {
        let Some(run) = &claimed.message.run else { return 0 };
        if claimed.message.claim.message.step == Step::QUERY {
            run.bytes as usize
        } else {
            self.cache().unread_bytes(run)
        }
    }

    pub(super) async fn run_passes(self: &Rc<Self>, claims: Vec<Claimed>) {
        let (mut batch, mut total) = (Vec::new(), 0);
        for claimed in claims {
            let (run, bytes) = (head(&claimed), self.unread_bytes(&claimed));
            let cached = query(&claimed).is_none().then(|| self.cache().check_out(run)).flatten();
            let cached = cached.filter(|cached| !self.executors.passes.is_held_up(cached.copy.place));
            let (first, fed) = cached.as_ref().map_or((run.began, 0), |cached| (cached.seen.next(), cached.bytes));
            if fed + bytes > self.worker.budget.for_cache() {
                self.cache().drop_outsize();
            }
            let wanted = Wanted { first, bytes, budget: (self.budget_of(run), fed), ..Wanted::whole(run) };
            let copy = cached.map_or_else(|| self.executors.passes.new_copy(), |cached| cached.copy);
            batch.push(Work { copy, wanted, claimed, bytes: fed });
            total += bytes;
            if total > MAX_BYTES {
                self.replay(std::mem::take(&mut batch)).await;
                total = 0;
            }
        }
        if !batch.is_empty() {
            self.replay(batch).await;
        }
    }

    fn budget_of(&self, run: &Head) -> usize {
        if run.format >= BUDGETED { self.worker.budget.whole } else { usize::MAX }
    }

    async fn replay(self: &Rc<Self>, mut batch: Vec<Work>) {
        batch.sort_by_key(|work| work.copy.place.thread);
        let journals = match self.worker.store.journals(&batch.iter().map(|work| work.wanted).collect::<Vec<_>>()).await
        {
            Ok(journals) => journals,
            Err(error) => {
                self.session.report_error("read journals", &error);
                return batch.into_iter().for_each(|work| self.commit_later(work, None));
            }
        };
        let (mut replaying, mut tasks) = (VecDeque::new(), VecDeque::new());
        for (mut work, journal) in batch.into_iter().zip(journals) {
            let run = head(&work.claimed);
            let code = self.worker.registry.code(&run.workflow, run.is_job);
            match (journal, code.filter(|_| work.claimed.is_held() && self.session.lease_holds())) {
                (_, None) => self.commit_later(work, None),
                (Err(cause), _) if query(&work.claimed).is_some() => {
                    self.commit_later(work, Some(Done::Answer(Err(cause))))
                }
                (Err(cause), _) => self.commit_later(work, Some(Done::Refused(cause))),
                // A cached copy cannot go back, so the next claim replays the run on a fresh one.
                (Ok(journal), _)
                    if work.wanted.first > run.began && journal.entries.iter().any(|it| it.event.is_rewind()) =>
                {
                    let delivery = work.claimed.message.delivery.clone();
                    let this = self.clone();
                    let again = Completion::GiveBack { delivery, delay: Duration::ZERO };
                    spawn_local(async move { this.committer.complete(&work.claimed, again).await }.in_current_span());
                }
                (Ok(journal), Some(code)) => {
                    let (identity, budget) = (run.identity(), self.budget_of(run));
                    let (copy, now, query) = (work.copy.place, work.claimed.message.at, query(&work.claimed));
                    work.bytes += journal.bytes;
                    let twice = self.worker.options.replay_twice;
                    let code = code.clone().or_build(&self.worker.build);
                    tasks.push_back(ReplayTask { copy, code, identity, journal, now, budget, query, twice });
                    replaying.push_back(work);
                }
            }
        }
        while !tasks.is_empty() {
            self.worker.watch.until(|| !self.worker.budget.is_backed_up(Role::Journal)).await;
            let Ran { done, slow, left } = self.executors.passes.run(tasks, self.worker.budget.share()).await;
            self.commit_all(replaying.drain(..done.len()).zip(done));
            if let Some(slow) = slow {
                let (this, work) = (self.clone(), replaying.pop_front().expect("each task has its work"));
                spawn_local(async move { this.commit_all([(work, slow.await)]) }.in_current_span());
            }
            tasks = left;
            // Yielding lets the finished passes count their decisions against the memory budget before more passes run.
            if !tasks.is_empty() {
                tokio::task::yield_now().await;
            }
        }
    }

    fn commit_all(self: &Rc<Self>, passes: impl IntoIterator<Item = (Work, Done)>) {
        let (naming, others): (Vec<_>, _) = passes.into_iter().partition(|(_, done)| !chosen_ids(done).is_empty());
        for (work, done) in others {
            self.commit_later(work, Some(done));
        }
        if !naming.is_empty() {
            spawn_local(self.clone().commit_unless_reserved(naming).in_current_span());
        }
    }

    /// Commits passes that choose ids for children. A reserved id would block the whole commit, so such a pass is
    /// repeated later instead.
    async fn commit_unless_reserved(self: Rc<Self>, passes: Vec<(Work, Done)>) {
        let _counted = self.worker.budget.reserve(
            Role::Journal,
            Use::Completions,
            passes.iter().map(|(_, it)| it.payload_bytes()).sum(),
        );
        let reserved =
            self.worker.store.reserved(&Vec::from_iter(passes.iter().map(|(_, done)| chosen_ids(done)))).await;
        let reserved = reserved.inspect_err(|error| self.session.report_error("check children's ids", error));
        for (index, (work, done)) in passes.into_iter().enumerate() {
            self.commit_later(work, reserved.as_ref().is_ok_and(|reserved| !reserved[index]).then_some(done));
        }
    }

    /// Commits a replay's result in a new task. If `done` is `None`, the message is given back.
    fn commit_later(self: &Rc<Self>, work: Work, done: Option<Done>) {
        spawn_local(self.clone().commit(work, done).in_current_span());
    }

    async fn commit(self: Rc<Self>, Work { claimed, copy, wanted, bytes }: Work, done: Option<Done>) {
        let (message, run, live) = (&claimed.message, head(&claimed), matches!(done, Some(Done::Pass(_, true))));
        let completion = match (done, &message.body) {
            (Some(Done::Pass(mut pass, _)), _) => {
                pass.decisions
                    .iter_mut()
                    .for_each(|decision| self.worker.registry.apply_rules(&run.workflow, decision));
                Completion::Pass { pass, base: wanted.consumed, read: wanted.last }
            }
            // A worker holds one poison message at a time, so slow runs take turns in that lane.
            (Some(Done::Lost { cause, .. }), _) if cause == Failure::too_many_slow_passes() => {
                let delivery = Delivery { lane: Lane::new(Lane::POISON), ..message.delivery.clone() };
                Completion::GiveBack { delivery, delay: AFTER_CROWDED_OUT }
            }
            (Some(Done::Lost { cause, blamed }), _) => {
                if blamed && message.delivery.deaths > 0 {
                    let what = format_args!(
                        "the workflow {} keeps killing its interpreter: {}",
                        run.workflow,
                        cause.message()
                    );
                    self.worker.registry.bad_runs.note(&run.id, Problem::Crashes, what);
                }
                // An interpreter runs one pass at a time, so one death is enough to make this a poison message.
                after_death(message.delivery.clone(), cause, blamed.then_some(1))
            }
            (Some(Done::Refused(cause)), _) => refuse(&message.delivery, &self.worker.build, cause),
            (Some(Done::Answer(answer)), Ok(Body::Query { expires, .. })) => {
                Completion::Answer { answer, expires: *expires }
            }
            _ => give_back(message),
        };
        if let CommitOutcome::Recorded(seen) = self.committer.complete(&claimed, completion).await {
            if run.consumed.0 - run.began.0 < MANY_EVENTS && run.events() > MANY_EVENTS {
                tracing::warn!(
                    run = &*run.id,
                    "the run has over {MANY_EVENTS} events, and stalls at {MAX_EVENTS}: have it continue as new, or split it"
                );
            }
            // A job seldom needs a second pass.
            if live && !run.is_job && !self.worker.chaos.stops_caching() {
                self.cache().check_in(run.key, Cached { copy, seen, began: run.began, stored_bytes: run.bytes, bytes });
            }
        }
    }
}

/// The ids that a pass has chosen for new children.
pub(super) fn chosen_ids(done: &Done) -> Vec<&str> {
    let Done::Pass(pass, _) = done else { return Vec::new() };
    let children =
        pass.decisions.iter().filter_map(|it| if let Event::ChildScheduled(child) = it { Some(child) } else { None });
    children.filter(|child| child.id != child.key.to_string()).map(|child| &*child.id).collect()
}

fn refuse(delivery: &Delivery, build: &str, cause: Failure) -> Completion {
    let earlier = delivery.refused_by.split(' ').filter(|other| !other.is_empty() && *other != build);
    let refused_by = [build].into_iter().chain(earlier).take(MAX_REFUSALS).collect::<Vec<_>>().join(" ");
    Completion::Refuse { delivery: Delivery { lane: Lane::new(Lane::REFUSED), refused_by, ..delivery.clone() }, cause }
}

fn head(claimed: &Claimed) -> &Head {
    claimed.message.run.as_ref().expect("triage acks the messages of runs that do not exist")
}

fn query(claimed: &Claimed) -> Option<(String, durable_core::journal::Json)> {
    match &claimed.message.body {
        Ok(Body::Query { name, argument, .. }) => Some((name.clone(), argument.clone())),
        _ => None,
    }
}
