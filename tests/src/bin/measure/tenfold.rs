//! Work at one size and at ten times it.

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use durable_tests::{Kind, World, block_on, until};
use futures_util::future::try_join_all;
use serde_json::json;

use crate::{apps, engine::FLEET, median, supervisor::cpu_seconds};

/// Runs that have each slept, and all wake at once to call one activity.
pub fn waking(world: &World) -> String {
    apps::each(world, |world, app| {
        let (_fleet, client) = (apps::fleet(world, app, &FLEET), world.client());
        let time = |runs: i64| {
            let (script, before) = (json!({"seq": [{"sleep": 3_600_000}, {"echo": 1}]}), world.count("durable_runs"));
            block_on(try_join_all((0..runs).map(|_| client.start_by_name("script", &script).into_future()))).unwrap();
            world.has(runs, "durable_queue WHERE queue_name = 'timer'");
            let due = world.sql().number("SELECT MAX(updated_at) FROM durable_runs") + 1000;
            world.sql().run(&format!("UPDATE durable_queue SET due_at = {due}"));
            until("they have ended", || world.sql().run("SELECT 1 FROM durable_queue LIMIT 1").is_empty());
            world.all_complete(before + runs);
            (world.sql().number("SELECT MAX(updated_at) FROM durable_runs") - due) as f64
        };
        let (small, large): (Vec<_>, Vec<_>) = (0..3).map(|_| (time(1000), time(10_000))).unzip();
        let (small, large) = (median(small), median(large));
        format!("1000 in {small} ms, 10000 in {large} ms, {:.1} times", large / small)
    })
}

/// A start in the inbox, behind a flood of signals to another run.
pub fn flood(world: &World) -> String {
    let time = |signals: usize| {
        let world = World::new(world.kind);
        let _supervisor = world.supervisor(&FLEET);
        world.durable(&["start", "script", r#"{"receive": "end"}"#, "--id=flooded"]).ok();
        let insert = "INSERT INTO durable_inbox (action, run_id, name, payload) VALUES";
        let thousand = format!("{insert} {};", ["('signal', 'flooded', 'item', '1')"; 1000].join(","));
        let flood = thousand.repeat(signals / 1000);
        world.sql().run(&format!("BEGIN; {flood} {insert} ('start', 'other', 'sample.echo', '1'); COMMIT"));
        let began = Instant::now();
        world.has(1, "durable_runs WHERE id = 'other'");
        let started = began.elapsed();
        while !world.sql().run("SELECT 1 FROM durable_inbox LIMIT 1").is_empty() {
            sleep(Duration::from_millis(20));
        }
        let drained = began.elapsed();
        assert_eq!(world.sql().number("SELECT last_seq FROM durable_runs WHERE id = 'flooded'"), signals as i64 + 1);
        format!("behind {signals} it starts in {started:.0?}, and they drain in {drained:.1?}")
    };
    [10_000, 100_000].map(time).join("; ")
}

/// What a program with many activities costs while it is idle, and for one run.
pub fn names(world: &World) -> String {
    let measure = |names: usize| {
        let world = World::new(world.kind);
        let entries = (0..names).map(|number| format!("activities.job{number} = {{ run = \"true\" }}\n"));
        world.write("durable.toml", String::from_iter(entries));
        let (supervisor, client) = (world.supervisor(&FLEET), world.client());
        sleep(Duration::from_secs(3));
        let processes = [supervisor.children(), server_processes(&world)].concat();
        let before = Vec::from_iter(processes.iter().map(|&pid| cpu_seconds(pid)));
        sleep(Duration::from_secs(10));
        // The server's process for a connection that was closed meanwhile has been idle.
        let used = processes.iter().zip(before).filter_map(|(&pid, before)| Some(cpu_seconds(pid)? - before?));
        let percent = used.sum::<f64>() * 10.0;
        let one = |_| {
            sleep(Duration::from_millis(fastrand::u64(20..40)));
            let began = Instant::now();
            let run = block_on(client.start_by_name("sample.chain", &json!({"steps": 3}))).unwrap();
            assert_eq!(block_on(run.result()).unwrap().as_str(), "3");
            began.elapsed().as_secs_f64()
        };
        format!("with {names}, {percent:.2}% of a core and {:.1} ms", median((0..101).map(one).collect()) * 1e3)
    };
    [0, 100, 1000].map(measure).join("; ")
}

/// The processes that serve this database, if its server is on this machine.
fn server_processes(world: &World) -> Vec<i32> {
    let pids = match world.kind {
        Kind::Sqlite => Vec::new(),
        Kind::Postgres => world.sql().run("SELECT pid FROM pg_stat_activity WHERE datname = current_database()"),
        _ => vec![fs::read_to_string(&world.sql().run("SELECT @@pid_file")[0]).unwrap()],
    };
    pids.iter().map(|pid| pid.trim().parse().unwrap()).collect()
}
