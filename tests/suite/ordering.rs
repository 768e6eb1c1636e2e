//! What fell due first wins, and a call that is sent twice takes effect once.

use std::time::Duration;

use durable_tests::{Kind, Link, Proxy, World, block_on, on, until};
use durable_worker::{Client, Pause};
use serde_json::json;

use crate::{HOUR_MS, hold, with_file};

on!(all: timeout_that_fell_due_with_no_worker_beats_what_comes_later, deadline_that_fell_due_beats_a_late_outcome);
on!(servers: calls_whose_replies_are_lost_take_effect_once, calls_that_overtake_their_own_commit_take_effect_once);
on!(postgres: tick_that_waited_is_dated_after_the_run_before_it);

/// Waits until every timer is due, by this host's clock, which the servers share.
fn all_due(world: &World) {
    let due = world.sql().number("SELECT MAX(due_at) FROM durable_queue WHERE queue_name = 'timer'");
    until("the timers are due", || jiff::Timestamp::now().as_millisecond() > due + 1);
}

fn timeout_that_fell_due_with_no_worker_beats_what_comes_later(world: &World) {
    let mut worker = with_file(world, "workflows.ask.steps = [{ signal = 'a', timeout = '1h' }]", &[]);
    ["late", "in-time"].into_iter().for_each(|id| drop(world.durable(&["start", "ask", "--id", id]).ok()));
    world.start("rust", json!({"timeout": [HOUR_MS, {"receive": "a"}]}));
    let waiting = json!({"receive": "a"}).to_string();
    world.durable(&["start", "script", &waiting, "--id=deadline", "--deadline=1h"]).ok();
    world.has(4, "durable_runs WHERE awaited_signals <> '[]'");
    worker.stop();
    world.durable(&["signal", "in-time", "a", "1"]).ok();
    // The hour passes. A run's row has a hint of when its first timer is due, where the tables have that column.
    world.sql().run("UPDATE durable_queue SET due_at = due_at - 3600001 WHERE queue_name = 'timer'");
    world.sql().attempt("UPDATE durable_runs SET first_timer_at = first_timer_at - 3600001").ok();
    all_due(world);
    ["late", "rust", "deadline"].into_iter().for_each(|id| drop(world.durable(&["signal", id, "a", "1"]).ok()));
    let _worker = world.worker(&[]);
    world.durable(&["result", "late"]).fails(1, "did not come within");
    world.durable(&["result", "deadline"]).fails(1, "passed its deadline");
    assert_eq!((world.result("in-time"), world.result("rust")), (json!(1), json!("late")));
    assert_eq!(world.sql().number("SELECT SUM(timers) FROM durable_tallies"), 0);
}

fn deadline_that_fell_due_beats_a_late_outcome(world: &World) {
    let (mut journal, _activity) = (world.worker(&["--role=journal"]), world.worker(&["--role=activity"]));
    world.start("raced", json!({"timeout": [4000, hold("raced")]}));
    world.start("due", json!({"try": {"call": {"label": "due", "holds": true, "deadline_ms": 4000}}}));
    let begun_ms = (world.mark("start", "", 2).at * 1000.0) as i64;
    let claimed_ms = world.sql().number("SELECT MIN(taken_at) FROM durable_queue WHERE queue_name = 'activity'");
    journal.stop();
    all_due(world);
    // A worker dates an outcome by the time of its claim plus how long the attempt ran, which leaves out how long the
    // claim took.
    std::thread::sleep(Duration::from_millis(begun_ms.abs_diff(claimed_ms) + 1));
    ["raced", "due"].into_iter().for_each(|label| world.open(label));
    world.has(0, "durable_queue WHERE queue_name = 'activity'");
    let _journal = world.worker(&["--role=journal"]);
    assert_eq!((world.result("raced"), world.result("due")), (json!("late"), json!("timeout")));
}

fn calls_whose_replies_are_lost_take_effect_once(world: &World) {
    let mut worker = world.worker(&[]);
    for id in ["a", "b", "c"] {
        world.start(id, json!({"call": {"does": "fatal"}}));
        world.reaches(id, "failed");
    }
    worker.stop();
    let proxy = Proxy::to(&world.url);
    let client = block_on(Client::connect(&proxy.url)).unwrap();
    // From the second call on, each is committed, loses its reply, and is sent again.
    proxy.set(Link::LosesCommitReplies(2));
    assert!(block_on(client.pause(&Pause::Activity("first".into()))).unwrap());
    block_on(client.run::<()>("a").retry()).unwrap();
    block_on(client.run::<()>("b").retry_from_start()).unwrap();
    block_on(client.run::<()>("c").retry_now()).unwrap();
    assert!(block_on(client.pause(&Pause::Everything)).unwrap());
    // The pause that was sent again rolled back, so it takes one more commit for the next reply to be lost.
    assert!(block_on(client.resume(&Pause::Activity("first".into()))).unwrap());
    assert!(block_on(client.resume(&Pause::Everything)).unwrap());
    assert!(proxy.lost_replies() >= 5);
    assert_eq!(world.count("durable_events WHERE type = 'ExecutionRetried'"), 3);
}

fn calls_that_overtake_their_own_commit_take_effect_once(world: &World) {
    let mut worker = world.worker(&[]);
    world.start("run", json!({"call": {"does": "fatal"}}));
    world.reaches("run", "failed");
    worker.stop();
    let proxy = Proxy::to(&world.url);
    let client = block_on(Client::connect(&proxy.url)).unwrap();
    let late = |call: &dyn Fn() -> bool| {
        proxy.set(Link::LateCommit(Duration::from_millis(200)));
        assert!(call());
        assert_eq!(proxy.link(), Link::Sound);
    };
    let run = client.run::<()>("run");
    late(&|| block_on(client.pause(&Pause::Everything)).unwrap());
    late(&|| block_on(client.resume(&Pause::Everything)).unwrap());
    late(&|| block_on(run.retry()).map(|()| true).unwrap());
    assert_eq!(world.count("durable_notices WHERE kind = 'paused everything'"), 0);
    assert_eq!(world.count("durable_events WHERE type = 'ExecutionRetried'"), 1);
}

fn tick_that_waited_is_dated_after_the_run_before_it(world: &World) {
    assert_eq!(world.kind, Kind::Postgres);
    let file = "schedules.beat = { start = 'script', input.call = { label = 'job', holds = true }, every = '300ms' }";
    let _worker = with_file(world, file, &[]);
    world.mark("start", "job", 1);
    // The next tick's transaction begins, and waits here while the first run ends.
    let mut blocker = world.connect();
    blocker.run("BEGIN; LOCK TABLE durable_schedules IN EXCLUSIVE MODE");
    world.has(1, "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'");
    world.open("job");
    world.has(1, "durable_runs WHERE status = 'completed'");
    drop(blocker);
    until("the next run has begun", || world.count("durable_runs") > 1);
    assert_eq!(
        world.count("durable_runs a, durable_runs b WHERE a.run_key < b.run_key AND b.created_at < a.updated_at"),
        0
    );
}
