//! The supervisor's policy, as a pure state machine: an event and the time go in, and actions come out.
//!
//! A *child slot* stands for one of the children that were asked for. A slot has a child, and also a *successor* while
//! that child is being replaced. A child that drains has left its slot. A closed slot is not kept filled: the slots
//! that scaling does not need are closed, and so is the last slot, which is for checks.

mod admission;
mod chaos_test;
mod checks;
mod deploys;
mod exits;
mod offers;
mod scaling;
#[cfg(test)]
mod tests;
mod types;
mod wakeups;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::{Duration, Instant, SystemTime},
};

use durable_protocol::{BadDeploy, Down, ExitReport, Fingerprint, OfferReply, Role, Settings, Up};
use nix::sys::signal::Signal;

pub(crate) use self::types::{Action, Cause, ChildId, ChildKind, Code, Event, Exit, Report};
use self::{admission::Admission, checks::Checker, scaling::Scaling};
pub use self::{
    chaos_test::{Chaos, ChaosTestSpec, Fault},
    types::{Check, Failure, FleetSpec},
};

/// How many children that have left one slot may still be draining, before the slot's next spawn waits for them.
const MAX_DRAINING: usize = 4;
/// How many exited children are watched for the end of their commands. The commands of any others count as running
/// until a lease has passed.
pub(crate) const MAX_LINGERING: usize = 64;

pub(crate) struct Policy {
    spec: FleetSpec,
    began: (Instant, SystemTime),
    now: Instant,
    slots: Vec<ChildSlot>,
    children: BTreeMap<ChildId, Child>,
    spawned: u64,
    ever_greeted: bool,
    ever_ready: BTreeSet<ChildKind>,
    /// The children that want a wake-up, oldest first.
    idle: VecDeque<ChildId>,
    /// The roles that got work while none of their children was idle.
    owed_wake: BTreeSet<ChildKind>,
    /// The next offer goes to the first activity worker whose id is at least this.
    next_offer_to: ChildId,
    exit_reports: VecDeque<ExitReport>,
    /// For each child that has exited, what to announce once its commands are gone.
    lingering: BTreeMap<ChildId, ExitReport>,
    chaos: Option<(fastrand::Rng, Instant)>,
    rolling: bool,
    checker: Option<Checker>,
    admission: Admission,
    /// The runs that the accepted code cannot replay. This is `None` until that code first begins to replay them.
    excused: Option<BTreeSet<String>>,
    bad_deploy: Option<BadDeploy>,
    scaling: Scaling,
    /// How the supervisor will end, once its children have.
    stopping: Option<Result<(), Failure>>,
    actions: Vec<Action>,
}

struct ChildSlot {
    role: ChildKind,
    /// Whether the slot is to be kept filled.
    open: bool,
    child: Option<ChildId>,
    successor: Option<ChildId>,
    /// Why the slot's child is to be replaced, if it is.
    outdated: Option<Cause>,
    /// How many of the slot's children in a row have failed soon after they started.
    failures: u32,
    vacant_until: Instant,
}

struct Child {
    slot: usize,
    phase: Phase,
    started: Instant,
    /// When the child's timeout for starting begins to run, which is after the time that its apps may need.
    loaded: Instant,
    last_heard: Instant,
    greeted: bool,
    served: bool,
    frozen_until: Option<Instant>,
    session: Option<i64>,
    /// Why the child is ending, if that is known before it exits.
    cause: Option<Cause>,
    /// What the child said of its failure, or what was wrong with its pipe.
    last_error: Option<String>,
    /// Why the child cannot use the database.
    trouble: Option<String>,
    /// Whether the child's commands are known to be gone.
    gone: bool,
    /// The memory of the child's interpreters in bytes, if it has apps.
    interpreters: Option<u64>,
    /// How busy the child is, in percent, if it is asked to report its load.
    load: u32,
    /// The code that the child found instead of the accepted code. Such a child keeps its slot, and claims no work.
    held: Option<Fingerprint>,
    /// The child that awaits this one's reply to an offer, and what to tell it if this one exits first.
    offer: Option<(ChildId, OfferReply)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Starting,
    /// The child is alive but not serving: it lacks the database, or has found code that is not accepted.
    Waiting,
    Ready,
    /// The child is finishing its work. It will be killed at this time, if there is one.
    Draining(Option<Instant>),
    Killed,
}

impl Child {
    fn was_killed_by_choice(&self) -> bool {
        self.phase == Phase::Killed && !matches!(self.cause, Some(Cause::Hung | Cause::Protocol))
    }

    fn news_of_being_gone(&self) -> Option<ExitReport> {
        Some(ExitReport { session: self.session?, announced: self.was_killed_by_choice(), gone: true, stand_by: false })
    }
}

impl Policy {
    pub fn new(spec: FleetSpec, now: Instant, date: SystemTime) -> Self {
        let slot = |role, open| ChildSlot {
            role,
            open,
            child: None,
            successor: None,
            outdated: None,
            failures: 0,
            vacant_until: now,
        };
        let slots = spec.child_kinds().flat_map(|(role, count)| {
            let most = if role == ChildKind::Worker(Role::Activity) { spec.most_activity } else { count };
            (0..most).map(move |place| slot(role, place < count))
        });
        Self {
            began: (now, date),
            now,
            slots: slots.chain([slot(ChildKind::Check, false)]).collect(),
            children: BTreeMap::new(),
            spawned: 0,
            ever_greeted: false,
            ever_ready: BTreeSet::new(),
            idle: VecDeque::new(),
            owed_wake: BTreeSet::new(),
            next_offer_to: ChildId(0),
            exit_reports: VecDeque::new(),
            lingering: BTreeMap::new(),
            chaos: spec
                .chaos_test
                .chaos
                .as_ref()
                .map(|chaos| (fastrand::Rng::with_seed(chaos.seed), now + chaos.every)),
            rolling: false,
            checker: None,
            admission: Admission::new(now),
            excused: None,
            bad_deploy: None,
            scaling: Scaling::new(now),
            stopping: None,
            actions: Vec::new(),
            spec,
        }
    }

    pub fn handle(&mut self, event: Event, now: Instant) -> Vec<Action> {
        // Ticks come more often than this gap, so the supervisor itself was frozen, and no child is to blame.
        let gap = now - std::mem::replace(&mut self.now, now);
        if gap > self.spec.hang_timeout / 2 {
            for child in self.children.values_mut() {
                (child.last_heard, child.started, child.loaded) = (now, child.started + gap, child.loaded + gap);
            }
        }
        match event {
            Event::Tick => {}
            Event::Calm => self.chaos = None,
            Event::Signal(signal) => self.signalled(signal),
            Event::NotSpawned(id, why) => self.ended(id, Err(why)),
            Event::Greeted(id) => self.greeted(id),
            Event::Heard(id, frame) => self.heard(id, frame),
            Event::Garbled(id, why) => self.kill(id, Cause::Protocol, Some(why)),
            Event::Measured(id, bytes) => self.measured(id, bytes),
            Event::Exited(id, exit) => self.ended(id, Ok(exit)),
            Event::Gone(id) => self.gone(id),
        }
        self.advance_chaos_test();
        self.enforce_deadlines();
        match &self.stopping {
            Some(outcome) if self.children.is_empty() => self.actions.push(Action::Finish(outcome.clone())),
            Some(_) => {}
            None => {
                self.shrink_if_calm();
                self.fill_slots();
                self.survey_at_start();
                self.check_unannounced_change();
                self.replace_outdated();
            }
        }
        std::mem::take(&mut self.actions)
    }

    /// Returns when to send a tick, if nothing else has happened by then.
    pub fn next_tick(&self) -> Instant {
        let vacancies =
            self.slots.iter().filter(|slot| slot.open && slot.child.is_none()).map(|slot| slot.vacant_until);
        let deadlines = self.children.iter().filter_map(|(&id, child)| self.deadline(id, child));
        let times = vacancies.chain(deadlines).chain(self.chaos_test_deadlines()).chain(self.calm_ends());
        times.filter(|&time| time > self.now).fold(self.now + self.heartbeat(), Instant::min)
    }

    /// Returns how many of a role's children are serving.
    pub fn ready(&self, role: ChildKind) -> usize {
        self.children
            .values()
            .filter(|child| child.phase == Phase::Ready && self.slots[child.slot].role == role)
            .count()
    }

    /// Returns the database problems that children report, each with whether a child that reports it is serving.
    pub fn troubles(&self) -> BTreeSet<(String, bool)> {
        let trouble = |child: &Child| Some((child.trouble.clone()?, child.phase == Phase::Ready));
        self.children.values().filter_map(trouble).collect()
    }

    /// Returns the time between heartbeats. It is shorter if metrics or memory are watched, since heartbeats carry
    /// both.
    fn heartbeat(&self) -> Duration {
        let watched = self.spec.measure_queues || self.spec.max_memory.is_some();
        (self.spec.hang_timeout / 4).min(Duration::from_secs(if watched { 1 } else { 5 }))
    }

    fn signalled(&mut self, signal: Signal) {
        match signal {
            Signal::SIGTERM | Signal::SIGINT if self.stopping.is_none() => {
                self.actions.push(Action::Report(Report::Stopping));
                self.stop(signal, Ok(()));
            }
            Signal::SIGTERM | Signal::SIGINT | Signal::SIGQUIT => {
                self.stopping.get_or_insert(Ok(()));
                for id in self.ids(|_| true) {
                    self.kill(id, Cause::Recycled, None);
                }
            }
            Signal::SIGHUP if self.stopping.is_none() => self.deploy(),
            // A child that is still starting has no signal handler yet, and the signal would kill it.
            Signal::SIGUSR1 | Signal::SIGUSR2 => {
                let listening = self.ids(|child| {
                    child.greeted && child.phase != Phase::Starting && self.slots[child.slot].role != ChildKind::Check
                });
                self.actions.extend(listening.into_iter().map(|id| Action::Signal(id, signal)));
            }
            _ => {}
        }
    }

    fn stop(&mut self, signal: Signal, outcome: Result<(), Failure>) {
        self.stopping = Some(outcome);
        let end = self.now + self.spec.grace;
        for (&id, child) in self.children.iter_mut().filter(|(_, child)| child.phase != Phase::Killed) {
            let earlier = if let Phase::Draining(Some(earlier)) = child.phase { earlier } else { end };
            child.phase = Phase::Draining(Some(earlier.min(end)));
            self.actions.push(Action::Signal(id, signal));
        }
    }

    fn greeted(&mut self, id: ChildId) {
        self.ever_greeted = true;
        self.children.entry(id).and_modify(|child| child.greeted = true);
    }

    fn heard(&mut self, id: ChildId, frame: Up) {
        let Some(child) = self.children.get_mut(&id) else { return };
        child.last_heard = self.now;
        let (slot, serving) = (child.slot, !matches!(child.phase, Phase::Draining(_) | Phase::Killed));
        let role = self.slots[slot].role;
        match frame {
            Up::Ready { .. } | Up::Listening => {
                if let Up::Ready { session } = frame {
                    child.session = Some(session);
                }
                child.served = true;
                if serving {
                    child.phase = Phase::Ready;
                    self.ever_ready.insert(role);
                    self.take_over(slot, id);
                }
            }
            Up::Waiting if serving => child.phase = Phase::Waiting,
            Up::Draining if serving => self.retire(id, Cause::Recycled),
            Up::Failed { message } => child.last_error = Some(message),
            Up::Trouble(trouble) => child.trouble = trouble,
            Up::Heartbeat(heartbeat) => child.interpreters = heartbeat.interpreter_bytes,
            Up::Load { percent, lacking } => self.loaded(id, percent, lacking),
            Up::Loaded(_) | Up::CannotReplay { .. } | Up::WouldStall(_) if role == ChildKind::Check => {
                self.heard_from_checker(id, frame);
            }
            Up::AppsNeed(time) => child.loaded = self.now.checked_add(time).unwrap_or(self.now),
            Up::Offer(offer) => self.offer(id, offer),
            Up::Accepted { reply, is_busy } => self.accepted(id, reply, is_busy),
            Up::Finished(runs) => self.finished(&runs),
            Up::NeedsTime => self.extend_grace(id),
            Up::Loaded(code) => self.loaded_code(id, code),
            Up::Held(code) if serving && role != ChildKind::Check => self.hold(id, code),
            Up::AtPoint if self.spec.chaos_test.point.is_some() => self.chaos_kill(id),
            Up::Runs(runs) if runs.done.is_some() && self.spec.chaos_test.stop_when_done => self.end_chaos_test(Ok(())),
            Up::ChaosTestAborted(message) => {
                self.end_chaos_test(Err(Failure { code: exits::WRONG_CONFIGURATION, message }))
            }
            Up::Idle if self.owed_wake.remove(&role) => self.actions.push(Action::Send(id, Down::Wake)),
            Up::Idle => {
                self.idle.retain(|&other| other != id);
                self.idle.push_back(id);
            }
            Up::Enqueued(wanted) => {
                self.idle.retain(|&other| other != id || ChildKind::Worker(wanted) != role);
                self.wake_one(wanted);
            }
            _ => {}
        }
    }

    fn measured(&mut self, id: ChildId, bytes: u64) {
        let bytes = bytes.saturating_add(self.children.get(&id).and_then(|child| child.interpreters).unwrap_or(0));
        let slot = self.slots.iter_mut().find(|slot| slot.child == Some(id));
        if let Some(slot) = slot.filter(|_| self.spec.max_memory.is_some_and(|most| bytes > most)) {
            slot.outdated.get_or_insert(Cause::Memory);
        }
    }

    /// Takes a child out of its slot, and has it drain. Only a rolling restart limits the drain, since recycling must
    /// lose no attempt, however long the attempt runs.
    fn retire(&mut self, id: ChildId, cause: Cause) {
        let Some(child) = self.children.get_mut(&id).filter(|child| child.phase != Phase::Killed) else { return };
        (child.phase, child.cause) =
            (Phase::Draining((cause == Cause::Roll).then(|| self.now + self.spec.grace)), Some(cause));
        let slot = &mut self.slots[child.slot];
        slot.successor.take_if(|successor| *successor == id);
        if slot.child == Some(id) {
            (slot.child, slot.outdated, slot.failures) = (slot.successor.take(), None, 0);
        }
        if cause != Cause::Recycled {
            self.actions.push(Action::Send(id, Down::Drain));
        }
    }

    fn kill(&mut self, id: ChildId, cause: Cause, why: Option<String>) {
        let Some(child) = self.children.get_mut(&id).filter(|child| child.phase != Phase::Killed) else { return };
        (child.phase, child.cause, child.last_error) = (Phase::Killed, Some(cause), why);
        // Siblings are told before the kill, so that whichever finds the session's lock free blames no message.
        if let Some(session) = child.session.filter(|_| child.was_killed_by_choice()) {
            self.announce(id, ExitReport { session, announced: true, ..ExitReport::default() });
        }
        self.actions.push(Action::Kill(id));
    }

    fn deadline(&self, id: ChildId, child: &Child) -> Option<Instant> {
        let (silent, slow) = (child.last_heard + self.spec.hang_timeout, child.loaded + self.spec.hang_timeout);
        match child.phase {
            _ if child.frozen_until.is_some() => None,
            Phase::Starting => Some(slow),
            Phase::Waiting if self.slots[child.slot].successor == Some(id) && child.held.is_none() => Some(slow),
            Phase::Waiting | Phase::Ready | Phase::Draining(None) => Some(silent),
            Phase::Draining(Some(end)) => Some(end.min(silent)),
            Phase::Killed => None,
        }
    }

    fn enforce_deadlines(&mut self) {
        let overdue =
            self.children.iter().filter(|&(&id, child)| self.deadline(id, child).is_some_and(|at| at <= self.now));
        for (id, phase, cause) in overdue.map(|(&id, child)| (id, child.phase, child.cause)).collect::<Vec<_>>() {
            let limit = humantime::format_duration(self.spec.hang_timeout);
            match phase {
                Phase::Draining(Some(end)) if end <= self.now => {
                    self.actions.push(Action::Report(Report::GraceOver(id)));
                    self.kill(id, cause.unwrap_or(Cause::Recycled), None);
                }
                Phase::Starting => self.kill(id, Cause::Hung, Some(format!("it had not started after {limit}"))),
                Phase::Waiting => {
                    self.kill(id, Cause::Hung, Some(format!("it was silent, or without the database, for {limit}")))
                }
                _ => self.kill(id, Cause::Hung, Some(format!("it was silent for {limit}"))),
            }
        }
    }

    fn fill_slots(&mut self) {
        for index in 0..self.slots.len() {
            let slot = &self.slots[index];
            if slot.open && slot.child.is_none() && slot.vacant_until <= self.now && self.has_room(index) {
                let id = self.spawn(index);
                (self.slots[index].child, self.slots[index].outdated) = (Some(id), None);
            }
        }
    }

    fn has_room(&self, slot: usize) -> bool {
        self.children.values().filter(|child| child.slot == slot).count() <= MAX_DRAINING
    }

    fn spawn(&mut self, slot: usize) -> ChildId {
        self.spawn_on(slot, self.code_for(self.slots[slot].role))
    }

    fn spawn_on(&mut self, slot: usize, code: Code) -> ChildId {
        self.spawned += 1;
        let (id, now, role) = (ChildId(self.spawned), self.now, self.slots[slot].role);
        let child = Child {
            slot,
            phase: Phase::Starting,
            started: now,
            loaded: now,
            last_heard: now,
            greeted: false,
            served: false,
            frozen_until: None,
            session: None,
            cause: None,
            last_error: None,
            trouble: None,
            gone: false,
            interpreters: None,
            load: 0,
            held: None,
            offer: None,
        };
        self.children.insert(id, child);
        self.actions.extend([Action::Spawn(id, role, code), Action::Send(id, Down::Settings(self.settings(slot)))]);
        if slot == 0 && self.bad_deploy.is_some() {
            self.actions.push(Action::Send(id, Down::Deploy(self.bad_deploy.clone())));
        }
        self.actions.extend(self.exit_reports.iter().map(|&report| Action::Send(id, Down::Exited(report))));
        id
    }

    fn settings(&self, slot: usize) -> Settings {
        Settings {
            heartbeat: self.heartbeat(),
            roles: Role::ALL.into_iter().filter(|&role| self.wanted(ChildKind::Worker(role)) > 0).collect(),
            grace: self.spec.grace,
            measure_queues: self.spec.measure_queues && slot == 0,
            reports_load: self.slots[slot].role == ChildKind::Worker(Role::Activity)
                && self.spec.most_activity > self.spec.activity,
            probes: slot == 0,
            polls: slot == 0 || self.slots[slot - 1].role != self.slots[slot].role,
            workers: self.workers(),
            has_api: self.spec.ui,
            chaos_test: self.chaos_test(slot),
        }
    }

    /// Returns how many workers the fleet is to have. The workers' slots come first in `slots`.
    fn workers(&self) -> usize {
        Role::ALL.into_iter().map(|role| self.wanted(ChildKind::Worker(role))).sum()
    }

    fn ids(&self, wanted: impl Fn(&Child) -> bool) -> Vec<ChildId> {
        self.children.iter().filter(|(_, child)| wanted(child)).map(|(&id, _)| id).collect()
    }
}
