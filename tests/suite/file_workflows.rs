//! The workflows of durable.toml: each kind of step, undoing, and a file that is edited under live runs.

use durable_tests::{Process, World, on, until};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{read, with_file};

on!(sqlite:
    each_kind_of_step_adds_its_result, a_failure_undoes_in_reverse, an_edit_breaks_no_run_in_flight,
    a_signal_can_be_skipped_refused_or_late, a_cancel_undoes_once_the_command_is_dead,
    an_undo_that_fails_stalls_the_run, a_run_with_nothing_undone_can_be_retried, each_refuses_what_it_cannot_go_over,
    a_result_too_large_to_pass_on_is_still_undone, check_lists_the_runs_that_an_edit_would_strand,
    a_bad_file_stops_the_start_and_not_a_running_fleet,
);

/// Activities that note their name in the file `trail` and their document in a file of that name, and print their name.
pub fn noting(names: &[&str]) -> String {
    let note = |name| format!("activities.{name}.run = 'cat >> {name}; echo {name} >> trail; echo {name}'\n");
    names.iter().map(note).collect::<String>()
        + "activities.refuse.run = 'echo refuse >> trail; echo no >&2; exit 65'\n"
}

pub fn serve(world: &World, names: &[&str], rest: &str) -> Process {
    with_file(world, &(noting(names) + rest), &[])
}

pub fn trail(world: &World) -> String {
    read(world, "trail").trim().replace('\n', " ")
}

pub fn documents(world: &World, name: &str) -> Vec<Value> {
    read(world, name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn each_kind_of_step_adds_its_result(world: &World) {
    let file = r#"
        activities.show = { run = "cat", output = "json" }
        activities.item.run = '''sed 's/.*"item":"\(.*\)".*/\1!/' '''
        workflows.order.steps = [
          { activity = "a" },
          { activity = "a", id = "skipped", when = "/input/small" },
          { signal = "approve", when = "/results/a", expect = { by = "ada" } },
          { sleep = "50ms" },
          { all = ["b", "c"] },
          { all = ["a", "b"], id = "again" },
          { each = "item", over = "/input/images", id = "thumbnails" },
          { each = "item", over = "/input/none" },
          { activity = "show" },
        ]
    "#;
    let _worker = serve(world, &["a", "b", "c"], file);
    let input = json!({"small": false, "images": ["x", "y", "z"], "none": []});
    world.durable(&["start", "order", &input.to_string(), "--id=run"]).ok();
    world.durable(&["signal", "run", "approve", r#"{ "by": "ada" }"#]).ok();
    let results = json!({
        "a": "a", "approve": {"by": "ada"}, "b": "b", "c": "c", "again": {"a": "a", "b": "b"},
        "thumbnails": ["x!", "y!", "z!"], "item": [],
    });
    assert_eq!(world.result("run"), json!({"input": input, "results": results}));
    assert!(world.journal("run").contains("TimerScheduled TimerCompleted"));
    assert!(world.durable(&["replay", "run"]).ok().starts_with("1 run(s) replay"));
}

fn a_signal_can_be_skipped_refused_or_late(world: &World) {
    let file = r#"
        workflows.asks.steps = [{ signal = "ok", when = "/input", expect = true, timeout = "1h" }, { activity = "a" }]
        workflows.fails.steps = [{ activity = "b", undo = "b" }, { signal = "ok", timeout = "10ms" }]
        workflows.goes_on.steps = [{ signal = "ok", expect = 1, timeout = "10ms", on_timeout = "continue" }, { activity = "a" }]
    "#;
    let _worker = serve(world, &["a", "b"], file);
    for input in ["null", "false", "0", "0.0", r#""""#, "[ ]", "{}"] {
        assert_eq!(world.durable(&["start", "asks", input, "--wait", "--timeout=60s"]).json(), "a");
    }
    for input in ["true", "1", r#""SAVE10""#, "[0]"] {
        world.durable(&["start", "asks", input, "--id", input]).ok();
        world.durable(&["signal", input, "ok", "false"]).ok();
        world.durable(&["result", input]).fails(1, r#"unexpected: the signal "ok" should be true, but is false"#);
    }
    world
        .durable(&["start", "fails", "--id=late", "--wait"])
        .fails(1, r#"timeout: the signal "ok" did not come within 10ms"#);
    world.durable(&["retry", "late"]).fails(1, "--from-start");
    assert_eq!(world.durable(&["start", "goes_on", "--wait"]).json(), "a");
    assert_eq!(documents(world, "a").pop().unwrap()["results"], json!({"ok": null}));
}

fn a_failure_undoes_in_reverse(world: &World) {
    let file = r#"
        [workflows.order]
        on_failure = "alert"
        steps = [
          { activity = "a", undo = "un_a" },
          { activity = "a", id = "skipped", undo = "never", when = "/input/nothing", on_missing = "skip" },
          { each = "b", over = "/input/items", undo = "un_b" },
          { all = ["c"], undo = "un_c" },
          { activity = "refuse", undo = "un_refuse" },
          { activity = "never", undo = "never" },
        ]
    "#;
    let _worker = serve(world, &["a", "b", "c", "un_a", "un_b", "un_c", "un_refuse", "never", "alert"], file);
    world.durable(&["start", "order", r#"{"items": [1, 2]}"#, "--id=run", "--wait"]).fails(1, "exit code 65: no");
    assert_eq!(trail(world), "a b b c refuse un_refuse un_c un_b un_b un_a alert");
    assert_eq!(documents(world, "un_b").iter().map(|it| &it["item"]).collect::<Vec<_>>(), [2, 1]);
    for name in ["un_a", "alert"] {
        let document = &documents(world, name)[0];
        assert_eq!(
            (&document["error"]["message"], &document["results"]["c"]),
            (&json!("exit code 65: no"), &json!("c"))
        );
    }
    world.durable(&["retry", "run"]).fails(1, "--from-start");
}

fn a_cancel_undoes_once_the_command_is_dead(world: &World) {
    let file = r#"
        activities.charge.run = "trap 'sleep 1; echo charged >> trail; exit' TERM; echo began >> trail; sleep 600 & wait"
        workflows.order = { on_failure = "alert", steps = [{ activity = "charge", undo = "refund" }] }
    "#;
    let _worker = serve(world, &["refund", "alert"], file);
    world.durable(&["start", "order", "--id=run"]).ok();
    until("the charge has begun", || trail(world) == "began");
    world.durable(&["cancel", "run"]).ok();
    world.reaches("run", "cancelled");
    assert_eq!(trail(world), "began charged refund");
    assert_eq!(documents(world, "refund")[0]["error"]["kind"], "cancelled");
}

fn an_undo_that_fails_stalls_the_run(world: &World) {
    let file = r#"
        activities.refund.run = "[ -e open-refund ] || exit 65; echo refund >> trail"
        workflows.order.steps = [{ activity = "a", undo = "release" }, { activity = "refuse", undo = "refund" }]
    "#;
    let _worker = serve(world, &["a", "release"], file);
    world.durable(&["start", "order", "--id=run"]).ok();
    assert!(
        world.reaches("run", "stalled")["error"]["message"]
            .as_str()
            .unwrap()
            .contains(r#""refund" has no attempts left"#)
    );
    world.open("refund");
    world.durable(&["retry", "run"]).ok();
    world.durable(&["result", "run"]).fails(1, "exit code 65: no");
    assert_eq!(trail(world), "a refuse refund release");
}

fn a_run_with_nothing_undone_can_be_retried(world: &World) {
    let file = r#"
        activities.ship.run = "[ -e open-ship ] || exit 65"
        workflows.order.steps = [{ activity = "a" }, { activity = "ship" }, { activity = "b" }]
    "#;
    let _worker = serve(world, &["a", "b"], file);
    world.durable(&["start", "order", "--id=run", "--wait"]).fails(1, "exit code 65");
    world.open("ship");
    world.durable(&["retry", "run"]).ok();
    assert_eq!((world.result("run"), trail(world)), (json!("b"), "a b".into()));
}

fn each_refuses_what_it_cannot_go_over(world: &World) {
    let _worker = serve(world, &["a"], "workflows.w.steps = [{ each = 'a', over = '/input/items' }]");
    world.durable(&["start", "w", "{}", "--wait"]).fails(1, "each cannot go over /input/items: there is nothing there");
    world.durable(&["start", "w", r#"{"items": 3}"#, "--wait"]).fails(1, "that is not a list");
    world.write("many", json!({"items": vec![0; 200_001]}).to_string());
    world.durable(&["start", "w", "@many", "--wait"]).fails(1, "split them between runs");
    assert_eq!(trail(world), "");
}

fn a_result_too_large_to_pass_on_is_still_undone(world: &World) {
    let file = r#"
        activities.large.run = "head -c 33510000 /dev/zero | tr '\\0' x"
        workflows.w.steps = [{ activity = "large", undo = "a" }, { activity = "b" }]
    "#;
    let _worker = serve(world, &["a", "b"], file);
    world.durable(&["start", "w", "--wait"]).fails(1, "pass references instead");
    assert_eq!(trail(world), "a");
}

const BEFORE: &str = "workflows.order.steps = [{ activity = 'a' }, { signal = 'go' }, { activity = 'b', undo = 'c' }]";

fn an_edit_breaks_no_run_in_flight(world: &World) {
    world.write("durable.toml", noting(&["a", "b", "c"]) + BEFORE);
    let supervisor = world.supervisor(&["--activity=1"]);
    world.durable(&["start", "order", "--id=old"]).ok();
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%go%'");

    let after = "activities.b.run = 'echo mended'\nworkflows.order.steps = [{ sleep = 0 }, { activity = 'c' }]";
    world.write("durable.toml", noting(&["a", "c"]) + after);
    let old = supervisor.children();
    supervisor.signal(Signal::SIGHUP);
    until("the old children are gone", || !supervisor.children().iter().any(|child| old.contains(child)));
    assert_eq!(world.durable(&["start", "order", "--wait"]).json(), "c");
    world.durable(&["signal", "old", "go"]).ok();
    assert_eq!((world.result("old"), trail(world)), (json!("mended"), "a c".into()));
}

fn check_lists_the_runs_that_an_edit_would_strand(world: &World) {
    world.write("durable.toml", noting(&["a", "b", "c"]) + BEFORE);
    let unnamed = durable_tests::Finished::of(
        &mut world.shell("mkdir new; cd new; env -u DURABLE_DATABASE_URL durable check --config ../durable.toml"),
    );
    assert!(unnamed.ok().ends_with("no database yet, and so no live run"));
    let _worker = world.worker(&[]);
    world.durable(&["start", "order", "--id=live"]).ok();
    world.start("in-rust", json!({"receive": "a"}));
    world.has(2, "durable_runs WHERE awaited_signals <> '[]'");
    world.durable(&["check"]).ok();

    world.write("next.toml", noting(&["b", "c"]) + "workflows.order.steps = [{ activity = 'b' }]");
    world.durable(&["check", "--config=next.toml"]).ok();
    world.write("next.toml", noting(&["a"]));
    let checked = world.durable(&["check", "--config=next.toml"]);
    checked.fails(1, "1 live run(s) would wait");
    assert!(
        checked.stdout.ends_with("run live needs the workflow order, the activity b, the activity c\n"),
        "{checked:?}"
    );
}

fn a_bad_file_stops_the_start_and_not_a_running_fleet(world: &World) {
    let (bad, said) = (
        "[activities.a]\nrun = 'true'\n  atempts = 2",
        r#"durable.toml:3:3: there is no key "atempts" here: did you mean "attempts"?"#,
    );
    let supervise =
        |args| durable_tests::Finished::of(&mut world.command(durable_tests::binary("durable-supervisor"), args));
    supervise(&["--config=none.toml"]).fails(78, "cannot read none.toml: there is no such file");
    world.write("durable.toml", "activities.'sample.add_one'.run = 'true'");
    world.durable(&["check"]).fails(78, r#"an app has "sample.add_one" already: rename this one"#);
    world.write("durable.toml", bad);
    world.durable(&["check"]).fails(78, said);
    world.durable(&["worker"]).fails(78, said);
    supervise(&[]).fails(78, said);

    world.write("durable.toml", noting(&["a"]));
    let supervisor = world.supervisor(&[]);
    world.write("durable.toml", bad);
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs(said);
    assert_eq!(world.durable(&["start", "a", "--wait"]).json(), "a");
}
