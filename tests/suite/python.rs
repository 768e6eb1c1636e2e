//! The Python SDK's own tests and its examples, which pytest runs.

use durable_tests::Language::Python;

fn pytest(folder: &str) {
    Python.passes(folder, "pytest", &["--quiet", "-p", "no:cacheprovider", "."]);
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
