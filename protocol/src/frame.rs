//! The frames that a supervisor and its workers exchange. After a release, any change here needs a new version in
//! `codec.rs`.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use crate::{Fingerprint, Offer, OfferReply};

/// Which queues a worker serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// The worker handles resumes and timers.
    Journal,
    /// The worker runs activities' attempts.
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

/// A frame from a worker to its supervisor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Up {
    /// The worker is serving. It sends this again each time that it regains the database.
    Ready {
        /// The id of the worker's session.
        session: i64,
    },
    /// The worker is alive, but cannot reach the database.
    Waiting,
    /// The worker's loop is still running.
    Heartbeat(Heartbeat),
    /// There is work for a role.
    Enqueued(Role),
    /// The worker has free slots and nothing to do, and wants the next [`Down::Wake`].
    Idle,
    /// The worker claims no more messages, and will exit when it has finished those in flight.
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
    /// In a chaos test, an activity that was attempted more than once has its outcome.
    Repeated {
        /// The activity's name.
        activity: String,
        /// Whether the outcome differs from the one that the activity had at [`Point::BeforeCommit`].
        differs: bool,
    },
    /// In a chaos test, a dead worker's messages are back in their queues.
    Reaped {
        /// The id of the dead worker's session.
        session: i64,
    },
    /// The state of the runs during a chaos test.
    Runs(Runs),
    /// The reason that a chaos test cannot continue.
    ChaosTestAborted(String),
    /// Why the worker cannot use the database, or `None` once it can again.
    Trouble(Option<String>),
    /// The worker has ended more runs. A count of zero only creates the series, so that it begins at 0.
    Ended {
        /// The runs' workflow.
        workflow: String,
        /// The status with which the runs ended.
        status: String,
        /// How many runs ended.
        runs: u64,
    },
    /// More attempts have ended.
    Attempted {
        /// The attempts' activity.
        activity: String,
        /// How the attempts ended.
        outcome: String,
        /// How long the attempts took.
        times: Times,
    },
    /// This many more of the worker's calls to the database have failed.
    DatabaseErrors(u64),
    /// The statistics of the whole database, which the worker has just measured.
    Statistics {
        /// How many runs have each status.
        runs: Vec<(String, u64)>,
        /// How many rows of the inboxes are in each state.
        inbox: Vec<(String, u64)>,
        /// The state of each queue.
        queues: Vec<QueueDepth>,
    },
    /// The worker's load has changed, or work is waiting. This is sent only under [`Settings::reports_load`].
    Load {
        /// The percentage of the worker's slots for attempts that is in use.
        percent: u32,
        /// How many more workers are needed to begin all the attempts that are waiting only for a worker.
        lacking: u32,
    },
    /// A child that checks a deploy has found live runs that would stall.
    WouldStall(BadDeploy),
    /// The child has loaded code that it was told to [`Admit`](crate::Admit).
    Loaded(Fingerprint),
    /// The child has loaded code that it may not admit, and will run none of it.
    Held(Fingerprint),
    /// A child that checks a deploy cannot replay a run, and waits for [`Down::Excused`].
    CannotReplay {
        /// The run's key, and how far the run has got.
        run: String,
    },
    /// Runs have ended without receiving this many more signals.
    UnreadSignals {
        /// The runs' workflow.
        workflow: String,
        /// The reason: `unread`, or `rejected` for a payload of the wrong type.
        reason: String,
        /// How many signals were not received.
        signals: u64,
    },
    /// The worker is draining, and has an at-most-once attempt under way, which a kill would fail for good.
    NeedsTime,
    /// A run's code has recently misbehaved in this worker. The worker repeats this after each heartbeat while it
    /// remains true.
    BadRun(BadRun),
    /// The child's apps may need this long to start. The child's own start timeout begins after that time.
    AppsNeed(Duration),
    /// The HTTP API asks for an activity worker to start these runs.
    Offer(Offer),
    /// A worker's reply to [`Down::Offer`].
    Accepted {
        /// Which runs the worker has stored.
        reply: OfferReply,
        /// Whether the worker has other attempts, or slow ones, so that the next offer should go to a sibling.
        is_busy: bool,
    },
    /// Runs have just ended. Each number is a hash of a run's id. This is sent only under [`Settings::has_api`].
    Finished(Vec<u32>),
}

/// A frame from the supervisor to a worker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Down {
    /// The supervisor's settings, which are the first frame that it sends.
    Settings(Settings),
    /// There may be work.
    Wake,
    /// Another worker is dead, or about to be.
    Exited(ExitReport),
    /// The worker must stop claiming, finish the messages in flight, and exit.
    Drain,
    /// The worker must drop its session's connection, and not reconnect for this long.
    Cut(Duration),
    /// In a chaos test, the worker must kill the interpreter that this number picks.
    KillInterpreter(u32),
    /// The problem with the last deploy, if any. The worker stores it for operators, since the supervisor has no
    /// database connection.
    Deploy(Option<BadDeploy>),
    /// The reply to [`Up::CannotReplay`]. It is true if the accepted code cannot replay that run either.
    Excused(bool),
    /// The worker must start no more interpreters. A check has refused a change to their files that the worker could
    /// not see.
    BarInterpreters,
    /// The worker may start these runs, and must reply with [`Up::Accepted`].
    Offer(Offer),
    /// The reply to the HTTP API's [`Up::Offer`].
    Accepted(OfferReply),
    /// What a worker has said in [`Up::Finished`].
    Finished(Vec<u32>),
}

/// What the supervisor knows of the end of a worker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExitReport {
    /// The id of the worker's session.
    pub session: i64,
    /// Whether the supervisor chose to kill the worker, so that its messages are not to blame.
    pub announced: bool,
    /// Whether the worker's process and its commands are gone, so that none of its attempts is running.
    pub gone: bool,
    /// Whether an idle sibling gets this report too. If so, the receiver gives that sibling a moment to reap the
    /// session.
    pub stand_by: bool,
}

/// A problem with newly deployed code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BadDeploy {
    /// A run that the new code would stall, if that is the problem.
    pub run: Option<String>,
    /// A description of the problem.
    pub message: String,
}

/// A run whose code misbehaves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BadRun {
    /// The run's id.
    pub run: String,
    /// The problem in one word, such as `loops`.
    pub problem: String,
    /// The problem, described in a clause.
    pub message: String,
}

/// A histogram of how long attempts took.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Times {
    /// The number of attempts in each bucket. An attempt counts under the first of [`Self::BOUNDS_MS`] that it fits in.
    /// The last bucket is for longer attempts.
    pub buckets: [u64; Times::BOUNDS_MS.len() + 1],
    /// The total duration of the attempts.
    pub sum: Duration,
}

impl Times {
    /// The upper bounds of the buckets.
    pub const BOUNDS_MS: [u64; 10] = [1, 5, 25, 100, 500, 2_500, 10_000, 60_000, 600_000, 3_600_000];

    /// Returns the histogram of one attempt.
    pub fn of(took: Duration) -> Self {
        let mut times = Self { sum: took, ..Self::default() };
        times.buckets[Self::BOUNDS_MS.partition_point(|&bound| Duration::from_millis(bound) < took)] = 1;
        times
    }

    /// Adds another histogram to this one.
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
    /// How long the worker may drain if the supervisor goes away, since nobody is then left to end the wait.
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
    /// Whether the supervisor serves the HTTP API, whose callers may be waiting for runs to end.
    pub has_api: bool,
    /// The chaos test that the supervisor is running, if any.
    pub chaos_test: Option<ChaosTest>,
}

/// A worker's part in a chaos test, in which the supervisor tests the worker's program.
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
    /// Whether that child makes timers due when there is nothing else to do.
    pub skips_timers: bool,
}

/// A moment in the life of an activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Point {
    /// The attempt has an outcome, which is not yet committed.
    BeforeCommit,
    /// The attempt's outcome has just been committed.
    AfterCommit,
}

/// The state of all the runs in the database.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs {
    /// How many runs have each status.
    pub counts: Vec<(String, u64)>,
    /// The runs that failed or stalled during the chaos test. This is set only once no run is running.
    pub done: Option<FailedRuns>,
}

/// Runs that failed or stalled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedRuns {
    /// How many runs failed or stalled.
    pub count: u64,
    /// One line about each of the first few runs.
    pub first: Vec<String>,
}

/// What a worker has done since its last heartbeat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heartbeat {
    /// The messages that the worker has completed, as queue, outcome and count.
    pub messages: Vec<(String, String, u64)>,
    /// How many lines of its log the worker has dropped, because nobody was reading them.
    pub dropped_log_lines: u64,
    /// The memory of all the worker's interpreters, if it has apps.
    pub interpreter_bytes: Option<u64>,
}

/// The state of one queue.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueDepth {
    /// The queue's name.
    pub queue: String,
    /// How many messages are due, and wait for a worker.
    pub due: u64,
    /// How many messages are not yet due.
    pub delayed: u64,
    /// How many messages are claimed.
    pub held: u64,
    /// How long the oldest due message has waited.
    pub oldest_due: Duration,
}
