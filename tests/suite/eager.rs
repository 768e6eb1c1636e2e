//! Eager execution: an activity worker runs the pass that follows its attempt. It leaves the pass to the queues
//! wherever running it would change more than the speed.

use durable_tests::{Process, World, on, until};
use serde_json::{Value, json};

use crate::{call, hold};

on!(all: activity_worker_runs_the_pass_after_its_attempt, pause_stops_eager_execution);
on!(dialects: waiting_run_goes_ahead_of_an_eager_attempt);
on!(sqlite:
    long_run_stays_eager_within_the_budget, fan_out_spreads_over_the_fleet, strict_roles_keep_every_pass_in_a_journal_worker,
    only_the_code_of_a_journal_worker_runs_a_pass, workflow_that_crashes_interrupts_no_payment,
    workflow_that_crashes_repeats_an_attempt_once_at_most, workflow_that_hangs_costs_no_attempt,
);

fn journal_worker(world: &World) -> Process {
    world.worker(&["--role=journal"])
}

fn activity_worker(world: &World, args: &[&str]) -> Process {
    world.worker(&[&["--role=activity"], args].concat())
}

/// Plays a new run, and gives the process whose pass followed this step.
fn passer_after(world: &World, step: &Value) -> Value {
    let id = format!("run-{}", world.count("durable_runs"));
    world.start(&id, json!({"seq": [step, "record"]}));
    world.result(&id)[1]["pid"].clone()
}

#[track_caller]
fn passes_stay_with(world: &World, journal: &Process, step: &Value) {
    (0..5).for_each(|_| assert_eq!(passer_after(world, step), journal.pid()));
}

fn activity_worker_runs_the_pass_after_its_attempt(world: &World) {
    let (journal, activity) = (journal_worker(world), activity_worker(world, &[]));
    // On a busy machine a pass may take too long for that.
    until("a run is executed eagerly", || passer_after(world, &call("job")) == activity.pid());
    passes_stay_with(world, &journal, &json!({"call": {"at_most_once": true}}));
}

fn long_run_stays_eager_within_the_budget(world: &World) {
    let step = json!({"discard": {"call": {"does": {"return_bytes": 30_000}}}});
    let (journal, long) = (journal_worker(world), json!({"seq": vec![step; 40]}));
    let mut activity = activity_worker(world, &[]);
    until("a long run is executed eagerly", || passer_after(world, &long) == activity.pid());
    activity.stop();
    let _activity = activity_worker(world, &["--memory-budget=16MiB"]);
    assert_eq!(passer_after(world, &long), journal.pid());
}

fn strict_roles_keep_every_pass_in_a_journal_worker(world: &World) {
    let (journal, _activity) = (journal_worker(world), activity_worker(world, &["--strict-roles"]));
    passes_stay_with(world, &journal, &call("job"));
}

fn only_the_code_of_a_journal_worker_runs_a_pass(world: &World) {
    let (journal, mut other_build) = (journal_worker(world), activity_worker(world, &["--build=other"]));
    passes_stay_with(world, &journal, &call("job"));
    other_build.stop();
    world.write("durable.toml", "[activities.greet]\nrun = [\"true\"]\n");
    let _other_file = activity_worker(world, &[]);
    passes_stay_with(world, &journal, &call("job"));
}

fn pause_stops_eager_execution(world: &World) {
    let _workers = (journal_worker(world), activity_worker(world, &[]));
    let ended = "ExecutionStarted ActivityScheduled ActivityCompleted";
    for (id, pause, journal) in
        [("a", "--workflow=script", ended.into()), ("b", "--activity=job", format!("{ended} ActivityScheduled"))]
    {
        let next = format!("after {id}");
        world.start(id, json!({"seq": [hold(id), call(&next)]}));
        world.mark("start", id, 1);
        world.durable(&["pause", pause]).ok();
        world.open(id);
        until("its outcome is in", || world.journal(id).starts_with(&journal));
        world.has(1, "durable_queue WHERE session_id = 0");
        assert_eq!((world.journal(id), world.marks("start", &next).len()), (journal, 0));
        world.durable(&["resume", pause]).ok();
        assert_eq!(world.result(id), json!([id, next]));
    }
}

fn fan_out_spreads_over_the_fleet(world: &World) {
    let _workers = (journal_worker(world), [(); 2].map(|()| activity_worker(world, &["--concurrency=1"])));
    world.start("run", json!({"seq": [call("first"), {"all": [hold("left"), hold("right")]}]}));
    assert_ne!(world.mark("start", "left", 1).pid, world.mark("start", "right", 1).pid);
}

fn waiting_run_goes_ahead_of_an_eager_attempt(world: &World) {
    let _workers = (journal_worker(world), activity_worker(world, &["--concurrency=1"]));
    world.start("old", json!({"seq": [{"call": {"label": "first", "holds": true, "takes_ms": 150}}, call("second")]}));
    world.mark("start", "first", 1);
    world.start("new", call("new"));
    world.catches_up("new");
    world.open("first");
    world.all_complete(2);
    assert_eq!(world.started(), "first new second");
}

fn workflow_that_crashes_interrupts_no_payment(world: &World) {
    let (mut journal, mut activity) = (journal_worker(world), activity_worker(world, &[]));
    world.start("pay", json!({"call": {"label": "charge", "holds": true, "at_most_once": true}}));
    world.mark("start", "charge", 1);
    world.start("crash", json!({"seq": [call("job"), "kill_its_worker"]}));
    until("a worker has crashed", || !journal.is_running() || !activity.is_running());
    assert!(activity.is_running());
    world.open("charge");
    world.has(2, "durable_events WHERE type = 'ActivityCompleted'");
}

fn workflow_that_crashes_repeats_an_attempt_once_at_most(world: &World) {
    let _supervisor = world.supervisor(&["--activity=1", "--max-deaths=4"]);
    world.start("run", json!({"seq": [call("job"), "kill_its_worker"]}));
    assert_eq!(world.reaches("run", "failed")["error"]["kind"], "deaths");
    assert!(world.journal("run").contains("ActivityCompleted") && world.marks("start", "job").len() <= 2);
}

fn workflow_that_hangs_costs_no_attempt(world: &World) {
    let (_journal, mut activity) = (journal_worker(world), activity_worker(world, &["--hang-timeout=1s"]));
    world.start("bystander", hold("long"));
    // Several, since a worker that is slow to read a journal leaves that run to the queues.
    for nth in 1..=3 {
        world.start(&format!("hang-{nth}"), json!({"seq": [hold("short"), "spin"]}));
        world.mark("start", "short", nth);
    }
    world.open("short");
    activity.logs("this worker will end once its attempts have");
    world.open("long");
    assert_eq!(activity.wait(), Some(1));
    assert_eq!(
        (world.count("durable_events WHERE type = 'ActivityCompleted'"), world.marks("start", "").len()),
        (4, 4)
    );
}
