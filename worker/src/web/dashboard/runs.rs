//! Lists of runs: searching, why they are in trouble, and the buttons that act on all that match.

use std::time::Duration;

use maud::{Markup, html};

use super::{
    Answer, Visit, link,
    widgets::{error, hidden, labels, nothing, number, run_link, runs, status, when},
};
use crate::{
    error::Error,
    journal::{RunKey, Status, Timestamp},
    operator::{CRITERIA, Groups},
    store::{Filter, Listed, Pause},
};

/// How long a page looks for runs that match.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
const PAGE: usize = 50;
/// How many of the newest runs in trouble are counted by their errors, and how many errors are shown.
const SAMPLE: usize = 10_000;
const CAUSES: usize = 5;

/// The criteria that a request has.
pub(super) fn criteria(parameters: &super::Parameters) -> Vec<(&'static str, &str)> {
    CRITERIA.into_iter().filter_map(|name| Some((name, parameters.text(name)?))).collect()
}

pub(super) async fn page(visit: Visit) -> Answer {
    let (client, given) = (&visit.site.client, criteria(&visit.parameters));
    let mut filter = client.filter(|name| visit.parameters.text(name)).await?;
    let in_trouble = filter.error.is_some()
        || filter.error_shape.is_some()
        || filter.statuses.iter().any(|it| [Status::Failed, Status::Stalled].contains(it));
    let causes = if in_trouble {
        causes(&visit, filter.clone(), &given).await?
    } else {
        html! {}
    };
    let (may_be, after) = (filter.statuses.clone(), visit.parameters.get("after")?.map(RunKey));
    filter.before = after;
    let (found, more) = client.find(&mut filter, PAGE, PATIENCE).await?;
    let next = filter.before.filter(|_| more).map(|key| key.to_string());
    let (now, notices) = (client.store.now().await?, client.store.notices().await?);
    let may = |status| may_be.is_empty() || may_be.contains(&status);

    let content = html! {
        .heading {
            h1 { "Runs" }
            @if let Some(pause) = filter.workflow.map(Pause::Workflow) {
                #pause .actions data-live { (visit.pause_button(&pause, notices.pauses.contains_key(&pause), "this workflow")) }
            }
        }
        (causes)
        section.card {
            (search(&visit))
            @if visit.can_act() && !given.is_empty() && !found.is_empty() {
                (buttons(&given, may(Status::Failed) || may(Status::Stalled), may(Status::Running), may(Status::Stalled)))
            }
            #runs data-live {
                @if found.is_empty() && more {
                    (nothing("None so far", html! { "There are older runs to look through." }))
                } @else {
                    (table(&found, now, !given.is_empty() || after.is_some()))
                }
                .pager {
                    @if after.is_some() { a href=(link("/runs", given.clone())) { "Newest" } }
                    @if let Some(next) = &next {
                        a rel="next" href=(link("/runs", given.iter().copied().chain([("after", &**next)]))) { "Older" }
                    }
                }
            }
        }
    };
    Ok(visit.page("Runs", content))
}

fn buttons(given: &[(&str, &str)], failed: bool, running: bool, stalled: bool) -> Markup {
    html! {
        .toolbar {
            form.actions method="post" action="/jobs" {
                (hidden(given))
                span.muted { "All that match:" }
                @if failed { button.primary name="action" value="retry" { "Retry…" } }
                @if running { button name="action" value="retry_now" { "Retry now…" } }
                @if running || stalled {
                    button name="action" value="cancel" { "Cancel…" }
                    button.danger name="action" value="terminate" { "Terminate…" }
                }
            }
            @if running || stalled { (signal_form("/jobs", given, None)) }
        }
    }
}

/// `name` is that of a signal which the run waits for.
pub(super) fn signal_form(action: &str, fields: &[(&str, &str)], name: Option<&str>) -> Markup {
    html! {
        details.signal open[name.is_some()] {
            summary { "Send a signal" }
            form.fields method="post" action=(action) {
                (hidden(fields))
                label { "Name" input name="signal" value=[name] required; }
                label.wide { "Payload, as JSON" input name="payload" placeholder="null" autocomplete="off"; }
                button name="action" value="signal" { "Send" }
            }
        }
    }
}

pub(super) fn search(visit: &Visit) -> Markup {
    let given = |name| visit.parameters.text(name);
    let field = |name, label: &str, example: &str| {
        html! { label { (label) input name=(name) value=[given(name)] placeholder=(example); } }
    };
    let statuses = Status::ALL.map(Status::as_str);
    let several = given("status").filter(|given| !statuses.contains(given));
    let rare = ["since", "until", "updated_since", "waiting_on", "error_like"];
    html! {
        form.search action="/runs" role="search" {
            .fields {
                label.wide { "Id begins with" input #search type="search" name="id_prefix" value=[given("id_prefix")] placeholder="order-" aria-keyshortcuts="/"; }
                label {
                    "Status"
                    select name="status" {
                        option value="" { "any" }
                        @for status in statuses.into_iter().chain(several) {
                            option selected[given("status") == Some(status)] { (status) }
                        }
                    }
                }
                (field("workflow", "Workflow", "any"))
                @for label in given("label").unwrap_or_default().split('\n') {
                    label { "Label" input name="label" value=(label) placeholder="customer=42"; }
                }
                (field("error", "Error has", "any text"))
                button { "Search" }
            }
            details open[rare.into_iter().any(|name| given(name).is_some())] {
                summary { "More filters" }
                .fields {
                    (field("since", "Started since", "2h, or 2027-03-01"))
                    (field("until", "Started before", "30m"))
                    (field("updated_since", "Updated since", "1h"))
                    (field("waiting_on", "Waiting on", "timer, or signal:approve"))
                    (field("error_like", "Error is like", "a whole error"))
                }
            }
        }
    }
}

pub(super) fn table(found: &[Listed], now: Timestamp, filtered: bool) -> Markup {
    if found.is_empty() {
        return match filtered {
            true => nothing("No run matches", html! { a href="/runs" { "Clear the filters" } }),
            false => nothing("No runs yet", html! { "Start one with " code { "durable start WORKFLOW" } "." }),
        };
    }
    html! {
        table.stack {
            thead { tr { th { "Run" } th { "Workflow" } th { "Status" } th { "Started" } th.n { "Took" } } }
            tbody {
                @for run @ Listed { head, .. } in found {
                    tr {
                        td.first { (run_link(&head.id)) (labels(&run.labels)) @if let Some(failure) = run.error().filter(|_| head.status != Status::Cancelled) { (error(failure)) } }
                        td.name { a.plain.text href=(link("/runs", [("workflow", &*head.workflow)])) { (head.workflow) } }
                        td { (status(head.status)) }
                        td.muted { (when(head.created, now)) }
                        td.n.muted { @if head.status.has_ended() { (crate::operator::span(head.updated.since(head.created))) } }
                    }
                }
            }
        }
    }
}

/// The commonest errors of the runs that a filter finds. `given` is that filter's criteria.
pub(super) async fn causes(visit: &Visit, mut filter: Filter, given: &[(&str, &str)]) -> Result<Markup, Error> {
    let (mut groups, mut counted, mut more, began) = (Groups::default(), 0, true, std::time::Instant::now());
    let action = if filter.statuses == [Status::Running] { "retry_now" } else { "retry" };
    filter.error.get_or_insert_default();
    while more && counted < SAMPLE && began.elapsed() < PATIENCE {
        let found;
        (found, more) = visit.site.client.find(&mut filter, 499, PATIENCE).await?;
        found.iter().for_each(|run| groups.add_error(run));
        counted += found.len();
    }
    let groups = groups.into_sorted();
    Ok(html! {
        section #causes .card data-live hidden[groups.is_empty()] {
            .heading {
                h2 { "Why runs are in trouble" }
                span.muted { @if more { "the newest " } (runs(counted)) @if groups.len() > CAUSES { ", with " (groups.len()) " errors" } }
            }
            table.causes {
                tbody {
                    @for (count, cause) in groups.iter().filter_map(|group| Some((group.runs, group.value.as_ref()?))).take(CAUSES) {
                        @let narrowed: Vec<_> = given.iter().copied().filter(|(name, _)| *name != "error_like").chain([("error_like", &**cause)]).collect();
                        tr {
                            td.n { strong { (number(count)) } }
                            td.first { a.cause.text href=(link("/runs", narrowed.clone())) { (cause) } }
                            @if visit.can_act() {
                                td { form method="post" action="/jobs" { (hidden(&narrowed)) button name="action" value=(action) { "Retry…" } } }
                            }
                        }
                    }
                }
            }
        }
    })
}
