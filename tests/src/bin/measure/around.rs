//! What the inbox, labels and open streams cost.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use durable_tests::{Api, Mark, World, binary, block_on};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde_json::json;

use crate::{engine::FLEET, median, scale};

const SAMPLES: usize = 101;
const STREAMS: usize = 1000;

fn ui(world: &World) -> (durable_tests::Process, Api) {
    let ui = world.spawn(&mut world.command(binary("durable"), &["ui", "--listen=0"]));
    let api = Api::of(&ui);
    (ui, api)
}

/// From just before a start until its first activity runs, after a pause that keeps it out of step with any poll.
fn until_begun(world: &World, label: &str, start: impl FnOnce(serde_json::Value)) -> f64 {
    sleep(Duration::from_millis(fastrand::u64(50..150)));
    let asked = Mark::now();
    start(json!({"call": {"label": label}}));
    sleep(Duration::from_millis(50));
    world.mark("start", label, 1).at - asked
}

pub fn inbox(world: &World) -> String {
    let (_supervisor, client) = (world.supervisor(&FLEET), world.client());
    let sample = |number| {
        let plain = until_begun(world, &format!("plain-{number}"), |job| {
            drop(block_on(client.start_by_name("script", &job)).unwrap())
        });
        let insert =
            |job| format!("INSERT INTO durable_inbox (action, name, payload) VALUES ('start', 'script', '{job}')");
        (plain, until_begun(world, &format!("row-{number}"), |job| drop(world.sql().run(&insert(job)))))
    };
    let (plain, rows): (Vec<_>, Vec<_>) = (0..SAMPLES).map(sample).unzip();
    let (plain, rows) = (median(plain) * 1e3, median(rows) * 1e3);
    format!("a plain start {plain:.1} ms, a row {rows:.1} ms, {:.2} times", rows / plain)
}

/// Each of a million runs has a label of its own.
pub fn labels(world: &World) -> String {
    let mut supervisor = world.supervisor(&[]);
    world.durable(&["start", "sample.echo", "--id=done", "--wait"]).ok();
    supervisor.stop();
    world.sql().run("DELETE FROM durable_events");
    scale::multiply(world, "done", 1, scale::STORED);
    world.sql().run("INSERT INTO durable_labels SELECT run_key, 'order', id FROM durable_runs ORDER BY id");
    scale::analyze(world);
    let (_ui, api) = ui(world);
    let time = |criterion: &str| {
        let (id, began) = (format!("done-{}", fastrand::u64(100_000..scale::STORED)), Instant::now());
        assert_eq!(api.get(&format!("/api/runs?{criterion}{id}")).json(200)["runs"][0]["id"], id);
        began.elapsed().as_secs_f64()
    };
    let (ids, labels): (Vec<_>, Vec<_>) =
        (0..10 * SAMPLES).map(|_| (time("id_prefix="), time("label=order%3D"))).unzip();
    format!("by id {:.2} ms, by label {:.2} ms", median(ids) * 1e3, median(labels) * 1e3)
}

/// A start over HTTP, by turns with no stream open and with a thousand, each of a run of its own.
pub fn streams(world: &World) -> String {
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, most, most).unwrap();
    let (_supervisor, (_ui, api)) = (world.supervisor(&FLEET), ui(world));
    let runs = (0..STREAMS)
        .map(|id| json!({"workflow": "talker", "id": id.to_string(), "input": {"items": 3, "waits": true}}));
    api.post("/api/batches", json!({"runs": Vec::from_iter(runs)})).json(201);
    world.has(STREAMS as i64, "durable_runs WHERE awaited_signals <> '[]'");
    let start = |_| {
        sleep(Duration::from_millis(fastrand::u64(..40)));
        let began = Instant::now();
        api.post("/api/runs", json!({"workflow": "sample.echo"})).json(201);
        began.elapsed().as_secs_f64()
    };
    let (mut without, mut with) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        without.extend((0..SAMPLES).map(start));
        let mut streams = Vec::from_iter((0..STREAMS).map(|id| api.events(&format!("/api/runs/{id}/stream"))));
        streams.iter_mut().for_each(|events| assert_eq!(events.nth(3).unwrap().0, Some(4)));
        with.extend((0..SAMPLES).map(start));
    }
    format!(
        "a start takes {:.2} ms with no stream, and {:.2} ms with {STREAMS}",
        median(without) * 1e3,
        median(with) * 1e3
    )
}
