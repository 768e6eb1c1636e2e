//! Speed, recovery, and how cost grows with the length of a run.

use std::time::Instant;

use durable_tests::{Api, Kind, Mark, Soak, World, binary, block_on, eventually, kill, until};
use serde_json::json;

use crate::{median, spread};

pub const FLEET: [&str; 2] = ["--journal=2", "--activity=4"];

pub fn bench(world: &World) -> String {
    world.durable(&["bench", "--json"]).ok()
}

pub fn soak(world: &World) -> String {
    // A worker must often outlive a batch, or the soak would do nothing but restart them.
    let every = match world.kind {
        Kind::Sqlite => "80ms",
        Kind::Postgres | Kind::Mariadb => "140ms",
        Kind::Mysql => "220ms",
    };
    Soak { seed: 1, runs: 25_000, kills: 500, long_faults: 10, restarts: 4, width: 800, every }
        .run(world.kind)
        .to_string()
}

/// From `kill -9` of a supervisor and all its children, until another's child runs the attempt.
pub fn failover(world: &World) -> String {
    let mut holder = world.supervisor(&[]);
    world.start("run", json!({"call": {"label": "job", "holds": true}}));
    world.mark("start", "job", 1);
    let fail_over = |nth| {
        let mut old = std::mem::replace(&mut holder, world.supervisor(&["--max-deaths=100"]));
        std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(..300)));
        let killed = Mark::now();
        old.kill_all();
        world.mark("start", "job", nth).at - killed
    };
    spread((2..=10).map(fail_over).collect())
}

/// From `kill -9` of a child, until the run moves on: for an ordinary step its next attempt, and for one that is at most
/// once the step after it. A command's own start is part of its figure.
pub fn recovery(world: &World) -> String {
    let file = r#"
        activities.hang = { run = "cut -d' ' -f4 /proc/$PPID/stat > pid; exec sleep 600", at_most_once = true }
        workflows.hangs = { steps = [{ activity = "hang" }], on_failure = "note" }
        activities.note.run = "date +%s.%N > noted"
    "#;
    world.write("durable.toml", file);
    let supervisor = world.supervisor(&FLEET);
    let kill_at = |pid| {
        until("the fleet is whole", || world.whole(&supervisor).len() == 6);
        std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(100..200)));
        let killed = Mark::now();
        kill(pid);
        killed
    };
    let taken = |name: &str| {
        let path = world.folder().join(name);
        let value = eventually("it is written", || std::fs::read_to_string(&path).ok()?.trim().parse::<f64>().ok());
        std::fs::remove_file(path).unwrap();
        value
    };
    let in_rust = |at_most_once: bool, round: u32| {
        let (id, after) = (format!("{at_most_once}-{round}"), format!("after-{round}"));
        let job = json!({"call": {"label": id, "holds": true, "at_most_once": at_most_once}});
        world.start(&id, if at_most_once { json!({"seq": [{"try": job}, {"call": {"label": after}}]}) } else { job });
        let killed = kill_at(world.mark("start", &id, 1).pid);
        let moved = if at_most_once { world.mark("start", &after, 1) } else { world.mark("start", &id, 2) };
        world.open(&id);
        world.result(&id);
        moved.at - killed
    };
    let command = |_| {
        world.durable(&["start", "hangs"]).ok();
        let killed = kill_at(taken("pid") as i32);
        taken("noted") - killed
    };
    let [ordinary, once] = [false, true].map(|once| spread((0..31).map(|round| in_rust(once, round)).collect()));
    format!(
        "ordinary: {ordinary}; at most once: {once}; an at-most-once command: {}",
        spread((0..31).map(command).collect())
    )
}

/// What ten times the steps cost.
pub fn length(world: &World) -> String {
    let (client, _supervisor) = (world.client(), world.supervisor(&FLEET));
    let time = |workflow: &str, field: &str, size: u64| {
        let (began, run) = (Instant::now(), block_on(client.start_by_name(workflow, &json!({field: size}))).unwrap());
        // Waiting for the result would add up to a tenth to the time, so the journal's own clock is read instead.
        assert_eq!(block_on(run.result()).unwrap().as_str(), size.to_string());
        let ms =
            world.sql().number(&format!("SELECT updated_at - created_at FROM durable_runs WHERE id = '{}'", run.id()));
        assert!(ms as u128 <= began.elapsed().as_millis() + 1);
        ms as f64
    };
    let compare = |(workflow, field)| {
        let [small, large] = [1000, 10_000].map(|size| median((0..3).map(|_| time(workflow, field, size)).collect()));
        format!("{workflow}: 1000 in {small} ms, 10000 in {large} ms, {:.1} times", large / small)
    };
    [("sample.chain", "steps"), ("sample.fanout", "width")].map(compare).join("; ")
}

/// `durable replay` of one long journal, from the start of the process to its end.
pub fn replay(world: &World) -> String {
    let mut supervisor = world.supervisor(&FLEET);
    assert_eq!(world.durable(&["start", "sample.fanout", r#"{"width": 50000}"#, "--id=run", "--wait"]).json(), 50_000);
    supervisor.stop();
    let replay = |_| {
        let began = Instant::now();
        assert!(world.durable(&["replay", "run"]).ok().starts_with("1 run(s) replay"));
        began.elapsed().as_secs_f64()
    };
    format!("{} events: {}", world.count("durable_events"), spread((0..5).map(replay).collect()))
}

/// The dashboard's page of a run that has 100,002 events.
pub fn page(world: &World) -> String {
    let _supervisor = world.supervisor(&FLEET);
    assert_eq!(world.durable(&["start", "sample.fanout", r#"{"width": 50000}"#, "--id=run", "--wait"]).json(), 50_000);
    let ui = world.spawn(&mut world.command(binary("durable"), &["ui", "--listen=0"]));
    let api = Api::of(&ui);
    let open = |_| {
        let began = Instant::now();
        assert!(api.get("/run?id=run").body.contains("of 100,002"));
        began.elapsed().as_secs_f64()
    };
    spread((0..5).map(open).collect())
}
