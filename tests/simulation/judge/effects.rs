//! Keeps the ledger of side effects, and checks that effects never overlap where a guarantee forbids it.

use std::{sync::Arc, time::Duration};

use durable_core::{
    activity::AttemptState,
    journal::{RunKey, Step},
};
use durable_store::SessionId;
use tokio::time::Instant;
use tracing::info;

use super::{Family, Judge, Records, ensure};
use crate::{
    plan::{Job, Kind},
    process::Process,
    program::{AT_ONCE, RATE, TAGGED_HOST},
};

/// Effects are numbered from here, so that their numbers differ from those that users send.
const FIRST_NUMBER: u64 = 1_000_000;
/// How long a worker that wakes from a freeze may take to drop a running function.
const WAKING: Duration = Duration::from_millis(101);

/// The side effect of one attempt.
pub(super) struct Effect {
    pub run: RunKey,
    pub step: Step,
    pub token: i64,
    pub succeeded: bool,
    session: SessionId,
    pub family: Family,
    job: Job,
    attempt_state: Arc<AttemptState>,
    process: Arc<Process>,
}

/// An effect that is under way. Dropping this value stops the effect unfinished.
pub(crate) struct UnderWay {
    judge: Arc<Judge>,
    index: usize,
}

impl Effect {
    /// Whether this effect may overlap another. The manual allows that only for a function in a frozen worker, and only
    /// if the function can tell, as soon as it wakes, that it has lost its lease.
    fn is_excused(&self) -> bool {
        !self.job.kind.is_command() && self.process.was_frozen_within(WAKING) && !self.attempt_state.lease.holds()
    }
}

impl Judge {
    pub fn begin(self: &Arc<Self>, attempt_state: &Arc<AttemptState>, process: &Arc<Process>, job: &Job) -> UnderWay {
        let ((run, step, token), index) = (attempt_state.claim.unwrap(), self.records().effects.len());
        self.check(None, |records| {
            let claimed = records.claims.remove(&(run, step, token));
            let (family, session) = (records.runs[&run].steps[&step].family, claimed.unwrap_or(SessionId(0)));
            let (job, attempt_state, process) = (job.clone(), attempt_state.clone(), process.clone());
            let effect = Effect { run, step, token, succeeded: false, session, family, job, attempt_state, process };
            info!("{} begins", records.describe(&effect));
            let twice = || format!("{} began with no claim of its own", records.describe(&effect));
            let checked = ensure(claimed.is_some(), twice).and_then(|()| records.may_begin(&effect));
            records.add(effect);
            checked
        });
        UnderWay { judge: self.clone(), index }
    }

    /// Ends the effects of a dead process's functions. Its commands live a moment longer, and end only if
    /// `with_commands` is set.
    pub fn reaped(&self, process: &Arc<Process>, with_commands: bool) {
        let Records { live, effects, .. } = &mut *self.records();
        live.retain(|&index| {
            let effect = &effects[index];
            !Arc::ptr_eq(&effect.process, process) || effect.job.kind.is_command() && !with_commands
        });
    }
}

impl UnderWay {
    pub fn number(&self) -> u64 {
        FIRST_NUMBER + self.index as u64
    }

    /// Ends the effect. Returns its number if it succeeds, or `None` if its job still has planned failures left.
    pub fn end(self) -> Option<u64> {
        let records = &mut *self.judge.records();
        let effect = &mut records.effects[self.index];
        let failures = records.failures.entry(effect.job.label).or_default();
        let succeeded = *failures >= effect.job.fails;
        *failures += u32::from(!succeeded);
        effect.succeeded = succeeded;
        records.undone.extend(effect.job.undoes.iter().filter(|_| succeeded).map(|&label| (effect.family, label)));
        records.live.remove(&self.index);
        info!("{} {}", records.describe(&records.effects[self.index]), if succeeded { "succeeds" } else { "fails" });
        succeeded.then_some(self.number())
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.judge.check(None, |records| {
            let effect = &records.effects[self.index];
            if effect.process.is_dead() {
                return Ok(());
            } else if records.live.remove(&self.index) {
                info!("{} is stopped", records.describe(effect));
            }
            let straggled = records.ended_sessions.get(&effect.session).map_or(Duration::ZERO, Instant::elapsed);
            ensure(straggled <= records.allowed.straggling || effect.is_excused(), || {
                format!("{} went on for {straggled:?} after its session had ended", records.describe(effect))
            })
        });
    }
}

impl Records {
    pub(super) fn effect(&self, number: u64) -> Option<&Effect> {
        self.effects.get(number.checked_sub(FIRST_NUMBER)? as usize)
    }

    pub(super) fn describe(&self, Effect { run, step, job, process, .. }: &Effect) -> String {
        format!("{}: the {:?} effect of step {step}, on {},", self.runs[run].name, job.kind, process.name)
    }

    /// Fails if an effect that matches `in_the_way` is under way and is not excused.
    pub(super) fn ensure_none(&self, what: &str, in_the_way: impl Fn(&Effect) -> bool) -> Result<(), String> {
        let found = self.under_way().find(|effect| in_the_way(effect) && !effect.is_excused());
        found.map_or(Ok(()), |effect| Err(format!("{} is still under way as {what}", self.describe(effect))))
    }

    fn under_way(&self) -> impl Iterator<Item = &Effect> {
        self.live.iter().map(|&index| &self.effects[index])
    }

    fn families_of(&self, effect: &Effect) -> impl Iterator<Item = Family> {
        self.runs[&effect.run].ancestry.iter().copied().chain([effect.family])
    }

    fn is_connected(&self, effect: &Effect) -> bool {
        self.sessions.contains_key(&effect.session) && !effect.process.is_dead()
    }

    fn may_begin(&self, new: &Effect) -> Result<(), String> {
        let (step, kind) = (&self.runs[&new.run].steps[&new.step], new.job.kind);
        let began = |though: &str| format!("{} began, though {though}", self.describe(new));
        ensure(new.attempt_state.idempotency_key == new.run.idempotency_key(step.origin), || {
            began("its key is another's")
        })?;
        ensure(new.job.label == step.job.label, || began("its input is another's"))?;
        ensure(!step.unattempted, || began("the journal says that no attempt did"))?;
        ensure(!kind.is_at_most_once() || step.effects.is_empty(), || {
            began("it is at most once, and had begun before")
        })?;
        let undone = self.families_of(new).any(|family| self.undoing.contains(&(family, new.job.label)));
        ensure(!undone, || began("its undo had begun"))?;
        let connected = |wanted: &dyn Fn(&Effect) -> bool| {
            self.under_way()
                .chain([new])
                .filter(|it| it.job.kind == kind && wanted(it) && self.is_connected(it))
                .count()
        };
        match kind {
            Kind::Undo => self.ensure_none("its undo begins", |it| {
                self.families_of(it).any(|family| family == new.family) && new.job.undoes.contains(&it.job.label)
            }),
            Kind::NoOverlap => {
                self.ensure_none("the next attempt begins", |it| (it.run, it.step) == (new.run, new.step))
            }
            Kind::Stalling => ensure(new.process.name.starts_with(TAGGED_HOST), || began("its host lacks the tag")),
            Kind::Limited => ensure(connected(&|_| true) <= AT_ONCE, || began("its limit was full")),
            Kind::LimitedByKey => {
                ensure(connected(&|it| it.job.limit_key() == new.job.limit_key()) <= 1, || began("its key was in use"))
            }
            Kind::Rated if self.is_connected(new) => {
                let lately = self.rated.iter().rev().take_while(|began| began.elapsed() < RATE.1).count();
                ensure(lately < RATE.0, || began("its rate was used up"))
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, effect: Effect) {
        let index = self.effects.len();
        self.totals.effects += 1;
        self.totals.undos += u64::from(effect.job.kind == Kind::Undo);
        self.undoing.extend(effect.job.undoes.iter().map(|&label| (effect.family, label)));
        if effect.job.kind == Kind::Rated && self.is_connected(&effect) {
            self.rated.push(Instant::now());
        }
        self.runs.get_mut(&effect.run).unwrap().steps.get_mut(&effect.step).unwrap().effects.push(index);
        self.live.insert(index);
        self.effects.push(effect);
    }
}
