//! The page of one run: its state, what went wrong, and its payloads.

use axum::{http::StatusCode, response::IntoResponse};
use durable_core::journal::{Failure, Seq, Status, Timestamp};
use durable_operator::{Description, Pause, Wait, span};
use maud::{Markup, html};

use super::{
    Answer, PageRequest, journal, link, logs,
    signal::{self, Awaited},
    stream,
    widgets::{actions, hidden, labels, number, relative, run_link, standing, when},
};

/// How many characters of a payload are shown.
const LONG: usize = 20_000;

pub(super) async fn page(visit: PageRequest) -> Answer {
    page_with(visit, None).await
}

/// `refusal` says why a button did nothing.
pub(super) async fn page_with(visit: PageRequest, refusal: Option<String>) -> Answer {
    let (operator, id) = (&visit.site.operator, visit.parameters.required("id")?);
    let _permit = visit.site.large.acquire().await;
    let (run, now, queue_settings) =
        (operator.describe(id).await?, operator.now().await?, operator.queue_settings().await?);
    let (journal, tail) = (journal::Page::read(&visit, &run, now).await?, stream::tail(operator, run.head.key).await?);
    let log = logs::tail(operator, run.head.key).await?;
    let awaited = run.waiting_on.iter().find_map(|wait| match wait {
        Wait::Signal { name, expects, .. } => Some(Awaited { name: name.clone(), expects: expects.clone(), runs: 1 }),
        _ => None,
    });
    let pause = if run.is_job { Pause::Activity } else { Pause::Workflow }(run.workflow.clone());
    let content = html! {
        @if let Some(refusal) = &refusal {
            p.alert.text role="alert" { span { (refusal) @if let Some(payload) = visit.parameters.text("payload") { " The payload was " code { (payload) } } } }
        }
        #run data-live {
            .heading {
                h1 { span.id { (run.id) } (standing(run.status, run.cancelling)) }
                @if visit.can_act() {
                    .actions {
                        (buttons(&run))
                        @if !run.status.has_ended() { (visit.pause_button(&pause, queue_settings.pauses.contains_key(&pause), if run.is_job { "its activity" } else { "its workflow" })) }
                    }
                }
            }
            (trouble(&visit, &run))
            (facts(&run, now))
            (waits(&visit, &run.waiting_on, now))
        }
        @if visit.can_act() && !run.status.has_ended() {
            section.card {
                details open[awaited.is_some()] { summary { "Send a signal" } (signal::form(&visit, &[("id", id)], awaited.as_ref(), None)) }
            }
        }
        #story data-live {
            .columns.even {
                section.card { .heading { h2 { "Input" } } (value(&visit, &run, run.input.as_str(), run.head.began)) }
                @if let Some(result) = &run.result {
                    section.card { .heading { h2 { "Result" } } (value(&visit, &run, result.as_str(), run.head.last)) }
                }
            }
            (actions(&run.actions, now))
            (stream::render(&visit, &run, &tail))
            (logs::render(&visit, id, &log))
            (journal.render(&visit, &run))
        }
    };
    let status = if refusal.is_some() { StatusCode::CONFLICT } else { StatusCode::OK };
    Ok((status, visit.page(id, content)).into_response())
}

/// Renders a payload. A long one is cut, and leads to the event at `seq`, which has all of it.
fn value(visit: &PageRequest, run: &Description, text: &str, seq: Seq) -> Markup {
    html! { (visit.payload(text, LONG)) @if text.len() > LONG { (visit.whole(&run.id, seq)) } }
}

fn whole_error(visit: &PageRequest, error: &Failure) -> Markup {
    let text = error.stack().map_or_else(|| error.to_string(), |stack| format!("{error}\n\n{stack}"));
    html! { .bad { (visit.payload(&text, usize::MAX)) } }
}

fn trouble(visit: &PageRequest, run: &Description) -> Markup {
    html! {
        @if let Some(words) = durable_operator::unread_in_words(&run.head) {
            section.card { .heading { h2 { "Unread signals" } } p.text { (words) } }
        }
        @if let Some(error) = &run.error {
            section.card {
                .heading {
                    h2.text { @if let Some(step) = &run.failed_step { "Error in " (step.in_words()) } @else { "Error" } }
                    @if let Some(step) = &run.failed_step {
                        .pager {
                            @if let Some(child) = &step.child { (run_link(child)) }
                            a href={ (visit.link_within("/run", &run.id, [("event", &*step.seq.0.to_string())])) "#picked" } { "In the journal" }
                        }
                    }
                }
                (whole_error(visit, error))
                @if let Some(step) = &run.failed_step { h3 { "The step's input" } (value(visit, run, step.input.as_str(), step.seq)) }
                @if run.head.failure_info.afresh { p.muted { "The run has acted on this failure, or would only repeat it. So it can only begin afresh." } }
            }
        }
    }
}

fn buttons(run: &Description) -> Markup {
    let backs_off = |wait: &Wait| matches!(wait, Wait::Activity { held: false, last_error: Some(_), .. });
    html! {
        form.actions method="post" action="/run" {
            (hidden(&[("id", &run.id), ("seen", &run.head.last.0.to_string())]))
            @match run.status {
                Status::Failed | Status::Stalled if !run.head.failure_info.afresh => button.primary name="action" value="retry" { "Retry" },
                _ if run.waiting_on.iter().any(backs_off) => button.primary name="action" value="retry_now" { "Retry now" },
                _ => {},
            }
            @if !run.status.has_ended() {
                @if !run.cancelling { button formaction="/bulk-actions" name="action" value="cancel" { "Cancel…" } }
                button.danger formaction="/bulk-actions" name="action" value="terminate" { "Terminate…" }
            } @else if run.status != Status::Completed {
                button formaction="/bulk-actions" name="action" value="from_start" { "Begin afresh…" }
            }
        }
    }
}

fn facts(run: &Description, now: Timestamp) -> Markup {
    let head = &run.head;
    html! {
        dl.facts.card {
            @if let Some(next) = &run.next_run { div { dt { "Next run" } dd { (run_link(next)) } } }
            div { dt { (if run.is_job { "Job" } else { "Workflow" }) } dd { a.text href=(link("/runs", [("workflow", &*run.workflow)])) { (run.workflow) } } }
            div { dt { "Started" } dd { (when(head.created, now)) } }
            @if run.status.has_ended() {
                div { dt { "Took" } dd { (span(head.updated.since(head.created))) } }
            } @else {
                div { dt { "Last moved" } dd { (when(head.updated, now)) } }
            }
            div { dt { "Events" } dd { (number(head.last.0)) } }
            @if run.priority != 0 { div { dt { "Priority" } dd { (run.priority) } } }
            @if !run.not_undone.is_empty() { div { dt { "Not undone" } dd { (run.not_undone.join(", ")) } } }
            @if !run.labels.is_empty() { div { dt { "Labels" } dd { (labels(&run.labels)) } } }
            @if let Some(seq) = run.trimmed_before { div { dt { "Trimmed" } dd { "before event " (number(seq.0)) } } }
            @if let Some(parent) = &run.parent { div { dt { "Parent" } dd { (run_link(parent)) } } }
        }
    }
}

fn waits(visit: &PageRequest, waits: &[Wait], now: Timestamp) -> Markup {
    const FEW: usize = 10;
    html! {
        @if !waits.is_empty() {
            section.card {
                .heading { h2 { "Waiting on" } }
                ul.waits {
                    @for wait in waits.iter().take(FEW) {
                        li.text {
                            @match wait {
                                Wait::Child { step, name, id } => { "step " (step) ": the child " (name) ", run " (run_link(id)) },
                                _ => (wait.in_words(|time| relative(time, now))),
                            }
                            @if let Some(error) = wait.last_error() {
                                (whole_error(visit, error))
                            }
                        }
                    }
                    @if waits.len() > FEW { li.muted { "and more" } }
                }
            }
        }
    }
}
