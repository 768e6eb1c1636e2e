//! In the worker, a module uses only those that `lib.rs` lists above it, and no folders use each other in a circle.

use std::{collections::BTreeMap, fs, path::Path};

use durable_tests::repository;

/// The code of a module and of all below it, without comments, and without tests, which may use anything.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let is_code = path.is_file() && path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs");
    let text = if is_code { fs::read_to_string(path).unwrap() } else { String::new() };
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The word after `module` in each path that goes through it.
fn used<'c>(code: &'c str, module: &str) -> Vec<&'c str> {
    let mut words = Vec::new();
    for path in code.split(&format!("{module}::")).skip(1) {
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
    assert_eq!(used("use crate::{a::{B, c}, d}; crate::e::f()", "crate"), ["a", "d", "e"]);
    assert!(layers.contains(&"store"));
    for (height, layer) in layers.iter().enumerate() {
        let (folder, allowed) = (source.join(layer), &layers[..=height]);
        let code = code(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
        // The kit's own tests are files of their own, and use the API as a program would.
        let upward = |word: &&str| !allowed.contains(word) && (*layer != "testing" || layers.contains(word));
        assert_eq!(used(&code, "crate").into_iter().find(upward), None, "in {layer}");
    }
}

/// The methods that some code adds to `Store`. They can be called with no import.
fn methods(code: &str) -> Vec<&str> {
    let blocks = code.split("impl Store {").skip(1).filter_map(|rest| rest.split("\n}").next());
    let public = blocks.flat_map(str::lines).filter(|line| line.starts_with("    pub"));
    public.filter_map(|line| line.split_once(" fn ")?.1.split(['(', '<']).next()).collect()
}

/// What is left of the folders in `parent`, once each that uses none of the others has been taken away.
fn circle(parent: &Path) -> Vec<String> {
    let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    let folders = fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut left: BTreeMap<_, _> = folders.map(|path| (name(&path), code(&path))).collect();
    let root = code(&parent.join("mod.rs"));
    // A name that the parent passes on counts as the folder's that it comes from.
    let uses = |user: &str, code: &str, other: &str, its_code: &str| {
        let own_root = self::code(&parent.join(user).join("mod.rs"));
        let words = [used(code, &name(parent)), used(code, "super::super"), used(&own_root, "super")].concat();
        let calls = |method| ["self", "store"].iter().any(|it| code.contains(&format!("{it}.{method}(")));
        words.iter().any(|word| *word == other || used(&root, other).contains(word))
            || methods(its_code).into_iter().any(|method| calls(method) && !code.contains(&format!("fn {method}(")))
    };
    loop {
        let is_lowest = |user: &&String| {
            !left.iter().any(|(other, its_code)| other != *user && uses(user, &left[*user], other, its_code))
        };
        let Some(lowest) = left.keys().find(is_lowest).cloned() else { return left.into_keys().collect() };
        left.remove(&lowest);
    }
}

#[test]
fn no_folders_use_each_other_in_a_circle() {
    let mut folders = vec![repository().join("worker/src")];
    while let Some(folder) = folders.pop() {
        assert_eq!(circle(&folder), [""; 0], "in {}", folder.display());
        folders.extend(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    }
}

#[test]
fn a_circle_is_seen_however_it_is_closed() {
    for (back, found) in [("", 0), ("use crate::store::a;", 2), ("use super::A;", 2), ("self.of_a();", 2)] {
        let temporary = tempfile::tempdir().unwrap();
        let store = temporary.path().join("store");
        for (folder, code) in
            [("a", "use super::b;\nimpl Store {\n    pub fn of_a() {}\n}"), ("b", back), ("", "use a::A;")]
        {
            fs::create_dir_all(store.join(folder)).unwrap();
            fs::write(store.join(folder).join("mod.rs"), code).unwrap();
        }
        assert_eq!(circle(&store).len(), found, "{back}");
    }
}

#[test]
fn the_architecture_names_functions_that_exist() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let pieces: Vec<_> = page.split('`').collect();
    let named: Vec<_> = pieces.windows(3).filter(|it| it[1].trim() == "in" && it[2].ends_with(".rs")).collect();
    assert!(named.len() > 30);
    for it in named {
        let (function, file) = (it[0], repository().join("worker/src").join(it[2]));
        assert!(code(&file).contains(&format!("fn {function}(")), "{} has no {function}", it[2]);
    }
}
