//! Under a supervisor, the HTTP API offers new runs to an activity worker, which stores each with its first pass. Nothing
//! but the speed may show that.

use std::thread;

use durable_tests::{Api, Process, World, block_on, eventually, kill, on, signal, until};
use durable_worker::Json;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{call, hold, in_transaction};

on!(all: first_pass_is_stored_with_the_start, repeated_and_conflicting_starts_are_answered_as_ever);
on!(servers: reserved_id_holds_up_no_other_start);
on!(dialects: every_start_counts_once_while_workers_are_killed);
on!(sqlite:
    pause_holds_a_new_run, frozen_worker_holds_up_no_start, strict_roles_leave_the_first_pass_to_a_journal_worker,
    slow_steps_spread_over_the_workers, workflow_that_crashes_at_once_still_has_its_run,
);

fn fleet(world: &World, args: &[&str]) -> (Process, Api) {
    let supervisor = world.supervisor_with_api(args);
    let api = Api::of(&supervisor);
    (supervisor, api)
}

fn start(id: &str, script: Value) -> Value {
    json!({"workflow": "script", "id": id, "input": script})
}

fn activity_workers(world: &World) -> Vec<i32> {
    let pids = world.sql().run("SELECT pid FROM durable_workers WHERE role = 'activity'");
    pids.iter().map(|pid| pid.parse().unwrap()).collect()
}

/// Plays a new run, and returns whether an activity worker ran its first pass.
fn starts_eagerly(world: &World, api: &Api) -> bool {
    let id = format!("probe-{}", world.count("durable_runs"));
    api.post("/api/runs", start(&id, json!("record"))).json(201);
    let pid = api.get(&format!("/api/runs/{id}/result?wait=80s")).json(200)["result"]["pid"].clone();
    activity_workers(world).iter().any(|worker| pid == *worker)
}

/// A fleet that has been seen to start a run eagerly. On a busy machine a pass may take too long for that.
fn warm_fleet(world: &World, args: &[&str]) -> (Process, Api) {
    let (supervisor, api) = fleet(world, args);
    until("a run starts eagerly", || starts_eagerly(world, &api));
    (supervisor, api)
}

fn first_pass_is_stored_with_the_start(world: &World) {
    let (_fleet, api) = warm_fleet(world, &[]);
    let mut labelled = start("labelled", hold("held"));
    (labelled["labels"], labelled["deadline"]) = (json!({"shop": "7"}), json!("100ms"));
    api.post("/api/runs", labelled).json(201);
    assert_eq!(api.get("/api/runs/labelled/result?wait=80s").json(200)["error"]["kind"], "deadline");
    assert_eq!(api.get("/api/runs?label=shop%3D7").json(200)["runs"][0]["id"], "labelled");
    for (id, script, status) in [("empty", json!({"seq": []}), "completed"), ("failing", json!("fail"), "failed")] {
        api.post("/api/runs", start(id, script)).json(201);
        assert_eq!(api.get(&format!("/api/runs/{id}/result?wait=80s")).json(200)["status"], status);
    }
    world.durable(&["verify"]).ok();
    let counted = world.durable(&["status", "--json"]).json()["runs"].clone();
    assert_eq!(counted["completed"], world.count("durable_runs WHERE status = 'completed'"));
    assert_eq!(counted["running"], 0);
}

fn repeated_and_conflicting_starts_are_answered_as_ever(world: &World) {
    let (_fleet, api) = warm_fleet(world, &[]);
    for round in 0..10 {
        let id = format!("order-{round}");
        let answers: Vec<_> = thread::scope(|scope| {
            let callers = [(); 4].map(|()| scope.spawn(|| api.post("/api/runs", start(&id, call(&id))).json(201)));
            callers.map(|caller| caller.join().unwrap()).into()
        });
        assert_eq!(answers.iter().filter(|answer| answer["started"] == true).count(), 1);
        assert!(answers.iter().all(|answer| answer["run_key"] == answers[0]["run_key"]));
        api.post("/api/runs", start(&id, call("other"))).problem(409, "conflict");
        assert_eq!(world.result(&id), id);
        assert_eq!(world.marks("start", &id).len(), 1);
    }
    assert!(world.marks("start", "other").is_empty());
}

fn reserved_id_holds_up_no_other_start(world: &World) {
    let ((_fleet, api), client) = (warm_fleet(world, &[]), world.client());
    in_transaction!(world, |tx| {
        let input: Json = call("once").to_string().parse().unwrap();
        block_on(client.start_by_name("script", &input).id("reserved").within(&mut tx)).unwrap();
        thread::scope(|scope| {
            let repeat = scope.spawn(|| api.post("/api/runs", start("reserved", call("once"))).json(201));
            until("a run starts eagerly", || starts_eagerly(world, &api));
            assert!(!repeat.is_finished());
            block_on(tx.commit()).unwrap();
            assert_eq!(repeat.join().unwrap()["started"], false);
        });
    });
    world.result("reserved");
    assert_eq!(world.marks("start", "once").len(), 1);
}

fn every_start_counts_once_while_workers_are_killed(world: &World) {
    let (_fleet, api) = warm_fleet(world, &["--activity=2", "--max-deaths=1000"]);
    let (before, api) = (world.count("durable_runs"), &api);
    thread::scope(|scope| {
        let caller = |caller| {
            scope.spawn(move || {
                for number in 0..40 {
                    let id = format!("run-{caller}-{number}");
                    assert_eq!(api.post("/api/runs", start(&id, call(&id))).json(201)["started"], true);
                }
            })
        };
        let _callers = [0, 1, 2].map(caller);
        for started in (10..120).step_by(20) {
            until("more runs have started", || world.count("durable_runs") >= before + started);
            kill(eventually("an activity worker serves", || activity_workers(world).pop()));
        }
    });
    world.all_complete(before + 120);
    world.durable(&["verify"]).ok();
}

fn pause_holds_a_new_run(world: &World) {
    let (_fleet, api) = warm_fleet(world, &[]);
    world.durable(&["pause", "--workflow=script"]).ok();
    // The worker learns of the pause only when its commit of the first of these is refused.
    for id in ["a", "b", "c"] {
        api.post("/api/runs", start(id, call(id))).json(201);
        api.get(&format!("/api/runs/{id}/result?wait=60ms")).json(202);
        assert_eq!(world.journal(id), "ExecutionStarted");
    }
    world.durable(&["resume", "--workflow=script"]).ok();
    assert_eq!(world.result("c"), "c");
}

fn frozen_worker_holds_up_no_start(world: &World) {
    let (_fleet, api) = warm_fleet(world, &["--activity=1"]);
    let worker = activity_workers(world)[0];
    // The worker must not be frozen while it has SQLite's one lock for writers.
    world.sql().run("BEGIN IMMEDIATE");
    signal(worker, Signal::SIGSTOP);
    world.sql().run("COMMIT");
    assert_eq!(api.post("/api/runs", start("run", call("job"))).json(201)["started"], true);
    signal(worker, Signal::SIGCONT);
    assert_eq!(world.result("run"), "job");
    until("a run starts eagerly", || starts_eagerly(world, &api));
    assert_eq!(world.marks("start", "job").len(), 1);
}

fn strict_roles_leave_the_first_pass_to_a_journal_worker(world: &World) {
    let (_fleet, api) = fleet(world, &["--strict-roles"]);
    assert!((0..10).all(|_| !starts_eagerly(world, &api)));
}

fn slow_steps_spread_over_the_workers(world: &World) {
    let (_fleet, api) = warm_fleet(world, &["--activity=3"]);
    let mut runs = 0;
    until("each worker has an attempt", || {
        runs += 1;
        let id = format!("held-{runs}");
        api.post("/api/runs", start(&id, hold("held"))).json(201);
        world.mark("start", "held", runs);
        let attempts = world.marks("start", "held");
        assert!(runs < 30, "one worker keeps getting the runs");
        activity_workers(world).iter().all(|worker| attempts.iter().any(|attempt| attempt.pid == *worker))
    });
}

fn workflow_that_crashes_at_once_still_has_its_run(world: &World) {
    let (_fleet, api) = warm_fleet(world, &["--max-deaths=2"]);
    assert_eq!(api.post("/api/runs", start("run", json!("kill_its_worker"))).json(201)["started"], true);
    assert_eq!(world.reaches("run", "failed")["error"]["kind"], "deaths");
}
