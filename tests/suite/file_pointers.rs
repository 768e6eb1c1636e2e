//! A pointer of durable.toml that may be a mistake fails its run. It never skips an approval, or passes for true.

use durable_tests::{World, on};
use serde_json::json;

use crate::file_workflows::{serve, trail};

on!(sqlite:
    missing_key_never_skips_an_approval, text_that_reads_as_no_is_not_true, optional_key_skips_or_runs_as_the_step_says,
    step_that_was_skipped_or_did_not_fail_is_no_mistake, missing_limit_key_fails_its_step_before_it_begins,
    run_of_format_2_reads_its_pointers_as_it_did,
);

const ORDER: &str = r#"
    activities.score = { run = "echo false" }
    limits.shops.per_key.concurrency = 1
    activities.keyed = { run = "echo keyed >> trail", limit = "shops", limit_key = "/input/shop" }
    workflows.order.steps = [{ activity = "approve", when = "/input/large" }, { activity = "ship" }]
    workflows.scored.steps = [{ activity = "score" }, { activity = "ship", when = "/results/score" }]
"#;

fn run(world: &World, workflow: &str, input: &str) -> durable_tests::Finished {
    world.durable(&["start", workflow, input, "--wait", "--timeout=60s"])
}

fn missing_key_never_skips_an_approval(world: &World) {
    let _worker = serve(world, &["approve", "ship"], ORDER);
    run(world, "order", r#"{"Large": true}"#).fails(1, r#"/input has "Large", and no "large""#);
    run(world, "order", r#"{"larg": true}"#).fails(1, r#"there is no key "large" here: did you mean "larg"?"#);
    for input in ["{}", "null", "[]", r#""""#, r#"{"order": {"large": true}}"#] {
        run(world, "order", input).fails(1, r#"give the step on_missing = "skip" or "run""#);
    }
    assert_eq!(trail(world), "");
    run(world, "order", r#"{"large": false}"#).ok();
    run(world, "order", r#"{"large": true}"#).ok();
    assert_eq!(trail(world), "ship approve ship");
}

fn text_that_reads_as_no_is_not_true(world: &World) {
    let _worker = serve(world, &["approve", "ship"], ORDER);
    for text in ["false", "False", "no", "0", "0.00", "null", " ", "false\n"] {
        run(world, "order", &json!({"large": text}).to_string()).fails(1, "pass true or false, without quotes");
    }
    run(world, "scored", "null").fails(1, r#"it is the text "false", which is neither true nor false"#);
    assert_eq!(trail(world), "");
}

fn optional_key_skips_or_runs_as_the_step_says(world: &World) {
    let file = r#"workflows.order.steps = [
      { activity = "discount", when = "/input/coupon_code", on_missing = "skip" },
      { activity = "approve", when = "/input/large", on_missing = "run" },
    ]"#;
    let _worker = serve(world, &["discount", "approve"], file);
    run(world, "order", "{}").ok();
    run(world, "order", r#"{"coupon_code": "SAVE10", "large": false}"#).ok();
    run(world, "order", r#"{"couponCode": "SAVE10"}"#).fails(1, "spell the two alike");
    assert_eq!(trail(world), "approve discount");
}

fn step_that_was_skipped_or_did_not_fail_is_no_mistake(world: &World) {
    let file = r#"
        activities.second = { run = '''grep -q '"item":1' || exit 65''' }
        workflows.w.steps = [
          { activity = "a", when = "/input/wanted", on_error = "continue" },
          { activity = "never", when = "/results/a" },
          { activity = "never", id = "unfailed", when = "/errors/a" },
          { each = "second", over = "/input/items", on_error = "continue" },
          { activity = "never", id = "first", when = "/errors/second/0" },
          { activity = "b", when = "/errors/second/1" },
          { activity = "never", id = "typo", when = "/errors/second/1/mesage" },
        ]
    "#;
    let _worker = serve(world, &["a", "b", "never"], file);
    run(world, "w", r#"{"wanted": false, "items": [1, 2]}"#).fails(1, r#"did you mean "message"?"#);
    assert_eq!(trail(world), "b");
}

fn missing_limit_key_fails_its_step_before_it_begins(world: &World) {
    let file = r#"
        activities.item = { run = "echo item", limit = "shops", limit_key = "/item/shop" }
        workflows.items.steps = [{ each = "item", over = "/input", on_error = "continue" }]
        workflows.part.steps = [{ activity = "keyed", input = "/input/order" }]
    "#;
    let _worker = serve(world, &["approve", "ship"], &format!("{ORDER}{file}"));
    run(world, "keyed", r#"{"Shop": 1}"#).fails(1, r#"limit_key = "/input/shop" cannot be worked out for keyed"#);
    run(world, "part", r#"{"shop": 1, "order": {}}"#).fails(1, r#"on_missing = "share""#);
    assert_eq!(trail(world), "");
    run(world, "part", r#"{"order": {"shop": 1}}"#).ok();
    assert_eq!(run(world, "items", r#"[{}, {"shop": 1}]"#).json(), json!([null, "item"]));
}

fn run_of_format_2_reads_its_pointers_as_it_did(world: &World) {
    world.setup();
    let runs = [("order", r#"{"Large": true}"#), ("scored", "null"), ("keyed", "{}")];
    for (workflow, input) in runs {
        world.durable(&["start", workflow, input, "--id", workflow]).ok();
    }
    for table in ["durable_runs", "durable_queue"] {
        world.sql().run(&format!("UPDATE {table} SET format = 2"));
    }
    let _worker = serve(world, &["approve", "ship"], ORDER);
    assert_eq!(runs.map(|(id, _)| world.result(id)), ["ship", "ship", ""]);
    assert!(!trail(world).contains("approve"));
}
