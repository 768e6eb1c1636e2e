//! What goes into the policy, and what comes out.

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
    /// How many may have it, while work waits for them.
    pub most_activity: usize,
    /// Whether new code is tried on the live runs before a rolling restart.
    pub check: Check,
    /// Whether there is a child that serves HTTP.
    pub ui: bool,
    /// From the stop signal until children are killed.
    pub grace: Duration,
    /// A child that is silent, or not started, for this long is killed.
    pub hang_timeout: Duration,
    /// A child whose resident memory passes this many bytes is drained and replaced.
    pub max_memory: Option<u64>,
    /// How the fleet is being tested.
    pub chaos_test: ChaosTestSpec,
    /// Whether anybody reads the depth of the queues.
    pub measure_queues: bool,
}

/// What follows if new code would stall a live run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// Nobody looks.
    Off,
    /// That is said, and the restart goes ahead.
    Warn,
    /// The old children go on.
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
    /// It replays the live runs, and exits.
    Check,
}

impl ChildKind {
    /// Those that are kept filled.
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
    /// How many children have each post at least, leaving out a UI that is not wanted.
    pub(crate) fn child_kinds(&self) -> impl Iterator<Item = (ChildKind, usize)> {
        ChildKind::ALL.into_iter().zip([self.journal, self.activity].into_iter().chain(self.ui.then_some(1)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// Time has passed, and nothing else.
    Tick,
    Signal(Signal),
    /// Chaos is to end.
    Calm,
    NotSpawned(ChildId, String),
    Greeted(ChildId),
    Heard(ChildId, Up),
    /// Its pipe cannot be read any further.
    Garbled(ChildId, String),
    Measured(ChildId, u64),
    Exited(ChildId, Exit),
    /// It has exited, and its commands are gone. When that is known at once, this comes first.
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
    /// The latest [`Code::Candidate`] is the accepted release from now on.
    Accept,
    Send(ChildId, Down),
    /// To the child alone.
    Signal(ChildId, Signal),
    /// The child's whole process group, with SIGKILL.
    Kill(ChildId),
    Report(Report),
    Finish(Result<(), Failure>),
}

/// Which code a child is to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    /// Whatever is on disk, since no deploy is ever refused.
    OnDisk,
    /// The release that the links lead to now, which is to be checked.
    Candidate,
    /// The release that the links led to at the start, or at the last check that passed.
    Accepted(Admit),
}

/// Something for the log and the metrics.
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
    /// Chaos has picked a seat and a fault, which it may yet spare.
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
    /// A child takes no work, since it has found other code than was accepted.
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
    /// It drained of its own accord.
    Recycled,
    Roll,
    /// It is no longer needed, and so is not replaced.
    Spare,
}

impl Cause {
    /// Those that lead to a restart.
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
