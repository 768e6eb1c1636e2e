//! Waiting for several things, and the samples.

use durable_tests::{World, on};
use serde_json::json;

use crate::{HOUR_MS, call, hold};

on!(all: losers_are_cancelled_once);
on!(sqlite: lost_race_swallows_no_signal, failure_in_all_cancels_the_rest, samples_give_their_results);

fn losers_are_cancelled_once(world: &World) {
    let _worker = world.worker(&[]);
    let fatal = json!({"call": {"does": "fatal"}});
    world.start(
        "run",
        json!({"seq": [
            {"any": [hold("loser"), fatal, hold("winner"), {"sleep": HOUR_MS}]},
            {"some": [2, [hold("second"), call("first"), hold("never")]]},
            {"timeout": [1, hold("late")]},
            {"timeout": [HOUR_MS, call("prompt")]},
            {"receive": "a"},
        ]}),
    );
    world.mark("start", "loser", 1);
    world.has(1, "durable_events WHERE type = 'ActivityFailed'");
    world.open("winner");
    world.mark("stopped", "loser", 1);
    world.has(2, "durable_events WHERE type = 'ActivityCompleted'");
    ["loser", "second"].into_iter().for_each(|label| world.open(label));
    world.durable(&["signal", "run", "a"]).ok();
    assert_eq!(world.result("run"), json!(["winner", ["first", "second"], "late", "prompt", null]));
    assert_eq!(world.journal("run").matches("StepCancelled").count(), 5);
    world.all_complete(1);
}

fn lost_race_swallows_no_signal(world: &World) {
    let mut worker = world.worker(&[]);
    world.start(
        "run",
        json!({"seq": [{"any": [{"receive": "a"}, {"receive": "b"}]}, {"receive": "a"}, {"receive": "a"}]}),
    );
    world.catches_up("run");
    worker.stop();
    for (name, payload) in [("b", "1"), ("a", "2"), ("a", "3")] {
        world.durable(&["signal", "run", name, payload]).ok();
    }
    let _worker = world.worker(&[]);
    assert_eq!(world.result("run"), json!([1, 2, 3]));
}

fn failure_in_all_cancels_the_rest(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"try": {"all": [hold("slow"), {"seq": [{"receive": "a"}, "fail"]}]}}));
    world.mark("start", "slow", 1);
    world.durable(&["signal", "run", "a"]).ok();
    assert_eq!(world.result("run"), "refused");
    world.mark("stopped", "slow", 1);
    world.all_complete(1);
}

fn samples_give_their_results(world: &World) {
    let worker = world.serving(&mut world.command(durable_tests::binary("durable"), &["worker"]));
    let run = |name, input| world.durable(&["start", name, input, "--wait"]).ok();
    assert_eq!(run("sample.chain", r#"{"steps": 70}"#), "70");
    assert_eq!(run("sample.fanout", r#"{"width": 300}"#), "300");
    let awkward =
        r#"{"b": 1.10, "a": [123456789012345678901234567890, "'); DROP TABLE x; -- \u0000 ? $1 \\ \" 😀"], "a": null}"#;
    assert_eq!(run("sample.echo", awkward), awkward);
    let largest = format!("\"{}\"", "\\\"".repeat((4 << 19) - 1));
    world.write("largest.json", &largest);
    assert!(run("sample.echo", "@largest.json") == largest);
    world.durable(&["start", "sample.order", "7", "--id=order"]).ok();
    world.durable(&["signal", "order", "approve"]).ok();
    assert_eq!(world.result("order")["order"], 7);
    assert_eq!(worker.log(), "", "all is well, so the log is quiet");
}
