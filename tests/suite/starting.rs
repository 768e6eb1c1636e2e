//! What a start can do besides starting: say whether it did, reuse an id, and bring a signal.

use durable_tests::{World, block_on, on};
use durable_worker::{Error, Signal, Status, Workflow};
use serde_json::{Value, json};

use crate::{hold, in_transaction, served};

on!(all: an_id_is_reused_only_once_its_run_has_ended, many_who_reuse_an_id_start_one_run, a_signal_comes_with_a_start, a_cancel_joins_a_transaction, a_handle_means_one_run);
on!(sqlite: a_start_can_take_whichever_run_has_its_id, a_start_that_is_sent_again_is_still_told_that_it_made_the_run);

const COLLECT: Workflow<(usize, Vec<u32>), Vec<u32>> = Workflow::new("collect");
const ECHO: Workflow<u32, u32> = Workflow::new("sample.echo");
const ITEM: Signal<u32> = Signal::new("item");

fn an_id_is_reused_only_once_its_run_has_ended(world: &World) {
    let client = world.client();
    let start = |input: u32| block_on(client.start(ECHO, &input).id("nightly").reuse_id());
    let first = start(1).unwrap();
    assert!(first.is_new() && !start(1).unwrap().is_new() && !client.run::<u32>("nightly").is_new());
    assert!(matches!(start(2), Err(Error::Conflict(_))));
    let _worker = world.worker(&[]);
    world.result("nightly");
    assert_eq!(world.durable(&["start", "sample.echo", "1", "--id=nightly", "--json"]).json()["started"], false);
    let second = start(2).unwrap();
    assert_eq!((second.is_new(), block_on(second.result()).unwrap(), block_on(first.result()).unwrap()), (true, 2, 1));

    world.start("failed", json!("fail"));
    world.reaches("failed", "failed");
    assert_eq!(world.durable(&["start", "sample.echo", "--id=failed", "--reuse-id", "--json"]).json()["started"], true);
    let old = world.durable(&["list", "--label=former_id=failed", "--json"]).json();
    world.durable(&["retry", old["id"].as_str().unwrap()]).fails(1, "another run has reused its id");
    world.durable(&["verify"]).ok();
}

fn many_who_reuse_an_id_start_one_run(world: &World) {
    let clients = [(); 4].map(|()| world.client());
    for round in 1..=5 {
        let start = |client: &durable_worker::Client| client.start(COLLECT, &(9, Vec::new())).id("run").reuse_id();
        let starts = clients
            .iter()
            .enumerate()
            .map(|(index, it)| if index % 2 == 0 { start(it) } else { start(it).signal(ITEM, &1) });
        let starts = Vec::from_iter(starts.map(IntoFuture::into_future));
        let runs = block_on(async { tokio::task::JoinSet::from_iter(starts).join_all().await });
        assert_eq!(runs.into_iter().filter(|run| run.as_ref().unwrap().is_new()).count(), 1);
        assert_eq!((world.count("durable_runs"), world.journal("run").matches("Signal").count()), (round, 2));
        world.durable(&["terminate", "run"]).ok();
    }
}

fn a_signal_comes_with_a_start(world: &World) {
    let (client, _worker) = (world.client(), world.worker(&[]));
    let send = |wanted: usize, item: u32| {
        client.start(COLLECT, &(wanted, Vec::new())).id("list").signal(ITEM, &item).signal_key(item.to_string())
    };
    in_transaction!(world, |tx| {
        assert!(block_on(send(3, 9).within(&mut tx)).unwrap().is_new());
        block_on(tx.rollback()).unwrap();
    });
    assert_eq!(
        [(3, 1), (3, 1), (7, 2)].map(|(wanted, item)| block_on(send(wanted, item)).unwrap().is_new()),
        [true, false, false]
    );
    world.durable(&["start", "counter", "--id=list", "--signal=item"]).fails(1, r#"as a run of "collect""#);
    let last =
        ["start", "collect", "[1, []]", "--id=list", "--signal=item", "--signal-payload=3", "--signal-key=3", "--wait"];
    assert_eq!(world.durable(&last).json(), json!([1, 2, 3]));

    // A signal that is sent again starts nothing, even where it might.
    assert!(!block_on(send(1, 3).reuse_id()).unwrap().is_new());
    assert!(matches!(block_on(send(1, 4)), Err(Error::RunEnded { .. })));
    assert_eq!(block_on(block_on(send(1, 4).reuse_id()).unwrap().result()).unwrap(), [4]);
}

fn a_cancel_joins_a_transaction(world: &World) {
    let (client, _worker) = (world.client(), world.worker(&[]));
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    for commits in [false, true] {
        assert!(!world.journal("run").contains("Cancel"));
        in_transaction!(world, |tx| {
            assert!(matches!(block_on(client.run::<Value>("other").cancel_within(&mut tx)), Err(Error::UnknownRun(_))));
            block_on(client.run::<Value>("run").cancel_within(&mut tx)).unwrap();
            if commits { block_on(tx.commit()) } else { block_on(tx.rollback()) }.unwrap();
        });
    }
    world.reaches("run", "cancelled");
    let elsewhere = World::new(world.kind);
    in_transaction!(elsewhere, |tx| {
        let refusal = block_on(client.run::<Value>("run").cancel_within(&mut tx)).unwrap_err().to_string();
        assert!(refusal.contains("it must be on the journal's database"), "{refusal}");
    });
}

fn a_handle_means_one_run(world: &World) {
    let ((_ui, api), client) = (served(world, &[]), world.client());
    let start = || block_on(client.start(COLLECT, &(1, Vec::new())).id("list").reuse_id()).unwrap();
    let first = start();
    let key = api.get("/api/runs/list/result").json(202)["run_key"].as_str().unwrap().to_owned();
    block_on(first.terminate("it makes way")).unwrap();
    start();
    assert_eq!(block_on(first.status()).unwrap(), Status::Terminated);
    assert!(matches!(block_on(first.signal(ITEM, &1)), Err(Error::RunEnded { .. })));
    assert!(matches!(block_on(first.cancel()), Err(Error::RunEnded { .. })));
    for route in ["signals/item", "updates/item", "cancel"] {
        api.post(&format!("/api/runs/list/{route}?run_key={key}"), "").problem(409, "run_ended");
    }
    for route in ["", "/result"] {
        assert_eq!(api.get(&format!("/api/runs/list{route}?run_key={key}")).json(200)["status"], "terminated");
    }
    assert_eq!(world.journal("list"), "ExecutionStarted");
}

fn a_start_can_take_whichever_run_has_its_id(world: &World) {
    let client = world.client();
    let start = |input: u32| client.start(ECHO, &input).id("webhook").use_existing();
    assert_eq!([1, 2].map(|input| block_on(start(input)).unwrap().is_new()), [true, false]);
    world.durable(&["start", "sample.echo", "3", "--id=webhook"]).fails(1, "set use_existing");
    world.durable(&["start", "sample.echo", "3", "--id=webhook", "--use-existing"]).ok();
    world.durable(&["start", "collect", "3", "--id=webhook", "--use-existing"]).fails(1, "as a run of");
    world.sql().run(
        "INSERT INTO durable_inbox (action, run_id, name, payload, use_existing) VALUES ('start', 'webhook', 'sample.echo', '4', 1)",
    );
    let _worker = world.worker(&[]);
    world.has(0, "durable_inbox");
    assert_eq!(world.result("webhook"), 1);
}

fn a_start_that_is_sent_again_is_still_told_that_it_made_the_run(world: &World) {
    let (_ui, api) = served(world, &[]);
    let now = jiff::Timestamp::now().as_millisecond();
    let start = |number: u32| {
        let key = format!("{now:012x}70008000{number:012x}");
        api.post(
            "/api/runs",
            json!({"workflow": "sample.echo", "id": "run", "reuse_id": true, "run_key": key, "trace": "req-7"}),
        )
    };
    let first = start(1).json(201);
    assert_eq!(
        (&first["started"], &start(1).json(201), &start(2).json(201)["started"]),
        (&json!(true), &first, &json!(false))
    );
    world.durable(&["terminate", "run"]).ok();
    assert_eq!(start(1).json(201), first);
    assert_eq!((world.count("durable_runs"), world.count("durable_runs WHERE trace = 'req-7'")), (1, 1));
}
