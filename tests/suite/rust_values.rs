//! In Rust, what the receiver gets equals what the sender had, or the sender is told.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use durable_tests::{World, block_on, on};
use durable_worker::{
    Activity, ActivityError, App, Attempt, Client, Context, Error, Failure, Options, Query, Result, Signal, Update,
    Workflow, testing::TestRun,
};
use serde::{Deserialize, Deserializer, Serialize};

on!(sqlite:
    a_client_is_told_of_a_value_that_would_arrive_as_another, a_workflow_is_told_of_a_value_that_would_arrive_as_another,
    a_result_that_would_change_fails_its_step_and_does_not_repeat_it, a_misspelt_key_from_outside_is_refused,
    a_start_with_an_equal_set_is_a_repeat, floats_arrive_to_the_last_bit, a_run_of_format_2_finishes_as_it_did,
);

const REFUSED: &str = "would not arrive as it was sent";

/// Its hook turns units into cents, and so would run again at each hop.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Price {
    #[serde(deserialize_with = "hundredfold")]
    cents: u64,
}

fn hundredfold<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    u64::deserialize(deserializer).map(|units| units * 100)
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Verdict {
    Approved { by: String },
    Rejected { by: String, reason: String },
}

#[derive(Serialize, Deserialize)]
struct Delete {
    #[serde(default)]
    dry_run: bool,
}

const PRICE: Price = Price { cents: 500 };
const CHARGE: Activity<Price, u64> = Activity::new("charge");
const REVIEW: Activity<bool, Verdict, Verdict> = Activity::new("review").backoff(Duration::ZERO);
const RESUME: Activity<(), u64> = Activity::new("resume").attempts(1);
const PAY: Workflow<Price, u64> = Workflow::new("pay");
const SENDER: Workflow<String, Option<Price>> = Workflow::new("sender");
const REVIEWED: Workflow<bool, String> = Workflow::new("reviewed");
const DELETE: Workflow<Delete, (bool, bool)> = Workflow::new("delete");
const COUNT: Workflow<HashSet<u32>, usize> = Workflow::new("count");
const FLOATS: Workflow<Vec<f64>, Vec<f64>> = Workflow::new("floats");
const QUOTE: Update<(), Price> = Update::new("quote");
const LIST_PRICE: Query<(), Price> = Query::new("list_price");

/// Sends a price in the way that its input names.
async fn sender(cx: Context, way: String) -> Result<Option<Price>> {
    match &*way {
        "call" => drop(cx.call(CHARGE, &PRICE).await?),
        "child" => drop(cx.child(PAY, &PRICE).await?),
        "record" => drop(cx.record("price", || PRICE)?),
        "checkpoint" => drop(cx.call(RESUME, &()).await?),
        "undo" => {
            let undone = cx.saga::<()>(async |saga| {
                saga.undo_of(cx.sleep(Duration::ZERO), CHARGE, PRICE).await?;
                Err(Failure::new("out_of_stock", "no more"))
            });
            undone.await?;
        }
        "answers" => {
            cx.on_query(LIST_PRICE, |()| PRICE);
            cx.on_update(QUOTE, async |()| Ok(PRICE));
            cx.until(|| false).await?;
        }
        _ => return Ok(Some(PRICE)),
    }
    Ok(None)
}

async fn review(attempt: Attempt<AtomicU32>, as_error: bool) -> Result<Verdict, ActivityError<Verdict>> {
    let verdict = Verdict::Rejected { by: attempt.state().fetch_add(1, Relaxed).to_string(), reason: "fraud".into() };
    if as_error { Err(ActivityError::typed(verdict)) } else { Ok(verdict) }
}

async fn resume(attempt: Attempt<AtomicU32>, (): ()) -> Result<u64, ActivityError> {
    attempt.checkpoint(&PRICE).await?;
    Ok(attempt.last_checkpoint::<Price>()?.map_or(0, |price| price.cents))
}

async fn delete(cx: Context, first: Delete) -> Result<(bool, bool)> {
    Ok((first.dry_run, cx.receive(Signal::<Delete>::new("again")).await?.dry_run))
}

/// Serves the workflows until `test` has ended.
fn serving<F: Future<Output = ()> + Send>(world: &World, test: impl FnOnce(Client) -> F) {
    let app = App::with_state(async || anyhow::Ok(AtomicU32::new(0)))
        .workflow(PAY, async |cx, price| cx.call(CHARGE, &price).await)
        .workflow(SENDER, sender)
        .workflow(REVIEWED, async |cx, as_error| Ok(format!("{:?}", cx.call(REVIEW, &as_error).catch().await?)))
        .workflow(DELETE, delete)
        .workflow(COUNT, async |_, set| Ok(set.len()))
        .workflow(FLOATS, async |_, floats| Ok(floats))
        .activity(CHARGE, async |_, price| Ok(price.cents))
        .activity(REVIEW, review)
        .activity(RESUME, resume);
    let client = world.client();
    block_on(app.serve(Options::new(&world.url), test(client))).unwrap();
}

#[track_caller]
fn fails<T: std::fmt::Debug>(outcome: Result<T, Error>, cause: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

fn a_client_is_told_of_a_value_that_would_arrive_as_another(world: &World) {
    serving(world, |client| async move {
        fails(client.start(PAY, &PRICE).await, "`cents` is 500, and would be read as 50000");
        fails(client.start_by_name("floats", &[f64::NAN]).await, "`[0]` is NaN");
        fails(client.start(SENDER, &"answers".into()).id("other").signal(Signal::new("a"), &PRICE).await, REFUSED);
        let run = client.start(SENDER, &"answers".into()).await.unwrap();
        fails(run.signal(Signal::new("a"), &PRICE).await, REFUSED);
        fails(run.update(Update::<_, ()>::new("a"), &PRICE).timeout(Duration::from_secs(1)).await, REFUSED);
        fails(run.query(Query::<_, ()>::new("a"), &PRICE).await, REFUSED);
    });
    assert_eq!((world.count("durable_runs"), world.count("durable_events WHERE type = 'SignalReceived'")), (1, 0));
}

fn a_workflow_is_told_of_a_value_that_would_arrive_as_another(world: &World) {
    serving(world, |client| async move {
        for way in ["call", "child", "record", "undo", "result"] {
            fails(client.start(SENDER, &way.into()).await.unwrap().result().await, REFUSED);
        }
        fails(client.start(SENDER, &"checkpoint".into()).await.unwrap().result().await, REFUSED);
        let run = client.start(SENDER, &"answers".into()).await.unwrap();
        fails(run.update(QUOTE, &()).await, REFUSED);
        fails(run.query(LIST_PRICE, &()).await, REFUSED);
    });
}

fn a_result_that_would_change_fails_its_step_and_does_not_repeat_it(world: &World) {
    serving(world, |client| async move {
        for as_error in [false, true] {
            fails(client.start(REVIEWED, &as_error).await.unwrap().result().await, "`reason` would be lost");
        }
    });
    assert_eq!(world.count("durable_events WHERE type = 'ActivityFailed' AND body LIKE '%\"retryable\":false%'"), 2);
}

fn a_misspelt_key_from_outside_is_refused(world: &World) {
    world.setup();
    for (id, input) in [("misspelt", r#"{"dryRun": true}"#), ("right", r#"{"dry_run": true, "added": 1}"#)] {
        world.durable(&["start", "delete", input, "--id", id]).ok();
        world.durable(&["signal", id, "again", r#"{"dryRun": true}"#]).ok();
        world.durable(&["signal", id, "again", r#"{"dry_run": true}"#]).ok();
    }
    serving(world, |client| async move {
        fails(client.run::<(bool, bool)>("misspelt").result().await, r#"unknown key "dryRun", and lacks "dry_run""#);
        assert_eq!(client.run::<(bool, bool)>("right").result().await.unwrap(), (true, true));
    });
}

fn a_start_with_an_equal_set_is_a_repeat(world: &World) {
    let client = world.client();
    let start = || block_on(client.start(COUNT, &(0..20).collect()).id("run").into_future()).unwrap().is_new();
    assert_eq!([start(), start()], [true, false]);
}

fn floats_arrive_to_the_last_bit(world: &World) {
    let mut rng = fastrand::Rng::with_seed(1);
    let floats: Vec<f64> = (0..200).map(|_| rng.f64() * 1e-7).collect();
    serving(world, |client| async move {
        assert_eq!(client.start(FLOATS, &floats).await.unwrap().result().await.unwrap(), floats);
    });
}

fn a_run_of_format_2_finishes_as_it_did(world: &World) {
    world.setup();
    world.durable(&["start", "pay", r#"{"cents": 5}"#, "--id=pay"]).ok();
    world.durable(&["start", "reviewed", "false", "--id=reviewed"]).ok();
    world.sql().run("UPDATE durable_runs SET format = 2; UPDATE durable_queue SET format = 2");
    serving(world, |client| async move {
        assert_eq!(client.run::<u64>("pay").result().await.unwrap(), 50_000);
        assert!(client.run::<String>("reviewed").result().await.unwrap().contains("Approved"));
    });
}

#[test]
fn the_test_kit_refuses_what_a_worker_would() {
    let mut run = TestRun::new(SENDER, sender, &"call".into());
    run.mock(CHARGE, |price| Ok(price.cents));
    assert!(run.result().unwrap_err().message().contains(REFUSED));
}
