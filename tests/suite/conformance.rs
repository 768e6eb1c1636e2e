//! The same scenarios in each language leave the same journals as in Rust.

use std::fs;

use durable_tests::{Language, World, binary, in_each_language, on, repository, until};
use serde_json::{Value, json};

use crate::apps::worker;

on!(sqlite: rust_leaves_the_journals_that_are_pinned);
in_each_language!(sqlite: an_sdk_leaves_the_same_journals, shuffled_completions_replay_in_the_journals_order);

const SCENARIOS: &str = "sdk/conformance/scenarios.txt";

/// Set DURABLE_TEST_WRITE to pin a scenario that you have added.
fn rust_leaves_the_journals_that_are_pinned(world: &World) {
    let _worker = world.serving(&mut world.command(binary("conformance"), &["worker"]));
    let played = play(world);
    if std::env::var_os("DURABLE_TEST_WRITE").is_some() {
        fs::write(repository().join(SCENARIOS), &played).unwrap();
    }
    compare(&played);
}

fn an_sdk_leaves_the_same_journals(world: &World, language: Language) {
    let _worker = worker(world, language, &["--replay-twice"]);
    compare(&play(world));
    assert_eq!(world.count("durable_labels WHERE name = 'seen'") + world.count("durable_streams"), 2);
    for status in ["completed", "cancelled"] {
        let replay = ["replay", "--status", status];
        assert!(
            world
                .durable(&[&replay[..], &["--app", &language.command("conformance").0]].concat())
                .ok()
                .contains(" 0 do not")
        );
    }
}

fn compare(played: &str) {
    let pinned = fs::read_to_string(repository().join(SCENARIOS)).unwrap();
    let differing = played.split("\n\n").zip(pinned.split("\n\n")).filter(|(played, pinned)| played != pinned);
    let differing = Vec::from_iter(differing.map(|(played, pinned)| format!("{played}\n--- and not:\n{pinned}")));
    assert!(differing.is_empty(), "{}", differing.join("\n\n"));
    assert_eq!(played, pinned);
}

/// Does what the file says, and gives the file as it would be with the events that have followed.
fn play(world: &World) -> String {
    let (mut played, mut id, mut seen) = (String::new(), String::new(), 0);
    for (number, line) in fs::read_to_string(repository().join(SCENARIOS)).unwrap().lines().enumerate() {
        if line.is_empty() || line.starts_with(['#', '>']) {
            played += &format!("{line}\n");
        }
        let Some(act) = line.strip_prefix("> ") else { continue };
        match act.split_once(' ').unwrap_or((act, "")) {
            ("start", script) => {
                (id, seen) = (format!("line-{}", number + 1), 0);
                world.durable(&["start", "script", script, "--id", &id]).ok();
            }
            ("signal", rest) => {
                let ((name, payload), key) = (rest.split_once(' ').unwrap(), format!("--key=key-{}", seen + 1));
                world.durable(&["signal", &key, "--", &id, name, payload]).ok();
            }
            ("query", name) => played += &format!("answer {}\n", world.durable(&["query", &id, name]).ok()),
            (act, _) => drop(world.durable(&[act, &id]).ok()),
        }
        until("the run is at rest", || {
            let soon = jiff::Timestamp::now().as_millisecond() + 600_000;
            world.count(&format!("durable_queue WHERE name <> 'nobody' AND refused_by = '' AND due_at < {soon}")) == 0
        });
        let shown = world.show(&id);
        for event in &shown["events"].as_array().unwrap()[seen..] {
            played += &format!("{} {}\n", event["type"].as_str().unwrap(), lasting(event.clone()));
            seen += 1;
        }
        if shown["status"] == "stalled" {
            played += &format!("stalled {}\n", json!([shown["error"]["kind"], shown["not_undone"]]));
        }
    }
    played
}

/// Without what differs from one time or one language to the next.
fn lasting(mut event: Value) -> Value {
    let mut passing = vec!["seq", "type", "at", "took_ms", "build", "until", "hints", "mistyped"];
    match (event["type"].as_str().unwrap(), event["name"].as_str()) {
        ("ExecutionStarted", _) => passing.push("input"),
        ("ChildScheduled", _) => passing.push("key"),
        ("ValueRecorded", Some("now" | "random" | "uuid")) => passing.push("value"),
        _ => {}
    }
    if let Some(error) = event.get_mut("error").and_then(Value::as_object_mut) {
        let has_own_words = error["kind"] == "payload" || error["kind"] == "panic";
        error.retain(|name, _| name != "origin" && !(name == "message" && has_own_words));
    }
    event.as_object_mut().unwrap().retain(|name, _| !passing.contains(&&**name));
    event
}

/// Each step checks that the result it is given is its own, so a replay that took another course would fail.
fn shuffled_completions_replay_in_the_journals_order(world: &World, language: Language) {
    fn draw(random: &mut fastrand::Rng, depth: u32) -> Value {
        let several =
            |random: &mut fastrand::Rng| Vec::from_iter((0..random.u8(2..4)).map(|_| draw(random, depth + 1)));
        match random.u8(..9) {
            _ if depth == 3 => {
                json!({"check": {"label": random.u32(..).to_string(), "do": "nap", "ms": random.u8(..20)}})
            }
            0..=3 => json!({"all": several(random)}),
            4 | 5 => json!({"seq": several(random)}),
            6 => json!({"any": several(random)}),
            7 => json!({"race": [draw(random, 3), draw(random, depth + 1)]}),
            _ => json!({"timeout": [random.u8(..60), draw(random, depth + 1)]}),
        }
    }
    let (_worker, mut random) = (worker(world, language, &[]), fastrand::Rng::with_seed(1));
    (0..25).for_each(|number| world.start(&number.to_string(), draw(&mut random, 0)));
    world.has(25, "durable_runs WHERE status <> 'running'");
    let replayed = world.durable(&["replay", "--status=completed", "--app", &language.command("conformance").0]).ok();
    assert!(replayed.starts_with("25 run(s) replay, 0 do not"), "{replayed}");
}
