//! Puts new code to work. A deploy may first check the code against the live runs, and then replaces one child at a
//! time.

use durable_protocol::{BadDeploy, Down};

use super::{Action, Cause, Check, ChildId, Phase, Policy, Report};

impl Policy {
    /// Begins a deploy, as SIGHUP asks. Any restart under way is abandoned, since it was for the files as they were.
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

    /// Abandons the rolling restart, because a successor has ended before it was ready.
    pub(super) fn abandon_roll(&mut self, why: String) {
        self.halt_roll();
        let message = format!("a new child could not start, so the old ones go on serving: {why}");
        self.judge(Some(BadDeploy { run: None, message }));
    }

    /// Returns what is wrong with the last deploy, if anything.
    pub fn bad_deploy(&self) -> Option<&BadDeploy> {
        self.bad_deploy.as_ref()
    }

    /// Records what is wrong with the last deploy, if anything. The child in the first slot passes that on to
    /// operators.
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

    /// Gives the slot to a successor that has become ready. Only then does the old child drain.
    pub(super) fn take_over(&mut self, slot: usize, id: ChildId) {
        let slot = &mut self.slots[slot];
        if slot.successor.take_if(|successor| *successor == id).is_some() {
            let cause = slot.outdated.take().unwrap_or(Cause::Roll);
            if let Some(old) = slot.child.replace(id) {
                self.retire(old, cause);
            }
        }
    }

    /// Gives a draining child more time for an at-most-once attempt, which a kill would fail for good. A deploy can
    /// wait for that. A stop cannot, since whoever asked for the stop will soon kill the supervisor.
    pub(super) fn extend_grace(&mut self, id: ChildId) {
        let after_next_beats = self.now + self.heartbeat() * 3;
        if self.stopping.is_none()
            && let Some(child) = self.children.get_mut(&id)
            && let Phase::Draining(Some(end)) = &mut child.phase
        {
            *end = after_next_beats.max(*end);
        }
    }

    /// Spawns a successor for the next outdated child. Children are replaced one at a time, so that a bad binary costs
    /// one failed start and the fleet is never doubled.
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
