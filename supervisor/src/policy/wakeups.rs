//! Passing word between children: that there is work, or that one of them has died.

use durable_protocol::{Down, ExitReport, Role};

use super::{Action, ChildId, ChildKind, Phase, Policy};

/// How much news of ended sessions a new child is given, in case no survivor was there to sweep them.
const MAX_EXIT_REPORTS: usize = 96;

impl Policy {
    /// One is enough: a child that fills up passes the word on.
    pub(super) fn wake_one(&mut self, role: Role) {
        let able = |id: &ChildId| {
            self.children.get(id).is_some_and(|child| {
                child.phase == Phase::Ready
                    && child.frozen_until.is_none()
                    && self.slots[child.slot].role == ChildKind::Worker(role)
            })
        };
        // The journal child that worked last has the warmest cache; attempts are better spread out.
        let position = match role {
            Role::Journal => self.idle.iter().rposition(able),
            Role::Activity => self.idle.iter().position(able),
        };
        match position.and_then(|position| self.idle.remove(position)) {
            Some(id) => self.actions.push(Action::Send(id, Down::Wake)),
            None => drop(self.owed_wake.insert(ChildKind::Worker(role))),
        }
    }

    /// Survivors that all raced to sweep would hold each other up, so an idle one gets a head start. An activity worker is
    /// best, since it can take over the attempts itself, and the oldest has its statements prepared.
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
