//! Passes wake-ups and exit reports between children, so that they learn at once of new work or of a sibling's death.

use durable_protocol::{Down, ExitReport, Role};

use super::{Action, ChildId, ChildKind, Phase, Policy};

/// How many recent exit reports a new child is given, in case no survivor was there to reap those sessions.
const MAX_EXIT_REPORTS: usize = 96;

impl Policy {
    /// Wakes one idle child of a role, or else the next that falls idle. One child is enough, since a child that fills
    /// up passes the wake-up on.
    pub(super) fn wake_one(&mut self, role: Role) {
        let able = |id: &ChildId| self.children.get(id).is_some_and(|it| self.is_serving(it, ChildKind::Worker(role)));
        // The journal child that worked last has the warmest cache. Attempts are better spread over the children.
        let position = match role {
            Role::Journal => self.idle.iter().rposition(able),
            Role::Activity => self.idle.iter().position(able),
        };
        match position.and_then(|position| self.idle.remove(position)) {
            Some(id) => self.actions.push(Action::Send(id, Down::Wake)),
            None => drop(self.owed_wake.insert(ChildKind::Worker(role))),
        }
    }

    /// Sends an exit report to the other children. Survivors that all raced to reap the session would hold each other
    /// up, so an idle one gets a head start. An activity worker is best, since it can take over the attempts itself,
    /// and the oldest has its statements prepared.
    pub(super) fn announce(&mut self, about: ChildId, report: ExitReport) {
        let idle = self.idle.iter().filter(|&&id| id != about).filter_map(|id| Some((*id, self.children.get(id)?)));
        let able = idle.filter(|(_, child)| child.phase == Phase::Ready && child.frozen_until.is_none());
        let reaper =
            able.min_by_key(|(id, child)| (self.slots[child.slot].role != ChildKind::Worker(Role::Activity), *id));
        let reaper = reaper.map(|(id, _)| id);
        for id in self.ids(|child| child.phase != Phase::Killed).into_iter().filter(|&id| id != about) {
            let stand_by = reaper.is_some_and(|reaper| reaper != id);
            self.actions.push(Action::Send(id, Down::Exited(ExitReport { stand_by, ..report })));
        }
        if self.exit_reports.len() == MAX_EXIT_REPORTS {
            self.exit_reports.pop_front();
        }
        self.exit_reports.push_back(report);
    }
}
