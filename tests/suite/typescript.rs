//! The TypeScript SDK's own tests, which Node's runner runs.

use durable_tests::Language::Typescript;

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
