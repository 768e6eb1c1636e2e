//! The sample workflows of the built-in worker. They use only the public API.

use std::time::Duration;

use durable_core::{
    activity::ActivityError,
    contract::{Activity, Signal, Workflow},
    journal::{Failure, Json},
    workflow::{Context, Result},
};
use durable_engine::attempt::Attempt;
use serde::{Deserialize, Serialize};

use crate::app::App;

/// Reserves, charges, waits a moment, waits for [`APPROVE`], and ships.
pub const ORDER: Workflow<Json, Receipt> = Workflow::new("sample.order");
/// The signal that [`ORDER`] waits for. Any payload but `false` approves the order.
pub const APPROVE: Signal<Json> = Signal::new("approve");
/// Runs activities one after another, each adding 1.
pub const CHAIN: Workflow<Chain, u64> = Workflow::new("sample.chain");
/// Runs many activities at once.
pub const FANOUT: Workflow<Fanout, u64> = Workflow::new("sample.fanout");
/// Runs one activity that returns its input.
pub const ECHO: Workflow<Json, Json> = Workflow::new("sample.echo");

const RESERVE: Activity<Json, String> = Activity::new("sample.reserve");
const RELEASE: Activity<Json, String> = Activity::new("sample.release");
const CHARGE: Activity<Json, String> = Activity::new("sample.charge");
const REFUND: Activity<Json, String> = Activity::new("sample.refund");
const SHIP: Activity<Json, String> = Activity::new("sample.ship");
const ADD_ONE: Activity<u64, u64> = Activity::new("sample.add_one");
const RETURN_INPUT: Activity<Json, Json> = Activity::new("sample.return_input");

/// Each step of a fan-out is two events, and a run stalls at a million.
const MAX_WIDTH: u64 = 400_000;

/// The result of [`ORDER`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// The run's input.
    pub order: Json,
    /// The warehouse's reference.
    pub reservation: String,
    /// The payment gateway's reference.
    pub charge: String,
    /// The carrier's reference.
    pub shipment: String,
}

/// The input of [`CHAIN`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Chain {
    /// How many activities to run one after another.
    pub steps: u64,
}

/// The input of [`FANOUT`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Fanout {
    /// How many activities to run at once.
    pub width: u64,
}

/// Adds the samples to an app.
pub fn with_samples<S: Send + Sync + 'static>(app: App<S>) -> App<S> {
    let app =
        [RESERVE, RELEASE, CHARGE, REFUND, SHIP].into_iter().fold(app, |app, vendor| app.activity(vendor, call_vendor));
    app.workflow(ORDER, order)
        .workflow(CHAIN, chain)
        .workflow(FANOUT, fanout)
        .workflow(ECHO, async |cx, input| cx.call(RETURN_INPUT, &input).await)
        .activity(ADD_ONE, async |_, number| Ok(number + 1))
        .activity(RETURN_INPUT, async |_, input| Ok(input))
}

async fn order(cx: Context, order: Json) -> Result<Receipt> {
    cx.saga(async |saga| {
        saga.undo(RELEASE, order.clone());
        let reservation = cx.call(RESERVE, &order).await?;
        saga.undo(REFUND, order.clone());
        let charge = cx.call(CHARGE, &order).await?;
        cx.sleep(Duration::from_millis(500)).await?;
        if cx.receive(APPROVE).await?.as_str() == "false" {
            return Err(Failure::new("refused", "the order was not approved"));
        }
        let shipment = cx.call(SHIP, &order).await?;
        Ok(Receipt { order: order.clone(), reservation, charge, shipment })
    })
    .await
}

/// Stands in for a remote service: it takes a while, and gives the same reference for the same idempotency key.
async fn call_vendor<S>(attempt: Attempt<S>, _order: Json) -> Result<String, ActivityError> {
    tokio::time::sleep(Duration::from_millis(100).mul_f64(1.0 + durable_core::ambient::fraction())).await;
    Ok(attempt.idempotency_key().into())
}

async fn chain(cx: Context, Chain { steps }: Chain) -> Result<u64> {
    let mut total = 0;
    for _ in 0..steps {
        total = cx.call(ADD_ONE, &total).await?;
    }
    Ok(total)
}

async fn fanout(cx: Context, Fanout { width }: Fanout) -> Result<u64> {
    if width > MAX_WIDTH {
        return Err(Failure::new(
            "too_wide",
            format_args!("a width of {width} is over the sample's limit of {MAX_WIDTH}"),
        ));
    }
    Ok(cx.all((0..width).map(|_| cx.call(ADD_ONE, &0))).await?.into_iter().sum())
}
