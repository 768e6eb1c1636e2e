//! `kill -9`, at every sort of moment.

use durable_tests::{World, block_on, kill, on, until};
use durable_worker::internal::{CHAIN, Chain};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::{ONE_ACTIVITY, call, hold};

on!(all:
    killed_attempt_completes_once, run_survives_the_killing_of_every_process,
    deadly_activity_fails_and_its_neighbours_complete, signals_and_outcomes_keep_one_order_through_kills,
    runs_under_chaos_lose_and_double_nothing,
);
on!(dialects: announced_kills_count_no_death, demo_ends_with_a_verified_summary);
on!(sqlite: stop_signals_finish_the_attempt_and_exit_0, stuck_pass_ends_its_worker);
on!(mysql: each_role_serves_only_its_queues);
on!(postgres: deadly_pass_fails_its_run_alone);

fn killed_attempt_completes_once(world: &World) {
    // Were a lease waited for, this test would not end.
    let lease = ["--lease", "24h"];
    let mut first = world.worker(&lease);
    world.start("run", hold("job"));
    let attempt = world.mark("start", "job", 1);
    first.kill_all();
    assert_eq!(world.count("durable_queue WHERE queue_name = 'activity'"), 1);
    assert_eq!(world.journal("run"), "ExecutionStarted ActivityScheduled");

    let second = world.worker(&lease);
    let again = world.mark("start", "job", 2);
    assert_eq!((again.pid, again.attempt, again.key), (second.pid(), 1, attempt.key));
    world.open("job");
    assert_eq!(world.result("run"), "job");
    assert_eq!(world.journal("run"), ONE_ACTIVITY);
    assert_eq!(world.workers(), [second.pid()]);
}

fn run_survives_the_killing_of_every_process(world: &World) {
    let mut supervisor = world.supervisor(&[]);
    world.start("run", json!({"seq": [call("before"), {"sleep": 1500}, {"receive": "a"}, call("after")]}));
    until("the timer is set", || world.journal("run").contains("TimerScheduled"));
    supervisor.kill_all();
    world.durable(&["signal", "run", "a", "7"]).ok();
    let _supervisor = world.supervisor(&[]);
    assert_eq!(world.result("run"), json!(["before", null, 7, "after"]));
    assert_eq!(world.started(), "before after");
    assert!(world.mark("start", "after", 1).at - world.mark("end", "before", 1).at >= 1.5, "a timer is never early");
}

fn stop_signals_finish_the_attempt_and_exit_0(world: &World) {
    for (signal, label) in [(Signal::SIGTERM, "term"), (Signal::SIGINT, "int")] {
        let mut journal = world.worker(&["--role=journal"]);
        let mut worker = world.worker(&["--role=activity"]);
        world.start(label, hold(label));
        world.mark("start", label, 1);
        worker.signal(signal);
        world.has(1, "durable_workers WHERE draining = 1");
        world.open(label);
        assert_eq!((worker.wait(), &*worker.log()), (Some(0), "1 task(s) processed, stopped by a signal.\n"));
        assert_eq!(world.result(label), label);
        journal.stop();
        assert_eq!(world.count("durable_workers"), 0);
    }
    assert_eq!(world.started(), "term int");
}

fn each_role_serves_only_its_queues(world: &World) {
    let mut journal = world.worker(&["--role=journal"]);
    world.start("run", json!({"all": [call("job"), {"sleep": 1}]}));
    until("the timer has fired", || world.journal("run").ends_with("TimerCompleted"));
    world.catches_up("run");
    journal.stop();
    assert_eq!((&*journal.log(), &*world.started()), ("3 task(s) processed, stopped by a signal.\n", ""));

    world.start("other", call("other"));
    let mut activity = world.worker(&["--role=activity"]);
    world.has(2, "durable_queue WHERE queue_name = 'resume'");
    activity.stop();
    assert_eq!(activity.log(), "1 task(s) processed, stopped by a signal.\n");
    assert_eq!(world.journal("other"), "ExecutionStarted");
}

fn deadly_activity_fails_and_its_neighbours_complete(world: &World) {
    let mut journal = world.worker(&["--role=journal"]);
    let neighbours: Vec<_> = (0..4).map(|_| json!({"call": {"label": "neighbour", "takes_ms": 200}})).collect();
    world.start("neighbours", json!({"all": neighbours}));
    world.start("deadly", json!({"try": {"call": {"label": "deadly", "does": "kill_its_worker"}}}));
    world.has(5, "durable_queue WHERE queue_name = 'activity'");
    journal.stop();
    let _supervisor = world.spawn(
        world
            .command(durable_tests::binary("durable-supervisor"), &["--activity=1", "--max-deaths=4", "--"])
            .arg(durable_tests::binary("fixture")),
    );
    assert_eq!(world.result("deadly"), "deaths");
    assert_eq!(world.result("neighbours"), json!(vec!["neighbour"; 4]));
    assert!(world.marks("start", "deadly").len() <= 4);
}

fn deadly_pass_fails_its_run_alone(world: &World) {
    let _supervisor = world.supervisor(&["--activity=1", "--max-deaths=4"]);
    world.start("deadly", json!("kill_its_worker"));
    world.start("neighbour", call("job"));
    assert_eq!(world.reaches("deadly", "failed")["error"]["kind"], "deaths");
    assert_eq!(world.result("neighbour"), "job");
}

fn stuck_pass_ends_its_worker(world: &World) {
    let mut worker = world.worker(&["--hang-timeout=1s"]);
    world.start("run", json!("spin"));
    assert_eq!(worker.wait(), Some(1));
    assert!(worker.log().contains(r#"a pass of run "run" has gone on for 1s"#));
}

fn announced_kills_count_no_death(world: &World) {
    let mut stopped = world.supervisor(&["--max-deaths=1"]);
    world.start("run", hold("job"));
    let holder = world.mark("start", "job", 1).pid;
    stopped.signal(Signal::SIGTERM);
    world.has(1, &format!("durable_workers WHERE pid = {holder} AND draining = 1"));
    stopped.stop();

    let mut chaotic =
        world.command(durable_tests::binary("durable-supervisor"), &["--chaos=300ms", "--max-deaths=1", "--"]);
    let _chaotic = world.spawn(chaotic.arg(durable_tests::binary("fixture")));
    world.mark("start", "job", 4);
    world.open("job");
    assert_eq!(world.result("run"), "job");
}

fn signals_and_outcomes_keep_one_order_through_kills(world: &World) {
    let supervisor = world.supervisor(&["--activity=1", "--max-deaths=100"]);
    let race = |n: u32| json!({"any": [hold(&format!("job{n}")), {"receive": "a"}]});
    world.start("run", json!({"seq": (0..6).map(race).collect::<Vec<_>>()}));
    for n in 0..6 {
        world.mark("start", &format!("job{n}"), 1);
        world.whole(&supervisor).into_iter().for_each(kill);
        match n % 2 {
            0 => world.open(&format!("job{n}")),
            _ => drop(world.durable(&["signal", "run", "a", &n.to_string()]).ok()),
        }
    }
    assert_eq!(world.result("run"), json!(["job0", 1, "job2", 3, "job4", 5]));
}

fn runs_under_chaos_lose_and_double_nothing(world: &World) {
    let client = world.client();
    let args = ["--journal=2", "--activity=2", "--chaos=200ms", "--chaos-seed=1"];
    let supervisor = world.spawn(&mut world.command(durable_tests::binary("durable-supervisor"), &args));
    let mut runs = 0;
    while supervisor.log().matches("chaos killed").count() < 10 {
        (0..10).for_each(|_| drop(block_on(client.start(CHAIN, &Chain { steps: 3 })).unwrap()));
        runs += 10;
        until("the fleet keeps up", || world.count("durable_runs WHERE status = 'running'") < 30);
    }
    world.all_complete(runs);
    assert_eq!(world.count(r#"durable_events WHERE body = '{"result":3}'"#), runs);
}

fn demo_ends_with_a_verified_summary(world: &World) {
    let first = crate::documented("README.md", "--demo");
    let args = first.strip_prefix("cargo run --release -- ").and_then(|rest| rest.split('#').next()).unwrap();
    let mut demo =
        world.command(durable_tests::binary("durable-supervisor"), &args.split_whitespace().collect::<Vec<_>>());
    if world.kind == durable_tests::Kind::Sqlite {
        demo.env_remove("DURABLE_DATABASE_URL");
    }
    let finished = durable_tests::Finished::of(&mut demo);
    assert!(finished.stderr.contains("120/200 orders"), "{finished:?}");
    let summary = finished.ok().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        summary.starts_with("runs completed 200 of 200 steps 800 kills ")
            && summary.ends_with("runs lost 0 steps with two outcomes 0"),
        "{summary}"
    );
    assert!(!world.folder().join("durable.db").exists());
}
