//! Reads a *retry hint*, by which a command says when it wants to run again. The command exits with code 75, and its
//! last line of output is `{"retry_after": WHEN}` or `{"not_yet": WHEN}`.

use std::time::Duration;

use durable_core::{
    activity::{Cost, Fault},
    journal::{Failure, duration, kind},
};
use serde_json::{Map, Value};

/// The exit code `EX_TEMPFAIL`, which goes with a retry hint.
const LATER: i32 = 75;
/// This many seconds or more are a Unix time, as in `X-RateLimit-Reset`. As a delay they would be over 31 years.
const UNIX_TIMES: i64 = 1_000_000_000;

/// Returns the fault of a command that exited with `code`, where `failed` says how the command ended. A retry hint that
/// cannot be read costs an attempt, like any other failure.
pub(super) fn fault(code: i32, stdout: &str, failed: &str) -> Fault {
    let stdout = stdout.trim_start_matches('\u{feff}').trim_end();
    let line = stdout.lines().last().unwrap_or_default();
    let fault = |remark: &str| Fault::new(Failure::new(kind::ERROR, format_args!("{failed}{remark}")).retryable());
    // jq spreads an object over several lines.
    let object = if line == "}" { &stdout[stdout.rfind("\n{").unwrap_or(0)..] } else { line };
    let members: Map<String, Value> = serde_json::from_str(object).unwrap_or_default();
    if code != LATER {
        let has_hint = members.contains_key("retry_after") || members.contains_key("not_yet");
        return fault(if has_hint { " (to name a delay, exit 75)" } else { "" });
    }
    let (cost, when) = match (members.get("retry_after"), members.get("not_yet")) {
        (Some(when), None) => (Cost::Attempt, when),
        (None, Some(when)) if *when != false => (Cost::Time, when),
        _ if ["retry", "yet"].iter().any(|word| line.to_lowercase().contains(word)) => {
            return fault(r#" (to name a delay, print a last line like {"retry_after": 30} or {"not_yet": 30})"#);
        }
        _ => return fault(""),
    };
    match delay(when) {
        Ok(delay) => Fault { cost, delay, ..fault("") },
        Err(why) => fault(&format!(" (its delay cannot be {when}: {why}, or a time)")),
    }
}

/// Reads the delay of a retry hint. Any value of a `Retry-After` header is accepted as it is, even a missing one.
fn delay(when: &Value) -> Result<Option<Duration>, String> {
    let text = match when {
        Value::Null | Value::Bool(_) => return Ok(None),
        Value::String(text) if text.trim().is_empty() => return Ok(None),
        Value::String(text) => text.trim().into(),
        other => other.to_string(),
    };
    let time = match text.parse() {
        Ok(seconds @ UNIX_TIMES..) => Ok(jiff::Timestamp::from_second(seconds).map_err(|_| "write seconds")?),
        _ => jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(&text).or_else(|_| text.parse()),
    };
    match time {
        Ok(time) => Ok(Some(time.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())),
        Err(_) => duration(&text).map(Some),
    }
}
