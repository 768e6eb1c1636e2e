//! Attempts that outlive their claims. Whatever assumes that an attempt is over waits until it must be.

use durable_tests::{
    Connection, Kind, Link, Mark, Process, Proxy, Server, World, eventually, is_alive, kill, on, until,
};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{call, hold, read, with_file};

on!(all:
    death_that_nobody_saw_costs_an_at_most_once_step_its_lease,
    death_under_a_supervisor_costs_no_lease_and_its_command_is_gone_first,
    attempt_that_will_not_stop_holds_up_its_undo_visibly, undo_waits_for_the_attempts_of_children,
    retry_calls_an_attempt_interrupted_only_once_it_is_over,
    straggler_whose_session_an_earlier_release_reaped_is_waited_out,
);
on!(dialects: settled_waits_out_a_race_and_a_deadline);
on!(servers:
    cut_off_at_most_once_charge_is_dead_before_its_refund, cut_off_ordinary_charge_overlaps_itself_and_never_its_refund,
    cut_off_attempt_with_no_overlap_is_over_before_the_next, command_of_a_frozen_worker_dies_with_its_lease,
    cut_off_worker_ends_itself_rather_than_let_an_attempt_run_on, cut_off_worker_waits_on_if_its_attempt_has_not_begun,
    attempt_that_will_not_stop_stays_known_through_a_new_session, lease_is_not_renewed_until_the_sessions_row_is_seen,
);
on!(sqlite:
    command_of_a_frozen_worker_dies_with_its_timeout, settled_waits_for_nothing_that_is_still_held_or_abandoned,
    blocked_activities_keep_no_command_from_being_stopped,
);
on!(postgres: claim_of_a_running_attempt_survives_a_crash_of_the_server);

/// A charge that takes no notice of SIGTERM and writes for as long as it lives, unless it has run before.
fn order(rules: &str) -> String {
    format!(
        r#"
        [activities.charge]
        run = "trap '' TERM; [ ! -e pid ] || {{ echo again >> trail; exit 65; }}; echo $$ > pid; while echo charging >> trail; do sleep 0.02; done"
        {rules}
        [activities.refund]
        run = "echo refund >> trail"
        [workflows.order]
        steps = [{{ activity = "charge", undo = "refund" }}]
        "#
    )
}

/// Starts the order, and gives the pid of its charge.
fn charging(world: &World) -> i32 {
    world.durable(&["start", "order", "--id=run"]).ok();
    until("it is charging", || read(world, "trail").starts_with("charging"));
    read(world, "pid").trim().parse().unwrap()
}

/// What the commands wrote, once the charge is dead, without repeats.
fn trail(world: &World, charge: i32) -> String {
    until("the charge is dead", || !is_alive(charge));
    let trail = read(world, "trail");
    let mut lines: Vec<_> = trail.lines().collect();
    lines.dedup();
    lines.join(" ")
}

/// A worker behind a proxy that can cut its connections.
fn remote(world: &World, lease: &str) -> (Proxy, Process) {
    let proxy = Proxy::to(&world.url);
    let worker = world.worker(&["--lease", lease, "--database", &proxy.url]);
    (proxy, worker)
}

fn stubborn(label: &str) -> Value {
    json!({"call": {"label": label, "activity": "blocking_job", "does": "block_thread", "holds": true}})
}

/// Waits until the run shows a straggler, and gives that.
fn straggler(world: &World, id: &str) -> Value {
    eventually("the run shows a straggler", || {
        world.show(id)["waiting_on"].as_array().unwrap().iter().find(|wait| wait["type"] == "straggler").cloned()
    })
}

/// Lets a stubborn job end once it has been looked at again and again, and checks that the next job came after that.
#[track_caller]
fn only_then(world: &World, stubborn: &str, next: &str) {
    let due = || world.sql().run("SELECT MAX(due_at) FROM durable_queue WHERE queue_name = 'timer'");
    for _ in 0..2 {
        let before = due();
        until("it is looked at again", || due() != before || !world.marks("start", next).is_empty());
    }
    world.open(stubborn);
    let ended = eventually("it has ended", || {
        ["stopped", "end"].into_iter().find_map(|what| world.marks(what, stubborn).pop())
    });
    assert!(ended.at < world.mark("start", next, 1).at);
}

fn cut_off_at_most_once_charge_is_dead_before_its_refund(world: &World) {
    world.write("durable.toml", order("at_most_once = true"));
    let (proxy, _cut_off) = remote(world, "4s");
    let (charge, _idle) = (charging(world), world.worker(&["--lease=1s"]));
    proxy.set(Link::Down);
    world.durable(&["result", "run"]).fails(1, "interrupted");
    assert_eq!(trail(world, charge), "charging refund");
}

fn cut_off_ordinary_charge_overlaps_itself_and_never_its_refund(world: &World) {
    world.write("durable.toml", order(""));
    let (proxy, _cut_off) = remote(world, "12s");
    let (charge, _idle) = (charging(world), world.worker(&[]));
    proxy.set(Link::Down);
    assert!(straggler(world, "run")["over_at"].is_string());
    world.durable(&["result", "run"]).fails(1, "exit code 65");
    assert_eq!(trail(world, charge), "charging again charging refund");
}

fn cut_off_attempt_with_no_overlap_is_over_before_the_next(world: &World) {
    world.write("durable.toml", order("no_overlap = true"));
    let (proxy, _cut_off) = remote(world, "4s");
    world.start("rust", json!({"call": {"label": "job", "holds": true, "no_overlap": true}}));
    world.mark("start", "job", 1);
    let (charge, _idle) = (charging(world), world.worker(&[]));
    proxy.set(Link::Down);
    world.reaches("run", "failed");
    assert_eq!(trail(world, charge), "charging again refund");
    assert!(world.mark("stopped", "job", 1).at < world.mark("start", "job", 2).at);
}

fn command_of_a_frozen_worker_dies_with_its_lease(world: &World) {
    let frozen = with_file(world, &order("at_most_once = true"), &["--lease=2s"]);
    let (charge, _idle) = (charging(world), world.worker(&[]));
    frozen.signal(Signal::SIGSTOP);
    world.durable(&["result", "run"]).fails(1, "interrupted");
    assert_eq!(trail(world, charge), "charging refund");
}

fn command_of_a_frozen_worker_dies_with_its_timeout(world: &World) {
    let frozen = with_file(world, &order("timeout = '2s'\nattempts = 1"), &["--lease=10m"]);
    let charge = charging(world);
    frozen.signal(Signal::SIGSTOP);
    assert_eq!(trail(world, charge), "charging");
    frozen.signal(Signal::SIGCONT);
    world.durable(&["result", "run"]).fails(1, "took longer than 2s");
}

fn blocked_activities_keep_no_command_from_being_stopped(world: &World) {
    world.write("durable.toml", order(""));
    let _worker = world.serving(world.worker_command(&[]).env("TOKIO_WORKER_THREADS", "1"));
    let charge = charging(world);
    world.start("blocker", json!({"call": {"label": "blocker", "does": "block_thread"}}));
    world.mark("start", "blocker", 1);
    world.durable(&["cancel", "run"]).ok();
    world.reaches("run", "cancelled");
    assert_eq!(trail(world, charge), "charging refund");
}

fn death_that_nobody_saw_costs_an_at_most_once_step_its_lease(world: &World) {
    let mut lost = world.worker(&["--lease=3s"]);
    world.start(
        "once",
        json!({"seq": [{"try": {"call": {"label": "once", "holds": true, "at_most_once": true}}}, call("after")]}),
    );
    world.mark("start", "once", 1);
    let killed = Mark::now();
    lost.kill_all();
    let _other = world.worker(&["--lease=1s"]);
    assert_eq!(world.result("once"), json!(["interrupted", "after"]));
    assert!(world.mark("start", "after", 1).at >= killed + 3.0);
}

fn death_under_a_supervisor_costs_no_lease_and_its_command_is_gone_first(world: &World) {
    // Were a lease waited for, this test would not end.
    world.write("durable.toml", order("at_most_once = true"));
    let _supervisor = world.supervisor(&["--lease=24h", "--activity=1"]);
    let (charge, worker) =
        (charging(world), world.sql().number("SELECT pid FROM durable_workers WHERE role = 'activity'"));
    // While its keeper cannot act, the command outlives its worker.
    let keeper = durable_tests::children_of(worker as i32).into_iter().find(|&child| child != charge).unwrap();
    durable_tests::signal(keeper, Signal::SIGSTOP);
    kill(worker as i32);
    assert_eq!(straggler(world, "run")["name"], "charge");
    durable_tests::signal(keeper, Signal::SIGCONT);
    world.durable(&["result", "run", "--timeout=90s"]).fails(1, "interrupted");
    assert_eq!(trail(world, charge), "charging refund");

    world.start("rust", json!({"try": {"saga": [[{"call": {"label": "once", "holds": true, "at_most_once": true}}, {"label": "undo"}]]}}));
    kill(world.mark("start", "once", 1).pid);
    assert_eq!((world.result("rust"), &*world.started()), (json!("interrupted"), "once undo"));
    world.has(0, "durable_stragglers");
}

fn attempt_that_will_not_stop_holds_up_its_undo_visibly(world: &World) {
    let worker = world.worker(&["--lease=2s"]);
    world.start("run", json!({"saga": [[stubborn("charge"), {"label": "refund"}]]}));
    world.mark("start", "charge", 1);
    world.durable(&["cancel", "run"]).ok();
    until("status tells of it", || {
        world.durable(&["status"]).ok().contains("An attempt of blocking_job in run run was told to stop")
    });
    assert_eq!(straggler(world, "run")["pid"], worker.pid());
    assert!(world.durable(&["show", "run"]).ok().contains(&format!("is still running in worker {}", worker.pid())));
    only_then(world, "charge", "refund");
    world.reaches("run", "cancelled");
    world.has(0, "durable_stragglers");
}

fn settled_waits_out_a_race_and_a_deadline(world: &World) {
    let _worker = world.worker(&[]);
    world.start("race", json!({"seq": [{"any": [stubborn("loser"), {"receive": "a"}]}, "settled", call("after")]}));
    world.mark("start", "loser", 1);
    world.durable(&["signal", "race", "a"]).ok();
    straggler(world, "race");
    only_then(world, "loser", "after");

    let mut late = stubborn("late");
    late["call"]["deadline_ms"] = json!(3000);
    world.start("deadline", json!({"seq": [{"try": late}, "settled", call("later")]}));
    straggler(world, "deadline");
    only_then(world, "late", "later");
    assert_eq!(world.result("deadline"), json!(["timeout", null, "later"]));
}

fn settled_waits_for_nothing_that_is_still_held_or_abandoned(world: &World) {
    let _worker = world.worker(&[]);
    let abandoned = json!({"timeout": [0, {"child": {"policy": "abandon", "runs": hold("abandoned")}}]});
    let settling = json!({"seq": [abandoned, "settled", call("after")]});
    world.start("run", json!({"all": [hold("held"), {"child": {"runs": hold("child")}}, settling]}));
    world.mark("start", "after", 1);
}

fn undo_waits_for_the_attempts_of_children(world: &World) {
    let _worker = world.worker(&[]);
    for policy in ["cancel", "terminate"] {
        let (undo, grandchild) = (format!("undo-{policy}"), json!({"child": {"runs": stubborn(policy)}}));
        world.start(policy, json!({"saga": [[{"child": {"policy": policy, "runs": grandchild}}, {"label": undo}]]}));
        world.mark("start", policy, 1);
        world.durable(&["cancel", policy]).ok();
        assert_ne!(straggler(world, policy)["run"], policy);
        only_then(world, policy, &undo);
    }
    // A child's own undos come before its parent's.
    let child = json!({"child": {"runs": {"saga": [[hold("inner"), {"label": "un-inner", "takes_ms": 500}]]}}});
    world.start("nested", json!({"saga": [[child, {"label": "un-outer"}]]}));
    world.mark("start", "inner", 1);
    world.durable(&["cancel", "nested"]).ok();
    assert!(world.mark("end", "un-inner", 1).at < world.mark("start", "un-outer", 1).at);
}

fn retry_calls_an_attempt_interrupted_only_once_it_is_over(world: &World) {
    let (_worker, mut once) = (world.worker(&[]), stubborn("once"));
    once["call"]["at_most_once"] = json!(true);
    let failing =
        json!({"seq": [{"receive": "a"}, {"call": {"label": "flaky", "does": "fail_until_open", "attempts": 1}}]});
    world.start("run", json!({"all": [{"seq": [{"try": once}, call("after")]}, failing]}));
    world.mark("start", "once", 1);
    world.durable(&["signal", "run", "a"]).ok();
    world.reaches("run", "failed");
    world.open("flaky");
    world.durable(&["retry", "run"]).ok();
    only_then(world, "once", "after");
}

fn straggler_whose_session_an_earlier_release_reaped_is_waited_out(world: &World) {
    let mut lost = world.worker(&[]);
    world.start("run", json!({"saga": [[stubborn("charge"), {"label": "refund"}]]}));
    world.mark("start", "charge", 1);
    world.durable(&["cancel", "run"]).ok();
    straggler(world, "run");
    lost.kill_all();
    world.sql().run("DELETE FROM durable_workers; UPDATE durable_queue SET session_id = 0, token = 0");
    let (reaped, _worker) = (Mark::now(), world.worker(&["--lease=2s"]));
    assert!(world.mark("start", "refund", 1).at >= reaped + 2.0);
}

fn cut_off_worker_ends_itself_rather_than_let_an_attempt_run_on(world: &World) {
    let (proxy, mut cut_off) = remote(world, "3s");
    world.start("run", stubborn("charge"));
    world.mark("start", "charge", 1);
    proxy.set(Link::Down);
    assert_eq!(cut_off.wait(), Some(1));
    assert!(cut_off.log().contains("an attempt would not stop"));
}

fn cut_off_worker_waits_on_if_its_attempt_has_not_begun(world: &World) {
    let mut journal = world.worker(&["--role=journal"]);
    world.start("run", json!({"call": {"label": "once", "at_most_once": true}}));
    world.has(1, "durable_queue WHERE queue_name = 'activity'");
    journal.stop();
    // The commit that must come before an at-most-once attempt cannot be made.
    let mut holder = world.connect();
    holder.run("BEGIN; SELECT id FROM durable_runs FOR UPDATE");
    let (proxy, mut cut_off) = remote(world, "2s");
    world.has(1, "durable_queue WHERE token <> 0");
    proxy.set(Link::Down);
    let _reaper = world.worker(&["--role=journal"]);
    let over = eventually("it is reaped", || {
        world.sql().run("SELECT over_at FROM durable_stragglers").pop()?.parse::<f64>().ok()
    });
    until("its lease has run out", || Mark::now() * 1e3 > over);
    drop(holder);
    proxy.set(Link::Sound);
    assert_eq!((world.result("run"), cut_off.is_running()), (json!("once"), true));
}

fn attempt_that_will_not_stop_stays_known_through_a_new_session(world: &World) {
    let ((proxy, cut_off), mut once) = (remote(world, "1m"), stubborn("charge"));
    once["call"]["at_most_once"] = json!(true);
    world.start("run", json!({"saga": [[once, {"label": "refund"}]]}));
    world.mark("start", "charge", 1);
    let _idle = world.worker(&[]);
    proxy.set(Link::Down);
    world.has(1, "durable_stragglers WHERE over_at > 0");
    proxy.set(Link::Sound);
    until("it has owned up to the attempt", || straggler(world, "run")["pid"] == cut_off.pid());
    assert_eq!(world.count("durable_stragglers WHERE over_at > 0"), 0);
    world.open("charge");
    assert!(world.mark("stopped", "charge", 1).at < world.mark("start", "refund", 1).at);
}

/// A reaped session's lock is free too, so taking it again proves nothing.
fn lease_is_not_renewed_until_the_sessions_row_is_seen(world: &World) {
    let (proxy, worker) = remote(world, "8s");
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let mut reaper = world.connect();
    reaper.run("BEGIN; DELETE FROM durable_workers");
    proxy.set(Link::Down);
    worker.logs("will try again");
    proxy.set(Link::Sound);
    world.mark("stopped", "job", 1);
}

fn claim_of_a_running_attempt_survives_a_crash_of_the_server(_: &World) {
    let mut server = Server::new("postgres", &[]);
    let (world, mut admin) = (World::on(Kind::Postgres, Some(&server.url)), Connection::open(&server.url).unwrap());
    // Nothing then reaches the disk that a commit does not wait for.
    admin.run("ALTER SYSTEM SET wal_writer_delay = '10s'");
    server.stop();
    server.start();
    let worker = world.worker(&["--lease=10m"]);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    worker.signal(Signal::SIGSTOP);
    server.kill();
    server.start();
    world.reconnect();
    assert_eq!(world.count("durable_queue WHERE queue_name = 'activity' AND token <> 0"), 1);
}
