//! The commands for an operator with thousands of runs: finding them, seeing why, and acting on all at once.

use std::process::Stdio;

use durable_tests::{Finished, Kind, Mark, Process, World, binary, on, until};
use serde_json::{Value, json};

use crate::{HOUR_MS, call, hold};

on!(all: each_filter_finds_its_runs, pages_lose_and_repeat_nothing);
on!(sqlite:
    acting_on_many_needs_their_count, runs_that_refuse_are_named_and_the_rest_go_on,
    retrying_many_leaves_children_to_their_parents, a_run_whose_status_has_changed_since_it_was_counted_is_left,
    show_tells_the_story_and_follows_it, status_says_what_is_wrong, a_backup_under_load_is_whole_and_can_be_served,
    completions_work_in_bash, a_closed_pipe_ends_a_command_quietly, users_text_cannot_drive_the_terminal,
);
on!(mysql: four_thousand_failed_runs_are_mended_in_three_commands);
on!(postgres: backup_of_a_server_names_its_own_tool);

/// Leaves 4,000 runs that failed at a vendor, which is now back, and 3 that failed for a reason of their own.
pub fn after_an_outage(world: &World) -> Process {
    let worker = world.worker(&[]);
    let order = |number: u32| {
        let label = format!("order-{number}");
        format!(
            "{}\n",
            json!({"call": {"label": label, "does": if number < 4000 { "call_vendor" } else { "fatal" }, "attempts": 1}})
        )
    };
    world.write("orders", (0..4003).map(order).collect::<String>());
    world.durable(&["start", "script", "--batch=orders", "--id-from=/call/label"]).ok();
    reach(world, 4003, "failed");
    world.open("vendor");
    worker
}

/// Waits for as long as there is progress.
pub fn reach(world: &World, goal: i64, status: &str) {
    let (rows, mut last) = (format!("durable_runs WHERE status = '{status}'"), 0);
    while last < goal {
        last = durable_tests::eventually("more runs end", || Some(world.count(&rows)).filter(|&now| now > last));
    }
}

fn lines(world: &World, args: &[&str]) -> Vec<Value> {
    let listed = world.durable(&[&["list", "--json"], args].concat()).ok();
    listed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn ids(world: &World, args: &[&str]) -> String {
    lines(world, args).iter().map(|run| run["id"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn four_thousand_failed_runs_are_mended_in_three_commands(world: &World) {
    let _worker = after_an_outage(world);
    let status = world.durable(&["status"]).ok();
    assert!(status.starts_with("4003 runs have failed.\n"), "{status}");

    let groups = Finished::of(&mut world.shell(status.lines().nth(1).unwrap())).ok();
    let largest: Vec<_> = groups.lines().nth(1).unwrap().split("  ").filter(|cell| !cell.is_empty()).collect();
    assert_eq!((largest[0], largest[2], groups.lines().count()), ("4000", "job: status 503", 3), "{groups}");
    let by_error = lines(world, &["--group-by=error"]).remove(0);
    assert_eq!(by_error["value"], "error: the vendor answered * to *");
    assert_eq!(lines(world, &["--all", "--error-like", by_error["value"].as_str().unwrap()]).len(), 4000);

    let retried = Finished::of(&mut world.shell(&format!("echo 4000 | durable retry --cause '{}'", largest[2])));
    assert_eq!(retried.ok(), "4000 run(s) retried");
    reach(world, 4000, "completed");
    assert_eq!(ids(world, &["--status=failed"]), "order-4002 order-4001 order-4000");
    assert_eq!(world.marks("end", "").len(), 4000);
}

fn each_filter_finds_its_runs(world: &World) {
    let _worker = world.worker(&[]);
    let runs = [
        ("a_1", call("job")),
        ("a%2", json!({"receive": "a"})),
        ("A_3", json!({"all": [{"receive": "b"}, {"sleep": HOUR_MS}]})),
        ("held", json!({"call": {"label": "held", "holds": true, "deadline_ms": HOUR_MS}})),
        ("retrying", json!({"call": {"label": "x", "fails": 1, "backoff_ms": HOUR_MS}})),
        ("failed", json!("fail")),
        ("parent", json!({"child": {"id": "child", "runs": {"receive": "a"}}})),
    ];
    for (id, script) in runs {
        world.start(id, script);
    }
    world.has(8, "durable_runs WHERE resume_id = 0 AND (id <> 'a_1' OR status = 'completed')");
    world.has(1, "durable_queue WHERE failures = 1");
    world.durable(&["start", "sample.echo", "--id=later", "--delay=1h"]).ok();
    world.sql().run("UPDATE durable_runs SET created_at = created_at - 7200000 WHERE id = 'failed'");
    for (filter, expected) in [
        ("--status=completed,failed", "failed a_1"),
        ("--workflow=sample.echo", "later"),
        ("--id-prefix=a", "a%2 a_1"),
        ("--id-prefix=a_", "a_1"),
        ("--id-has=A_", "A_3 a_1"),
        ("--id-has=%", "a%2"),
        ("--id-has=TRY", "retrying"),
        ("--until=1h", "failed"),
        ("--until=2020-01-01", ""),
        ("--since=1h --status=failed", ""),
        ("--since=2020-01-01T10:00+01:00 --updated-since=1h --status=failed", "failed"),
        ("--error=VENDOR*down", "retrying"),
        ("--error=refused:", "failed"),
        ("--error=%", ""),
        ("--error-like=refused:", ""),
        ("--waiting-on=signal:b", "A_3"),
        ("--waiting-on=signal --id-prefix=a", "a%2"),
        ("--waiting-on=timer", "A_3"),
        ("--waiting-on=activity:job", "retrying held"),
        ("--waiting-on=activity:other", ""),
        ("--waiting-on=child:script", "parent"),
        ("--waiting-on=pass", "later"),
    ] {
        assert_eq!(ids(world, &filter.split(' ').collect::<Vec<_>>()), expected, "{filter}");
    }
    assert_eq!(lines(world, &["--group-by=status"])[0], json!({"runs": 7, "value": "running", "example": "later"}));
    for bad in ["--status=done", "--since=yesterday", "--since=1798000000", "--waiting-on=godot", "--workflow="] {
        world.durable(&["list", bad]).fails(2, "the filter");
    }
}

fn pages_lose_and_repeat_nothing(world: &World) {
    let _worker = world.worker(&[]);
    world.write("batch", (0..600).map(|n| format!("{n}\n")).collect::<String>());
    let mut all: Vec<_> = world
        .durable(&["start", "sample.echo", "--batch=batch", "--id-from="])
        .ok()
        .lines()
        .map(String::from)
        .collect();
    all.reverse();
    let mut seen: Vec<String> = Vec::new();
    while seen.len() < 600 {
        let after = seen.last().map(|last| format!("--after={last}"));
        seen.extend(
            ids(world, &[&["--limit=170"][..], Vec::from_iter(after.as_deref()).as_slice()].concat())
                .split(' ')
                .map(String::from),
        );
        world.durable(&["start", "sample.echo"]).ok();
    }
    assert_eq!(seen, all);
    assert_eq!(lines(world, &["--all"]).len(), 604);
    assert!(world.durable(&["list", "--limit=5"]).stderr.contains("add --after 599"));
}

fn acting_on_many_needs_their_count(world: &World) {
    let _worker = world.worker(&[]);
    for id in ["a1", "a2", "a3", "b1", "b2"] {
        world.start(id, json!({"receive": "a"}));
    }
    assert_eq!(world.durable(&["cancel"]).code, Some(2));
    assert_eq!(world.durable(&["cancel", "a1", "--status=running"]).code, Some(2));
    assert_eq!(world.durable(&["cancel", "--id-prefix=a", "--dry-run"]).ok(), "a1\na2\na3");
    for answer in ["true", "echo y", "echo 5"] {
        let asked = Finished::of(&mut world.shell(&format!("{answer} | durable cancel --id-prefix a")));
        assert!(asked.code == Some(2) && asked.stderr.contains("nothing was changed: type 3"), "{asked:?}");
    }
    assert_eq!(world.count("durable_events WHERE type = 'CancelRequested'"), 0);

    let began = Mark::now();
    assert_eq!(world.durable(&["cancel", "--id-prefix=a", "--yes", "--rate=4/s"]).ok(), "3 run(s) asked to cancel");
    assert!(Mark::now() - began >= 0.5);
    world.has(3, "durable_runs WHERE status = 'cancelled'");
    assert_eq!(world.durable(&["terminate", "--all", "--yes", "--reason=enough"]).ok(), "2 run(s) terminated");
    assert_eq!(world.show("b1")["error"]["message"], "enough");
    assert_eq!(world.durable(&["retry", "--all", "--from-start"]).ok(), "0 run(s) begun afresh");
    assert_eq!(world.durable(&["retry", "--status=terminated", "--from-start", "-y"]).ok(), "2 run(s) begun afresh");
}

fn runs_that_refuse_are_named_and_the_rest_go_on(world: &World) {
    let _worker = world.worker(&[]);
    let down = json!({"call": {"label": "job", "does": "fail_until_open", "attempts": 1}});
    world.start("undone", json!({"saga": [[down, {"label": "undo"}]]}));
    world.start("plain", down);
    world.has(2, "durable_runs WHERE status = 'failed'");
    world.open("job");
    let retried = world.durable(&["retry", "--all", "--yes"]);
    assert_eq!((retried.code, &*retried.stdout), (Some(1), "1 run(s) retried\n"));
    assert!(retried.stderr.starts_with(r#"run "undone" has acted on its failure"#), "{retried:?}");
    assert_eq!(world.result("plain"), "job");
}

fn retrying_many_leaves_children_to_their_parents(world: &World) {
    let _worker = world.worker(&[]);
    let child = |label| json!({"child": {"runs": {"call": {"label": label, "does": "call_vendor", "attempts": 1}}}});
    world.start("parent", json!({"all": [child("a"), child("b")]}));
    world.has(0, "durable_runs WHERE status = 'running'");
    world.open("vendor");
    assert_eq!(world.durable(&["retry", "--all", "--now", "--yes"]).ok(), "0 run(s) retried");
    assert_eq!(world.durable(&["retry", "--all", "--yes"]).ok(), "1 run(s) retried");
    assert_eq!(world.result("parent"), json!(["a", "b"]));
    world.has(0, "durable_queue");
    assert_eq!(world.marks("end", "").len(), 2);
}

fn a_run_whose_status_has_changed_since_it_was_counted_is_left(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [{"call": {"label": "job", "does": "fail_until_open", "attempts": 1, "stalls": true}}, {"receive": "a"}]}));
    world.reaches("run", "stalled");
    let mut asking = world.spawn(
        &mut world
            .shell("(until [ -e open-answer ]; do sleep 0.02; done; echo 1) | durable terminate --status stalled"),
    );
    asking.logs("This will terminate 1 run(s)");
    world.open("job");
    world.durable(&["retry", "run"]).ok();
    world.open("answer");
    assert_eq!((asking.wait(), &world.show("run")["status"]), (Some(1), &json!("running")));
    asking.logs("was stalled when it was chosen, and is now running");
}

fn show_tells_the_story_and_follows_it(world: &World) {
    let _worker = world.worker(&[]);
    world.start(
        "run",
        json!({"seq": [{"receive": "a"}, {"call": {"label": "job", "fails": 1, "backoff_ms": HOUR_MS}}]}),
    );
    world.catches_up("run");
    let follow = |args: &[&str]| world.spawn(world.command(binary("durable"), &["show", "run", "--follow"]).args(args));
    let (mut words, mut events) = (follow(&[]), follow(&["--json"]));
    words.logs("waiting on  the signal a");
    world.durable(&["signal", "run", "a", "[1,\n2]"]).ok();
    words.logs("step 1: attempt 1 of job failed: error: the vendor is down");
    let shown = world.durable(&["show", "run"]).ok();
    assert!(
        shown.contains("step 1: attempt 2 of job, due at") && shown.contains("last error  error: the vendor is down")
    );
    world.durable(&["retry", "run", "--now"]).ok();
    assert_eq!([words.wait(), events.wait()], [Some(0); 2]);
    assert!(words.log().contains("got the signal a: [1,\\n2]") && words.log().contains(r#"at attempt 2: "job""#));
    let events: Vec<Value> = events.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(json!(events), world.show("run")["events"]);
}

fn status_says_what_is_wrong(world: &World) {
    let says = |text: &str| until(text, || world.durable(&["status"]).ok().contains(text));
    world.setup();
    says("No worker is running");
    let _journal = world.worker(&["--role=journal"]);
    says("No activity worker is running");
    let _activity = world.worker(&["--role=activity", "--concurrency=1"]);
    says("All is well");
    world.start("stalled", json!({"call": {"label": "x", "fails": 1, "attempts": 1, "stalls": true}}));
    says("1 run is stalled");
    world.start("new", json!({"call": {"label": "x", "activity": "new_job"}}));
    says("1 message waits for a worker that serves the activity new_job");
    world.start("busy", json!({"all": [hold("a"), hold("b")]}));
    world.has(1, "durable_queue WHERE name = 'job' AND token <> 0");
    world.sql().run("UPDATE durable_queue SET due_at = due_at - 7200000 WHERE token = 0");
    says("The activity job is 2h behind");
    let findings = world.durable(&["status", "--json"]).json()["findings"].clone();
    assert_eq!(
        json!([0, 1, 2, 3].map(|index| &findings[index]["code"])),
        json!(["unserved", "stalled", "behind", null])
    );
}

fn a_backup_under_load_is_whole_and_can_be_served(world: &World) {
    let _supervisor = world.supervisor(&[]);
    world.start("held", hold("job"));
    world.mark("start", "job", 1);
    world.write("batch", "{\"steps\": 3}\n".repeat(300));
    world.durable(&["start", "sample.chain", "--batch=batch"]).ok();
    let copy = World::new(Kind::Sqlite);
    world.durable(&["backup", &copy.url]).ok();
    world.durable(&["backup", &copy.url]).fails(1, "exists already");
    world.durable(&["backup", "nowhere/copy.db"]).fails(78, "cannot write nowhere/copy.db");
    assert_eq!(std::fs::read_dir(copy.folder()).unwrap().count(), 1);

    assert_eq!(copy.sql().run("PRAGMA integrity_check; PRAGMA journal_mode"), ["ok", "wal"]);
    copy.durable(&["verify"]).ok();
    copy.open("job");
    let _worker = copy.worker(&[]);
    copy.all_complete(301);
    assert_eq!(copy.mark("start", "job", 1).key, world.mark("start", "job", 1).key);
}

fn backup_of_a_server_names_its_own_tool(world: &World) {
    world.setup();
    world.durable(&["backup", "copy.db"]).fails(78, "use pg_dump");
    assert_eq!(std::fs::read_dir(world.folder()).unwrap().count(), 0);
}

fn completions_work_in_bash(world: &World) {
    let script = "source <(durable completions bash); COMP_WORDS=(durable retry --dry); COMP_CWORD=2; _durable durable --dry retry; echo $COMPREPLY";
    assert_eq!(Finished::of(&mut world.shell(script)).ok(), "--dry-run");
    for shell in ["zsh", "fish"] {
        assert!(world.durable(&["completions", shell]).ok().contains("older-than"));
    }
}

fn a_closed_pipe_ends_a_command_quietly(world: &World) {
    world.setup();
    world.start("run", call("job"));
    for args in [
        &["list"][..],
        &["show", "run", "--follow"],
        &["status"],
        &["completions", "bash"],
        &["cancel", "--all", "--dry-run"],
    ] {
        let closed = Stdio::from(std::io::pipe().unwrap().1);
        let ended = Finished::of(world.command(binary("durable"), args).stdout(closed));
        assert_eq!((ended.code, &*ended.stderr), (Some(0), ""), "{args:?}");
    }
}

fn users_text_cannot_drive_the_terminal(world: &World) {
    let (text, id) = ("\u{1b}]0;title\u{7}\u{9b}2J\u{202e}", "run\u{202e}");
    let _worker = world.worker(&[]);
    world.start(id, call(text));
    world.start("failed", json!({"call": {"label": text, "does": "call_vendor", "attempts": 1}}));
    world.has(0, "durable_runs WHERE status = 'running'");
    let commands = format!(
        "durable list; durable list --json; durable list --group-by error; durable show failed; \
         durable show {id} --json; durable result {id}; durable result failed || true"
    );
    world.write("commands", commands);
    let shown = Finished::of(&mut world.shell("script -qec 'sh commands' /dev/null")).ok();
    // The progress bar clears its own line.
    let shown = shown.replace("\u{1b}[2K", "");
    assert!(
        shown.matches("0;title").count() >= 7 && !shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']),
        "{shown:?}"
    );
    assert_eq!(world.result(id), text);
}
