//! Input that is accepted, and is probably not what was meant.

use durable_tests::{World, on};
use serde_json::json;

use crate::{api::ui, file_workflows::noting, with_file};

on!(dialects: check_needs_no_database, misspelt_workflow_or_signal_is_accepted_with_a_warning);
on!(sqlite:
    check_warns_of_what_is_valid_and_surely_not_meant, check_counts_the_live_runs_whose_steps_differ,
    cron_step_can_begin_at_a_number, check_gives_next_times_and_warns_where_dialects_differ,
    months_are_warned_of_and_units_can_be_capitals, messages_are_tidy,
    invalid_traceparent_is_ignored_and_none_is_inherited,
);

fn check_counts_the_live_runs_whose_steps_differ(world: &World) {
    let file = |steps: &str| noting(&["a", "b"]) + &format!("workflows.order.steps = [{{ signal = 'go' }}, {steps}]");
    let _worker = with_file(world, &file("{ activity = 'b' }"), &[]);
    ["1", "2"].into_iter().for_each(|id| drop(world.durable(&["start", "order", "--id", id]).ok()));
    world.has(2, "durable_runs WHERE awaited_signals LIKE '%go%'");
    assert_eq!(world.durable(&["check"]).stderr, "");
    world.write("durable.toml", file("{ activity = 'a' }, { activity = 'b' }"));
    world.durable(&["check"]).warns("2 live run(s) of order keep steps that differ");
}

/// The next times that `check` gives, and its warnings.
fn next_times(world: &World, line: &str) -> (Vec<String>, String) {
    world.write(
        "durable.toml",
        format!("schedules.s = {{ start = 'sample.echo', cron = '{line}', timezone = 'Asia/Tokyo' }}"),
    );
    let checked = world.durable(&["check"]);
    let (warnings, printed) = (checked.stderr.clone(), checked.ok());
    let times = printed.lines().find_map(|line| line.strip_prefix("the schedule s starts next on ")).unwrap();
    (times.split(", ").map(String::from).collect(), warnings)
}

fn cron_step_can_begin_at_a_number(world: &World) {
    let (times, warnings) = next_times(world, "5/15 * * * *");
    let is_due = |time: &String| ["05", "20", "35", "50"].iter().any(|at| time.ends_with(&format!(":{at}:00 JST")));
    assert!(times.len() == 3 && times.iter().all(is_due) && warnings.is_empty(), "{times:?} {warnings}");
}

fn check_gives_next_times_and_warns_where_dialects_differ(world: &World) {
    let on = |times: &[String], day: &str| times.iter().all(|time| time.starts_with(day));
    let (times, warnings) = next_times(world, "0 6 */2 * 1");
    assert!(!on(&times, "Mon") && warnings.contains("write +1 as the weekday"), "{times:?} {warnings}");
    let (times, warnings) = next_times(world, "0 6 */2 * +1");
    assert!(on(&times, "Mon") && times[0].ends_with("06:00:00 JST") && warnings.is_empty(), "{times:?} {warnings}");
    let (times, warnings) = next_times(world, "0 30 9 ? * 6L");
    assert!(on(&times, "Sat") && warnings.contains("Quartz"), "{times:?} {warnings}");
    let (times, warnings) = next_times(world, "0 30 9 ? * FRIL");
    assert!(on(&times, "Fri") && warnings.is_empty(), "{times:?} {warnings}");
}

fn months_are_warned_of_and_units_can_be_capitals(world: &World) {
    let (_ui, api) = ui(world, &[]);
    world.durable(&["start", "sample.echo", "--delay=30M"]).warns("months");
    assert_eq!(world.durable(&["start", "sample.echo", "--delay=1H"]).stderr, "");
    world.has(1, "durable_queue q JOIN durable_runs r ON r.run_key = q.run_key WHERE due_at - created_at BETWEEN 3600000 AND 3600001");
    let started = api.post("/api/runs", json!({"workflow": "sample.echo", "delay": "30M"})).json(201);
    assert!(started["warning"].as_str().unwrap().contains("months"));
    world.write("durable.toml", "workflows.w.steps = [{ sleep = '30M' }]");
    world.durable(&["check"]).warns("months");
}

fn misspelt_workflow_or_signal_is_accepted_with_a_warning(world: &World) {
    let _worker = with_file(world, "workflows.order.steps = [{ signal = 'approve' }]", &[]);
    let (_ui, api) = ui(world, &[]);
    let misspelt = api.post("/api/runs", json!({"workflow": "ordr"}));
    assert!(misspelt.json(201)["warning"].as_str().unwrap().ends_with(r#"did you mean "order"?"#));
    world.durable(&["start", "ordr"]).warns(r#"did you mean "order"?"#);

    assert_eq!(
        api.post("/api/runs", json!({"workflow": "order", "id": "run"})).json(201),
        json!({"id": "run", "run_key": crate::api::run_key(&api, "/api/runs/run"), "started": true})
    );
    let misspelt = api.post("/api/runs/run/signals/aprove", true);
    assert!(misspelt.status == 204 && misspelt.head.contains(r#"did you mean "approve"?"#), "{misspelt:?}");
    world.durable(&["signal", "run", "aprove"]).warns(r#"did you mean "approve"?"#);
    assert!(!api.post("/api/runs/run/signals/approve", true).head.contains("durable-warning"));
}

fn check_warns_of_what_is_valid_and_surely_not_meant(world: &World) {
    let keyed =
        "limits.a.per_key.concurrency = 1\nactivities.a = { run = 'true', limit = 'a', limit_key = '/input/shop' }";
    for (file, said) in [
        ("activities.a.run = ['sh x.sh']".into(), "give each argument an item of its own"),
        ("schedules.s = { start = 'sample.echo', cron = '*/90 * * * *' }".into(), "for an interval, write every"),
        (format!("{keyed}\nworkflows.w.steps = [{{ activity = 'a', input = '/input/shop' }}]"), "inside this part"),
    ] {
        world.write("durable.toml", file);
        world.durable(&["check"]).warns(said);
    }
}

fn check_needs_no_database(world: &World) {
    world.write("durable.toml", noting(&["a"]));
    for url in [world.url.clone(), world.url.replace("/test_", "/missing_")] {
        assert!(world.durable(&["check", "--database", &url]).ok().ends_with("no database yet, and so no live run"));
    }
}

fn messages_are_tidy(world: &World) {
    world.setup();
    assert!(!world.durable(&["status"]).ok().contains("0ns"));
    world.write("durable.toml", "workflows.w.steps = [{ workflow = 'v' }]");
    let refused = world.durable(&["check"]);
    refused.fails(78, r#"there is no key "workflow""#);
    assert_eq!(refused.stderr.matches("undo").count(), 1);
}

fn invalid_traceparent_is_ignored_and_none_is_inherited(world: &World) {
    world.write("durable.toml", "activities.task.run = 'echo $TRACEPARENT$TRACESTATE'");
    let valid = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let _worker = world.serving(world.worker_command(&[]).env("TRACEPARENT", valid).env("TRACESTATE", "a=b"));
    let (_ui, api) = ui(world, &[]);
    let (long, zeros) = (valid.repeat(4), valid.replace("b7ad6b7169203331", &"0".repeat(16)));
    for (header, seen) in [(valid, valid), ("garbage", ""), (&long, ""), (&zeros, ""), ("é", "")] {
        let started = api.with("traceparent", header).post("/api/runs", json!({"workflow": "task"})).json(201);
        assert_eq!(world.result(started["id"].as_str().unwrap()), seen);
    }
}
