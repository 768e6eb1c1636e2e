//! One run: where it stands, and a page of its journal. And one event, whole.

use axum::http::StatusCode;
use maud::{Markup, html};

use super::{
    Answer, Problem, Visit, link,
    runs::signal_form,
    stream,
    timeline::Timeline,
    widgets::{cut, hidden, labels, number, relative, run_link, run_path, status, when},
};
use crate::{
    error::Error,
    journal::{Event, Seq, Status, Timestamp},
    operator::{Description, Narrator, Told, Wait, secrets, span},
    store::{Pause, Stored},
};

const PAGE: i64 = 200;
/// How many characters of a payload are shown: of the run's own, and of each event's.
const LONG: usize = 20_000;
const SHORT: usize = 160;

/// An event, with no more of its payload than is shown.
struct Line {
    seq: Seq,
    at: Timestamp,
    told: Told,
    child: Option<String>,
    failed: bool,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let (client, id) = (&visit.site.client, visit.parameters.required("id")?);
    let _permit = visit.site.large.acquire().await;
    let (run, now, notices) = (client.describe(id).await?, client.store.now().await?, client.store.notices().await?);
    // How a long run stands is at its end.
    let after =
        visit.parameters.get::<i64>("after")?.unwrap_or(run.head.last.0 - PAGE).clamp(0, (run.head.last.0 - 1).max(0));
    let last = run.head.last.min(Seq(after + PAGE));
    let (lines, mut timeline, masks) = read(&visit, &run, Seq(after), last).await?;
    let is_current = last == run.head.last && !run.status.has_ended();
    run.waiting_on.iter().filter(|_| is_current).for_each(|wait| timeline.add_wait(wait, run.head.updated));
    let until = lines.last().filter(|_| !is_current).map_or(now, |line| line.at);

    let outcome = run
        .error
        .as_ref()
        .map(|error| ("Error", error.stack().map_or_else(|| error.to_string(), |stack| format!("{error}\n\n{stack}"))))
        .or(run.result.as_ref().map(|it| ("Result", it.to_string())));
    let masks =
        masks || [run.input.as_str()].into_iter().chain(outcome.as_ref().map(|(_, text)| &**text)).any(has_secret);
    let awaited =
        run.waiting_on.iter().find_map(|wait| if let Wait::Signal { name } = wait { Some(&**name) } else { None });
    let tail = stream::tail(client, run.head.key).await?;
    let pause = Pause::Workflow(run.workflow.clone());
    let content = html! {
        #run data-live {
            .heading {
                h1 { span.id { (run.id) } (status(run.status)) }
                @if visit.can_act() {
                    .actions {
                        (buttons(&run))
                        @if !run.status.has_ended() { (visit.pause_button(&pause, notices.pauses.contains_key(&pause), "its workflow")) }
                    }
                }
            }
            (facts(&run, now))
            (waits(&visit, &run.waiting_on, now))
        }
        @if visit.can_act() && !run.status.has_ended() {
            section.card { (signal_form("/run", &[("id", id), ("key", &uuid::Uuid::new_v4().to_string())], awaited)) }
        }
        #journal data-live {
            .columns.even {
                section.card { .heading { h2 { "Input" } @if masks { (reveal(&visit, "/run")) } } (visit.payload(run.input.as_str(), LONG)) }
                @if let Some((title, text)) = &outcome {
                    section.card.bad[run.error.is_some()] { .heading { h2 { (title) } } (visit.payload(text, LONG)) }
                }
            }
            (stream::render(&visit, &run, &tail))
            (timeline.render(until))
            (journal(&visit, &run, &lines, after))
        }
    };
    Ok(visit.page(id, content))
}

/// It also says whether any event has a secret.
async fn read(
    visit: &Visit,
    run: &Description,
    mut after: Seq,
    last: Seq,
) -> Result<(Vec<Line>, Timeline, bool), Error> {
    let (mut lines, mut timeline, mut narrator, mut masks) = (Vec::new(), None, Narrator::default(), false);
    while after < last {
        let events;
        (events, after) = visit.site.client.some_events(&run.head, after, last).await?;
        for stored @ &Stored { seq, at, .. } in &events {
            let (mut told, event) = narrator.tell_stored(stored);
            masks |= told.detail.as_deref().is_some_and(has_secret);
            told.detail = told.detail.map(|text| cut(&visit.masked(&text), SHORT));
            let timeline = timeline.get_or_insert_with(|| Timeline::new(at));
            event.iter().for_each(|event| timeline.add(at, event));
            let child = if let Some(Event::ChildScheduled(child)) = event { Some(child.id) } else { None };
            lines.push(Line { seq, at, told, child, failed: stored.name.ends_with("Failed") });
        }
    }
    Ok((lines, timeline.unwrap_or_else(|| Timeline::new(run.head.created)), masks))
}

fn has_secret(text: &str) -> bool {
    secrets::mask(text) != text
}

/// The link that shows masked values, or masks them again.
fn reveal(visit: &Visit, path: &str) -> Markup {
    let kept = ["id", "seq", "after"].into_iter().filter_map(|name| Some((name, visit.parameters.text(name)?)));
    let other = link(path, kept.chain((!visit.reveals()).then_some(("reveal", "1"))));
    html! { a href=(other) { @if visit.reveals() { "Mask secrets" } @else { "Reveal secrets" } } }
}

fn buttons(run: &Description) -> Markup {
    let backs_off = |wait: &Wait| matches!(wait, Wait::Activity { held: false, last_error: Some(_), .. });
    html! {
        form.actions method="post" action="/run" {
            (hidden(&[("id", &run.id)]))
            @match run.status {
                Status::Failed | Status::Stalled => button.primary name="action" value="retry" { "Retry" },
                _ if run.waiting_on.iter().any(backs_off) => button.primary name="action" value="retry_now" { "Retry now" },
                _ => {},
            }
            @if !run.status.has_ended() {
                button formaction="/jobs" name="action" value="cancel" { "Cancel…" }
                button.danger formaction="/jobs" name="action" value="terminate" { "Terminate…" }
            } @else if run.status != Status::Completed {
                button formaction="/jobs" name="action" value="from_start" { "Begin afresh…" }
            }
        }
    }
}

fn facts(run: &Description, now: Timestamp) -> Markup {
    let head = &run.head;
    html! {
        dl.facts.card {
            div { dt { "Workflow" } dd { a.text href=(link("/runs", [("workflow", &*run.workflow)])) { (run.workflow) } } }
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

fn waits(visit: &Visit, waits: &[Wait], now: Timestamp) -> Markup {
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
                            @if let Wait::Activity { last_error: Some(error), .. } = wait {
                                span.error { (cut(&visit.masked(&error.to_string()), 1000)) }
                            }
                        }
                    }
                    @if waits.len() > FEW { li.muted { "and more" } }
                }
            }
        }
    }
}

fn journal(visit: &Visit, run: &Description, lines: &[Line], after: i64) -> Markup {
    let (id, total, revealed) = (("id", &*run.id), run.head.last.0, visit.reveals().then_some(("reveal", "1")));
    let page = |after: i64| link("/run", [id, ("after", &after.max(0).to_string())].into_iter().chain(revealed));
    html! {
        section.card {
            .heading {
                h2 { "Journal" }
                @if total > PAGE {
                    .pager {
                        span.muted { (number(after + 1)) " to " (number(total.min(after + PAGE))) " of " (number(total)) }
                        @if after > 0 { a href=(page(0)) { "First" } a rel="prev" href=(page(after - PAGE)) { "Earlier" } }
                        @if after + PAGE < total { a rel="next" href=(page(after + PAGE)) { "Later" } a href=(run_path(&run.id)) { "Latest" } }
                    }
                }
            }
            table.stack {
                thead { tr { th.n { "Event" } th { "Time (UTC)" } th { "What happened" } } }
                tbody {
                    @for Line { seq, at, told, child, failed } in lines {
                        tr {
                            td.n { a href=(link("/event", [id, ("seq", &seq.0.to_string())].into_iter().chain(revealed))) { (seq.0) } }
                            td.muted { time datetime=(at) { (at.to_string().replace('T', " ").trim_end_matches('Z')) } }
                            td.rest.text {
                                @if let Some(child) = child { a href=(run_path(child)) { (told.words) } } @else { (told.words) }
                                @if let Some(detail) = &told.detail { code.detail.error[*failed] { (detail) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) async fn event(visit: Visit) -> Answer {
    let (client, id) = (&visit.site.client, visit.parameters.required("id")?);
    let (_permit, seq) = (visit.site.large.acquire().await, visit.parameters.get::<u32>("seq")?.unwrap_or(1));
    let found = client.store.stored_events(client.outcome(id).await?.head.key, Seq(seq.into()), 1).await?.pop();
    let event = found.ok_or_else(|| {
        Problem::new(StatusCode::NOT_FOUND, "no_route", format_args!("run {id:?} has no event {seq}"))
    })?;
    let content = html! {
        .heading { h1 { "Event " (seq) " of " (run_link(id)) } }
        section.card {
            .heading { h2 { (event.name) " at " (event.at) } @if has_secret(&event.fields) { (reveal(&visit, "/event")) } }
            .whole { (visit.payload(&event.fields, usize::MAX)) }
        }
    };
    Ok(visit.page(id, content))
}
