//! What a release has offered to other languages works in every later one: each SDK's API, and the frames.

use std::fs;

use durable_tests::{Finished, Kind, Language, World, binary, in_each_language, repository};
use serde_json::json;

in_each_language!(sqlite: this_release_keeps_each_earlier_api);

/// Each SDK's `tests/api` prints a line for each thing that a program can rely on. A release may only add lines.
fn this_release_keeps_each_earlier_api(world: &World, language: Language) {
    let mut list = world.shell(&language.command("api").0);
    let api = Finished::of(list.current_dir(language.sdk().join("tests"))).ok();
    let (released, name) = (repository().join("tests/released"), format!("{}.api", language.name()));
    if let Some(version) = std::env::var_os("DURABLE_TEST_RELEASE") {
        let file = released.join(version).join(&name);
        assert!(!file.exists(), "that version is released already");
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, format!("{api}\n")).unwrap();
    }
    let versions = fs::read_dir(released).unwrap().map(|version| version.unwrap().path().join(&name));
    let pinned = String::from_iter(versions.filter_map(|file| fs::read_to_string(file).ok()));
    let lost = Vec::from_iter(pinned.lines().filter(|line| !api.lines().any(|it| it == *line)));
    assert!(pinned.lines().count() > 100 && lost.is_empty(), "{lost:#?}");
}

#[test]
#[ignore = "installs the language's tools: use tests/run"]
fn an_interpreter_in_python_that_speaks_the_first_frames_is_served() {
    let (world, python) = (&World::new(Kind::Sqlite), Language::Python.tools().join("python"));
    let app = format!("{} {}", python.display(), repository().join("tests/released/2/interpreter.py").display());
    let worker = world.serving(&mut world.command(binary("durable"), &["worker", "--app", &app]));
    for name in ["everything", "again", "bug", "foreign", "stuck"] {
        world.durable(&["start", name, "1", "--id", name]).ok();
    }
    world.durable(&["signal", "everything", "go", "5"]).ok();
    assert_eq!(world.durable(&["update", "everything", "double", "4"]).json(), 8);
    assert_eq!([world.result("everything"), world.result("again")], [json!("all is well"), json!(3)]);
    assert_eq!(world.durable(&["query", "everything", "echo", "6"]).json(), 6);
    let shown = world.show("everything");
    assert_eq!((&shown["labels"], &shown["progress"]), (&json!({"shop": "7"}), &json!(2)));
    assert_eq!(world.count("durable_once") + world.count("durable_schedules") + world.count("durable_limits"), 3);
    assert_eq!(world.reaches("bug", "failed")["error"]["kind"], "panic");
    assert_eq!(world.reaches("foreign", "stalled")["error"]["kind"], "not_durable");

    worker.logs("it is stuck");
    world.durable(&["cancel", "stuck"]).ok();
    world.reaches("stuck", "cancelled");
    worker.logs("it was told to stop");
}
