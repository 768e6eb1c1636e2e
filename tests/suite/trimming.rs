//! Dropping what came before a run last continued as new.

use durable_tests::{World, block_on, kill, on};
use serde_json::json;

use crate::hold;

on!(all: a_trimmed_run_keeps_its_keys_and_what_it_carried, a_trimmed_run_keeps_its_answers_and_lets_its_old_children_go, a_run_goes_on_while_workers_trim_it_and_are_killed);

fn a_trimmed_run_keeps_its_keys_and_what_it_carried(world: &World) {
    let client = world.client();
    let run = block_on(client.start_by_name("collect", &json!([9, []])).id("run")).unwrap();
    let send = |item: u32| block_on(run.signal_by_name("item", &item).key(item.to_string())).unwrap();
    (1..=7).for_each(send);
    let mut worker = world.worker(&[]);
    world.has(1, "durable_runs WHERE began_seq = 10 AND resume_id = 0");
    worker.stop();
    assert_eq!(world.durable(&["prune", "--trim-continued", "--dry-run"]).ok(), "1 run(s) would be trimmed");
    assert_eq!(world.count("durable_events"), 10);
    assert_eq!(world.durable(&["prune", "--trim-continued"]).ok(), "1 run(s) trimmed");
    assert_eq!(world.durable(&["prune", "--trim-continued"]).ok(), "0 run(s) trimmed");
    let shown = world.show("run");
    let payloads =
        Vec::from_iter(shown["events"].as_array().unwrap().iter().filter_map(|event| event["payload"].as_u64()));
    assert_eq!((&shown["trimmed_before"], world.count("durable_events"), payloads), (&json!(10), 9, vec![7]));
    world.durable(&["verify"]).ok();

    assert!(!block_on(client.start_by_name("collect", &json!([9, []])).id("run")).unwrap().is_new());
    let _worker = world.worker(&[]);
    (1..=9).for_each(send);
    assert_eq!(world.result("run"), json!([1, 2, 3, 4, 5, 6, 7, 8, 9]));
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!(world.count("durable_events") + world.count("durable_trims"), 0);
}

fn a_trimmed_run_keeps_its_answers_and_lets_its_old_children_go(world: &World) {
    let _worker = world.worker(&[]);
    world.durable(&["start", "cart", "0", "--id=cart"]).ok();
    let add = || world.durable(&["update", "cart", "add", r#"["", 5]"#, "--key=first"]).json();
    assert_eq!(add(), 5);
    world.durable(&["signal", "cart", "renew", "true"]).ok();
    world.has(1, "durable_runs WHERE began_seq > 1");

    let abandoned = json!({"child": {"id": "abandoned", "policy": "abandon", "runs": hold("slow")}});
    world.start("parent", json!({"all": [{"child": {"runs": {"sleep": 0}}}, abandoned, {"receive": "a"}]}));
    world.has(1, "durable_events WHERE type = 'ChildCompleted'");
    world.durable(&["terminate", "parent"]).ok();
    world.durable(&["retry", "parent", "--from-start"]).ok();
    world.has(0, "durable_runs WHERE status = 'running' AND id = 'parent'");
    world.durable(&["pause", "--workflow=script"]).ok();
    world.durable(&["retry", "parent", "--from-start"]).ok();
    assert_eq!(world.durable(&["prune", "--trim-continued"]).ok(), "2 run(s) trimmed");
    assert_eq!((add(), world.count("durable_events WHERE type = 'ChildCompleted'")), (json!(5), 0));
    assert_eq!(
        world.journal("cart"),
        "ExecutionStarted SignalReceived SignalAnswered SignalReceived ExecutionContinued"
    );

    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!(world.count("durable_runs WHERE status = 'completed'"), 0);
    world.durable(&["verify"]).ok();
}

fn a_run_goes_on_while_workers_trim_it_and_are_killed(world: &World) {
    let (client, args) = (world.client(), ["--trim-continued", "--prune-older-than=1s"]);
    let run = block_on(client.start_by_name("collect", &json!([61, []])).id("run")).unwrap();
    for round in 0..4 {
        let worker = world.worker(&args);
        (round * 15..round * 15 + 15).for_each(|item| block_on(run.signal_by_name("item", &item)).unwrap());
        world.has(1, &format!("durable_trims WHERE whole_from > {}", round * 20));
        kill(worker.pid());
    }
    let _worker = world.worker(&[]);
    block_on(run.signal_by_name("item", &60)).unwrap();
    assert_eq!(world.result("run"), json!(Vec::from_iter(0..61)));
    world.durable(&["verify"]).ok();
}
