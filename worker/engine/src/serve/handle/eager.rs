//! Eager execution: the worker that ran an attempt also runs the next pass. The pass runs before the outcome is
//! committed, so that one transaction holds the outcome, the pass's decisions and the claim on the next attempt.
//!
//! This is only an optimisation. Whenever it does not apply, the outcome is committed alone, and a journal worker runs the pass.

use std::{cell::Cell, rc::Rc};

use durable_core::{
    journal::{Entry, Event, ScheduledActivity, Seq, Timestamp, millis},
    rules::{CommitOutcome, Completion, EagerPass, Head, LARGE_BYTES, Queue, Token},
    timings,
    workflow::{Journal, Pass},
};
use durable_protocol::Role;
use durable_store::{Committed, QueueSettings, SessionId};
use tokio::{
    task::spawn_local,
    time::{Instant, timeout},
};

use super::{
    Handlers,
    copies::{Done, ReplayTask},
    pass::chosen_ids,
    prefetch::{Past, PrefetchedHistory, opened},
    replayer::LiveCopy,
};
use crate::serve::{common::Watch, session::Claimed};

/// How many quick attempts of one run may go ahead of other runs' waiting attempts.
const MOST_QUEUE_JUMPS: u32 = 3;

/// An eager pass, with the suspended workflow if that can run another.
pub(super) struct Ran {
    pub pass: Pass,
    pub copy: Option<LiveCopy>,
}

/// Keeps eager passes apart from at-most-once attempts, which a workflow that crashes the process would interrupt.
#[derive(Default)]
pub(super) struct Exclusion {
    protected: Cell<usize>,
    passes: Cell<usize>,
    /// How many of the passes run in this process, and not in an app's interpreter.
    passes_in_process: Cell<usize>,
    /// Whether an eager pass has outlasted its timeout, and so may never end.
    held_up: Cell<bool>,
    watch: Watch,
}

/// Counts one pass or one at-most-once attempt in the [`Exclusion`] until it is dropped.
pub(super) struct ExclusionGuard(Rc<Exclusion>, fn(&Exclusion) -> &Cell<usize>);

impl Exclusion {
    pub fn new(watch: Watch) -> Rc<Self> {
        Rc::new(Self { watch, ..Self::default() })
    }

    /// No eager pass begins until the guard is dropped.
    pub fn protect(self: &Rc<Self>) -> ExclusionGuard {
        self.join(|it| &it.protected)
    }

    pub fn has_passes_in_process(&self) -> bool {
        self.passes_in_process.get() > 0
    }

    pub fn is_held_up(&self) -> bool {
        self.held_up.get()
    }

    fn admit_pass(self: &Rc<Self>, runs_in_app: bool) -> Option<(Option<ExclusionGuard>, ExclusionGuard)> {
        let guards = || ((!runs_in_app).then(|| self.join(|it| &it.passes_in_process)), self.join(|it| &it.passes));
        (self.protected.get() == 0 && !self.is_held_up()).then(guards)
    }

    fn join(self: &Rc<Self>, count: fn(&Self) -> &Cell<usize>) -> ExclusionGuard {
        count(self).update(|count| count + 1);
        ExclusionGuard(self.clone(), count)
    }
}

impl Drop for ExclusionGuard {
    fn drop(&mut self) {
        let Self(exclusion, count) = self;
        count(exclusion).update(|count| count - 1);
        if exclusion.passes.get() == 0 {
            exclusion.held_up.set(false);
            exclusion.watch.notify();
        }
    }
}

impl Handlers {
    /// Commits an attempt's completion, with the next pass and the claim on the next attempt if possible.
    pub(super) async fn execute_eagerly(
        self: &Rc<Self>,
        claimed: &Claimed,
        completion: Completion,
        history: PrefetchedHistory,
    ) -> CommitOutcome {
        let (PrefetchedHistory { past, room, queue_settings, queue_jumps }, at) = (history, claimed.moment());
        let run = claimed.message.run.as_ref().expect("only a run that exists has a prefetched history");
        // A worker claims whatever is due until it is full. Only then can eager execution keep other runs waiting.
        let crowded = self.session.claims.held(Role::Activity) >= self.worker.options.concurrency;
        let may_jump_queue = queue_jumps < MOST_QUEUE_JUMPS
            && was_quick(&completion)
            && run.priority >= queue_settings.priorities.last().copied().unwrap_or_default().max(Default::default());

        let (mut commit_item, token, mut kept) = (claimed.commit_item(completion, at), Token::random(), None);
        if let Completion::Append(outcome) = &commit_item.completion
            && let Some(ran) = self.pass_after(claimed, run, past, outcome, at).await
        {
            let claim_with = (!crowded || may_jump_queue).then_some(token);
            let (eager_pass, copy) = self.plan_commit(ran, run.last, &queue_settings, claim_with);
            (commit_item.eager_pass, kept) = (Some((eager_pass, queue_settings.revision)), copy);
        }
        let committing = self.committer.complete_eagerly(claimed, commit_item);
        let committed = self.session.claims.claiming(token, false, committing).await;
        drop(room);
        let CommitOutcome::Recorded(_) = committed.commit_outcome else { return committed.commit_outcome };
        self.begin_next(claimed.session, committed, kept, &queue_settings, queue_jumps + u32::from(crowded));
        CommitOutcome::Done
    }

    /// Decides whether a pass's commit also claims the next attempt with `token`. Returns the suspended workflow too, if
    /// that attempt's outcome can be fed to it.
    pub(super) fn plan_commit(
        &self,
        Ran { pass, copy }: Ran,
        after: Seq,
        queue_settings: &QueueSettings,
        token: Option<Token>,
    ) -> (EagerPass, Option<LiveCopy>) {
        let next = self.sole_attempt(&pass, queue_settings).zip(token);
        let copy = copy.filter(|_| opened(&pass.decisions) == 1 && next.is_some_and(|(it, _)| !it.policy.at_most_once));
        let claim = next.map(|(next, token)| (next.step, token));
        (EagerPass { pass, after, claim }, copy)
    }

    /// Begins the attempt that a commit has claimed, if it claimed one.
    pub(super) fn begin_next(
        self: &Rc<Self>,
        session: SessionId,
        committed: Committed,
        copy: Option<LiveCopy>,
        queue_settings: &Rc<QueueSettings>,
        queue_jumps: u32,
    ) {
        let Committed { commit_outcome: CommitOutcome::Recorded(seen), next: Some(next) } = committed else { return };
        let history = copy.zip(next.run.as_ref().filter(|run| run.last == seen)).and_then(|(copy, run)| {
            let (past, room) = (Past::Live(copy), self.room_for_history(run)?);
            Some(PrefetchedHistory { past, room, queue_settings: queue_settings.clone(), queue_jumps })
        });
        let next = self.session.hold(session, vec![*next], Vec::new()).remove(0);
        self.dispatch_next(next, history, queue_settings);
    }

    /// Runs the pass that would follow an outcome.
    async fn pass_after(
        &self,
        claimed: &Claimed,
        run: &Head,
        past: Past,
        outcome: &Event,
        at: Timestamp,
    ) -> Option<Ran> {
        // The workflow must get the event as any replay will read it.
        let (name, fields) = (outcome.payload_bytes() <= LARGE_BYTES).then(|| outcome.encode())?;
        let (copy, mut journal) = self.follow(past, run).await?;
        journal.entries.push(Entry { seq: run.last.next(), at, event: Event::decode(&name, &fields).ok()? });
        if !claimed.is_held() || !self.session.may_begin(claimed) || self.worker.lifecycle.is_draining() {
            return None;
        }
        self.eager_pass(run, copy, journal, at).await
    }

    /// Runs a pass on events that are not all stored yet. Returns `None` if a journal worker should run it instead.
    pub(super) async fn eager_pass(&self, run: &Head, copy: LiveCopy, journal: Journal, at: Timestamp) -> Option<Ran> {
        let worker = &self.worker;
        let runs_in_app = worker.registry.app_workflows.contains(&*run.workflow);
        let guards = self.exclusion.admit_pass(runs_in_app)?;

        let (code, identity) =
            (worker.registry.workflows[&*run.workflow].clone().or_build(&worker.build), run.identity());
        let task = ReplayTask {
            copy: copy.place,
            code,
            identity,
            journal,
            now: at,
            budget: LARGE_BYTES,
            query: None,
            twice: worker.options.replay_twice,
        };
        let mut running = self.executors.passes.run_one(task);
        let posted = Instant::now();
        // Waiting behind many quick passes is no sign of trouble, so only a slow pass or a long wait ends this.
        let done = loop {
            if let Ok(done) = timeout(timings::LONGEST_EAGER_PASS, &mut running).await {
                break done;
            }
            if self.executors.passes.has_run_for(copy.place, timings::LONGEST_EAGER_PASS * 3 / 4)
                || posted.elapsed() >= timings::SLOW_PASS
            {
                self.exclusion.held_up.set(true);
                worker.watch.notify();
                spawn_local(async move { drop((running.await, guards)) });
                return None;
            }
        };
        // Only a journal worker checks that the ids of children are not reserved.
        let Done::Pass(mut pass, live) = Some(done).filter(|done| chosen_ids(done).is_empty())? else { return None };
        pass.decisions.iter_mut().for_each(|decision| worker.registry.apply_rules(&run.workflow, decision));
        (pass.payload_bytes() <= LARGE_BYTES).then(|| Ran { pass, copy: live.then_some(copy) })
    }

    /// The attempt that a pass schedules, if there is only one and this worker can claim it with no further checks.
    /// Several attempts are left in the queue, so that they spread over the fleet.
    fn sole_attempt<'a>(&self, pass: &'a Pass, queue_settings: &QueueSettings) -> Option<&'a ScheduledActivity> {
        let (worker, registry) = (&self.worker, &self.worker.registry);
        let mut attempts =
            pass.decisions.iter().filter_map(|it| if let Event::ActivityScheduled(it) = it { Some(it) } else { None });
        let (Some(next @ ScheduledActivity { name, .. }), None) = (attempts.next(), attempts.next()) else {
            return None;
        };
        let can_claim = worker.serves_activity(name)
            && !registry.is_command(name)
            && registry.limit_of(name).is_none()
            && !queue_settings.is_paused(Queue::Activity, name)
            && worker.options.max_tasks.is_none()
            && !worker.chaos.stops_caching();
        can_claim.then_some(next)
    }
}

/// Whether an attempt's own code was quick. Its waits for a slot and an interpreter say only that the worker is busy.
fn was_quick(completion: &Completion) -> bool {
    let Completion::Append(Event::ActivityCompleted { took_ms, .. } | Event::ActivityFailed { took_ms, .. }) =
        completion
    else {
        return false;
    };
    took_ms.is_some_and(|ms| ms < millis(timings::LONGEST_WAIT_FOR_SLOT))
}
