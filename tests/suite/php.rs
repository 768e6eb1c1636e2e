//! The PHP SDK's own tests and its example, which PHPUnit runs.

use durable_tests::Language::Php;

#[test]
#[ignore = "needs servers: use tests/run"]
fn the_sdks_own_tests_pass() {
    Php.passes("", "phpunit", &["--do-not-cache-result", "--bootstrap=tests/autoload.php", "tests"]);
}

#[test]
#[ignore = "needs servers: use tests/run"]
fn the_symfony_example_works() {
    Php.passes("examples/shop", "phpunit", &["--fail-on-skipped"]);
}
