//! A job is an action on many runs. It is proposed, confirmed, and then carried out while its page shows its progress.
//!
//! Jobs live in this process alone. A job that is cut short has acted on some of its runs, and not on the rest.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    extract::{Request, State},
    http::StatusCode,
};
use durable_core::error::Error;
use durable_operator::Chosen;
use maud::{Markup, html};
use tokio::sync::Notify;

use super::{
    Answer, PageRequest, Problem, Site, go_to, link,
    offer::{FEW_RUNS, Offer},
    widgets::{hidden, number, run_link, runs},
};

const MAX_JOBS: usize = 8;
/// How long a proposed job can be confirmed for. After that, the chosen runs may no longer be the ones that match.
const OFFER: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub(in crate::web) struct Jobs(Mutex<VecDeque<Arc<Job>>>);

struct Job {
    id: String,
    /// The proposal, with only the first few of the chosen runs, which are kept for display.
    offer: Offer,
    total: usize,
    proposed: Instant,
    progress: Mutex<Progress>,
    stop: Notify,
}

#[derive(Default)]
struct Progress {
    /// All the chosen runs, until the job is confirmed.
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

impl Job {
    fn path(&self) -> String {
        link("/job", [("id", &*self.id)])
    }

    fn title(&self) -> String {
        let verb = self.offer.action.verbs().0;
        format!("{}{} {}", verb[..1].to_uppercase(), &verb[1..], runs(self.total))
    }
}

impl Jobs {
    /// Adds a job that awaits confirmation, and returns the path of the job's page.
    pub(super) fn propose(&self, mut offer: Offer) -> Result<String, Problem> {
        let mut jobs = lock(&self.0);
        if jobs.len() == MAX_JOBS {
            let busy = || Error::Conflict(format!("{MAX_JOBS} jobs are under way: wait for one to end"));
            let oldest = jobs.iter().position(|job| !lock(&job.progress).running).ok_or_else(busy)?;
            jobs.remove(oldest);
        }
        let runs = std::mem::take(&mut offer.choice.runs);
        offer.choice.runs.extend(runs.iter().take(FEW_RUNS).cloned());
        let (id, total) = (uuid::Uuid::new_v4().simple().to_string(), runs.len());
        let progress = Progress { chosen: Some(runs), ..Progress::default() }.into();
        Ok(jobs
            .push_back_mut(Arc::new(Job { id, offer, total, proposed: Instant::now(), progress, stop: Notify::new() }))
            .path())
    }

    /// Renders a banner that leads to each running job, except the job whose page is `here`.
    pub(super) fn banners(&self, here: &str) -> Markup {
        html! {
            @for job in lock(&self.0).iter().filter(|job| job.path() != here) {
                @let progress = lock(&job.progress);
                @if progress.running {
                    p.alert { span { (job.title()) ": " (number(progress.done + progress.refused)) " so far." } a href=(job.path()) { "See or stop it" } }
                }
            }
        }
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
    Ok(go_to(Some(&job.path())))
}

async fn carry_out(site: Site, job: Arc<Job>, chosen: Vec<Chosen>, gap: Option<Duration>) {
    let tell = |id: &str, refusal: Option<Error>| {
        let mut progress = lock(&job.progress);
        *if refusal.is_some() { &mut progress.refused } else { &mut progress.done } += 1;
        progress.refusals.extend(refusal.map(|refusal| (id.into(), refusal)));
        progress.refusals.truncate(FEW_RUNS);
    };
    let stopped_by = tokio::select! {
        outcome = site.operator.act_on_all(&job.offer.action, chosen, gap, tell) => outcome.err().map(|error| error.to_string()),
        () = job.stop.notified() => Some("it was asked to. The few runs in progress may have been acted on".into()),
    };
    let mut progress = lock(&job.progress);
    tracing::info!("from the dashboard, {} of {} were {}", progress.done, runs(job.total), job.offer.action.verbs().1);
    (progress.running, progress.stopped_by) = (false, stopped_by);
}

pub(super) async fn page(visit: PageRequest) -> Answer {
    let job = visit.site.jobs.find(visit.parameters.required("id")?)?;
    let (progress, title) = (lock(&job.progress), job.title());
    let content = match progress.chosen {
        Some(_) => job.offer.render(&visit, &job.id, &title, job.total),
        None => report(&visit, &job, &progress, &title),
    };
    drop(progress);
    Ok(visit.page(&title, content))
}

fn report(visit: &PageRequest, job: &Job, progress: &Progress, title: &str) -> Markup {
    html! {
        section #job .card.narrow data-live="fast" {
            h1 { (title) }
            progress max=(job.total) value=(progress.done + progress.refused) {}
            p {
                @if progress.running { "Under way: " } @else if progress.stopped_by.is_none() { "Done: " }
                (runs(progress.done)) " " (job.offer.action.verbs().1)
                @if progress.refused > 0 { ", and " (number(progress.refused)) " refused" } "."
            }
            @if let Some(why) = &progress.stopped_by { p.alert.text { "It stopped early: " (why) "." } }
            ul.waits { @for (id, refusal) in &progress.refusals { li { (run_link(id)) span.error.text { (refusal) } } } }
            .actions {
                @if progress.running && visit.can_act() {
                    form method="post" action="/job" { (hidden(&[("id", &job.id), ("stop", "1")])) button { "Stop" } }
                }
                a.button href=(job.offer.back) { "Back" }
                a.button href="/" { "Overview" }
            }
        }
    }
}
