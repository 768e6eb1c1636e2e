//! What a start can do besides starting: say whether it did, reuse an id, and bring a signal.

use durable_tests::{World, block_on, on};
use durable_worker::{Error, Signal, Workflow};
use serde_json::{Value, json};

use crate::{hold, in_transaction};

on!(all: an_id_is_reused_only_once_its_run_has_ended, many_who_reuse_an_id_start_one_run, a_signal_comes_with_a_start, a_cancel_joins_a_transaction);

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
