//! Nothing waits for what a user holds, but that which must: not for an open transaction, a log or an idle socket.

use std::{
    io::{Read, Write},
    net::TcpStream,
    process::Stdio,
    time::Duration,
};

use durable_tests::{Api, Kind, World, binary, block_on, children_of, eventually, free_port, kill, on, until};
use durable_worker::{Client, Joinable};
use serde_json::{Value, json};
use sqlx::{Connection, MySqlConnection, PgConnection, SqliteConnection, postgres::PgListener};

use crate::{HOUR_MS, call, supervising::Endpoints};

on!(servers:
    open_start_holds_up_only_the_run_that_wants_its_id,
    open_start_holds_up_only_its_duplicate,
    open_signal_holds_up_only_calls_to_its_run,
    signal_within_an_old_snapshot_is_still_sent_once,
);
on!(postgres: backoff_and_a_joined_commit_wake_a_worker);
on!(sqlite:
    joined_commit_sends_a_notification,
    log_that_nobody_reads_stops_no_restart_and_its_loss_is_counted,
    idle_sockets_keep_out_no_probe,
    waiting_clients_keep_out_no_write,
);

/// Runs `$body` with `$tx` open on the world's server, and then commits it.
macro_rules! in_transaction {
    ($world:expr, |$tx:ident| $body:expr) => {
        match $world.kind {
            Kind::Postgres => in_transaction!(PgConnection, $world, $tx, $body),
            _ => in_transaction!(MySqlConnection, $world, $tx, $body),
        }
    };
    ($connection:ty, $world:expr, $tx:ident, $body:expr) => {{
        let mut connection = block_on(<$connection>::connect(&$world.url)).unwrap();
        let mut $tx = block_on(connection.begin()).unwrap();
        let value = $body;
        block_on($tx.commit()).unwrap();
        value
    }};
}

fn start_within(client: &Client, id: &str, tx: &mut impl Joinable) {
    block_on(client.start_by_name("script", &call(id)).id(id).priority(1).within(tx)).unwrap();
}

/// Whether some connection to the database waits for a row.
fn is_blocked(world: &World) -> bool {
    let inserting = format!(
        "{} WHERE db = DATABASE() AND time > 1 AND {}",
        world.kind.processlist(),
        world.kind.blocked_inserting()
    );
    0 < world.count(match world.kind {
        Kind::Postgres => "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND now() - query_start > '1s'",
        _ => &inserting,
    })
}

fn open_start_holds_up_only_the_run_that_wants_its_id(world: &World) {
    let (worker, client) = (world.worker(&[]), world.client());
    in_transaction!(world, |tx| {
        start_within(&client, "x", &mut tx);
        world.start("parent", json!({"try": {"child": {"id": "x", "runs": call("child")}}}));
        // Its pass is put off twice, so it has been tried.
        for _ in 0..2 {
            let due = world.sql().number("SELECT MIN(due_at) FROM durable_queue");
            world.has(0, &format!("durable_queue WHERE due_at = {due}"));
        }
        world.start("other", json!({"child": {"id": "y", "runs": call("other")}}));
        assert_eq!((world.result("other"), &*world.journal("parent")), (json!("other"), "ExecutionStarted"));
    });
    assert_eq!((world.result("parent"), world.result("x")), (json!("conflict"), json!("x")));
    assert!(!worker.log().contains("cannot commit"));
}

fn open_start_holds_up_only_its_duplicate(world: &World) {
    let client = world.client();
    let start = |id: &str| client.start_by_name("script", &call(id)).id(id).priority(1).into_future();
    let duplicates = in_transaction!(world, |tx| {
        start_within(&client, "x", &mut tx);
        let duplicates = block_on(async { [(); 6].map(|()| tokio::spawn(start("x"))) });
        for round in 0..5 {
            let others = block_on(async { [0, 1, 2].map(|other| tokio::spawn(start(&format!("{round}-{other}")))) });
            others.into_iter().for_each(|other| drop(block_on(other).unwrap().unwrap()));
            assert!(!is_blocked(world));
        }
        assert!(!duplicates.iter().any(|duplicate| duplicate.is_finished()));
        duplicates
    });
    duplicates.into_iter().for_each(|duplicate| drop(block_on(duplicate).unwrap().unwrap()));
    assert_eq!(world.count("durable_runs"), 16);
}

fn open_signal_holds_up_only_calls_to_its_run(world: &World) {
    let (_worker, client) = (world.worker(&[]), world.client());
    world.start("locked", json!({"seq": [{"receive": "a"}, {"receive": "b"}]}));
    world.catches_up("locked");
    let locked = client.run::<Value>("locked");
    let waiting = in_transaction!(world, |tx| {
        block_on(locked.signal_by_name("a", &1).within(&mut tx)).unwrap();
        let waiting =
            block_on(async { [(); 8].map(|()| tokio::spawn(locked.signal_by_name("b", &2).key("k").into_future())) });
        let other = block_on(client.start_by_name("script", &json!({"receive": "a"}))).unwrap();
        block_on(other.signal_by_name("a", &3)).unwrap();
        assert_eq!(block_on(other.result()).unwrap().as_str(), "3");
        assert!(!waiting.iter().any(|call| call.is_finished()));
        waiting
    });
    waiting.into_iter().for_each(|call| block_on(call).unwrap().unwrap());
    assert_eq!(world.result("locked"), json!([1, 2]));
}

fn signal_within_an_old_snapshot_is_still_sent_once(world: &World) {
    let run = block_on(world.client().start_by_name("script", &json!({"receive": "a"}))).unwrap();
    in_transaction!(world, |tx| {
        block_on(sqlx::raw_sql("SELECT COUNT(*) FROM durable_events").execute(&mut *tx)).unwrap();
        block_on(run.signal_by_name("a", &1).key("k")).unwrap();
        block_on(run.signal_by_name("a", &1).key("k").within(&mut tx)).unwrap();
    });
    assert_eq!(world.journal(run.id()), "ExecutionStarted SignalReceived");
}

fn backoff_and_a_joined_commit_wake_a_worker(world: &World) {
    let client = world.client();
    let notified = |role: &str, cause: &mut dyn FnMut()| {
        let mut listener = block_on(PgListener::connect(&world.url)).unwrap();
        block_on(listener.listen(&format!("durable_{role}"))).unwrap();
        cause();
        block_on(async move {
            tokio::time::timeout(Duration::from_secs(90), listener.recv()).await.expect("a notification comes").unwrap()
        });
    };
    notified("journal", &mut || in_transaction!(world, |tx| start_within(&client, "run", &mut tx)));
    notified("journal", &mut || {
        in_transaction!(world, |tx| block_on(client.run::<()>("run").signal_by_name("a", &1).within(&mut tx)).unwrap())
    });

    let mut journal = world.worker(&["--role=journal"]);
    world.start("again", json!({"call": {"label": "again", "fails": 1, "backoff_ms": HOUR_MS}}));
    world.has(2, "durable_queue WHERE queue_name = 'activity'");
    journal.stop();
    let mut activity = None;
    notified("activity", &mut || activity = Some(world.worker(&["--role=activity"])));
    world.has(1, "durable_queue WHERE failures = 1");
}

fn joined_commit_sends_a_notification(world: &World) {
    world.worker(&["--role=journal"]).stop();
    let (client, path) = (world.client(), format!("{}-durable/journal", world.url));
    let mut listener =
        block_on(async { tokio::net::unix::pipe::OpenOptions::new().read_write(true).open_receiver(path) }).unwrap();
    in_transaction!(SqliteConnection, world, tx, start_within(&client, "run", &mut tx));
    let notified =
        async { tokio::time::timeout(Duration::from_secs(90), tokio::io::AsyncReadExt::read_u8(&mut listener)).await };
    block_on(notified).expect("a notification comes").unwrap();
}

fn log_that_nobody_reads_stops_no_restart_and_its_loss_is_counted(world: &World) {
    let (port, (mut reader, writer)) = (free_port().to_string(), std::io::pipe().unwrap());
    let mut command = world.command("sh", &["-c", r#"exec "$@" 2>&0 </dev/null"#, "sh"]);
    command.arg(binary("durable-supervisor")).args(["--activity=1", "--listen", &port, "--"]).arg(binary("fixture"));
    let supervisor = durable_tests::Process::spawn_with_input(command.stdin(Stdio::from(writer)), world.folder());
    until("both serve", || world.workers().len() == 2);
    world.write("loud", json!({"seq": vec![json!({"log": "x".repeat(20_000)}); 100]}).to_string());
    world.durable(&["start", "script", "@loud", "--wait", "--timeout=90s"]).ok();
    let endpoints = Endpoints(format!("127.0.0.1:{port}"));
    until("the loss is counted", || {
        let metrics = endpoints.get("/metrics").1;
        metrics.contains("\ndurable_log_lines_dropped_total ") && !metrics.contains("dropped_total 0\n")
    });
    for round in 0..3 {
        let activity = eventually("an activity child serves", || {
            let pid = world.sql().run("SELECT pid FROM durable_workers WHERE role = 'activity'").pop()?.parse().ok()?;
            children_of(supervisor.pid()).contains(&pid).then_some(pid)
        });
        kill(activity);
        world.start(&round.to_string(), call("job"));
        world.result(&round.to_string());
    }
    let (mut log, mut buffer) = (Vec::new(), [0; 64 * 1024]);
    while !String::from_utf8_lossy(&log).contains("of this log were dropped") {
        let read = reader.read(&mut buffer).unwrap();
        log.extend(&buffer[..read]);
    }
}

fn idle_sockets_keep_out_no_probe(world: &World) {
    let supervisor = world.supervisor(&["--listen=0"]);
    let endpoints = Endpoints::of(&supervisor);
    let idle: Vec<_> = (0..70).map(|_| TcpStream::connect(&endpoints.0).unwrap()).collect();
    assert_eq!(endpoints.get("/healthz").0, 200);
    // It was let in by closing the oldest, and not by waiting until they had all timed out.
    assert!(!is_open(&idle[0]) && is_open(&idle[8]));
}

fn is_open(mut stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    stream.read(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
}

fn waiting_clients_keep_out_no_write(world: &World) {
    let (soft, hard) = nix::sys::resource::getrlimit(nix::sys::resource::Resource::RLIMIT_NOFILE).unwrap();
    nix::sys::resource::setrlimit(nix::sys::resource::Resource::RLIMIT_NOFILE, soft.max(hard.min(4096)), hard).unwrap();
    let _worker = world.worker(&[]);
    let ui = world.spawn(&mut world.command(binary("durable"), &["ui", "--listen=0"]));
    let api = Api::of(&ui);
    world.start("run", json!({"receive": "a"}));
    let ask = |request: &str, rest: &str| {
        let mut stream = TcpStream::connect(&api.address).unwrap();
        write!(stream, "{request} HTTP/1.1\r\nHost: {}\r\n{rest}\r\n", api.address).unwrap();
        stream
    };
    let waiting: Vec<_> = (0..950).map(|_| ask("GET /api/runs/run/result?wait=2m", "")).collect();
    let uploads: Vec<_> = (0..100).map(|_| ask("POST /api/runs", "Content-Length: 1000000\r\n")).collect();
    api.post("/api/runs/run/signals/a", 7).json(204);
    assert!(is_open(&uploads[99]));
    let answer = |mut stream: &TcpStream| {
        let mut status = [0; 12];
        stream.read_exact(&mut status).map(|()| String::from_utf8_lossy(&status[9..]).into_owned()).unwrap()
    };
    let answers: Vec<_> = waiting.iter().map(answer).collect();
    assert!(answers.iter().all(|status| ["200", "202"].contains(&&**status)));
    assert!(answers.iter().filter(|status| *status == "200").count() >= 700);
}
