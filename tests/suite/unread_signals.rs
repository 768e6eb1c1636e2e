//! An accepted signal is received, or starts the next run, or is reported.

use std::time::Duration;

use durable_tests::{World, block_on, on, until};
use durable_worker::{Client, Signal, Workflow};
use serde_json::{Value, json};

use crate::{findings, hold, served, supervising::Endpoints};

on!(all:
    a_signal_that_comes_during_the_last_step_starts_the_next_run,
    no_signal_is_lost_around_the_end_of_its_run,
    a_signal_that_is_never_received_is_reported,
);
on!(sqlite:
    a_signal_starts_at_most_one_run,
    a_misspelt_signal_is_reported_while_its_run_waits,
    a_payload_of_the_wrong_type_does_not_use_up_a_link,
    a_run_that_begins_afresh_is_still_owed_its_signals,
);

const SCRIPT: Workflow<Value, Value> = Workflow::new("script");
const EDIT: Signal<u32> = Signal::new("a");
/// How many pairs the race has, unless DURABLE_TEST_PAIRS asks for more.
const PAIRS: u32 = 320;
const SENDERS: u32 = 16;

fn edit(client: &Client, id: &str, script: &Value, version: u32) -> durable_worker::Start<'static, Value> {
    client.start(SCRIPT, script).id(id).reuse_id().signal(EDIT, &version)
}

/// The first item of each run's result.
fn received(world: &World) -> Vec<u64> {
    let results = world.sql().run("SELECT body FROM durable_events WHERE type = 'ExecutionCompleted'");
    let first = |body: &String| serde_json::from_str::<Value>(body).unwrap()["result"][0].as_u64().unwrap();
    let mut received = Vec::from_iter(results.iter().map(first));
    received.sort_unstable();
    received
}

fn a_signal_that_comes_during_the_last_step_starts_the_next_run(world: &World) {
    let (client, _worker) = (world.client(), world.worker(&[]));
    let script = json!({"seq": [{"receive": "a"}, hold("index")]});
    let first = block_on(edit(&client, "doc", &script, 1)).unwrap();
    world.mark("start", "index", 1);
    let second = edit(&client, "doc", &json!({"seq": [{"receive": "a"}]}), 2).label("from", "second").priority(1);
    assert!(!block_on(second).unwrap().is_new());
    world.sql().run(
        r#"INSERT INTO durable_inbox (action, run_id, name, payload, reuse_id, signal_name, signal_payload)
           VALUES ('signal_with_start', 'doc', 'script', '{"seq": [{"receive": "a"}, {"sleep": 0}]}', 1, 'a', '3')"#,
    );
    world.has(3, "durable_events WHERE type = 'SignalReceived'");
    world.open("index");
    world.all_complete(3);
    assert_eq!((received(world), world.result("doc")), (vec![1, 2, 3], json!([3, null])));
    let next = world.durable(&["list", "--label=from=second", "--json"]).json();
    assert_eq!(world.show(next["id"].as_str().unwrap())["priority"], 1);
    assert_eq!(block_on(first.result()).unwrap(), json!([1, "index"]));
    assert_eq!(findings(world, "unread_signals"), [""; 0]);
    world.durable(&["verify"]).ok();
}

fn no_signal_is_lost_around_the_end_of_its_run(world: &World) {
    let pairs = std::env::var("DURABLE_TEST_PAIRS").map_or(PAIRS, |pairs| pairs.parse().unwrap());
    let (client, _supervisor) = (world.client(), world.supervisor(&["--journal=2", "--activity=1"]));
    let send = |sender: u32| {
        let (client, script) = (client.clone(), json!({"seq": [{"receive": "a"}, {"sleep": 0}]}));
        async move {
            // The gap between the two hovers around the length of a run, however busy the machine is.
            let (mut random, mut gap) = (fastrand::Rng::with_seed(sender.into()), Duration::ZERO);
            for pair in (sender..pairs).step_by(SENDERS as usize) {
                let id = format!("doc-{pair}");
                let after = async |delay, version| {
                    tokio::time::sleep(delay).await;
                    let run = edit(&client, &id, &script, version).await.unwrap();
                    run.result().await.unwrap();
                    run.is_new()
                };
                let delay = gap.mul_f64(0.5 + random.f64());
                gap = match tokio::join!(after(Duration::ZERO, 2 * pair), after(delay, 2 * pair + 1)) {
                    (true, true) => gap / 2,
                    _ => gap * 2 + Duration::from_millis(1),
                };
            }
        }
    };
    block_on(async { tokio::task::JoinSet::from_iter((0..SENDERS).map(send)).join_all().await });
    world.all_complete(2 * i64::from(pairs));
    assert_eq!(received(world), Vec::from_iter(0..2 * u64::from(pairs)));
    let passed_on = world.count("durable_events WHERE type = 'SignalReceived'") - 2 * i64::from(pairs);
    println!("{passed_on} of {pairs} second signals came before their run's end, with {} deadlocks", world.deadlocks());
    assert!(passed_on > 0);
}

fn a_signal_that_is_never_received_is_reported(world: &World) {
    let (client, supervisor) = (world.client(), world.supervisor(&["--listen=127.0.0.1:0"]));
    for (id, then) in [("completes", json!({"sleep": 0})), ("fails", json!("fail")), ("terminated", json!("fail"))] {
        let script = json!({"seq": [{"receive": "b"}, then]});
        world.start(id, script.clone());
        world.durable(&["signal", id, "a", "1"]).ok();
        world.catches_up(id);
        if id != "completes" {
            // Only a run that completes is followed by another.
            block_on(edit(&client, id, &script, 2)).unwrap();
        }
    }
    world.durable(&["pause", "--workflow=script"]).ok();
    world.durable(&["signal", "terminated", "é"]).ok();
    world.durable(&["terminate", "terminated"]).ok();
    ["completes", "fails"].into_iter().for_each(|id| drop(world.durable(&["signal", id, "b"]).ok()));
    world.durable(&["resume", "--workflow=script"]).ok();

    let unread = [("completes", "completed"), ("fails", "failed"), ("terminated", "terminated")]
        .map(|(id, status)| world.reaches(id, status)["unread_signals"].clone());
    assert_eq!(unread, [json!({"a": 1}), json!({"a": 2}), json!({"a": 2, "é": 1})]);
    assert!(world.durable(&["show", "completes"]).ok().contains(r#"1 "a" never received"#));
    assert!(findings(world, "unread_signals")[0].starts_with("3 runs have accepted signals and not received them"));
    assert_eq!((world.count("durable_runs"), world.count("durable_labels WHERE name = 'unread_signals'")), (3, 3));
    let metrics = Endpoints::of(&supervisor);
    until("the metric counts those that workers have ended", || {
        metrics.get("/metrics").1.contains("durable_unread_signals_total{workflow=\"script\",reason=\"unread\"} 3\n")
    });
}

fn a_signal_starts_at_most_one_run(world: &World) {
    let (client, deaf) = (world.client(), json!({"sleep": 0}));
    (1..=3).for_each(|version| drop(block_on(edit(&client, "doc", &deaf, version)).unwrap()));
    let _worker = world.worker(&[]);
    world.all_complete(3);
    assert_eq!(world.count("durable_labels WHERE name = 'unread_signals'"), 3);
    assert_eq!(world.show("doc")["unread_signals"], json!({"a": 1}));
}

fn a_misspelt_signal_is_reported_while_its_run_waits(world: &World) {
    let client = world.client();
    world.durable(&["start", "collect", "[1, []]", "--id=list"]).ok();
    block_on(client.run::<Value>("list").signal_by_name("itme", &1)).unwrap();
    let _worker = world.worker(&[]);
    world.catches_up("list");
    assert!(findings(world, "unread_signals")[0].contains(r#"was "itme" meant to be "item"?"#));
}

fn a_payload_of_the_wrong_type_does_not_use_up_a_link(world: &World) {
    let ((_ui, api), _worker) = (served(world, &[]), world.worker(&[]));
    world.durable(&["start", "collect", "[2, []]", "--id=list"]).ok();
    world.catches_up("list");
    let link = world.durable(&["link", "list", "--signal=item"]).ok();
    // A workflow that takes long to answer leaves its sender with 204.
    assert!([400, 204].contains(&api.post(&link, r#""seven""#).status));
    world.catches_up("list");
    assert_eq!(world.show("list")["rejected_signals"], json!({"item": 1}));
    api.post(&link, "7\u{1e}{\"by\": \"python\"}").json(204);
    api.post(&link, "8").problem(409, "conflict");
    world.durable(&["signal", "list", "item", "9"]).ok();
    assert_eq!(world.result("list"), json!([7, 9]));
    assert_eq!(world.count("durable_events WHERE body LIKE '%python%'"), 0);
}

fn a_run_that_begins_afresh_is_still_owed_its_signals(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [{"receive": "a"}, {"receive": "b"}, {"receive": "a"}]}));
    ["1", "2", "3"].into_iter().for_each(|payload| drop(world.durable(&["signal", "run", "a", payload]).ok()));
    world.catches_up("run");
    world.durable(&["terminate", "run"]).ok();
    world.durable(&["retry", "run", "--from-start"]).ok();
    world.durable(&["signal", "run", "b", "0"]).ok();
    assert_eq!(world.result("run"), json!([2, 0, 3]));
    assert_eq!(findings(world, "unread_signals"), [""; 0]);
}
