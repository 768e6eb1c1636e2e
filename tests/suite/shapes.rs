//! The shapes of what commands print as JSON. Scripts are written against them, so a field can be added, and no more.

use durable_tests::{World, on};
use serde_json::{Value, json};

use crate::{HOUR_MS, call, with_file};

on!(sqlite: json_keeps_its_fields_and_their_types);

/// Whatever `promised` has, `printed` has too, with the same type. A promised `null` stands for any value.
#[track_caller]
fn assert_keeps(printed: &Value, promised: &Value, path: &str) {
    assert!(
        promised.is_null() || std::mem::discriminant(printed) == std::mem::discriminant(promised),
        "{path} is {printed}"
    );
    let parts: Vec<(Option<&Value>, &Value, String)> = match promised {
        Value::Object(fields) => fields.iter().map(|(name, it)| (printed.get(name), it, name.clone())).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, it)| (printed.get(index), it, index.to_string())).collect()
        }
        Value::String(word) if !word.is_empty() => return assert_eq!(printed, word, "{path}"),
        _ => return,
    };
    for (part, promised, name) in parts {
        assert_keeps(
            part.unwrap_or_else(|| panic!("{path} lacks {name}: {printed}")),
            promised,
            &format!("{path}/{name}"),
        );
    }
}

fn json_keeps_its_fields_and_their_types(world: &World) {
    let file = r#"
        limits.gateway = { concurrency = 1, rate = "5/s" }
        activities.charge = { run = "true", limit = "gateway" }
        schedules.leap = { start = "charge", cron = "0 0 29 2 *" }
    "#;
    let _worker = with_file(world, file, &[]);
    let retrying = json!({"call": {"label": "x", "fails": 1, "backoff_ms": HOUR_MS}});
    let unserved = json!({"call": {"label": "x", "activity": "new_job"}});
    world.start("live", json!({"all": [retrying, {"sleep": HOUR_MS}, unserved, {"child": {"runs": {"receive": "a"}}}, {"receive": "a"}]}));
    world.start(
        "failed",
        json!({"seq": [call("job"), {"sleep": 0}, {"receive": "a"}, {"call": {"label": "x", "does": "fatal"}}]}),
    );
    world.has(1, "durable_runs WHERE id = 'failed' AND awaited_signals <> '[]'");
    world.durable(&["signal", "failed", "a", "1"]).ok();
    world.reaches("failed", "failed");
    world.has(1, "durable_queue WHERE failures = 1");
    world.durable(&["pause", "--activity=charge"]).ok();
    world.durable(&["start", "script", "--id=later", "--delay=1h"]).ok();

    let error = json!({"kind": "", "message": "", "details": null, "retryable": true});
    let queue = json!({"due": 0, "delayed": 0, "held": 0, "oldest_due_seconds": 0});
    let promises = [
        (
            "show failed",
            json!({
                "id": "", "workflow": "", "status": "failed", "priority": 0, "parent": null, "started_at": "", "updated_at": "",
                "input": null, "result": null, "error": error, "not_undone": [], "waiting_on": [],
                "events": [
                    {"seq": 0, "type": "ExecutionStarted", "at": "", "input": null},
                    {"type": "ActivityScheduled", "step": 0, "name": "", "input": null},
                    {"type": "ActivityCompleted", "step": 0, "result": null, "attempt": 0, "interruptions": 0, "took_ms": 0},
                    {"type": "TimerScheduled", "step": 0, "delay_ms": 0},
                    {"type": "TimerCompleted", "step": 0},
                    {"type": "SignalReceived", "name": "", "key": "", "payload": null},
                    {"type": "ActivityScheduled"},
                    {"type": "ActivityFailed", "step": 0, "error": error, "attempt": 0, "interruptions": 0},
                    {"type": "ExecutionFailed", "error": error},
                ],
            }),
        ),
        (
            "show live",
            json!({"waiting_on": [
                {"type": "activity", "step": 0, "name": "", "attempt": 0, "interruptions": 0, "due_at": "", "held": true,
                 "taken_at": null, "paused": true, "limit": null, "last_error": error},
                {"type": "timer", "step": 0, "due_at": ""},
                {"type": "activity"},
                {"type": "child", "step": 0, "name": "", "id": ""},
                {"type": "signal", "name": ""},
            ]}),
        ),
        ("show later", json!({"waiting_on": [{"type": "pass", "due_at": "", "held": true, "paused": true}]})),
        (
            "list --status=failed",
            json!({"id": "", "workflow": "", "status": "", "started_at": "", "updated_at": "", "error": error, "last_error": null}),
        ),
        ("list --group-by=workflow", json!({"runs": 0, "value": "", "example": ""})),
        (
            "status",
            json!({
                "runs": {"running": 0, "stalled": 0, "completed": 0, "failed": 0, "cancelled": 0, "terminated": 0},
                "queues": {"resume": queue, "timer": queue, "activity": queue},
                "workers": [{"pid": 0, "host": "", "role": "", "build": "", "draining": true}],
                "unserved": [{"queue": "activity", "name": "", "due": 0}],
                "paused": [{"kind": "activity", "name": ""}],
                "findings": [{"code": "unserved", "message": "", "remedy": ""}, {"code": "paused"}, {"code": "failed"}, {"code": "retrying"}],
            }),
        ),
        (
            "schedules",
            json!({
                "name": "", "workflow": "", "when": "", "overlap": "skip", "catch_up": "latest", "last_at": null, "last_run": null,
                "last_status": null, "next_at": "", "paused": true, "served": true,
            }),
        ),
        (
            "limits",
            json!({
                "name": "", "overall": {"concurrency": 0, "rate": {"attempts": 0, "period_ms": 0}},
                "per_key": {"concurrency": null, "rate": null}, "activities": [""], "running": 0, "waiting": 0,
            }),
        ),
    ];
    for (command, promised) in promises {
        assert_keeps(
            &world.durable(&command.split(' ').chain(["--json"]).collect::<Vec<_>>()).json(),
            &promised,
            command,
        );
    }
}
