//! Progress and streams.

use durable_tests::{Events, World, block_on, kill, on};
use durable_worker::{Status, StreamEvent};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde_json::{Value, json};

use crate::{ONE_ACTIVITY, served, with_file};

on!(all: a_stream_marks_a_new_attempt_and_resumes_anywhere, only_the_end_of_a_long_stream_is_kept);
on!(sqlite: a_commands_stderr_is_streamed, bad_requests_for_streams_are_refused, open_streams_keep_no_request_out);

fn talk(world: &World, id: &str, talk: Value) {
    world.durable(&["start", "talker", &talk.to_string(), "--id", id]).ok();
}

/// The next events that have ids, in brief.
fn next(events: &mut Events, count: usize) -> Vec<String> {
    let brief = |(id, name, data): (Option<u64>, String, Value)| {
        Some(format!("{} {name} {} {}", id?, data["step"], data.get("value").unwrap_or(&data["attempt"])))
    };
    events.filter_map(brief).take(count).collect()
}

fn a_stream_marks_a_new_attempt_and_resumes_anywhere(world: &World) {
    let ((_ui, api), _supervisor) = (served(world, &[]), world.supervisor(&[]));
    talk(world, "run", json!({"label": "talk", "items": 4, "holds_at": 2}));
    let mut live = api.events("/api/runs/run/stream");
    let all = [
        r#"1 item 0 "hello""#,
        "2 item 1 0",
        "3 item 1 1",
        "4 restart 1 1",
        "5 item 1 0",
        "6 item 1 1",
        "7 item 1 2",
        "8 item 1 3",
        r#"9 item 0 "bye""#,
    ];
    assert_eq!(next(&mut live, 3), all[..3]);
    assert!(live.any(|(_, name, data)| name == "progress" && data["value"]["done"] == 2));
    assert_eq!(world.show("run")["progress"], json!({"done": 2}));
    kill(world.mark("holds", "talk", 1).pid);
    assert_eq!(next(&mut live, 3), all[3..6]);
    let page = api.get("/run?id=run").body;
    assert!(
        page.contains("began again, as attempt 1") && page.contains("Progress") && page.contains("stage=talking"),
        "{page}"
    );
    world.open("talk");
    assert_eq!(next(&mut live, 3), all[6..]);
    assert_eq!(live.last(), Some((None, "end".into(), json!({"status": "completed"}))));
    assert_eq!(world.journal("run"), ONE_ACTIVITY);

    for after in 0..=all.len() {
        let mut resumed = api.with("Last-Event-ID", &after.to_string()).events("/api/runs/run/stream?after=1");
        assert_eq!(next(&mut resumed, 99), all[after..]);
    }
    let printed = world.durable(&["stream", "run", "--after=8"]).ok();
    let lines = [
        r#"{"event":"item","id":9,"step":0,"value":"bye"}"#,
        r#"{"event":"progress","value":{"done":4}}"#,
        r#"{"event":"end","status":"completed"}"#,
    ];
    assert_eq!(printed, lines.join("\n"));
    assert_eq!(block_on(world.client().run::<()>("run").progress()).unwrap(), Some(json!({"done": 4})));
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!(["streams", "feeds", "labels"].map(|table| world.count(&format!("durable_{table}"))), [0; 3]);
}

fn only_the_end_of_a_long_stream_is_kept(world: &World) {
    let (_worker, client) = (world.worker(&[]), world.client());
    talk(world, "run", json!({"items": 300, "padding": 60_000}));
    world.result("run");
    let mut stream = block_on(client.run::<()>("run").stream(0)).unwrap();
    let events = Vec::from_iter(std::iter::from_fn(|| block_on(stream.next()).unwrap()));
    let StreamEvent::Gap { id, missed } = events[0] else { panic!("it begins with no gap") };
    assert!(id == missed && (15..30).contains(&missed), "{missed}");
    assert_eq!(Vec::from_iter(events.iter().filter_map(StreamEvent::id)), Vec::from_iter(id..=302));
    assert_eq!(events.last(), Some(&StreamEvent::End(Status::Completed)));
    talk(world, "large", json!({"items": 1, "padding": 70_000}));
    world.has(1, "durable_queue WHERE last_error LIKE '%over the limit of 64 KiB: split it%'");
}

fn a_commands_stderr_is_streamed(world: &World) {
    let file = r#"activities.build = { run = 'seq 20000 >&2; printf "data: é\r\nlast" >&2', stream_stderr = true }"#;
    let _worker = with_file(world, file, &[]);
    world.durable(&["start", "build", "--id=run"]).ok();
    let printed = world.durable(&["stream", "run"]).ok();
    let values = printed
        .lines()
        .filter_map(|line| Some(serde_json::from_str::<Value>(line).unwrap()["value"].as_str()?.to_owned()));
    assert!(values.eq((1..=20_000).map(|number| number.to_string()).chain(["data: é".into(), "last".into()])));
}

fn bad_requests_for_streams_are_refused(world: &World) {
    let (_ui, api) = served(world, &[]);
    talk(world, "run", json!({}));
    api.get("/api/runs/other/stream").problem(404, "unknown_run");
    assert!(api.get("/api/runs/run/stream?after=3").problem(400, "invalid").contains("has no event 3"));
    assert!(
        api.with("Last-Event-ID", "x").get("/api/runs/run/stream").problem(400, "invalid").contains("Last-Event-ID")
    );
    world.durable(&["stream", "other"]).fails(1, "no run has the id");
}

fn open_streams_keep_no_request_out(world: &World) {
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, most, most).unwrap();
    let (_worker, mut ui) = (
        world.worker(&[]),
        world.spawn(&mut world.shell("ulimit -Sn 1024; ulimit -Hn 2100; exec durable ui --listen=0")),
    );
    let api = durable_tests::Api::of(&ui);
    talk(world, "run", json!({"waits": true}));
    let mut streams = Vec::from_iter((0..1100).map(|_| api.events("/api/runs/run/stream")));
    assert!(api.get("/api/runs/run/stream").problem(503, "unavailable").contains("raise ulimit -n"));
    api.post("/api/runs/run/signals/a", "").json(204);
    streams.iter_mut().for_each(|events| assert_eq!(next(events, 3), [r#"1 item 0 "hello""#, r#"2 item 0 "bye""#]));

    talk(world, "open", json!({"waits": true}));
    let open = durable_tests::eventually("there is room", || {
        (api.send("HEAD", "/api/runs/open/stream", "").status == 200).then(|| api.events("/api/runs/open/stream"))
    });
    ui.stop();
    assert!(open.into_iter().all(|(_, name, _)| name != "end"));
}
