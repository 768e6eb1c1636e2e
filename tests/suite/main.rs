//! Black-box tests of real processes on real databases. A test's name is the promise that it checks.

mod access;
mod actions;
mod activities;
mod addresses;
mod api;
mod api_control;
mod app_deaths;
mod app_deploys;
mod apps;
mod bad_input;
mod blobs;
mod callbacks;
mod cancelling;
mod causes;
mod chaos;
mod checking;
mod children;
mod commands;
mod composing;
mod conformance;
mod connections;
mod containers;
mod crashes;
mod dashboard;
mod debouncing;
mod deleting;
mod deploys;
mod eager;
mod eager_starts;
mod embedding;
mod examples;
mod failover;
mod file_activities;
mod file_pointers;
mod file_steps;
mod file_waits;
mod file_workflows;
mod going_back;
mod handlers;
mod health;
mod inbox;
mod installing;
mod isolation;
mod jobs;
mod labels;
mod large_values;
mod layers;
mod lengths;
mod limits;
mod links;
mod logs;
mod manual;
mod memory;
mod messaging;
mod monitoring;
mod neighbours;
mod on_call;
mod once;
mod operating;
mod ordering;
mod outages;
mod php;
mod pruning;
mod python;
mod queue_loop;
mod races;
mod redeploying;
mod refused_deploys;
mod released;
mod released_sdks;
mod replaying;
mod retrying;
mod round_trips;
mod routing;
mod run_time_schedules;
mod rust_values;
mod saved_files;
mod scaling;
mod schedules;
mod settings;
mod shapes;
mod shared_requests;
mod sharing;
mod soaking;
mod starting;
mod stragglers;
mod streams;
mod supervising;
mod traces;
mod trimming;
mod typescript;
mod undoing;
mod unread_signals;
mod upgrading;
mod verifying;
mod whole_api;

use durable_tests::{Api, Process, Server, World, binary, repository};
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

/// The HTTP API of a `durable ui` that has these options.
fn served(world: &World, args: &[&str]) -> (Process, Api) {
    world.setup();
    let ui = world.spawn(world.command(binary("durable"), &["ui", "--listen=0"]).args(args));
    let api = Api::of(&ui);
    (ui, api)
}

/// Runs `$body` with `$tx` as an application's sqlx transaction on a world's database.
macro_rules! in_transaction {
    ($world:expr, |$tx:ident| $body:expr) => {{
        use sqlx::Connection as _;
        match $world.connect() {
            durable_tests::Connection::Sqlite(mut it) => {
                let mut $tx = durable_tests::block_on(it.begin_with("BEGIN IMMEDIATE")).unwrap();
                $body
            }
            durable_tests::Connection::Postgres(mut it) => {
                let mut $tx = durable_tests::block_on(it.begin()).unwrap();
                $body
            }
            durable_tests::Connection::Mysql(mut it) => {
                let mut $tx = durable_tests::block_on(it.begin()).unwrap();
                $body
            }
        }
    }};
}
use in_transaction;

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
