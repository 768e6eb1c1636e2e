//! Tests of the errors that need a library or an accident to produce. The black-box suite covers the errors that real
//! programs can be made to print.

use proptest::prelude::*;

use super::*;

#[track_caller]
fn check(rows: &[(&str, &str)]) {
    for (message, expected) in rows {
        let cause = Cause::new("charge", &Failure::new(kind::ERROR, message), "order-alice");
        assert_eq!(cause.name, format!("charge: {expected}"), "{message}");
    }
}

#[test]
fn a_status_code_is_found_as_libraries_word_it() {
    check(&[
        ("503 Server Error: Service Unavailable for url: http://10.0.0.1:402/pay/7", "status 503"),
        ("Client error '402 Payment Required' for url 'https://pay.example/503'", "status 402"),
        ("Server error: `POST https://pay.example/7` resulted in a `502 Bad Gateway` response:\n<html>", "status 502"),
        ("Request failed with status code 429", "status 429"),
        ("HTTP/1.1 500 returned for \"https://pay.example\".", "status 500"),
        (r#"the vendor said {"statusCode":503}"#, "status 503"),
        ("exit code 1:  {} },\n  status: 503\n}\n\nNode.js v20.20.2", "status 503"),
    ]);
}

#[test]
fn other_numbers_ids_and_addresses_tell_nothing_apart() {
    check(&[
        ("order 503 has no lines", "order * has no lines"),
        ("500 rows are missing, with order-402 among them", "* rows are missing, with * among them"),
        ("order-alice of ann@shop.example and cus_NffrFeUfNVHib is locked", "* of * and * is locked"),
        ("cannot reach hooks.shop.example for items [1, 2, 3]", "cannot reach * for items [*]"),
        ("declined with code 51", "declined with code 51"),
        (r#"{"error":"card_declined","doc":"https://pay.example/7"}"#, r#"{"error":"card_declined","doc":"*"}"#),
        (r#"refused {"token": "abc123"}"#, r#"refused {"token": *}"#),
    ]);
}

#[test]
fn a_commands_error_is_found_among_what_else_it_printed() {
    check(&[
        ("exit code 3", "exit code 3"),
        ("exit code 3: the vendor answered 503, trying again\nout of paper", "exit code 3: out of paper"),
        (
            "exit code 1: Error: cannot pay\n\nCaused by:\n    no such account",
            "exit code 1: cannot pay: no such account",
        ),
        (
            "exit code 1: n charge\n    if status == 503:\n  File \"a.py\", line 402, in f\n    g()\nshop.Declined: no funds\nsee the docs",
            "Declined: no funds",
        ),
    ]);
}

#[test]
fn what_the_engine_adds_to_an_error_changes_no_cause() {
    let (declined, down) = (Failure::new("Declined", "no funds"), Failure::new(kind::ERROR, "HTTP 503"));
    for error in [declined.clone().exhausted("charge"), declined.while_undoing(&down)] {
        assert_eq!(Cause::new("charge", &error, "").name, "charge: Declined: no funds");
    }
}

proptest! {
    #![proptest_config(durable_damage::seeded())]

    #[test]
    fn any_error_has_a_cause_that_a_shell_can_pass_on(text in "(exit code 1: )?(\\PC|\n| |: |curl: \\(|\\) |\0){0,300}") {
        let name = Cause::new("charge", &Failure::new(kind::ERROR, text), "").name;
        prop_assert!(name.starts_with("charge") && name == name.trim() && !name.contains(char::is_control));
    }
}
