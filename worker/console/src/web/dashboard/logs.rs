//! Shows what a run's code has printed or logged: the end of it on the run's page, and all of it on a page of its own.

use durable_core::{error::Error, journal::RunKey};
use durable_operator::{Logged, Operator, author};
use maud::{Markup, html};

use super::{Answer, PageRequest, widgets::run_link};

/// About how much of the log the run's page shows.
const TAIL_BYTES: i64 = 8 * 1024;
const TAIL_LINES: usize = 50;

pub(super) async fn tail(operator: &Operator, run: RunKey) -> Result<Vec<Logged>, Error> {
    match operator.end_of_log(run).await? {
        0 => Ok(Vec::new()),
        end => operator.logs(run, end - TAIL_BYTES).await,
    }
}

pub(super) fn render(visit: &PageRequest, id: &str, tail: &[Logged]) -> Markup {
    let count = tail.iter().map(|logged| logged.batch.lines().count()).sum::<usize>();
    html! {
        @if let Some(first) = tail.first() {
            section #log .card {
                .heading {
                    h2 { "Log" }
                    @if count > TAIL_LINES || !first.begins_the_log() {
                        .pager { span.muted { "its last lines" } a href=(visit.link_within("/log", id, [])) { "Show all" } }
                    }
                }
                (table(tail, count.saturating_sub(TAIL_LINES)))
            }
        }
    }
}

pub(super) async fn page(visit: PageRequest) -> Answer {
    let (operator, id) = (&visit.site.operator, visit.parameters.required("id")?);
    let _permit = visit.site.large.acquire().await;
    let (run, mut log) = (operator.client.outcome(id).await?.head.key, Vec::<Logged>::new());
    let (end, mut after) = (operator.end_of_log(run).await?, 0);
    while after < end {
        log.extend(operator.logs(run, after).await?);
        after = log.last().map(|last| last.position).filter(|&position| position > after).unwrap_or(end);
    }
    let content = html! {
        .heading { h1 { "Log of " (run_link(id)) } }
        section.card {
            @match log.first() {
                None => p.muted { "The run has printed nothing." },
                Some(first) if !first.begins_the_log() => p.muted { "Earlier lines have been dropped: a run keeps the last 1 MiB." },
                Some(_) => {},
            }
            (table(&log, 0))
        }
    };
    Ok(visit.page(id, content))
}

fn table(log: &[Logged], skipped: usize) -> Markup {
    let lines = log.iter().flat_map(|Logged { batch, .. }| batch.lines().map(move |(at, text)| (batch, at, text)));
    html! {
        table.stack.log {
            tbody {
                @for (batch, at, text) in lines.skip(skipped) {
                    tr {
                        td.muted { time datetime=(at) { (at.to_string().replace('T', " ").trim_end_matches('Z')) } }
                        td.muted { (author(batch)) }
                        td.rest.text { code { (text) } }
                    }
                }
            }
        }
    }
}
