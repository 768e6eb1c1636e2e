//! Decides how many activity children there are. The fleet grows at once when work waits for a worker. It shrinks only
//! after a *calm*, a period in which no work has waited, and to a size that leaves spare room. A shrink that proves too
//! early makes the next calm longer.

use std::time::{Duration, Instant};

use durable_protocol::{Down, Role};

use super::{Action, Cause, Check, ChildId, ChildKind, Phase, Policy, Report};

const SHORTEST_CALM: Duration = Duration::from_secs(10);
const LONGEST_CALM: Duration = Duration::from_secs(320);
/// If the fleet has to grow within this long of a shrink, the shrink was too early.
const TOO_SOON: Duration = Duration::from_secs(60);
/// A shrink keeps enough children that the recent peak load would make them at most this busy.
const KEPT_PERCENT: u32 = 70;

pub(super) struct Scaling {
    calm: Duration,
    /// When the present calm began. `peak` is the highest load since then, in percent of one child.
    since: Instant,
    peak: u32,
    shrunk: Option<Instant>,
}

impl Scaling {
    pub fn new(now: Instant) -> Self {
        Self { calm: SHORTEST_CALM, since: now, peak: 0, shrunk: None }
    }
}

impl Policy {
    const ACTIVITY: ChildKind = ChildKind::Worker(Role::Activity);

    /// Returns how many children of a kind the fleet should have at present.
    pub fn wanted(&self, child_kind: ChildKind) -> usize {
        self.slots.iter().filter(|slot| slot.open && slot.role == child_kind).count()
    }

    /// Handles a child's report of its load, and grows the fleet if workers are `lacking`. Children that are starting,
    /// or have only just become ready, have claimed no work yet, so they count towards the `lacking` workers.
    pub(super) fn loaded(&mut self, id: ChildId, percent: u32, lacking: u32) {
        self.children.entry(id).and_modify(|child| child.load = percent.min(100));
        self.scaling.peak = self.scaling.peak.max(self.load());
        if lacking == 0 || self.stopping.is_some() {
            return;
        }
        self.begin_calm();
        if !self.may_grow() {
            return;
        }
        let busy = self.children.values().filter(|child| child.phase == Phase::Ready && child.load > 0).count();
        let size = busy.saturating_add(lacking as usize).min(self.spec.most_activity);
        if size > self.wanted(Self::ACTIVITY) {
            let Scaling { calm, shrunk, .. } = &mut self.scaling;
            match shrunk.take().map(|shrunk| self.now - shrunk) {
                Some(rest) if rest < TOO_SOON => *calm = LONGEST_CALM.min(*calm * 2),
                Some(rest) if rest > LONGEST_CALM => *calm = SHORTEST_CALM,
                _ => {}
            }
            self.resize(size);
        }
    }

    /// Whether a new child would have sound code to run.
    fn may_grow(&self) -> bool {
        match self.spec.check {
            Check::Refuse => self.children.values().all(|child| child.held.is_none()),
            Check::Off | Check::Warn => self.checker.is_none() && self.bad_deploy.is_none(),
        }
    }

    pub(super) fn shrink_if_calm(&mut self) {
        if self.calm_ends().is_some_and(|end| end <= self.now) {
            let size = (self.scaling.peak.div_ceil(KEPT_PERCENT) as usize).max(self.spec.activity);
            if size < self.wanted(Self::ACTIVITY) {
                self.scaling.shrunk = Some(self.now);
                self.resize(size);
            }
            self.begin_calm();
        }
    }

    /// Returns when the fleet may next shrink, or `None` if the fleet is at its smallest.
    pub(super) fn calm_ends(&self) -> Option<Instant> {
        (self.wanted(Self::ACTIVITY) > self.spec.activity).then(|| self.scaling.since + self.scaling.calm)
    }

    fn begin_calm(&mut self) {
        (self.scaling.since, self.scaling.peak) = (self.now, self.load());
    }

    fn load(&self) -> u32 {
        self.children.values().filter(|child| child.phase == Phase::Ready).map(|child| child.load).sum()
    }

    fn resize(&mut self, size: usize) {
        self.actions.push(Action::Report(Report::Scaled { from: self.wanted(Self::ACTIVITY), to: size }));
        for (place, index) in (self.spec.journal..).take(self.spec.most_activity).enumerate() {
            let slot = &mut self.slots[index];
            slot.open = place < size;
            if !slot.open {
                (slot.outdated, slot.failures) = (None, 0);
                [slot.successor, slot.child].into_iter().flatten().for_each(|id| self.retire(id, Cause::Spare));
            }
        }
        // Every child gets the new number of workers, by which it tells whether other hosts have sessions too.
        for (&id, child) in self.children.iter().filter(|(_, child)| child.phase != Phase::Killed) {
            self.actions.push(Action::Send(id, Down::Settings(self.settings(child.slot))));
        }
    }
}
