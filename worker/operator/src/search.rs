//! Finds runs by criteria that an operator types. The commands, the API and the dashboard share these criteria.

use std::time::{Duration, Instant};

use durable_core::{
    error::Error,
    journal::{Timestamp, check_label_count, duration, label, means_months, millis},
};
use durable_engine::client::retrying;
use durable_store::{Filter, Listed};

use super::{cause::Cause, groups};
use crate::Operator;

pub const CRITERIA: [&str; 13] = [
    "status",
    "workflow",
    "id_prefix",
    "since",
    "until",
    "updated_since",
    "error",
    "error_like",
    "waiting_on",
    "without_change",
    "label",
    "id_has",
    "cause",
];

const PAGE: u32 = 500;

impl Operator {
    /// Builds a filter. `given` returns the text of each of the [`CRITERIA`] that is to apply. Several labels are given
    /// as one text, with a line for each.
    pub async fn filter<'a>(&self, given: impl Fn(&str) -> Option<&'a str>) -> Result<Filter, Error> {
        self.read_filter(given)
            .await?
            .map_err(|(name, why)| Error::Invalid(format!("the filter {} {why}", name.replace('_', "-"))))
    }

    /// Builds a filter as [`Self::filter`] does. The inner error names a criterion that cannot be read, and says why.
    pub async fn read_filter<'a>(
        &self,
        given: impl Fn(&str) -> Option<&'a str>,
    ) -> Result<Result<Filter, (&'static str, String)>, Error> {
        let given = CRITERIA.map(given);
        let has_time = given[3..6].iter().any(Option::is_some);
        let now = if has_time { self.store.now().await? } else { Timestamp::default() };
        let mut filter = Filter::default();
        for (name, text) in CRITERIA.into_iter().zip(given).filter_map(|(name, text)| Some((name, text?))) {
            if let Err(why) = add(&mut filter, name, text, now) {
                return Ok(Err((name, format!("cannot be {text:?}: {why}"))));
            }
        }
        Ok(Ok(filter))
    }

    /// Returns up to `limit` more runs, and whether there may be others. The filter is moved past the runs returned.
    /// The search gives up after about `max_wait`.
    pub async fn find(
        &self,
        filter: &mut Filter,
        limit: usize,
        max_wait: Duration,
    ) -> Result<(Vec<Listed>, bool), Error> {
        let (mut found, began) = (Vec::new(), Instant::now());
        let mut page = PAGE.min(limit.saturating_add(1).try_into().unwrap_or(PAGE));
        while let Some(runs) = self.next_page(filter, std::mem::replace(&mut page, PAGE)).await? {
            found.extend(
                runs.into_iter()
                    .filter(|run| filter.error_shape.is_none() || groups::shape_of(run) == filter.error_shape)
                    .filter(|run| {
                        filter.cause.as_ref().is_none_or(|name| Cause::of(run).is_some_and(|it| it.is(name)))
                    }),
            );
            if found.len() > limit {
                found.truncate(limit);
                filter.before = found.last().map(|run| run.head.key);
                return Ok((found, true));
            }
            if began.elapsed() > max_wait {
                return Ok((found, true));
            }
        }
        Ok((found, false))
    }

    pub async fn next_page(&self, filter: &mut Filter, limit: u32) -> Result<Option<Vec<Listed>>, Error> {
        let (runs, moved) = retrying(|| {
            let mut filter = filter.clone();
            async move { Ok((self.store.next_page(&mut filter, limit).await?, filter)) }
        })
        .await?;
        *filter = moved;
        Ok(runs)
    }
}

fn add(filter: &mut Filter, name: &str, text: &str, now: Timestamp) -> Result<(), String> {
    // An unset variable in a script must not widen a filter to every run.
    if text.trim().is_empty() || text.contains('\0') {
        return Err("give it a value, or leave it out".into());
    }
    match name {
        "status" => {
            filter.statuses = text
                .split(',')
                .map(|it| it.trim().parse())
                .collect::<Result<_, Error>>()
                .map_err(|why| why.to_string())?
        }
        "workflow" => filter.workflow = Some(text.into()),
        "id_prefix" => filter.id_prefix = Some(text.into()),
        "id_has" => filter.id_has = Some(text.trim().into()),
        "cause" => filter.cause = Some(text.trim().into()),
        "since" => filter.started_since = Some(time(text, now)?),
        "until" => filter.started_before = Some(time(text, now)?),
        "updated_since" => filter.updated_since = Some(time(text, now)?),
        "error" => filter.error = Some(text.into()),
        "error_like" => filter.error_shape = Some(groups::shape(text, "")),
        "waiting_on" => filter.waiting_on = Some(text.parse()?),
        "label" => {
            filter.labels = text.split('\n').map(label).collect::<Result<_, _>>().map_err(|why| why.to_string())?;
            check_label_count(filter.labels.len()).map_err(|why| why.to_string())?;
        }
        _ => filter.without_change = Some(text.into()),
    }
    Ok(())
}

/// Parses a time, or a duration that says how long ago. A time with no offset is in UTC.
fn time(text: &str, now: Timestamp) -> Result<Timestamp, String> {
    let text = text.trim();
    // A bare number is refused. It may be meant as a date or as a Unix time, and reading it as seconds ago would pick
    // the wrong runs.
    let ago = duration(text.trim_end_matches(" ago"))
        .ok()
        .filter(|_| text.parse::<f64>().is_err())
        .map(|ago| now.0 - millis(ago));
    if let Some(warning) = means_months(text) {
        tracing::warn!("{warning}");
    }
    let at = ["", "Z", "T00:00Z"].iter().find_map(|rest| format!("{text}{rest}").parse::<jiff::Timestamp>().ok());
    let remedy = "write how long ago, such as 2h, or a time, such as 2027-03-01 or 2027-03-01T14:30+01:00";
    ago.or(at.map(jiff::Timestamp::as_millisecond)).map(Timestamp).ok_or_else(|| remedy.into())
}
