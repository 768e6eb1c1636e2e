//! Under `--check-before-restart`, code that was refused never runs, and only a run that would newly stall refuses it.

use std::{fs, os::unix::fs::PermissionsExt};

use durable_tests::{Api, Finished, Language, Process, World, eventually, family_of, kill, until};
use nix::sys::signal::Signal;

use crate::findings;

macro_rules! with_python {
    ($($test:ident),+ $(,)?) => { $(mod $test {
        #[test]
        #[ignore = "installs the language's tools: use tests/run"]
        fn sqlite() {
            super::$test(&durable_tests::World::new(durable_tests::Kind::Sqlite));
        }
    })+ };
}

with_python!(
    replacements_stay_in_the_accepted_folder,
    replacements_keep_the_accepted_paths_of_an_app,
    replacements_keep_the_accepted_config,
    replacements_and_the_dashboard_run_the_accepted_program,
    fleet_grows_on_the_accepted_release,
    refused_edit_in_place_does_not_start_and_status_says_why,
    refused_change_to_a_library_does_not_start,
    edit_with_no_sighup_is_checked_before_it_runs,
    run_that_the_first_code_cannot_replay_refuses_no_edit,
    run_that_another_host_began_refuses_no_release,
);

const REFUSED: &str = "would stall run order-1";
const COMPLETE: &str = "restart is complete";

const SHOP: &str = r#"
import asyncio, os
from durable_worker import App, Attempt, Context, Signal

app = App()

@app.activity
async def tell(attempt: Attempt, seconds: int) -> str:
    await asyncio.sleep(seconds)
    return "VERSION"

@app.workflow
async def version(cx: Context, seconds: int) -> str:
    return "VERSION " + await cx.call(tell, seconds)

@app.workflow
async def order(cx: Context) -> None:
    if REORDERS:
        await cx.sleep(0.001)
    await cx.call(tell, 0)
    await cx.receive(Signal("packed", None))

app.main()
"#;

/// Writes the app into a folder. The version `bad` disagrees with the others on the steps of an order.
fn write_shop(world: &World, folder: &str, version: &str) {
    write_shop_where(world, folder, version, if version == "bad" { "True" } else { "False" });
}

fn write_shop_where(world: &World, folder: &str, version: &str, reorders: &str) {
    let source = SHOP.replace("VERSION", version);
    fs::create_dir_all(world.folder().join(folder)).unwrap();
    fs::rename(world.write("next", source.replace("REORDERS", reorders)), world.folder().join(folder).join("shop.py"))
        .unwrap();
}

fn write_releases(world: &World) {
    for version in ["old", "bad", "fix"] {
        write_shop(world, version, version);
    }
    link(world, "old");
}

fn link(world: &World, release: &str) {
    Finished::of(&mut world.shell(&format!("ln -sfn {release} current"))).ok();
}

fn python() -> String {
    Language::Python.tools().join("python").display().to_string()
}

fn supervise(world: &World, folder: &str, args: &str) -> Process {
    let script = format!("cd {folder}; exec durable-supervisor --check-before-restart {args}");
    let supervisor = world.spawn(world.shell(&script).env("DURABLE_ACTIVITY", "1").env("PYTHON", python()));
    supervisor.logs("serving");
    supervisor
}

fn supervise_in(world: &World, folder: &str) -> Process {
    supervise(world, folder, r#"--app "$PYTHON shop.py""#)
}

fn begin_order(world: &World) {
    world.durable(&["start", "order", "--id=order-1"]).ok();
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%packed%'");
}

/// Sends SIGHUP, and checks how that deploy ends.
#[track_caller]
fn deploy(supervisor: &Process, outcome: &str) {
    let before = supervisor.log().len();
    supervisor.signal(Signal::SIGHUP);
    let has_ended = |log: &String| log.contains(COMPLETE) || log.contains("was refused");
    let log = eventually("the deploy ends", || Some(supervisor.log()[before..].to_owned()).filter(has_ended));
    assert!(log.contains(outcome), "{log}");
}

/// The versions of the code that a new run's workflow and activity get.
fn version(world: &World) -> String {
    world.durable(&["start", "version", "0", "--wait", "--timeout=60s"]).json().as_str().unwrap().into()
}

fn kill_children(supervisor: &Process) {
    supervisor.children().into_iter().for_each(kill);
}

fn kill_interpreters(supervisor: &Process) {
    let is_interpreter = |pid: &i32| {
        fs::read_to_string(format!("/proc/{pid}/environ")).is_ok_and(|it| it.contains("DURABLE_INTERPRETER"))
    };
    let interpreters: Vec<_> = supervisor.children().into_iter().flat_map(family_of).filter(is_interpreter).collect();
    assert!(!interpreters.is_empty());
    interpreters.into_iter().for_each(kill);
}

fn held(world: &World, workers: i64) {
    world.has(workers, "durable_workers WHERE role = 'held'");
}

fn runs_only(world: &World, version_wanted: &str) {
    until("only the new workers are left", || world.count("durable_workers") == 2);
    assert_eq!(version(world), format!("{version_wanted} {version_wanted}"));
}

fn refused_release_never_runs(world: &World, supervisor: &Process) {
    begin_order(world);
    link(world, "bad");
    deploy(supervisor, REFUSED);
    kill_interpreters(supervisor);
    assert_eq!(version(world), "old old");
    kill_children(supervisor);
    assert_eq!(version(world), "old old");

    link(world, "old");
    deploy(supervisor, COMPLETE);
    link(world, "fix");
    deploy(supervisor, COMPLETE);
    runs_only(world, "fix");

    // A link that moves with no SIGHUP has not been checked either.
    link(world, "bad");
    kill_children(supervisor);
    assert_eq!(version(world), "fix fix");
}

fn replacements_stay_in_the_accepted_folder(world: &World) {
    write_releases(world);
    // A file that only the refused release has must not be missed after the rollback.
    world.write("bad/durable.toml", "activities.task.run = 'true'");
    refused_release_never_runs(world, &supervise_in(world, "current"));
}

fn replacements_keep_the_accepted_paths_of_an_app(world: &World) {
    write_releases(world);
    refused_release_never_runs(world, &supervise(world, ".", r#"--app "$PYTHON $PWD/current/shop.py""#));
}

fn replacements_keep_the_accepted_config(world: &World) {
    write_releases(world);
    for release in ["old", "bad", "fix"] {
        world.write(&format!("{release}/durable.toml"), format!("apps.shop.run = '{} shop.py'", python()));
    }
    refused_release_never_runs(world, &supervise(world, ".", "--config current/durable.toml"));
}

fn replacements_and_the_dashboard_run_the_accepted_program(world: &World) {
    write_releases(world);
    for release in ["old", "bad"] {
        let script = format!(
            "#!/bin/sh\necho {release} $1 >> ran\nDURABLE_APP=\"$PYTHON {release}/shop.py\" exec durable \"$@\""
        );
        fs::set_permissions(world.write(&format!("{release}/run"), script), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let supervisor = supervise(world, ".", "--ui=0 -- current/run");
    begin_order(world);
    link(world, "bad");
    deploy(&supervisor, REFUSED);
    let ran = world.write("ran", "");
    kill_children(&supervisor);
    assert_eq!((&*version(world), Api::of(&supervisor).get("/").status), ("old old", 200));
    let ran = fs::read_to_string(ran).unwrap();
    assert!(ran.contains("old ui") && !ran.contains("bad"), "{ran}");
}

fn fleet_grows_on_the_accepted_release(world: &World) {
    write_releases(world);
    let supervisor = supervise(world, "current", r#"--activity=1..2 --concurrency=1 --app "$PYTHON shop.py""#);
    begin_order(world);
    link(world, "bad");
    deploy(&supervisor, REFUSED);
    world.durable(&["start", "version", "600"]).ok();
    world.has(1, "durable_queue WHERE name = 'tell' AND session_id > 0");
    assert_eq!(version(world), "old old");
}

fn refused_edit_in_place_does_not_start_and_status_says_why(world: &World) {
    write_shop(world, ".", "old");
    let supervisor = supervise_in(world, ".");
    begin_order(world);
    write_shop(world, ".", "bad");
    deploy(&supervisor, REFUSED);
    // Each worker then has no interpreter that it may start, and ends.
    kill_interpreters(&supervisor);
    world.durable(&["start", "version", "0", "--id=waits"]).ok();
    held(world, 2);
    supervisor.logs("has not passed the check: put the old files back");
    until("status says why", || {
        findings(world, "bad_deploy").iter().any(|it| it.contains("edited in place") && it.contains(REFUSED))
    });
    assert_eq!(world.journal("waits"), "ExecutionStarted");

    write_shop(world, ".", "old");
    assert_eq!(world.result("waits"), "old old");
    write_shop(world, ".", "bad");
    kill_children(&supervisor);
    until("they are held again", || supervisor.log().matches("is held back").count() == 4);
    write_shop(world, ".", "fix");
    deploy(&supervisor, COMPLETE);
    runs_only(world, "fix");
    assert_eq!(findings(world, "bad_deploy"), [""; 0]);
}

fn refused_change_to_a_library_does_not_start(world: &World) {
    // Like a library, this file is in no checksum.
    write_shop_where(world, ".", "old", "os.path.exists('library')");
    let supervisor = supervise_in(world, ".");
    begin_order(world);
    until("the first survey is over", || supervisor.children().len() == 2);
    let library = world.write("library", "");
    deploy(&supervisor, REFUSED);
    until("the workers have heard", || !findings(world, "bad_deploy").is_empty());
    kill_interpreters(&supervisor);
    held(world, 2);
    fs::remove_file(library).unwrap();
    deploy(&supervisor, COMPLETE);
    world.durable(&["signal", "order-1", "packed"]).ok();
    world.reaches("order-1", "completed");
}

fn edit_with_no_sighup_is_checked_before_it_runs(world: &World) {
    write_shop(world, ".", "old");
    let supervisor = supervise_in(world, ".");
    begin_order(world);
    write_shop(world, ".", "bad");
    kill_children(&supervisor);
    world.durable(&["start", "version", "0", "--id=waits"]).ok();
    until("the edit is judged, or runs", || supervisor.log().contains(REFUSED) || world.journal("waits").contains(' '));
    assert_eq!(world.journal("waits"), "ExecutionStarted");
    write_shop(world, ".", "fix");
    assert_eq!(world.result("waits"), "fix fix");
}

/// Leaves an order that only the version `bad` can replay. It has not stalled, since nothing wakes it.
fn begin_order_elsewhere(world: &World) {
    write_shop(world, "bad", "bad");
    let app = format!("{} bad/shop.py", python());
    let mut worker = world.serving(&mut world.command(durable_tests::binary("durable"), &["worker", "--app", &app]));
    begin_order(world);
    worker.stop();
}

fn run_that_the_first_code_cannot_replay_refuses_no_edit(world: &World) {
    begin_order_elsewhere(world);
    write_shop(world, ".", "old");
    let supervisor = supervise_in(world, ".");
    until("the first survey is over", || supervisor.children().len() == 2);
    for version in ["fix", "another"] {
        write_shop(world, ".", version);
        deploy(&supervisor, COMPLETE);
    }
}

fn run_that_another_host_began_refuses_no_release(world: &World) {
    write_releases(world);
    let supervisor = supervise(world, "current", r#"--journal=0 --strict-roles --app "$PYTHON shop.py""#);
    until("the first survey is over", || supervisor.children().len() == 1);
    begin_order_elsewhere(world);
    link(world, "fix");
    deploy(&supervisor, COMPLETE);
}
