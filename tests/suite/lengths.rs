//! Runs whose journals near their limit. Earlier events are stood in for by moving where the run began.

use durable_tests::{World, on};
use serde_json::json;

on!(sqlite: a_run_at_a_million_events_stalls_and_can_still_be_read_and_ended, a_run_that_passes_fifty_thousand_events_is_warned_of_once);

fn a_run_at_a_million_events_stalls_and_can_still_be_read_and_ended(world: &World) {
    world.setup();
    world.start("run", json!({"receive": "a"}));
    world.sql().run("UPDATE durable_runs SET began_seq = -999998");
    let _worker = world.worker(&[]);
    let cause = world.reaches("run", "stalled")["error"].clone();
    assert!(cause["kind"] == "limit" && cause["message"].as_str().unwrap().contains("1000000 events"), "{cause}");
    world.durable(&["signal", "run", "a"]).fails(2, "has reached the limit of 1000000 events");
    world.durable(&["terminate", "run"]).ok();
    assert_eq!(world.journal("run"), "ExecutionStarted ExecutionTerminated");
}

fn a_run_that_passes_fifty_thousand_events_is_warned_of_once(world: &World) {
    let worker = world.worker(&["--role=journal", "--hang-timeout=90s"]);
    world.durable(&["start", "sample.fanout", r#"{"width": 50001}"#, "--id=run"]).ok();
    for _ in 0..3 {
        world.catches_up("run");
        world.durable(&["signal", "run", "a"]).ok();
    }
    world.catches_up("run");
    worker.logs("over 50000 events");
    assert_eq!(worker.log().matches("over 50000 events").count(), 1);
}
