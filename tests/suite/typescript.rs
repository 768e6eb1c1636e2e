//! The TypeScript SDK's own tests, which Node's runner runs.

use durable_tests::Language::Typescript;

#[test]
#[ignore = "needs servers: use tests/run"]
fn the_sdks_own_tests_pass() {
    Typescript.passes("tests", "node", &["--test"]);
}
