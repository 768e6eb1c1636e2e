//! Decides what follows a child's end: a restart at once, a restart after a wait, or the end of the supervisor.

use std::time::Duration;

use durable_protocol::{Down, ExitReport};
use nix::sys::signal::Signal;

use super::{Action, Cause, Child, ChildId, ChildKind, Exit, Failure, MAX_LINGERING, Phase, Policy, Report};

/// A child that fails within this long of its start may be in a crash loop.
const SOON: Duration = Duration::from_secs(5);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(5);
/// The longest backoff after a child that got as far as serving. One message probably killed that child, and the other
/// messages should not wait long because of it.
const LONGEST_BACKOFF_ONCE_READY: Duration = Duration::from_secs(1);

/// The least delay of a restart while an idle sibling can take over the dead worker's messages. A starting worker would
/// compete with that sibling for the cores and for the database server.
const SIBLING_FIRST: Duration = Duration::from_millis(25);

pub(super) const WRONG_CONFIGURATION: u8 = 78;
const NOT_A_WORKER: &str = "PROGRAM must be built on durable-worker, and call App::main";

impl Policy {
    pub(super) fn gone(&mut self, id: ChildId) {
        let news = match self.children.get_mut(&id) {
            Some(child) => {
                child.gone = true;
                child.news_of_being_gone()
            }
            None => self.lingering.remove(&id),
        };
        if let Some(news) = news {
            self.announce(id, news);
        }
    }

    /// Handles a child's end. `end` is an error if the child could not be spawned.
    pub(super) fn ended(&mut self, id: ChildId, end: Result<Exit, String>) {
        let Some(child) = self.children.remove(&id) else { return };
        self.idle.retain(|&other| other != id);
        if let Some((api, declined)) = child.offer.clone() {
            self.actions.push(Action::Send(api, Down::Accepted(declined)));
        }
        if let Some(session) = child.session {
            // The exit is reported even if the kill was announced, since the earlier report may have been forgotten, or
            // may have named an older session.
            self.announce(id, ExitReport { session, announced: child.was_killed_by_choice(), ..ExitReport::default() });
        }
        self.lingering.extend(child.news_of_being_gone().filter(|_| !child.gone).map(|news| (id, news)));
        if self.lingering.len() > MAX_LINGERING {
            self.lingering.pop_first();
        }
        let slot = &mut self.slots[child.slot];
        let was_successor = slot.successor.take_if(|successor| *successor == id).is_some();
        let was_in_slot = slot.child == Some(id);
        if was_in_slot {
            (slot.child, slot.outdated) = (slot.successor.take(), None);
        }
        if self.stopping.is_some() {
            return;
        }

        let role = slot.role;
        if role == ChildKind::Check {
            return self.checked(id, (end != Ok(Exit::Code(0))).then(|| describe(&child, &end)));
        }
        if let Some(failure) =
            self.misconfiguration(&child, &end).filter(|_| was_in_slot && !self.ever_ready.contains(&role))
        {
            return self.stop(Signal::SIGTERM, Err(failure));
        }
        let detail = describe(&child, &end);
        if was_successor {
            return self.abandon_roll(detail);
        }
        if child.cause == Some(Cause::Spare) {
            return;
        }
        let delay = if was_in_slot { self.back_off(&child, &end) } else { Duration::ZERO };
        let cause = match (child.cause, end) {
            (Some(cause), _) => cause,
            (None, Ok(Exit::Signal(_))) => Cause::Signalled,
            (None, _) => Cause::Exited,
        };
        self.actions.push(Action::Report(Report::Replaced { child: id, role, cause, detail, delay }));
    }

    /// Returns the failure to exit with, if the child's end shows that no restart can help.
    fn misconfiguration(&self, child: &Child, end: &Result<Exit, String>) -> Option<Failure> {
        let wrong = |message| Some(Failure { code: WRONG_CONFIGURATION, message });
        let words = child.last_error.clone();
        match (end, child.cause) {
            (Err(why), _) => wrong(why.clone()),
            (_, Some(Cause::Protocol)) => {
                wrong(format!("PROGRAM does not speak the protocol: {}: {NOT_A_WORKER}", words?))
            }
            // A single hang could be a freeze, so only a repeated hang counts.
            (_, Some(Cause::Hung)) if !self.ever_greeted && self.slots[child.slot].failures > 0 => {
                wrong(format!("PROGRAM never speaks the protocol: {NOT_A_WORKER}"))
            }
            (Ok(Exit::Code(0)), _) if !child.greeted => {
                wrong(format!("PROGRAM exited without speaking the protocol: {NOT_A_WORKER}"))
            }
            (Ok(exit @ Exit::Code(code @ (2 | 78))), _) => {
                let message = words.unwrap_or_else(|| format!("PROGRAM {exit} as it started: see what it printed"));
                Some(Failure { code: *code as u8, message })
            }
            _ => None,
        }
    }

    /// Sets when the child's slot is refilled, and returns the backoff. The first failure gets no backoff, and nor does
    /// a child that was killed from outside while serving.
    fn back_off(&mut self, child: &Child, end: &Result<Exit, String>) -> Duration {
        let (served, role) = (child.served, self.slots[child.slot].role);
        let is_sibling = |it: &Child| it.phase == Phase::Ready && self.slots[it.slot].role == role;
        let relieved = self.idle.iter().filter_map(|id| self.children.get(id)).any(is_sibling);
        let its_own_doing = !served || *end != Ok(Exit::Signal(Signal::SIGKILL as i32));
        let slot = &mut self.slots[child.slot];
        slot.failures =
            if its_own_doing && (!served || self.now - child.started < SOON) { slot.failures + 1 } else { 0 };
        let longest = if served { LONGEST_BACKOFF_ONCE_READY } else { LONGEST_BACKOFF };
        let delay = slot
            .failures
            .checked_sub(2)
            .map_or(Duration::ZERO, |doublings| longest.min(FIRST_BACKOFF * (1 << doublings.min(16))));
        slot.vacant_until = self.now + if served && relieved { delay.max(SIBLING_FIRST) } else { delay };
        delay
    }
}

fn describe(child: &Child, end: &Result<Exit, String>) -> String {
    match (end, &child.last_error) {
        (Err(why), _) => why.clone(),
        (Ok(exit), Some(words)) => format!("it {exit}: {words}"),
        (Ok(exit @ Exit::Code(_)), None) if !child.greeted => format!("it {exit} before speaking the protocol"),
        (Ok(exit), None) => format!("it {exit}"),
    }
}
