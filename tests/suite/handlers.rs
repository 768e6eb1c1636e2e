//! Updates that are handled beside their workflow, and a parent's wait for its child's undoing.

use std::time::Duration;

use durable_tests::{World, block_on, kill, on, until};
use durable_worker::{Error, Update};
use serde_json::{Value, json};

use crate::{call, hold};

on!(dialects:
    an_update_in_flight_outlives_a_kill_and_a_continue, a_parent_waits_for_its_cancelled_child_to_undo,
    a_parent_waits_until_its_childs_failed_undo_is_retried,
);

const ADD: Update<(String, u64), u64> = Update::new("add");

fn an_update_in_flight_outlives_a_kill_and_a_continue(world: &World) {
    let (client, first) = (world.client(), world.worker(&[]));
    let cart = block_on(client.start_by_name("cart", &0).id("cart")).unwrap();
    let slow = || cart.update(ADD, &("slow".into(), 100)).key("slow");
    assert!(
        matches!(block_on(slow().timeout(Duration::from_millis(20))), Err(Error::Timeout(cause)) if cause.contains("the key slow"))
    );
    world.mark("holds", "slow", 1);
    assert_eq!(block_on(cart.update(ADD, &("".into(), 1)).catch::<Value>()).unwrap(), Ok(1));
    assert_eq!(block_on(cart.update(ADD, &("".into(), 0)).catch::<Value>()).unwrap(), Err(json!({"free": ""})));
    let mistyped = block_on(cart.update(Update::<_, u64>::new("add"), &String::from("text")).catch::<Value>());
    assert!(matches!(mistyped, Err(Error::Failed(failure)) if failure.kind() == "payload"));

    world.durable(&["signal", "cart", "renew", "true"]).ok();
    world.catches_up("cart");
    kill(first.pid());
    let _second = world.worker(&[]);
    world.mark("holds", "slow", 2);
    assert!(!world.journal("cart").contains("Continued"));
    world.open("slow");
    assert_eq!((block_on(slow()).unwrap(), block_on(slow().timeout(Duration::ZERO)).unwrap()), (101, 101));
    world.durable(&["signal", "cart", "renew", "false"]).ok();
    assert_eq!((world.result("cart"), world.journal("cart").matches("Continued").count()), (json!(101), 1));
}

fn a_parent_waits_for_its_cancelled_child_to_undo(world: &World) {
    let _supervisor = world.supervisor(&[]);
    let child = json!({"saga": [[hold("book"), {"label": "unbook", "holds": true}]]});
    world.start("parent", json!({"seq": [{"cancel_on_signal": child}, call("next")]}));
    world.mark("start", "book", 1);
    world.durable(&["signal", "parent", "a"]).ok();
    kill(world.mark("start", "unbook", 1).pid);
    world.mark("start", "unbook", 2);
    assert_eq!(world.show("parent")["waiting_on"][0]["type"], "settled");
    world.open("unbook");
    world.result("parent");
    assert_eq!(world.started(), "book unbook unbook next");
}

fn a_parent_waits_until_its_childs_failed_undo_is_retried(world: &World) {
    let _worker = world.worker(&[]);
    let child = json!({"saga": [[hold("book"), {"label": "unbook", "does": "fail_until_open", "attempts": 1}]]});
    world.start("parent", json!({"seq": [{"cancel_on_signal": child}, call("next")]}));
    world.mark("start", "book", 1);
    world.durable(&["signal", "parent", "a"]).ok();
    world.has(1, "durable_runs WHERE status = 'failed'");
    // The wait has been looked at since, and put off again.
    let due = || world.sql().number("SELECT due_at FROM durable_queue");
    for _ in 0..2 {
        let before = due();
        until("it is put off", || due() > before);
    }
    let waits = world.show("parent")["waiting_on"].take();
    world.open("unbook");
    world.durable(&["retry", waits[1]["id"].as_str().unwrap()]).ok();
    world.result("parent");
    assert_eq!(world.started(), "book unbook unbook next");
}
