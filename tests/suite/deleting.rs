//! `durable delete`

use durable_tests::{Api, World, block_on, kill, on, until};
use serde_json::{Value, json};

use crate::{call, hold, served};

on!(all:
    no_table_mentions_a_customer_that_has_been_deleted, a_live_family_goes_only_if_it_is_terminated,
    a_deletion_that_is_killed_is_finished_by_the_next, the_applications_database_is_reached_too,
);
on!(dialects: a_debounced_id_goes_with_its_former_and_next_runs, children_inherit_labels);
on!(sqlite: it_says_first_what_it_would_remove, a_child_does_not_go_without_its_parent, the_api_deletes_by_id_and_by_filter);

/// How many rows there are in each table that holds something of a run.
fn rows(world: &World) -> Vec<(&'static str, i64)> {
    let tables = "runs events queue labels streams feeds logs deltas blobs chunks once trims remnants stragglers inbox";
    tables.split(' ').map(|table| (table, world.count(&format!("durable_{table}")))).collect()
}

fn child(script: Value) -> Value {
    json!({"child": {"runs": script}})
}

fn start(world: &World, workflow: &str, id: &str, input: Value, customer: &str) {
    let label = format!("--label=customer={customer}");
    world.durable(&["start", workflow, &input.to_string(), "--id", id, &label, "--reuse-id"]).ok();
}

/// Runs `durable delete`, checks its exit code and that it says `text`, and returns its output.
#[track_caller]
fn delete(world: &World, args: &[&str], code: i32, text: &str) -> String {
    let finished = world.durable(&[&["delete"], args].concat());
    assert!(finished.code == Some(code) && finished.stderr.contains(text), "{finished:?}");
    finished.stdout.trim().into()
}

fn ids(world: &World) -> Vec<String> {
    world.sql().run("SELECT id FROM durable_runs ORDER BY run_key")
}

fn no_table_mentions_a_customer_that_has_been_deleted(world: &World) {
    let _worker = world.worker(&[]);
    let use_everything = |name: &str| {
        let family = json!({"seq": [{"log": name}, child(json!({"seq": [call(name), child(call(name))]}))]});
        for (workflow, input) in [
            ("script", family.clone()),
            ("script", family),
            ("talker", json!({"items": 3})),
            ("talk", json!({"turns": 3, "bytes": 20_000, "history": [name]})),
            ("filler", json!(["", 3_000_000])),
        ] {
            let id = format!("{name}-{workflow}");
            start(world, workflow, &id, input, name);
            world.result(&id);
        }
        let late = "INSERT INTO durable_inbox (action, run_id, name, payload) VALUES";
        world.sql().run(&format!("{late} ('signal', '{name}-talk', 'a', '\"{name}\"')"));
        world.has(0, "durable_inbox WHERE state = 0");
    };
    use_everything("bob");
    let before = rows(world);
    use_everything("alice");
    let empty = ["queue", "once", "trims", "remnants", "stragglers"];
    assert!(before.iter().all(|(table, rows)| *rows > 0 || empty.contains(table)), "{before:?}");

    let deleted = delete(world, &["--label=customer=alice", "--yes"], 0, "Children: 4. Former runs: 1. Live: 0.");
    assert_eq!(deleted, "9 run(s) deleted");
    assert_eq!(rows(world), before);
    assert!(!world.dump().contains("alice") && world.dump().contains("bob"));
    world.all_complete(9);
}

fn a_live_family_goes_only_if_it_is_terminated(world: &World) {
    let _worker = world.worker(&[]);
    let before = rows(world);
    let abandoned = json!({"child": {"policy": "abandon", "runs": hold("left")}});
    world.start("run", json!({"all": [child(hold("child")), abandoned, {"sleep": 3_600_000}]}));
    world.mark("start", "child", 1);
    world.mark("start", "left", 1);
    delete(world, &["run", "--yes"], 1, "let 3 live run(s) end, or pass --terminate");
    assert!(block_on(world.client().run::<()>("run").delete()).is_err());
    assert_eq!(world.count("durable_runs WHERE status = 'running'"), 3);

    delete(world, &["run", "--yes", "--terminate"], 0, "Live: 3");
    assert_eq!(rows(world), before);
    assert_eq!([world.marks("stopped", "child").len(), world.marks("stopped", "left").len()], [1, 1]);
    world.all_complete(0);
}

fn a_deletion_that_is_killed_is_finished_by_the_next(world: &World) {
    const CHILDREN: usize = 1100;
    let _worker = world.worker(&[]);
    let before = rows(world);
    let script = json!({"all": vec![child(json!({"seq": []})); CHILDREN]});
    start(world, "script", "run", script, "alice");
    world.result("run");
    for table in ["durable_runs", "durable_labels"] {
        let deleting = world.spawn(&mut world.shell("exec durable delete --label customer=alice --yes"));
        until("it has got somewhere", || world.count(table) <= CHILDREN as i64);
        kill(deleting.pid());
        world.durable(&["verify"]).ok();
    }
    delete(world, &["--label=customer=alice", "--yes"], 0, "would be deleted");
    assert_eq!(rows(world), before);
    world.all_complete(0);
}

fn the_applications_database_is_reached_too(world: &World) {
    let application = World::new(world.kind);
    application.sql().run("CREATE TABLE payments (label VARCHAR(20))");
    let flag = format!("--inbox-database={}", application.url);
    world.durable(&["setup", &flag]).ok();
    let supervisor = world.supervisor_with_api(&[&flag]);
    for id in ["one", "two", "kept"] {
        start(world, "payer", id, json!({"url": application.url, "label": id, "names": [null]}), id);
        world.result(id);
        application.sql().run(&format!("INSERT INTO durable_inbox (action, run_id) VALUES ('nonsense', '{id}')"));
    }
    application.has(3, "durable_inbox WHERE state = 2");
    world.has(1, "durable_drains WHERE seen_at > 0");
    delete(world, &["one", "--yes"], 78, "give its URL with --inbox-database");
    delete(world, &["one", "--yes", &flag], 0, "1 run(s)");
    Api::of(&supervisor).send("DELETE", "/api/runs/two", "").json(200);
    assert_eq!((ids(world), application.count("durable_once")), (vec!["kept".to_string()], 1));
    assert_eq!(application.sql().run("SELECT run_id FROM durable_inbox"), ["kept"]);
}

fn a_debounced_id_goes_with_its_former_and_next_runs(world: &World) {
    let _worker = world.worker(&[]);
    let debounce =
        |script: Value| world.durable(&["start", "script", &script.to_string(), "--id=run", "--debounce=1ms"]);
    debounce(call("former")).ok();
    world.result("run");
    debounce(hold("live")).ok();
    world.mark("start", "live", 1);
    debounce(call("next")).ok();
    let deletion = block_on(world.client().run::<()>("run").delete().terminate()).unwrap();
    assert_eq!((deletion.runs.len(), deletion.former, deletion.live), (3, 1, 2));
    assert_eq!((world.count("durable_events"), &*world.started()), (0, "former live"));
}

fn children_inherit_labels(world: &World) {
    let _worker = world.worker(&[]);
    let abandoned = json!({"child": {"policy": "abandon", "runs": hold("left")}});
    start(world, "script", "run", json!({"all": [child(child(hold("deep"))), abandoned]}), "alice");
    world.mark("start", "deep", 1);
    assert_eq!(world.count("durable_labels WHERE name = 'customer' AND value = 'alice'"), 4);
    // The others are cancelled by their parents.
    assert_eq!(world.durable(&["cancel", "--label=customer=alice", "--yes"]).ok(), "2 run(s) asked to cancel");
    until("all have ended", || world.count("durable_runs WHERE status = 'running'") == 0);
    assert_eq!(block_on(world.client().delete_by_label("customer", "alice")).unwrap().children, 3);
}

fn it_says_first_what_it_would_remove(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"child": {"id": "kid", "runs": call("one")}}));
    world.result("run");
    assert_eq!(delete(world, &["run", "--dry-run"], 0, "2 run(s) would be deleted"), "run\nkid");
    delete(world, &["run"], 2, "nothing was changed: type 2 when asked, or pass --yes");
    delete(world, &["--yes"], 2, "required");
    delete(world, &["--label=", "--yes"], 2, "give it a value");
    delete(world, &["other", "--yes"], 1, "no run has the id");
    assert_eq!(ids(world), ["run", "kid"]);
    let confirmed = durable_tests::Finished::of(&mut world.shell("echo 2 | durable delete run"));
    assert!(confirmed.code == Some(0) && confirmed.stderr.starts_with("run\nkid\n"), "{confirmed:?}");
    assert_eq!(world.count("durable_runs"), 0);
}

fn a_child_does_not_go_without_its_parent(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"child": {"id": "kid", "runs": call("one")}}));
    world.result("run");
    delete(world, &["kid", "--yes"], 1, r#"is a child of "run", which has its input and result too"#);
    world.all_complete(2);
}

fn the_api_deletes_by_id_and_by_filter(world: &World) {
    let ((_ui, api), _worker) = (served(world, &[]), world.worker(&[]));
    for (id, customer) in [("a/1", "a"), ("a/2", "a"), ("b/1", "b")] {
        start(world, "script", id, json!({"receive": "a"}), customer);
    }
    let delete = |rest: &str| api.send("DELETE", &format!("/api/runs{rest}"), "");
    assert_eq!(delete("?label=customer=a&dry_run=true").json(200)["live"], 2);
    delete("?label=customer=a").problem(409, "conflict");
    delete("/nobody").problem(404, "unknown_run");
    for mistake in ["", "?terminate=true", "?label=&terminate=true", "?lable=customer=a", "/b%2F1?terminate=yes"] {
        delete(mistake).problem(400, "invalid");
    }
    let key = block_on(world.client().run::<()>("a/1").key()).unwrap();
    delete(&format!("/b%2F1?run_key={key}&terminate=true")).problem(404, "unknown_run");
    api.post("/api/runs/early/blobs", "bytes").json(201);
    delete("/early").problem(404, "unknown_run");
    assert_eq!(world.count("durable_chunks"), 0);
    let (_reader, reading) = served(world, &["--read-only"]);
    reading.send("DELETE", "/api/runs/b%2F1?terminate=true", "").problem(403, "read_only");
    assert_eq!(ids(world).len(), 3);

    let deleted = delete("?label=customer=a&terminate=true").json(200);
    assert_eq!(deleted, json!({"runs": ["a/1", "a/2"], "children": 0, "former": 0, "live": 2}));
    assert_eq!(ids(world), ["b/1"]);
    api.get(&format!("/api/runs/a%2F1/stream?run_key={key}&after=1")).problem(404, "unknown_run");
}
