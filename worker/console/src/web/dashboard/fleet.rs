//! The pages of workers, schedules and limits.

use std::collections::BTreeSet;

use durable_core::{rules::Queue, workflow::is_built_in};
use durable_operator::{Pause, ScheduleStatus, Statistics, span};
use maud::{Markup, html};

use super::{
    Answer, PageRequest, link,
    widgets::{actions, nothing, number, queue_headings, run_path, status, when},
};

const SCHEDULES_ON_A_PAGE: usize = 100;

pub(super) async fn workers(visit: PageRequest) -> Answer {
    let statistics = visit.site.operator.statistics().await?;
    let done = visit.site.operator.actions_on_no_run().await?;
    let paused = statistics.queue_settings.pauses.contains_key(&Pause::Everything);
    let content = html! {
        #workers data-live {
            .heading { h1 { "Workers" } .actions { (visit.pause_button(&Pause::Everything, paused, "everything")) } }
            @if paused { p.alert { "Everything is paused." } }
            section.card {
                @if statistics.workers.is_empty() {
                    (nothing("No worker is running", html! { "Start some with " code { "durable-supervisor" } "." }))
                } @else {
                    table.stack {
                        thead { tr { th { "Host" } th { "Role" } th.n { "Process" } th { "Build" } th { "Started" } } }
                        tbody {
                            @for worker in &statistics.workers {
                                tr {
                                    td.first.text { (worker.host) @if worker.draining { " " span.badge.warn { "draining" } } }
                                    td { (worker.role) }
                                    td.n data-label="process" { (worker.pid) }
                                    td.muted { code { (worker.build) } }
                                    td.muted { (when(worker.started, statistics.now)) }
                                }
                            }
                        }
                    }
                }
            }
            (types(&visit, &statistics, "Workflows", Queue::Resume, Pause::Workflow))
            (types(&visit, &statistics, "Activities", Queue::Activity, Pause::Activity))
            (actions(&done, statistics.now))
        }
    };
    Ok(visit.page("Workers", content))
}

/// Renders a table of the workflows, or of the activities, that are served, have messages or are paused.
fn types(
    visit: &PageRequest,
    statistics: &Statistics,
    title: &str,
    queue: Queue,
    pause: fn(String) -> Pause,
) -> Markup {
    let (kind, lanes) = (queue.type_kind(), || statistics.lanes.iter().filter(move |lane| lane.queue == queue));
    let served = statistics.workers.iter().flat_map(|worker| &worker.serves).map(|(kind, name)| (&**kind, &**name));
    let known = served.chain(statistics.queue_settings.pauses.keys().map(Pause::parts)).filter(|(its, _)| *its == kind);
    let mut names: BTreeSet<_> = known.map(|(_, name)| name).chain(lanes().map(|lane| &*lane.name)).collect();
    // A command is a workflow too. It is listed only as an activity, since only that pause holds it everywhere.
    let is_command = |name: &str| {
        queue == Queue::Resume && statistics.workers.iter().any(|it| it.declares.command_workflows.contains(name))
    };
    let is_unused =
        |name: &str| (name.starts_with("sample.") || is_built_in(name)) && lanes().all(|lane| lane.name != name);
    names.retain(|name| {
        !name.is_empty() && !is_command(name) && !is_unused(name)
            || statistics.queue_settings.pauses.contains_key(&pause((*name).into()))
    });
    let runs_of = |name: &str| match queue {
        Queue::Activity => link("/runs", [("waiting_on", &*format!("activity:{name}"))]),
        _ => link("/runs", [("workflow", name)]),
    };
    html! {
        section.card hidden[names.is_empty()] {
            .heading { h2 { (title) } }
            table.stack {
                thead { tr { th { "Name" } th.n { "Workers" } (queue_headings()) td {} } }
                tbody {
                    @for name in names {
                        @let (own, pause) = (|| lanes().filter(|lane| lane.name == name), pause(name.into()));
                        @let workers = statistics.workers.iter().filter(|worker| worker.has(kind, name)).count();
                        tr {
                            td.first {
                                a.text href=(runs_of(name)) { (name) }
                                @if statistics.queue_settings.is_paused(queue, name) { " " span.badge.warn { "paused" } }
                                @if workers == 0 { " " span.badge.bad { "not served" } }
                            }
                            td.n data-label="workers" { (workers) }
                            td.n data-label="waiting" { (number(own().map(|lane| lane.due).sum::<i64>())) }
                            td.n data-label="running" { (number(own().map(|lane| lane.held).sum::<i64>())) }
                            td.n data-label="for later" { (number(own().map(|lane| lane.delayed).sum::<i64>())) }
                            td.n { @if let Some(due) = own().filter_map(|lane| lane.oldest_due).min() { (span(statistics.now.since(due))) } }
                            td.n { (visit.pause_button(&pause, statistics.queue_settings.pauses.contains_key(&pause), "")) }
                        }
                    }
                }
            }
        }
    }
}

pub(super) async fn schedules(visit: PageRequest) -> Answer {
    let [prefix, after] = ["prefix", "after"].map(|name| visit.parameters.text(name).unwrap_or_default());
    let (operator, now) = (&visit.site.operator, visit.site.operator.now().await?);
    let (schedules, next) = operator.schedules(prefix, after, SCHEDULES_ON_A_PAGE).await?;
    let content = html! {
        .heading {
            h1 { "Schedules" }
            form.actions action="/schedules" hidden[next.is_none() && prefix.is_empty() && after.is_empty()] {
                input type="search" name="prefix" value=(prefix) placeholder="Name begins with" aria-label="Name begins with";
                button { "Find" }
            }
        }
        section #schedules .card data-live {
            @if schedules.is_empty() {
                (nothing("No schedules", html! { "Declare one in your code, or make one with " code { "durable schedule" } "." }))
            } @else {
                table.stack {
                    thead { tr { th { "Schedule" } th { "Starts" } th { "When" } th { "Last" } th { "Next" } td {} } }
                    tbody {
                        @for it in &schedules {
                            tr {
                                td.first { a.text href=(link("/runs", [("id_prefix", &*format!("{}@", it.name))])) { (it.name) } }
                                td.text data-label="starts" { (it.workflow) }
                                td { code { (it.when) } }
                                td data-label="last" {
                                    @match (it.last_at, it.last_run.as_ref().zip(it.last_status)) {
                                        (Some(at), Some((run, ended))) => { a href=(run_path(run)) { (when(at, now)) } " " (status(ended)) },
                                        (Some(at), None) => (when(at, now)),
                                        (None, _) => span.muted { "never" },
                                    }
                                }
                                td data-label="next" {
                                    @if [ScheduleStatus::Starts, ScheduleStatus::WorkflowPaused].contains(&it.outlook) {
                                        (it.next_local) " " span.muted { (when(it.next_at, now)) }
                                    }
                                    @if let Some(why) = it.blocked_reason() { span.blocked.text { (why) } }
                                }
                                td.n { (visit.pause_button(&Pause::Schedule(it.name.clone()), it.paused, "")) }
                            }
                        }
                    }
                }
                @if let Some(next) = &next { p { a.button href=(link("/schedules", [("prefix", prefix), ("after", next)])) { "More" } } }
            }
        }
    };
    Ok(visit.page("Schedules", content))
}

pub(super) async fn limits(visit: PageRequest) -> Answer {
    let limits = visit.site.operator.limits(&visit.site.operator.statistics().await?).await?;
    let or_none = |text: String| if text.is_empty() { "–".into() } else { text };
    let content = html! {
        .heading { h1 { "Limits" } }
        section #limits .card data-live {
            @if limits.is_empty() {
                (nothing("No limits", html! { "Add " code { "[limits.NAME]" } " to durable.toml, or call " code { "Activity::limit" } "." }))
            } @else {
                table.stack {
                    thead { tr { th { "Limit" } th { "Overall" } th { "For each key" } th.n { "Running" } th { "Holds back" } th { "Activities" } } }
                    tbody {
                        @for it in &limits {
                            tr {
                                td.first.text { strong { (it.name) } }
                                td data-label="overall" { (or_none(it.overall.to_string())) }
                                td data-label="for each key" { (or_none(it.per_key.to_string())) }
                                td.n data-label="running" { (or_none(it.running.map(number).unwrap_or_default())) }
                                td data-label="holds back" {
                                    @for hold in &it.holds { span.blocked.text { (hold.in_words()) } }
                                    @let others = it.waiting - it.holds.iter().map(|hold| hold.waiting).sum::<i64>();
                                    @if others > 0 { span.blocked { (number(others)) " on other keys" } }
                                    @if it.waiting == 0 { span.muted { "nothing" } }
                                }
                                td.rest {
                                    @for (index, name) in it.activities.iter().enumerate() {
                                        @if index > 0 { ", " }
                                        a.text href=(link("/runs", [("waiting_on", &*format!("activity:{name}"))])) { (name) }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    };
    Ok(visit.page("Limits", content))
}
