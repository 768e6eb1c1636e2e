//! Decides which code may work, under a supervisor that can refuse a deploy. The only such code is what the supervisor
//! began with, or what last passed the check. A child that finds any other code is *held*: it does no work.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use durable_protocol::{Admit, Down, Fingerprint};

use super::{Action, Cause, Check, ChildId, ChildKind, Code, Phase, Policy, Report};

/// The least time between two checks that no SIGHUP asked for.
const BETWEEN_UNASKED_CHECKS: Duration = Duration::from_secs(5);

pub(super) struct Admission {
    /// The fingerprint of the accepted code. It is unknown until the first child has loaded its code.
    accepted: Option<Fingerprint>,
    /// The code that has been found to stall a run since code was last accepted. If only a library has changed, the
    /// accepted fingerprint can be here too.
    refused: BTreeSet<Fingerprint>,
    /// The code that a held child found, if that is why a check is under way.
    unannounced: Option<Fingerprint>,
    next_unasked_check: Instant,
}

impl Admission {
    pub fn new(now: Instant) -> Self {
        Self { accepted: None, refused: BTreeSet::new(), unannounced: None, next_unasked_check: now }
    }

    pub fn is_accepted(&self, code: Fingerprint) -> bool {
        self.accepted == Some(code)
    }

    fn admit(&self) -> Admit {
        match self.accepted {
            None => Admit::Any,
            Some(accepted) if self.refused.contains(&accepted) => Admit::Nothing,
            Some(accepted) => Admit::Only(accepted),
        }
    }
}

impl Policy {
    pub(super) fn code_for(&self, child_kind: ChildKind) -> Code {
        match (self.spec.check, child_kind) {
            (Check::Off | Check::Warn, _) => Code::OnDisk,
            // The UI loads no app, so a refused change to an app's libraries does not affect it.
            (Check::Refuse, ChildKind::Ui) => Code::Accepted(self.admission.accepted.map_or(Admit::Any, Admit::Only)),
            (Check::Refuse, _) => Code::Accepted(self.admission.admit()),
        }
    }

    /// Handles a child's report of the code that it has loaded. The first children are told to admit any code, so a
    /// child whose code differs from the first to be reported is killed here.
    pub(super) fn loaded_code(&mut self, id: ChildId, code: Fingerprint) {
        if *self.admission.accepted.get_or_insert(code) != code {
            self.kill(id, Cause::Roll, Some("it had loaded other code than was accepted".into()));
        }
    }

    pub(super) fn hold(&mut self, id: ChildId, code: Fingerprint) {
        if self.admission.admit().allows(code) {
            // The code that the child found was accepted while the child was starting.
            return self.retire(id, Cause::Roll);
        }
        if let Some(child) = self.children.get_mut(&id) {
            (child.phase, child.held) = (Phase::Waiting, Some(code));
            self.actions.push(Action::Report(Report::Held(id, self.slots[child.slot].role)));
        }
    }

    /// Begins a deploy, with its check, when a held child has found files that changed with no SIGHUP.
    pub(super) fn check_unannounced_change(&mut self) {
        let admission = &mut self.admission;
        if self.checker.is_some() || self.now < admission.next_unasked_check {
            return;
        }
        let waiting = self.children.values().filter(|child| child.phase == Phase::Waiting);
        admission.unannounced = waiting.filter_map(|child| child.held).find(|code| !admission.refused.contains(code));
        if admission.unannounced.is_some() {
            admission.next_unasked_check = self.now + BETWEEN_UNASKED_CHECKS;
            self.deploy();
        }
    }

    pub(super) fn accept(&mut self, code: Option<Fingerprint>) {
        let admission = &mut self.admission;
        (admission.accepted, admission.unannounced) = (code, None);
        admission.refused.clear();
        self.actions.push(Action::Accept);
        // Held children have no work to finish, so they are replaced without waiting for their turn in the restart.
        for id in self.ids(|child| child.held.is_some() && child.phase == Phase::Waiting) {
            self.retire(id, Cause::Roll);
        }
    }

    /// Records that the checked code would stall a run, so that no child puts it to work.
    pub(super) fn refuse(&mut self, code: Option<Fingerprint>) {
        let admission = &mut self.admission;
        admission.refused.extend(code.into_iter().chain(admission.unannounced.take()));
        if admission.admit() == Admit::Nothing {
            for id in self.ids(|child| child.session.is_some()) {
                self.actions.push(Action::Send(id, Down::BarInterpreters));
            }
        }
    }
}
