//! An action on many runs: proposed, confirmed, and then carried out while its page shows how far it has got.
//!
//! Jobs live in this process alone. One that is cut short has acted on some of its runs, and not on the rest.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    extract::{Request, State},
    http::StatusCode,
};
use maud::{Markup, html};
use tokio::sync::Notify;

use super::{
    Answer, Problem, Site, Visit, go_to, link,
    widgets::{hidden, number, run_link, runs, status},
};
use crate::{
    error::Error,
    operator::{Action, Chosen},
    store::Retry,
};

const MAX_JOBS: usize = 8;
/// After this long the runs that were chosen may no longer be those that match.
const OFFER: Duration = Duration::from_secs(15 * 60);
/// How many runs, and how many refusals, are named.
const FEW: usize = 8;

#[derive(Default)]
pub(in crate::web) struct Jobs(Mutex<VecDeque<Arc<Job>>>);

struct Job {
    id: String,
    action: Action,
    total: usize,
    first: Vec<Chosen>,
    /// What they were chosen by, in words.
    criteria: Vec<String>,
    /// The page that it was proposed from.
    back: String,
    proposed: Instant,
    progress: Mutex<Progress>,
    stop: Notify,
}

#[derive(Default)]
struct Progress {
    /// Until it is confirmed.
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

impl Jobs {
    /// Returns the path of its page.
    pub(super) fn propose(
        &self,
        action: Action,
        runs: Vec<Chosen>,
        back: String,
        criteria: Vec<String>,
    ) -> Result<String, Problem> {
        let mut jobs = lock(&self.0);
        if jobs.len() == MAX_JOBS {
            let busy = || Error::Conflict(format!("{MAX_JOBS} jobs are under way: wait for one to end"));
            let oldest = jobs.iter().position(|job| !lock(&job.progress).running).ok_or_else(busy)?;
            jobs.remove(oldest);
        }
        let (id, total, first) =
            (uuid::Uuid::new_v4().simple().to_string(), runs.len(), runs.iter().take(FEW).cloned().collect());
        let (path, progress) =
            (link("/job", [("id", &*id)]), Progress { chosen: Some(runs), ..Progress::default() }.into());
        jobs.push_back(Arc::new(Job {
            id,
            action,
            total,
            first,
            criteria,
            back,
            proposed: Instant::now(),
            progress,
            stop: Notify::new(),
        }));
        Ok(path)
    }

    fn find(&self, id: &str) -> Result<Arc<Job>, Problem> {
        let stands =
            |job: &&Arc<Job>| job.id == id && (job.proposed.elapsed() < OFFER || lock(&job.progress).chosen.is_none());
        let gone =
            "this job is too old, or the dashboard has restarted: search for the runs again, to see how they stand";
        lock(&self.0).iter().find(stands).cloned().ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "no_route", gone))
    }
}

/// Confirms a job, or stops it. A second click does nothing.
pub(super) async fn control(State(site): State<Site>, request: Request) -> Answer {
    let form = site.form(request).await?;
    let job = site.jobs.find(form.required("id")?)?;
    let gap = form.get::<std::num::NonZeroU32>("rate")?.map(|rate| Duration::from_secs(1) / rate.get());
    let mut progress = lock(&job.progress);
    if form.text("stop").is_some() {
        job.stop.notify_one();
    } else if let Some(chosen) = progress.chosen.take() {
        progress.running = true;
        tokio::spawn(carry_out(site.clone(), job.clone(), chosen, gap));
    }
    Ok(go_to(Some(&link("/job", [("id", &*job.id)]))))
}

async fn carry_out(site: Site, job: Arc<Job>, chosen: Vec<Chosen>, gap: Option<Duration>) {
    let tell = |id: &str, refusal: Option<Error>| {
        let mut progress = lock(&job.progress);
        *if refusal.is_some() { &mut progress.refused } else { &mut progress.done } += 1;
        progress.refusals.extend(refusal.map(|refusal| (id.into(), refusal)));
        progress.refusals.truncate(FEW);
    };
    let stopped_by = tokio::select! {
        outcome = site.client.act_on_all(&job.action, chosen, gap, tell) => outcome.err().map(|error| error.to_string()),
        () = job.stop.notified() => Some("it was asked to. The few runs in hand may have been acted on".into()),
    };
    let mut progress = lock(&job.progress);
    tracing::info!("from the dashboard, {} of {} were {}", progress.done, runs(job.total), job.action.verbs().1);
    (progress.running, progress.stopped_by) = (false, stopped_by);
}

pub(super) async fn page(visit: Visit) -> Answer {
    let job = visit.site.jobs.find(visit.parameters.required("id")?)?;
    let (progress, verb) = (lock(&job.progress), job.action.verbs().0);
    let title = format!("{}{} {}", verb[..1].to_uppercase(), &verb[1..], runs(job.total));
    let content = if progress.chosen.is_some() { offer(&job, &title) } else { report(&job, &progress, &title) };
    Ok(visit.page(&title, content))
}

fn offer(job: &Job, title: &str) -> Markup {
    let (effect, grave) = match &job.action {
        Action::Retry(Retry::Onward) => {
            ("Each goes on from where it stopped. Nothing that completed runs again.".into(), false)
        }
        Action::Retry(Retry::Now) => {
            ("Each goes on at once. One that has failed or stalled gets fresh attempts.".into(), false)
        }
        Action::Retry(Retry::FromStart) => ("Every step runs again, under a new idempotency key.".into(), true),
        Action::Cancel => ("Each is asked to stop, and can undo what it has done.".into(), true),
        Action::Terminate { .. } => ("Each stops now, and undoes nothing.".into(), true),
        Action::Signal { name, .. } => (format!("Each gets the signal {name}, even if it has had one before."), false),
    };
    html! {
        section.card.narrow {
            @if job.total == 0 {
                h1 { "Nothing to " (job.action.verbs().0) }
                p { "No run that matches is in a state for that." }
                p { a href=(job.back) { "Back" } }
            } @else {
                h1 { (title) "?" }
                p.text { (effect) }
                @if !job.criteria.is_empty() { p.muted.text { "Chosen by " (job.criteria.join("; ")) } }
                ul.waits {
                    @for run in &job.first { li { (run_link(&run.id)) " " (status(run.status)) } }
                    @if job.total > FEW { li.muted { "and " (number(job.total - FEW)) " more" } }
                }
                form.fields method="post" action="/job" {
                    (hidden(&[("id", &job.id)]))
                    @if job.total > 1 {
                        label { "Pace" select name="rate" {
                            option value="" { "as fast as it goes" }
                            @for rate in [100, 10, 1] { option value=(rate) { (rate) " a second" } }
                        } }
                    }
                    button #confirm .primary.danger[grave] { (title) }
                    a.button href=(job.back) { "Back" }
                }
            }
        }
    }
}

fn report(job: &Job, progress: &Progress, title: &str) -> Markup {
    html! {
        section #job .card.narrow data-live="fast" {
            h1 { (title) }
            progress max=(job.total) value=(progress.done + progress.refused) {}
            p {
                @if progress.running { "Under way: " } @else if progress.stopped_by.is_none() { "Done: " }
                (runs(progress.done)) " " (job.action.verbs().1)
                @if progress.refused > 0 { ", and " (number(progress.refused)) " refused" } "."
            }
            @if let Some(why) = &progress.stopped_by { p.alert.text { "It stopped early: " (why) "." } }
            ul.waits { @for (id, refusal) in &progress.refusals { li { (run_link(id)) span.error.text { (refusal) } } } }
            .actions {
                @if progress.running {
                    form method="post" action="/job" { (hidden(&[("id", &job.id), ("stop", "1")])) button { "Stop" } }
                }
                a.button href=(job.back) { "Back" }
                a.button href="/" { "Overview" }
            }
        }
    }
}
