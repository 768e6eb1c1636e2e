//! The front page: what is wrong, how work is going, and the latest runs.

use durable_core::{journal::Status, secrets};
use durable_operator::{Filter, Finding, Pause, Statistics, span};
use maud::{Markup, html};

use super::{
    Answer, PageRequest,
    causes::Survey,
    chart::chart,
    link, runs, search,
    widgets::{number, queue_headings, run_path, status},
};

const LATEST: usize = 15;

pub(super) async fn page(visit: PageRequest) -> Answer {
    let operator = &visit.site.operator;
    let statistics = operator.statistics().await?;
    let mut findings = operator.findings(&statistics).await?;
    // Failed and stalled runs are shown in the table of causes instead.
    findings.retain(|finding| !["failed", "stalled"].contains(&finding.code));
    let troubled = [("status", "failed,stalled")];
    let causes =
        Survey::of_newest(&visit, Filter::of(&[Status::Failed, Status::Stalled])).await?.card(&visit, &troubled);
    let (latest, _) = operator.find(&mut Filter::default(), LATEST, runs::MAX_WAIT).await?;
    let (chart, paused) =
        (chart(&visit, statistics.now).await?, statistics.queue_settings.pauses.contains_key(&Pause::Everything));

    let content = html! {
        #state data-live {
            .heading { h1 { "Overview" } .actions { (visit.pause_button(&Pause::Everything, paused, "everything")) } }
            @for finding in &findings { (alert(finding)) }
            .tiles {
                @for (&which, &count) in &statistics.runs {
                    a.tile.(which.as_str()).some[count > 0] href=(link("/runs", [("status", which.as_str())])) {
                        (status(which)) strong { (number(count)) }
                    }
                }
            }
        }
        (causes)
        .columns { (chart) (queues(&statistics)) }
        section.card {
            .heading { h2 { "Latest runs" } a href="/runs" { "All runs" } }
            (search::form(&visit, None, html! {}))
            #latest data-live { (runs::table(&visit, &latest, statistics.now, false)) }
        }
    };
    Ok(visit.page("Overview", content))
}

fn alert(finding: &Finding) -> Markup {
    // No page has more on an inbox, so the alert shows the remedy instead of leading to a page.
    if finding.code.starts_with("inbox_") {
        return html! { p.alert.grave[finding.code != "inbox_rejected"] { span.text { (secrets::mask(&finding.message)) " " code { (finding.remedy) } } } };
    }
    let run = finding.run.as_deref().map(run_path);
    let (page, words) = match finding.code {
        _ if let Some(run) = &run => (&**run, "See the run"),
        "retrying" => ("/runs?status=running&error=*", "See why"),
        _ if finding.code == "unserved_schedule" || finding.remedy.starts_with("durable resume --schedule") => {
            ("/schedules", "Schedules")
        }
        _ => ("/workers", "Workers"),
    };
    let grave =
        ["bad_deploy", "bad_run", "blocked", "no_worker", "unserved", "unserved_schedule"].contains(&finding.code);
    html! { p.alert.grave[grave] { span.text { (secrets::mask(&finding.message)) } a href=(page) { (words) } } }
}

fn queues(statistics: &Statistics) -> Markup {
    html! {
        section #queues .card data-live {
            .heading { h2 { "Queues" } a href="/workers" { (statistics.workers.len()) " worker" @if statistics.workers.len() != 1 { "s" } } }
            table.compact {
                thead { tr { th { "Queue" } (queue_headings()) } }
                tbody {
                    @for queue in statistics.queues() {
                        tr {
                            td { @match &*queue.queue { "resume" => "Workflows", "timer" => "Timers", _ => "Activities" } }
                            td.n { (number(queue.due)) }
                            td.n { (number(queue.held)) }
                            td.n { (number(queue.delayed)) }
                            td.n { @if queue.due > 0 { (span(queue.oldest_due)) } @else { "–" } }
                        }
                    }
                }
            }
        }
    }
}
