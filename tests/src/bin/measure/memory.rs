//! What large payloads cost a worker, and the small runs beside them.

use std::{
    fs,
    time::{Duration, Instant},
};

use durable_tests::{Process, World, binary, block_on};
use serde_json::json;

use crate::{engine::FLEET, spread};

const BYTES: usize = 3 << 20;

/// A batch of 50 runs that echo 3 MiB, and then of 500, each on a new fleet.
pub fn payloads(world: &World) -> String {
    let line = json!("x".repeat(BYTES)).to_string() + "\n";
    let measure = |runs: usize| {
        world.write("batch", line.repeat(runs));
        let (mut supervisor, began) =
            (world.spawn(&mut world.command(binary("durable-supervisor"), &FLEET)), Instant::now());
        supervisor.logs("serving");
        let large = format!("durable_runs WHERE status = 'completed' AND journal_bytes > {}", 2 * BYTES);
        let goal = world.count(&large) + runs as i64;
        let mut batch = world.spawn(&mut world.command(binary("durable"), &["start", "sample.echo", "--batch=batch"]));
        let small = small_runs_until(world, || world.count(&large) == goal);
        assert_eq!(batch.wait(), Some(0));
        let figures = format!("{runs} runs in {:.0?}, {}; a small run: {small}", began.elapsed(), peak(&supervisor));
        supervisor.stop();
        figures
    };
    [50, 500].map(measure).join("\n                    ")
}

/// One run that gathers 200 results of 3 MiB: under the default budget, and then under one that it fits in.
pub fn gather(world: &World) -> String {
    world.setup();
    let gather = json!({"all": vec![json!({"call": {"does": {"return_bytes": BYTES}}}); 200]});
    world.start("run", json!({"discard": gather}));
    let measure = |(budget, status): (&str, &str)| {
        let mut supervisor = world.supervisor(&[FLEET[0], FLEET[1], "--memory-budget", budget]);
        if status == "completed" {
            world.durable(&["retry", "run"]).ok();
        }
        let rested = || world.count("durable_queue WHERE queue_name = 'activity'") == 0;
        let small = small_runs_until(world, || {
            world.count(&format!("durable_runs WHERE id = 'run' AND status = '{status}'")) == 1 && rested()
        });
        let figures = format!("with {budget} it is {status}, {}; a small run: {small}", peak(&supervisor));
        assert!(!supervisor.log().contains("restarting a child"));
        supervisor.stop();
        figures
    };
    [("320MiB", "stalled"), ("1GiB", "completed")].map(measure).join("\n                    ")
}

/// One after another, each from before its start until its result is read.
fn small_runs_until(world: &World, done: impl Fn() -> bool) -> String {
    let (client, began, mut seconds) = (world.client(), Instant::now(), Vec::new());
    while seconds.is_empty() || !done() {
        assert!(began.elapsed() < Duration::from_secs(1200), "the large runs do not end");
        let asked = Instant::now();
        let run = block_on(client.start_by_name("sample.echo", &1)).unwrap();
        assert_eq!(block_on(run.result()).unwrap().as_str(), "1");
        seconds.push(asked.elapsed().as_secs_f64());
        std::thread::sleep(Duration::from_millis(200));
    }
    spread(seconds)
}

/// The most that any child has ever had resident, as the kernel has noted it.
fn peak(supervisor: &Process) -> String {
    let kilobytes = |pid| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .unwrap()
            .trim()
            .trim_end_matches(" kB")
            .parse::<u64>()
            .unwrap()
    };
    format!("largest worker {} MB", supervisor.children().into_iter().map(kilobytes).max().unwrap() * 1024 / 1_000_000)
}
