//! The application that the simulated workers run, in its two builds. Its activities report their effects to the judge.

use std::{cell::RefCell, collections::BTreeMap, sync::Arc, time::Duration};

use durable_core::{
    activity::{ActivityError, AttemptState, Fault},
    contract::{Activity, Query, Signal, Update, Workflow},
    error::Error,
    journal::{Failure, Json, kind},
    limit::Limit,
    registry::{Function, Launch, MakeState, Registry, Rules},
    rules::LARGE_BYTES,
    schedule::Schedule,
    workflow::{Call, Context, Either, Result},
};
use durable_engine::attempt::Attempt;
use durable_worker::App;
use futures_util::{FutureExt, future::LocalBoxFuture};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep, sleep_until};

use super::{
    judge::{ITEMS, Judge},
    plan::{Job, Kind, Label, Plan},
    process::Process,
};

/// The workflow that interprets a plan. It returns the numbers of the effects and signals that it has seen.
pub(super) const PLAN: Workflow<Plan, Vec<u64>> = Workflow::new("plan");
pub(super) const GO: Signal<u64> = Signal::new("go");
/// The signal that runs send each other. No workflow receives it, and all of them allow it to be late.
pub(super) const TOLD: Signal<u64> = Signal::new("told");
/// An update that the workflow answers with its input plus one.
pub(super) const NEXT: Update<u64, u64> = Update::new("next");
/// An update like `NEXT`, but answered by a handler that sleeps first.
pub(super) const ASK: Update<u64, u64> = Update::new("ask");
/// A query that the workflow answers with its input.
pub(super) const ECHO: Query<u64, u64> = Query::new("echo");
/// The name of the value that a saga records when it succeeds.
pub(super) const KEPT: &str = "kept";

pub(super) const TAG: &str = "gpu";
/// The only host whose workers have [`TAG`].
pub(super) const TAGGED_HOST: &str = "east";

pub(super) const AT_ONCE: usize = 2;
pub(super) const RATE: (usize, Duration) = (10, Duration::from_secs(1));
/// How long a command keeps running after it is told to stop. `TIME_TO_STOP` is how long it is allowed.
const IGNORES_STOP: Duration = Duration::from_millis(400);
const TIME_TO_STOP: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Build {
    Old,
    New,
}

/// An activity's input or result, with padding that makes it large if its job asks for that.
#[derive(Serialize, Deserialize)]
pub(super) struct Padded<T>(pub T, String);

impl<T> Padded<T> {
    pub fn for_job(value: T, job: &Job) -> Self {
        if !job.large {
            return Self(value, String::new());
        }
        LARGE_JOBS.with_borrow_mut(|jobs| jobs.insert(job.label, job.clone()));
        Self(value, "x".repeat(LARGE_BYTES))
    }
}

thread_local! {
    /// The jobs whose events leave only stubs in their journals. A stub has the label, by which the judge finds the rest.
    static LARGE_JOBS: RefCell<BTreeMap<Label, Job>> = RefCell::default();
}

/// Returns the first number of a value, if a stub has only the beginning of that value.
fn number_in_stub(value: &Json) -> Option<u64> {
    let beginning = value.decode::<String>("value").ok()?;
    beginning.split(|it: char| !it.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

pub(super) fn job_in(input: &Json) -> Job {
    match number_in_stub(input) {
        Some(label) => LARGE_JOBS.with_borrow(|jobs| jobs[&(label as Label)].clone()),
        None => input.decode::<Padded<Job>>("input").unwrap().0,
    }
}

pub(super) fn number_in(result: &Json) -> u64 {
    number_in_stub(result).unwrap_or_else(|| result.decode::<Padded<u64>>("result").unwrap().0)
}

/// The type of every activity here. The result is the number of the effect that produced it.
pub(super) type Work = Activity<Padded<Job>, Padded<u64>>;

pub(super) fn activity(kind: Kind) -> Work {
    let named = |name| Work::new(name).attempts(3).backoff(Duration::from_millis(40));
    match kind {
        Kind::Plain => named("plain"),
        Kind::AtMostOnce => Work::new("once").at_most_once(),
        Kind::NoOverlap => named("alone").no_overlap(),
        Kind::Limited => named("limited").limit(Limit::new("at-once").concurrency(AT_ONCE as u32)),
        Kind::LimitedByKey => {
            named("keyed").limit(Limit::new("each-key").concurrency_per_key(1)).limit_key(|job| job.0.limit_key())
        }
        Kind::Rated => named("rated").limit(Limit::new("rate").rate(RATE.0 as u32, RATE.1)),
        Kind::Hurried => named("hurried").attempt_timeout(Duration::from_millis(300)).deadline(Duration::from_secs(1)),
        Kind::Stalling => named("stalling").attempts(1).stall_when_exhausted().requires(&[TAG]),
        Kind::Command => named("command"),
        Kind::CommandAtMostOnce => Work::new("command").at_most_once(),
        Kind::New => named("new"),
        Kind::Undo => named("undo").attempts(20),
    }
}

/// The state that a worker's activities share.
#[derive(Clone)]
pub(super) struct Surroundings {
    pub judge: Arc<Judge>,
    pub process: Arc<Process>,
}

pub(super) fn app(
    build: Build,
    schedule: Option<&(Schedule, Plan)>,
    surroundings: Surroundings,
) -> (Registry, MakeState) {
    let state = surroundings.clone();
    let mut app = App::with_state(|| async { Ok::<_, Error>(state) });
    let functions = [
        Kind::Plain,
        Kind::AtMostOnce,
        Kind::NoOverlap,
        Kind::Limited,
        Kind::LimitedByKey,
        Kind::Rated,
        Kind::Hurried,
        Kind::Stalling,
        Kind::Undo,
    ];
    for kind in functions.into_iter().chain((build == Build::New).then_some(Kind::New)) {
        app = app.activity(activity(kind), function);
    }
    if let Some((schedule, plan)) = schedule {
        app = app.schedule(schedule.clone(), PLAN, plan);
    }
    let (mut registry, make_state) = app.into_parts();
    add_workflow(&mut registry, build);
    let command = Function::command(TIME_TO_STOP, move |launch| command(launch, surroundings.clone()));
    registry.add_activity(activity(Kind::Command).name(), Rules::default(), command);
    (registry, make_state)
}

pub(super) fn add_workflow(registry: &mut Registry, build: Build) {
    let workflow = move |cx: Context, plan: Plan| async move {
        cx.on_query(ECHO, |number| number);
        cx.allow_late(TOLD)?;
        let steps = cx.clone();
        cx.on_update(ASK, async move |number| {
            steps.sleep(Duration::from_millis(number % 5 * 200)).await.map(|()| number + 1)
        });
        follow(&cx, build, &plan).await
    };
    registry.add_workflow(PLAN.name(), durable_core::workflow::Code::new(workflow));
}

fn call(cx: &Context, job: &Job) -> Call<Padded<u64>> {
    cx.call(activity(job.kind), &Padded::for_job(job.clone(), job))
}

fn follow<'a>(cx: &'a Context, build: Build, plan: &'a Plan) -> LocalBoxFuture<'a, Result<Vec<u64>>> {
    let (next, mut seen) = (move |plan| follow(cx, build, plan), Vec::new());
    async move {
        match plan {
            Plan::Call(job) => seen.push(call(cx, job).await?.0),
            Plan::Sleep(ms) => cx.sleep(Duration::from_millis(*ms)).await?,
            Plan::Forever => cx.sleep(Duration::from_secs(86_400)).await?,
            Plan::Signal => {
                seen.push(cx.receive(GO).await?);
                cx.stream(&seen).and(cx.set_label("signal", seen[0]))?;
            }
            Plan::Update => {
                let (number, reply) = cx.receive_update(NEXT).await?;
                reply.send(&(number + 1));
                seen.push(number);
            }
            Plan::Tell(id) => {
                cx.signal_link(TOLD, Duration::from_secs(60)).await?;
                let is_gone = |it: &Failure| [kind::UNKNOWN_RUN, kind::RUN_ENDED].contains(&it.kind());
                cx.signal(id, TOLD, &0).await.or_else(|it| if is_gone(&it) { Ok(()) } else { Err(it) })?;
            }
            Plan::Seq(plans) => {
                for plan in plans {
                    seen.extend(next(plan).await?);
                }
            }
            Plan::All(plans) => seen = cx.all(plans.iter().map(next)).await?.concat(),
            Plan::Race(first, second) => {
                let (Either::First(won) | Either::Second(won)) = cx.race(next(first), next(second)).await?;
                seen = won;
            }
            Plan::Timeout(ms, plan) => {
                seen = cx.timeout(Duration::from_millis(*ms), next(plan)).await?.unwrap_or_default()
            }
            Plan::Try(plan) => {
                seen = next(plan).await.or_else(|it| if it.is_cancelled() { Err(it) } else { Ok(seen) })?
            }
            Plan::Saga(label, steps, then) => {
                cx.saga(async |saga| {
                    for (step, undo) in steps {
                        let (undoing, undo) = (activity(Kind::Undo), Padded::for_job(undo.clone(), undo));
                        if let Plan::Call(job) = step
                            && job.label % 2 == 0
                        {
                            seen.push(saga.undo_of(call(cx, job), undoing, undo).await?.0);
                        } else {
                            saga.undo(undoing, undo);
                            seen.extend(next(step).await?);
                        }
                    }
                    seen.extend(next(then).await?);
                    cx.record(KEPT, || *label)
                })
                .await?;
            }
            Plan::Child(close, plan) => seen = cx.child(PLAN.on_parent_close(*close), plan).await?,
            Plan::Changed(job) if build == Build::New && cx.changed(&job.label.to_string()) => {
                seen.push(call(cx, job).await?.0);
            }
            Plan::Changed(_) => {}
            Plan::Continue(first, ms, second) => {
                next(first).await?;
                // This update is left unanswered, so the run must receive it again after it continues as new.
                let _in_flight = cx.timeout(Duration::from_millis(*ms), cx.receive_update(NEXT)).await?;
                cx.handlers_idle().await?;
                return cx.continue_as_new(PLAN, second).await;
            }
        }
        Ok(seen)
    }
    .boxed_local()
}

/// The body of every activity that is not a command. It freezes with its worker. It checks `holds()` before it begins,
/// as the manual advises, and never checks again whether it should stop.
async fn function(attempt: Attempt<Surroundings>, Padded(job, _): Padded<Job>) -> Result<Padded<u64>, ActivityError> {
    let Surroundings { judge, process } = attempt.state();
    let work = async {
        if !attempt.holds() {
            return Err(ActivityError::retry_after(Duration::ZERO, "it woke without its claim"));
        }
        let (effect, half) = (judge.begin(&attempt.attempt_state, process, &job), Duration::from_millis(job.ms / 2));
        let stream = async |items: std::ops::Range<u64>| {
            for item in items.filter(|_| job.streams()) {
                attempt.stream(&(effect.number(), item)).await.ok();
            }
        };
        stream(0..1).await;
        pause(half).await;
        stream(1..2).await;
        if job.checkpoints {
            attempt.checkpoint(&job.label).await.ok();
        }
        pause(half).await;
        stream(2..ITEMS).await;
        effect.end().map(|number| Padded::for_job(number, &job)).ok_or_else(planned_failure)
    };
    process.while_awake(work).await
}

async fn command(launch: Launch, Surroundings { judge, process }: Surroundings) -> Result<Json, Fault> {
    launch.check_wanted()?;
    let Padded::<Job>(job, _) = launch.input.decode("input").unwrap();
    let effect = judge.begin(&launch.attempt_state, &process, &job);
    let told_to_stop = async {
        launch.attempt_state.held.clone().wait_for(|held| !held).await.ok();
        sleep(IGNORES_STOP).await;
    };
    let number = tokio::select! {
        biased;
        () = kill_deadline(&launch.attempt_state) => None,
        () = pause(Duration::from_millis(job.ms)) => effect.end(),
        () = told_to_stop => None,
    };
    let result = number.map(|number| Json::encode("result", &Padded::for_job(number, &job)).unwrap());
    result.ok_or_else(|| planned_failure().into_fault(durable_core::journal::FORMAT))
}

/// Returns at the moment when a command's keeper would kill the command.
async fn kill_deadline(attempt_state: &AttemptState) {
    while attempt_state.lease.kill_deadline().is_none_or(|last| Instant::now() < last) {
        sleep_until(attempt_state.lease.kill_deadline().unwrap_or(Instant::now() + Duration::from_secs(1))).await;
    }
}

async fn pause(length: Duration) {
    if !length.is_zero() {
        sleep(length).await;
    }
}

fn planned_failure() -> ActivityError {
    std::io::Error::other("it did not get done").into()
}
