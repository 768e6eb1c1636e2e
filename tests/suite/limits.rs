//! Limits across a fleet, judged by the activities' own ledger.

use durable_tests::{Mark, Process, World, block_on, kill, on, until};
use serde_json::{Value, json};

use crate::{call, read, with_file};

on!(all:
    concurrency_is_never_exceeded_through_kills,
    a_rate_holds_over_every_second_through_kills,
    each_key_has_its_own_bounds_under_the_overall_one,
    ten_thousand_waiting_on_one_key_hold_up_no_other,
    a_poison_message_still_needs_its_permit,
);
on!(sqlite:
    activities_that_share_a_limit_take_turns,
    an_attempt_that_never_begins_spends_no_rate,
    a_cancelled_attempt_counts_until_it_has_stopped,
    parked_attempts_run_once_their_limit_is_removed,
    a_command_takes_its_key_from_its_document,
    a_limit_that_cannot_work_is_refused_at_start,
);

/// The fixture then has two activities that share the limit. A job's key is its label up to a colon.
fn limit(world: &World, bounds: &str) {
    world.write("limited", "");
    world.write("durable.toml", format!("[limits.gateway]\n{bounds}"));
}

fn jobs(labels: impl Iterator<Item = String>, options: &Value) -> Value {
    let job = |(index, label): (usize, String)| {
        let mut job =
            json!({"label": label, "activity": (["limited_job", "other_limited_job"][index % 2]), "attempts": 1});
        job.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
        json!({"call": job})
    };
    json!({"all": labels.enumerate().map(job).collect::<Vec<_>>()})
}

fn one(label: &str, options: Value) -> Value {
    jobs([label.into()].into_iter(), &options)
}

/// Runs the jobs on two hosts, and now and then kills the worker that began one last. Gives when each was killed.
fn run_through_kills(world: &World, jobs: Value) -> Vec<(i32, f64)> {
    let hosts: [Process; 2] = [(); 2].map(|()| world.supervisor(&["--max-deaths=100"]));
    let (count, mut killed) = (jobs["all"].as_array().unwrap().len(), Vec::new());
    world.start("run", jobs);
    for fifth in 1..5 {
        world.mark("end", "", count * fifth / 5);
        let pid = world.marks("start", "").pop().unwrap().pid;
        if hosts.iter().any(|host| host.children().contains(&pid)) {
            killed.push((pid, Mark::now()));
            kill(pid);
        }
    }
    assert_eq!(world.result("run").as_array().unwrap().len(), count);
    assert!(!killed.is_empty());
    world.has(0, "durable_permits WHERE session_id <> 0");
    world.has(0, "durable_gates");
    killed
}

fn starts(world: &World, key: &str) -> Vec<Mark> {
    let mut starts = world.marks("start", "");
    starts.retain(|mark| mark.label.starts_with(key));
    starts.sort_by(|a, b| a.at.total_cmp(&b.at));
    starts
}

/// The most attempts of a key, or with an empty one of all, that were running at one time.
fn peak(world: &World, key: &str, killed: &[(i32, f64)]) -> usize {
    let (starts, ends) = (starts(world, key), world.marks("end", ""));
    let end = |start: &Mark| {
        let ended = ends.iter().find(|end| (end.pid, &end.label) == (start.pid, &start.label)).map(|end| end.at);
        ended.or(killed.iter().find(|(pid, _)| *pid == start.pid).map(|(_, at)| *at)).expect("it ended or was killed")
    };
    let running = |at: f64| starts.iter().filter(|start| start.at <= at && at < end(start)).count();
    starts.iter().map(|start| running(start.at)).max().unwrap()
}

/// The shortest time in which more than `rate` attempts began.
fn tightest(world: &World, key: &str, rate: usize) -> f64 {
    starts(world, key).windows(rate + 1).map(|it| it[rate].at - it[0].at).min_by(f64::total_cmp).unwrap()
}

fn concurrency_is_never_exceeded_through_kills(world: &World) {
    limit(world, "concurrency = 3");
    let killed = run_through_kills(world, jobs((0..45).map(|n| n.to_string()), &json!({"takes_ms": 150})));
    assert_eq!(peak(world, "", &killed), 3);
}

fn a_rate_holds_over_every_second_through_kills(world: &World) {
    limit(world, "rate = '8/s'");
    run_through_kills(world, jobs((0..40).map(|n| n.to_string()), &json!({"takes_ms": 60})));
    assert!(tightest(world, "", 8) >= 1.0);
    assert!(world.count("durable_permits") <= 16);
}

fn each_key_has_its_own_bounds_under_the_overall_one(world: &World) {
    limit(world, "concurrency = 3\nper_key = { concurrency = 1, rate = '3/s' }");
    let keys = ["a", "b", "c", "'%_", &"é".repeat(200)];
    let labels = (0..40).map(|n| format!("{}:{n}", keys[n / 8]));
    let killed = run_through_kills(world, jobs(labels, &json!({"takes_ms": 150})));
    assert_eq!(peak(world, "", &killed), 3);
    for key in keys {
        assert!(peak(world, key, &killed) == 1 && tightest(world, key, 3) >= 1.0, "{key}");
    }
}

fn ten_thousand_waiting_on_one_key_hold_up_no_other(world: &World) {
    limit(world, "per_key.concurrency = 1");
    let (client, _worker) = (world.client(), world.worker(&["--concurrency=2"]));
    let many = jobs((0..10_001).map(|n| format!("a:{n}")), &json!({"holds": true}));
    block_on(client.start_by_name("script", &many).id("many")).unwrap();
    let first = world.mark("start", "", 1).label;
    for (id, script) in [("other key", one("b:1", json!({}))), ("no limit", call("job"))] {
        world.start(id, script);
        world.result(id);
    }
    let state = world.durable(&["limits", "--json"]).json();
    assert_eq!(
        json!([state["name"], state["waiting"], state["per_key"]["concurrency"]]),
        json!(["gateway", 10_000, 1])
    );
    assert_eq!((world.count("durable_queue WHERE token <> 0"), world.marks("start", "").len()), (1, 3));
    assert_eq!(world.show("many")["waiting_on"][5]["limit"], "gateway");

    world.open(&first);
    assert!(world.mark("start", "", 4).label.starts_with("a:"));
    world.durable(&["terminate", "many"]).ok();
    ["durable_queue", "durable_gates", "durable_permits"].iter().for_each(|table| world.has(0, table));
}

fn a_poison_message_still_needs_its_permit(world: &World) {
    limit(world, "per_key.concurrency = 1");
    let mut worker = world.worker(&[]);
    world.start("suspect", one("a:suspect", json!({"holds": true})));
    world.mark("start", "a:suspect", 1);
    world.durable(&["pause", "--activity=limited_job"]).ok();
    worker.kill_all();
    let _worker = world.worker(&["--max-deaths=2"]);
    world.has(1, "durable_queue WHERE lane = '!suspect'");

    world.start("holder", one("a:holder", json!({"holds": true, "activity": "other_limited_job"})));
    world.mark("start", "a:holder", 1);
    world.durable(&["resume", "--activity=limited_job"]).ok();
    world.start("later", one("b:later", json!({"takes_ms": 600})));
    world.result("later");
    world.open("a:holder");
    assert!(world.mark("start", "a:suspect", 2).at > world.mark("end", "a:holder", 1).at);
}

fn activities_that_share_a_limit_take_turns(world: &World) {
    limit(world, "rate = '1/s'");
    let _worker = world.worker(&[]);
    world.start("run", jobs((0..8).map(|n| (n % 2).to_string()), &json!({})));
    world.mark("start", "", 4);
    assert!(["0 1 0 1", "1 0 1 0"].iter().any(|turns| world.started().starts_with(turns)), "{}", world.started());
}

fn an_attempt_that_never_begins_spends_no_rate(world: &World) {
    limit(world, "rate = '1/day'");
    let _journal = world.worker(&["--role=journal"]);
    world.start("spoilt", one("spoilt", json!({})));
    world.has(1, "durable_queue WHERE queue_name = 'activity'");
    world.sql().run("UPDATE durable_queue SET body = '?'");
    let _activity = world.worker(&["--role=activity"]);
    world.reaches("spoilt", "failed");
    world.start("sound", one("sound", json!({})));
    assert_eq!(world.result("sound"), json!(["sound"]));
}

fn a_cancelled_attempt_counts_until_it_has_stopped(world: &World) {
    let file = r#"
        limits.one.concurrency = 1
        activities.stubborn = { limit = "one", run = "trap '' TERM; echo began >> log; sleep 1.5; echo ended >> log" }
        activities.next = { limit = "one", run = "echo next >> log" }
    "#;
    let _worker = with_file(world, file, &[]);
    world.durable(&["start", "stubborn", "--id=first"]).ok();
    until("it has begun", || !read(world, "log").is_empty());
    world.durable(&["terminate", "first"]).ok();
    world.durable(&["start", "next", "--wait"]).ok();
    assert_eq!(read(world, "log"), "began\nended\nnext\n");
}

fn parked_attempts_run_once_their_limit_is_removed(world: &World) {
    let activity = "[activities.mail]\nrun = 'true'\n";
    let limit = "limit = 'mail'\nlimit_key = '/input'\n[limits.mail]\nper_key.rate = '1/day'";
    let mut worker = with_file(world, &format!("{activity}{limit}"), &[]);
    world.write("batch", "1\n1\n1\n2\n2\n");
    world.durable(&["start", "mail", "--batch=batch"]).ok();
    world.has(2, "durable_runs WHERE status = 'completed'");
    world.has(2, "durable_gates");
    worker.stop();
    let _worker = with_file(world, activity, &[]);
    world.all_complete(5);
}

fn a_command_takes_its_key_from_its_document(world: &World) {
    let file = r#"
        limits.shop.per_key.concurrency = 1
        activities.command = { limit = "shop", limit_key = "/input", run = "true" }
        activities.each = { limit = "shop", limit_key = "/item/shop", on_missing = "share", run = "true" }
        workflows.all.steps = [{ each = "each", over = "/input" }]
    "#;
    let _worker = with_file(world, file, &[]);
    let keys = |name, input| {
        world.durable(&["start", name, input, "--id", name, "--wait"]).ok();
        let events = world.show(name)["events"].as_array().unwrap().clone();
        json!(
            events.iter().filter(|it| it["type"] == "ActivityScheduled").map(|it| &it["limit_key"]).collect::<Vec<_>>()
        )
    };
    assert_eq!(keys("calls_command", "7"), json!(["7"]));
    assert_eq!(keys("all", r#"[{"shop": "a"}, {"shop": 1}, {}]"#), json!(["a", "1", null]));
}

fn a_limit_that_cannot_work_is_refused_at_start(world: &World) {
    let worker = || durable_tests::Finished::of(&mut world.worker_command(&[]));
    world.write("limited", "");
    worker().fails(78, r#"has the limit "gateway", which bounds nothing"#);
    limit(world, "rate = '5 a second'");
    worker().fails(78, "durable.toml:2:8: rate cannot be 5 a second");
}
