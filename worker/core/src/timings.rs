//! The durations that depend on each other.

use std::time::Duration;

/// No other run waits for a pass that has gone on for this long.
pub const SLOW_PASS: Duration = Duration::from_millis(150);
/// How long an app has to start. Imports can be very slow on a busy host.
pub const START_TIMEOUT: Duration = Duration::from_secs(300);
