//! Setting up, accounts, TLS, poolers, and installations that share a server.

use durable_tests::{Connection, Kind, Server, World, binary, on, servers};
use serde_json::json;
use url::Url;

use crate::{call, hold};

on!(all: six_workers_set_up_an_empty_database_at_once);
on!(servers:
    setup_creates_the_database,
    account_with_no_right_to_create_tables_serves,
    tls_is_verified_and_no_password_is_shown,
    two_installations_on_one_server_keep_apart,
    work_moves_to_another_supervisor,
);
on!(postgres: pgbouncer_is_refused_unless_sessions_go_around_it);
on!(mysql: journal_and_shop_live_on_two_servers);

/// Makes an account that can only read and write the rows of the tables there are, and gives its URL.
pub fn account(world: &World, options: &str) -> String {
    let (mut url, password) = (Url::parse(&world.url).unwrap(), format!("{:x}", fastrand::u64(..)));
    let name = url.path()[1..].to_owned();
    let (create, tables) = match world.kind {
        Kind::Postgres => ("PASSWORD", "ALL TABLES IN SCHEMA public".into()),
        _ => ("IDENTIFIED BY", format!("{name}.*")),
    };
    world.sql().run(&format!(
        "CREATE USER {name} {create} '{password}' {options}; GRANT SELECT, INSERT, UPDATE, DELETE ON {tables} TO {name}"
    ));
    url.set_username(&name).and(url.set_password(Some(&password))).unwrap();
    url.into()
}

fn six_workers_set_up_an_empty_database_at_once(world: &World) {
    let workers = [(); 6].map(|()| world.spawn(&mut world.worker_command(&[])));
    durable_tests::until("all six serve", || world.workers().len() == 6);
    world.start("run", call("job"));
    assert_eq!((world.result("run"), world.count("durable_schema")), (json!("job"), 3));
    assert_eq!(workers.iter().map(|worker| worker.log()).collect::<String>(), "");
}

fn setup_creates_the_database(world: &World) {
    let url = world.url.replace("/test_", "/made_");
    world.durable(&["status", "--database", &url]).fails(78, "run durable setup");
    world.durable(&["setup", "--database", &url]).ok();
    world.durable(&["status", "--database", &url]).ok();
}

fn account_with_no_right_to_create_tables_serves(world: &World) {
    world.setup();
    let url = account(world, "");
    assert!(Connection::open(&url).unwrap().attempt("CREATE TABLE mine (n INTEGER)").is_err());
    let _worker = world.worker(&["--no-setup", "--database", &url]);
    assert_eq!(
        world.durable(&["start", "script", &call("job").to_string(), "--wait", "--database", &url]).json(),
        "job"
    );
}

fn tls_is_verified_and_no_password_is_shown(world: &World) {
    let (plain, ca) = (world.url.split('?').next().unwrap(), servers(&["ca"]));
    let (verify, trust) = if world.kind == Kind::Postgres {
        ("sslmode=verify-full", "sslrootcert")
    } else {
        ("ssl-mode=verify_identity", "ssl-ca")
    };
    world.durable(&["worker", "--database", &format!("{plain}?{verify}")]).fails(78, "certificate");
    let url = format!("{plain}?{verify}&{trust}={ca}");
    let supervisor = world.supervisor(&["--database", &url]);
    assert_eq!(world.durable(&["start", "sample.echo", "1", "--wait", "--database", &url]).json(), 1);

    let password = Url::parse(&url).unwrap().password().unwrap().to_owned();
    for child in supervisor.children() {
        assert!(!std::fs::read_to_string(format!("/proc/{child}/cmdline")).unwrap().contains(&password));
    }
    let refused = world.durable(&["worker", "--database", &url.replace(&password, "hunter2")]);
    refused.fails(78, "password");
    assert!(!refused.stderr.contains("hunter2") && !supervisor.log().contains(&password));
}

fn two_installations_on_one_server_keep_apart(world: &World) {
    let other = World::new(world.kind);
    let (mut dying, living) = (world.worker(&[]), other.worker(&[]));
    for world in [world, &other] {
        world.start("run", hold("job"));
        world.mark("start", "job", 1);
    }
    dying.kill_all();
    let _next = world.worker(&[]);
    world.mark("start", "job", 2);
    for world in [world, &other] {
        world.open("job");
        world.all_complete(1);
    }
    assert_eq!((other.workers(), &*other.started()), (vec![living.pid()], "job"));
}

fn work_moves_to_another_supervisor(world: &World) {
    let mut first = world.supervisor(&["--lease=24h"]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let second = world.supervisor(&[]);
    first.kill_all();
    assert!(second.children().contains(&world.mark("start", "job", 2).pid));
    world.open("job");
    world.all_complete(1);
}

fn pgbouncer_is_refused_unless_sessions_go_around_it(world: &World) {
    let mut pooled = Url::parse(&world.url).unwrap();
    let bouncer = Server::new("pgbouncer", &[&pooled.port().unwrap().to_string()]);
    pooled.set_port(Url::parse(&bouncer.url).unwrap().port()).unwrap();
    world
        .durable(&["worker", "--database", pooled.as_str()])
        .fails(78, "pass a direct URL of the server as --session-database");

    let elsewhere = World::new(world.kind);
    world
        .durable(&["worker", "--session-database", &elsewhere.url])
        .fails(78, "must lead to the same server and database");

    let supervisor = world.supervisor(&["--database", pooled.as_str(), "--session-database", &world.url]);
    world.durable(&["start", "script", &hold("job").to_string(), "--database", pooled.as_str()]).ok();
    durable_tests::kill(world.mark("start", "job", 1).pid);
    world.mark("start", "job", 2);
    world.open("job");
    assert_eq!(
        world.durable(&["start", "sample.fanout", r#"{"width": 100}"#, "--wait", "--database", pooled.as_str()]).json(),
        100
    );
    world.all_complete(2);
    assert!(!supervisor.log().contains("will try again"));
}

fn journal_and_shop_live_on_two_servers(world: &World) {
    let server = Server::new("mysql", &[]);
    let shop = World::on(Kind::Mysql, Some(&server.url));
    shop.sql().run("CREATE TABLE charges (idempotency_key CHAR(36) PRIMARY KEY)");
    // The application's own variable names the shop, and must never be read.
    let mut command = world.command(binary("durable-supervisor"), &["--"]);
    let supervisor = world.spawn(command.arg(binary("fixture")).env("DATABASE_URL", &shop.url));
    supervisor.logs("serving");
    world.start("run", json!({"call": {"label": "charge", "does": {"charge": shop.url}, "holds": true}}));
    durable_tests::kill(world.mark("charged", "charge", 1).pid);
    world.mark("charged", "charge", 2);
    world.open("charge");
    world.all_complete(1);
    assert_eq!(
        (shop.count("charges"), shop.count("information_schema.tables WHERE table_name LIKE 'durable%'")),
        (1, 0)
    );
}
