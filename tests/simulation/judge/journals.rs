//! Checks what each transaction commits, and keeps the judge's records of runs and sessions up to date.

use std::time::Duration;

use durable_core::{
    ambient,
    journal::{Entry, Event, Failure, Json, RunKey, Status, Step, Timestamp, kind, millis},
    rules::Lane,
};
use durable_store::simulated::{Fact, Witness};
use tokio::time::Instant;
use tracing::info;

use super::{Activity, Judge, Made, Records, Run, ensure};
use crate::{
    jobs::EDITS,
    plan::{Kind, Label},
    program::{GO, KEPT, PLAN, job_in, number_in},
};

/// The kinds of failure that the workloads and the faults can cause. Any other kind is a bug in the engine.
const EXPECTED: [&str; 8] = [
    kind::ERROR,
    kind::TIMEOUT,
    kind::INTERRUPTED,
    kind::DEATHS,
    kind::CANCELLED,
    kind::CHILD_CANCELLED,
    kind::DEADLINE,
    kind::TERMINATED,
];

impl Witness for Judge {
    fn committed(&self, by: &str, facts: &[Fact]) {
        self.records().note_received(facts);
        facts.iter().for_each(|fact| self.check(None, |records| records.hear(by, fact, facts)));
        self.check(None, |records| records.check_passed_on(facts));
    }

    fn lost(&self, facts: Vec<Fact>) {
        for fact in facts {
            self.check(None, |records| match fact {
                Fact::Stamped { run, step, .. } => {
                    let Run { name, steps, .. } = records.runs.get_mut(&run).unwrap();
                    info!("{name}: the crash undoes a change to the claim on step {step}");
                    let excused =
                        steps.get_mut(&step).filter(|it| records.allowed.lost_claims && it.job.saga.is_none());
                    excused.into_iter().for_each(|it| it.may_be_forgotten = true);
                    Ok(())
                }
                Fact::Created { run, .. } | Fact::Appended { run, .. } => {
                    Err(format!("{}: a crash lost part of its journal", records.runs[&run].name))
                }
                fact => Err(format!("a crash lost {fact:?}")),
            });
        }
    }
}

impl Records {
    /// Checks and records one fact. `all` holds every fact of the same transaction.
    fn hear(&mut self, by: &str, fact: &Fact, all: &[Fact]) -> Result<(), String> {
        match fact {
            Fact::Created { run, id, parent } => {
                if self.signals.explains_start(all, |ended| self.runs.get(&ended).is_some_and(|it| it.id == *id)) {
                    self.around.owe_start(id);
                }
                let is_scheduled = |fact: &Fact| matches!(fact, Fact::Appended { run: of, entry } if of == run && entry.event.opens().is_some());
                self.totals.eager_starts += u64::from(all.iter().any(is_scheduled));
                self.created(*run, id, *parent)?
            }
            Fact::Appended { run, entry } => {
                info!("{}: {by} commits {}", self.runs[run].name, in_brief(&entry.event));
                let named = |what| format!("{}: {what}", self.runs[run].name);
                self.may_append(by, *run, entry, all).map_err(named)?;
                if let Some(step) = entry.event.creates() {
                    let (origin, run) = (entry.event.succeeds().unwrap_or(step), self.runs.get_mut(run).unwrap());
                    run.made.insert(step, Made { origin, family: run.family, gave: Vec::new() });
                }
                if self.follow_told(*run, &entry.event)? {
                    self.runs.get_mut(run).unwrap().last = entry.seq;
                    return Ok(());
                }
                let named = |what| format!("{}: {what}", self.runs[run].name);
                if let Event::SignalReceived { name, payload, .. } = &entry.event {
                    let number = payload.decode("payload").unwrap();
                    if !self.signals.take_from_ended(number, all) {
                        self.around.signalled(number).map_err(named)?;
                    }
                    if name == GO.name() {
                        self.signals.accept(*run, number, all);
                    }
                }
                self.around.follow_updates(*run, entry, all).map_err(named)?;
                self.check_against_kept(*run, &entry.event, kept_saga(&entry.event)).map_err(named)?;
                self.append(*run, entry);
                if let Event::ExecutionRewound { to, by_hand, result, .. } = &entry.event {
                    self.go_back(*run, *to, by_hand.then_some(result))?;
                }
                let opened = entry.event.opens().and_then(|step| self.runs[run].steps.get(&step));
                if let Some(edit @ EDITS..) = opened.map(|activity| activity.job.label) {
                    self.begin_edit(*run, edit)?;
                }
            }
            Fact::Stalled { run, cause } => {
                let (name, cause) = (&self.runs[run].name, serde_json::from_str::<Failure>(cause).unwrap());
                info!("{name}: {by} stalls it: {cause}");
                let expected =
                    EXPECTED.contains(&cause.kind()) || cause.kind() == kind::DIVERGED && self.allowed.divergence;
                ensure(expected, || format!("{name} stalled: {cause}"))?;
            }
            Fact::Pruned { run } => {
                let (Run { name, ended, .. }, now) = (&self.runs[run], Timestamp(millis(ambient::time_of_day())));
                info!("{name}: {by} prunes it");
                let old = ended.zip(self.allowed.pruning_after).is_some_and(|(ended, age)| now.since(ended) >= age);
                ensure(old, || format!("{name} was pruned too soon"))?;
            }
            &Fact::Stamped { run, step, ref queue, name: ref of, ref lane, session, token } => {
                let (claimed, paused) = (token != 0, self.is_paused(queue, of));
                if step == Step::RUN && queue == "resume" {
                    self.runs.get_mut(&run).unwrap().claimed_in_pause = paused;
                }
                let Run { name, steps, .. } = &self.runs[&run];
                info!("{name}: {by} {} {}", if claimed { "claims" } else { "returns" }, message(queue, step));
                // The lane of unregistered workflows is exempt, since a worker learns a message's workflow there only
                // by claiming it.
                ensure(!claimed || !paused || lane == Lane::UNKNOWN, || {
                    format!("{name}: {by} claimed it while {of} was paused")
                })?;
                ensure(!claimed || self.sessions.contains_key(&session), || {
                    format!("{name}: {by} claimed it with no session")
                })?;
                let is_anothers = self.sessions.get(&session).is_some_and(|holder| holder != by);
                ensure(!is_anothers, || format!("{name}: {by} returned step {step}, which another worker held"))?;
                if claimed && queue == "activity" && !self.told.has_step(run, step) {
                    ensure(!steps[&step].has_outcome, || format!("{name}: step {step} was taken after its outcome"))?;
                    self.claims.insert((run, step, token), session);
                }
            }
            Fact::Acked { run, step, queue, .. } => {
                info!("{}: {by} deletes {}", self.runs[run].name, message(queue, *step))
            }
            &Fact::Streamed { run, last, step, restarts, ref items } => {
                info!("{}: {by} streams {items:?} for step {step}", self.runs[&run].name);
                let goes_back = |it: &Fact| matches!(it, Fact::Appended { entry, .. } if entry.event.is_rewind());
                self.streamed(run, last, step, restarts, items, all.iter().any(goes_back))?;
            }
            Fact::Posted(kind, name) => {
                info!("{by} adds the queue setting: {kind} {name}");
                self.queue_settings.insert((kind.clone(), name.clone()));
            }
            Fact::Lifted(kind, name) => {
                info!("{by} removes the queue setting: {kind} {name}");
                self.queue_settings.remove(&(kind.clone(), name.clone()));
            }
            Fact::Opened(session) => {
                info!("SESSION: {by} opens one");
                self.sessions.insert(*session, by.into());
            }
            Fact::Ended(session) => {
                let owner = self.sessions.remove(session).unwrap();
                info!("SESSION: {by} ends that of {owner}");
                self.ended_sessions.insert(*session, Instant::now());
                self.totals.reaps += u64::from(owner != by);
                ensure(owner == by || self.allowed.interruptions, || format!("{owner} was reaped with nothing wrong"))?;
            }
        }
        Ok(())
    }

    fn is_paused(&self, queue: &str, name: &str) -> bool {
        let pause = match queue {
            "resume" => "paused workflow",
            "activity" => "paused activity",
            _ => return false,
        };
        self.queue_settings.iter().any(|(kind, of)| kind == "paused everything" || (&**kind, &**of) == (pause, name))
    }

    fn created(&mut self, key: RunKey, id: &str, parent: Option<(RunKey, Step)>) -> Result<(), String> {
        let may_take_id = self.may_take_id(id);
        let is_tick = |id: &str| id.starts_with("tick@");
        let overlaps = is_tick(id) && self.runs.values().any(|run| is_tick(&run.id) && run.ended.is_none());
        let (name, ancestry) = match parent.map(|(parent, step)| (&self.runs[&parent], step)) {
            Some((parent, step)) => {
                (format!("{}/{step}", parent.name), [&parent.ancestry[..], &[parent.family]].concat())
            }
            None => (id.into(), Vec::new()),
        };
        let family = self.new_family();
        self.runs.insert(key, Run { id: id.into(), name, family, ancestry, ..Run::default() });
        self.totals.runs += 1;
        may_take_id?;
        let again = !self.stored.insert((id.into(), None));
        ensure(!again || !is_tick(id), || format!("{id} was started twice"))?;
        ensure(!overlaps || self.allowed.overlapping_ticks, || format!("{id} was started beside an earlier tick's run"))
    }

    pub(super) fn new_family(&mut self) -> u64 {
        self.families += 1;
        self.families
    }

    fn may_append(&self, by: &str, key: RunKey, Entry { seq, at, event }: &Entry, all: &[Fact]) -> Result<(), String> {
        let (run, is_retry) = (&self.runs[&key], matches!(event, Event::ExecutionRetried { .. }));
        ensure(*seq == run.last.next(), || format!("event {} follows event {}", seq.0, run.last.0))?;
        ensure(run.ended.is_none() || is_retry, || "an event follows its end".into())?;
        if let Some((step, activity)) = event.closes().and_then(|step| Some((step, run.steps.get(&step)?))) {
            ensure(!activity.has_outcome, || format!("step {step} has two outcomes"))?;
            let denied = event.clone().unattempted().is_some_and(|mark| *mark)
                && !activity.effects.is_empty()
                && !activity.may_be_forgotten;
            ensure(!denied, || format!("the journal says that no attempt of step {step} began, and one did"))?;
        }
        match event {
            _ if is_retry => ensure(self.retries_owed.get(&run.id) > Some(&0), || "one retry took effect twice".into()),
            Event::ActivityCompleted { step, .. } if self.told.has_step(key, *step) => Ok(()),
            Event::ActivityCompleted { step, result, interruptions, .. } => {
                let effect =
                    self.effect(number_in(result)).filter(|it| (it.run, it.step, it.succeeded) == (key, *step, true));
                let effect = effect.ok_or_else(|| format!("step {step} has a result that no attempt of it made"))?;
                let held = |fact: &Fact| matches!(*fact, Fact::Acked { run, step, token, .. } if (run, step, token) == (key, effect.step, effect.token));
                ensure(all.iter().any(held), || {
                    format!("step {step} has the result of an attempt that had lost its claim")
                })?;
                if run.steps[step].job.streams() {
                    self.around.check_streamed(number_in(result))?;
                }
                ensure(*interruptions == 0 || self.allowed.interruptions, || {
                    format!("step {step} was interrupted for nothing")
                })
            }
            Event::ActivityFailed { step, error, .. } if error.kind() == kind::INTERRUPTED => {
                self.ensure_none("it fails as interrupted", |effect| (effect.run, effect.step) == (key, *step))
            }
            // Whoever starts a job can schedule its step.
            Event::ActivityScheduled(_) if run.is_job() => {
                ensure(run.steps.values().all(|step| step.has_outcome), || "the job has two steps open".into())
            }
            Event::ActivityScheduled(it) if it.succeeds.is_none() => {
                let held = |wanted: &str| {
                    all.iter().any(|fact| {
                        matches!(fact, Fact::Acked { run, queue, session, .. }
                            if *run == key && queue == wanted && self.sessions.get(session).is_some_and(|it| it == by))
                    })
                };
                let is_eager = !held("resume");
                let is_new = all.iter().any(|fact| matches!(fact, Fact::Created { run, .. } if *run == key));
                let may_start = is_new && self.sessions.values().any(|holder| holder == by);
                ensure(!is_eager || held("activity") || may_start, || {
                    format!("{by} recorded a pass, and held no message for it")
                })?;
                let paused = if is_eager { self.is_paused("resume", PLAN.name()) } else { run.claimed_in_pause };
                ensure(!paused, || format!("{by} moved a paused run on"))
            }
            Event::TimerCompleted { step } => ensure(run.timers.get(step).is_none_or(|due| due <= at), || {
                format!("the timer of step {step} fired early")
            }),
            Event::SignalReceived { .. } => {
                ensure(run.timers.values().all(|due| due >= at), || "a signal overtook a timer that was due".into())
            }
            _ => event.ending().map_or(Ok(()), |(status, outcome)| self.may_end(run, status, outcome)),
        }
    }

    fn may_end(&self, run: &Run, status: Status, outcome: Result<Json, Failure>) -> Result<(), String> {
        let numbers =
            |result: Json| if run.is_job() { vec![number_in(&result)] } else { result.decode("result").unwrap() };
        match outcome.map(numbers) {
            Ok(seen) => {
                let mut given = run.given.clone();
                let odd = seen.iter().find(|number| !given.remove(number));
                ensure(odd.is_none(), || format!("it saw {odd:?} more often than its journal gave it that"))?;
            }
            Err(failure) => ensure(EXPECTED.contains(&failure.kind()), || format!("it failed: {failure}"))?,
        }
        let is_owed = |it: &Activity| {
            it.family == run.family
                && it.job.saga.is_some_and(|saga| {
                    run.kept.iter().all(|(step, kept)| *kept != saga || run.made[step].family != run.family)
                })
                && !it.effects.is_empty()
                && !self.undone.contains(&(it.family, it.job.label))
        };
        let owed = run.steps.iter().find(|(_, it)| is_owed(it) && status != Status::Terminated && !run.undo_failed);
        owed.map_or(Ok(()), |(step, _)| Err(format!("it is {status}, and step {step} was never undone")))
    }

    fn append(&mut self, key: RunKey, Entry { seq, at, event }: &Entry) {
        let fresh = matches!(event, Event::ExecutionContinued { .. }).then(|| self.new_family());
        let run = self.runs.get_mut(&key).unwrap();
        (run.last, run.ended, run.family) = (*seq, event.ending().map(|_| *at), fresh.unwrap_or(run.family));
        run.has_ever_ended |= run.ended.is_some();
        if let Some(step) = event.closes() {
            run.timers.remove(&step);
            if let Some(activity) = run.steps.get_mut(&step) {
                (activity.has_outcome, activity.unattempted) =
                    (true, event.clone().unattempted().is_some_and(|it| *it));
                run.undo_failed |= activity.job.kind == Kind::Undo && matches!(event, Event::ActivityFailed { .. });
            }
        }
        match event {
            Event::ActivityScheduled(it) => {
                let (job, origin) = (job_in(&it.input), it.succeeds.unwrap_or(it.step));
                let (has_outcome, unattempted, may_be_forgotten, was_undone, effects) = Default::default();
                run.steps.insert(
                    it.step,
                    Activity {
                        job,
                        family: run.family,
                        origin,
                        has_outcome,
                        unattempted,
                        may_be_forgotten,
                        was_undone,
                        effects,
                    },
                );
            }
            &Event::TimerScheduled { step, delay_ms, settles_from: None, .. } => {
                run.timers.insert(step, at.after(Duration::from_millis(delay_ms as u64)));
            }
            Event::ActivityCompleted { step, result, .. } | Event::ChildCompleted { step, result } => {
                let gave = result.decode("result").unwrap_or_else(|_| vec![number_in(result)]);
                run.given.extend(&gave);
                run.made.get_mut(step).unwrap().gave = gave;
            }
            Event::SignalReceived { key, payload, .. } => {
                run.given.insert(payload.decode("payload").unwrap());
                self.stored.insert((run.id.clone(), Some(key.clone())));
            }
            Event::ValueRecorded { step, .. } => run.kept.extend(kept_saga(event).map(|saga| (*step, saga))),
            Event::ExecutionRetried { .. } => *self.retries_owed.get_mut(&run.id).unwrap() -= 1,
            Event::ExecutionContinued { .. } => run.timers.clear(),
            _ => {}
        }
    }
}

/// Returns the saga whose success an event records.
fn kept_saga(event: &Event) -> Option<Label> {
    match event {
        Event::ValueRecorded { name, value, .. } if name == KEPT => value.decode(KEPT).ok(),
        _ => None,
    }
}

fn message(queue: &str, step: Step) -> String {
    match step {
        Step::RUN => format!("its {queue}"),
        Step::QUERY => "a query".into(),
        Step::ALERT => "its alert".into(),
        _ => format!("the {queue} of step {step}"),
    }
}

fn in_brief(event: &Event) -> String {
    let (name, fields) = event.encode();
    let most = if matches!(event, Event::ExecutionStarted { .. }) { 4000 } else { 200 };
    format!("{name} {}", &fields[..fields.floor_char_boundary(most)])
}
