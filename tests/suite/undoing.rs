//! Undos are never skipped in silence, and never run for what did not happen.

use durable_tests::{Finished, World, binary, on, until};
use serde_json::json;

use crate::{HOUR_MS, call, hold, read, with_file};

on!(all: step_that_was_never_attempted_is_not_undone);
on!(dialects:
    run_that_kills_its_workers_stalls_with_its_undos_and_can_be_retried, run_that_the_engine_stops_calls_its_on_failure,
);
on!(sqlite:
    saga_that_loses_a_race_to_a_cancel_is_still_undone, dropped_saga_is_undone_through_a_kill_before_its_run_ends,
    panic_with_something_to_undo_stalls_until_the_next_deploy, terminated_run_shows_what_is_not_undone,
    step_that_a_retry_has_queued_again_counts_as_attempted, commands_that_cannot_start_spend_nothing,
);

const NOTING: &str = r#"
    activities.reserve.run = "echo reserve >> trail"
    activities.release.run = "echo release >> trail"
    activities.charge.run = "echo charge >> trail"
    activities.refund.run = "echo refund >> trail"
    activities.alert.run = "cat >> alerts; echo $DURABLE_RUN_ID >> alerted"
"#;

fn trail(world: &World) -> String {
    read(world, "trail").trim().replace('\n', " ")
}

fn saga_that_loses_a_race_to_a_cancel_is_still_undone(world: &World) {
    let _worker = world.worker(&[]);
    let saga = json!({"saga": [[call("reserve"), {"label": "release"}], [hold("charge"), {"label": "refund"}]]});
    world.start("run", json!({"race": [saga, {"receive": "a"}]}));
    world.mark("start", "charge", 1);
    world.durable(&["cancel", "run"]).ok();
    assert_eq!(world.reaches("run", "cancelled")["not_undone"], json!([]));
    assert_eq!(world.started(), "reserve charge refund release");
    world.durable(&["verify"]).ok();
}

fn dropped_saga_is_undone_through_a_kill_before_its_run_ends(world: &World) {
    let mut worker = world.worker(&[]);
    let saga = json!({"saga": [[call("reserve"), {"label": "release"}], [hold("charge"), {"label": "refund", "holds": true}]]});
    world.start("run", json!({"any": [saga, {"receive": "a"}]}));
    world.mark("start", "charge", 1);
    world.durable(&["signal", "run", "a", "7"]).ok();
    world.mark("start", "refund", 1);
    worker.kill_all();
    world.open("refund");
    let _worker = world.worker(&[]);
    assert_eq!((world.result("run"), &*world.started()), (json!(7), "reserve charge refund refund release"));
}

fn run_that_kills_its_workers_stalls_with_its_undos_and_can_be_retried(world: &World) {
    let mut supervisor = world.supervisor(&["--activity=1", "--max-deaths=2"]);
    let charge = json!({"call": {"label": "charge", "at_most_once": true}});
    world.start(
        "run",
        json!({"saga": [[charge, {"label": "refund"}], [{"deploy": ["kill_its_worker", "fail"]}, {"label": "undo"}]]}),
    );
    let run = world.reaches("run", "stalled");
    assert_eq!((&run["error"]["kind"], &run["not_undone"]), (&json!("deaths"), &json!(["job"])));
    assert!(world.durable(&["status"]).ok().contains("1 run is stalled"));
    supervisor.logs("what it has done is not undone");
    supervisor.stop();
    let _mended = world.serving(world.worker_command(&[]).env("FIXTURE_NEW", "1"));
    world.durable(&["retry", "run"]).ok();
    assert_eq!((&world.reaches("run", "failed")["not_undone"], &*world.started()), (&json!([]), "charge undo refund"));
}

fn run_that_the_engine_stops_calls_its_on_failure(world: &World) {
    let file = r#"
        workflows.order = { on_failure = "alert", steps = [{ activity = "charge", undo = "refund" }, { signal = "go", expect = 1 }] }
        workflows.plain = { on_failure = "alert", steps = [{ signal = "go" }] }
    "#;
    let mut worker = with_file(world, &[NOTING, file].concat(), &[]);
    ["order", "plain"].into_iter().for_each(|id| drop(world.durable(&["start", id, "42", "--id", id]).ok()));
    world.has(2, "durable_runs WHERE awaited_signals <> '[]'");
    worker.stop();
    ["order", "plain"].into_iter().for_each(|id| drop(world.durable(&["signal", id, "go", "2"]).ok()));
    world.sql().run("UPDATE durable_queue SET deaths = 10");
    let _worker = world.worker(&["--concurrency=1"]);
    assert_eq!(world.reaches("order", "stalled")["not_undone"], json!(["refund"]));
    world.reaches("plain", "failed");
    world.has(0, "durable_queue");
    assert!(["order\nplain\n", "plain\norder\n"].contains(&&*read(world, "alerted")));
    for alert in read(world, "alerts").lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        assert_eq!((&alert["input"], &alert["error"]["kind"]), (&json!(42), &json!("deaths")));
    }
    world.durable(&["verify"]).ok();
    world.durable(&["retry", "order"]).ok();
    world.durable(&["result", "order"]).fails(1, "unexpected");
    assert_eq!(trail(world), "charge refund");
}

fn panic_with_something_to_undo_stalls_until_the_next_deploy(world: &World) {
    let _worker = world.worker(&["--build=1"]);
    world.start("run", json!({"saga": [[call("charge"), {"label": "refund"}], [{"deploy": ["panic", call("ship")]}, {"label": "undo"}]]}));
    assert_eq!(world.reaches("run", "stalled")["error"]["kind"], "panic");
    let _mended = world.serving(world.worker_command(&["--build=2"]).env("FIXTURE_NEW", "1"));
    assert_eq!((world.result("run"), &*world.started()), (json!("done"), "charge ship"));
}

fn terminated_run_shows_what_is_not_undone(world: &World) {
    let file = r#"workflows.order.steps = [{ activity = "charge", undo = "refund" }, { signal = "go" }]"#;
    let _worker = with_file(world, &[NOTING, file].concat(), &[]);
    ["ended", "whole"].into_iter().for_each(|id| drop(world.durable(&["start", "order", "--id", id]).ok()));
    world.has(2, "durable_runs WHERE awaited_signals <> '[]'");
    world.durable(&["terminate", "ended"]).ok();
    world.durable(&["signal", "whole", "go"]).ok();
    assert!(world.durable(&["show", "ended"]).ok().contains("not undone  refund\n"));
    assert_eq!(world.reaches("whole", "completed")["not_undone"], json!([]));
}

fn step_that_was_never_attempted_is_not_undone(world: &World) {
    let file = r#"
        workflows.order.steps = [{ activity = "reserve", undo = "release" }, { activity = "charge", undo = "refund" }]
        limits.one.concurrency = 1
        activities.slow = { run = "echo slow >> trail; sleep 600", limit = "one" }
        workflows.many.steps = [{ each = "slow", over = "/input", undo = "release" }]
    "#;
    let _worker = with_file(world, &[NOTING, file].concat(), &[]);
    let cancelled = |id| {
        world.durable(&["cancel", id]).ok();
        assert_eq!(world.reaches(id, "cancelled")["not_undone"], json!([]));
        let noted = trail(world);
        world.write("trail", "");
        noted
    };
    world.durable(&["start", "order", "--id=delayed", "--delay=1h"]).ok();
    assert_eq!(cancelled("delayed"), "");

    world.durable(&["pause", "--activity=charge"]).ok();
    world.durable(&["start", "order", "--id=paused"]).ok();
    world.has(1, "durable_queue WHERE name = 'charge'");
    assert_eq!(cancelled("paused"), "reserve release");
    assert!(world.durable(&["show", "paused"]).ok().contains("charge was cancelled before any attempt"));

    world.durable(&["start", "many", "[1, 2, 3, 4]", "--id=each"]).ok();
    until("one item has begun", || trail(world) == "slow");
    assert_eq!(cancelled("each"), "slow release");

    let saga = json!({"saga": [[call("charge"), {"label": "refund"}]]}).to_string();
    world.durable(&["start", "script", &saga, "--id=saga", "--delay=1h"]).ok();
    cancelled("saga");
    let unserved = json!({"label": "charge", "activity": "new_job"});
    world.start(
        "tied",
        json!({"tied_saga": [[{"label": "reserve"}, {"label": "release"}], [unserved, {"label": "refund"}]]}),
    );
    world.has(1, "durable_queue WHERE name = 'new_job'");
    cancelled("tied");
    world.start("late", json!({"tied_saga": [[{"activity": "new_job", "deadline_ms": 1}, {"label": "refund"}]]}));
    world.reaches("late", "failed");
    assert_eq!(world.started(), "reserve release");
}

fn step_that_a_retry_has_queued_again_counts_as_attempted(world: &World) {
    let _worker = world.worker(&[]);
    let charge = json!({"label": "charge", "activity": "blocking_job", "stalls": true, "attempts": 1, "holds": true, "timeout_ms": 100, "backoff_ms": HOUR_MS});
    world.start("run", json!({"tied_saga": [[charge, {"label": "refund"}]]}));
    world.reaches("run", "stalled");
    for command in [["pause", "--activity=blocking_job"], ["retry", "run"], ["cancel", "run"]] {
        world.durable(&command).ok();
    }
    world.reaches("run", "cancelled");
    assert_eq!(world.marks("start", "refund").len(), 1);
}

fn commands_that_cannot_start_spend_nothing(world: &World) {
    let file = r#"
        activities.charge = { run = "echo charge >> trail; sleep 0.2", at_most_once = true }
        workflows.many.steps = [{ each = "charge", over = "/input" }]
    "#;
    world.write("durable.toml", file);
    let worker = world.serving(
        world.command("sh", &["-c", r#"ulimit -n 64; exec "$0" worker --concurrency=16"#]).arg(binary("fixture")),
    );
    let items = json!(vec![0; 60]).to_string();
    Finished::of(&mut world.command(binary("durable"), &["start", "many", &items, "--wait", "--timeout=90s"])).ok();
    assert_eq!(read(world, "trail").lines().count(), 60);
    assert!(worker.log().contains("Too many open files"));
}
