//! Writes that happen once, in the activity's own transaction.

use durable_tests::{Kind, World, kill, on, until};
use serde_json::{Value, json};

on!(all:
    a_kill_on_either_side_of_the_commit_leaves_one_write, a_retry_of_the_run_finds_the_record, each_write_of_a_step_needs_its_own_name,
    records_in_the_applications_database_go_with_their_runs,
    an_attempt_that_does_not_commit_fails, once_outside_a_transaction_is_refused,
    a_commit_out_of_the_workers_sight_costs_an_attempt_and_no_write,
);
on!(servers: an_attempt_that_overlaps_waits_and_gets_the_first_result);

/// A database of the same kind as the journal's, with the application's table. On SQLite a transaction that is held open
/// in the journal's file would stop the workers.
fn application(world: &World) -> World {
    let application = World::new(world.kind);
    application.sql().run("CREATE TABLE payments (label VARCHAR(20))");
    world.durable(&["setup", "--inbox-database", &application.url]).ok();
    application
}

fn start(world: &World, application: &World, id: &str, mut pay: Value) {
    (pay["url"], pay["label"]) = (json!(application.url), json!(id));
    pay.as_object_mut().unwrap().entry("names").or_insert(json!([null]));
    world.durable(&["start", "payer", &pay.to_string(), "--id", id]).ok();
}

fn a_kill_on_either_side_of_the_commit_leaves_one_write(world: &World) {
    let (application, _supervisor) = (application(world), world.supervisor(&[]));
    for (ends, side) in [("committed", "before"), ("committed", "after"), ("owned", "before"), ("owned", "after")] {
        let id = format!("{ends}-{side}");
        start(world, &application, &id, json!({"holds": side, "ends": ends}));
        let first = world.mark("holds", &id, 1).pid;
        kill(first);
        let second = world.mark("holds", &id, 2).pid;
        world.open(&id);
        assert_eq!(world.result(&id), json!([if side == "before" { second } else { first }]));
        assert_eq!(application.count(&format!("payments WHERE label = '{id}'")), 1);
    }
}

fn an_attempt_that_does_not_commit_fails(world: &World) {
    let application = application(world);
    let _worker = world.worker(&["--inbox-database", &application.url]);
    start(world, &application, "forgotten", json!({"ends": "forgotten"}));
    world.durable(&["result", "forgotten"]).fails(1, "returned without committing");
    start(world, &application, "committed", json!({"holds": "after"}));
    world.open("committed");
    world.result("committed");
    assert_eq!(application.sql().run("SELECT label FROM payments"), ["committed"]);
    assert_eq!(world.marks("holds", "committed").len(), 1);
}

fn a_commit_out_of_the_workers_sight_costs_an_attempt_and_no_write(world: &World) {
    let (application, _worker) = (application(world), world.worker(&[]));
    world.open("run");
    start(world, &application, "run", json!({"holds": "after"}));
    world.result("run");
    assert_eq!((world.marks("holds", "run").len(), application.count("payments")), (2, 1));
}

fn once_outside_a_transaction_is_refused(world: &World) {
    let (application, _worker) = (application(world), world.worker(&[]));
    start(world, &application, "run", json!({"ends": "early"}));
    world.durable(&["result", "run"]).fails(1, "outside a transaction");
    assert_eq!((application.count("payments"), application.count("durable_once")), (0, 0));
}

fn a_retry_of_the_run_finds_the_record(world: &World) {
    let _worker = world.worker(&[]);
    world.sql().run("CREATE TABLE payments (label VARCHAR(20))");
    start(world, world, "run", json!({"needs": "receipt-printer"}));
    world.reaches("run", "failed");
    world.durable(&["retry", "run"]).ok();
    world.has(2, "durable_events WHERE type = 'ExecutionFailed'");
    assert_eq!(world.count("payments"), 1);
    world.write("receipt-printer", "");
    world.durable(&["retry", "run", "--from-start"]).ok();
    world.result("run");
    assert_eq!((world.count("payments"), world.count("durable_once")), (2, 2));
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!((world.count("payments"), world.count("durable_once")), (2, 0));
}

fn each_write_of_a_step_needs_its_own_name(world: &World) {
    let (application, _worker) = (application(world), world.worker(&[]));
    start(world, &application, "named", json!({"names": [null, "a", "A", "a "]}));
    world.result("named");
    start(world, &application, "unnamed", json!({"names": [null, null]}));
    world.durable(&["result", "unnamed"]).fails(1, "has called once twice");
    assert_eq!(application.sql().run("SELECT label FROM payments"), ["named"; 4]);

    application.sql().run("ALTER TABLE durable_once RENAME TO gone");
    start(world, &application, "unprepared", json!({}));
    world.durable(&["result", "unprepared"]).fails(1, "has no table durable_once: run durable setup");
}

fn records_in_the_applications_database_go_with_their_runs(world: &World) {
    let (application, _worker) = (application(world), world.worker(&[]));
    start(world, &application, "ended", json!({}));
    start(world, &application, "live", json!({"holds": "after"}));
    world.result("ended");
    world.mark("holds", "live", 1);
    let flag = format!("--inbox-database={}", application.url);
    assert_eq!(world.durable(&["prune", "--older-than=0s", &flag]).ok(), "1 run(s) deleted");
    assert_eq!(application.count("durable_once"), 1);
    let _pruner = world.worker(&["--prune-older-than=1s", &flag]);
    world.open("live");
    application.has(0, "durable_once");
}

fn an_attempt_that_overlaps_waits_and_gets_the_first_result(world: &World) {
    let (application, first) = (application(world), world.worker(&["--lease=2s"]));
    start(world, &application, "run", json!({"holds": "before"}));
    world.mark("holds", "run", 1);
    // What the first attempt has written so far, in a transaction that the test can commit at will.
    let (mut straggler, key) =
        (application.connect(), if world.kind == Kind::Postgres { "encode(run_key, 'hex')" } else { "HEX(run_key)" });
    let key = world.sql().run(&format!("SELECT {key} FROM durable_runs")).remove(0);
    let key = if world.kind == Kind::Postgres { format!("decode('{key}', 'hex')") } else { format!("X'{key}'") };
    kill(first.pid());
    straggler.run(&format!(
        "BEGIN; INSERT INTO durable_once VALUES ({key}, 1, '', '77'); INSERT INTO payments VALUES ('run')"
    ));
    world.open("run");
    let _second = world.worker(&[]);
    let waiting = match world.kind {
        Kind::Postgres => "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'".into(),
        kind => format!("{} WHERE db = DATABASE() AND {}", kind.processlist(), kind.blocked_inserting()),
    };
    until("the second attempt waits", || application.count(&waiting) == 1);
    straggler.run("COMMIT");
    assert_eq!((world.result("run"), application.count("payments")), (json!([77]), 1));
}
