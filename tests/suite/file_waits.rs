//! Commands that say when they want to run again, and what they write to stderr.

use durable_tests::{World, on, until};

use crate::{HOUR_MS, documented, read, with_file};

on!(all: waiting_as_told_spends_no_attempt);
on!(sqlite:
    not_yet_spends_no_attempt, command_can_name_its_next_delay, max_backoff_caps_the_waits,
    stderr_is_logged_with_its_run, the_manuals_poll_works,
);

fn command_can_name_its_next_delay(world: &World) {
    let file = r#"
        activities.task = { run = '''echo asking; printf '{"retry_after": %b}\n' "$(cat delay)"; exit 75''', backoff = "9h" }
        activities.miscoded = { run = '''echo '{"retry_after": 1}'; exit 1''', attempts = 1 }
    "#;
    let _worker = with_file(world, file, &[]);
    let in_an_hour = jiff::Timestamp::now() + std::time::Duration::from_secs(3700);
    let date = jiff::fmt::rfc2822::DateTimePrinter::new().timestamp_to_rfc9110_string(&in_an_hour).unwrap();
    let unix_time = in_an_hour.as_second().to_string();
    for (id, delay) in
        ["3600", r#""3600""#, r#""1h""#, &format!("{date:?}"), &unix_time, r"\n  3600\n"].into_iter().enumerate()
    {
        world.write("delay", delay);
        world.durable(&["start", "task", "--id", &id.to_string()]).ok();
        let waits = format!("failures = 1 AND due_at - created_at BETWEEN {HOUR_MS} AND {}", HOUR_MS + 200_000);
        world.has(
            1,
            &format!("durable_queue q JOIN durable_runs r ON r.run_key = q.run_key WHERE r.id = '{id}' AND {waits}"),
        );
    }
    world.write("delay", r#""soon""#);
    world.durable(&["start", "task", "--id=unclear"]).ok();
    until("it says what it could not read", || {
        world.durable(&["show", "unclear"]).ok().contains("its delay cannot be")
    });
    world.durable(&["start", "miscoded", "--wait"]).fails(1, "to name a delay, exit 75");
}

fn waiting_as_told_spends_no_attempt(world: &World) {
    let run = r#"[ $DURABLE_ATTEMPT = 4 ] || { echo '{"retry_after": 0}'; exit 75; }; echo paid"#;
    let _worker = with_file(world, &format!("activities.ask = {{ run = {run:?}, attempts = 2 }}"), &[]);
    assert_eq!(world.durable(&["start", "ask", "--wait"]).json(), "paid");
}

fn not_yet_spends_no_attempt(world: &World) {
    let file = r#"
        activities.polls = { run = '''echo $DURABLE_ATTEMPT >> polls; [ -e open-polls ] || { echo '{"not_yet": 0}'; exit 75; }''', attempts = 1 }
        activities.tires = { run = '''echo '{"not_yet": "1h"}'; exit 75''', retry_for = "1s" }
        activities.once = { run = '''echo ran >> once; echo '{"not_yet": 0}'; exit 75''', at_most_once = true }
    "#;
    let worker = with_file(world, file, &[]);
    world.durable(&["start", "polls", "--id=run"]).ok();
    until("it has asked three times", || read(world, "polls").starts_with("1\n1\n1\n"));
    assert_eq!(world.durable(&["status", "--json"]).json()["findings"], serde_json::json!([]));
    world.open("polls");
    assert_eq!((world.result("run"), &*worker.log()), ("".into(), ""));
    world.durable(&["start", "tires", "--wait"]).fails(1, "timeout");
    world.durable(&["start", "once", "--wait"]).fails(1, "at_most_once allows no second attempt");
    assert_eq!(read(world, "once"), "ran\n");
}

fn the_manuals_poll_works(world: &World) {
    std::fs::create_dir(world.folder().join("bin")).unwrap();
    world.write("bin/is-delivered.sh", "exit 1");
    let _worker = with_file(world, &documented("docs/durable-toml.md", "not_yet"), &[]);
    world.durable(&["start", "delivered"]).ok();
    world.has(1, "durable_queue WHERE queue_name = 'activity' AND token = 0 AND give_backs = 1 AND failures = 0");
}

/// Forty waits that doubled from 10 ms would take years.
fn max_backoff_caps_the_waits(world: &World) {
    let file = "activities.task = { run = '[ $DURABLE_ATTEMPT = 40 ]', attempts = 40, backoff = '10ms', max_backoff = '20ms' }";
    let _worker = with_file(world, file, &[]);
    assert_eq!(world.durable(&["start", "task", "--wait", "--timeout=90s"]).json(), "");
}

fn stderr_is_logged_with_its_run(world: &World) {
    let file = r#"
        activities.task.run = '''printf 'first \033[2J\n' >&2; until [ -e open-job ]; do sleep 0.02; done; printf last >&2'''
        activities.floods.run = "yes flood | head -c 20000000 >&2"
    "#;
    let worker = with_file(world, file, &[]);
    world.durable(&["start", "task", "--id=order-42"]).ok();
    worker.logs(r"stderr: first \u{1b}[2J");
    world.open("job");
    worker.logs("stderr: last");
    assert!(worker.log().lines().all(|line| line.contains("order-42")), "{}", worker.log());
    world.durable(&["start", "floods", "--wait"]).ok();
    assert!(worker.log().len() < 2 << 20);
}
