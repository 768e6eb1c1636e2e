//! Cancel, terminate, deadlines and delayed starts.

use durable_tests::{World, on};
use serde_json::json;

use crate::{call, hold};

on!(all:
    cancel_stops_the_attempt_and_undoes_in_reverse, terminate_runs_no_code, delayed_run_begins_late_or_when_cancelled,
);
on!(dialects: deadline_compensates_and_fails_the_run);
on!(sqlite: cancel_waits_for_a_shield);

fn cancel_stops_the_attempt_and_undoes_in_reverse(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"saga": [[call("reserve"), {"label": "release"}], [hold("charge"), {"label": "refund", "holds": true}]]}));
    world.mark("start", "charge", 1);
    world.durable(&["cancel", "run"]).ok();
    world.mark("stopped", "charge", 1);
    world.mark("start", "refund", 1);
    world.durable(&["cancel", "run"]).ok();
    world.open("refund");
    world.reaches("run", "cancelled");
    assert_eq!(world.started(), "reserve charge refund release");
    assert_eq!(world.journal("run").matches("CancelRequested").count(), 1);
    world.durable(&["result", "run"]).fails(1, "cancelled");
}

fn cancel_waits_for_a_shield(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [{"shield": hold("capture")}, {"try": {"receive": "a"}}, call("after")]}));
    world.mark("start", "capture", 1);
    world.durable(&["cancel", "run"]).ok();
    world.catches_up("run");
    world.open("capture");
    assert_eq!(world.result("run"), json!(["capture", "cancelled", "after"]));
}

fn terminate_runs_no_code(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"saga": [[hold("charge"), {"label": "refund"}]]}));
    world.mark("start", "charge", 1);
    world.durable(&["terminate", "run", "--reason", "a mistake"]).ok();
    world.durable(&["result", "run"]).fails(1, "terminated: a mistake");
    world.mark("stopped", "charge", 1);
    assert_eq!(
        (&*world.journal("run"), world.count("durable_queue")),
        ("ExecutionStarted ActivityScheduled ExecutionTerminated", 0)
    );
}

fn deadline_compensates_and_fails_the_run(world: &World) {
    let _worker = world.worker(&[]);
    let script = json!({"saga": [[{"receive": "a"}, {"label": "undo"}]]}).to_string();
    world
        .durable(&["start", "script", &script, "--id=run", "--deadline=200ms", "--wait"])
        .fails(1, "passed its deadline of 200ms");
    assert_eq!((&world.show("run")["status"], &*world.started()), (&json!("failed"), "undo"));
}

fn delayed_run_begins_late_or_when_cancelled(world: &World) {
    let (_worker, asked) = (world.worker(&[]), durable_tests::Mark::now());
    world.durable(&["start", "script", &call("soon").to_string(), "--delay=500ms", "--wait"]).ok();
    assert!(world.mark("start", "soon", 1).at - asked >= 0.5);
    world.durable(&["start", "script", &call("never").to_string(), "--delay=1h", "--id=run"]).ok();
    world.durable(&["cancel", "run"]).ok();
    world.reaches("run", "cancelled");
    assert_eq!(world.started(), "soon");
}
