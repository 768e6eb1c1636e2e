//! Changing an app's code under a fleet, and under `durable dev`.

use durable_tests::{Finished, Language, Process, World, binary, in_each_language, is_alive, kill, until};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::apps::{act, mark, marks};

in_each_language!(sqlite:
    a_change_is_caught_by_replay_stalls_runs_and_is_healed_by_a_rollback,
    an_app_that_cannot_start_says_so_once_and_leaves_the_old_one_serving,
    dev_follows_the_source_and_catches_chance,
    a_workers_memory_includes_its_interpreters,
);

/// The second has a step that the first lacks, and the third cannot start.
pub fn deploy(world: &World, language: Language, edition: u32) {
    let file = language.command("conformance").1;
    language.lend(world);
    let first = std::fs::read_to_string(language.sdk().join("tests").join(&file)).unwrap();
    world.write("next", first.replace("EDITION = 1", &format!("EDITION = {edition}")));
    std::fs::rename(world.folder().join("next"), world.folder().join(file)).unwrap();
}

fn supervisor(world: &World, language: Language, args: &[&str]) -> Process {
    let app = language.install(world, "conformance");
    let supervisor =
        world.spawn(world.command(binary("durable-supervisor"), &["--activity=1", "--app", &app]).args(args));
    supervisor.logs("serving");
    supervisor
}

fn roll(supervisor: &Process, nth: usize) {
    let old = supervisor.children();
    supervisor.signal(Signal::SIGHUP);
    until("the restart is complete", || supervisor.log().matches("restart is complete").count() == nth);
    until("the old children are gone", || !old.iter().any(|&pid| is_alive(pid)));
}

fn a_change_is_caught_by_replay_stalls_runs_and_is_healed_by_a_rollback(world: &World, language: Language) {
    let (supervisor, app) = (supervisor(world, language, &[]), language.command("conformance").0);
    world.start("run", json!({"seq": [{"edition": null}, {"sleep": 1}, {"receive": null}]}));
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%a%'");
    assert!(world.durable(&["replay", "--app", &app]).ok().starts_with("1 run(s) replay"));
    assert!(world.durable(&["check", "--app", &app]).ok().contains("1 app(s) start"));

    deploy(world, language, 2);
    let replayed = world.durable(&["replay", "--app", &app]);
    replayed.fails(1, "1 run(s) would stall");
    assert!(replayed.stdout.contains(r#"step 1 is a timer in the journal, but the code asks for the activity "echo""#));
    roll(&supervisor, 1);
    world.durable(&["signal", "run", "a", "7"]).ok();
    assert_eq!(world.reaches("run", "stalled")["error"]["kind"], "diverged");

    deploy(world, language, 1);
    roll(&supervisor, 2);
    assert_eq!(world.reaches("run", "completed")["result"], json!([null, null, 7]));
}

fn an_app_that_cannot_start_says_so_once_and_leaves_the_old_one_serving(world: &World, language: Language) {
    let (mut supervisor, app) = (supervisor(world, language, &["--concurrency=1"]), language.command("conformance").0);
    let old = world.whole(&supervisor);
    deploy(world, language, 3);
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs("the old ones go on serving");
    assert_eq!(supervisor.log().matches("this edition is broken").count(), 1);
    world.start("run", json!({"seq": [act("a", ""), {"edition": null}, {"echo": 2}]}));
    assert_eq!((world.result("run"), supervisor.children()), (json!(["a", null, 2]), old));

    // No worker runs two editions at once.
    deploy(world, language, 2);
    kill(mark(world, "start", "a", 1));
    supervisor.logs("has changed since this worker started; this worker will end");
    world.start("later", act("b", ""));
    assert_eq!(world.result("later"), "b");
    supervisor.stop();

    deploy(world, language, 3);
    Finished::of(&mut world.command(binary("durable-supervisor"), &["--app", &app]))
        .fails(78, "this edition is broken");
}

fn dev_follows_the_source_and_catches_chance(world: &World, language: Language) {
    world.durable(&["dev"]).fails(2, "there is no app");
    deploy(world, language, 3);
    let mut dev = world
        .spawn(&mut world.command(binary("durable"), &["dev", "--ui=0", "--app", &language.command("conformance").0]));
    dev.logs("waiting for a source file to change");
    deploy(world, language, 1);
    dev.logs("serving");
    world.start("first", json!({"edition": null}));
    assert_eq!(world.result("first"), json!(null));
    let old = dev.children();
    deploy(world, language, 2);
    until("the old children are gone", || !old.iter().any(|&pid| is_alive(pid)));
    world.start("second", json!({"edition": null}));
    world.start("dice", json!({"dice": null}));
    assert_eq!(
        (world.result("second"), &world.reaches("dice", "stalled")["error"]["kind"]),
        (json!(2), &json!("not_durable"))
    );
    dev.stop();
}

fn a_workers_memory_includes_its_interpreters(world: &World, language: Language) {
    let supervisor = supervisor(world, language, &["--max-memory=250MB"]);
    world.start("run", act("a", "grow"));
    assert_eq!(world.result("run"), "a");
    supervisor.logs("replaced a child that passed --max-memory");
    until("its interpreter has stopped", || marks(world, "hook", "stop").contains(&mark(world, "start", "a", 1)));
}
