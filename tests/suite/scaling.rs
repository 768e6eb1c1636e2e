//! A fleet that follows its backlog. The policy's tables have the times; this has real children and real limits.

use durable_tests::{Finished, World, binary, on, until};
use serde_json::json;

use crate::{hold, supervising::Endpoints};

on!(dialects: only_work_that_waits_for_a_slot_grows_the_fleet);
on!(sqlite: a_fleet_shrinks_without_interrupting_an_attempt);

fn only_work_that_waits_for_a_slot_grows_the_fleet(world: &World) {
    let file = r#"
        limits.gateway.concurrency = 2
        limits.tenants.per_key.concurrency = 1
        activities.limited = { run = "sleep 600", limit = "gateway" }
        activities.keyed = { run = "sleep 600", limit = "tenants", limit_key = "/input" }
        activities.paused.run = "sleep 600"
    "#;
    world.write("durable.toml", file);
    let supervisor = world.supervisor(&["--activity=1..9", "--concurrency=3"]);
    world.durable(&["pause", "--activity=paused"]).ok();
    for (activity, count, held) in
        [("limited", 2, 2), ("keyed", 1, 3), ("paused", 20, 3), ("limited", 20, 3), ("keyed", 20, 3)]
    {
        world.write("many", "1\n".repeat(count));
        world.durable(&["start", activity, "--batch=many"]).ok();
        world.has(held, "durable_queue WHERE queue_name = 'activity' AND token <> 0");
    }
    world.has(63, "durable_queue WHERE queue_name = 'activity'");
    // These come last. So by the time that they are seen to wait, the rest have been too.
    world.start("free", json!({"all": [hold("a"), hold("b"), hold("c")]}));
    world.mark("start", "", 3);
    let grown = Vec::from_iter(supervisor.log().lines().filter(|line| line.contains("adding")).map(String::from));
    assert!(grown.len() == 1 && grown[0].contains("to=2"), "{grown:?}");
}

fn a_fleet_shrinks_without_interrupting_an_attempt(world: &World) {
    for range in ["0..4", "4..2", "2..", "1..999"] {
        Finished::of(&mut world.command(binary("durable-supervisor"), &["--activity", range])).fails(2, "as in 2..16");
    }
    let supervisor = world.supervisor(&["--activity=1..3", "--concurrency=2", "--grace=1s", "--listen=0"]);
    world.start("burst", json!({"all": (0..6).map(|number| hold(&number.to_string())).collect::<Vec<_>>()}));
    let last = world.mark("start", "", 6).label;
    (0..6).map(|number| number.to_string()).filter(|label| *label != last).for_each(|label| world.open(&label));
    let endpoints = Endpoints::of(&supervisor);
    until("it has shrunk", || endpoints.get("/metrics").1.contains(r#"durable_children_wanted{role="activity"} 1"#));
    until("the idle child is gone", || supervisor.children().len() == 3);
    world.open(&last);
    world.result("burst");
    until("the other is gone", || supervisor.children().len() == 2);
    assert_eq!(world.marks("start", "").len(), 6);
}
