//! Black-box tests of real processes on real databases. A test's name is the promise that it checks.

mod activities;
mod api;
mod bad_input;
mod cancelling;
mod chaos;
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
mod file_activities;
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
mod released;
mod retrying;
mod routing;
mod saved_files;
mod schedules;
mod shapes;
mod soaking;
mod stragglers;
mod supervising;
mod undoing;
mod upgrading;
mod verifying;
mod whole_api;

use durable_tests::{Process, World, repository};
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
