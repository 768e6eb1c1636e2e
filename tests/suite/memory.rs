//! Large payloads wait their turn within a worker's memory budget, and hold up nothing that is small.

use durable_tests::{World, on};
use serde_json::{Value, json};

use crate::call;

on!(dialects:
    large_attempts_are_bounded_and_small_ones_pass_them, run_too_large_for_the_budget_stalls_alone_until_that_is_raised,
);
on!(sqlite:
    pass_that_decides_too_much_at_once_stalls, inputs_that_are_no_longer_needed_cost_no_budget,
    large_starts_results_and_children_arrive_whole, large_attempts_keep_their_limit_and_their_pause,
    budget_too_small_for_one_payload_is_refused,
);

const MIB: usize = 1 << 20;
const LEAST: [&str; 1] = ["--memory-budget=16MiB"];

fn many(count: usize, job: Value) -> Value {
    json!({"length": {"all": vec![json!({"call": job}); count]}})
}

fn large_attempts_are_bounded_and_small_ones_pass_them(world: &World) {
    let _worker = world.worker(&LEAST);
    world.start("large", many(12, json!({"label": "large", "holds": true, "pad": MIB / 2})));
    world.mark("start", "large", 4);
    world.start("small", json!({"seq": [call("a"), call("b")]}));
    world.result("small");
    // A tenth of the budget is three of them and a little, and one more is let in.
    assert_eq!(world.marks("start", "large").len(), 4);
    world.open("large");
    world.all_complete(2);
    assert_eq!(world.marks("start", "large").len(), 12);
}

fn run_too_large_for_the_budget_stalls_alone_until_that_is_raised(world: &World) {
    let mut worker = world.worker(&LEAST);
    world.start("gather", many(20, json!({"does": {"return_bytes": MIB}})));
    let cause = world.reaches("gather", "stalled")["error"].clone();
    assert!(cause["kind"] == "limit" && cause["message"].to_string().contains("--memory-budget of 16 MiB"), "{cause}");
    world.start("small", call("small"));
    world.result("small");
    worker.stop();
    let _worker = world.worker(&[]);
    world.durable(&["retry", "gather"]).ok();
    assert_eq!((world.result("gather"), world.marks("start", "").len()), (json!(20 * (MIB + 3) + 1), 21));
}

fn pass_that_decides_too_much_at_once_stalls(world: &World) {
    let _worker = world.worker(&LEAST);
    world.start("run", many(20, json!({"pad": MIB})));
    assert!(
        world.reaches("run", "stalled")["error"]["message"].to_string().contains("the steps that it makes at once")
    );
    assert_eq!(world.journal("run"), "ExecutionStarted");
}

fn inputs_that_are_no_longer_needed_cost_no_budget(world: &World) {
    let mut worker = world.worker(&LEAST);
    let batch = many(10, json!({"pad": MIB}));
    world.start("run", json!({"seq": [batch, batch, {"receive": "a"}]}));
    world.has(1, "durable_runs WHERE awaited_signals <> '[]'");
    worker.stop();
    let _with_no_cache = world.worker(&LEAST);
    world.durable(&["signal", "run", "a"]).ok();
    world.all_complete(1);
}

fn large_starts_results_and_children_arrive_whole(world: &World) {
    let (_worker, input) = (world.worker(&LEAST), json!("é".repeat(MIB / 4)));
    world.write("batch", format!("{input}\n").repeat(12));
    let ids = world.durable(&["start", "sample.echo", "--batch=batch"]).ok();
    world.start("parent", json!({"length": {"child": {"runs": {"call": {"does": {"return_bytes": MIB}}}}}}));
    ids.lines().for_each(|id| assert!(world.result(id) == input));
    assert_eq!(world.result("parent"), MIB + 2);
    world.all_complete(14);
}

fn large_attempts_keep_their_limit_and_their_pause(world: &World) {
    world.write("limited", "");
    let _worker = crate::with_file(world, "limits.gateway.per_key.concurrency = 1", &[]);
    world.durable(&["pause", "--activity=job"]).ok();
    let job = |label| json!({"call": {"label": label, "activity": "limited_job", "holds": true, "pad": MIB / 8}});
    world.start(
        "run",
        json!({"all": [job("a:1"), job("a:1"), job("b:1"), {"call": {"label": "paused", "pad": MIB / 8}}]}),
    );
    ["a:1", "b:1"].into_iter().for_each(|label| drop(world.mark("start", label, 1)));
    assert_eq!(world.count("durable_queue WHERE token <> 0"), 2);
    ["a:1", "b:1"].into_iter().for_each(|label| world.open(label));
    world.mark("end", "a:1", 2);
    assert!(world.marks("start", "paused").is_empty());
    world.durable(&["resume", "--activity=job"]).ok();
    world.all_complete(1);
}

fn budget_too_small_for_one_payload_is_refused(world: &World) {
    world.durable(&["worker", "--memory-budget=4MiB"]).fails(2, "--memory-budget must be at least 16MiB");
    world.durable(&["worker", "--memory-budget=lots"]).fails(2, "such as 512MiB");
}
