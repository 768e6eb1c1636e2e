//! Narrow orders of events, each arranged by hand.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use durable_tests::{Connection, World, on, until};
use serde_json::json;

use crate::{call, hold, with_file};

on!(servers: pruning_passes_over_a_run_that_is_locked_by_its_id, run_whose_status_keeps_changing_is_listed_once);
on!(all: gate_outlasts_a_parked_message_of_a_later_format, new_session_puts_back_what_a_failover_lost);
on!(postgres: checkpoint_in_the_commit_that_cancels_its_step_leaves_no_message);
on!(sqlite: worker_holds_one_poison_message_across_its_roles);

fn pruning_passes_over_a_run_that_is_locked_by_its_id(world: &World) {
    world.setup();
    // It is the older, so pruning has come to it by the time that the other goes.
    for id in ["locked", "free"] {
        world.start(id, call(id));
        world.durable(&["terminate", id]).ok();
    }
    world.sql().run("UPDATE durable_runs SET updated_at = 1");
    // On MySQL this locks the entry in the index of ids, and not the row.
    let share = if world.kind == durable_tests::Kind::Postgres { "FOR SHARE" } else { "LOCK IN SHARE MODE" };
    let mut holder = world.connect();
    holder.run(&format!("BEGIN; SELECT id FROM durable_runs WHERE id = 'locked' {share}"));
    until("the other is pruned", || {
        world.durable(&["prune", "--older-than=1s"]).ok();
        world.sql().run("SELECT id FROM durable_runs") == ["locked"]
    });
}

fn run_whose_status_keeps_changing_is_listed_once(world: &World) {
    world.setup();
    world.start("run", call("job"));
    let (done, url) = (AtomicBool::new(false), &world.url);
    let listings: Vec<_> = std::thread::scope(|threads| {
        threads.spawn(|| {
            let mut sql = Connection::open(url).unwrap();
            for status in ["failed", "running"].into_iter().cycle().take(100_000).take_while(|_| !done.load(Relaxed)) {
                sql.run(&format!("UPDATE durable_runs SET status = '{status}'"));
            }
        });
        let listings = (0..30).map(|_| world.durable(&["list", "--status=running,stalled,failed", "--json"])).collect();
        done.store(true, Relaxed);
        listings
    });
    listings.into_iter().for_each(|listed| assert_eq!(listed.ok().lines().count(), 1));
}

fn gate_outlasts_a_parked_message_of_a_later_format(world: &World) {
    world.write("limited", "");
    let _worker = with_file(world, "limits.gateway.per_key.concurrency = 1", &[]);
    let job = |label, holds| json!({"call": {"label": label, "activity": "limited_job", "holds": holds}});
    world.start("first", job("key:1", true));
    world.mark("start", "key:1", 1);
    world.start("later", job("key:2", false));
    world.has(1, "durable_gates");
    world.sql().run("UPDATE durable_queue SET format = 99 WHERE token = 0");
    let shut = world.sql().number("SELECT due_at FROM durable_gates");
    world.open("key:1");
    world.result("first");
    world.has(0, &format!("durable_gates WHERE due_at = {shut}"));
    world.sql().run("UPDATE durable_queue SET format = 1");
    world.all_complete(2);
}

fn new_session_puts_back_what_a_failover_lost(world: &World) {
    world.write("limited", "");
    let schedule = |name| format!("schedules.{name} = {{ start = 'sample.echo', cron = '0 0 29 2 *' }}\n");
    let worker = with_file(
        world,
        &["limits.gateway.concurrency = 1\n".into(), schedule("lost"), schedule("changed")].concat(),
        &[],
    );
    world.sql().run(
        "DELETE FROM durable_limits; DELETE FROM durable_schedules WHERE name = 'lost';
         UPDATE durable_schedules SET definition = REPLACE(definition, '29 2', '28 2'); DELETE FROM durable_workers",
    );
    worker.logs("the session has ended");
    world.has(1, "durable_workers");
    assert_eq!(["durable_limits", "durable_schedules"].map(|rows| world.count(rows)), [1, 2]);
    world.has(2, "durable_schedules WHERE definition LIKE '%29 2%'");
}

/// In one statement, PostgreSQL would carry out only one of an update and a delete of the same row.
fn checkpoint_in_the_commit_that_cancels_its_step_leaves_no_message(world: &World) {
    let _worker = world.worker(&[]);
    for id in ["1", "2", "3", "4"] {
        let counting = json!({"call": {"label": id, "does": {"count_to": 4}}});
        world.start(id, json!({"seq": [{"any": [counting, {"receive": "a"}]}, {"receive": "b"}]}));
        world.mark("half", id, 1);
        world.durable(&["pause", "--workflow=script"]).ok();
        world.durable(&["signal", id, "a"]).ok();
        // Both completions find the run locked and keep coming back, until they meet behind the session's row.
        let (mut run, mut session) = (world.connect(), world.connect());
        run.run("BEGIN; SELECT id FROM durable_runs FOR UPDATE");
        world.open(id);
        world.durable(&["resume", "--workflow=script"]).ok();
        world.has(2, "durable_queue WHERE token <> 0");
        session.run("BEGIN; SELECT id FROM durable_workers FOR UPDATE");
        drop(run);
        std::thread::sleep(Duration::from_millis(400));
        drop(session);
        world.catches_up(id);
        assert_eq!(world.count("durable_queue"), 0);
    }
}

fn worker_holds_one_poison_message_across_its_roles(world: &World) {
    let mut journal = world.worker(&["--role=journal"]);
    world.start("suspects", json!({"all": [hold("suspect"), hold("suspect")]}));
    world.has(2, "durable_queue WHERE queue_name = 'activity'");
    journal.stop();
    world.sql().run("UPDATE durable_queue SET lane = '!suspect'");
    let _worker = world.worker(&[]);
    world.mark("start", "suspect", 1);
    world.durable(&["start", "script", &call("pass").to_string(), "--id=pass", "--delay=1h"]).ok();
    world
        .sql()
        .run("UPDATE durable_queue SET lane = '!suspect', due_at = due_at - 3600001 WHERE queue_name = 'resume'");
    world.durable(&["start", "script", &call("later").to_string(), "--delay=1s", "--wait"]).ok();
    assert_eq!((&*world.started(), &*world.journal("pass")), ("suspect later", "ExecutionStarted"));
    world.open("suspect");
    world.all_complete(3);
}
