//! Servers that are set up in ways that could lose work, or repeat it.

use durable_tests::{Kind, World, on};
use serde_json::json;

use crate::{api::ui, call, findings, own_server, read, with_file};

on!(postgres: commits_are_synced_whatever_the_default, result_that_the_encoding_cannot_hold_stalls_its_run);
on!(postgres: stream_item_that_cannot_be_stored_stalls_its_run);
on!(mysqls: unsynced_server_gets_a_warning, result_over_the_packet_limit_stalls_its_run);
on!(mysql: read_only_innodb_is_waited_out);
on!(servers: pages_are_served_after_a_restart);

fn commits_are_synced_whatever_the_default(world: &World) {
    let (mut server, world) = own_server(world, &["--wal-writer-delay=10s", "--bgwriter-delay=10s"]);
    world.setup();
    let name = world.sql().run("SELECT current_database()").remove(0);
    world.sql().run(&format!("ALTER DATABASE {name} SET synchronous_commit = off"));
    ["a", "b", "c"].into_iter().for_each(|id| world.start(id, call(id)));
    server.kill();
    server.start();
    world.reconnect();
    assert_eq!(world.count("durable_runs"), 3);
}

fn unsynced_server_gets_a_warning(world: &World) {
    let (_server, world) = own_server(world, &["--innodb-flush-log-at-trx-commit=2"]);
    let remedy = "set innodb_flush_log_at_trx_commit = 1";
    world.durable(&["setup"]).warns(remedy);
    world.worker(&[]).logs(remedy);
    assert!(findings(&world, "server_setting")[0].contains(remedy));
    world.sql().run("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
    assert_eq!(findings(&world, "server_setting"), [""; 0]);
}

/// Has a command print something that cannot be stored, unless the test has opened it.
fn stalls_after_one_attempt(world: &World, print: &str, setting: &str) {
    world.durable(&["setup"]).warns(setting);
    assert!(findings(world, "server_setting")[0].contains(setting));
    let file = format!("activities.task.run = '''echo ran >> trail; [ -e open-job ] || {print}'''");
    let file = format!("{file}\nactivities.task.stream_stderr = true");
    let _worker = with_file(world, &file, &[]);
    world.durable(&["start", "task", "--id=run"]).ok();
    assert_eq!(world.reaches("run", "stalled")["error"]["kind"], "unstorable");
    assert_eq!(world.durable(&["start", "sample.echo", "1", "--wait"]).json(), 1);
    assert_eq!((&*read(world, "trail"), world.count("durable_queue WHERE token <> 0")), ("ran\n", 0));
    world.open("job");
    world.durable(&["retry", "run"]).ok();
    assert_eq!(world.result("run"), "");
}

fn in_latin1(world: &World) -> World {
    let mut latin = World::new(Kind::Postgres);
    latin.url = latin.url.replace("/test_", "/latin_");
    let name = url::Url::parse(&latin.url).unwrap().path()[1..].to_owned();
    world.sql().run(&format!("CREATE DATABASE {name} ENCODING 'LATIN1' TEMPLATE template0"));
    latin
}

fn result_that_the_encoding_cannot_hold_stalls_its_run(world: &World) {
    stalls_after_one_attempt(&in_latin1(world), "echo 10 €", "LATIN1");
}

fn stream_item_that_cannot_be_stored_stalls_its_run(world: &World) {
    for print in ["echo 10 € >&2", "{ echo 10 € >&2; sleep 600; }"] {
        stalls_after_one_attempt(&in_latin1(world), print, "LATIN1");
    }
}

fn result_over_the_packet_limit_stalls_its_run(world: &World) {
    let (_server, world) = own_server(world, &["--max-allowed-packet=512K"]);
    // A large value is compressed and stored in parts, so these are random, and one part is over the limit.
    stalls_after_one_attempt(&world, "head -c 1500000 /dev/urandom | base64", "max_allowed_packet");
    world.write("large", json!(String::from_iter((0..2 << 20).map(|_| fastrand::alphanumeric()))).to_string());
    world.durable(&["start", "sample.echo", "@large"]).fails(2, "max_allowed_packet");
}

fn read_only_innodb_is_waited_out(world: &World) {
    let (mut server, world) = own_server(world, &[]);
    world.setup();
    world.start("run", call("job"));
    let mut restart = |options: &[&str]| {
        server.stop();
        server.options = options.iter().map(|option| option.to_string()).collect();
        server.start();
    };
    restart(&["--innodb-read-only"]);
    let worker = world.spawn(&mut world.worker_command(&[]));
    worker.logs("will try again");
    restart(&[]);
    assert_eq!(world.result("run"), "job");
}

fn pages_are_served_after_a_restart(world: &World) {
    let (mut server, world) = own_server(world, &[]);
    let (_ui, api) = ui(&world, &[]);
    let pages = ["/", "/runs", "/workers", "/api/runs"];
    std::thread::scope(|threads| pages.iter().for_each(|page| drop(threads.spawn(|| api.get(page)))));
    server.stop();
    server.start();
    assert_eq!(pages.map(|page| api.get(page).status), [200; 4]);
}
