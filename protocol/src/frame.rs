//! What the two sides say. After a release, any change here needs a new version in `codec.rs`.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use crate::Fingerprint;

/// Which queues a worker serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// Resumes and timers.
    Journal,
    /// Activities.
    Activity,
}

impl Role {
    /// Both roles.
    pub const ALL: [Self; 2] = [Self::Journal, Self::Activity];

    /// The name that `--role` takes.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Journal => "journal",
            Self::Activity => "activity",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// From a worker to its supervisor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Up {
    /// The worker is serving. Sent again each time that it regains the database.
    Ready {
        /// Its session's id.
        session: i64,
    },
    /// The worker is alive, but cannot reach the database.
    Waiting,
    /// The worker's loop is turning.
    Heartbeat(Heartbeat),
    /// There is work for a role.
    Enqueued(Role),
    /// The worker has free slots and nothing to do, and wants the next [`Down::Wake`].
    Idle,
    /// The worker takes no more messages, and will exit when it has finished those that it holds.
    Draining,
    /// The worker is about to exit with an error.
    Failed {
        /// One line that names the cause.
        message: String,
    },
    /// A child that serves HTTP, and so has no session, is accepting connections.
    Listening,
    /// The worker has reached [`ChaosTest::point`], and waits to be killed.
    AtPoint,
    /// In a trial: an activity that was taken more than once has its outcome.
    Repeated {
        /// Its name.
        activity: String,
        /// The outcome is not the one that it had before [`Point::BeforeCommit`].
        differs: bool,
    },
    /// In a trial: a dead worker's messages are back in their queues.
    Reaped {
        /// Its session's id.
        session: i64,
    },
    /// In a trial: how the runs stand.
    Runs(Runs),
    /// In a trial: why it cannot go on.
    Spoilt(String),
    /// Why the worker cannot use the database, or `None` once it can again.
    Trouble(Option<String>),
    /// It has ended this many more runs. None at all says that it could.
    Ended {
        /// Their workflow.
        workflow: String,
        /// How they ended.
        status: String,
        /// How many.
        runs: u64,
    },
    /// More attempts have ended.
    Attempted {
        /// Their activity.
        activity: String,
        /// How they ended.
        outcome: String,
        /// How long they took.
        times: Times,
    },
    /// This many more of its calls to the database have failed.
    DatabaseErrors(u64),
    /// The whole database, as it has just been measured.
    Statistics {
        /// How many runs have each status.
        runs: Vec<(String, u64)>,
        /// How many rows of the inboxes are in each state.
        inbox: Vec<(String, u64)>,
        /// The state of each queue.
        queues: Vec<QueueDepth>,
    },
    /// Under [`Settings::reports_load`]: the load has changed, or work is waiting.
    Load {
        /// How much of its room for attempts is in use.
        percent: u32,
        /// How many more workers it would take to begin all the attempts that wait only for one.
        lacking: u32,
    },
    /// A child that checks a deploy has found live runs that would stall.
    WouldStall(BadDeploy),
    /// The child has loaded code that it was told to [`Admit`](crate::Admit).
    Loaded(Fingerprint),
    /// The child has loaded other code, and will put none of it to work.
    Held(Fingerprint),
    /// A child that checks a deploy cannot replay a run, and waits for [`Down::Excused`].
    CannotReplay {
        /// The run's key, and how far it has got.
        run: String,
    },
    /// Runs have ended without receiving this many more signals.
    UnreadSignals {
        /// Their workflow.
        workflow: String,
        /// Why: `unread`, or `rejected` for the wrong type.
        reason: String,
        /// How many.
        signals: u64,
    },
    /// The worker is draining, and has an at-most-once attempt under way, which a kill would fail for good.
    NeedsTime,
    /// A run's code has lately misbehaved in this worker. This follows each heartbeat, for as long as that is so.
    BadRun(BadRun),
    /// The child's apps may need this long to start. Its own time to start runs from the end of that.
    AppsNeed(Duration),
}

/// From the supervisor to a worker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Down {
    /// The first frame.
    Settings(Settings),
    /// There may be work.
    Wake,
    /// Another worker is dead, or about to be.
    Exited(ExitReport),
    /// Take no more messages, finish those in hand, and exit.
    Drain,
    /// Drop the session's connection, and do nothing about that for this long.
    Cut(Duration),
    /// In a trial: kill the interpreter that this number picks.
    KillInterpreter(u32),
    /// What to tell operators of the last deploy, since the supervisor has no database to tell them through.
    Deploy(Option<BadDeploy>),
    /// After [`Up::CannotReplay`]: whether the accepted code cannot replay that run either.
    Excused(bool),
    /// Start no more interpreters. A check has refused a change to their files that the worker could not see.
    BarInterpreters,
}

/// What the supervisor knows of the end of a worker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExitReport {
    /// The id of the worker's session.
    pub session: i64,
    /// The supervisor chose to kill the worker, so its messages are not to blame.
    pub announced: bool,
    /// The worker has been reaped and its commands are gone, so none of its attempts is running.
    pub gone: bool,
    /// An idle sibling gets this report too, and the receiver is to give it a moment to deal with the session.
    pub stand_by: bool,
}

/// What is wrong with new code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BadDeploy {
    /// A run that it would stall, if that is the trouble.
    pub run: Option<String>,
    /// In words.
    pub message: String,
}

/// A run whose code misbehaves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BadRun {
    /// Its id.
    pub run: String,
    /// In one word, such as `loops`.
    pub problem: String,
    /// In a clause.
    pub message: String,
}

/// How long some attempts took.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Times {
    /// The attempts, by the first of [`Self::BOUNDS_MS`] that they fit in. The last bucket is for longer ones.
    pub buckets: [u64; Times::BOUNDS_MS.len() + 1],
    /// Added up.
    pub sum: Duration,
}

impl Times {
    /// The upper bounds of the buckets.
    pub const BOUNDS_MS: [u64; 10] = [1, 5, 25, 100, 500, 2_500, 10_000, 60_000, 600_000, 3_600_000];

    /// Of one attempt.
    pub fn of(took: Duration) -> Self {
        let mut times = Self { sum: took, ..Self::default() };
        times.buckets[Self::BOUNDS_MS.partition_point(|&bound| Duration::from_millis(bound) < took)] = 1;
        times
    }

    /// Adds those of other attempts.
    pub fn add(&mut self, more: &Self) {
        self.buckets.iter_mut().zip(more.buckets).for_each(|(total, count)| *total = total.saturating_add(count));
        self.sum = self.sum.saturating_add(more.sum);
    }

    /// How many attempts there were.
    pub fn count(&self) -> u64 {
        self.buckets.into_iter().fold(0, u64::saturating_add)
    }
}

/// What a worker needs to know about its supervisor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// How often to send [`Up::Heartbeat`].
    pub heartbeat: Duration,
    /// The roles that the supervisor has children for, and so can wake.
    pub roles: Vec<Role>,
    /// How long to drain if the supervisor goes away, since nobody is then left to end the wait.
    pub grace: Duration,
    /// Whether to send [`Up::Statistics`].
    pub measure_queues: bool,
    /// Whether to send [`Up::Load`].
    pub reports_load: bool,
    /// Whether to look often for dead workers on other hosts. One child does that for its siblings.
    pub probes: bool,
    /// Whether to look often for work that came with no wake-up. One child of each role does.
    pub polls: bool,
    /// How many workers the supervisor keeps. A database with no more sessions than that has no other host to wake.
    pub workers: usize,
    /// The trial that the supervisor is running, if it is.
    pub chaos_test: Option<ChaosTest>,
}

/// A worker's part in a trial, in which the supervisor tests its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChaosTest {
    /// When the supervisor started.
    pub began: SystemTime,
    /// Where in each activity to send [`Up::AtPoint`].
    pub point: Option<Point>,
    /// Whether to send [`Up::Runs`]. One child does.
    pub watches: bool,
    /// Whether that child fills in [`Runs::done`].
    pub stops_when_done: bool,
    /// Whether it makes timers due when there is nothing else to do.
    pub skips_timers: bool,
}

/// A moment in the life of an activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Point {
    /// It has an outcome, which is not recorded.
    BeforeCommit,
    /// Its outcome has just been recorded.
    AfterCommit,
}

/// How the whole database's runs stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs {
    /// How many have each status.
    pub counts: Vec<(String, u64)>,
    /// Once none is running, those that failed or stalled during the trial.
    pub done: Option<Troubled>,
}

/// Runs that failed or stalled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Troubled {
    /// How many.
    pub count: u64,
    /// A line for each of the first few.
    pub first: Vec<String>,
}

/// What a worker has done since its last heartbeat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heartbeat {
    /// Messages settled, as queue, outcome and count.
    pub messages: Vec<(String, String, u64)>,
    /// Lines of its log that it has dropped, since nobody was reading them.
    pub dropped_log_lines: u64,
    /// The memory of all its interpreters' processes, if it has apps.
    pub interpreter_bytes: Option<u64>,
}

/// The state of one queue.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueDepth {
    /// The queue's name.
    pub queue: String,
    /// Messages that wait for a worker.
    pub due: u64,
    /// Messages that wait for their time.
    pub delayed: u64,
    /// Messages that a worker holds.
    pub held: u64,
    /// How long the oldest due message has waited.
    pub oldest_due: Duration,
}
