//! What a release has stored opens, whole, in every later one. `tests/released/VERSION/` has a dump of each database, with
//! runs in every state, and what `durable show` said of them. Those files are never edited.
//!
//! `DURABLE_TEST_RELEASE=VERSION tests/run this_release` writes them for a new version of the schema, and freezes each SDK's guide.

use std::{fs, path::Path};

use durable_tests::{World, binary, on, repository};
use serde_json::{Value, json};

use crate::{HOUR_MS, call, hold};

on!(all: this_release_finishes_runs_in_every_state, earlier_releases_dumps_open_whole_and_finish);

const FILE: &str = r#"
limits.gateway = { rate = "100/s", per_key.concurrency = 1 }
activities.greet = { run = "echo hello", attempts = 3 }
activities.narrate = { run = "echo one >&2; echo two >&2", stream_stderr = true }
workflows.filed.steps = [{ activity = "greet" }, { signal = "go" }, { activity = "greet", id = "again" }]
schedules.beat = { start = "greet", every = "200ms" }
"#;

/// Every column of the inbox that an application may write. It stands for users' SQL, so never change it.
const INBOX: &str = r#"
INSERT INTO durable_inbox (action, run_id, name, payload, labels, delay, deadline, priority, trace, reuse_id)
VALUES ('start', 'inserted', 'script', '{"receive": "a"}', '{"shop": 7}', '1ms', '100y', 1, 'trace', 1);
INSERT INTO durable_inbox (action, run_id, name, payload, signal_key, wait_for) VALUES ('signal', 'inserted', 'a', '8', 'key', '24h');
INSERT INTO durable_inbox (action, run_id, name, payload) VALUES ('start', 'withdrawn', 'script', '{"receive": "a"}');
INSERT INTO durable_inbox (action, run_id) VALUES ('cancel', 'withdrawn')
"#;

/// The runs of `script` that get to their state with no help: each one's id, script, and result once it is finished.
fn scripts() -> Vec<(&'static str, Value, Value)> {
    let failing =
        |label, stalls| json!({"call": {"label": label, "does": "fail_until_open", "attempts": 1, "stalls": stalls}});
    let limited = |label| json!({"call": {"label": label, "activity": "limited_job", "holds": true}});
    let undone = json!([[{"call": {"does": "fatal"}}, {"label": "undo", "holds": true}]]);
    vec![
        (
            "completed",
            json!({"seq": [call("é\n'\\"), {"catch": {"does": "decline"}}, {"sleep": 1}]}),
            json!(["é\n'\\", 51, null]),
        ),
        ("failed", failing("failed", false), json!("failed")),
        ("stalled", failing("stalled", true), json!("stalled")),
        ("sleeping", json!({"seq": ["record", {"sleep": HOUR_MS}]}), json!([{}, null])),
        ("waiting", json!({"seq": [{"receive": "a"}, {"receive": "b"}]}), json!([1, 2])),
        ("backing-off", json!({"call": {"label": "again", "fails": 1, "backoff_ms": HOUR_MS}}), json!("again")),
        ("held", hold("held"), json!("held")),
        ("checkpointed", json!({"call": {"label": "count", "does": {"count_to": 4}}}), json!("count")),
        (
            "at-most-once",
            json!({"try": {"call": {"label": "once", "holds": true, "at_most_once": true}}}),
            json!("interrupted"),
        ),
        ("limited", json!({"all": [limited("key:1"), limited("key:2")]}), json!(["key:1", "key:2"])),
        ("paused", json!({"call": {"label": "paused", "activity": "blocking_job"}}), json!("paused")),
        ("undoing", json!({"try": {"saga": undone}}), json!("error")),
        ("parent", json!({"child": {"id": "child", "runs": {"receive": "a"}}}), json!(1)),
    ]
}

/// The same, for the states that version 2 added.
fn scripts_2() -> Vec<(&'static str, Value, Value)> {
    let stubborn =
        json!({"call": {"label": "stubborn", "activity": "blocking_job", "does": "block_thread", "holds": true}});
    let undone = json!({"try": {"saga": [[{"any": [stubborn, {"receive": "a"}]}, {"label": "late"}], ["fail", {"label": "never"}]]}});
    vec![
        ("settling", undone, json!("refused")),
        ("apart", json!({"call": {"label": "apart", "holds": true, "no_overlap": true}}), json!("apart")),
        (
            "unattempted",
            json!({"seq": [{"timeout": [0, {"call": {"activity": "new_job"}}]}, {"receive": "a"}]}),
            json!(["late", 1]),
        ),
    ]
}

/// Runs commands whose words have a space between each.
fn tell(world: &World, commands: &[&str]) {
    for command in commands {
        world.durable(&command.split(' ').collect::<Vec<_>>()).ok();
    }
}

fn configure(world: &World) {
    world.write("durable.toml", FILE);
    world.write("limited", "");
}

/// Leaves runs in every state, and the session of a worker that was killed. Gives what must still be true of them.
fn fill(world: &World) -> Value {
    let mut worker = world.worker(&["--build=old"]);
    world.start("diverged", json!({"seq": [{"deploy": [{"sleep": 0}, call("new")]}, {"receive": "a"}]}));
    world.has(1, "durable_runs WHERE awaited_signals <> '[]'");
    worker.stop();
    configure(world);
    let mut worker =
        world.serving(world.worker_command(&["--build=new", "--lease=3s", "--except=new_job"]).env("FIXTURE_NEW", "1"));
    scripts_2().into_iter().for_each(|(id, script, _)| world.start(id, script));
    world.mark("start", "stubborn", 1);
    tell(world, &["signal diverged a 1", "pause --activity=blocking_job", "signal settling a"]);
    scripts().into_iter().for_each(|(id, script, _)| world.start(id, script));
    for id in ["cancelled", "terminated", "cancelling"] {
        world.start(id, json!({"receive": "a"}));
    }
    tell(world, &["cancel cancelled", "terminate terminated", "signal waiting b 2", "start filed --id=filed"]);
    tell(
        world,
        &["start counter 5 --id=counter", "update counter add 2 --key=first", "start collect [5,[]] --id=continued"],
    );
    (1..=4).for_each(|item| tell(world, &[&format!("signal continued item {item}")]));
    world.reaches("failed", "failed");
    world.write("scan", "a scan");
    let blob = world.durable(&["blob", "put", "scan", "--run=narrated"]).ok();
    tell(world, &["retry failed", &format!("start narrate {blob} --id=narrated --label=customer=42 --wait")]);
    world.sql().run("INSERT INTO durable_inbox (action) VALUES ('nonsense')");
    world.has(1, "durable_inbox WHERE state = 2");

    for (id, status) in
        [("failed", "failed"), ("stalled", "stalled"), ("diverged", "stalled"), ("completed", "completed")]
    {
        world.reaches(id, status);
    }
    for (what, label) in
        [("start", "held"), ("half", "count"), ("start", "once"), ("start", "undo"), ("start", "apart")]
    {
        world.mark(what, label, 1);
    }
    world.has(1, "durable_gates");
    world.has(1, "durable_stragglers");
    world.has(1, "durable_runs WHERE id = 'unattempted' AND awaited_signals <> '[]'");
    world.has(1, "durable_queue WHERE failures = 1");
    world.has(1, "durable_schedules WHERE last_at > 0");
    tell(world, &["pause --schedule=beat"]);
    // The first of these ticks may have begun before the pause.
    for _ in 0..2 {
        let next = world.sql().number("SELECT next_at FROM durable_schedules");
        world.has(1, &format!("durable_schedules WHERE next_at > {next}"));
    }
    world.has(0, "durable_runs WHERE status = 'running' AND (resume_id <> 0 OR workflow = 'greet')");
    world.has(1, "durable_runs WHERE id = 'filed' AND awaited_signals <> '[]'");
    worker.kill_all();

    tell(world, &["cancel cancelling", "start sample.echo 1.10 --id=queued --priority=2 --trace=trace"]);
    tell(world, &["start sample.echo 7 --id=delayed --delay=1h --deadline=100y", "prune --trim-continued"]);
    world.sql().run(INBOX);
    world.sql().run("UPDATE durable_workers SET host = 'old-host'");
    let key = world.mark("start", "held", 1).key;
    fs::remove_file(world.folder().join("ledger")).unwrap();
    let ids = world.sql().run("SELECT id FROM durable_runs ORDER BY id");
    json!({"idempotency_key": key, "runs": ids.iter().map(|id| world.show(id)).collect::<Vec<_>>()})
}

fn finish(world: &World, promised: &Value) {
    let runs = promised["runs"].as_array().unwrap();
    for run in runs {
        let shown = world.show(run["id"].as_str().unwrap());
        assert!(has_all_of(&shown, run), "{shown}\nlacks some of\n{run}");
    }
    let schedule = world.durable(&["schedules", "--json"]).json();
    assert!(has_all_of(&schedule, &json!({"name": "beat", "paused": true, "last_status": "completed"})), "{schedule}");
    tell(world, &["verify"]);

    ["failed", "stalled", "held", "count", "undo", "key:1", "key:2", "apart"]
        .into_iter()
        .for_each(|label| world.open(label));
    // Nobody knows that the dump's worker is dead, and in version 1 it did not say what its lease was.
    let mut supervisor = world.supervisor(&["--lease=3s"]);
    let has_2 = runs.iter().any(|run| run["id"] == "settling");
    if has_2 {
        tell(world, &["signal unattempted a 1"]);
    }
    tell(world, &["retry failed", "retry stalled", "resume --activity=blocking_job", "signal filed go"]);
    tell(world, &["signal waiting a 1", "signal child a 1", "signal continued item 5"]);
    assert_eq!(world.durable(&["update", "counter", "add", "2", "--key=first"]).json(), 2);
    assert_eq!(world.durable(&["update", "counter", "add", "3"]).json(), 5);
    assert_eq!(world.result("diverged"), json!([null, 1]));
    supervisor.stop();
    let mut skipping =
        world.command(binary("durable-supervisor"), &["--stop-when-done", "--skip-timers", "--lease=3s", "--"]);
    assert_eq!(world.spawn(skipping.arg(binary("fixture"))).wait(), Some(0));

    let others = [
        ("continued", json!([1, 2, 3, 4, 5])),
        ("counter", json!(5)),
        ("filed", json!("hello")),
        ("delayed", json!(7)),
    ];
    for (id, result) in scripts()
        .into_iter()
        .chain(scripts_2().into_iter().filter(|_| has_2))
        .map(|(id, _, result)| (id, result))
        .chain(others)
    {
        assert!(has_all_of(&world.result(id), &result), "{id}: {}", world.result(id));
    }
    assert_eq!(world.durable(&["result", "queued"]).ok(), "1.10");
    let statuses = ["cancelled", "cancelling", "terminated"].map(|id| world.show(id)["status"].clone());
    assert_eq!(statuses, ["cancelled", "cancelled", "terminated"]);
    assert_eq!(world.mark("start", "held", 1).key, promised["idempotency_key"]);
    assert_eq!(["count 2", "count 3"].map(|what| world.marks(what, "count").len()), [0, 1]);
    assert!(world.marks("start", "once").is_empty());
    let inserted = if has_2 { finish_what_is_around_runs(world) } else { 0 };
    assert_eq!((world.count("durable_runs"), world.count("durable_queue")), (runs.len() as i64 + inserted, 0));
    tell(world, &["verify"]);
}

/// Gives how many runs the inbox has started.
fn finish_what_is_around_runs(world: &World) -> i64 {
    let narrated = world.durable(&["list", "--label=customer=42", "--json"]).json();
    assert_eq!(narrated["id"], "narrated");
    assert_eq!(world.durable(&["blob", "get", &world.show("narrated")["input"].to_string()]).ok(), "a scan");
    let stream = world.durable(&["stream", "narrated"]).ok();
    assert!(stream.contains(r#""one""#) && stream.contains(r#""two""#), "{stream}");
    let inserted = json!({"result": 8, "priority": 1, "labels": {"shop": "7"}});
    assert!(has_all_of(&world.show("inserted"), &inserted) && world.show("withdrawn")["status"] == "cancelled");
    assert_eq!(
        (world.count("durable_inbox WHERE id > 0 AND state = 2 AND error IS NOT NULL"), world.count("durable_inbox")),
        (1, 1)
    );
    2
}

/// Whether they are equal, but for keys that only `later` has.
fn has_all_of(later: &Value, earlier: &Value) -> bool {
    match (later, earlier) {
        (Value::Object(later), Value::Object(earlier)) => {
            earlier.iter().all(|(key, value)| later.get(key).is_some_and(|later| has_all_of(later, value)))
        }
        (Value::Array(later), Value::Array(earlier)) => {
            later.len() == earlier.len() && later.iter().zip(earlier).all(|(later, earlier)| has_all_of(later, earlier))
        }
        _ => later == earlier,
    }
}

fn this_release_finishes_runs_in_every_state(world: &World) {
    let promised = fill(world);
    let dump = world.dump();
    finish(world, &promised);
    if let Some(version) = std::env::var_os("DURABLE_TEST_RELEASE") {
        let file = repository().join("tests/released").join(version).join(world.kind.name());
        assert!(!file.with_extension("sql").exists(), "that version is released already");
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file.with_extension("sql"), dump).unwrap();
        fs::write(file.with_extension("json"), promised.to_string().replace(r#"},{"error""#, "},\n{\"error\"") + "\n")
            .unwrap();
    }
}

fn earlier_releases_dumps_open_whole_and_finish(fresh: &World) {
    fresh.setup();
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let latest = fresh.sql().number("SELECT MAX(version) FROM durable_schema");
    // The latest gets its dumps when it is released.
    for version in (1..=latest).filter(|&it| it < latest || repository().join(format!("tests/released/{it}")).exists())
    {
        let (world, file) =
            (World::new(fresh.kind), repository().join(format!("tests/released/{version}/{}", fresh.kind.name())));
        world.sql().run(&read(&file.with_extension("sql")));
        configure(&world);
        world.setup();
        assert_eq!(world.catalog(), fresh.catalog(), "a change to the tables needs a migration");
        finish(&world, &serde_json::from_str(&read(&file.with_extension("json"))).unwrap());
    }
}
