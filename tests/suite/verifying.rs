//! `durable verify` finds each sort of damage, and none where there is none.

use durable_tests::{World, on};
use serde_json::json;

use crate::{HOUR_MS, call, hold};

on!(all: each_sort_of_damage_is_reported, a_database_in_use_keeps_every_promise);

/// For each run: the script that it plays, what is then done to it, and what `verify` must say. `RUN` picks its rows.
fn cases() -> Vec<(serde_json::Value, &'static str, &'static str)> {
    let (done, asleep, waiting) = (call("job"), json!({"sleep": HOUR_MS}), json!({"receive": "a"}));
    let long = json!({"all": vec![json!({"sleep": 0}); 150]});
    let two = json!({"all": [call("job"), call("job")]});
    vec![
        (done.clone(), "UPDATE durable_events SET seq = 9 WHERE RUN AND seq = 4", "a gap between events 3 and 9"),
        (long, "DELETE FROM durable_events WHERE RUN AND seq = 250", "a gap between events 249 and 251"),
        (
            waiting.clone(),
            "UPDATE durable_runs SET last_seq = 2 WHERE RUN",
            "its journal ends at event 1, and should at 2",
        ),
        (
            two.clone(),
            r#"UPDATE durable_events SET body = '{"step":1,' WHERE RUN AND type = 'ActivityCompleted'"#,
            "is an outcome of step 1, which has one already",
        ),
        (
            two,
            r#"UPDATE durable_events SET body = '{"step":1,' WHERE RUN AND seq = 3"#,
            "event 3 schedules step 1 again",
        ),
        (
            json!({"seq": [call("job"), asleep]}),
            r#"UPDATE durable_events SET body = '{"step":1,' WHERE RUN AND seq = 4"#,
            "event 4 schedules step 1 again",
        ),
        (done.clone(), "UPDATE durable_events SET body = '?' WHERE RUN AND seq = 3", "event 3 names no step"),
        (
            done.clone(),
            "UPDATE durable_events SET type = 'ExecutionFailed' WHERE RUN AND seq = 3",
            "event 4 is a second ending",
        ),
        (
            done.clone(),
            "UPDATE durable_events SET type = 'ExecutionCompleted' WHERE RUN AND seq = 2",
            "event 3 comes after its ending",
        ),
        (
            waiting.clone(),
            "UPDATE durable_runs SET status = 'completed' WHERE RUN",
            "it is completed, and its journal has no ending",
        ),
        (
            done,
            "UPDATE durable_runs SET status = 'failed' WHERE RUN",
            "it is failed, and its journal ends as completed",
        ),
        (asleep.clone(), "DELETE FROM durable_queue WHERE RUN", "step 1 is open, and has no message"),
        (
            json!({"child": {"runs": waiting}}),
            "UPDATE durable_runs SET parent_step = 9 WHERE parent_RUN",
            "step 1 is open, and has no message",
        ),
        (
            waiting.clone(),
            "UPDATE durable_runs SET resume_id = 5 WHERE RUN",
            "nothing can wake it: its resume is not in the queue",
        ),
        (
            waiting.clone(),
            "UPDATE durable_runs SET consumed_seq = 0 WHERE RUN",
            "nothing can wake it: it has events that no pass has consumed",
        ),
        (
            waiting,
            "UPDATE durable_runs SET awaited_signals = '[]' WHERE RUN",
            "nothing can wake it: it waits for no step and no signal",
        ),
        (asleep, "UPDATE durable_queue SET session_id = 7, token = 7 WHERE RUN", "claimed by session 7, which is gone"),
    ]
}

fn each_sort_of_damage_is_reported(world: &World) {
    let (mut worker, cases) = (world.worker(&[]), cases());
    world.start("whole", call("job"));
    cases.iter().enumerate().for_each(|(number, (script, ..))| world.start(&format!("case-{number}"), script.clone()));
    world.has(9, "durable_runs WHERE status = 'completed'");
    world.has(3, "durable_queue");
    world.has(0, "durable_queue WHERE queue_name <> 'timer'");
    worker.stop();
    assert_eq!(world.durable(&["verify"]).ok(), "19 run(s) keep every promise");

    for (number, (_, damage, _)) in cases.iter().enumerate() {
        let run = format!(
            "key = (SELECT run_key FROM (SELECT run_key FROM durable_runs WHERE id = 'case-{number}' LIMIT 1) r)"
        );
        world.sql().run(&damage.replace("parent_RUN", &format!("parent_{run}")).replace("RUN", &format!("run_{run}")));
    }
    let verified = world.durable(&["verify"]);
    verified.fails(1, "fault(s) in 19 run(s)");
    for (number, (.., said)) in cases.iter().enumerate() {
        let told = |line: &str| line.starts_with(&format!("run case-{number}: ")) && line.contains(said);
        assert!(verified.stdout.lines().any(told), "case {number}: {}", verified.stdout);
    }
    assert!(verified.stdout.lines().all(|line| line.starts_with("run case-")), "{}", verified.stdout);
}

fn a_database_in_use_keeps_every_promise(world: &World) {
    let _worker = world.worker(&[]);
    world.start("held", hold("job"));
    world.start("stalled", json!({"call": {"label": "down", "fails": 1, "attempts": 1, "stalls": true}}));
    world.start("refused", json!("tokio_sleep"));
    world.durable(&["start", "script", "\"fail\"", "--delay=1h"]).ok();
    world.write("batch", format!("{}\n", json!({"seq": vec![json!({"child": {"runs": call("busy")}}); 5]})).repeat(20));
    world.durable(&["start", "script", "--batch=batch"]).ok();
    loop {
        let busy = world.count("durable_runs WHERE status = 'completed'") < 120;
        assert!(world.durable(&["verify"]).ok().ends_with("keep every promise"));
        if !busy {
            break;
        }
    }
}
