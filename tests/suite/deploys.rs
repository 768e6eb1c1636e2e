//! Determinism, and code that changes under live runs.

use durable_tests::{Finished, Process, World, binary, on};
use serde_json::json;

use crate::call;

on!(all: reordered_steps_stall_the_run_until_a_rollback, old_workers_leave_new_types_alone);
on!(postgres: rollback_leaves_the_cause_of_a_stalled_step);
on!(sqlite:
    version_marker_keeps_old_runs_on_the_old_branch, run_that_begins_afresh_on_old_code_stays_on_the_old_branch,
    recorded_values_replay_and_logs_do_not, waiting_outside_the_context_stalls_the_run,
);

fn new_worker(world: &World) -> Process {
    world.serving(world.worker_command(&["--build=new"]).env("FIXTURE_NEW", "1"))
}

fn reordered_steps_stall_the_run_until_a_rollback(world: &World) {
    let mut old = world.worker(&[]);
    let (job, timer) = (call("job"), json!({"sleep": 0}));
    world.start("run", json!({"seq": [{"deploy": [{"seq": [job, timer]}, {"seq": [timer, job]}]}, {"receive": "a"}]}));
    world.has(1, "durable_events WHERE type = 'TimerCompleted'");
    world.catches_up("run");
    old.stop();

    let both_sides = r#"step 1 is the activity "job" in the journal, but the code asks for a timer"#;
    assert!(
        Finished::of(&mut world.command(binary("fixture"), &["replay"])).ok().starts_with("1 run(s) replay, 0 do not")
    );
    let gate = Finished::of(world.command(binary("fixture"), &["replay"]).env("FIXTURE_NEW", "1"));
    gate.fails(1, "would stall");
    assert!(gate.stdout.contains(both_sides) && world.show("run")["status"] == "running");

    let new = new_worker(world);
    world.durable(&["signal", "run", "a", "1"]).ok();
    assert!(world.reaches("run", "stalled")["error"]["message"].as_str().unwrap().contains(both_sides));
    let _rolled_back = world.worker(&[]);
    assert_eq!(world.result("run"), json!([["job", null], 1]));
    assert_eq!(new.log().matches("the run is stalled").count(), 1);
}

fn rollback_leaves_the_cause_of_a_stalled_step(world: &World) {
    let mut old = world.worker(&[]);
    let job = json!({"call": {"label": "job", "does": "fail_until_open", "attempts": 1, "stalls": true}});
    world.start("run", json!({"all": [{"deploy": [job, {"sleep": 0}]}, {"receive": "a"}]}));
    let cause = world.reaches("run", "stalled")["error"].clone();
    old.stop();
    let mut new = new_worker(world);
    world.durable(&["signal", "run", "a", "1"]).ok();
    new.logs("diverged");
    new.stop();
    let _rolled_back = world.worker(&[]);
    world.catches_up("run");
    assert_eq!(world.show("run")["error"], cause);
    world.open("job");
    world.durable(&["retry", "run"]).ok();
    assert_eq!(world.result("run"), json!(["job", 1]));
}

fn version_marker_keeps_old_runs_on_the_old_branch(world: &World) {
    let guarded = json!({"guarded": [call("old"), {"sleep": 0}]});
    let script = json!({"seq": [guarded, {"receive": "a"}, guarded]});
    let mut old = world.worker(&[]);
    world.start("before", script.clone());
    world.catches_up("before");
    old.stop();
    let _new = new_worker(world);
    world.start("after", script);
    world.catches_up("after");
    assert_eq!(
        world.durable(&["list", "--workflow=script", "--without-change=change", "--json"]).json()["id"],
        "before"
    );
    ["before", "after"].into_iter().for_each(|id| drop(world.durable(&["signal", id, "a"]).ok()));
    assert_eq!(
        (world.result("before"), world.result("after")),
        (json!(["old", null, "old"]), json!([null, null, null]))
    );
}

fn run_that_begins_afresh_on_old_code_stays_on_the_old_branch(world: &World) {
    let begin_afresh = |steps_so_far| {
        world.durable(&["terminate", "run"]).ok();
        world.durable(&["retry", "run", "--from-start"]).ok();
        world.has(steps_so_far, "durable_events WHERE type IN ('TimerCompleted', 'ActivityCompleted')");
        world.catches_up("run");
    };
    let mut new = new_worker(world);
    world.start("run", json!({"seq": [{"guarded": [call("old"), {"sleep": 0}]}, {"receive": "a"}]}));
    world.has(1, "durable_events WHERE type = 'TimerCompleted'");
    begin_afresh(2);
    assert!(
        Finished::of(world.command(binary("fixture"), &["replay"]).env("FIXTURE_NEW", "1")).ok().starts_with("1 run")
    );
    new.stop();
    let mut rolled_back = world.worker(&[]);
    begin_afresh(3);
    rolled_back.stop();
    let _new = new_worker(world);
    world.durable(&["signal", "run", "a"]).ok();
    assert_eq!(world.result("run"), json!(["old", null]));
}

fn old_workers_leave_new_types_alone(world: &World) {
    new_worker(world).stop();
    let _old = world.worker(&[]);
    world.durable(&["start", "new_script", &call("job").to_string(), "--id=workflow"]).ok();
    world.start("activity", json!({"call": {"label": "new", "activity": "new_job"}}));
    world.start("plain", call("plain"));
    world.result("plain");
    world.catches_up("activity");
    let status = world.durable(&["status"]).ok();
    assert!(
        status.contains("serves the workflow new_script") && status.contains("serves the activity new_job"),
        "{status}"
    );
    let _new = new_worker(world);
    world.all_complete(3);
    let workers = world.durable(&["status", "--json"]).json()["workers"].clone();
    assert!(workers.as_array().unwrap().iter().any(|worker| worker["build"] == "new"), "{workers}");
}

fn recorded_values_replay_and_logs_do_not(world: &World) {
    let mut first = world.worker(&[]);
    world.start("run", json!({"seq": [{"log": "once"}, "record", {"call": {"does": "return_null"}}, {"receive": "a"}, {"log": "later"}]}));
    world.has(2, "durable_events WHERE type = 'ActivityCompleted'");
    world.catches_up("run");
    first.kill_all();
    let second = new_worker(world);
    world.durable(&["signal", "run", "a"]).ok();
    let (values, starts) = (&world.result("run")[1], world.marks("start", ""));
    assert_eq!((values.to_string(), starts.len()), (starts[0].label.clone(), 2));
    assert_eq!((&values["pid"], &values["nothing"]), (&json!(first.pid()), &json!(null)));
    assert!(first.log().contains("once") && second.log().contains("later") && !second.log().contains("once"));
}

fn waiting_outside_the_context_stalls_the_run(world: &World) {
    let _worker = world.worker(&[]);
    for (mistake, words) in
        [("tokio_sleep", "used tokio"), ("await_foreign", "awaits something that its context did not give it")]
    {
        world.start(mistake, json!(mistake));
        assert!(world.reaches(mistake, "stalled")["error"]["message"].to_string().contains(words));
    }
}
