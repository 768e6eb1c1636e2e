//! Connections that are cut, go silent, lose replies or deadlock.

use std::time::Duration;

use durable_tests::{Kind, Link, Proxy, World, block_on, eventually, on, until};
use durable_worker::{
    Client,
    internal::{CHAIN, Chain},
};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::{ONE_ACTIVITY, call, hold};

on!(servers:
    ended_session_keeps_its_claim_or_stops_its_attempt,
    silent_connection_stops_attempts_before_another_has_them,
    frozen_worker_loses_its_claims_and_its_late_outcome,
    worker_lost_inside_a_transaction_frees_its_locks,
    worker_killed_in_a_blocked_statement_writes_nothing_late,
    killed_connection_never_acks,
    deadlock_never_acks,
    lost_commit_replies_double_nothing,
    cancelled_calls_leave_no_transaction_open,
    fleet_at_rest_keeps_few_connections,
);

/// The ids of the other connections to the world's database that match a condition, for PostgreSQL and for the rest.
fn connections(world: &World, postgres: &str, mysql: &str) -> Vec<String> {
    world.sql().run(&match world.kind {
        Kind::Postgres => format!("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND {postgres}"),
        _ => format!("SELECT id FROM {} WHERE db = DATABASE() AND id <> CONNECTION_ID() AND {mysql}", world.kind.processlist()),
    })
}

fn in_transaction(world: &World) -> &'static str {
    match world.kind {
        Kind::Mysql => {
            "id IN (SELECT processlist_id FROM performance_schema.threads \
             JOIN performance_schema.events_transactions_current USING (thread_id) WHERE state = 'ACTIVE')"
        }
        _ => "id IN (SELECT trx_mysql_thread_id FROM information_schema.innodb_trx)",
    }
}

fn cut(world: &World, connection: &str) {
    let end = if world.kind == Kind::Postgres {
        format!("SELECT pg_terminate_backend({connection})")
    } else {
        format!("KILL {connection}")
    };
    // It may have gone by itself.
    world.sql().attempt(&end).ok();
}

/// Makes the first pass of the one run wait, with the run's row locked, until the connection returned is dropped.
fn block_the_first_pass(world: &World) -> durable_tests::Connection {
    let (key, mut blocker) =
        (world.sql().run(&format!("SELECT {} FROM durable_runs", hex(world))).remove(0), world.connect());
    let key = if world.kind == Kind::Postgres { format!(r"'\x{key}'") } else { format!("x'{key}'") };
    blocker.run(&format!(
        "BEGIN; INSERT INTO durable_events (run_key, seq, type, recorded_at, body) VALUES ({key}, 2, 'x', 0, '')"
    ));
    blocker
}

fn hex(world: &World) -> &'static str {
    if world.kind == Kind::Postgres { "encode(run_key, 'hex')" } else { "HEX(run_key)" }
}

fn blocked_connection(world: &World) -> String {
    eventually("a commit is blocked", || {
        let on_mysql = match world.kind {
            Kind::Mysql => world.kind.blocked_inserting(),
            _ => "info LIKE 'INSERT INTO durable_events%'",
        };
        connections(world, "wait_event_type = 'Lock'", on_mysql).pop()
    })
}

fn ended_session_keeps_its_claim_or_stops_its_attempt(world: &World) {
    let (worker, _other) = (world.worker(&["--role=activity"]), world.worker(&["--role=journal"]));
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    connections(world, "true", "true").iter().for_each(|connection| cut(world, connection));
    worker.logs("will try again");
    world.start("later", call("later"));
    world.result("later");
    until("all attempts but one have stopped", || {
        world.marks("start", "job").len() == world.marks("stopped", "job").len() + 1
    });
    world.open("job");
    assert_eq!((world.result("run"), &*world.journal("run")), (json!("job"), ONE_ACTIVITY));
}

fn silent_connection_stops_attempts_before_another_has_them(world: &World) {
    let proxy = Proxy::to(&world.url);
    let _cut_off = world.worker(&["--lease=3s", "--database", &proxy.url]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let other = world.worker(&[]);
    proxy.set(Link::Silent);
    let again = world.mark("start", "job", 2);
    assert!(again.pid == other.pid() && world.mark("stopped", "job", 1).at < again.at);
    proxy.set(Link::Sound);
    world.open("job");
    world.all_complete(1);
    world.has(2, "durable_workers");
}

fn frozen_worker_loses_its_claims_and_its_late_outcome(world: &World) {
    let frozen = world.worker(&["--lease=2s"]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let other = world.worker(&[]);
    frozen.signal(Signal::SIGSTOP);
    assert_eq!(world.mark("start", "job", 2).pid, other.pid());
    other.signal(Signal::SIGSTOP);
    world.open("job");
    frozen.signal(Signal::SIGCONT);
    frozen.logs("the session has ended");
    assert_eq!(world.journal("run"), "ExecutionStarted ActivityScheduled");
    other.signal(Signal::SIGCONT);
    world.all_complete(1);
}

fn worker_lost_inside_a_transaction_frees_its_locks(world: &World) {
    let proxy = Proxy::to(&world.url);
    let _lost = world.worker(&["--lease=2s", "--database", &proxy.url]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let other = world.worker(&[]);
    // The attempt ends, and its outcome is written, but the COMMIT is held up until long after.
    proxy.set(Link::SilentAtCommit);
    world.open("job");
    until("the transaction is left open", || proxy.link() == Link::Silent);
    assert_eq!(world.result("run"), "job");
    assert_eq!(world.mark("start", "job", 2).pid, other.pid());
    proxy.set(Link::Sound);
    world.has(2, "durable_workers");
    assert_eq!(world.journal("run"), ONE_ACTIVITY);
}

fn worker_killed_in_a_blocked_statement_writes_nothing_late(world: &World) {
    world.setup();
    world.start("run", call("job"));
    let (blocker, mut killed) = (block_the_first_pass(world), world.worker(&[]));
    blocked_connection(world);
    killed.kill_all();
    let reaper = world.worker(&["--role=activity"]);
    until("its claim is free", || {
        world.workers() == [reaper.pid()] && world.count("durable_queue WHERE token = 0") == 1
    });
    drop(blocker);
    assert_eq!(world.journal("run"), "ExecutionStarted");
    let _worker = world.worker(&[]);
    world.all_complete(1);
}

fn killed_connection_never_acks(world: &World) {
    world.setup();
    world.start("run", call("job"));
    let (blocker, worker) = (block_the_first_pass(world), world.worker(&[]));
    cut(world, &blocked_connection(world));
    worker.logs("cannot commit");
    assert_eq!((world.count("durable_queue"), &*world.journal("run")), (1, "ExecutionStarted"));
    drop(blocker);
    assert_eq!((world.result("run"), &*world.journal("run")), (json!("job"), ONE_ACTIVITY));
}

fn deadlock_never_acks(world: &World) {
    world.setup();
    world.start("run", call("job"));
    world.sql().run("CREATE TABLE ballast (n INTEGER)");
    let mut rival = block_the_first_pass(world);
    // PostgreSQL ends whoever looks for the deadlock first; InnoDB ends the lighter transaction.
    match world.kind {
        Kind::Postgres => {
            let name = world.sql().run("SELECT current_database()").remove(0);
            world.sql().run(&format!("ALTER DATABASE {name} SET deadlock_timeout = '2s'"));
            rival.run("SET deadlock_timeout = '1h'")
        }
        _ => rival.run(&format!("INSERT INTO ballast VALUES {}", ["(1)"; 200].join(","))),
    };
    let worker = world.worker(&[]);
    blocked_connection(world);
    rival.run("UPDATE durable_runs SET trace = ''");
    worker.logs("eadlock");
    until("the server has counted it", || world.deadlocks() > 0);
    assert_eq!((world.count("durable_queue"), &*world.journal("run")), (1, "ExecutionStarted"));
    drop(rival);
    assert_eq!((world.result("run"), &*world.journal("run")), (json!("job"), ONE_ACTIVITY));
}

fn lost_commit_replies_double_nothing(world: &World) {
    let proxy = Proxy::to(&world.url);
    let _worker = world.worker(&["--database", &proxy.url]);
    let client = block_on(Client::connect(&proxy.url)).unwrap();
    proxy.set(Link::LosesCommitReplies(5));
    let script = json!({"seq": [call("job"), {"receive": "a"}, {"sleep": 0}]});
    for _ in 0..12 {
        let run = block_on(client.start_by_name("script", &script)).unwrap();
        block_on(run.signal_by_name("a", &1)).unwrap();
    }
    world.all_complete(12);
    assert!(proxy.lost_replies() >= 5);
    assert_eq!(
        (world.count("durable_events WHERE type = 'SignalReceived'"), world.marks("start", "job").len()),
        (12, 12)
    );
}

fn cancelled_calls_leave_no_transaction_open(world: &World) {
    world.setup();
    let proxy = Proxy::to(&world.url);
    let client = block_on(Client::connect(&proxy.url)).unwrap();
    let run = block_on(client.start(CHAIN, &Chain { steps: 1 }).id("run")).unwrap();
    proxy.set(Link::Slow(Duration::from_millis(3)));
    for ms in (0..120).step_by(8) {
        // A call that is let finish leaves a connection, so that the next is cut off inside its transaction.
        block_on(run.signal_by_name("kept", &ms)).unwrap();
        block_on(async { tokio::time::timeout(Duration::from_millis(ms), run.signal_by_name("cut", &ms)).await.ok() });
    }
    assert_eq!(world.count("durable_events WHERE body LIKE '%kept%'"), 15);
    let in_transaction = in_transaction(world);
    proxy.set(Link::Sound);
    block_on(run.signal_by_name("last", &0)).unwrap();
    world.sql().run("SELECT id FROM durable_runs FOR UPDATE NOWAIT");
    until("no transaction is open", || {
        connections(world, "state LIKE 'idle in transaction%'", in_transaction).is_empty()
    });
}

/// Each worker has its session and one for work. On PostgreSQL one of each role also listens.
fn fleet_at_rest_keeps_few_connections(world: &World) {
    let _fleet = world.supervisor(&["--journal=2", "--activity=4"]);
    assert_eq!(world.durable(&["start", "sample.fanout", r#"{"width": 2000}"#, "--wait"]).json(), 2000);
    let few = if world.kind == Kind::Postgres { 14 } else { 12 };
    until(&format!("it has {few}"), || connections(world, "backend_type = 'client backend'", "TRUE").len() == few);
}
