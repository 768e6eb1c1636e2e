//! A bulk action applies to many runs. It is proposed, confirmed, and then carried out while its page shows its progress.
//!
//! Bulk actions live in this process alone. One that is cut short has acted on some of its runs, and not on the rest.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use axum::{extract::Request, http::StatusCode};
use durable_core::error::Error;
use durable_operator::Chosen;
use maud::{Markup, html};
use tokio::sync::Notify;

use super::{
    Answer, PageRequest, Problem, Site, go_to, link,
    proposal::{FEW_RUNS, Proposal},
    widgets::{hidden, number, run_link, runs},
};
use crate::web::actor::Acting;

const MAX_AT_ONCE: usize = 8;
/// How long a proposed bulk action can be confirmed for. After that, the chosen runs may no longer be the ones that match.
const PROPOSAL_LASTS: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub(in crate::web) struct BulkActions(Mutex<VecDeque<Arc<BulkAction>>>);

struct BulkAction {
    id: String,
    /// The proposal, with only the first few of the chosen runs, which are kept for display.
    proposal: Proposal,
    total: usize,
    proposed: Instant,
    progress: Mutex<Progress>,
    stop: Notify,
}

#[derive(Default)]
struct Progress {
    /// All the chosen runs, until the bulk action is confirmed.
    chosen: Option<Vec<Chosen>>,
    running: bool,
    done: usize,
    refused: usize,
    refusals: Vec<(String, Error)>,
    stopped_by: Option<String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BulkAction {
    fn path(&self) -> String {
        link("/bulk-action", [("id", &*self.id)])
    }

    fn title(&self) -> String {
        let verb = self.proposal.action.verbs().0;
        format!("{}{} {}", verb[..1].to_uppercase(), &verb[1..], runs(self.total))
    }
}

impl BulkActions {
    /// Adds a bulk action that awaits confirmation, and returns the path of its page.
    pub(super) fn propose(&self, mut proposal: Proposal) -> Result<String, Problem> {
        let mut bulk_actions = lock(&self.0);
        if bulk_actions.len() == MAX_AT_ONCE {
            let busy = || Error::Conflict(format!("{MAX_AT_ONCE} bulk actions are under way: wait for one to end"));
            let oldest = bulk_actions.iter().position(|bulk| !lock(&bulk.progress).running).ok_or_else(busy)?;
            bulk_actions.remove(oldest);
        }
        let runs = std::mem::take(&mut proposal.choice.runs);
        proposal.choice.runs.extend(runs.iter().take(FEW_RUNS).cloned());
        let (id, total) = (uuid::Uuid::new_v4().simple().to_string(), runs.len());
        let progress = Progress { chosen: Some(runs), ..Progress::default() }.into();
        Ok(bulk_actions
            .push_back_mut(Arc::new(BulkAction {
                id,
                proposal,
                total,
                proposed: Instant::now(),
                progress,
                stop: Notify::new(),
            }))
            .path())
    }

    /// Renders a banner that leads to each running bulk action, except the one whose page is `here`.
    pub(super) fn banners(&self, here: &str) -> Markup {
        html! {
            @for bulk in lock(&self.0).iter().filter(|bulk| bulk.path() != here) {
                @let progress = lock(&bulk.progress);
                @if progress.running {
                    p.alert { span { (bulk.title()) ": " (number(progress.done + progress.refused)) " so far." } a href=(bulk.path()) { "See or stop it" } }
                }
            }
        }
    }

    fn find(&self, id: &str) -> Result<Arc<BulkAction>, Problem> {
        let stands = |bulk: &&Arc<BulkAction>| {
            bulk.id == id && (bulk.proposed.elapsed() < PROPOSAL_LASTS || lock(&bulk.progress).chosen.is_none())
        };
        let gone = "this bulk action is too old, or the dashboard has restarted: search for the runs again, to see how they stand";
        lock(&self.0).iter().find(stands).cloned().ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "no_route", gone))
    }
}

/// Confirms a bulk action, or stops it. A second click does nothing.
pub(super) async fn control(Acting(site): Acting, request: Request) -> Answer {
    let form = site.form(request).await?;
    let bulk = site.bulk_actions.find(form.required("id")?)?;
    let gap = form.get::<std::num::NonZeroU32>("rate")?.map(|rate| Duration::from_secs(1) / rate.get());
    let mut progress = lock(&bulk.progress);
    if form.text("stop").is_some() {
        bulk.stop.notify_one();
    } else if let Some(chosen) = progress.chosen.take() {
        progress.running = true;
        tokio::spawn(carry_out(site.clone(), bulk.clone(), chosen, gap));
    }
    Ok(go_to(Some(&bulk.path())))
}

async fn carry_out(site: Site, bulk: Arc<BulkAction>, chosen: Vec<Chosen>, gap: Option<Duration>) {
    let tell = |id: &str, refusal: Option<Error>| {
        let mut progress = lock(&bulk.progress);
        *if refusal.is_some() { &mut progress.refused } else { &mut progress.done } += 1;
        progress.refusals.extend(refusal.map(|refusal| (id.into(), refusal)));
        progress.refusals.truncate(FEW_RUNS);
    };
    let stopped_by = tokio::select! {
        outcome = site.operator.act_on_all(&bulk.proposal.action, chosen, gap, tell) => outcome.err().map(|error| error.to_string()),
        () = bulk.stop.notified() => Some("it was asked to. The few runs in progress may have been acted on".into()),
    };
    let mut progress = lock(&bulk.progress);
    tracing::info!(
        "from the dashboard, {} of {} were {}",
        progress.done,
        runs(bulk.total),
        bulk.proposal.action.verbs().1
    );
    (progress.running, progress.stopped_by) = (false, stopped_by);
}

pub(super) async fn page(visit: PageRequest) -> Answer {
    let bulk = visit.site.bulk_actions.find(visit.parameters.required("id")?)?;
    let (progress, title) = (lock(&bulk.progress), bulk.title());
    let content = match progress.chosen {
        Some(_) => bulk.proposal.render(&visit, &bulk.id, &title, bulk.total),
        None => report(&visit, &bulk, &progress, &title),
    };
    drop(progress);
    Ok(visit.page(&title, content))
}

fn report(visit: &PageRequest, bulk: &BulkAction, progress: &Progress, title: &str) -> Markup {
    html! {
        section #bulk-action .card.narrow data-live="fast" {
            h1 { (title) }
            progress max=(bulk.total) value=(progress.done + progress.refused) {}
            p {
                @if progress.running { "Under way: " } @else if progress.stopped_by.is_none() { "Done: " }
                (runs(progress.done)) " " (bulk.proposal.action.verbs().1)
                @if progress.refused > 0 { ", and " (number(progress.refused)) " refused" } "."
            }
            @if let Some(why) = &progress.stopped_by { p.alert.text { "It stopped early: " (why) "." } }
            ul.waits { @for (id, refusal) in &progress.refusals { li { (run_link(id)) span.error.text { (refusal) } } } }
            .actions {
                @if progress.running && visit.can_act() {
                    form method="post" action="/bulk-action" { (hidden(&[("id", &bulk.id), ("stop", "1")])) button { "Stop" } }
                }
                a.button href=(bulk.proposal.back) { "Back" }
                a.button href="/" { "Overview" }
            }
        }
    }
}
