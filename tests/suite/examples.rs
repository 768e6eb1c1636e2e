//! The examples, run as their comments say.

use std::process::Command;

use durable_tests::{Finished, World, binary, eventually, on, until};
use nix::sys::signal::Signal;
use serde_json::json;

on!(postgres: checkout_runs_supervised_and_alone);
on!(sqlite: saga_undoes_in_reverse, subscription_continues_as_new, service_starts_runs_in_its_own_transaction);

fn checkout_runs_supervised_and_alone(world: &World) {
    let program = binary("examples/checkout");
    let checkout = |args: &[&str]| Finished::of(&mut world.command(&program, args));
    checkout(&["setup"]).ok();
    let supervised = world.command(binary("durable-supervisor"), &["--", program.to_str().unwrap()]);
    for (id, mut command) in [("supervised", supervised), ("alone", world.command(&program, &["worker"]))] {
        let mut running = world.spawn(&mut command);
        checkout(&["start", "checkout", r#"{"sku": "kettle", "cents": 4900}"#, "--id", id]).ok();
        checkout(&["signal", id, "approve", "true"]).ok();
        let outcome = checkout(&["result", id]).json();
        assert!(world.folder().join("payments").join(outcome["paid"]["payment"].as_str().unwrap()).exists());
        running.stop();
    }
}

fn saga_undoes_in_reverse(world: &World) {
    let worker = world.serving(&mut world.command(binary("examples/saga"), &["worker"]));
    world.durable(&["start", "trip", r#"["flight", "unicorn"]"#, "--wait"]).fails(1, "no unicorn");
    assert!(worker.log().starts_with("booked the flight\nreleased the unicorn, if it was booked\nreleased the flight"));
}

fn subscription_continues_as_new(world: &World) {
    let worker = world.serving(&mut world.command(binary("examples/subscription"), &["worker"]));
    world.durable(&["start", "subscription", r#"{"cents": 900, "period_seconds": 1, "billed": 0}"#, "--id=sub"]).ok();
    assert_eq!(world.durable(&["update", "sub", "change_price", "1200"]).json(), json!(900));
    worker.logs("billed sub for 1200 cents");
    world.durable(&["signal", "sub", "unsubscribe"]).ok();
    assert_eq!(world.result("sub"), world.durable(&["query", "sub", "billed"]).json());
    assert!(world.journal("sub").contains("ExecutionContinued"));
}

fn service_starts_runs_in_its_own_transaction(world: &World) {
    let mut service = world.spawn(&mut world.command(binary("examples/service"), &["127.0.0.1:0"]));
    let address =
        eventually("it listens", || Some(service.log().strip_prefix("listening on ")?.strip_suffix('\n')?.to_owned()));
    let curl = |method| {
        Finished::of(Command::new("curl").args([
            "-s",
            "--noproxy",
            "*",
            "-X",
            method,
            &format!("http://{address}/users/ada"),
        ]))
        .ok()
    };
    assert_eq!(curl("POST"), "onboard-ada");
    until("the run has done its work", || curl("GET") == "welcomed");
    service.signal(Signal::SIGINT);
    assert_eq!(service.wait(), Some(0));
}
