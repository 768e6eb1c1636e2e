//! Shows a run's progress, and the last items of its stream.

use durable_core::{error::Error, journal::RunKey};
use durable_operator::{Description, Operator, Piece};
use maud::{Markup, html};

use super::{
    PageRequest,
    widgets::{cut, number},
};

/// How many items are shown, and how many characters of each.
const ITEMS: u64 = 20;
const WIDTH: usize = 300;

pub(super) async fn tail(operator: &Operator, run: RunKey) -> Result<Vec<Piece>, Error> {
    let last = operator.feed_state(&[run]).await?.get(&run).map_or(0, |feed_state| feed_state.last);
    let (mut after, mut pieces) = (last.saturating_sub(ITEMS), Vec::new());
    while after < last {
        let more = operator.pieces(run, after).await?;
        after = more.last().map_or(last, |piece| piece.last);
        pieces.extend(more);
    }
    Ok(pieces)
}

pub(super) fn render(visit: &PageRequest, run: &Description, tail: &[Piece]) -> Markup {
    let last = tail.last().map_or(0, |piece| piece.last);
    html! {
        @if let Some(progress) = &run.progress {
            section.card { .heading { h2 { "Progress" } } (visit.payload(progress.as_str(), usize::MAX)) }
        }
        @if last > 0 {
            section.card {
                .heading { h2 { "Stream" } @if last > ITEMS { span.muted { "the last " (ITEMS) " of " (number(last as i64)) } } }
                table.stack {
                    tbody {
                        @for Piece { last: end, step, restarts_as, items } in tail {
                            @let first = end + 1 - items.len() as u64;
                            @let by = if step.0 == 0 { "workflow".into() } else { format!("step {step}") };
                            @if let Some(attempt) = restarts_as.filter(|_| first - 1 + ITEMS > last) {
                                tr { td.n { (first - 1) } td.n.muted { (by) } td.rest.muted {
                                    @if items.is_empty() { "withdrew its items, as the run went back" } @else { "began again, as attempt " (attempt) }
                                } }
                            }
                            @for (id, item) in (first..).zip(items).filter(|(id, _)| id + ITEMS > last) {
                                tr { td.n { (id) } td.n.muted { (by) } td.rest.text { code { (cut(&visit.masked(item.as_str()), WIDTH)) } } }
                            }
                        }
                    }
                }
            }
        }
    }
}
