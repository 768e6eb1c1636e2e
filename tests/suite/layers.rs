//! In the worker, a module uses only those that `lib.rs` lists above it.

use std::{fs, path::Path};

use durable_tests::repository;

/// The code of a module and of all below it, without comments, and without tests, which may use anything.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let is_code = path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs");
    let text = if is_code { fs::read_to_string(path).unwrap() } else { String::new() };
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first word of each path that begins at `crate`.
fn used(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, character) in path.char_indices().filter(|_| path.starts_with('{')) {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(at + 1),
                _ => {}
            }
        }
        let word = |at: usize| path[at..].trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next();
        words.extend(starts.into_iter().filter_map(word).filter(|word| !word.is_empty()));
    }
    words
}

#[test]
fn no_module_reaches_upward() {
    let source = repository().join("worker/src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<_> = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert_eq!(used("use crate::{a::{B, c}, d}; crate::e::f()"), ["a", "d", "e"]);
    assert!(layers.contains(&"store"));
    for (height, layer) in layers.iter().enumerate() {
        let (folder, allowed) = (source.join(layer), &layers[..=height]);
        let code = code(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
        // The kit's own tests are files of their own, and use the API as a program would.
        let upward = |word: &&str| !allowed.contains(word) && (*layer != "testing" || layers.contains(word));
        assert_eq!(used(&code).into_iter().find(upward), None, "in {layer}");
    }
}
