//! The Python SDK's own tests and its examples, which pytest runs.

use std::process::Command;

use durable_tests::{Finished, Language, binary};

fn pytest(folder: &str) {
    let tools = Language::Python.tools();
    let path = format!("{}:{}:{}", tools.display(), binary("").display(), std::env::var("PATH").unwrap());
    let mut pytest = Command::new(tools.join("pytest"));
    pytest.args(["--quiet", "-p", "no:cacheprovider", "."]).current_dir(Language::Python.sdk().join(folder));
    let Finished { code, stdout, stderr } = Finished::of(pytest.env("PATH", path));
    assert_eq!(code, Some(0), "{stdout}{stderr}");
}

#[test]
#[ignore = "needs servers: use tests/run"]
fn the_sdks_own_tests_pass() {
    pytest("tests");
}

#[test]
#[ignore = "needs Chromium: use tests/run"]
fn the_agent_example_works_in_chromium() {
    pytest("examples/agent");
}

#[test]
#[ignore = "needs servers: use tests/run"]
fn the_django_example_works() {
    pytest("examples/orders");
}
