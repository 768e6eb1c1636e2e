//! What a run stores grows with what is new in it, and values of many megabytes just work.

use durable_tests::{World, block_on, kill, on, until};
use serde_json::{Value, json};

use crate::{HOUR_MS, served};

on!(all:
    a_history_that_goes_to_every_step_is_stored_once, values_past_a_row_pass_through_every_kind_of_event,
    trimming_keeps_the_deltas_that_are_needed,
);
on!(dialects: a_debounced_start_replaces_a_large_input);
on!(sqlite: a_result_past_the_limit_stalls_its_run);

fn stored_bytes(world: &World) -> i64 {
    let sum = |column: &str, table: &str| {
        let lengths = world.sql().run(&format!("SELECT LENGTH({column}) FROM {table}"));
        lengths.iter().map(|length| length.parse::<i64>().unwrap()).sum::<i64>()
    };
    sum("body", "durable_events") + sum("data", "durable_deltas")
}

fn a_history_that_goes_to_every_step_is_stored_once(world: &World) {
    let mut worker = world.worker(&[]);
    world.durable(&["start", "talk", r#"{"turns": 60, "bytes": 2000}"#, "--id=run"]).ok();
    for turns in [20, 45] {
        until("it has gone on", || world.count("durable_events WHERE type = 'ActivityCompleted'") >= turns);
        kill(worker.pid());
        worker = world.worker(&[]);
    }
    let history = world.result("run");
    let (turns, shown) = (history.as_array().unwrap(), world.show("run"));
    let scheduled = shown["events"].as_array().unwrap().iter().filter(|it| it["type"] == "ActivityScheduled");
    assert!(scheduled.map(|event| event["input"][0].as_array().unwrap()).eq((0..60).map(|turn| &turns[..turn])));
    assert!(turns.iter().enumerate().all(|(turn, it)| it.as_str().unwrap().starts_with(&format!("after {turn} "))));
    // Each turn is in its own result, in the run's result, in a delta, and in the first few inputs, which are small.
    assert!(stored_bytes(world) < 4 * history.to_string().len() as i64, "{}", stored_bytes(world));
    assert!(world.durable(&["show", "run"]).ok().contains("scheduled reply: (116 KiB) [[\"after 0 "));
    world.all_complete(1);
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!(world.count("durable_deltas"), 0);
}

fn values_past_a_row_pass_through_every_kind_of_event(world: &World) {
    const BYTES: usize = 17 << 20;
    let (_worker, (_ui, api)) = (world.worker(&[]), served(world, &[]));
    let job = json!({"call": {"label": "large", "pad": BYTES, "does": {"return_bytes": BYTES}, "fails": 1}});
    world.start("run", json!({"seq": [{"length": {"child": {"runs": job}}}, {"receive": "a"}]}));
    let payload = String::from_iter((0..5 << 20).map(|_| fastrand::alphanumeric()));
    assert_eq!(api.post("/api/runs/run/signals/a", json!(payload)).status, 204);
    assert!(world.result("run") == json!([BYTES + 2, payload]));
    assert!(api.get("/api/runs/run/result").json(200)["result"][1] == payload);
    assert_eq!(world.count("durable_run_status WHERE id = 'run' AND status = 'completed' AND result IS NULL"), 1);
    assert!(stored_bytes(world) < 6 << 20);
    world.all_complete(2);
}

fn trimming_keeps_the_deltas_that_are_needed(world: &World) {
    let _worker = world.worker(&[]);
    let input = r#"{"turns": 9, "bytes": 9000, "continues_every": 3, "waits_at": 7}"#;
    world.durable(&["start", "talk", input, "--id=run"]).ok();
    world.has(7, "durable_events WHERE type = 'ActivityCompleted'");
    world.catches_up("run");
    let before = world.show("run")["input"].clone();
    world.durable(&["prune", "--trim-continued"]).ok();
    assert!(world.show("run")["input"] == before && before["history"].as_array().unwrap().len() == 6);
    world.durable(&["signal", "run", "done", r#""""#]).ok();
    assert_eq!(world.result("run").as_array().unwrap().len(), 9);

    let large = |letter: &str| json!({"call": {"does": {"return_bytes": 20_000}, "label": letter}});
    world.start("afresh", json!({"seq": [large("a"), large("b"), {"receive": "a"}]}));
    world.has(1, "durable_runs WHERE id = 'afresh' AND awaited_signals <> '[]'");
    let deltas = world.count("durable_deltas");
    world.durable(&["terminate", "afresh"]).ok();
    world.durable(&["pause", "--all"]).ok();
    world.durable(&["retry", "afresh", "--from-start"]).ok();
    world.durable(&["prune", "--trim-continued"]).ok();
    assert_eq!(world.count("durable_deltas"), deltas - 2);
    world.durable(&["verify"]).ok();
}

fn a_debounced_start_replaces_a_large_input(world: &World) {
    let client = world.client();
    for (letter, bytes, deltas) in [("a", 30_000, 1), ("b", 3 << 20, 4), ("c", 10, 0), ("d", 40_000, 1)] {
        let quiet = std::time::Duration::from_millis(if letter == "d" { 1 } else { HOUR_MS });
        let input = json!({"call": {"label": letter, "padding": letter.repeat(bytes)}});
        block_on(client.start_by_name("script", &input).id("run").debounce(quiet)).unwrap();
        assert!(world.show("run")["input"] == input && world.count("durable_deltas") == deltas);
    }
    let _worker = world.worker(&[]);
    assert_eq!(world.result("run"), "d");
}

fn a_result_past_the_limit_stalls_its_run(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"try": {"call": {"label": "large", "does": "return_too_much"}}}));
    let error: Value = world.reaches("run", "stalled")["error"].clone();
    assert!(error["message"].as_str().unwrap().contains("over the limit of 32 MiB: store it as a blob"), "{error}");
    world.durable(&["retry", "run", "--from-step=1", "--result=\"small\""]).ok();
    assert_eq!((world.result("run"), &*world.started()), (json!("small"), "large"));
}
