//! What becomes of a message, for each thing that can happen to it. The awkward ones are staged with SQL.

use durable_tests::{Kind, World, on, until};
use serde_json::json;

use crate::{ONE_ACTIVITY, call, hold};

on!(all:
    message_whose_outcome_or_run_is_over_is_acked_unrun, held_execution_gives_the_resume_back_until_released,
    held_attempt_gives_the_second_message_back, early_resume_is_queued_again_with_no_failure,
    locked_table_leaves_the_resume_in_the_queue, finished_attempt_retries_its_commit,
    unknown_workflow_fails_after_its_grace, newer_format_is_left_alone,
    run_that_gets_a_newer_format_under_an_attempt_is_not_written, stale_token_acks_and_gives_back_nothing,
    worker_whose_session_is_reaped_writes_nothing, row_that_cannot_be_written_sinks_no_other,
);
on!(postgres: message_given_back_too_often_stalls_its_run);
on!(sqlite: unreadable_body_fails_its_run, panic_in_a_workflow_fails_its_run);

/// Copies the one message in a queue, under another id and perhaps another session.
fn duplicate(world: &World, queue: &str, session: i64) {
    let columns = "run_key, step, queue_name, lane, name, due_at, format, body";
    world.sql().run(&format!(
        "INSERT INTO durable_queue (id, session_id, token, {columns}) \
         SELECT 1, {session}, {session}, {columns} FROM durable_queue WHERE queue_name = '{queue}'"
    ));
}

/// Waits until the message has gone back with a later due time twice, which shows that it was not acked.
fn is_given_back(world: &World, which: &str) {
    let due = || world.sql().number(&format!("SELECT due_at FROM durable_queue WHERE {which}"));
    for _ in 0..2 {
        let before = due();
        until("it is given back", || due() >= before + 500);
    }
}

/// Leaves a run with its activity scheduled, and no worker running.
fn scheduled(world: &World, id: &str, script: serde_json::Value) {
    let mut journal = world.worker(&["--role=journal"]);
    world.start(id, script);
    world.catches_up(id);
    journal.stop();
}

fn message_whose_outcome_or_run_is_over_is_acked_unrun(world: &World) {
    scheduled(world, "run", json!({"seq": [call("job"), {"receive": "a"}]}));
    world.sql().run("CREATE TABLE saved AS SELECT * FROM durable_queue");
    let _worker = world.worker(&[]);
    let comes_again = || {
        let before = world.journal("run");
        world.sql().run("INSERT INTO durable_queue SELECT * FROM saved");
        world.has(0, "durable_queue");
        assert_eq!((world.journal("run"), &*world.started()), (before, "job"));
    };
    until("the outcome is in", || world.journal("run").ends_with("ActivityCompleted"));
    comes_again();
    world.durable(&["signal", "run", "a"]).ok();
    world.result("run");
    world.sql().run("UPDATE saved SET step = 2");
    comes_again();
}

fn held_execution_gives_the_resume_back_until_released(world: &World) {
    world.setup();
    world.start("run", call("job"));
    duplicate(world, "resume", 42);
    let _worker = world.worker(&[]);
    is_given_back(world, "id <> 1");
    assert_eq!(world.journal("run"), "ExecutionStarted");
    world.sql().run("DELETE FROM durable_queue WHERE id = 1");
    assert_eq!((world.result("run"), &*world.journal("run")), (json!("job"), ONE_ACTIVITY));
}

fn held_attempt_gives_the_second_message_back(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    duplicate(world, "activity", 0);
    is_given_back(world, "id = 1");
    world.open("job");
    world.all_complete(1);
    assert_eq!(world.started(), "job");
}

fn early_resume_is_queued_again_with_no_failure(world: &World) {
    world.setup();
    world.start("run", json!({"receive": "a"}));
    world.sql().run(r#"UPDATE durable_queue SET body = '{"resume":{"seq":2}}'"#);
    let _worker = world.worker(&[]);
    world.has(1, "durable_queue WHERE give_backs >= 2");
    assert_eq!(world.journal("run"), "ExecutionStarted");
    world.durable(&["signal", "run", "a", "1"]).ok();
    assert_eq!(world.result("run"), 1);
}

fn message_given_back_too_often_stalls_its_run(world: &World) {
    world.setup();
    world.start("run", call("job"));
    world.sql().run(r#"UPDATE durable_queue SET body = '{"resume":{"seq":9}}'"#);
    let _worker = world.worker(&["--max-give-backs=3"]);
    let cause = world.reaches("run", "stalled")["error"]["message"].to_string();
    assert!(cause.contains("given back 3 times, because its resume names event 9"), "{cause}");
    assert_eq!(world.count("durable_queue"), 0);
    world.durable(&["retry", "run"]).ok();
    assert_eq!(world.result("run"), "job");
}

/// Keeps every other connection from writing events, until it is dropped.
fn lock_events(world: &World) -> durable_tests::Connection {
    let mut blocker = world.connect();
    blocker.run(match world.kind {
        Kind::Sqlite => "BEGIN IMMEDIATE",
        Kind::Postgres => "BEGIN; LOCK TABLE durable_events IN EXCLUSIVE MODE",
        Kind::Mysql | Kind::Mariadb => "SET lock_wait_timeout = 1; LOCK TABLES durable_events READ",
    });
    blocker
}

fn locked_table_leaves_the_resume_in_the_queue(world: &World) {
    let worker = world.worker(&["--lease=3s"]);
    world.durable(&["start", "script", &call("job").to_string(), "--id=run", "--delay=1h"]).ok();
    let mut blocker = lock_events(world);
    let now = "UPDATE durable_queue SET due_at = 0";
    match world.kind {
        Kind::Sqlite => blocker.run(&format!("{now}; COMMIT; BEGIN IMMEDIATE")),
        _ => world.sql().run(now),
    };
    worker.logs("will try again");
    assert_eq!(
        (world.count("durable_queue WHERE give_backs = 0"), world.count("durable_runs WHERE status = 'running'")),
        (1, 1)
    );
    drop(blocker);
    assert_eq!((world.result("run"), &*world.journal("run")), (json!("job"), ONE_ACTIVITY));
}

fn finished_attempt_retries_its_commit(world: &World) {
    let worker = world.worker(&[]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let blocker = lock_events(world);
    world.open("job");
    worker.logs("cannot commit");
    drop(blocker);
    assert_eq!((world.result("run"), &*world.started()), (json!("job"), "job"));
}

fn unreadable_body_fails_its_run(world: &World) {
    scheduled(world, "activity", call("job"));
    scheduled(world, "timer", json!({"sleep": crate::HOUR_MS}));
    world.start("resume", call("job"));
    world.sql().run("UPDATE durable_queue SET body = '{not json', due_at = 0");
    world.start("sound", call("sound"));
    let _worker = world.worker(&[]);
    for queue in ["activity", "timer", "resume"] {
        let error = world.reaches(queue, "failed")["error"].to_string();
        assert!(error.contains(&format!("a message in the {queue} queue cannot be read")), "{error}");
        assert!(world.journal(queue).ends_with("ExecutionFailed"));
    }
    assert_eq!((world.result("sound"), world.count("durable_queue")), (json!("sound"), 0));
}

fn panic_in_a_workflow_fails_its_run(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [call("job"), "panic"]}));
    world.durable(&["result", "run"]).fails(1, "panic: a bug in the workflow");
    assert_eq!(world.count("durable_queue"), 0);
    world.start("next", call("next"));
    assert_eq!(world.result("next"), "next");
}

fn unknown_workflow_fails_after_its_grace(world: &World) {
    let mut patient = world.worker(&["--unknown-type-grace=1h"]);
    world.durable(&["start", "nobody", "--id=run"]).ok();
    is_given_back(world, "step = 0");
    patient.stop();
    let _worker = world.worker(&[]);
    world.durable(&["result", "run"]).fails(1, r#"no worker has ever registered the workflow "nobody""#);
    assert_eq!((&*world.journal("run"), world.count("durable_queue")), ("ExecutionStarted ExecutionFailed", 0));
}

fn newer_format_is_left_alone(world: &World) {
    world.setup();
    world.start("newer", call("newer"));
    world
        .sql()
        .run("UPDATE durable_queue SET format = format + 1, body = '?'; UPDATE durable_runs SET format = format + 1");
    let _worker = world.worker(&[]);
    world.start("run", call("job"));
    assert_eq!((world.result("run"), &*world.journal("newer")), (json!("job"), "ExecutionStarted"));
    world.durable(&["cancel", "newer"]).fails(78, "later release");
}

fn run_that_gets_a_newer_format_under_an_attempt_is_not_written(world: &World) {
    let mut worker = world.worker(&[]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    world.sql().run("UPDATE durable_runs SET format = format + 1");
    world.open("job");
    world.mark("end", "job", 1);
    worker.stop();
    assert_eq!(world.journal("run"), "ExecutionStarted ActivityScheduled");
    assert_eq!(world.count("durable_queue WHERE queue_name = 'activity' AND token = 0"), 1);
}

fn stale_token_acks_and_gives_back_nothing(world: &World) {
    for (id, job) in [("ack", json!({})), ("give-back", json!({"timeout_ms": 1000}))] {
        let mut job = job;
        (job["label"], job["holds"]) = (json!(id), json!(true));
        let mut worker = world.worker(&[]);
        world.start(id, json!({"call": job}));
        world.mark("start", id, 1);
        // With the run locked the completion waits, and meets the new token before the worker's own check of claims
        // does.
        let mut other = world.connect();
        other.run(if world.kind == Kind::Sqlite {
            "BEGIN IMMEDIATE"
        } else {
            "BEGIN; SELECT id FROM durable_runs FOR UPDATE"
        });
        if id == "ack" {
            world.open(id);
        }
        world.mark(if id == "ack" { "end" } else { "stopped" }, id, 1);
        other.run("UPDATE durable_queue SET session_id = 42, token = 42; COMMIT");
        worker.stop();
        assert_eq!(world.journal(id), "ExecutionStarted ActivityScheduled");
        assert_eq!(world.count("durable_queue WHERE token <> 42 OR failures > 0"), 0);
    }
    assert_eq!(world.count("durable_queue"), 2);
}

fn worker_whose_session_is_reaped_writes_nothing(world: &World) {
    let worker = world.worker(&[]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let mut reaper = world.connect();
    reaper.run("BEGIN; DELETE FROM durable_workers");
    world.open("job");
    world.mark("end", "job", 1);
    reaper.run("COMMIT");
    worker.logs("the session has ended");
    // The outcome that counts is that of a second attempt, under its next session.
    world.result("run");
    assert_eq!((&*world.started(), &world.show("run")["events"][2]["interruptions"]), ("job job", &json!(1)));
}

fn row_that_cannot_be_written_sinks_no_other(world: &World) {
    world.setup();
    ["a", "bad", "z"].into_iter().for_each(|id| world.start(id, call(id)));
    // The event that the pass is about to append is there already, so its insert fails.
    world.sql().run(
        "INSERT INTO durable_events (run_key, seq, type, recorded_at, body) SELECT run_key, 2, 'x', 0, '{}' FROM durable_runs WHERE id = 'bad'",
    );
    let _worker = world.worker(&["--max-give-backs=2"]);
    assert_eq!((world.result("a"), world.result("z")), (json!("a"), json!("z")));
    assert!(world.reaches("bad", "stalled")["error"]["message"].to_string().contains("its commit failed"));
}
