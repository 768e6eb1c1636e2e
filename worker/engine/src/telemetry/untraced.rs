//! Replaces `traces.rs` when the feature `otel` is off. There is then no exporter, so both types have no values.

use durable_core::rules::Head;

use super::Attempt;

pub(super) enum Traces {}

pub(crate) enum AttemptSpan {}

impl Traces {
    pub fn from_environment() -> Option<Self> {
        None
    }

    pub fn run_ended(&self, _: &Head) {}

    pub fn begin_attempt(&self, _: &Head) -> AttemptSpan {
        match *self {}
    }

    pub fn end_attempt(&self, _: AttemptSpan, _: &Attempt<'_>) {}

    pub fn finish(&self) {}
}

impl AttemptSpan {
    pub fn traceparent(&self) -> Option<String> {
        match *self {}
    }
}
