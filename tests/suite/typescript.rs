//! The TypeScript SDK's own tests, which Node's runner runs.

use std::process::Command;

use durable_tests::{Finished, Language::Typescript, binary};

#[test]
#[ignore = "needs servers: use tests/run"]
fn the_sdks_own_tests_pass() {
    Typescript.passes("tests", "node", &["--test"]);
}

#[test]
#[ignore = "installs the languages' tools: use tests/run"]
fn the_example_calls_python_and_php() {
    Typescript.passes("examples/quotes", "node", &["--test"]);
}

#[test]
#[ignore = "needs Chromium, and installs the languages' tools: use tests/run"]
fn the_chat_example_resumes_in_chromium() {
    Typescript.passes("examples/chat", "node", &["--test"]);
}

/// The other tests have the newest Node. The machine's own is the oldest that the SDK supports.
#[test]
#[ignore = "installs the languages' tools: use tests/run"]
fn the_sdk_works_on_the_machines_own_node() {
    Typescript.tools();
    let path = format!("{}:{}", binary("").display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("node");
    command.args(["--test", "kit.test.mjs", "replay.test.mjs", "attempts.test.mjs", "logs.test.mjs"]);
    let Finished { code, stdout, stderr } =
        Finished::of(command.current_dir(Typescript.sdk().join("tests")).env("PATH", path));
    assert_eq!(code, Some(0), "{stdout}{stderr}");
}
