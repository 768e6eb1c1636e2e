//! The chart of how many runs completed and failed over the last hour or day.

use durable_core::{error::Error, journal::Timestamp};
use durable_operator::Endings;
use maud::{Markup, html};

use super::{PageRequest, widgets::number};

/// The number of bars in each range, and the milliseconds that a bar covers. The database keeps no finer counts.
const HOUR: (i64, i64) = (60, 60_000);
const DAY: (i64, i64) = (48, 30 * 60_000);

pub(super) async fn chart(visit: &PageRequest, now: Timestamp) -> Result<Markup, Error> {
    let by_day = visit.parameters.text("range") == Some("day");
    let (count, period) = if by_day { DAY } else { HOUR };
    let endings = visit.site.operator.endings(period).await?;
    let start = |index: i64| Timestamp(now.floor(period).0 - (count - 1 - index) * period);
    let bars: Vec<_> = (0..count).map(|index| endings.get(&start(index)).copied().unwrap_or_default()).collect();
    let top = round_up(bars.iter().map(|bar| bar.completions + bar.failures).max().unwrap_or(0));
    let sum = |of: fn(&Endings) -> i64| number(bars.iter().map(of).sum::<i64>());
    let (completed, failed) = (sum(|bar| bar.completions), sum(|bar| bar.failures));
    // One failure among thousands must still show.
    let height = |runs: i64| if runs == 0 { 0.0 } else { (100.0 * runs as f64 / top as f64).max(1.5) };
    let clock = |index: i64| start(index).to_string().get(11..16).unwrap_or_default().to_owned();

    Ok(html! {
        section #chart .card data-live {
            .heading {
                h2 { "Runs that ended" }
                .legend { span.key.completed { (completed) " completed" } span.key.failed { (failed) " failed" } }
                .switch {
                    a href="/" aria-current=[(!by_day).then_some("true")] { "Hour" }
                    a href="/?range=day" aria-current=[by_day.then_some("true")] { "Day" }
                }
            }
            .plot {
                .scale aria-hidden="true" { span { (number(top)) } span { (number(top / 2)) } span { "0" } }
                svg viewBox={ "0 0 " (count * 10) " 100" } preserveAspectRatio="none" role="img"
                    aria-label={ (completed) " completed and " (failed) " failed" } {
                    @for y in [0, 50, 100] { line x1="0" x2=(count * 10) y1=(y) y2=(y) {} }
                    @for (index, bar) in (0..).zip(&bars) {
                        @let (low, high) = (height(bar.failures), height(bar.completions));
                        g {
                            title { (clock(index)) " UTC: " (bar.completions) " completed, " (bar.failures) " failed" }
                            rect.completed x=(index * 10 + 1) width="8" y=(format!("{:.1}", 100.0 - low - high)) height=(format!("{high:.1}")) {}
                            rect.failed x=(index * 10 + 1) width="8" y=(format!("{:.1}", 100.0 - low)) height=(format!("{low:.1}")) {}
                        }
                    }
                }
                .axis aria-hidden="true" { span { (clock(0)) } span { (clock(count / 2)) } span { (clock(count - 1)) " UTC" } }
            }
        }
    })
}

/// Rounds up to an even number with one significant digit, for the top of the chart's scale.
fn round_up(most: i64) -> i64 {
    let unit = 10i64.pow(most.max(1).ilog10());
    [2, 4, 6, 8, 10].map(|times| times * unit).into_iter().find(|&top| top >= most).unwrap_or(most)
}
