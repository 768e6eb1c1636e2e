//! Whether cost grows with what is stored, with the backlog, or with time.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread::sleep,
    time::{Duration, Instant},
};

use durable_tests::{Kind, Process, World, block_on, megabytes};
use durable_worker::internal::{CHAIN, Chain};
use serde_json::json;

use crate::{engine::FLEET, spread};

pub const STORED: u64 = 1_000_000;
/// How many workflows are under way at once under full load.
const WIDTH: usize = 4_000;

/// A client that keeps the fleet busy, and checks each result.
struct Load {
    done: Arc<AtomicU64>,
    stop: Arc<AtomicBool>,
    thread: std::thread::JoinHandle<()>,
}

impl Load {
    fn on(world: &World) -> Self {
        let (client, done, stop) = (world.client(), Arc::<AtomicU64>::default(), Arc::<AtomicBool>::default());
        let shared = (client, done.clone(), stop.clone());
        let keep_busy = async |(client, done, stop): (durable_worker::Client, Arc<AtomicU64>, Arc<AtomicBool>)| {
            while !stop.load(Relaxed) {
                assert_eq!(client.start(CHAIN, &Chain { steps: 3 }).await.unwrap().result().await.unwrap(), 3);
                done.fetch_add(1, Relaxed);
            }
        };
        let all = async move {
            (0..WIDTH).map(|_| keep_busy(shared.clone())).collect::<tokio::task::JoinSet<_>>().join_all().await
        };
        Self { done, stop, thread: std::thread::spawn(|| drop(block_on(all))) }
    }

    /// Workflows a second. They finish in waves, so this counts their steps instead, through the journal's growth.
    fn rate(&self, world: &World, seconds: u64) -> f64 {
        let progress = || {
            let live = world.sql().number("SELECT COALESCE(SUM(last_seq), 0) FROM durable_runs WHERE status = 'running' AND run_key > (SELECT run_key FROM durable_runs WHERE id = 'marker')");
            self.done.load(Relaxed) as f64 + live as f64 / 8.0
        };
        let (before, began) = (progress(), Instant::now());
        sleep(Duration::from_secs(seconds));
        (progress() - before) / began.elapsed().as_secs_f64()
    }

    fn end(self) {
        self.stop.store(true, Relaxed);
        self.thread.join().unwrap();
    }
}

/// A fleet, and a run after which all the load's runs come.
fn fleet(world: &World) -> Process {
    let supervisor = world.supervisor(&FLEET);
    world.durable(&["start", "sample.chain", r#"{"steps": 3}"#, "--id=marker", "--wait"]).ok();
    supervisor
}

pub fn analyze(world: &World) {
    world.sql().run(match world.kind {
        Kind::Sqlite | Kind::Postgres => "ANALYZE",
        _ => "ANALYZE TABLE durable_runs, durable_events, durable_queue",
    });
}

/// Copies a run's rows `count` times, under keys that are older than any real one and begin with the digit `series`.
pub fn multiply(world: &World, id: &str, series: u8, count: u64) {
    let (key, text): (_, fn(&str) -> String) = match world.kind {
        Kind::Sqlite => (format!("unhex(printf('00{series}%029d', n))"), |id| format!("'{id}-' || n")),
        Kind::Postgres => {
            (format!("decode('00{series}' || lpad(n::text, 29, '0'), 'hex')"), |id| format!("'{id}-' || n"))
        }
        _ => (format!("UNHEX(CONCAT('00{series}', LPAD(n, 29, '0')))"), |id| format!("CONCAT('{id}-', n)")),
    };
    let runs = "workflow, status, format, last_seq, consumed_seq, began_seq, journal_bytes, resume_id, has_children, \
                awaited_signals, stalled_steps, error, trace, priority, parent_step, on_parent_close, created_at, updated_at, setback";
    let tables = [
        ("runs", format!("id, {runs}"), format!("{}, {runs}", text(id))),
        ("events", "seq, type, once, recorded_at, body".into(), String::new()),
        ("queue", "step, id, queue_name, lane, name, limit_key, due_at, format, body".into(), String::new()),
    ];
    let mut sql = world.sql();
    let digits: Vec<_> = (0..100).map(|digit| format!("({digit})")).collect();
    sql.run(&format!("CREATE TABLE digits (d INTEGER); INSERT INTO digits VALUES {}", digits.join(", ")));
    for (table, columns, values) in &tables {
        let values = if values.is_empty() { columns } else { values };
        sql.run(&format!("CREATE TABLE model AS SELECT * FROM durable_{table} WHERE run_key = (SELECT run_key FROM durable_runs WHERE id = '{id}')"));
        for first in (0..count).step_by(10_000) {
            let numbers = format!("(SELECT {first} + a.d * 100 + b.d AS n FROM digits a, digits b) numbers");
            sql.run(&format!("INSERT INTO durable_{table} (run_key, {columns}) SELECT {key}, {values} FROM {numbers} CROSS JOIN model ORDER BY n"));
        }
        sql.run("DROP TABLE model");
    }
    let of = |rows: &str| format!("{count} * (SELECT COUNT(*) FROM durable_runs r WHERE id = '{id}' AND {rows})");
    let timers = of("EXISTS (SELECT 1 FROM durable_queue q WHERE q.run_key = r.run_key AND queue_name = 'timer')");
    sql.run(&format!(
        "DROP TABLE digits; INSERT INTO durable_tallies VALUES ({series}, {}, 0, {}, {}, 0, 0, {timers}, 0, 0, 0)",
        of("status = 'running'"),
        of("status = 'completed'"),
        of("status = 'failed'")
    ));
}

/// Throughput and the commands' times, before and after a million finished runs and a million sleeping ones are added.
pub fn stored(world: &World) -> String {
    let throughput = || {
        let (_supervisor, load) = (fleet(world), Load::on(world));
        sleep(Duration::from_secs(5));
        let rate = load.rate(world, 20);
        load.end();
        rate
    };
    let (empty, mut supervisor) = (throughput(), world.supervisor(&[]));
    world.durable(&["start", "sample.echo", "--id=done", "--wait"]).ok();
    world.start("asleep", json!({"sleep": 86_400_000}));
    world.catches_up("asleep");
    supervisor.stop();
    multiply(world, "done", 1, STORED);
    multiply(world, "asleep", 2, STORED);
    analyze(world);
    let full = throughput();
    assert_eq!(world.durable(&["status", "--json"]).json()["queues"]["timer"]["delayed"], STORED + 1);
    let commands: [&[&str]; 6] = [
        &["status"],
        &["list"],
        &["list", "--status=failed"],
        &["list", "--status=running"],
        &["list", "--id-prefix=done-5000"],
        &["show", "asleep-500000"],
    ];
    let time = |args: &[&str]| {
        let once = |_| {
            let began = Instant::now();
            world.durable(args).ok();
            began.elapsed().as_secs_f64()
        };
        format!("{}: {}", args.join(" "), spread((0..5).map(once).collect()))
    };
    format!("{empty:.0}/s empty, {full:.0}/s full; {}", commands.map(time).join("; "))
}

/// How quickly runs of one activity drain, and in how much memory, when all are queued before the fleet starts.
pub fn backlog(world: &World) -> String {
    let drain = |runs: u64| {
        let world = World::new(world.kind);
        let mut registering = world.worker(&["--role=activity"]);
        world.durable(&["start", "sample.echo", "--id=queued"]).ok();
        registering.stop();
        multiply(&world, "queued", 1, runs);
        let (supervisor, began, mut memory) = (world.supervisor(&FLEET), Instant::now(), 0f64);
        while world.sql().number("SELECT SUM(runs_running) FROM durable_tallies") > 0 {
            memory = memory.max(supervisor.children().into_iter().filter_map(|child| megabytes(child, "Pss:")).sum());
            sleep(Duration::from_millis(200));
        }
        let rate = runs as f64 / began.elapsed().as_secs_f64();
        assert_eq!(world.count("durable_runs WHERE status = 'completed'"), runs as i64 + 1);
        format!("{runs} at {rate:.0}/s in {memory:.0} MB")
    };
    [20_000, 200_000].map(drain).join("; ")
}

/// Throughput with nothing waiting, and beside 100,000 attempts that wait on a limit, as many on one key of another, and
/// as many on a pause. The two databases are measured by turns, so that a change in the machine's speed falls on both.
pub fn waiting(world: &World) -> String {
    const NAMES: [&str; 3] = ["limited", "keyed", "paused"];
    let file = r#"
        limits = { one.concurrency = 1, each.per_key.concurrency = 1 }
        activities.limited = { run = "sleep 3600", limit = "one" }
        activities.keyed = { run = "sleep 3600", limit = "each", limit_key = "/input" }
        activities.paused.run = "sleep 3600"
    "#;
    world.write("durable.toml", file);
    let mut scheduling = world.worker(&["--role=journal"]);
    for name in NAMES {
        world.durable(&["start", name, "1", "--id", name]).ok();
    }
    world.has(3, "durable_queue WHERE queue_name = 'activity'");
    scheduling.stop();
    world.durable(&["pause", "--activity=paused"]).ok();
    (1..).zip(NAMES).for_each(|(series, name)| multiply(world, name, series, 100_000));

    let plain = World::new(world.kind);
    let _fleets = [fleet(&plain), fleet(world)];
    let (began, unparked) = (
        Instant::now(),
        "SELECT 1 FROM durable_queue WHERE session_id = 0 AND queue_name = 'activity' AND lane = 'keyed'",
    );
    while !world.sql().run(&format!("{unparked} LIMIT 1")).is_empty() {
        sleep(Duration::from_millis(200));
    }
    let parking = began.elapsed().as_secs_f64();
    let rate = |world: &World| {
        let (load, began) = (Load::on(world), Instant::now());
        // Each of its callers is then in its first workflow.
        sleep(Duration::from_millis(100));
        let done = load.done.clone();
        load.end();
        done.load(Relaxed) as f64 / began.elapsed().as_secs_f64()
    };
    let rounds = [(); 3].map(|()| [rate(&plain), rate(world)]);
    let [alone, beside] = [0, 1].map(|side| rounds.iter().map(|round| round[side]).sum::<f64>() / 3.0);
    assert_eq!(world.count("durable_queue WHERE token = 0"), 300_001);
    format!("{alone:.0}/s alone, {beside:.0}/s beside them, of {rounds:.0?}; parking took {parking:.1} s")
}

/// Ten minutes at full load, after statistics were gathered on nearly empty tables.
pub fn decay(world: &World) -> String {
    let _supervisor = fleet(world);
    analyze(world);
    let (load, mut largest) = (Load::on(world), 0.0);
    let minute = |_| {
        let rate = load.rate(world, 60);
        let bytes = match world.kind {
            Kind::Sqlite => std::fs::metadata(format!("{}-wal", world.url)).unwrap().len() as i64,
            Kind::Postgres => world.sql().number("SELECT pg_total_relation_size('durable_queue')"),
            _ => world.sql().number("SELECT file_size FROM information_schema.innodb_tablespaces WHERE name = CONCAT(DATABASE(), '/durable_queue')"),
        };
        largest = f64::max(largest, bytes as f64 / 1e6);
        format!("{rate:.0}/s {:.0} MB", bytes as f64 / 1e6)
    };
    let minutes: Vec<_> = (0..10).map(minute).collect();
    load.end();
    format!(
        "each minute, with the size of the queue table or else the WAL: {}; at most {largest:.0} MB",
        minutes.join(", ")
    )
}

/// From when a timer is due until its event is in the journal, on an idle fleet.
pub fn timers(world: &World) -> String {
    let _supervisor = world.supervisor(&FLEET);
    let late = |number: i64| {
        let (id, delay) = (format!("timer-{number}"), 10 + number * number * 4);
        world.start(&id, json!({"sleep": delay}));
        sleep(Duration::from_millis(delay as u64 + 100));
        world.result(&id);
        let events = format!("durable_events e JOIN durable_runs r ON r.run_key = e.run_key WHERE r.id = '{id}'");
        let late = world
            .sql()
            .number(&format!("SELECT MAX(recorded_at) - MIN(recorded_at) FROM {events} AND type LIKE 'Timer%'"))
            - delay;
        assert!(late >= 0, "a timer fired early");
        late as f64 / 1e3
    };
    format!("late by: {}", spread((0..21).map(late).collect()))
}
