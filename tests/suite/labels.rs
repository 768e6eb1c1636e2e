//! Labels, and picking runs by them.

use durable_tests::{World, block_on, kill, on};
use serde_json::{Value, json};

use crate::served;

on!(all: runs_are_picked_by_their_labels_everywhere, a_workflows_label_survives_a_kill_and_replaces_its_namesake);
on!(sqlite: bad_labels_are_refused);

fn ids(world: &World, args: &[&str]) -> Vec<String> {
    let listed = world.durable(&[&["list", "--json"], args].concat()).ok();
    listed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["id"].as_str().unwrap().into()).collect()
}

fn runs_are_picked_by_their_labels_everywhere(world: &World) {
    let ((_ui, api), client) = (served(world, &[]), world.client());
    let odd = "<b>'é' = a,b%";
    world.durable(&["start", "script", "--id=a", "--label", "customer=42", "--label", &format!("note={odd}")]).ok();
    api.post("/api/runs", json!({"workflow": "script", "id": "b", "labels": {"customer": 42, "shop": "x"}})).json(201);
    block_on(client.start_by_name("counter", &1).id("c").label("customer", 42).label("shop", "x")).unwrap();
    for (id, label) in [("d", "customer=420"), ("e", "Customer=42"), ("f", "customer=42 ")] {
        world.durable(&["start", "script", "--id", id, "--label", label]).ok();
    }
    assert_eq!(ids(world, &["--label=customer=42"]), ["c", "b", "a"]);
    assert_eq!(ids(world, &["--label=customer=42", "--label=shop=x", "--workflow=script", "--id-prefix=b"]), ["b"]);
    assert_eq!(ids(world, &["--label=customer=42", "--limit=1", "--after=c"]), ["b"]);
    assert_eq!(ids(world, &[&format!("--label=note={odd}")]), ["a"]);
    let found = api.get("/api/runs?label=shop%3Dx&label=customer%3D42").json(200);
    assert_eq!(
        (found["runs"].as_array().unwrap().len(), &found["runs"][1]["labels"]),
        (2, &json!({"customer": "42", "shop": "x"}))
    );
    let page = api.get("/runs?label=customer%3D42").body;
    assert!(page.contains("note=&lt;b&gt;") && page.contains("/run?id=b") && !page.contains("/run?id=d"), "{page}");

    assert_eq!(world.durable(&["terminate", "--label=shop=x", "--yes"]).ok(), "2 run(s) terminated");
    assert_eq!(ids(world, &["--label=customer=42", "--status=running"]), ["a"]);
    assert_eq!(block_on(client.run::<()>("c").labels()).unwrap()["shop"], "x");
    assert!(world.durable(&["show", "b"]).ok().contains("labels      customer=42, shop=x"));
}

fn a_workflows_label_survives_a_kill_and_replaces_its_namesake(world: &World) {
    let first = world.worker(&[]);
    world
        .durable(&["start", "talker", r#"{"waits": true}"#, "--id=run", "--label=stage=new", "--label=customer=1"])
        .ok();
    world.has(1, "durable_runs WHERE awaited_signals <> '[]'");
    assert_eq!(ids(world, &["--label=stage=talking"]), ["run"]);
    kill(first.pid());
    let _second = world.worker(&[]);
    world.durable(&["signal", "run", "a"]).ok();
    world.result("run");
    assert_eq!(world.show("run")["labels"], json!({"customer": "1", "stage": "done"}));
    assert_eq!(world.count("durable_streams"), 2);
}

fn bad_labels_are_refused(world: &World) {
    let (_ui, api) = served(world, &[]);
    for (label, cause) in [
        ("customer", "write NAME=VALUE"),
        ("customer=", "is empty"),
        ("=1", "is empty"),
        (&format!("a={}", "x".repeat(201)), "over the limit of 200"),
    ] {
        world.durable(&["start", "script", "--label", label]).fails(2, cause);
        world.durable(&["cancel", "--yes", "--label", label]).fails(2, cause);
    }
    world.durable(&["start", "script", "--label=a=1", "--label=a=2"]).fails(2, "is given twice");
    let start = |labels: Value| api.post("/api/runs", json!({"workflow": "script", "labels": labels}));
    start(Value::from_iter((0..33).map(|number| (number.to_string(), json!("x"))))).problem(413, "too_large");
    assert!(start(json!({"a": [1]})).problem(400, "invalid").contains("neither a string nor a number"));
    start(json!(["a=1"])).problem(400, "invalid");
    assert_eq!(world.count("durable_runs"), 0);
}
