//! Activities that are commands: each key, what a command is given, and how it dies.

use durable_tests::{World, eventually, is_alive, kill, on, signal, until};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::{read, with_file};

on!(dialects: a_command_dies_with_its_worker_and_runs_again_under_its_key);
on!(sqlite:
    output_is_text_or_json, the_exit_code_decides_what_follows, retry_for_ends_the_attempts_in_time,
    a_command_gets_its_document_and_no_database, output_is_read_within_bounds,
    a_timeout_or_cancel_ends_all_that_it_spawned, a_graceful_stop_lets_a_command_finish,
    an_at_most_once_command_is_not_run_again, four_commands_run_at_once,
    a_rust_workflow_calls_a_command_under_the_files_rules,
);

/// Notes its own pid, and those of a child and of one that has left its group, and waits until the test opens it.
const FAMILY: &str = r#"'''
trap '' TERM
sleep 600 & echo $! >> pids
setsid sleep 600 & echo $! >> pids
echo $$ >> pids; echo $DURABLE_IDEMPOTENCY_KEY >> keys
until [ -e open-job ]; do sleep 0.02; done
'''"#;

fn pids(world: &World, count: usize) -> Vec<i32> {
    let pids = || read(world, "pids").lines().filter_map(|pid| pid.parse().ok()).collect::<Vec<_>>();
    eventually("the command has begun", || Some(pids()).filter(|pids| pids.len() >= count))
}

fn all_die(pids: &[i32]) {
    until("the command and all that it spawned are gone", || !pids.iter().any(|&pid| is_alive(pid)));
}

fn job(world: &World, name: &str) -> durable_tests::Finished {
    world.durable(&["start", name, "--id", name, "--wait", "--timeout=90s"])
}

fn a_command_dies_with_its_worker_and_runs_again_under_its_key(world: &World) {
    let alone = with_file(world, &format!("[activities.hold]\nrun = {FAMILY}"), &[]);
    world.durable(&["start", "hold", "--id=run"]).ok();
    let first = pids(world, 3);
    kill(alone.pid());
    all_die(&first);

    let supervisor = world.supervisor(&["--activity=1"]);
    let second = pids(world, 6);
    supervisor.children().into_iter().for_each(kill);
    all_die(&second);

    let third = pids(world, 9);
    world.open("job");
    assert_eq!(world.result("run"), "");
    all_die(&third);
    let keys = read(world, "keys");
    assert!(keys.lines().count() >= 2 && keys.lines().all(|key| key.len() == 36 && keys.starts_with(key)), "{keys}");
}

fn output_is_text_or_json(world: &World) {
    let file = r#"
        activities.text.run = "printf 'a\\n\\n'"
        activities.bytes.run = "printf '\\377'"
        activities.list.run = ["printf", "%s|", "$HOME", "a b"]
        activities.json = { run = "printf '\\357\\273\\277{\"n\": 1.10}\\r\\n'", output = "json" }
        activities.broken = { run = "echo Notice: oops", output = "json", attempts = 2, backoff = "1ms" }
        activities.missing = { run = ["bin/nothing"], attempts = 1 }
    "#;
    let _worker = with_file(world, file, &[]);
    assert_eq!(["text", "list"].map(|name| job(world, name).json()), ["a\n", "$HOME|a b|"]);
    job(world, "bytes").fails(1, "output is not UTF-8");
    assert_eq!(job(world, "json").ok(), r#"{"n": 1.10}"#);
    job(world, "broken").fails(1, "is not JSON: expected value at line 1 column 1: it begins \"Notice: oops");
    job(world, "missing").fails(1, "bin/nothing");
}

fn the_exit_code_decides_what_follows(world: &World) {
    let file = r#"
        activities.third = { run = "[ $DURABLE_ATTEMPT = 3 ] && echo ok", backoff = "1ms" }
        activities.fatal = { run = "echo x >> fatal; echo declined >&2; exit 65", on_exhausted = "stall" }
        activities.down = { run = "echo x >> down; echo no route >&2; exit 7", attempts = 3, backoff = 0.001 }
        activities.slow = { run = "exit 1", backoff = "1h" }
        activities.parks = { run = "test -e open-parks", attempts = 1, on_exhausted = "stall" }
    "#;
    let _worker = with_file(world, file, &[]);
    assert_eq!(job(world, "third").json(), "ok");
    job(world, "fatal").fails(1, "exit code 65: declined");
    job(world, "down").fails(1, "exit code 7: no route");
    assert_eq!(["fatal", "down"].map(|name| read(world, name).lines().count()), [1, 3]);

    world.durable(&["start", "slow", "--id=slow"]).ok();
    world.has(1, "durable_queue q JOIN durable_runs r ON r.run_key = q.run_key WHERE failures = 1 AND due_at >= created_at + 3600000");
    world.durable(&["start", "parks", "--id=parks"]).ok();
    world.reaches("parks", "stalled");
    world.open("parks");
    world.durable(&["retry", "parks"]).ok();
    assert_eq!(world.result("parks"), "");
}

fn retry_for_ends_the_attempts_in_time(world: &World) {
    let _worker = with_file(world, "activities.down = { run = 'exit 1', retry_for = '1s', backoff = '1h' }", &[]);
    job(world, "down").fails(1, "exit code 1");
    assert_eq!(world.count("durable_runs WHERE updated_at - created_at >= 1000"), 1);
}

fn a_command_gets_its_document_and_no_database(world: &World) {
    std::fs::create_dir(world.folder().join("shop")).unwrap();
    let file = r#"
        activities.stdin = { run = "cat", output = "json" }
        activities.env = { run = "pwd; env", env = { REGION = "eu west" } }
        activities.trusted = { run = "echo $DURABLE_DATABASE_URL", pass_database = true }
    "#;
    world.write("shop/jobs.toml", file);
    let _supervisor = world.supervisor(&["--config=shop/jobs.toml"]);
    let input = r#"{"name": "$(touch ran) `touch ran` '; touch ran", "n": 1.10}"#;
    assert_eq!(
        world.durable(&["start", "stdin", input, "--wait"]).ok(),
        format!(r#"{{"input":{input},"results":{{}}}}"#)
    );
    assert!(!world.folder().join("shop/ran").exists());
    let environment = job(world, "env").json().as_str().unwrap().to_owned();
    assert!(environment.lines().next().unwrap().ends_with("/shop"));
    for line in ["DURABLE_RUN_ID=env", "DURABLE_ATTEMPT=1", "REGION=eu west"] {
        assert!(environment.lines().any(|it| it == line), "{environment}");
    }
    assert!(!environment.contains("durable.db") && !environment.contains("PIPE"), "{environment}");
    assert_eq!(job(world, "trusted").json(), world.url);
}

fn output_is_read_within_bounds(world: &World) {
    let file = r#"
        activities.endless.run = "yes"
        activities.noisy.run = "head -c 20000000 /dev/zero | tr '\\0' x >&2; echo the end >&2; exit 65"
        activities.deaf.run = "head -c 1000000 /dev/zero | tr '\\0' x"
        activities.leaves.run = "sleep 600 & echo $! >> pids; echo done"
    "#;
    let _worker = with_file(world, file, &[]);
    job(world, "endless").fails(1, "output is over the limit of 32 MiB");
    let noisy = job(world, "noisy");
    assert!(noisy.stderr.ends_with("xxthe end\n") && noisy.stderr.len() < 5000, "{noisy:?}");
    world.write("large", json!("y".repeat(1 << 20)).to_string());
    assert_eq!(world.durable(&["start", "deaf", "@large", "--wait"]).ok().len(), 1_000_002);
    assert_eq!(job(world, "leaves").json(), "done");
    all_die(&pids(world, 1));
}

fn a_timeout_or_cancel_ends_all_that_it_spawned(world: &World) {
    let polite = "trap 'sleep 0.3; echo tidied > said; exit 1' TERM; echo $$ >> pids; sleep 600 & wait";
    let file = format!(
        "[activities.slow]\ntimeout = '2s'\nattempts = 1\nrun = {FAMILY}\n[activities.polite]\nrun = \"{polite}\""
    );
    let _worker = with_file(world, &file, &[]);
    job(world, "slow").fails(1, "timeout: the attempt took longer than 2s");
    all_die(&pids(world, 3));

    world.durable(&["start", "polite", "--id=run"]).ok();
    let polite = pids(world, 4);
    world.durable(&["cancel", "run"]).ok();
    all_die(&polite);
    assert_eq!(read(world, "said"), "tidied\n");
    world.reaches("run", "cancelled");
}

fn a_graceful_stop_lets_a_command_finish(world: &World) {
    let file = "activities.hold.run = 'echo $$ >> pids; until [ -e open-job ]; do sleep 0.02; done; echo finished'";
    let mut worker = with_file(world, file, &[]);
    world.durable(&["start", "hold", "--id=run"]).ok();
    pids(world, 1);
    // As Ctrl-C does, to the whole group.
    nix::sys::signal::killpg(nix::unistd::Pid::from_raw(worker.pid()), Signal::SIGINT).unwrap();
    world.has(1, "durable_workers WHERE draining = 1");
    signal(worker.pid(), Signal::SIGUSR1);
    world.open("job");
    assert_eq!(worker.wait(), Some(0));
    let _worker = world.worker(&[]);
    assert_eq!((world.result("run"), pids(world, 1).len()), (json!("finished"), 1));
}

fn an_at_most_once_command_is_not_run_again(world: &World) {
    let worker = with_file(world, &format!("[activities.sms]\nat_most_once = true\nrun = {FAMILY}"), &["--lease=5s"]);
    world.durable(&["start", "sms", "--id=run"]).ok();
    let first = pids(world, 3);
    kill(worker.pid());
    let _worker = world.worker(&[]);
    assert_eq!(world.reaches("run", "failed")["error"]["kind"], "interrupted");
    assert_eq!(pids(world, 3), first);
}

fn four_commands_run_at_once(world: &World) {
    let file = "activities.hold.run = 'echo $$ >> pids; until [ -e open-job ]; do sleep 0.02; done'";
    let _worker = with_file(world, file, &[]);
    world.write("batch", "1\n".repeat(12));
    world.durable(&["start", "hold", "--batch=batch"]).ok();
    pids(world, 4);
    world.has(12, "durable_queue WHERE queue_name = 'activity'");
    // An activity in Rust does not wait for them.
    assert_eq!(world.durable(&["start", "sample.echo", "1", "--wait"]).json(), 1);
    assert_eq!(world.count("durable_queue WHERE token <> 0"), 4);
    let _other = world.worker(&["--concurrency=6"]);
    pids(world, 10);
    assert_eq!(world.count("durable_queue WHERE token <> 0"), 10);
    world.open("job");
    world.all_complete(13);
}

fn a_rust_workflow_calls_a_command_under_the_files_rules(world: &World) {
    let file = r#"
        activities.command = { run = "cat > seen; exit 1", attempts = 2, backoff = "1ms" }
        workflows.mixed.steps = [{ activity = "sample.return_input" }]
    "#;
    let _worker = with_file(world, file, &[]);
    world.durable(&["start", "calls_command", "7", "--id=run", "--wait"]).fails(1, "exit code 1");
    assert_eq!(world.show("run")["events"][2]["attempt"], 2);
    assert_eq!(read(world, "seen"), "{\"input\":7,\"results\":{}}\n");
    assert_eq!(world.durable(&["start", "mixed", "7", "--wait"]).json(), json!({"input": 7, "results": {}}));
}
