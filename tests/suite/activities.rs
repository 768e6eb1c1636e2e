//! Attempts: retries, timeouts, checkpoints and the ways to fail.

use durable_tests::{World, on};
use serde_json::{Value, json};

use crate::{HOUR_MS, ONE_ACTIVITY, call, hold};

on!(all:
    attempts_claimed_ahead_neither_exceed_the_slots_nor_stay_hoarded,
    attempts_back_off_under_one_key_and_leave_no_events,
    checkpoint_survives_a_kill, at_most_once_attempt_fails_as_interrupted,
    attempt_whose_claim_is_taken_away_is_told_and_stopped,
);
on!(dialects: attempt_that_outlasts_many_leases_starts_once);
on!(sqlite:
    failures_reach_the_workflow_by_kind, error_names_its_own_delay, silent_attempt_times_out_and_a_beating_one_does_not,
    blocking_attempts_are_told_and_never_overlap, thousandth_attempt_waits_the_cap,
    concurrency_bounds_what_a_worker_claims,
);
on!(postgres: trace_context_reaches_every_attempt);

fn outcome(world: &World, id: &str, script: Value) -> Value {
    world.start(id, json!({"try": script}));
    world.result(id)
}

fn attempts_back_off_under_one_key_and_leave_no_events(world: &World) {
    let worker = world.worker(&[]);
    let job = json!({"call": {"label": "job", "fails": 2, "backoff_ms": 100, "max_backoff_ms": 1000}});
    assert_eq!((outcome(world, "run", job), &*world.journal("run")), (json!("job"), ONE_ACTIVITY));
    let starts = world.marks("start", "job");
    assert_eq!(
        starts.iter().map(|mark| (mark.attempt, &mark.key)).collect::<Vec<_>>(),
        [1, 2, 3].map(|n| (n, &starts[0].key))
    );
    assert!(starts[1].at - starts[0].at >= 0.1 && starts[2].at - starts[1].at >= 0.2);
    worker.logs(&format!(r#"worker{{role="all" pid={}}}:attempt{{run="run" activity="job" attempt=2}}"#, worker.pid()));
}

fn failures_reach_the_workflow_by_kind(world: &World) {
    let _worker = world.worker(&[]);
    for (label, mut job, expected, starts) in [
        ("exhausted", json!({"fails": 9, "attempts": 2}), json!("error"), 2),
        ("fatal", json!({"does": "fatal"}), json!("error"), 1),
        ("typed", json!({"does": "decline"}), json!(51), 1),
        ("panic", json!({"does": "panic_once"}), json!("panic"), 2),
        ("null", json!({"does": "return_null"}), Value::Null, 1),
        ("slow", json!({"holds": true, "timeout_ms": 50, "attempts": 2}), json!("timeout"), 2),
        ("deadline", json!({"fails": 9, "backoff_ms": HOUR_MS, "deadline_ms": 2000}), json!("timeout"), 1),
    ] {
        job["label"] = json!(label);
        assert_eq!(
            (outcome(world, label, json!({"catch": job})), world.marks("start", label).len()),
            (expected, starts),
            "{label}"
        );
    }
    world.all_complete(7);
}

fn error_names_its_own_delay(world: &World) {
    let _worker = world.worker(&[]);
    assert_eq!(
        outcome(world, "run", json!({"call": {"label": "job", "does": {"ask_for_delay": 300}, "backoff_ms": HOUR_MS}})),
        "job"
    );
    assert!(world.mark("start", "job", 2).at - world.mark("start", "job", 1).at >= 0.3);
}

fn silent_attempt_times_out_and_a_beating_one_does_not(world: &World) {
    let _worker = world.worker(&[]);
    let job = json!({"label": "job", "holds": true, "heartbeat_ms": 1000, "does": "beat_from_second_attempt"});
    world.start("run", json!({"call": job}));
    world.mark("start", "job", 2);
    outcome(world, "meanwhile", json!({"sleep": 2000}));
    let waiting = &world.show("run")["waiting_on"][0];
    assert_eq!(
        (&waiting["attempt"], &waiting["last_error"]["message"]),
        (&json!(2), &json!("the attempt gave no heartbeat for 1s"))
    );
    world.open("job");
    assert_eq!((world.result("run"), &*world.started()), (json!("job"), "job job"));
}

fn checkpoint_survives_a_kill(world: &World) {
    let mut worker = world.worker(&[]);
    world.start("run", json!({"call": {"label": "job", "does": {"count_to": 4}}}));
    world.mark("half", "job", 1);
    worker.kill_all();
    let _worker = world.worker(&[]);
    assert_eq!(world.result("run"), "job");
    assert_eq!([1, 2, 3, 4].map(|count| world.marks(&format!("count {count}"), "job").len()), [1; 4]);
}

fn at_most_once_attempt_fails_as_interrupted(world: &World) {
    // With no supervisor to report the death, the step waits out this lease.
    let mut worker = world.worker(&["--lease=5s"]);
    assert_eq!(outcome(world, "sound", json!({"call": {"label": "sound", "at_most_once": true}})), "sound");
    world.start("run", json!({"try": {"call": {"label": "job", "holds": true, "at_most_once": true}}}));
    world.mark("start", "job", 1);
    worker.kill_all();
    let _worker = world.worker(&[]);
    assert_eq!((world.result("run"), &*world.started()), (json!("interrupted"), "sound job"));
}

fn blocking_attempts_are_told_and_never_overlap(world: &World) {
    let _worker = world.worker(&[]);
    world
        .start("run", json!({"call": {"label": "job", "activity": "blocking_job", "holds": true, "timeout_ms": 1000}}));
    assert!(world.mark("resume", "job", 1).at >= world.mark("stopped", "job", 1).at);
    world.open("job");
    assert_eq!(world.result("run"), "job");
}

fn attempt_whose_claim_is_taken_away_is_told_and_stopped(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    world.sql().run("UPDATE durable_queue SET session_id = 42, token = 42");
    world.mark("stopped", "job", 1);
    assert_eq!(world.journal("run"), "ExecutionStarted ActivityScheduled");
}

fn attempt_that_outlasts_many_leases_starts_once(world: &World) {
    let _workers = [(); 2].map(|()| world.worker(&["--lease=2s"]));
    assert_eq!(outcome(world, "run", json!({"call": {"label": "job", "takes_ms": 8000}})), "job");
    assert_eq!(world.started(), "job");
}

fn thousandth_attempt_waits_the_cap(world: &World) {
    let worker = world.worker(&[]);
    let job = json!({"label": "job", "fails": u32::MAX, "attempts": u32::MAX, "backoff_ms": HOUR_MS, "max_backoff_ms": 2 * HOUR_MS});
    world.start("run", json!({"call": job}));
    world.has(1, "durable_queue WHERE failures = 1");
    world.sql().run("UPDATE durable_queue SET failures = 999, due_at = 0");
    world.has(1, "durable_queue WHERE failures = 1000");
    worker.logs("attempt=1000}: the attempt failed, and the next is in 7200s");
    assert_eq!(world.journal("run"), "ExecutionStarted ActivityScheduled");
}

fn trace_context_reaches_every_attempt(world: &World) {
    let (worker, trace) = (world.worker(&[]), "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01");
    let job = json!({"call": {"does": "return_trace", "fails": 1}});
    let script = json!({"seq": [job, {"child": {"runs": job}}]}).to_string();
    assert_eq!(world.durable(&["start", "script", &script, "--trace", trace, "--wait"]).json(), json!([trace, trace]));
    assert_eq!(worker.log().matches(&format!(r#"attempt=2 traceparent="{trace}"}}: traced"#)).count(), 2);
}

fn concurrency_bounds_what_a_worker_claims(world: &World) {
    let _workers = [(); 2].map(|()| world.worker(&["--concurrency=2"]));
    world.start("run", json!({"all": vec![hold("job"); 7]}));
    world.mark("start", "job", 4);
    outcome(world, "meanwhile", json!({"sleep": 300}));
    assert_eq!((world.count("durable_queue WHERE token <> 0"), world.marks("start", "job").len()), (4, 4));
    world.open("job");
    world.all_complete(2);
}

fn attempts_claimed_ahead_neither_exceed_the_slots_nor_stay_hoarded(world: &World) {
    let mut journal = world.worker(&["--role=journal"]);
    let jobs = (0..340).map(|number| if number < 300 { call("quick") } else { hold("slow") });
    world.start("run", json!({"all": jobs.collect::<Vec<_>>()}));
    world.has(340, "durable_queue WHERE queue_name = 'activity'");
    journal.stop();
    world.sql().run("UPDATE durable_queue SET due_at = step");
    let _worker = world.worker(&["--concurrency=4"]);
    world.mark("start", "slow", 4);
    world.has(4, "durable_queue WHERE queue_name = 'activity' AND token <> 0");
    assert_eq!(world.marks("start", "slow").len(), 4);
    world.open("slow");
    world.all_complete(1);
    assert_eq!(world.marks("start", "").len(), 340);
}
