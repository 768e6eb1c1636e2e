//! Calls that share one request to the HTTP API. Each has the answer that it would have had alone, or none.

use durable_tests::{Api, World, block_on, on};
use durable_worker::Json;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{api::ui, call, hold, in_transaction};

on!(dialects: each_start_has_its_own_outcome);
on!(servers: reserved_id_holds_up_no_start_beside_it);
on!(sqlite: only_ended_runs_have_results, results_are_bounded, read_only_token_gets_results_and_starts_nothing);

fn start(id: &str, script: Value) -> Value {
    json!({"workflow": "script", "id": id, "input": script, "run_key": Uuid::now_v7()})
}

fn answers(api: &Api, path: &str, runs: Value) -> Vec<Value> {
    let answers = api.post(path, json!({"runs": runs})).json(200)["answers"].take();
    let parsed = |answer: &Value| answer.as_str().map_or(Value::Null, |text| serde_json::from_str(text).unwrap());
    answers.as_array().unwrap().iter().map(parsed).collect()
}

/// The answer to a call, which is repeated alone if it has had none, as an SDK does. A busy machine can cause that.
fn or_alone(api: &Api, answer: &Value, start: &Value) -> Value {
    if answer.is_null() { api.post("/api/runs", start.clone()).json(201) } else { answer.clone() }
}

fn each_start_has_its_own_outcome(world: &World) {
    let (_worker, (_ui, api)) = (world.worker(&[]), ui(world, &[]));
    api.post("/api/runs", start("taken", call("first"))).json(201);
    world.result("taken");
    let (new, mut warned, mut signalled) = (start("new", call("new")), start("late", json!(1)), start("s", json!(1)));
    (warned["delay"], signalled["signal"]) = (json!("1M"), json!({"name": "a", "payload": 1}));
    let keyless = json!({"workflow": "script", "id": "keyless"});
    let runs = json!([new, start("taken", call("other")), {"inptu": 1}, keyless, signalled, warned]);
    let answered = answers(&api, "/api/starts", runs);
    assert_eq!(or_alone(&api, &answered[0], &new), json!({"id": "new", "run_key": new["run_key"], "started": true}));
    assert_eq!(answered[1..], [const { Value::Null }; 5]);
    let repeated = api.post("/api/runs", warned).json(201);
    assert_eq!((&repeated["started"], repeated["warning"].is_string()), (&json!(true), true));
    assert_eq!(world.result("new"), "new");
    assert_eq!(world.sql().run("SELECT id FROM durable_runs ORDER BY id"), ["late", "new", "taken"]);
    let many = Vec::from_iter((0..101).map(|number| start(&format!("run-{number}"), json!(1))));
    api.post("/api/starts", json!({"runs": many})).problem(413, "too_large");
    assert_eq!(world.count("durable_runs"), 3);
}

fn reserved_id_holds_up_no_start_beside_it(world: &World) {
    let ((_ui, api), client) = (ui(world, &[]), world.client());
    let (reserved, free) = (start("reserved", json!(1)), start("free", json!(1)));
    in_transaction!(world, |tx| {
        let input: Json = "1".parse().unwrap();
        block_on(client.start_by_name("script", &input).id("reserved").within(&mut tx)).unwrap();
        let answered = answers(&api, "/api/starts", json!([reserved, free]));
        assert_eq!((&answered[0], &or_alone(&api, &answered[1], &free)["started"]), (&Value::Null, &json!(true)));
        block_on(tx.commit()).unwrap();
    });
    assert_eq!(api.post("/api/runs", reserved).json(201)["started"], false);
}

fn only_ended_runs_have_results(world: &World) {
    let (_worker, (_ui, api)) = (world.worker(&[]), ui(world, &[]));
    for (id, script) in [("done", call("job")), ("failed", json!("fail")), ("held", hold("held"))] {
        api.post("/api/runs", start(id, script)).json(201);
    }
    let [done, failed] = ["done", "failed"].map(|id| api.get(&format!("/api/runs/{id}/result?wait=80s")).json(200));
    let runs = json!([
        {"id": "done", "run_key": done["run_key"]}, {"id": "failed"}, {"id": "held"}, {"id": "nobody"},
        {"id": "done", "run_key": failed["run_key"]},
    ]);
    durable_tests::until("the ended runs are answered", || {
        let answered = answers(&api, "/api/results", runs.clone());
        assert_eq!(answered[2..], [const { Value::Null }; 3]);
        answered[..2] == [done.clone(), failed.clone()]
    });
}

fn results_are_bounded(world: &World) {
    let (_worker, (_ui, api)) = (world.worker(&[]), ui(world, &[]));
    api.post("/api/runs", json!({"workflow": "sample.echo", "id": "large", "input": "x".repeat(1_500_000)})).json(201);
    world.result("large");
    durable_tests::until("two results fit", || {
        let answered = answers(&api, "/api/results", json!(vec![json!({"id": "large"}); 4]));
        let count = answered.iter().filter(|answer| !answer.is_null()).count();
        assert!(count <= 2);
        count == 2
    });
}

fn read_only_token_gets_results_and_starts_nothing(world: &World) {
    world.write("tokens", "0123456789abcdef0123 read-only\n");
    let (_ui, stranger) = ui(world, &["--token-file=tokens"]);
    let api = stranger.with("Authorization", "Bearer 0123456789abcdef0123");
    stranger.post("/api/results", json!({"runs": []})).problem(401, "unauthorized");
    assert_eq!(answers(&api, "/api/results", json!([{"id": "nobody"}])), [Value::Null]);
    api.post("/api/starts", json!({"runs": [start("run", json!(1))]})).problem(403, "read_only");
}
