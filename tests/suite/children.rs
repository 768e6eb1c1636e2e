//! Child workflows, and continuing as new.

use durable_tests::{World, block_on, on};
use serde_json::{Value, json};

use crate::call;

on!(all: parent_close_policy_decides_a_childs_fate, flooded_run_continues_as_new_with_each_signal_once);
on!(dialects: child_gives_its_result_or_its_failure, cancel_at_each_boundary_ends_parent_and_child);
on!(sqlite: cancelled_child_is_no_request_to_cancel_its_parent);

fn child(id: &str, runs: Value) -> Value {
    json!({"child": {"id": id, "runs": runs}})
}

fn child_gives_its_result_or_its_failure(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [child("good", call("job")), {"try": child("bad", json!("fail"))}, {"try": child("good", call("again"))}]}));
    assert_eq!(world.result("run"), json!(["job", "refused", "conflict"]));
    assert_eq!(world.show("good")["parent"], "run");
    world.durable(&["retry", "bad"]).fails(1, "retry the parent");
}

fn cancelled_child_is_no_request_to_cancel_its_parent(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"try": child("child", json!({"receive": "a"}))}));
    world.catches_up("child");
    world.durable(&["cancel", "child"]).ok();
    assert_eq!(world.result("run"), "child_cancelled");
}

fn parent_close_policy_decides_a_childs_fate(world: &World) {
    let _worker = world.worker(&[]);
    for end in ["signal", "terminate"] {
        let waiting =
            |policy| json!({"child": {"id": format!("{end}-{policy}"), "policy": policy, "runs": {"receive": "a"}}});
        world.start(
            end,
            json!({"any": [waiting("cancel"), waiting("terminate"), waiting("abandon"), {"receive": "a"}]}),
        );
        world.catches_up(&format!("{end}-abandon"));
        world.durable(if end == "signal" { &["signal", "signal", "a"] } else { &["terminate", "terminate"] }).ok();
        world.reaches(&format!("{end}-cancel"), "cancelled");
        world.reaches(&format!("{end}-terminate"), "terminated");
        world.durable(&["signal", &format!("{end}-abandon"), "a", "1"]).ok();
        assert_eq!(world.result(&format!("{end}-abandon")), 1);
    }
    world.has(0, "durable_queue");
}

fn cancel_at_each_boundary_ends_parent_and_child(world: &World) {
    world.setup();
    // One message at a time: the parent's first pass, the child's, the child's timer, its last pass, and its report.
    for turns in 0..=5 {
        let parent = format!("parent-{turns}");
        world.start(&parent, json!({"seq": [child(&format!("child-{turns}"), json!({"sleep": 0})), {"receive": "a"}]}));
        (0..turns).for_each(|_| {
            assert_eq!(world.spawn(&mut world.worker_command(&["--role=journal", "--max-tasks=1"])).wait(), Some(0))
        });
        world.durable(&["cancel", &parent]).ok();
        let mut worker = world.worker(&[]);
        world.reaches(&parent, "cancelled");
        world.has(0, "durable_queue");
        assert_eq!(world.count("durable_runs WHERE status IN ('running', 'stalled')"), 0);
        worker.stop();
    }
}

fn flooded_run_continues_as_new_with_each_signal_once(world: &World) {
    let client = world.client();
    let run = block_on(client.start_by_name("collect", &json!([90, []])).id("run")).unwrap();
    let send =
        |items: std::ops::Range<u32>| items.for_each(|item| block_on(run.signal_by_name("item", &item)).unwrap());
    send(0..20);
    let _workers = [(); 2].map(|()| world.worker(&["--role=journal"]));
    send(20..90);
    assert_eq!(world.result("run"), json!((0..90).collect::<Vec<_>>()));
    assert_eq!(world.journal("run").matches("ExecutionContinued").count(), 29);
}
