//! What every SDK's workflows and activities can do, and how their mistakes are told.

use durable_tests::{Language, Process, World, binary, eventually, in_each_language, is_alive, on, until};
use serde_json::{Value, json};

use crate::read;

in_each_language!(sqlite:
    an_attempt_has_checkpoints_streams_blobs_and_a_bound_on_its_result,
    output_goes_to_the_log_with_its_runs_id,
    an_error_keeps_its_class_cause_and_stack,
    a_foreign_wait_stalls_its_run_and_names_the_line,
    a_copy_that_is_discarded_makes_no_step,
    a_cancel_reaches_an_attempt,
    limits_schedules_and_names_are_shared_with_the_engine,
    an_interpreter_is_replaced_past_a_count_or_a_size,
);
on!(sqlite: an_app_that_cannot_be_used_is_refused_with_the_cause);

/// A worker of both roles that has the conformance app.
#[track_caller]
pub fn worker(world: &World, language: Language, args: &[&str]) -> Process {
    let app = language.install(world, "conformance");
    let mut worker = world.serving(world.command(binary("durable"), &["worker", "--app", &app]).args(args));
    assert!(worker.is_running());
    worker
}

/// The same, with the app in durable.toml, followed by `rest`.
fn worker_of_file(world: &World, language: Language, rest: &str, args: &[&str]) -> Process {
    world.write("durable.toml", format!("[apps.app]\nrun = {:?}\n{rest}", language.install(world, "conformance")));
    world.serving(world.command(binary("durable"), &["worker"]).args(args))
}

pub fn act(label: &str, what: &str) -> Value {
    json!({"act": {"label": label, "do": what}})
}

/// The interpreter of each of the app's marks of one sort.
pub fn marks(world: &World, what: &str, label: &str) -> Vec<i32> {
    let (marks, wanted) = (read(world, "marks"), format!("{what} {label} "));
    marks.lines().filter_map(|line| line.strip_prefix(&wanted)?.split_once(' ')?.0.parse().ok()).collect()
}

/// Waits for the `nth` of them, counting from 1.
#[track_caller]
pub fn mark(world: &World, what: &str, label: &str, nth: usize) -> i32 {
    eventually(&format!("{label} has {what} number {nth}"), || marks(world, what, label).get(nth - 1).copied())
}

fn an_attempt_has_checkpoints_streams_blobs_and_a_bound_on_its_result(world: &World, language: Language) {
    let mut worker = worker(world, language, &[]);
    world.start("run", json!({"seq": [act("a", "later"), act("b", "stream"), act("c", "blob")]}));
    assert_eq!(world.result("run"), json!([{"page": 3}, "b", 5_000_000]));
    world.start("huge", json!({"try": act("d", "huge")}));
    assert_eq!(world.reaches("huge", "stalled")["error"]["kind"], "payload");
    let stream = world.durable(&["stream", "run"]).ok();
    assert!(["\"one\"", r#"{"two":2}"#, r#""value":50"#].iter().all(|it| stream.contains(it)), "{stream}");
    assert_eq!(marks(world, "start", "d").len(), 1);
    worker.stop();
    let started = marks(world, "hook", "start");
    assert!(started.contains(&mark(world, "start", "a", 1)) && !started.iter().any(|&pid| is_alive(pid)));
    assert!(marks(world, "hook", "stop").contains(&mark(world, "start", "a", 1)));
}

fn output_goes_to_the_log_with_its_runs_id(world: &World, language: Language) {
    let mut first = worker(world, language, &[]);
    world.start("noisy", json!({"seq": [{"print": "from the workflow"}, act("a", "print"), {"receive": null}]}));
    first.logs("raw \u{fffd}\\u{0}\\u{1b}[31m");
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%a%'");
    first.stop();
    for text in ["output: from the workflow", "output: printed a"] {
        let log = first.log();
        assert!(log.lines().any(|line| line.contains(text) && line.contains("run=\"noisy\"")), "{log}");
    }
    let mut second = worker(world, language, &[]);
    world.durable(&["signal", "noisy", "a", "1"]).ok();
    assert_eq!(world.result("noisy"), json!([null, "a", 1]));
    second.stop();
    assert!(!second.log().contains("from the workflow"));
}

fn an_error_keeps_its_class_cause_and_stack(world: &World, language: Language) {
    let _worker = worker(world, language, &[]);
    world.start("caught", json!({"catch": act("a", "raise")}));
    assert_eq!(world.result("caught"), json!([51, "declined with 51", "no funds"]));
    assert_eq!((marks(world, "start", "a").len(), marks(world, "hook", "declined").len()), (2, 2));
    world.start("uncaught", act("b", "raise"));
    let (error, file) = (world.reaches("uncaught", "failed")["error"].clone(), language.command("conformance").1);
    assert_eq!((&error["kind"], &error["origin"]["cause"]["message"]), (&json!("Declined"), &json!("no funds")));
    assert!(world.durable(&["show", "uncaught"]).ok().contains(&file));
    assert!(world.durable(&["list", "--group-by=error"]).ok().contains("Declined"));
}

fn a_foreign_wait_stalls_its_run_and_names_the_line(world: &World, language: Language) {
    let _worker = worker(world, language, &["--replay-twice"]);
    world.start("healthy", json!({"receive": null}));
    world.start("foreign", json!({"try": {"foreign": null}}));
    let (error, file) = (world.reaches("foreign", "stalled")["error"].clone(), language.command("conformance").1);
    let line = read(world, &file).lines().position(|line| line.ends_with("not durable")).unwrap() + 1;
    let message = error["message"].as_str().unwrap();
    assert!(error["kind"] == "not_durable" && message.contains(&format!("{file}:{line}")), "{error}");
    assert!(message.contains("in an activity"), "{error}");
    world.start("dice", json!({"dice": null}));
    assert!(world.reaches("dice", "stalled")["error"]["message"].as_str().unwrap().starts_with("run twice"));
    world.durable(&["signal", "healthy", "a", "1"]).ok();
    assert_eq!(world.result("healthy"), 1);
}

/// A query replays the run in a copy of its own, which is then discarded.
fn a_copy_that_is_discarded_makes_no_step(world: &World, language: Language) {
    let _worker = worker(world, language, &[]);
    world.start("run", json!({"finally": {"handle": 1}}));
    for _ in 0..3 {
        assert_eq!(world.durable(&["query", "run", "total"]).json(), 0);
    }
    assert_eq!(world.journal("run"), "ExecutionStarted");
    world.durable(&["signal", "run", "b", "1"]).ok();
    assert_eq!((world.result("run"), marks(world, "start", "finally").len()), (json!(1), 1));
}

fn a_cancel_reaches_an_attempt(world: &World, language: Language) {
    let _worker = worker(world, language, &[]);
    world.start("run", json!({"finally": act("a", "hold")}));
    let interpreter = mark(world, "start", "a", 1);
    world.durable(&["cancel", "run"]).ok();
    mark(world, "end", "a", 1);
    world.reaches("run", "cancelled");
    assert!(is_alive(interpreter) && marks(world, "start", "finally").len() == 1);
}

fn limits_schedules_and_names_are_shared_with_the_engine(world: &World, language: Language) {
    let rest = r#"
        env.TICKS = "yes"
        [activities.shout]
        run = "tr a-z A-Z"
        attempts = 7
        [workflows.listed]
        steps = [{ activity = "echo", input = "/input" }]
    "#;
    let _worker = worker_of_file(world, language, rest, &[]);
    let limited = |label: &str, key: &str| json!({"act": {"label": label, "do": "hold", "as": "limited", "key": key}});
    world.start("run", json!({"all": [limited("a", "x"), limited("b", "x"), limited("c", "y")]}));
    mark(world, "start", "a", 1);
    mark(world, "start", "c", 1);
    world.start("command", json!({"call": ["shout", "hi"]}));
    assert_eq!(world.result("command"), r#"{"INPUT":"HI","RESULTS":{}}"#);
    assert_eq!(world.show("command")["events"][1]["policy"], json!({"attempts": 7}));
    world.durable(&["start", "listed", "5", "--id=listed"]).ok();
    assert!(world.reaches("listed", "completed")["events"].to_string().contains(r#""result":5"#));
    until("a tick has run", || world.count("durable_runs WHERE id LIKE 'tick@%' AND status = 'completed'") > 0);
    assert!(marks(world, "start", "b").is_empty());
    ["a", "b", "c"].into_iter().for_each(|label| world.open(label));
    assert_eq!(world.result("run"), json!(["a", "b", "c"]));
}

fn an_interpreter_is_replaced_past_a_count_or_a_size(world: &World, language: Language) {
    let _worker = worker_of_file(world, language, "max = 1\nmax_attempts = 5\nmax_memory = '190MB'", &[]);
    let run = |id: &str, what: &str| {
        world.start(id, act(id, what));
        assert_eq!(world.result(id), id);
        mark(world, "start", id, 1)
    };
    let first = ["a", "b", "c", "d", "e"].map(|id| run(id, ""));
    assert_eq!(first, [first[0]; 5]);
    until("it has gone", || !is_alive(first[0]));
    let second = run("f", "grow");
    until("that has gone too", || !is_alive(second));
    let hooks = read(world, "marks");
    let hooks = hooks.lines().filter_map(|line| line.strip_prefix("hook ")?.split(' ').next());
    assert_eq!(Vec::from_iter(hooks), ["start", "start", "stop", "start", "stop"]);
    assert_eq!(world.count(r#"durable_events WHERE body LIKE '%"interruptions":0%'"#), 6);
}

fn an_app_that_cannot_be_used_is_refused_with_the_cause(world: &World) {
    let sending = "import os, socket, sys\n\
        engine = socket.socket(socket.AF_UNIX)\n\
        engine.connect(os.environ['DURABLE_SOCKET'].replace('@', '\\0'))\n\
        engine.send(bytes.fromhex(sys.argv[1]) + sys.argv[2].encode())\n\
        while engine.recv(100): pass";
    world.write("say.py", sending);
    let saying = |frame: &str| format!("python3 say.py {:08x} '{frame}'", frame.len());
    let hello = |rest: &str| saying(&format!(r#"{{"versions":[3,3],{rest}}}"#));
    for (app, cause) in [
        ("no-such-program".into(), "cannot run no-such-program"),
        ("true".into(), "have it call the SDK's main"),
        ("sleep 600".into(), "had not started after"),
        ("python3 say.py '' rubbish".into(), "over the limit of 256 MiB"),
        (saying("{}"), "sent a frame that cannot be used"),
        (saying(r#"{"versions":[7,9]}"#), "speaks versions 7 to 9"),
        (hello(r#""workflows":["sample.chain"]"#), "registered twice"),
        (hello(r#""activities":[{"name":"a","limit":{"name":"l","rate":"often"}}]"#), "such as 5/s"),
        (hello(r#""schedules":[{"name":"s","workflow":"w","input":"1"}]"#), "just one of cron and every"),
    ] {
        let start_timeout = if app == "sleep 600" { "--start-timeout=1s" } else { "--start-timeout=60s" };
        world.durable(&["worker", start_timeout, "--app", &app]).fails(78, cause);
    }
    world.durable(&["worker", "--app", " "]).fails(2, "write a command");
    for (keys, cause) in [
        ("mni = 1", r#"did you mean "min""#),
        ("min = 3\nmax = 2", "max is less than min"),
        ("max_memory = 5", "512MiB"),
    ] {
        world.write("durable.toml", format!("[apps.a]\nrun = 'true'\n{keys}"));
        world.durable(&["check"]).fails(78, cause);
    }
}
