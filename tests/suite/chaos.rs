//! The supervisor as a test of users' own workflows.

use durable_tests::{Finished, World, binary, on, until};
use serde_json::{Value, json};

use crate::{HOUR_MS, call, documented, hold, read};

on!(all: skipped_timers_keep_their_order, freezes_and_cuts_blame_no_message);
on!(sqlite:
    before_commit_runs_every_step_twice, the_documented_recipe_names_a_charge_that_is_not_idempotent,
    after_commit_runs_no_step_twice, stop_when_done_waits_and_judges, a_chaos_run_that_killed_nothing_fails,
    a_seed_repeats_its_choices, a_test_refuses_to_run_beside_a_real_worker,
    a_chaos_test_that_is_interrupted_does_not_pass,
);
on!(postgres: another_host_blames_no_message_for_a_chaos_kill);

/// Runs a supervisor of the fixture until no run is running.
fn test(world: &World, args: &[&str]) -> Finished {
    let mut command = world.command(binary("durable-supervisor"), &["--stop-when-done", "--report=json"]);
    command.args(args).args(args.iter().all(|arg| !arg.starts_with("--timeout")).then_some("--timeout=90s"));
    Finished::of(command.arg("--").arg(binary("fixture")))
}

#[track_caller]
fn failed(test: Finished, code: i32, said: &str) -> Value {
    assert!(test.code == Some(code) && test.stderr.lines().last().unwrap().contains(said), "{test:?}");
    serde_json::from_str(&test.stdout).unwrap()
}

fn the_documented_recipe_names_a_charge_that_is_not_idempotent(world: &World) {
    let recipe = |charge: &str| {
        let steps =
            "steps = [{ activity = 'reserve' }, { signal = 'approve' }, { activity = 'charge' }, { sleep = '3d' }]";
        world.write(
            "durable.toml",
            format!(
                "activities.reserve.run = 'echo ok'\nactivities.charge.run = '{charge}'\n[workflows.order]\n{steps}"
            ),
        );
        world.write("ledger.txt", "");
        (
            Finished::of(&mut world.shell(&documented("docs/chaos.md", "--same-results"))),
            read(world, "ledger.txt").lines().count(),
        )
    };
    let (passed, charges) = recipe(
        "grep -q $DURABLE_IDEMPOTENCY_KEY ledger.txt || echo $DURABLE_IDEMPOTENCY_KEY >> ledger.txt; wc -l < ledger.txt",
    );
    assert!(
        passed
            .ok()
            .contains("repeated   charge, in 1 step(s)\nrepeated   reserve, in 1 step(s)\n1 run(s) keep every promise")
    );
    assert_eq!(charges, 1);

    let (caught, charges) = recipe("echo charged >> ledger.txt; wc -l < ledger.txt");
    assert!(
        caught
            .stderr
            .ends_with("not idempotent: \"charge\" gave a different result after a crash: use the idempotency key\n"),
        "{caught:?}"
    );
    assert_eq!((caught.code, charges), (Some(1), 2));
}

fn before_commit_runs_every_step_twice(world: &World) {
    world.setup();
    let slow = json!({"call": {"label": "slow", "takes_ms": 600}});
    world.start("run", json!({"seq": [call("a"), {"all": [call("b"), slow, {"child": {"runs": call("c")}}]}]}));
    let report = test(world, &["--chaos-at=before-commit", "--same-results", "--max-deaths=1", "--activity=1"]).json();
    for label in ["a", "b", "slow", "c"] {
        assert!(world.marks("end", label).len() >= 2, "{label}");
    }
    assert_eq!(world.marks("end", "a").len(), 2);
    assert_eq!((&report["passed"], &report["runs"]["completed"]), (&json!(true), &json!(2)));
    assert!(
        report["repeated"]["job"]["steps"].as_u64() >= Some(4) && report["recovery_ms"]["count"].as_u64() >= Some(2),
        "{report}"
    );
    world.all_complete(2);
}

fn after_commit_runs_no_step_twice(world: &World) {
    world.setup();
    world.start("run", json!({"seq": [call("a"), {"sleep": 500}, call("b"), {"sleep": 500}, call("c")]}));
    let report = test(world, &["--chaos-at=after-commit", "--max-deaths=1"]).json();
    assert_eq!((&report["kills"], world.started()), (&json!(3), "a b c".into()));
    world.all_complete(1);
}

fn stop_when_done_waits_and_judges(world: &World) {
    world.setup();
    world.start("failed", json!("fail"));
    world.start("stalled", json!({"call": {"label": "down", "fails": 1, "attempts": 1, "stalls": true}}));
    let report = failed(test(world, &[]), 1, "2 run(s) failed or stalled");
    assert_eq!(json!([report["passed"], report["runs"]["failed"], report["runs"]["stalled"]]), json!([false, 1, 1]));

    // Those two did not go wrong during this test.
    world.start("slow", json!({"seq": [{"sleep": 300}, {"call": {"label": "job", "fails": 1, "backoff_ms": 300}}]}));
    assert_eq!(test(world, &[]).json()["repeated"], json!({"job": {"steps": 1, "different_results": 0}}));
    assert_eq!(world.show("slow")["status"], "completed");

    world.sql().run(r#"INSERT INTO durable_inbox (action, run_id, name, payload) VALUES ('start', 'row', 'script', '{"sleep": 1}')"#);
    test(world, &[]).json();
    assert_eq!(world.show("row")["status"], "completed");

    world.start("asleep", json!({"sleep": HOUR_MS}));
    failed(test(world, &["--timeout=1s"]), 75, "still running after 1s");
    for args in [&["--skip-timers"][..], &["--timeout=1"], &["--stop-when-done", "--same-results"]] {
        Finished::of(&mut world.command(binary("durable-supervisor"), args)).fails(2, "with");
    }
}

fn a_chaos_run_that_killed_nothing_fails(world: &World) {
    for chaos in ["--chaos=1h", "--chaos-at=before-commit"] {
        assert_eq!(failed(test(world, &[chaos]), 1, "chaos killed nothing")["kills"], 0);
    }
}

fn skipped_timers_keep_their_order(world: &World) {
    world.setup();
    let guarded = json!({"timeout": [HOUR_MS, {"call": {"label": "slow", "takes_ms": 300}}]});
    let retried =
        json!({"timeout": [3 * HOUR_MS + 60_000, {"call": {"label": "flaky", "fails": 3, "backoff_ms": HOUR_MS}}]});
    let race =
        json!({"timeout": [72 * HOUR_MS, {"child": {"runs": {"seq": [{"sleep": 71 * HOUR_MS}, call("late")]}}}]});
    world.start("run", json!({"seq": [guarded, retried, race, {"timeout": [HOUR_MS, {"receive": "a"}]}]}));
    test(world, &["--skip-timers"]).ok();
    assert_eq!(world.result("run"), json!(["slow", "flaky", [null, "late"], "late"]));

    world.write("durable.toml", "activities.down = { run = 'exit 1', retry_for = '6h' }");
    world.durable(&["start", "down"]).ok();
    failed(test(world, &["--skip-timers"]), 1, "1 run(s) failed");
}

fn a_test_refuses_to_run_beside_a_real_worker(world: &World) {
    let _real = world.worker(&[]);
    world.start("run", json!({"sleep": HOUR_MS}));
    for option in ["--skip-timers", "--chaos-at=before-commit"] {
        let refused = test(world, &[option]);
        assert!(refused.code == Some(78) && refused.stderr.contains("is not part of this test"), "{refused:?}");
    }
    assert_eq!(world.show("run")["status"], "running");
}

fn a_chaos_test_that_is_interrupted_does_not_pass(world: &World) {
    world.setup();
    world.start("run", json!({"sleep": HOUR_MS}));
    let mut supervisor = world.supervisor(&["--stop-when-done", "--chaos=1h"]);
    supervisor.signal(nix::sys::signal::Signal::SIGTERM);
    assert_eq!(supervisor.wait(), Some(1));
    supervisor.logs("stopped before its runs had ended");
}

fn freezes_and_cuts_blame_no_message(world: &World) {
    // A worker that has lately been cut off reaps no session, so this worker is needed for a claim to be lost.
    let _reaper = world.worker(&["--role=journal", "--max-deaths=1"]);
    world.start("run", hold("job"));
    let args = [
        "--chaos=200ms",
        "--chaos-faults=freeze,cut",
        "--chaos-freeze=2s",
        "--lease=1s",
        "--max-deaths=1",
        "--stop-when-done",
    ];
    let mut supervisor =
        world.spawn(world.command(binary("durable-supervisor"), &args).arg("--").arg(binary("fixture")));
    world.mark("start", "job", 3);
    supervisor.logs("chaos froze");
    supervisor.logs("chaos cut");
    world.open("job");
    assert_eq!(supervisor.wait(), Some(0));
    assert!(supervisor.log().contains("faults     0 kills") && !supervisor.log().contains("restarting"));
    world.all_complete(1);
}

fn another_host_blames_no_message_for_a_chaos_kill(world: &World) {
    let _other = world.worker(&["--role=journal", "--max-deaths=1"]);
    world.start("run", hold("job"));
    // Its one child leaves no sibling to hear of a kill, and the replacement is slow to start.
    let slow = format!("sleep 1; exec {} \"$@\"", binary("fixture").display());
    let args = ["--journal=0", "--activity=1", "--chaos=1s", "--max-deaths=1", "--", "sh", "-c", &slow, "sh"];
    let _supervisor = world.spawn(&mut world.command(binary("durable-supervisor"), &args));
    world.mark("start", "job", 3);
    assert_eq!(world.count("durable_queue WHERE deaths = 0 AND interruptions >= 2"), 1);
}

fn a_seed_repeats_its_choices(world: &World) {
    let choices = |seed: &[&str]| {
        let args = [&["--chaos=20ms", "--chaos-faults=kill,freeze,cut", "--chaos-freeze=10ms"], seed].concat();
        let supervisor = world
            .spawn(world.command(binary("durable-supervisor"), &args).env("DURABLE_LOG", "durable_supervisor=debug"));
        let picks = || {
            supervisor
                .log()
                .lines()
                .filter_map(|line| Some(line.split_once("chaos picked ")?.1.to_owned()))
                .collect::<Vec<_>>()
        };
        until("chaos has picked often", || picks().len() > 20);
        let printed = supervisor.log().split_once("--chaos-seed ").unwrap().1.split(' ').next().unwrap().to_owned();
        (printed, picks()[..20].to_vec())
    };
    let (seed, first) = choices(&[]);
    assert_eq!(choices(&["--chaos-seed", &seed]).1, first);
    assert_ne!(choices(&["--chaos-seed", &format!("{seed}1")]).1, first);
}
