//! Small parts that several pages use.

use durable_core::journal::{Labels, Status, Timestamp};
use durable_operator::span;
use maud::{Markup, html};

use super::link;

pub(super) fn run_path(id: &str) -> String {
    link("/run", [("id", id)])
}

pub(super) fn run_link(id: &str) -> Markup {
    html! { a.id href=(run_path(id)) { (id) } }
}

pub(super) fn status(status: Status) -> Markup {
    html! { span.status.(status.as_str()) { (status.as_str()) } }
}

/// Formats a number with commas between its thousands.
pub(super) fn number(count: impl ToString) -> String {
    let digits = count.to_string();
    let commas = digits.char_indices().flat_map(|(at, digit)| {
        (at > 0 && (digits.len() - at).is_multiple_of(3) && &digits[..at] != "-")
            .then_some(',')
            .into_iter()
            .chain([digit])
    });
    commas.collect()
}

pub(super) fn runs(count: usize) -> String {
    format!("{} run{}", number(count), if count == 1 { "" } else { "s" })
}

/// Renders how far a time is from now. The time itself shows on hovering.
pub(super) fn when(time: Timestamp, now: Timestamp) -> Markup {
    html! { time datetime=(time) title=(time) { (relative(time, now)) } }
}

pub(super) fn relative(time: Timestamp, now: Timestamp) -> String {
    match time.0 - now.0 {
        -999..=999 => "now".into(),
        ..-999 => format!("{} ago", span(now.since(time))),
        _ => format!("in {}", span(time.since(now))),
    }
}

pub(super) fn cut(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A run's status, and whether it has been asked to cancel.
pub(super) fn standing(of: Status, cancelling: bool) -> Markup {
    html! { (status(of)) @if cancelling { " " span.badge.warn { "asked to cancel" } } }
}

/// The name of a form's field, and what is wrong with the text that was typed into it.
pub(super) type Mistake = (&'static str, String);

/// A labelled field of a form, with its mistake beside it if it has one.
pub(super) fn field(label: &str, name: &str, value: Option<&str>, example: &str, mistake: Option<&Mistake>) -> Markup {
    let why = mistake.filter(|(of, _)| *of == name).map(|(_, why)| why);
    html! {
        label.wide[why.is_some()] {
            (label)
            input name=(name) value=[value] placeholder=(example) aria-invalid=[why.map(|_| "true")] autofocus[why.is_some()] autocomplete="off";
            @if let Some(why) = why { span.error.text role="alert" { "This " (why) "." } }
        }
    }
}

/// The headings of the counts of a queue.
pub(super) fn queue_headings() -> Markup {
    html! { th.n { "Waiting" } th.n { "Running" } th.n { "For later" } th.n { "Longest wait" } }
}

pub(super) fn hidden(fields: &[(&str, &str)]) -> Markup {
    html! { @for (name, value) in fields { input type="hidden" name=(name) value=(value); } }
}

/// What a page says where it has nothing to list.
pub(super) fn nothing(what: &str, how: Markup) -> Markup {
    html! { .nothing { strong { (what) } p { (how) } } }
}

/// Renders a run's labels. Each label leads to the list of runs that have it.
pub(super) fn labels(labels: &Labels) -> Markup {
    html! {
        @if !labels.is_empty() {
            span.labels {
                @for label in labels.iter().map(|(name, value)| format!("{name}={value}")) {
                    a.text href=(link("/runs", [("label", &*label)])) { (cut(&label, 60)) }
                }
            }
        }
    }
}

pub(super) fn actions(done: &[durable_operator::Acted], now: Timestamp) -> Markup {
    html! {
        @if !done.is_empty() {
            section #actions .card {
                .heading { h2 { "Who did what" } }
                table.stack {
                    tbody {
                        @for it in done {
                            tr { td.first.text { (it.action) } td.text { (it.by.who) } td.text.muted { (it.by.from) } td.muted { (when(it.at, now)) } }
                        }
                    }
                }
            }
        }
    }
}
