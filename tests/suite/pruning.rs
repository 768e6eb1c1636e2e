//! Deleting runs that have ended.

use durable_tests::{World, on};
use serde_json::json;

use crate::{call, hold};

on!(all: only_old_runs_that_nobody_needs_are_deleted, workers_prune_beside_their_work);
on!(sqlite: a_long_journal_goes_in_pieces, a_parent_that_began_afresh_lets_its_earlier_children_go);

fn ids(world: &World) -> String {
    world.sql().run("SELECT id FROM durable_runs ORDER BY id").join(" ")
}

fn child(id: &str, runs: serde_json::Value) -> serde_json::Value {
    json!({"child": {"id": id, "runs": runs}})
}

fn only_old_runs_that_nobody_needs_are_deleted(world: &World) {
    let _worker = world.worker(&[]);
    world.start("done", child("done.child", child("done.grandchild", call("job"))));
    world.start("failed", json!("fail"));
    world.start("live", json!({"seq": [child("live.child", child("live.grandchild", call("job"))), {"receive": "a"}]}));
    world.start("stalled", json!({"call": {"label": "x", "does": "fail_until_open", "attempts": 1, "stalls": true}}));
    world.start(
        "left",
        json!({"timeout": [0, {"child": {"id": "left.child", "policy": "abandon", "runs": hold("orphan")}}]}),
    );
    world.has(7, "durable_runs WHERE status IN ('completed', 'failed')");
    world.reaches("stalled", "stalled");
    let prune = |args: &[&str]| world.durable(&[&["prune"], args].concat()).ok();

    assert_eq!(prune(&["--older-than=1h"]), "0 run(s) deleted");
    assert_eq!(
        (&*prune(&["--older-than=0", "--dry-run"]), world.count("durable_runs")),
        ("5 run(s) would be deleted", 10)
    );
    // A parent that ended later than the cutoff could still be retried.
    world.sql().run("UPDATE durable_runs SET updated_at = updated_at + 3600000 WHERE id = 'done'");
    assert_eq!(prune(&["--older-than=0"]), "2 run(s) deleted");
    world.sql().run("UPDATE durable_runs SET updated_at = updated_at - 3600000 WHERE id = 'done'");
    assert_eq!(prune(&["--older-than=0"]), "3 run(s) deleted");
    assert_eq!(ids(world), "left.child live live.child live.grandchild stalled");
    assert_eq!(world.count("durable_events"), world.sql().number("SELECT SUM(last_seq) FROM durable_runs"));
    let counts = world.durable(&["status", "--json"]).json()["runs"].clone();
    assert_eq!(json!([counts["running"], counts["completed"], counts["failed"]]), json!([2, 2, 0]));

    world.open("orphan");
    world.durable(&["signal", "live", "a"]).ok();
    assert_eq!([world.result("left.child"), world.result("live")], [json!("orphan"), json!(["job", null])]);
    world.has(0, "durable_queue");
    world.durable(&["verify"]).ok();
}

fn workers_prune_beside_their_work(world: &World) {
    let mut keeping = world.supervisor(&[]);
    world.write("batch", format!("{}\n", json!({"child": {"runs": call("job")}})).repeat(150));
    world.durable(&["start", "script", "--batch=batch"]).ok();
    world.all_complete(300);
    keeping.stop();
    let _pruning = world.supervisor(&["--journal=2", "--prune-older-than=1s"]);
    world.start("live", json!({"receive": "a"}));
    world.durable(&["start", "script", "--batch=batch"]).ok();
    world.has(1, "durable_runs");
    world.has(1, "durable_events");
    assert_eq!((&*ids(world), world.marks("end", "job").len()), ("live", 300));
    assert_eq!(world.durable(&["status", "--json"]).json()["runs"]["completed"], 0);
}

fn a_long_journal_goes_in_pieces(world: &World) {
    let mut worker = world.worker(&[]);
    world.durable(&["start", "sample.fanout", r#"{"width": 1500}"#, "--id=run", "--wait"]).ok();
    worker.stop();
    // This stands in for a crash after the first piece.
    world.sql().run(
        "CREATE TRIGGER crash BEFORE DELETE ON durable_events WHEN OLD.seq = 1 BEGIN SELECT RAISE(ABORT, 'crash'); END",
    );
    world.durable(&["prune", "--older-than=0"]).fails(1, "crash");
    assert!((1..3002).contains(&world.count("durable_events")));
    world.durable(&["show", "run"]).fails(1, "no run has the id");
    world.sql().run("DROP TRIGGER crash");
    world.durable(&["prune", "--older-than=0"]).ok();
    assert_eq!([world.count("durable_events"), world.count("durable_remnants")], [0, 0]);
}

fn a_parent_that_began_afresh_lets_its_earlier_children_go(world: &World) {
    let _worker = world.worker(&[]);
    world.start("parent", json!({"seq": [{"child": {"runs": call("job")}}, {"receive": "a"}]}));
    let waiting = "durable_runs WHERE status = 'running' AND resume_id = 0 AND awaited_signals <> '[]'";
    world.has(1, waiting);
    world.durable(&["terminate", "parent"]).ok();
    world.durable(&["retry", "parent", "--from-start"]).ok();
    world.has(2, "durable_events WHERE type = 'ChildCompleted'");
    let earlier = world.show("parent")["events"][1]["id"].as_str().unwrap().to_owned();
    assert_eq!(world.durable(&["prune", "--older-than=0"]).ok(), "1 run(s) deleted");
    assert!(!ids(world).contains(&earlier));
}
