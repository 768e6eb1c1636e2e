//! Real clusters that lose a server under load.

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use durable_tests::{Link, Mark, Proxy, Server, World, block_on, on, repository, until};
use durable_worker::Client;
use serde_json::json;
use url::Url;

use crate::{call, findings, hold};

on!(postgres: promoted_synchronous_standby_loses_and_repeats_nothing, standby_that_lagged_breaks_only_what_the_manual_says);
on!(postgres: former_primary_that_takes_writes_is_not_used, workers_leave_a_primary_that_has_gone_silent);
on!(mariadb: galera_that_loses_its_first_node_loses_and_repeats_nothing, galera_keeps_all_sessions_on_one_node);

/// The world's URL, with these servers in place of its own.
fn listing(world: &World, servers: &[&Server]) -> String {
    let own = format!("127.0.0.1:{}", Url::parse(&world.url).unwrap().port().unwrap());
    let hosts: Vec<_> = servers.iter().map(|server| format!("127.0.0.1:{}", server.port)).collect();
    world.url.replace(&own, &hosts.join(","))
}

fn look_at(world: &mut World, server: &Server) {
    world.url = listing(world, &[server]);
    world.reconnect();
}

/// Starts runs of an at-most-once step and an ordinary one, before, during and after `fail`, and judges them.
fn under_load(world: &mut World, url: &str, survivor: &Server, fail: impl FnOnce()) {
    let (client, stop, next) = (block_on(Client::connect(url)).unwrap(), AtomicBool::new(false), AtomicUsize::new(0));
    let ends = |world: &World| world.marks("end", "").len();
    look_at(world, survivor);
    let produce = || {
        let mut confirmed = Vec::new();
        while !stop.load(Relaxed) && next.load(Relaxed) < 5000 {
            let id = next.fetch_add(1, Relaxed).to_string();
            let once = json!({"call": {"label": format!("once-{id}"), "at_most_once": true, "takes_ms": 50}});
            let script = json!({"seq": [{"try": once}, {"call": {"label": id}}]});
            confirmed.extend(block_on(client.start_by_name("script", &script).id(&id)).ok().map(|_| id));
            std::thread::sleep(std::time::Duration::from_millis(40));
        }
        confirmed
    };
    let confirmed: BTreeSet<_> = std::thread::scope(|threads| {
        let producers = [(); 3].map(|()| threads.spawn(produce));
        until("work is flowing", || ends(world) >= 100);
        fail();
        let (failed, before) = (Mark::now(), next.load(Relaxed) + 3);
        let is_new = |mark: &Mark| mark.label.parse().is_ok_and(|id: usize| id > before);
        until("new runs end again", || world.marks("end", "").iter().filter(|mark| is_new(mark)).count() >= 30);
        println!("the first ended after {:.1} s", world.marks("end", "").into_iter().find(is_new).unwrap().at - failed);
        stop.store(true, Relaxed);
        producers.into_iter().flat_map(|producer| producer.join().unwrap()).collect()
    });
    let stored = BTreeSet::from_iter(world.sql().run("SELECT id FROM durable_runs"));
    assert_eq!(Vec::from_iter(confirmed.difference(&stored)), [""; 0], "these were confirmed, and lost");
    world.all_complete(stored.len() as i64);
    let mut seen = BTreeSet::new();
    for Mark { label, .. } in world.marks("start", "").into_iter().filter(|mark| mark.label.starts_with("once")) {
        assert!(seen.insert(label.clone()), "{label} ran twice");
    }
    world.durable(&["verify", "--database", url]).ok();
}

fn promoted_synchronous_standby_loses_and_repeats_nothing(world: &World) {
    let (mut primary, mut world) = crate::own_server(world, &[]);
    let standby = primary.standby();
    primary.admin().run("ALTER SYSTEM SET synchronous_standby_names = '*'");
    primary.admin().run("SELECT pg_reload_conf()");
    world.has(1, "pg_stat_replication WHERE sync_state = 'sync'");
    let url = listing(&world, &[&standby, &primary]);
    let hosts = [(); 2].map(|()| world.supervisor(&["--lease=5s", "--database", &url]));
    let children = hosts.each_ref().map(|host| host.children());
    under_load(&mut world, &url, &standby, || {
        primary.kill();
        assert_eq!(standby.admin().run("SELECT pg_promote()"), ["t"]);
    });
    assert_eq!(hosts.each_ref().map(|host| host.children()), children);
}

fn standby_that_lagged_breaks_only_what_the_manual_says(world: &World) {
    let (mut primary, mut world) = crate::own_server(world, &[]);
    world.setup();
    world.start("kept", json!({"call": {"label": "once", "at_most_once": true}}));
    let (standby, proxy) = (primary.standby(), Proxy::to(&primary.url));
    standby.admin().run(&format!("ALTER SYSTEM SET primary_conninfo = '{}'", proxy.url));
    proxy.set(Link::Down);
    standby.admin().run("SELECT pg_reload_conf()");
    world.has(0, "pg_stat_replication");
    let _host = world.supervisor(&["--database", &listing(&world, &[&primary, &standby])]);
    world.start("lost", call("job"));
    world.all_complete(2);

    primary.kill();
    standby.admin().run("SELECT pg_promote()");
    look_at(&mut world, &standby);
    world.all_complete(1);
    world.durable(&["verify"]).ok();
    let starts = world.marks("start", "once");
    assert!(starts.len() == 2 && starts[0].key == starts[1].key);
    let guarantees = std::fs::read_to_string(repository().join("docs/guarantees.md")).unwrap();
    assert!(guarantees.contains("An at-most-once step can run twice"));
}

fn former_primary_that_takes_writes_is_not_used(world: &World) {
    let (mut former, mut world) = crate::own_server(world, &[]);
    world.setup();
    let mut promoted = former.standby();
    former.kill();
    promoted.admin().run("SELECT pg_promote()");
    former.options.push("--synchronous-standby-names=*".into());
    former.start();
    assert!(findings(&world, "server_setting")[0].contains("wait for a synchronous standby, and none is connected"));
    former.kill();
    former.options.clear();
    former.start();

    let alone = world.url.clone();
    world.url = listing(&world, &[&former, &promoted]);
    let worker = world.spawn(&mut world.worker_command(&[]));
    world.durable(&["start", "script", &call("job").to_string(), "--wait"]).ok();
    assert!(findings(&world, "server_setting")[0].contains(&format!("{}/", former.port)));
    promoted.kill();
    worker.logs("is a former primary, and is not used");
    world.url = alone;
    world.reconnect();
    assert_eq!(["durable_runs", "durable_workers"].map(|rows| world.count(rows)), [0, 0]);
}

/// The lease would outlast the test, so the session has to follow the other connections.
fn workers_leave_a_primary_that_has_gone_silent(world: &World) {
    let (primary, mut world) = crate::own_server(world, &[]);
    world.setup();
    let (standby, proxy) = (primary.standby(), Proxy::to(&world.url));
    let port = |url: &str| format!("127.0.0.1:{}", Url::parse(url).unwrap().port().unwrap());
    let url = proxy.url.replace(&port(&proxy.url), &format!("{},{}", port(&proxy.url), port(&standby.url)));
    let worker = world.worker(&["--lease=10m", "--database", &url]);
    look_at(&mut world, &standby);
    world.has(1, "durable_workers");
    proxy.set(Link::Silent);
    standby.admin().run("SELECT pg_promote()");
    world.has(1, "pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'");
    world.start("run", call("job"));
    world.all_complete(1);
    assert!(worker.log().contains("the database is now") && !worker.log().contains("no answer in 1m"));
}

fn galera_that_loses_its_first_node_loses_and_repeats_nothing(world: &World) {
    let [mut first, second] = Server::galera();
    let mut world = World::on(world.kind, Some(&first.url));
    let urls = [[&first, &second], [&second, &first]].map(|nodes| listing(&world, &nodes));
    let hosts = urls.each_ref().map(|url| world.supervisor(&["--lease=5s", "--database", url]));
    let children = hosts.each_ref().map(|host| host.children());
    under_load(&mut world, &urls[1], &second, || first.kill());
    assert_eq!(hosts.each_ref().map(|host| host.children()), children);
}

fn galera_keeps_all_sessions_on_one_node(world: &World) {
    let [mut first, second] = Server::galera();
    let mut world = World::on(world.kind, Some(&first.url));
    let at_home = world.worker(&["--lease=5s"]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    look_at(&mut world, &second);
    world.has(1, "durable_workers");
    let away = world.spawn(&mut world.worker_command(&["--lease=5s"]));
    away.logs("all workers must use one server");

    // A client can use either, and the wait outlasts a lease.
    assert_eq!(world.durable(&["start", "script", r#"{"sleep": 7000}"#, "--wait"]).ok(), "null");
    world.durable(&["health"]).ok();
    assert_eq!((world.workers(), &*world.started()), (vec![at_home.pid()], "job"));

    first.kill();
    let moved = world.mark("start", "job", 2);
    assert!(moved.pid == away.pid() && world.mark("stopped", "job", 1).at < moved.at);
    world.open("job");
    world.all_complete(2);
}
