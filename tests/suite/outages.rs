//! Servers that are down, restart, fail over, or run out of something.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
};

use durable_tests::{Connection, Finished, Kind, Link, Proxy, Server, World, binary, block_on, on, until};
use durable_worker::{
    Client,
    internal::{CHAIN, Chain},
};
use serde_json::json;

use crate::{call, hold, installing::account, own_server, supervising::Endpoints};

on!(servers:
    restarts_under_load_lose_nothing_and_end_no_child,
    workers_wait_for_a_database_that_is_down,
    read_only_server_is_waited_out_with_no_reaping,
    server_out_of_connections_costs_no_attempt,
    many_producers_and_consumers_meet_no_deadlock,
);
on!(all: full_disk_costs_no_attempt, old_snapshot_stops_nothing);

fn start_chains(client: &Client, count: usize) {
    let start = |client: Client| tokio::spawn(async move { client.start(CHAIN, &Chain { steps: 3 }).await });
    block_on(async {
        for started in (0..count).map(|_| start(client.clone())).collect::<Vec<_>>() {
            started.await.unwrap().unwrap();
        }
    });
}

fn restarts_under_load_lose_nothing_and_end_no_child(world: &World) {
    let (mut server, world) = own_server(world, &[]);
    let (client, supervisor) = (world.client(), world.supervisor(&["--lease=10m"]));
    let children = supervisor.children();
    world.start("long", hold("long"));
    world.mark("start", "long", 1);
    for end in [Server::stop, Server::kill] {
        start_chains(&client, 100);
        end(&mut server);
        server.start();
        world.reconnect();
    }
    world.open("long");
    world.all_complete(201);
    assert_eq!(supervisor.children(), children);
}

fn workers_wait_for_a_database_that_is_down(world: &World) {
    let proxy = Proxy::to(&world.url);
    proxy.set(Link::Down);
    let args = ["--activity=1", "--listen=0", "--database", &proxy.url];
    let supervisor = world.spawn(&mut world.command(binary("durable-supervisor"), &args));
    until("both say that they wait", || {
        supervisor.log().matches("cannot reach the database, and will try again").count() == 2
    });
    let (endpoints, children) = (Endpoints::of(&supervisor), supervisor.children());
    assert_eq!((endpoints.get("/healthz").0, endpoints.get("/readyz").0), (200, 503));
    proxy.set(Link::Sound);
    until("it is ready", || endpoints.get("/readyz").0 == 200);
    assert_eq!(supervisor.children(), children);
}

fn read_only_server_is_waited_out_with_no_reaping(world: &World) {
    let (server, world) = own_server(world, &[]);
    // MySQL lets an administrator write to a read-only server.
    world.setup();
    let proxy = Proxy::to(&account(&world, ""));
    let workers = [(); 2].map(|()| world.worker(&["--lease=10m", "--database", &proxy.url]));
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let (sessions, mut admin) =
        (world.sql().run("SELECT id FROM durable_workers ORDER BY id"), Connection::open(&server.url).unwrap());
    let mut read_only = |on: &str| {
        match world.kind {
            Kind::Postgres => {
                [format!("ALTER SYSTEM SET default_transaction_read_only = {on}"), "SELECT pg_reload_conf()".into()]
                    .to_vec()
            }
            _ => vec![format!("SET GLOBAL read_only = {on}")],
        }
        .iter()
        .for_each(|statement| drop(admin.run(statement)))
    };
    read_only("on");
    until("both workers say why they wait", || workers.iter().all(|worker| worker.log().contains("read-only")));
    world.open("job");
    world.mark("end", "job", 1);
    read_only("off");
    assert_eq!((world.result("run"), &*world.started()), (json!("job"), "job"));
    assert_eq!(world.sql().run("SELECT id FROM durable_workers ORDER BY id"), sessions);
}

fn server_out_of_connections_costs_no_attempt(world: &World) {
    world.setup();
    let url =
        account(world, if world.kind == Kind::Postgres { "CONNECTION LIMIT 8" } else { "WITH MAX_USER_CONNECTIONS 8" });
    let hogs: Vec<_> = std::iter::from_fn(|| Connection::open(&url).ok()).take(20).collect();
    world.start("run", json!({"call": {"label": "job", "attempts": 1}}));
    let worker = world.spawn(&mut world.worker_command(&["--database", &url]));
    worker.logs("connections");
    drop(hogs);
    assert_eq!((world.result("run"), &*world.started()), (json!("job"), "job"));
}

/// SQLite meets a real limit on the size of its files. On the servers, a trigger raises their error for a full disk.
fn full_disk_costs_no_attempt(world: &World) {
    let mut ignoring_the_signal = world.command("sh", &["-c", r#"trap '' XFSZ; exec "$0" worker"#]);
    let worker = world.serving(ignoring_the_signal.arg(binary("fixture")));
    world.start("run", json!({"call": {"label": "job", "holds": true, "attempts": 1}}));
    world.mark("start", "job", 1);
    let limit = |bytes| Finished::of(&mut world.command("prlimit", &[&format!("--pid={}", worker.pid()), bytes])).ok();
    let trigger = "CREATE TRIGGER disk BEFORE INSERT ON durable_events FOR EACH ROW";
    match world.kind {
        Kind::Sqlite => drop(limit("--fsize=4096:")),
        Kind::Postgres => drop(world.sql().run(&format!(
            "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'; {trigger} EXECUTE FUNCTION fail()"
        ))),
        _ => drop(world.sql().run(&format!("{trigger} SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1114"))),
    }
    world.open("job");
    worker.logs("cannot commit");
    match world.kind {
        Kind::Sqlite => drop(limit("--fsize=unlimited:")),
        Kind::Postgres => drop(world.sql().run("DROP TRIGGER disk ON durable_events")),
        _ => drop(world.sql().run("DROP TRIGGER disk")),
    }
    assert_eq!((world.result("run"), &*world.started()), (json!("job"), "job"));
}

fn old_snapshot_stops_nothing(world: &World) {
    let (client, _worker, mut reader) = (world.client(), world.worker(&[]), world.connect());
    reader.run(if world.kind == Kind::Postgres { "BEGIN ISOLATION LEVEL REPEATABLE READ" } else { "BEGIN" });
    assert_eq!(reader.number("SELECT COUNT(*) FROM durable_runs"), 0);
    start_chains(&client, 200);
    world.all_complete(200);
    assert_eq!(reader.number("SELECT COUNT(*) FROM durable_runs"), 0);
    drop(reader);
    start_chains(&client, 20);
    world.all_complete(220);
}

fn many_producers_and_consumers_meet_no_deadlock(world: &World) {
    let (_server, world) = own_server(world, &[]);
    let mut supervisor = world.supervisor(&["--journal=2", "--activity=3"]);
    let script = json!({"seq": [{"all": [call("a"), call("b"), {"timeout": [0, call("c")]}]}, {"receive": "a"}]});
    std::thread::scope(|threads| {
        for (client, script) in [(); 4].map(|()| (world.client(), &script)) {
            // All four start the same runs, and send the same signals.
            threads.spawn(move || {
                for id in 0..40 {
                    let run = block_on(client.start_by_name("script", script).id(id.to_string())).unwrap();
                    block_on(run.signal_by_name("a", &1).key("k")).unwrap();
                }
            });
        }
    });
    world.all_complete(40);
    supervisor.stop();
    assert_eq!(world.deadlocks(), 0);
}

#[test]
fn the_proxys_shortest_outage_closes_every_connection() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = Proxy::to(&format!("tcp://{}", server.local_addr().unwrap()));
    for _ in 0..50 {
        let mut client = TcpStream::connect(proxy.url.trim_start_matches("tcp://")).unwrap();
        let (mut accepted, _) = server.accept().unwrap();
        accepted.write_all(b"1").unwrap();
        client.read_exact(&mut [0]).unwrap();
        proxy.set(Link::Down);
        proxy.set(Link::Sound);
        accepted.write_all(b"2").ok();
        assert_eq!(client.read(&mut [0]).unwrap_or(0), 0);
    }
}
