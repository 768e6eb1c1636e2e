//! What the commands print, and the codes that they exit with.

use durable_tests::{Finished, World, binary, on};
use serde_json::{Value, json};

use crate::{HOUR_MS, call, hold};

on!(all: starting_an_id_again_starts_nothing, show_list_status_and_health_tell_the_state, commands_need_setup);
on!(sqlite: other_roles_are_refused, files_read_alike_however_they_were_saved, bench_reports_its_figures);
on!(postgres: bench_refuses_a_database_with_real_runs);
on!(mysql: a_wait_says_why_it_does_not_end, a_wait_names_a_missing_role_and_a_pause_of_its_own);

fn starting_an_id_again_starts_nothing(world: &World) {
    world.setup();
    let start = |name, input, id| world.durable(&["start", name, input, "--id", id]);
    assert_eq!(start("sample.echo", r#"{"a":1,"b":2}"#, "run").ok(), "run");
    assert_eq!(start("sample.echo", r#"{ "b": 2, "a": 1 }"#, "run").ok(), "run");
    start("sample.echo", "2", "run").fails(1, "with a different input");
    start("sample.chain", r#"{"a":1,"b":2}"#, "run").fails(1, r#"as a run of "sample.echo""#);
    assert_eq!(world.count("durable_queue"), 1);
    for id in ["RUN", "run ", "rün", "null", "' OR 1=1 --", &"😀".repeat(50)] {
        assert_eq!(start("sample.echo", "2", id).ok(), id);
        assert_eq!(world.show(id)["input"], 2);
    }
    assert_eq!(world.count("durable_runs"), 7);
}

fn a_wait_says_why_it_does_not_end(world: &World) {
    world.setup();
    world.start("run", json!({"seq": [{"deploy": [call("job"), {"sleep": 0}]}, {"receive": "a"}]}));
    let deserted = "no worker is running: start durable-supervisor";
    world.durable(&["result", "run", "--timeout=0s"]).fails(75, deserted);
    let mut waiting = world.spawn(&mut world.command(binary("durable"), &["result", "run"]));
    waiting.logs(&format!(r#"warning: still waiting for run "run", but {deserted}"#));

    let mut old = world.worker(&[]);
    world.has(1, "durable_runs WHERE awaited_signals <> '[]'");
    world.durable(&["result", "run", "--timeout=0s"]).fails(75, "see durable show");
    old.stop();
    let mut new = world.serving(world.worker_command(&["--build=new"]).env("FIXTURE_NEW", "1"));
    world.durable(&["signal", "run", "a", "1"]).ok();
    waiting.logs(r#"but it has stalled: "#);
    new.stop();
    let _old = world.worker(&[]);
    assert_eq!((waiting.wait(), waiting.log().matches("it has stalled").count()), (Some(0), 1));
}

fn a_wait_names_a_missing_role_and_a_pause_of_its_own(world: &World) {
    let says = |why| world.durable(&["result", "run", "--timeout=0s"]).fails(75, why);
    let mut activity = world.worker(&["--role=activity"]);
    world.start("run", json!({"seq": [{"receive": "a"}, call("job")]}));
    says("no journal worker is running");
    activity.stop();
    let _journal = world.worker(&["--role=journal"]);
    world.has(1, "durable_runs WHERE awaited_signals <> '[]'");
    world.durable(&["pause", "--activity=job"]).ok();
    says("see durable show");
    world.durable(&["pause", "--workflow=script"]).ok();
    world.durable(&["signal", "run", "a", "1"]).ok();
    says("the workflow script is paused");
    world.durable(&["resume", "--workflow=script"]).ok();
    world.has(1, "durable_events WHERE type = 'ActivityScheduled'");
    says("no activity worker is running");
    let _activity = world.worker(&["--role=activity"]);
    says("the activity job is paused");
    world.durable(&["resume", "--activity=job"]).ok();
    assert_eq!(world.result("run"), json!([1, "job"]));
}

fn show_list_status_and_health_tell_the_state(world: &World) {
    let journal = world.worker(&["--role=journal"]);
    world.durable(&["health"]).fails(1, "no live worker has the activity role");
    let mut activity = world.worker(&["--role=activity"]);
    assert_eq!(world.durable(&["health"]).ok(), "ok");
    world.start("done", call("done"));
    world.result("done");
    world.start("run", json!({"all": [hold("job"), {"sleep": HOUR_MS}, {"receive": "a"}]}));
    world.mark("start", "job", 1);

    let (done, run) = (world.show("done"), world.show("run"));
    let summary =
        ["id", "workflow", "status", "input", "result", "error", "waiting_on"].map(|field| done[field].clone());
    assert_eq!(json!(summary), json!(["done", "script", "completed", call("done"), "done", null, []]));
    assert_eq!((&done["events"][2]["seq"], &done["events"][2]["type"]), (&json!(3), &json!("ActivityCompleted")));
    assert!(done["events"][2]["at"].as_str().unwrap().ends_with('Z'));
    assert_eq!(json!([0, 1, 2].map(|index| &run["waiting_on"][index]["type"])), json!(["activity", "timer", "signal"]));
    assert!(world.durable(&["show", "run"]).ok().contains("step 1: attempt 1 of job, under way"));
    world.durable(&["result", "run", "--timeout=50ms"]).fails(75, "still running");

    let ids = |args: &[&str]| -> Vec<Value> {
        let listed = world.durable(&[&["list", "--json"], args].concat()).ok();
        listed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["id"].clone()).collect()
    };
    let listed = [ids(&[]), ids(&["--limit=1"]), ids(&["--status=completed"]), ids(&["--workflow=other"])];
    assert_eq!(json!(listed), json!([["run", "done"], ["run"], ["done"], []]));

    activity.kill_all();
    world.has(0, "durable_queue WHERE token <> 0");
    let status = world.durable(&["status", "--json"]).json();
    assert_eq!(
        status["runs"],
        json!({"running": 1, "stalled": 0, "completed": 1, "failed": 0, "cancelled": 0, "terminated": 0})
    );
    assert_eq!(status["queues"]["timer"], json!({"due": 0, "delayed": 1, "held": 0, "oldest_due_seconds": 0.0}));
    assert!(
        status["queues"]["activity"]["due"] == 1
            && status["queues"]["activity"]["oldest_due_seconds"].as_f64() > Some(0.0)
    );
    assert_eq!(
        json!([status["workers"][0]["pid"], status["workers"][0]["role"], status["workers"][1]]),
        json!([journal.pid(), "journal", null])
    );
}

fn commands_need_setup(world: &World) {
    for command in [&["status"][..], &["start", "x"], &["show", "x"], &["health"], &["worker", "--no-setup"]] {
        world.durable(command).fails(78, "run durable setup");
    }
    assert!(!world.folder().join("durable.db").exists());
    world.setup();
    world.setup();
    world.durable(&["status"]).ok();
    world.sql().run("INSERT INTO durable_schema VALUES (8, 1)");
    world.durable(&["status"]).ok();
    world.sql().run("INSERT INTO durable_schema VALUES (9, 9)");
    world.durable(&["worker"]).fails(78, "upgrade this program");
}

fn other_roles_are_refused(world: &World) {
    let nexus = world.durable(&["worker", "--role=nexus"]);
    let exactly = "The database backend has no Nexus role: Nexus operations need a Temporal cluster. \
                   Run durable worker with --role=journal or --role=activity, or without --role to serve both.\n";
    assert_eq!((nexus.code, &*nexus.stderr), (Some(2), exactly));
    world.durable(&["worker", "--role=cook"]).fails(2, r#"there is no role "cook": use "journal" or "activity""#);
}

fn files_read_alike_however_they_were_saved(world: &World) {
    world.setup();
    let (clean, windows) = ("{\n \"name\": \"Zoë\"\n}", "\u{feff}\r\n{\r\n \"name\": \"Zoë\"\r\n}\r\n\r\n");
    let utf16 = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    for bytes in [clean.into(), windows.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let file = std::fs::File::open(world.write("input.json", bytes)).unwrap();
        let piped = Finished::of(world.command(binary("durable"), &["start", "x", "-"]).stdin(file));
        for id in [world.durable(&["start", "x", "@input.json"]).ok(), piped.ok()] {
            assert!(world.durable(&["show", &id, "--json"]).ok().contains(clean));
        }
    }
    world.write("latin1.json", b"\"Zo\xeb\"");
    world.durable(&["start", "x", "@latin1.json"]).fails(2, "save it as UTF-8");
}

fn bench_reports_its_figures(world: &World) {
    let bench = world.durable(&["bench", "--runs=20", "--json"]);
    assert!(!bench.stderr.contains("a worker is gone"), "{}", bench.stderr);
    let figures = bench.json();
    for name in ["workflows_per_second", "latency_p50_ms", "latency_p99_ms", "recovery_ms"] {
        assert!(figures[name].as_f64() > Some(0.0), "{figures}");
    }
    world.all_complete(20 + 100 + 21);
}

fn bench_refuses_a_database_with_real_runs(world: &World) {
    world.setup();
    world.start("order-1", call("job"));
    world.durable(&["bench"]).fails(78, r#"holds real runs, such as "order-1""#);
    assert_eq!((world.count("durable_runs"), world.count("durable_types")), (1, 0));
}
