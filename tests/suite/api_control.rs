//! The routes that ask, change and start many: queries, updates, retries, pauses, status and batches.

use durable_tests::{World, kill, on};
use serde_json::{Value, json};

use crate::{api::run_key, call, hold, served};

on!(dialects:
    updates_and_queries_are_answered_through_a_kill, runs_are_retried_terminated_and_paused,
    a_batch_starts_whole_or_not_at_all,
);
on!(sqlite: a_start_brings_a_signal, a_read_only_server_answers_queries_alone);

fn updates_and_queries_are_answered_through_a_kill(world: &World) {
    let ((_ui, api), _supervisor) = (served(world, &[]), world.supervisor(&[]));
    api.post("/api/runs", json!({"workflow": "cart", "id": "a/b", "input": 0})).json(201);
    let add = |query: &str, item: Value| api.post(&format!("/api/runs/a%2Fb/updates/add{query}"), item);
    assert_eq!(add("", json!(["", 5])).json(200), json!({"answer": 5, "format": 3}));
    let key = add("?wait=10ms", json!(["slow", 7])).json(202)["key"].take();
    kill(world.mark("holds", "slow", 1).pid);
    assert_eq!(api.post("/api/runs/a%2Fb/queries/total", "").json(200), json!({"answer": 5, "format": 3}));
    world.open("slow");
    assert_eq!(
        add(&format!("?key={}", key.as_str().unwrap()), json!(["slow", 7])).json(200),
        json!({"answer": 12, "format": 3})
    );

    let rejected = add("", json!(["", 0])).json(422);
    assert_eq!((&rejected["code"], &rejected["error"]["details"]), (&json!("rejected"), &json!({"free": ""})));
    assert!(add("", json!("text")).problem(422, "unanswered").contains("expected type"));
    assert!(
        api.post("/api/runs/a%2Fb/queries/other", "").problem(422, "unanswered").contains(r#"it answers ["total"]"#)
    );
    api.post("/api/runs/nobody/updates/add", "").problem(404, "unknown_run");
    api.post("/api/runs/a%2Fb/updates/add", "{").problem(400, "invalid");
    api.post("/api/runs/a%2Fb/terminate", "").json(204);
    add("", json!(["", 1])).problem(409, "run_ended");
}

fn runs_are_retried_terminated_and_paused(world: &World) {
    let ((_ui, api), _worker) = (served(world, &[]), world.worker(&[]));
    let changed = |path: &str| api.post(path, json!({"activity": "job"})).json(200)["changed"].take();
    assert_eq!([changed("/api/pause"), changed("/api/pause")], [true, false]);
    world.start("run", json!({"call": {"label": "job", "does": "fail_until_open", "attempts": 1}}));
    world.catches_up("run");
    let status = api.get("/api/status").json(200);
    assert_eq!(
        (&status["paused"], &status["runs"]["running"]),
        (&json!([{"kind": "activity", "name": "job"}]), &json!(1))
    );
    assert_eq!([changed("/api/resume"), changed("/api/resume")], [true, false]);
    world.reaches("run", "failed");
    world.open("job");
    api.post("/api/runs/run/retry", "").json(204);
    world.result("run");
    api.post("/api/runs/run/retry", "").problem(409, "conflict");

    world.start("held", hold("held"));
    api.post("/api/runs/held/terminate", json!({"reason": "fraud"})).json(204);
    assert_eq!(world.show("held")["error"]["message"], "fraud");
    world.open("held");
    api.post("/api/runs/held/retry", json!({"now": true, "from_start": true})).problem(400, "invalid");
    api.post("/api/runs/held/retry", json!({"from_start": true})).json(204);
    world.result("held");
    for body in [json!({}), json!({"all": true, "activity": "job"}), json!({"activty": "job"})] {
        api.post("/api/pause", body).problem(400, "invalid");
    }
    assert!(
        api.post("/api/pause", json!({"workflow": "misspelt"})).head.contains("durable-warning: no live worker has")
    );
}

fn a_batch_starts_whole_or_not_at_all(world: &World) {
    let (_ui, api) = served(world, &[]);
    let run =
        |id: usize| json!({"workflow": "script", "id": id.to_string(), "input": call("job"), "labels": {"batch": 1}});
    let post = |runs: Vec<Value>| api.post("/api/batches", json!({"runs": runs}));
    let first = post(vec![run(0)]).json(201);
    assert_eq!(first, json!({"runs": [{"id": "0", "run_key": run_key(&api, "/api/runs/0"), "started": true}]}));
    let wrong = post(vec![run(1), json!({"workflow": "script", "priority": 9})]).problem(400, "invalid");
    assert!(wrong.starts_with("nothing was started, because of runs[1]"), "{wrong}");
    assert!(
        post(vec![run(1), json!({"workflow": "script", "id": "0"})])
            .problem(409, "conflict")
            .contains("nothing was started")
    );
    post((0..1001).map(run).collect()).problem(413, "too_large");
    assert_eq!((post(Vec::new()).json(201), world.count("durable_runs")), (json!({"runs": []}), 1));
    let started = post((0..1000).map(|id| run(id.min(998))).collect()).json(201);
    assert_eq!([0, 1, 998, 999].map(|index| started["runs"][index]["started"] == true), [false, true, true, false]);
    assert_eq!((world.count("durable_runs"), world.count("durable_labels")), (999, 999));
}

fn a_start_brings_a_signal(world: &World) {
    let ((_ui, api), _worker) = (served(world, &[]), world.worker(&[]));
    let send = |item: u32| {
        let signal = json!({"name": "item", "payload": item, "key": item.to_string()});
        api.post("/api/runs", json!({"workflow": "collect", "id": "list", "input": [2, []], "signal": signal}))
            .json(201)["started"]
            .take()
    };
    assert_eq!([1, 1, 2].map(send), [true, false, false]);
    assert_eq!(world.result("list"), json!([1, 2]));
}

fn a_read_only_server_answers_queries_alone(world: &World) {
    let ((_ui, api), _worker) = (served(world, &["--read-only"]), world.worker(&[]));
    world.durable(&["start", "cart", "3", "--id=queries"]).ok();
    assert_eq!(api.post("/api/runs/queries/queries/total", "").json(200), json!({"answer": 3, "format": 3}));
    for path in ["updates/queries", "signals/queries", "retry", "terminate", "blobs", "links"] {
        api.post(&format!("/api/runs/queries/{path}"), "").problem(403, "read_only");
    }
    ["/api/pause", "/api/batches"].iter().for_each(|path| drop(api.post(path, "").problem(403, "read_only")));
}
