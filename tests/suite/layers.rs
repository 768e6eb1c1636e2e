//! The compiler keeps each crate to those that its manifest names. These tests keep the manifests and the map true.

use std::{fs, process::Command};

use durable_tests::{Finished, repository};

/// The crates that a package is built from, each with its features, as in `tokio feature "rt"`.
fn dependencies(package: &str, options: &[&str]) -> Vec<String> {
    let mut tree = Command::new(env!("CARGO"));
    tree.current_dir(repository()).args(["tree", "--frozen", "--prefix=none", "--package", package]).args(options);
    Finished::of(&mut tree).ok().lines().map(String::from).collect()
}

#[test]
fn no_crate_depends_on_what_its_layer_may_not_use() {
    let (all, direct) = (&["--edges=normal,features"][..], &["--edges=normal", "--depth=1"][..]);
    let layers = [
        ("durable-core", all, "tokio feature \"sync\"", &["sqlx ", "tokio feature \"rt\""][..]),
        ("durable-engine", all, "durable-store ", &["clap ", "axum "]),
        ("durable-hosts", all, "durable-core ", &["durable-store "]),
        ("durable-console", direct, "durable-operator ", &["durable-store ", "sqlx "]),
        ("durable-worker", all, "durable-console ", &["axum ", "hyper ", "maud "]),
    ];
    for (package, options, expected, forbidden) in layers {
        let found = dependencies(package, options);
        let has = |name: &str| found.iter().any(|line| line.starts_with(name));
        assert!(has(expected), "{package} lacks {expected}");
        assert_eq!(forbidden.iter().find(|name| has(name)), None, "in {package}");
    }
}

#[test]
fn the_architecture_names_functions_that_exist() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let pieces: Vec<_> = page.split('`').collect();
    let named: Vec<_> = pieces.windows(3).filter(|it| it[1].trim() == "in" && it[2].ends_with(".rs")).collect();
    assert!(named.len() > 30);
    for it in named {
        let (function, (package, path)) = (it[0], it[2].split_once('/').unwrap());
        let code = fs::read_to_string(repository().join(format!("worker/{package}/src/{path}"))).unwrap_or_default();
        let is_defined = ['(', '<'].iter().any(|next| code.contains(&format!("fn {function}{next}")));
        assert!(is_defined, "{} has no {function}", it[2]);
    }
}
