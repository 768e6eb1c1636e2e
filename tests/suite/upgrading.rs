//! A later release migrates the tables while this one's workers go on using them.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use durable_tests::{Finished, Kind, TRIAL_MIGRATION, World, binary, block_on, kill, on, until};
use durable_worker::{
    Error,
    internal::{CHAIN, Chain},
};
use serde_json::json;

use crate::{call, hold};

on!(all: old_and_new_workers_overlap_across_a_migration, later_release_asks_for_its_migration_and_resumes_it);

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
    assert_eq!(world.sql().number("SELECT MAX(version) FROM durable_schema"), 2);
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
        Finished::of(&mut later(world, command)).fails(78, "at version 1 of 2: run durable setup");
    }
    // Elsewhere a migration is one transaction, and a setup that dies leaves nothing.
    if matches!(world.kind, Kind::Mysql | Kind::Mariadb) {
        world.sql().run(&TRIAL_MIGRATION[..5].join(";"));
    }
    Finished::of(&mut later(world, &["setup"])).ok();
    Finished::of(&mut later(world, &["status"])).ok();
    assert_eq!((world.count("durable_tenants"), world.count("durable_queue WHERE tenant = 0")), (0, 0));
}
