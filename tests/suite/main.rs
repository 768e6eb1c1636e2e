//! Black-box tests of real processes on real databases. A test's name is the promise that it checks.

mod activities;
mod bad_input;
mod cancelling;
mod children;
mod commands;
mod composing;
mod connections;
mod crashes;
mod deploying;
mod deploys;
mod examples;
mod installing;
mod messaging;
mod outages;
mod queue_loop;
mod retrying;
mod supervising;

use serde_json::{Value, json};

/// A job that does nothing but note that it ran.
fn call(label: &str) -> Value {
    json!({"call": {"label": label}})
}

/// A job that runs until the test opens it.
fn hold(label: &str) -> Value {
    json!({"call": {"label": label, "holds": true}})
}

const ONE_ACTIVITY: &str = "ExecutionStarted ActivityScheduled ActivityCompleted ExecutionCompleted";
const HOUR_MS: u64 = 3_600_000;
