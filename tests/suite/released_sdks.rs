//! What a release has offered to other languages works in every later one: each SDK's API.

use std::fs;

use durable_tests::{Finished, Language, World, in_each_language, repository};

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
