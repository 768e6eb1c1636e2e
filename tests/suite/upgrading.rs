//! One release migrates the tables while an earlier one's workers go on using them.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use durable_tests::{Finished, Kind, TRIAL_MIGRATION, World, binary, block_on, kill, on, released, until};
use durable_worker::{
    Error,
    internal::{CHAIN, Chain},
};
use serde_json::json;

use crate::{call, hold, read};

on!(all: old_and_new_workers_overlap_across_a_migration, later_release_asks_for_its_migration_and_resumes_it);
on!(with_history:
    the_release_works_beside_this_one_and_takes_over_again,
    the_release_leaves_runs_in_the_middle_of_an_undo_that_this_one_finishes,
    the_release_supervises_this_ones_workers_and_the_reverse,
);

fn later(world: &World, args: &[&str]) -> std::process::Command {
    let mut command = world.command(binary("fixture"), args);
    command.env("FIXTURE_MIGRATES", "1").env("FIXTURE_NEW", "1");
    command
}

fn old_and_new_workers_overlap_across_a_migration(world: &World) {
    let old = world.supervisor(&[]);
    world.start("held", hold("held"));
    world.mark("start", "held", 1);

    let (client, stop) = (world.client(), Arc::new(AtomicBool::new(false)));
    let keep_busy = |_| {
        let (client, stop) = (client.clone(), stop.clone());
        thread::spawn(move || {
            for _ in (0..5_000).take_while(|_| !stop.load(Relaxed)) {
                match block_on(client.start(CHAIN, &Chain { steps: 3 })) {
                    // The migration has a table locked.
                    Err(Error::Unavailable(_)) => {}
                    started => assert_eq!(block_on(started.unwrap().result()).unwrap(), 3),
                }
            }
        })
    };
    let callers = [(); 4].map(keep_busy);
    let more_complete = || {
        let goal = world.count("durable_runs WHERE status = 'completed'") + 8;
        until("more runs complete", || world.count("durable_runs WHERE status = 'completed'") >= goal);
    };
    more_complete();

    let mut new = world.serving(&mut later(world, &["worker", "--only=new_job"]));
    assert_eq!(world.sql().number("SELECT MAX(version) FROM durable_schema"), 4);
    world.sql().run("UPDATE durable_runs SET tenant = 7 WHERE id = 'held'");
    let script = json!({"seq": [call("old"), {"call": {"label": "new", "activity": "new_job"}}]});
    assert_eq!(world.durable(&["start", "new_script", &script.to_string(), "--wait"]).json(), json!(["old", "new"]));
    assert!(old.children().contains(&world.mark("start", "old", 1).pid));
    assert_eq!((world.mark("start", "new", 1).pid, world.marks("start", "held").len()), (new.pid(), 1));

    // A rollback: the old release starts on the new tables, and finishes alone.
    new.stop();
    old.children().into_iter().for_each(kill);
    world.mark("start", "held", 2);
    world.open("held");
    more_complete();
    stop.store(true, Relaxed);
    callers.into_iter().for_each(|caller| caller.join().unwrap());
    world.all_complete(world.count("durable_runs"));
    assert_eq!(world.count("durable_runs WHERE tenant = 7"), 1);
    world.durable(&["verify"]).ok();
}

fn later_release_asks_for_its_migration_and_resumes_it(world: &World) {
    world.setup();
    for command in [&["status"][..], &["worker", "--no-setup"]] {
        Finished::of(&mut later(world, command)).fails(78, "at version 3 of 4: run durable setup");
    }
    // Elsewhere a migration is one transaction, and a setup that dies leaves nothing.
    if matches!(world.kind, Kind::Mysql | Kind::Mariadb) {
        world.sql().run(&TRIAL_MIGRATION[..5].join(";"));
    }
    Finished::of(&mut later(world, &["setup"])).ok();
    Finished::of(&mut later(world, &["status"])).ok();
    assert_eq!((world.count("durable_tenants"), world.count("durable_queue WHERE tenant = 0")), (0, 0));
}

/// Runs the release's `durable`.
fn old(world: &World, args: &[&str]) -> Finished {
    Finished::of(&mut world.command(released("durable"), args))
}

fn old_worker(world: &World, args: &[&str]) -> durable_tests::Process {
    world.serving(&mut world.command(released("fixture"), &[&["worker"], args].concat()))
}

fn the_release_works_beside_this_one_and_takes_over_again(world: &World) {
    let undone = json!({"try": {"saga": [[call("charge"), {"label": "refund"}], [{"call": {"does": "fatal"}}, {"label": "undo"}]]}});
    let script = json!({"seq": [{"child": {"runs": {"sleep": 1}}}, {"receive": "a"}, undone]}).to_string();
    let mut old_journal = old_worker(world, &["--role=journal"]);
    let old_activity = old_worker(world, &["--role=activity"]);
    old(world, &["start", "script", &hold("held").to_string(), "--id=held"]).ok();
    assert_eq!(world.mark("start", "held", 1).pid, old_activity.pid());

    // With only old workers, what this release starts waits, and says why.
    world.setup();
    world.start("new", call("new"));
    assert!(world.durable(&["status"]).ok().contains("2 workers are of an earlier release"));
    old(world, &["start", "script", &call("old").to_string(), "--wait"]).ok();
    assert_eq!(world.journal("new"), "ExecutionStarted");

    let mut new = world.worker(&[]);
    for id in (0..8).map(|number| format!("mixed-{number}")) {
        old(world, &["start", "script", &script, "--id", &id]).ok();
        old(world, &["signal", &id, "a", "1"]).ok();
        assert_eq!(world.result(&id), json!([null, 1, "error"]));
    }
    assert_eq!((world.result("new"), world.mark("start", "new", 1).pid), (json!("new"), new.pid()));

    // This release takes a run that the old one started half-way, with a child, and the old one finishes it alone.
    old_journal.stop();
    old(world, &["start", "script", &script, "--id=rolled-back"]).ok();
    world.has(1, "durable_runs WHERE id = 'rolled-back' AND awaited_signals <> '[]'");
    new.stop();
    let _old_journal = old_worker(world, &["--role=journal"]);
    old(world, &["signal", "rolled-back", "a", "1"]).ok();
    world.open("held");
    world.all_complete(21);
    assert_eq!((world.count("durable_runs WHERE format > 1"), world.marks("start", "held").len()), (1, 1));
    old(world, &["verify"]).ok();
    world.durable(&["verify"]).ok();
}

fn the_release_leaves_runs_in_the_middle_of_an_undo_that_this_one_finishes(world: &World) {
    let file = r#"
        activities.charge.run = "echo charge >> $DURABLE_RUN_ID; sleep 600"
        activities.refund.run = "until [ -e open-refund ]; do sleep 0.05; done; echo refund >> $DURABLE_RUN_ID"
        workflows.order.steps = [{ activity = "charge", undo = "refund" }]
    "#;
    world.write("durable.toml", file);
    let mut worker = old_worker(world, &[]);
    let saga = json!({"saga": [[call("a"), {"label": "un-a"}], [hold("b"), {"label": "un-b", "holds": true}]]});
    old(world, &["start", "script", &saga.to_string(), "--id=saga"]).ok();
    for id in ["undoing", "waiting", "charging"] {
        old(world, &["start", "order", "--id", id]).ok();
        until("it is charging", || read(world, id) == "charge\n");
    }
    world.mark("start", "b", 1);
    ["saga", "undoing"].into_iter().for_each(|id| drop(old(world, &["cancel", id]).ok()));
    world.mark("start", "un-b", 1);
    world.has(1, "durable_queue WHERE name = 'refund'");
    old(world, &["cancel", "waiting"]).ok();
    until("its undo waits", || world.journal("waiting").contains("TimerScheduled"));
    worker.kill_all();

    world.setup();
    assert!(
        Finished::of(&mut world.command(binary("fixture"), &["replay"])).ok().starts_with("4 run(s) replay, 0 do not")
    );
    world.durable(&["cancel", "charging"]).ok();
    ["refund", "un-b"].into_iter().for_each(|label| world.open(label));
    let _worker = world.worker(&[]);
    for id in ["undoing", "waiting", "charging"] {
        let timer = world.reaches(id, "cancelled")["events"][5].clone();
        assert_eq!((&timer["type"], &timer["delay_ms"]), (&json!("TimerScheduled"), &json!(4000)));
        assert!(read(world, id).ends_with("charge\nrefund\n"));
    }
    world.reaches("saga", "cancelled");
    assert_eq!(world.started(), "a b un-b un-b un-a");
    assert!(!world.journal("saga").contains("Timer"));
}

fn the_release_supervises_this_ones_workers_and_the_reverse(world: &World) {
    let pairs = [
        ("old", binary("durable-supervisor"), released("fixture")),
        ("new", released("durable-supervisor"), binary("fixture")),
    ];
    for (id, supervisor, program) in pairs {
        let mut supervisor = world.spawn(world.command(supervisor, &["--lease=2s", "--"]).arg(program));
        supervisor.logs("serving");
        let script = json!({"try": {"call": {"label": id, "holds": true, "at_most_once": true}}});
        old(world, &["start", "script", &script.to_string(), "--id", id]).ok();
        kill(world.mark("start", id, 1).pid);
        assert_eq!(old(world, &["result", id, "--timeout=90s"]).json(), "interrupted");
        supervisor.stop();
    }
}
