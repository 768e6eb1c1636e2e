//! The fleet spec and the events that go into the policy, and the actions that come out.

use std::{fmt, time::Duration};

use durable_protocol::{Admit, Down, Role, Up};
use nix::sys::signal::Signal;

use super::{ChaosTestSpec, Fault};

/// The fleet to keep, and the rules to keep it by.
#[derive(Clone, Debug)]
pub struct FleetSpec {
    /// How many children have the journal role.
    pub journal: usize,
    /// How many children have the activity role, at least.
    pub activity: usize,
    /// How many children may have the activity role, while work waits for them.
    pub most_activity: usize,
    /// Whether new code is tried on the live runs before a rolling restart.
    pub check: Check,
    /// Whether there is a child that serves HTTP.
    pub ui: bool,
    /// The time from the stop signal until children are killed.
    pub grace: Duration,
    /// A child that is silent, or not started, for this long is killed.
    pub hang_timeout: Duration,
    /// A child whose resident memory passes this many bytes is drained and replaced.
    pub max_memory: Option<u64>,
    /// How the fleet is being tested.
    pub chaos_test: ChaosTestSpec,
    /// Whether the depth of the queues is measured, for the metrics.
    pub measure_queues: bool,
}

/// What follows if new code would stall a live run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// New code is not checked.
    Off,
    /// The problem is reported, and the restart goes ahead.
    Warn,
    /// The restart is refused, and the old children go on serving.
    Refuse,
}

/// Why the supervisor gave up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The code to exit with.
    pub code: u8,
    /// One line that names the cause and the remedy.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChildId(pub u64);

/// What a child is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChildKind {
    Worker(Role),
    Ui,
    /// A child that replays the live runs, and exits.
    Check,
}

impl ChildKind {
    /// The kinds of child that are kept running.
    pub const ALL: [Self; 3] = [Self::Worker(Role::Journal), Self::Worker(Role::Activity), Self::Ui];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Worker(role) => role.as_str(),
            Self::Ui => "ui",
            Self::Check => "check",
        }
    }
}

impl fmt::Display for ChildKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FleetSpec {
    /// Returns each kind of child with its least number. The UI is left out unless it is wanted.
    pub(crate) fn child_kinds(&self) -> impl Iterator<Item = (ChildKind, usize)> {
        ChildKind::ALL.into_iter().zip([self.journal, self.activity].into_iter().chain(self.ui.then_some(1)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// Time has passed, and nothing else has happened.
    Tick,
    Signal(Signal),
    /// The supervisor is to cause no more random faults.
    Calm,
    NotSpawned(ChildId, String),
    Greeted(ChildId),
    Heard(ChildId, Up),
    /// The child's pipe cannot be read any further.
    Garbled(ChildId, String),
    Measured(ChildId, u64),
    Exited(ChildId, Exit),
    /// The child has exited, and its commands are gone. If both are known at once, this event comes before `Exited`.
    Gone(ChildId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Spawn(ChildId, ChildKind, Code),
    /// Makes the latest [`Code::Candidate`] the accepted release.
    Accept,
    Send(ChildId, Down),
    /// Sends a signal to the child alone.
    Signal(ChildId, Signal),
    /// Kills the child's whole process group with SIGKILL.
    Kill(ChildId),
    Report(Report),
    Finish(Result<(), Failure>),
}

/// Which code a child is to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    /// The code that is on disk, for a supervisor that never refuses a deploy.
    OnDisk,
    /// The release that the symbolic links lead to at present, which is to be checked.
    Candidate,
    /// The release that the symbolic links led to at the start, or at the last check that passed.
    Accepted(Admit),
}

/// A report for the log and the metrics.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Report {
    /// A child is gone, and was or will be replaced after this delay.
    Replaced {
        child: ChildId,
        role: ChildKind,
        cause: Cause,
        detail: String,
        delay: Duration,
    },
    /// Chaos has picked a child slot and a fault. The slot's child may yet be spared.
    Picked(usize, Fault),
    Harmed {
        child: ChildId,
        fault: Fault,
        session: Option<i64>,
        lasts: Option<Duration>,
    },
    Stopping,
    GraceOver(ChildId),
    Scaled {
        from: usize,
        to: usize,
    },
    /// A child claims no work, since it has found code other than the accepted code.
    Held(ChildId, ChildKind),
    CheckBegan,
    RollBegan,
    RollEnded,
    BadDeploy(String),
}

/// Why a child had to be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    Exited,
    Signalled,
    Hung,
    Protocol,
    Chaos,
    Memory,
    /// The child drained of its own accord.
    Recycled,
    Roll,
    /// The child is no longer needed, and so is not replaced.
    Spare,
}

impl Cause {
    /// The causes that lead to a restart.
    pub const ALL: [Self; 8] = [
        Self::Exited,
        Self::Signalled,
        Self::Hung,
        Self::Protocol,
        Self::Chaos,
        Self::Memory,
        Self::Recycled,
        Self::Roll,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Exited => "exited",
            Self::Signalled => "signalled",
            Self::Hung => "hung",
            Self::Protocol => "protocol",
            Self::Chaos => "chaos",
            Self::Memory => "memory",
            Self::Recycled => "recycled",
            Self::Roll => "rolling_restart",
            Self::Spare => "spare",
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(number) => match Signal::try_from(number) {
                Ok(signal) => write!(f, "was killed by {signal}"),
                Err(_) => write!(f, "was killed by signal {number}"),
            },
        }
    }
}
