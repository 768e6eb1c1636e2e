//! Putting new code to work: perhaps a check of it against the live runs, and then one new child at a time.

use durable_protocol::{BadDeploy, Down};

use super::{Action, Cause, Check, ChildId, Phase, Policy, Report};

impl Policy {
    /// For SIGHUP. Whatever is under way was begun for what was on disk before.
    pub(super) fn deploy(&mut self) {
        self.halt_roll();
        let successors: Vec<_> = self.slots.iter_mut().filter_map(|slot| slot.successor.take()).collect();
        for id in successors {
            self.retire(id, Cause::Roll);
        }
        if self.spec.check == Check::Off {
            self.judge(None);
            self.begin_roll();
        } else {
            self.begin_check();
        }
    }

    /// For a successor that has ended before it was ready.
    pub(super) fn abandon_roll(&mut self, why: String) {
        self.halt_roll();
        let message = format!("a new child could not start, so the old ones go on serving: {why}");
        self.judge(Some(BadDeploy { run: None, message }));
    }

    /// What is wrong with the last deploy, if anything.
    pub fn bad_deploy(&self) -> Option<&BadDeploy> {
        self.bad_deploy.as_ref()
    }

    /// The child in the first seat passes the verdict on to operators.
    pub(super) fn judge(&mut self, bad: Option<BadDeploy>) {
        self.actions.extend(bad.clone().map(|bad| Action::Report(Report::BadDeploy(bad.message))));
        if std::mem::replace(&mut self.bad_deploy, bad.clone()) != bad {
            self.actions.extend(self.slots[0].child.map(|id| Action::Send(id, Down::Deploy(bad))));
        }
    }

    pub(super) fn begin_roll(&mut self) {
        self.rolling = true;
        self.actions.push(Action::Report(Report::RollBegan));
        for slot in self.slots.iter_mut().filter(|slot| slot.open) {
            (slot.outdated, slot.failures, slot.vacant_until) = (Some(Cause::Roll), 0, self.now);
        }
    }

    fn halt_roll(&mut self) {
        self.rolling = false;
        self.slots.iter_mut().for_each(|slot| slot.outdated = None);
    }

    /// A successor that is ready takes the seat, and only then does the old child drain.
    pub(super) fn take_over(&mut self, slot: usize, id: ChildId) {
        let slot = &mut self.slots[slot];
        if slot.successor.take_if(|successor| *successor == id).is_some() {
            let cause = slot.outdated.take().unwrap_or(Cause::Roll);
            if let Some(old) = slot.child.replace(id) {
                self.retire(old, cause);
            }
        }
    }

    /// A deploy is in no hurry, so it fails no attempt for good. A stop is, since whoever asked for it will soon kill.
    pub(super) fn extend_grace(&mut self, id: ChildId) {
        let after_next_beats = self.now + self.heartbeat() * 3;
        if self.stopping.is_none()
            && let Some(child) = self.children.get_mut(&id)
            && let Phase::Draining(Some(end)) = &mut child.phase
        {
            *end = after_next_beats.max(*end);
        }
    }

    /// One at a time, so that a bad binary costs one failed start and the fleet is never doubled.
    pub(super) fn replace_outdated(&mut self) {
        if self.slots.iter().any(|slot| slot.successor.is_some()) {
            return;
        }
        let due = |&index: &usize| {
            self.slots[index].outdated.is_some() && self.slots[index].child.is_some() && self.has_room(index)
        };
        if let Some(index) = (0..self.slots.len()).find(due) {
            self.slots[index].successor = Some(self.spawn(index));
        } else if self.rolling && self.slots.iter().all(|slot| slot.outdated != Some(Cause::Roll)) {
            self.rolling = false;
            self.actions.push(Action::Report(Report::RollEnded));
        }
    }
}
