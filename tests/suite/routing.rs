//! Which work goes first, where it runs, and holding it back: priorities, `--only` and `--except`, and pauses.

use durable_tests::{Finished, World, block_on, on, until};
use serde_json::json;

use crate::{call, hold};

on!(all:
    a_higher_priority_goes_first_with_its_steps_and_children, a_pause_holds_one_type_on_every_worker,
    a_pause_needs_no_worker, each_of_many_names_is_served,
);
on!(sqlite:
    with_no_worker_a_pause_checks_its_name_or_says_that_it_cannot, activities_go_only_to_the_hosts_that_serve_them,
    a_pause_lets_what_is_under_way_finish,
);

fn a_higher_priority_goes_first_with_its_steps_and_children(world: &World) {
    let _journal = world.worker(&["--role=journal"]);
    let runs = [
        ("low", -1, call("low")),
        ("usual", 0, call("usual")),
        ("high", 1, call("high")),
        ("top", 2, json!({"child": {"runs": call("top")}})),
    ];
    for (count, (id, priority, script)) in (1..).zip(runs) {
        world.durable(&["start", "script", &script.to_string(), "--id", id, "--priority", &priority.to_string()]).ok();
        world.has(count, "durable_queue WHERE queue_name = 'activity'");
    }
    world.durable(&["start", "script", "--priority=3"]).fails(2, "from -2 to 2");
    assert_eq!(
        world.durable(&["status", "--json"]).json()["unserved"],
        json!([{"queue": "activity", "name": "job", "due": 4}])
    );
    let _activity = world.worker(&["--role=activity", "--concurrency=1"]);
    world.all_complete(5);
    assert_eq!((&*world.started(), &world.show("low")["priority"]), ("top high usual low", &json!(-1)));
}

fn activities_go_only_to_the_hosts_that_serve_them(world: &World) {
    let usual = world.worker(&["--except=blocking_job"]);
    world.start("special", json!({"call": {"label": "special", "activity": "blocking_job"}}));
    world.has(1, "durable_queue WHERE name = 'blocking_job'");
    assert!(world.durable(&["status"]).ok().contains("waits for a worker that serves the activity blocking_job"));
    let special = world.supervisor(&["--journal=0", "--activity=1", "--only=blocking_job, sample.ship"]);
    world.start("usual", json!({"all": vec![call("usual"); 100]}));
    world.all_complete(2);
    assert_eq!([world.mark("start", "special", 1).pid], special.children()[..]);
    assert!(world.marks("start", "usual").iter().all(|mark| mark.pid == usual.pid()));
    Finished::of(&mut world.worker_command(&["--only=jbo"]))
        .fails(78, r#"names "jbo", and this program has no such activity"#);
}

fn a_pause_holds_one_type_on_every_worker(world: &World) {
    let _supervisor = world.supervisor(&[]);
    let others_go_on = || assert_eq!(world.durable(&["start", "sample.chain", r#"{"steps": 3}"#, "--wait"]).json(), 3);
    for (what, id, journal) in
        [("--workflow=script", "a", "ExecutionStarted"), ("--activity=job", "b", "ExecutionStarted ActivityScheduled")]
    {
        assert!(world.durable(&["pause", what]).ok().ends_with("is paused"));
        assert!(world.durable(&["pause", what]).ok().ends_with("is paused already"));
        world.start(id, call(id));
        durable_tests::until("it has got as far as it can", || world.journal(id) == journal);
        others_go_on();
        assert_eq!((&*world.journal(id), world.marks("start", id).len()), (journal, 0));
        assert_eq!(world.show(id)["waiting_on"][0]["paused"], true);
        assert!(world.durable(&["status"]).ok().contains(&format!("durable resume {}", what.replace('=', " "))));
        world.durable(&["resume", what]).ok();
        assert_eq!(world.result(id), id);
    }
    assert!(world.durable(&["resume", "--all"]).ok().ends_with("was not paused"));
    world.durable(&["pause", "--activity=jbo"]).warns("No live worker has the activity jbo");
}

fn a_pause_needs_no_worker(world: &World) {
    world.setup();
    world.durable(&["pause", "--all"]).ok();
    world.durable(&["pause", "--workflow=script"]).ok();
    world.start("run", call("job"));
    world.durable(&["start", "sample.echo", "1", "--id=other"]).ok();
    let mut worker = world.worker(&[]);
    assert_eq!(world.durable(&["result", "other", "--timeout=500ms"]).code, Some(75));
    assert!(world.durable(&["resume", "--all"]).stderr.contains("Still paused: the workflow script"));
    assert_eq!((world.result("other"), &*world.journal("run")), (json!(1), "ExecutionStarted"));
    worker.stop();
    world.durable(&["resume", "--workflow=script"]).ok();
    let _worker = world.worker(&[]);
    assert_eq!(world.result("run"), "job");
}

fn with_no_worker_a_pause_checks_its_name_or_says_that_it_cannot(world: &World) {
    let pause = |what| world.durable(&["pause", what]);
    world.setup();
    pause("--workflow=script").warns("the name of the workflow script is not checked");
    world.worker(&[]).stop();
    until("no worker is live", || world.durable(&["status", "--json"]).json()["workers"] == json!([]));
    pause("--workflow=scirpt").warns(r#"did you mean "script"?"#);
    pause("--activity=jbo").warns("the name of the activity jbo is not checked");
    for what in ["--workflow=script", "--all"] {
        let paused = pause(what);
        assert_eq!((paused.code, &*paused.stderr), (Some(0), ""));
    }
}

fn a_pause_lets_what_is_under_way_finish(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [hold("first"), call("second")]}));
    world.mark("start", "first", 1);
    world.durable(&["pause", "--all"]).ok();
    world.open("first");
    world.has(1, "durable_events WHERE type = 'ActivityCompleted'");
    assert_eq!((world.durable(&["result", "run", "--timeout=500ms"]).code, &*world.started()), (Some(75), "first"));
    world.durable(&["resume", "--all"]).ok();
    assert_eq!(world.result("run"), json!(["first", "second"]));
}

/// A worker with many lanes asks about ranges of them, so the database must order names as the worker does.
fn each_of_many_names_is_served(world: &World) {
    let stems = ["a", "B", "_", "a-", "a.", "Z_"];
    let names = Vec::from_iter((0..12).flat_map(|number| stems.map(|stem| format!("{stem}{number}"))));
    let entries = names.iter().map(|name| format!("activities.\"{name}\" = {{ run = \"echo 1\" }}\n"));
    world.write("durable.toml", String::from_iter(entries));
    let (_worker, client) = (world.worker(&[]), world.client());
    for name in &names {
        let run = block_on(client.start_by_name(name, &0)).unwrap();
        assert_eq!(world.result(run.id()), "1", "{name}");
    }
}
