//! Reporting the signals that runs have accepted and not received.

use std::time::Duration;

use durable_core::{
    error::Error,
    journal::{Timestamp, Unread},
    rules::Head,
};
use durable_store::Filter;

use super::{Finding, diagnosis::quoted};
use crate::Operator;

/// A run with unread signals is reported for this long after its last change. The run keeps its label afterwards.
const RECENT_MS: i64 = 24 * 3_600_000;
const MAX_COUNTED: usize = 100;
const MAX_WAIT: Duration = Duration::from_millis(100);

/// Describes the signals that a run has not received or has rejected, if there are any.
pub fn unread_in_words(run: &Head) -> Option<String> {
    let Unread { waiting, rejected, .. } = &run.unread;
    let fate = if run.status.has_ended() { "never received" } else { "not received yet" };
    let waiting = waiting.iter().map(|(name, count)| format!("{count} {name:?} {fate}"));
    let rejected = rejected.iter().map(|(name, count)| format!("{count} {name:?} rejected for the wrong type"));
    let mut words = Vec::from_iter(waiting.chain(rejected)).join(", ");
    if let Some((sent, meant)) = run.unread.misspelt(&run.awaited).filter(|_| !run.status.has_ended()) {
        words += &format!("; was {sent:?} meant to be {meant:?}?");
    }
    Some(words).filter(|words| !words.is_empty())
}

impl Operator {
    pub async fn find_stray_signals(&self, now: Timestamp) -> Result<Option<Finding>, Error> {
        let ((name, value), updated_since) = (Unread::LABEL, Some(Timestamp(now.0 - RECENT_MS)));
        let mut filter = Filter { labels: vec![(name.into(), value.into())], updated_since, ..Filter::default() };
        let (runs, more) = self.find(&mut filter, MAX_COUNTED, MAX_WAIT).await?;
        let Some(latest) = runs.first().map(|run| &run.head) else { return Ok(None) };
        let (count, words) = (runs.len(), unread_in_words(latest).unwrap_or_default());
        let how_many = match (count, more) {
            (_, true) => format!("At least {count} runs have"),
            (1, _) => "1 run has".into(),
            _ => format!("{count} runs have"),
        };
        Ok(Some(Finding {
            code: "unread_signals",
            message: format!("{how_many} accepted signals and not received them. In {}: {words}", quoted(&latest.id)),
            remedy: format!("durable list --label {name}={value}"),
            run: Some(latest.id.to_string()),
        }))
    }
}
