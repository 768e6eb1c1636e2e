//! The rules that a step is scheduled under. They are recorded with it, so a deploy changes only later steps.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Step;

/// How an activity is attempted. Times are in milliseconds, and what is left at its default is not stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backoff_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_backoff_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt_timeout_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heartbeat_timeout_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline_ms: Option<i64>,
    /// No attempt is queued for later than this after the step was scheduled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_for_ms: Option<i64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub at_most_once: bool,
    /// Whether an attempt waits for its run's stragglers of the same activity.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_overlap: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stall_when_exhausted: bool,
    /// Whether every failure stalls the run, even one that is not retryable. Undos use this.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stall_on_failure: bool,
    /// Whether the step's input is the whole document that a command reads, and not only that document's `input`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub document: bool,
    /// The step that recorded the rest of the command's document, so that many steps can share one copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<Step>,
    /// Whether the step's input is the part of a document that a step of `durable.toml` has picked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub part: bool,
}

impl Policy {
    pub const DEFAULT: Self = Self {
        attempts: None,
        backoff_ms: None,
        max_backoff_ms: None,
        attempt_timeout_ms: None,
        heartbeat_timeout_ms: None,
        deadline_ms: None,
        retry_for_ms: None,
        at_most_once: false,
        no_overlap: false,
        stall_when_exhausted: false,
        stall_on_failure: false,
        document: false,
        shared: None,
        part: false,
    };

    /// Returns this policy, with whatever it leaves unset taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            attempts: self.attempts.or(other.attempts),
            backoff_ms: self.backoff_ms.or(other.backoff_ms),
            max_backoff_ms: self.max_backoff_ms.or(other.max_backoff_ms),
            attempt_timeout_ms: self.attempt_timeout_ms.or(other.attempt_timeout_ms),
            heartbeat_timeout_ms: self.heartbeat_timeout_ms.or(other.heartbeat_timeout_ms),
            // A deadline would fail the step outright.
            deadline_ms: self.deadline_ms.or(other.deadline_ms).filter(|_| !self.stall_on_failure),
            retry_for_ms: self.retry_for_ms.or(other.retry_for_ms),
            at_most_once: self.at_most_once || other.at_most_once,
            no_overlap: self.no_overlap || other.no_overlap,
            stall_when_exhausted: self.stall_when_exhausted || other.stall_when_exhausted,
            ..self
        }
    }

    pub fn first_backoff(&self) -> Duration {
        Duration::from_millis(self.backoff_ms.unwrap_or(1_000).max(0) as u64)
    }

    /// The wait before the attempt after `attempt`, or `None` if that was the last. `jitter` is in `0.0..1.0`.
    pub fn retry_delay(&self, attempt: u32, jitter: f64) -> Option<Duration> {
        let usual = if self.retry_for_ms.is_some() { u32::MAX } else { 20 };
        if self.at_most_once || attempt >= self.attempts.unwrap_or(usual) {
            return None;
        }
        let first = self.first_backoff().as_millis() as i64;
        let cap = self.max_backoff_ms.unwrap_or(first.max(3_600_000));
        let doubled = |attempt: u32| first as f64 * 2f64.powi(attempt.saturating_sub(1).min(63) as i32);
        // Real time normally exhausts `retry_for` before this sum does. The sum matters in a test that skips the waits.
        let waited = (1..attempt.min(64)).map(|earlier| doubled(earlier).min(cap as f64)).sum::<f64>()
            + f64::from(attempt.saturating_sub(64)) * cap as f64;
        let delay = Duration::from_millis((doubled(attempt) * (1.0 + jitter / 4.0)).min(cap as f64) as u64);
        self.retry_for_ms.is_none_or(|limit| waited < limit as f64).then_some(delay)
    }
}

/// What becomes of a child that is still running when its parent ends, or stops waiting for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[deny(missing_docs)]
pub enum ParentClose {
    /// The child is asked to stop, and can compensate. This is the default.
    Cancel,
    /// The child is stopped at once, without running its code.
    Terminate,
    /// The child goes on running.
    Abandon,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_up_to_its_cap_until_attempts_run_out() {
        let seconds = |policy: Policy, attempt, jitter| policy.retry_delay(attempt, jitter).map(|d| d.as_secs_f64());
        assert_eq!(
            [1, 2, 3, 19, 20].map(|n| seconds(Policy::DEFAULT, n, 0.0)),
            [Some(1.0), Some(2.0), Some(4.0), Some(3600.0), None]
        );
        assert_eq!(seconds(Policy::DEFAULT, 3, 0.5), Some(4.5));
        assert_eq!(seconds(Policy { attempts: Some(u32::MAX), ..Policy::DEFAULT }, 1000, 0.9), Some(3600.0));
        assert_eq!(seconds(Policy { at_most_once: true, ..Policy::DEFAULT }, 1, 0.0), None);
    }
}
