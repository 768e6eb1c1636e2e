//! What an operator relies on under load: a fleet that follows its backlog, the front page, and tracing that costs little.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use durable_tests::{Api, Finished, World, binary, block_on, free_port, until};
use serde_json::json;

use crate::{
    median,
    scale::{STORED, analyze, multiply},
    spread,
};

/// A burst of attempts that take a second each, on children of 4 slots. Then 14 such attempts a second, for 90 s.
pub fn scaling(world: &World) -> String {
    let (supervisor, client) = (world.supervisor(&["--activity=2..16", "--concurrency=4"]), world.client());
    let start = || block_on(client.start_by_name("script", &json!({"call": {"takes_ms": 1000}}))).unwrap();
    let serving = || world.count("durable_workers WHERE role = 'activity'");
    let began = Instant::now();
    block_on(client.start_by_name("script", &json!({"all": vec![json!({"call": {"takes_ms": 1000}}); 600]}))).unwrap();
    until("it has grown", || serving() == 16);
    let grown = began.elapsed();
    world.all_complete(1);
    let done = Instant::now();
    until("it has shrunk", || serving() == 2);
    let (shrunk, logged, began) = (done.elapsed(), supervisor.log().len(), Instant::now());
    for number in 0..14 * 90 {
        sleep((Duration::from_secs(number) / 14).saturating_sub(began.elapsed()));
        start();
    }
    let log = supervisor.log();
    let sizes = Vec::from_iter(log[logged..].lines().filter_map(|line| Some(line.split_once(" to=")?.1)));
    world.all_complete(1 + 14 * 90);
    assert_eq!(world.marks("start", "").len(), 600 + 14 * 90, "an attempt was interrupted");
    format!(
        "16 children after {grown:.1?}, 2 again {shrunk:.1?} after the end; then under a steady load {sizes:?}; none interrupted"
    )
}

/// With a million runs, of which a tenth have failed with a traceback.
pub fn front(world: &World) -> String {
    let frames =
        "  File \"/srv/shop/charge.py\", line 41, in charge\n    answer = session.post(url, json=order)\n".repeat(12);
    world.write(
        "error",
        format!(
            "Traceback (most recent call last):\n{frames}urllib.error.HTTPError: HTTP Error 503: Service Unavailable"
        ),
    );
    world.write("durable.toml", r#"activities.charge = { run = "cat error >&2; exit 1", attempts = 1 }"#);
    let _supervisor = world.supervisor(&[]);
    world.durable(&["start", "sample.echo", "--id=done", "--wait"]).ok();
    world.durable(&["start", "charge", "--id=failed"]).ok();
    world.reaches("failed", "failed");
    multiply(world, "failed", 1, STORED / 10);
    multiply(world, "done", 2, STORED - STORED / 10);
    analyze(world);
    let ui = world.spawn(&mut world.command(binary("durable"), &["ui", "--listen=0"]));
    let api = Api::of(&ui);
    let time = |path: &str, text: &str| {
        let began = Instant::now();
        assert!(api.get(path).body.contains(text), "{path}");
        began.elapsed().as_secs_f64()
    };
    let front = spread((0..21).map(|_| time("/", "charge: HTTPError, status 503")).collect());
    let (all, search) = (time("/causes?status=failed", "100,001"), time("/runs?id_has=AILED-70001", "failed-70001"));
    format!("front page {front}; all causes {all:.1} s; a part of an id {search:.1} s")
}

/// Workflows a second with no tracing, and with a collector that refuses connections, by turns.
pub fn tracing(world: &World) -> String {
    let down = format!("http://127.0.0.1:{}", free_port());
    let rate = |endpoint: &str| {
        let world = World::new(world.kind);
        let mut bench = world.command(binary("durable"), &["bench", "--json", "--runs=5000"]);
        bench.env("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint).env("no_proxy", "127.0.0.1");
        Finished::of(&mut bench).json()["workflows_per_second"].as_f64().unwrap()
    };
    let (off, down): (Vec<_>, Vec<_>) = (0..3).map(|_| (rate(""), rate(&down))).unzip();
    format!("{:.0} a second with no tracing, {:.0} with the collector down", median(off), median(down))
}
