//! Deploys as people make them: a link that moves, a file that is gone for a moment, and hosts that differ.

use durable_tests::{Finished, World, eventually, kill, on, until};
use nix::sys::signal::Signal;

use crate::{findings, read};

on!(all: schedule_is_what_the_live_workers_say);
on!(sqlite:
    restart_follows_a_link_that_has_moved, restart_without_the_file_keeps_the_old_workers,
    restart_outwaits_an_at_most_once_attempt,
);

fn schedule_is_what_the_live_workers_say(world: &World) {
    let host = |every: &str| {
        world.write(every, format!("schedules.s = {{ start = 'sample.echo', every = '{every}' }}"));
        world.supervisor(&["--activity=1", "--config", every])
    };
    let is = |every: &str| {
        until(&format!("it is every {every}"), || {
            world.durable(&["schedules", "--json"]).json()["when"].as_str().unwrap().ends_with(every)
        });
    };
    let (mut old, mut new) = (host("1s"), host("1h"));
    is("1h");
    assert!(findings(world, "disagreement")[0].contains("the schedule s"));
    let journal = world.sql().run("SELECT pid FROM durable_workers WHERE role = 'journal'");
    let killed = old.children().into_iter().find(|child| journal.contains(&child.to_string())).unwrap();
    kill(killed);
    eventually("it is replaced", || Some(world.whole(&old)).filter(|it| it.len() == 2 && !it.contains(&killed)));
    old.stop();
    is("1h");
    assert_eq!(findings(world, "disagreement"), [""; 0]);

    let mut newer = host("2h");
    is("2h");
    newer.kill_all();
    is("1h");
    new.stop();
}

fn restart_follows_a_link_that_has_moved(world: &World) {
    let releases = r#"for n in 1 2; do mkdir $n; echo $n > $n/version; echo "activities.v.run = 'echo $n; cat version'" > $n/durable.toml; done"#;
    Finished::of(&mut world.shell(&format!("{releases}; ln -s 1 current"))).ok();
    let supervisor = world.spawn(&mut world.shell("cd current; exec durable-supervisor"));
    supervisor.logs("serving");
    assert_eq!(world.durable(&["start", "v", "--wait"]).json(), "1\n1");
    let old = world.whole(&supervisor);
    Finished::of(&mut world.shell("ln -sfn 2 current")).ok();
    supervisor.signal(Signal::SIGHUP);
    until("the old children are gone", || !supervisor.children().iter().any(|child| old.contains(child)));
    assert_eq!(world.durable(&["start", "v", "--wait"]).json(), "2\n2");
}

fn restart_without_the_file_keeps_the_old_workers(world: &World) {
    let file = world.write("durable.toml", "activities.task.run = 'echo done'");
    let supervisor = world.supervisor(&[]);
    let old = supervisor.children();
    std::fs::remove_file(file).unwrap();
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs("durable.toml is gone or empty");
    assert_eq!((world.durable(&["start", "task", "--wait"]).json(), supervisor.children()), ("done".into(), old));
}

fn restart_outwaits_an_at_most_once_attempt(world: &World) {
    let wait = "echo began > charge; until [ -e open-charge ]; do sleep 0.02; done; echo paid";
    world.write("durable.toml", format!("activities.charge = {{ run = '{wait}', at_most_once = true }}"));
    let supervisor = world.supervisor(&["--activity=1", "--grace=1s"]);
    world.durable(&["start", "charge", "--id=run"]).ok();
    until("the charge has begun", || !read(world, "charge").is_empty());
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs("restart is complete");
    world.start("the grace passes", serde_json::json!({"sleep": 1500}));
    world.result("the grace passes");
    world.open("charge");
    assert_eq!(world.result("run"), "paid");
}
