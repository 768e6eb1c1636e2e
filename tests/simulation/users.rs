//! Simulated users, who act on runs through the real client. The judge checks everything that is confirmed to them.

use std::{rc::Rc, time::Duration};

use durable_core::{
    error::Error,
    journal::{Step, kind},
    workflow::is_built_in,
};
use durable_engine::client::Run;
use durable_store::{OnceRecord, Pause, Retry};
use fastrand::Rng;
use tokio::time::sleep;
use tracing::info;

use super::{
    plan::{Plan, milliseconds},
    program::{ASK, ECHO, GO, NEXT, PLAN},
    scenario::World,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Act {
    StartAgain,
    Signal,
    Update,
    Query,
    Cancel,
    Terminate,
    Retry(Retry),
    SignalsInSql,
    CancelInSql,
    /// Sends an update that the workflow answers in a handler.
    Ask,
    Reuse,
    SignalWithStart,
    /// Stores a blob and a record of `once` for the run, as an attempt would.
    Belongings,
    /// Goes back to some step, and perhaps gives it a result.
    GoBack,
}

impl Act {
    pub const ALL: [Self; 16] = [
        Self::StartAgain,
        Self::Signal,
        Self::Update,
        Self::Query,
        Self::Cancel,
        Self::Terminate,
        Self::Retry(Retry::FromFailure),
        Self::Retry(Retry::Now),
        Self::Retry(Retry::FromStart),
        Self::SignalsInSql,
        Self::CancelInSql,
        Self::Ask,
        Self::Reuse,
        Self::SignalWithStart,
        Self::Belongings,
        Self::GoBack,
    ];

    pub async fn on(self, world: &World, id: &str, plan: &Plan) {
        let (run, number, judge): (Run<Vec<u64>>, _, _) = (world.client.run(id), world.next_number(), &world.judge);
        let key = format!("key-{number}");
        info!("{id}: a user asks for {self:?}");
        let outcome = match self {
            Self::StartAgain | Self::Reuse => {
                judge.start_asked(id);
                let start = world.client.start(PLAN, plan).id(id);
                let start = if matches!(self, Self::Reuse) { start.reuse_id() } else { start };
                start.await.map(|_| judge.confirmed(id, None))
            }
            Self::SignalWithStart => {
                judge.start_asked(id);
                judge.sent_with_start(number);
                let start = world.client.start(PLAN, plan).id(id).reuse_id().signal(GO, &number).signal_key(&key);
                start.await.map(|_| judge.confirmed(id, Some(&key)))
            }
            Self::Belongings => store_belongings(world, id, number).await,
            Self::Signal => run.signal(GO, &number).key(&key).await.map(|()| judge.confirmed(id, Some(&key))),
            Self::Update | Self::Ask => {
                let update = if matches!(self, Self::Ask) { ASK } else { NEXT };
                run.update(update, &number).key(&key).await.map(|answer| {
                    judge.confirmed(id, Some(&key));
                    judge.answered(id, answer, number + 1);
                })
            }
            Self::Query => run.query(ECHO, &number).await.map(|answer| judge.answered(id, answer, number)),
            Self::SignalsInSql => {
                let numbers = [number, world.next_number()];
                judge.in_order(numbers[0], numbers[1]);
                let rows = numbers.map(|number| row("signal", id, GO.name(), number.to_string()));
                let inserted = world.inbox().put_in_inbox(rows.into()).await;
                inserted.map(|()| numbers.into_iter().for_each(|number| judge.in_inbox(id, number)))
            }
            Self::CancelInSql => world.inbox().put_in_inbox(vec![row("cancel", id, "", String::new())]).await,
            Self::GoBack => go_back(world, &run, number).await,
            Self::Cancel => run.cancel().await,
            Self::Terminate => run.terminate("a user said so").await,
            Self::Retry(how) => {
                judge.retry_asked(id);
                let outcome = run.retry_with(how).await;
                if let Err(Error::Conflict(_)) = outcome {
                    judge.retry_refused(id);
                }
                outcome
            }
        };
        hear(world, id, self, outcome);
    }
}

/// Starts a run, and then performs up to four of `acts` on it.
pub(super) async fn attend(world: Rc<World>, id: String, plan: Rc<Plan>, acts: Rc<[Act]>, mut random: Rng) {
    let length = |random: &mut Rng| Duration::from_millis(milliseconds(random));
    let mut start = world.client.start(PLAN, &plan).id(&id);
    world.judge.start_asked(&id);
    start = match random.u8(..12) {
        0 => start.delay(length(&mut random)),
        1 => start.deadline(length(&mut random)),
        2 => start.priority(random.i32(-1..=1)),
        _ => start,
    };
    if acts.iter().any(|act| matches!(act, Act::SignalsInSql)) && random.bool() {
        // Signals that are inserted before the start must wait in the inbox for their run.
        if random.bool() {
            Act::SignalsInSql.on(&world, &id, &plan).await;
        }
        let row = row("start", &id, PLAN.name(), serde_json::to_string(&plan).unwrap());
        hear(&world, &id, "a start in SQL", world.inbox().put_in_inbox(vec![row]).await);
    } else {
        hear(&world, &id, "a start", start.await.map(|_| world.judge.confirmed(&id, None)));
    }
    for _ in 0..random.choice([0, 0, 1, 2, 4]).unwrap() {
        sleep(length(&mut random)).await;
        random.choice(&*acts).unwrap().on(&world, &id, &plan).await;
    }
}

async fn go_back(world: &World, run: &Run<Vec<u64>>, number: u64) -> Result<(), Error> {
    // The handle keeps to one run, since in the next with its id the step may be of another kind.
    let (run, mut random) = (world.client.run_with_key::<()>(run.id(), Some(run.key().await?)), Rng::with_seed(number));
    let Some(Step(step)) = random.choice(world.judge.steps_of(run.id())) else { return Ok(()) };
    let plan = run.retry_from_step(step).result(&()).dry_run().await.ok().filter(|_| random.bool());
    let own = plan.iter().flat_map(|plan| &plan.steps).find(|it| !it.is_earlier);
    let rewind = match own.map(|it| (it.kind, it.name.as_deref().unwrap_or_default())) {
        Some(("child", _)) => run.retry_from_step(step).result(&[number]),
        Some((_, name)) if !is_built_in(name) => run.retry_from_step(step).result(&(number, "")),
        _ => run.retry_from_step(step),
    };
    world.judge.retry_asked(run.id());
    let outcome = rewind.await.map(drop);
    if let Err(Error::Conflict(_)) = outcome {
        world.judge.retry_refused(run.id());
    }
    outcome
}

fn row(action: &str, id: &str, name: &str, payload: String) -> Vec<(&'static str, String)> {
    let wait = if action == "signal" { "3s" } else { "" };
    let texts = [("action", action), ("run_id", id), ("name", name), ("wait_for", wait), ("payload", &payload)];
    texts.map(|(column, value)| (column, value.into())).into()
}

async fn store_belongings(world: &World, id: &str, number: u64) -> Result<(), Error> {
    let Some(run) = world.judge.live_key(id) else { return Ok(()) };
    let blob = world.client.put_blob(id, &number.to_be_bytes()[..]).await?;
    world.inbox().put_once(OnceRecord { run, step: Step::FIRST, name: &number.to_string() }).await?;
    world.belongings.borrow_mut().extend((world.judge.live_key(id) == Some(run)).then_some((run, blob, number)));
    Ok(())
}

pub(super) fn pauses() -> [Pause; 3] {
    [Pause::Everything, Pause::Workflow(PLAN.name().into()), Pause::Activity("plain".into())]
}

pub(super) async fn pause_for_a_while(world: Rc<World>, mut random: Rng) {
    let pause = random.choice(pauses()).unwrap();
    info!("FAULT: a user pauses {pause:?}");
    world.client.pause(&pause).await.ok();
    sleep(Duration::from_millis(milliseconds(&mut random))).await;
    world.client.resume(&pause).await.ok();
}

/// Checks the outcome of a user's call. The call may be refused or have an unknown outcome, but an error that points to
/// a bug in the engine fails the seed.
pub(super) fn hear(world: &World, id: &str, what: impl std::fmt::Debug, outcome: Result<(), Error>) {
    let Err(error) = outcome else { return };
    info!("{id}: the user who asked for {what:?} is told: {error}");
    let expected = match &error {
        Error::Failed(failure) => failure.kind() != kind::DIVERGED || world.builds.len() > 1,
        Error::Internal(_) | Error::Config(_) | Error::Invalid(_) | Error::TooLarge(_) => false,
        _ => true,
    };
    if !expected {
        world.judge.fail(Some(id), format!("a user who asked for {what:?} was told: {error}"));
    }
}
