//! `durable logs`, for Rust and for commands. The SDKs' own tests cover their languages.

use durable_tests::{World, binary, kill, on};
use serde_json::{Value, json};

use crate::{call, dashboard::ui, with_file};

on!(all: lines_are_kept_by_step_and_attempt_until_the_run_is_pruned, a_log_keeps_its_end);
on!(sqlite: following_shows_lines_while_their_attempt_runs, a_silent_run_has_no_log);

fn lines(world: &World, args: &[&str]) -> Vec<(Value, Value, String)> {
    let printed = world.durable(&[&["logs", "run", "--json"], args].concat()).ok();
    let read = |line: Value| (line["step"].clone(), line["attempt"].clone(), line["text"].as_str().unwrap().into());
    printed.lines().map(|line| read(line.parse().unwrap())).collect()
}

fn lines_are_kept_by_step_and_attempt_until_the_run_is_pruned(world: &World) {
    let worker = world.worker(&[]);
    let job = json!({"call": {"label": "one", "logs": "<b>password=hunter2", "fails": 1}});
    world.start("run", json!({"seq": [{"log": "first"}, job, {"receive": "a"}, {"log": "last"}]}));
    world.has(1, "durable_runs WHERE awaited_signals <> '[]'");
    kill(worker.pid());
    let _worker = world.worker(&[]);
    world.durable(&["signal", "run", "a"]).ok();
    world.result("run");
    let logged = lines(world, &[]);
    let authors = Vec::from_iter(logged.iter().map(|(step, attempt, _)| json!([step, attempt])));
    assert_eq!(json!(authors), json!([[0, null], [1, 1], [1, 2], [0, null]]));
    assert_eq!((&*logged[0].2, &*logged[3].2), ("INFO first", "INFO last"));
    assert!(logged[1].2.starts_with("INFO <b>password=") && !logged[1].2.contains("hunter2"));
    assert_eq!(lines(world, &["--step=1"]), logged[1..3]);

    let (_ui, api, _) = ui(world, &[]);
    for page in ["/run?id=run", "/log?id=run"].map(|path| api.get(path).body) {
        assert!(page.contains("step 1, attempt 2") && page.contains("INFO &lt;b&gt;password="), "{page}");
    }
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!(world.count("durable_logs"), 0);
    world.durable(&["logs", "run"]).fails(1, "no run");
}

fn a_log_keeps_its_end(world: &World) {
    let file = r#"activities.chatter.run = "seq -f '%0999g' 3000 >&2; printf 'bye\\033[2J' >&2""#;
    let _worker = with_file(world, file, &[]);
    world.durable(&["start", "chatter", "--id=run", "--wait"]).ok();
    let logged = lines(world, &[]);
    assert_eq!(logged.last().unwrap().2, r"bye\u{1b}[2J");
    assert!(logged[logged.len() - 2].2.ends_with("03000") && logged.len() < 1400, "{}", logged.len());
}

fn following_shows_lines_while_their_attempt_runs(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [{"call": {"label": "slow", "logs": "begun", "holds": true}}, {"log": "ended"}]}));
    let mut following = world.spawn(&mut world.command(binary("durable"), &["logs", "run", "--follow"]));
    following.logs("step 1, attempt 1  INFO begun");
    world.open("slow");
    assert_eq!(following.wait(), Some(0));
    assert!(following.log().ends_with("workflow  INFO ended\n") && following.log().lines().count() == 2);
}

fn a_silent_run_has_no_log(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [call("one"), {"call": {"label": "two", "fails": 1}}]}));
    world.result("run");
    assert_eq!((world.durable(&["logs", "run"]).ok(), world.count("durable_logs")), (String::new(), 0));
}
