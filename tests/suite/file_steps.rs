//! What the steps of durable.toml are given, and what follows when one cannot go on.

use durable_tests::{World, on};
use serde_json::{Value, json};

use crate::file_workflows::{documents, noting, serve, trail};

on!(dialects: what_an_each_stores_grows_with_its_items);
on!(sqlite:
    undos_of_an_each_get_their_results_and_keys, condition_that_is_no_pointer_is_refused_and_skips_nothing,
    pointer_to_nothing_skips_visibly, retry_after_an_unexpected_signal_waits_again_or_refuses,
    input_gives_a_step_only_its_part, step_or_item_can_fail_without_failing_the_run,
);

fn condition_that_is_no_pointer_is_refused_and_skips_nothing(world: &World) {
    for (when, why) in [
        ("/input/cents > 50000", "a pointer cannot compare"),
        ("/results/score/high", r#"is text, which has no parts: give it"#),
    ] {
        let steps =
            format!("[{{ activity = 'score' }}, {{ signal = 'ok', when = '{when}' }}, {{ activity = 'ship' }}]");
        world.write(
            "durable.toml",
            format!("activities.score.run = 'true'\nactivities.ship.run = 'true'\nworkflows.order.steps = {steps}"),
        );
        for command in ["check", "worker"] {
            world.durable(&[command]).fails(78, why);
        }
    }
}

fn pointer_to_nothing_skips_visibly(world: &World) {
    let _worker = serve(
        world,
        &["a"],
        "workflows.w.steps = [{ activity = 'a', when = '/input/order/large', on_missing = 'skip' }]",
    );
    for (input, why) in [("{}", "leads to nothing"), (r#"{"order": {"large": false}}"#, "is false")] {
        assert_eq!(world.durable(&["start", "w", input, "--id", input, "--wait"]).ok(), "null");
        let shown = world.durable(&["show", input]).ok();
        assert!(shown.contains(&format!("a, since /input/order/large {why}")), "{shown}");
    }
    let quoted = json!({"order": r#"{"large": true}"#}).to_string();
    world.durable(&["start", "w", &quoted, "--id=run", "--wait"]).fails(1, "/input/order is text");
    world.durable(&["retry", "run"]).fails(1, "--from-start");
    assert_eq!(trail(world), "");
}

fn retry_after_an_unexpected_signal_waits_again_or_refuses(world: &World) {
    let file = r#"
        workflows.plain.steps = [{ activity = "a" }, { signal = "ok", expect = true }, { activity = "b" }]
        workflows.undone.steps = [{ activity = "a", undo = "c" }, { signal = "ok", expect = true }]
    "#;
    let _worker = serve(world, &["a", "b", "c"], file);
    for name in ["plain", "undone"] {
        world.durable(&["start", name, "--id", name]).ok();
        world.durable(&["signal", name, "ok", r#"{"approved": true}"#]).ok();
        world.durable(&["result", name]).fails(1, "should be true");
    }
    world.durable(&["retry", "undone"]).fails(1, "--from-start");
    world.durable(&["retry", "plain"]).ok();
    world.has(1, "durable_runs WHERE status = 'running' AND awaited_signals LIKE '%ok%' AND resume_id = 0");
    world.durable(&["signal", "plain", "ok", "true"]).ok();
    assert_eq!((world.result("plain"), trail(world)), (json!("b"), "a a c b".into()));
}

fn what_an_each_stores_grows_with_its_items(world: &World) {
    let file = r#"
        activities.pick = { run = '''sed 's/.*"item":\([0-9]*\).*/\1/' ''', output = "json" }
        workflows.whole.steps = [{ each = "pick", over = "/input" }]
        workflows.parts.steps = [{ each = "sample.add_one", over = "/input", input = "/item" }]
    "#;
    let _worker = serve(world, &[], file);
    let stored = |workflow: &str, added: u32, items: u32| {
        let (id, numbers) = (format!("{workflow}-{items}"), |from| json!(Vec::from_iter(from..from + items)));
        world.write("items", numbers(100_000).to_string());
        assert_eq!(
            world.durable(&["start", workflow, "@items", "--id", &id, "--wait"]).json(),
            numbers(100_000 + added)
        );
        let events = format!("durable_events e JOIN durable_runs r ON r.run_key = e.run_key WHERE r.id = '{id}'");
        world.sql().number(&format!("SELECT SUM(LENGTH(body)) FROM {events}"))
    };
    assert!(stored("whole", 0, 200) <= 11 * stored("whole", 0, 20));
    assert!(stored("parts", 1, 2000) <= 11 * stored("parts", 1, 200));
}

fn undos_of_an_each_get_their_results_and_keys(world: &World) {
    let file = r#"
        activities.book.run = """
        grep -q '"item":"full"' || exec echo "seat $DURABLE_IDEMPOTENCY_KEY"
        until [ -e open-book ]; do sleep 0.02; done; exit 65
        """
        workflows.trip.steps = [{ each = "book", over = "/input", undo = "release" }]
    "#;
    let _worker = serve(world, &["release"], file);
    world.durable(&["start", "trip", r#"["a", "full", "b"]"#, "--id=run"]).ok();
    world.has(2, "durable_events WHERE type = 'ActivityCompleted'");
    world.open("book");
    world.reaches("run", "failed");
    let undone = documents(world, "release");
    assert_eq!(undone.iter().map(|it| &it["item"]).collect::<Vec<_>>(), ["b", "full", "a"]);
    for document in undone {
        let seat = format!("seat {}", document["key"].as_str().unwrap());
        assert_eq!(document["result"], if document["item"] == "full" { Value::Null } else { json!(seat) });
        assert_eq!(document["input"], json!(["a", "full", "b"]));
    }
}

fn input_gives_a_step_only_its_part(world: &World) {
    let file = r#"
        workflows.w.steps = [
          { activity = "a", input = "/input/card", undo = "c" },
          { each = "b", over = "/input/lines", input = "/item/sku" },
          { activity = "sample.add_one", input = "/input/cents" },
          { activity = "a", id = "last", input = "/results/sample.add_one" },
          { activity = "b", id = "lost", input = "/input/typo" },
        ]
    "#;
    let _worker = serve(world, &["a", "b", "c"], file);
    let input = json!({"card": {"last": 4242}, "lines": [{"sku": "x"}], "cents": 9}).to_string();
    world.durable(&["start", "w", &input, "--wait"]).fails(1, r#"input = "/input/typo" cannot be worked out for lost"#);
    let only = |part: Value| json!({"input": part, "results": {}});
    assert_eq!(documents(world, "a"), [only(json!({"last": 4242})), only(json!(10))]);
    assert_eq!(documents(world, "b"), [only(json!("x"))]);
    let undo = &documents(world, "c")[0];
    assert_eq!((&undo["input"], &undo["result"]), (&json!({"last": 4242}), &json!("a")));

    world.write(
        "durable.toml",
        noting(&["a"]) + "workflows.w.steps = [{ each = 'a', over = '/input', input = '/input' }]",
    );
    world.durable(&["check"]).fails(78, "begins /item");
}

fn step_or_item_can_fail_without_failing_the_run(world: &World) {
    let file = r#"
        activities.odd.run = '''grep -q '"item":[13]' && echo fine || { echo even >&2; exit 65; }'''
        activities.show = { run = "cat", output = "json" }
        workflows.w.steps = [
          { activity = "refuse", on_error = "continue", undo = "never" },
          { each = "odd", over = "/input", on_error = "continue" },
          { activity = "a", when = "/errors/refuse" },
          { activity = "show" },
        ]
    "#;
    let _worker = serve(world, &["a", "never"], file);
    let seen = world.durable(&["start", "w", "[1, 2, 3]", "--wait"]).json();
    assert_eq!(seen["results"], json!({"refuse": null, "odd": ["fine", null, "fine"], "a": "a"}));
    assert_eq!(seen["errors"]["refuse"]["message"], "exit code 65: no");
    assert_eq!(seen["errors"]["odd"]["1"]["message"], "exit code 65: even");
    assert_eq!((seen["errors"]["odd"].as_object().unwrap().len(), &*trail(world)), (1, "refuse a"));
}
