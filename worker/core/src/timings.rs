//! The durations that depend on each other. Each group ends with the order that it must keep, which the compiler checks.
//! A duration that concerns one file alone stays in that file.

use std::time::Duration;

const fn ascending(durations: &[Duration]) -> bool {
    match durations {
        [first, second, ..] => first.as_nanos() < second.as_nanos() && ascending(durations.split_at(1).1),
        _ => true,
    }
}

/// How often a worker that runs attempts checks that it still has its session's lock.
pub const SESSION_PING: Duration = Duration::from_millis(50);
/// How long a session's lock must stay free before a worker reaps it, unless the supervisor has reported the death.
pub const REAP_DELAY: Duration = Duration::from_millis(60);
// A live worker whose connection has dropped gets one ping, and a little more, to take its lock again.
const _: () = assert!(ascending(&[SESSION_PING, REAP_DELAY]));

/// How often the hosts, between them, look for dead sessions while there are several hosts and any holds a claim.
pub const BUSY_PROBE: Duration = Duration::from_millis(30);
/// How often a worker looks for dead sessions at other times.
pub const IDLE_PROBE: Duration = Duration::from_millis(500);
/// The longest gap between polls of the queues on a database that cannot wake workers.
pub const POLL_WITHOUT_NOTIFY: Duration = Duration::from_millis(100);
/// The longest gap between polls of the queues where a wake-up normally comes first.
pub const LONGEST_POLL: Duration = Duration::from_millis(450);
/// How often a worker polls or probes when its supervisor has given that job to a sibling.
pub const BACKUP_POLL: Duration = Duration::from_secs(3);
// The more that depends on a look, the more often it comes. Siblings are slowest, which keeps an idle fleet cheap.
const _: () = assert!(ascending(&[BUSY_PROBE, IDLE_PROBE, BACKUP_POLL]));
const _: () = assert!(ascending(&[POLL_WITHOUT_NOTIFY, LONGEST_POLL, BACKUP_POLL]));

/// How much work a worker claims at once when its attempts end sooner than a claim does.
pub const WORK_PER_CLAIM: Duration = Duration::from_millis(40);
/// How long an attempt waits for room in an interpreter before its pool starts another. Quick attempts take turns.
pub const POOL_GROWTH_DELAY: Duration = Duration::from_millis(50);
/// How long a claimed attempt waits for a slot before its worker gives it back to the queue.
pub const LONGEST_WAIT_FOR_SLOT: Duration = Duration::from_millis(100);
/// How often a worker checks that its attempts' claims stand, and so how soon an attempt learns of a cancel.
pub const CLAIM_CHECK: Duration = Duration::from_millis(200);
// Work that was claimed ahead must neither grow a pool nor be given back in the normal course. Nothing checks that a
// waiting attempt is still wanted, so it must not wait for longer than a running one goes unchecked.
const _: () = assert!(ascending(&[WORK_PER_CLAIM, POOL_GROWTH_DELAY, LONGEST_WAIT_FOR_SLOT, CLAIM_CHECK]));

/// How long an eager pass goes on before its outcome or its start is committed without it. This outlasts a
/// garbage collector's pause, since a run that leaves its worker has to be replayed elsewhere.
pub const LONGEST_EAGER_PASS: Duration = Duration::from_millis(75);
/// How long a pass goes on before other runs move to another thread, and no longer wait for it.
pub const SLOW_PASS: Duration = Duration::from_millis(150);
/// How long the HTTP API waits for a worker to store the runs that it was offered, before it stores them itself.
pub const LONGEST_OFFER: Duration = Duration::from_millis(250);
// A worker that gives up waiting for a pass still has time to store the run without it.
const _: () = assert!(ascending(&[SLOW_PASS, LONGEST_OFFER]));
/// How long a pass in an interpreter goes on before it counts as looping. Only a few may loop at once.
pub const LOOPING_PASS: Duration = Duration::from_secs(1);
/// How long a pass goes on, or an interpreter stays silent, before operators are told which run is to blame.
pub const WORTH_REPORTING: Duration = Duration::from_secs(2);
// Each response to a slow pass costs more than the one before, so the cheap ones are tried first.
const _: () = assert!(ascending(&[LONGEST_EAGER_PASS, SLOW_PASS, LOOPING_PASS, WORTH_REPORTING]));

/// How often an interpreter with attempts is pinged. It counts as blocked if it takes as long to answer.
pub const INTERPRETER_PING: Duration = Duration::from_millis(500);
/// How long an interpreter with no attempts may stay silent before it is killed.
pub const LONGEST_IDLE_SILENCE: Duration = Duration::from_secs(10);
/// How long an interpreter may stay silent before the attempts that it holds up no longer count as healthy.
pub const LONGEST_BUSY_SILENCE: Duration = Duration::from_secs(30);
// Operators hear of a silent interpreter before it is killed, and one with attempts to lose is killed last.
const _: () = assert!(ascending(&[INTERPRETER_PING, WORTH_REPORTING, LONGEST_IDLE_SILENCE, LONGEST_BUSY_SILENCE]));

/// How long an attempt has to stop when it is told to, before its command is killed or its interpreter is given up.
pub const STOP_GRACE: Duration = Duration::from_secs(3);
/// How long after that a keeper leaves a command to its worker, before it kills the command itself.
pub const KEEPER_DELAY: Duration = Duration::from_millis(500);
/// How long a worker that is ending waits for its attempts to stop.
pub const SHUTDOWN_WAIT: Duration = Duration::from_secs(4);
// A worker gives up its session only after its commands are dead, or another worker could begin their steps too soon.
const _: () = assert!(ascending(&[STOP_GRACE.saturating_add(KEEPER_DELAY), SHUTDOWN_WAIT]));

/// How long an app has to start, unless `--start-timeout` says otherwise. Imports can be very slow on a busy host.
pub const START_TIMEOUT: Duration = Duration::from_secs(300);
