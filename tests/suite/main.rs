//! Black-box tests of real processes on real databases. A test's name is the promise that it checks.

mod activities;
mod addresses;
mod api;
mod bad_input;
mod cancelling;
mod carrying;
mod chaos;
mod checking;
mod children;
mod commands;
mod composing;
mod connections;
mod containers;
mod crashes;
mod dashboard;
mod deploys;
mod embedding;
mod examples;
mod failover;
mod file_activities;
mod file_steps;
mod file_waits;
mod file_workflows;
mod health;
mod installing;
mod isolation;
mod layers;
mod lengths;
mod limits;
mod manual;
mod memory;
mod messaging;
mod operating;
mod ordering;
mod outages;
mod pruning;
mod queue_loop;
mod races;
mod redeploying;
mod released;
mod retrying;
mod round_trips;
mod routing;
mod saved_files;
mod schedules;
mod settings;
mod shapes;
mod soaking;
mod stragglers;
mod supervising;
mod undoing;
mod upgrading;
mod verifying;
mod whole_api;

use durable_tests::{Process, Server, World, repository};
use serde_json::{Value, json};

/// A job that does nothing but note that it ran.
fn call(label: &str) -> Value {
    json!({"call": {"label": label}})
}

/// A job that runs until the test opens it.
fn hold(label: &str) -> Value {
    json!({"call": {"label": label, "holds": true}})
}

/// A worker that has loaded this durable.toml.
#[track_caller]
fn with_file(world: &World, file: &str, args: &[&str]) -> Process {
    world.write("durable.toml", file);
    let mut worker = world.worker(args);
    assert!(worker.is_running());
    worker
}

/// A world of the same kind, on a server of its own that has these options.
fn own_server(world: &World, options: &[&str]) -> (Server, World) {
    let server = Server::new(&world.kind.name(), options);
    let world = World::on(world.kind, Some(&server.url));
    (server, world)
}

/// What `durable status` finds under a code.
fn findings(world: &World, code: &str) -> Vec<String> {
    let status = world.durable(&["status", "--json"]).json();
    let found = status["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code);
    found.map(|finding| format!("{} {}", finding["message"].as_str().unwrap(), finding["remedy"])).collect()
}

/// A file that a command has written, or nothing if it has not.
fn read(world: &World, name: &str) -> String {
    std::fs::read_to_string(world.folder().join(name)).unwrap_or_default()
}

/// The block of code on a page of the manual that has `text` in it.
fn documented(page: &str, text: &str) -> String {
    let page = std::fs::read_to_string(repository().join(page)).unwrap();
    let block = page.split("```").skip(1).step_by(2).find(|block| block.contains(text));
    block.expect("the page has that block").split_once('\n').unwrap().1.into()
}

const ONE_ACTIVITY: &str = "ExecutionStarted ActivityScheduled ActivityCompleted ExecutionCompleted";
const HOUR_MS: u64 = 3_600_000;
