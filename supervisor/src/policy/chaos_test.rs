//! In a *chaos test* the supervisor tests a program by causing faults in its own children. This module picks the
//! faults, and decides when the test is over.

use std::time::{Duration, Instant};

use durable_protocol::{ChaosTest, Down, Point};
use nix::sys::signal::Signal;

use super::{Action, Cause, ChildId, Failure, Phase, Policy, Report};

const TIMED_OUT: u8 = 75;

/// How a fleet is tested. The default is no test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChaosTestSpec {
    /// The faults to cause at random, if any.
    pub chaos: Option<Chaos>,
    /// The point of every activity at which its worker is killed, if any.
    pub point: Option<Point>,
    /// Whether the fleet stops once no run is running.
    pub stop_when_done: bool,
    /// How long the test may last before the fleet stops with a failure.
    pub timeout: Option<Duration>,
    /// Whether timers and backoffs fall due whenever there is nothing else to do.
    pub skip_timers: bool,
}

/// The settings for harming a random child now and then.
#[derive(Clone, Debug, PartialEq)]
pub struct Chaos {
    /// The mean time between faults.
    pub every: Duration,
    /// The seed that decides the times, the victims and the faults.
    pub seed: u64,
    /// The faults to pick from. A fault that is listed twice is twice as likely.
    pub faults: Vec<Fault>,
    /// The longest time that a child stays frozen.
    pub freeze: Duration,
    /// The longest time that a child's session stays cut off from the database.
    pub cut: Duration,
}

/// What chaos can do to a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Fault {
    /// SIGKILL. For a child that has apps, half of these go to one of its interpreters
    Kill,
    /// SIGSTOP, and later SIGCONT
    Freeze,
    /// It drops its session's connection, and is slow to notice
    Cut,
    /// What such a kill is reported as
    #[value(skip)]
    Interpreter,
}

impl Policy {
    /// Returns what the child in a slot is told of the chaos test.
    pub(super) fn chaos_test(&self, slot: usize) -> Option<ChaosTest> {
        let chaos_test = &self.spec.chaos_test;
        (*chaos_test != ChaosTestSpec::default()).then_some(ChaosTest {
            began: self.began.1,
            point: chaos_test.point,
            watches: slot == 0,
            stops_when_done: chaos_test.stop_when_done,
            skips_timers: chaos_test.skip_timers,
        })
    }

    /// Returns the times at which the chaos test needs a tick.
    pub(super) fn chaos_test_deadlines(&self) -> impl Iterator<Item = Instant> {
        let thaws = self.children.values().filter_map(|child| child.frozen_until);
        thaws
            .chain(self.chaos.as_ref().map(|(_, next)| *next))
            .chain(self.spec.chaos_test.timeout.map(|limit| self.began.0 + limit))
    }

    pub(super) fn advance_chaos_test(&mut self) {
        if let Some(limit) =
            self.spec.chaos_test.timeout.filter(|&limit| self.began.0 + limit <= self.now && self.stopping.is_none())
        {
            let message = format!(
                "runs were still running after {}: see durable list --status running",
                humantime::format_duration(limit)
            );
            self.stop(Signal::SIGTERM, Err(Failure { code: TIMED_OUT, message }));
        }
        if self.stopping.is_none() {
            self.cause_chaos();
        }
        for (&id, child) in &mut self.children {
            let draining = matches!(child.phase, Phase::Draining(_));
            if child.frozen_until.take_if(|until| *until <= self.now || draining).is_some() {
                child.last_heard = self.now;
                self.actions.push(Action::Signal(id, Signal::SIGCONT));
            }
        }
    }

    pub(super) fn end_chaos_test(&mut self, outcome: Result<(), Failure>) {
        if self.stopping.is_none() {
            self.stop(Signal::SIGTERM, outcome);
        }
    }

    pub(super) fn chaos_kill(&mut self, id: ChildId) {
        if let Some(child) = self.children.get(&id).filter(|child| child.phase != Phase::Killed) {
            self.actions.push(Action::Report(Report::Harmed {
                child: id,
                fault: Fault::Kill,
                session: child.session,
                lasts: None,
            }));
            self.kill(id, Cause::Chaos, None);
        }
    }

    /// Causes a fault if one is due. The victim is picked by child slot, and is spared if it is not serving. Picking
    /// among the serving children would, on a machine where starting is slow, kill each child the moment that it is
    /// ready. It would also keep a seed from repeating its choices.
    fn cause_chaos(&mut self) {
        let workers = self.workers();
        let (Some(chaos), Some((random, next))) =
            (&self.spec.chaos_test.chaos, self.chaos.as_mut().filter(|(_, next)| *next <= self.now))
        else {
            return;
        };
        *next = self.now + chaos.every.mul_f64(0.5 + random.f64());
        let slot = random.usize(..workers);
        let (Some(&fault), share) = (random.choice(&chaos.faults), random.f64()) else { return };
        self.actions.push(Action::Report(Report::Picked(slot, fault)));
        let victim = self.slots[slot].child.and_then(|id| Some((id, self.children.get_mut(&id)?)));
        let Some((id, child)) = victim.filter(|(_, it)| it.phase == Phase::Ready && it.frozen_until.is_none()) else {
            return;
        };
        let lasts = if fault == Fault::Cut { chaos.cut } else { chaos.freeze }.mul_f64(share);
        let fault = if fault == Fault::Kill && child.interpreters.is_some() && share < 0.5 {
            Fault::Interpreter
        } else {
            fault
        };
        let harm = match fault {
            Fault::Kill => return self.chaos_kill(id),
            Fault::Interpreter => Action::Send(id, Down::KillInterpreter((share * 1e6) as u32)),
            Fault::Cut => Action::Send(id, Down::Cut(lasts)),
            Fault::Freeze => {
                child.frozen_until = Some(self.now + lasts);
                Action::Signal(id, Signal::SIGSTOP)
            }
        };
        self.actions.extend([
            Action::Report(Report::Harmed {
                child: id,
                fault,
                session: child.session,
                lasts: Some(lasts).filter(|_| fault != Fault::Interpreter),
            }),
            harm,
        ]);
    }
}
