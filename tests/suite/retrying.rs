//! `durable retry`

use durable_tests::{World, on};
use serde_json::{Value, json};

use crate::{HOUR_MS, call, hold};

on!(all:
    retry_goes_on_from_the_failed_step_under_the_same_key, retry_now_ends_a_backoff, retried_parent_gets_new_children,
    one_retry_mends_every_step_that_failed_unseen,
);
on!(dialects: compensated_run_can_only_begin_afresh, exhausted_activity_can_stall_until_retried);
on!(sqlite: failure_that_was_awaited_late_is_retried);

fn down(label: &str) -> Value {
    json!({"call": {"label": label, "does": "fail_until_open", "attempts": 1}})
}

fn one_retry_mends_every_step_that_failed_unseen(world: &World) {
    let mut journal = world.worker(&["--role=journal"]);
    let fatal = json!({"try": {"call": {"label": "fatal", "does": "fatal"}}});
    let fan_out = json!({"all": [down("a"), down("b"), down("c"), fatal, call("done")]});
    world.start("run", json!({"early": [down("early")["call"], fan_out]}));
    world.catches_up("run");
    journal.stop();
    let _activity = world.worker(&["--role=activity"]);
    world.has(0, "durable_queue WHERE queue_name = 'activity'");
    let _journal = world.worker(&["--role=journal"]);
    world.reaches("run", "failed");
    ["early", "a", "b", "c"].into_iter().for_each(|label| world.open(label));
    world.durable(&["retry", "run"]).ok();
    assert_eq!(world.result("run"), "early");
    assert_eq!(
        ["early", "a", "b", "c", "fatal", "done"].map(|label| world.marks("start", label).len()),
        [2, 2, 2, 2, 1, 1]
    );
    assert_eq!(world.mark("start", "b", 1).key, world.mark("start", "b", 2).key);
    world.durable(&["verify"]).ok();
}

fn retry_goes_on_from_the_failed_step_under_the_same_key(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [call("done"), {"all": [hold("open"), {"seq": [{"receive": "a"}, down("vendor")]}]}, call("last")]}));
    world.mark("start", "open", 1);
    world.durable(&["signal", "run", "a"]).ok();
    world.reaches("run", "failed");
    world.mark("stopped", "open", 1);
    world.durable(&["retry", "run"]).ok();
    world.reaches("run", "failed");
    ["vendor", "open"].into_iter().for_each(|label| world.open(label));
    world.durable(&["retry", "run"]).ok();
    assert_eq!(world.result("run"), json!(["done", ["open", [null, "vendor"]], "last"]));
    let attempts = world.marks("start", "vendor");
    assert_eq!(attempts.iter().map(|mark| (mark.attempt, &mark.key)).collect::<Vec<_>>(), [(1, &attempts[0].key); 3]);
    assert_eq!(world.marks("start", "done").len(), 1);
    world.all_complete(1);
    world.durable(&["retry", "run"]).fails(1, "is completed");
}

fn compensated_run_can_only_begin_afresh(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"saga": [[call("charge"), {"label": "refund"}], [down("ship"), {"label": "recall"}]]}));
    world.reaches("run", "failed");
    world.open("ship");
    world.durable(&["retry", "run"]).fails(1, "pass --from-start");
    world.durable(&["retry", "run", "--from-start"]).ok();
    assert_eq!((world.result("run"), &*world.started()), (json!("done"), "charge ship recall refund charge ship"));
    assert_ne!(world.mark("start", "charge", 1).key, world.mark("start", "charge", 2).key);
}

fn exhausted_activity_can_stall_until_retried(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"saga": [[{"call": {"label": "ship", "does": "fail_until_open", "attempts": 2, "stalls": true}}, {"label": "undo"}]]}));
    assert!(world.reaches("run", "stalled")["error"]["message"].to_string().contains("the vendor is down"));
    world.open("ship");
    world.durable(&["retry", "run"]).ok();
    assert_eq!((world.result("run"), &*world.started()), (json!("done"), "ship ship ship"));
}

fn retry_now_ends_a_backoff(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"call": {"label": "job", "fails": 1, "backoff_ms": HOUR_MS}}));
    world.has(1, "durable_queue WHERE failures = 1");
    world.durable(&["retry", "run"]).fails(1, "pass --now");
    world.durable(&["retry", "run", "--now"]).ok();
    assert_eq!(world.result("run"), "job");
}

fn retried_parent_gets_new_children(world: &World) {
    let _worker = world.worker(&[]);
    world.start(
        "run",
        json!({"all": [{"child": {"runs": down("vendor")}}, {"child": {"id": "sibling", "runs": hold("slow")}}]}),
    );
    world.reaches("run", "failed");
    world.reaches("sibling", "cancelled");
    ["vendor", "slow"].into_iter().for_each(|label| world.open(label));
    world.durable(&["retry", "run"]).ok();
    assert_eq!(world.result("run"), json!(["vendor", "slow"]));
}

fn failure_that_was_awaited_late_is_retried(world: &World) {
    let _workers = [(); 2].map(|()| world.worker(&[]));
    world.start("run", json!({"early": [down("vendor")["call"], {"seq": [{"receive": "a"}, call("between")]}]}));
    world.has(1, "durable_events WHERE type = 'ActivityFailed'");
    world.catches_up("run");
    world.durable(&["signal", "run", "a"]).ok();
    world.reaches("run", "failed");
    world.open("vendor");
    world.durable(&["retry", "run"]).ok();
    assert_eq!((world.result("run"), &*world.started()), (json!("vendor"), "vendor between vendor"));
}
