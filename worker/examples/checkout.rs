//! A user's own program: an order that is approved by a person, and charged once however often workers die.
//!
//! ```sh
//! cargo build --examples
//! cargo run -- -- target/debug/examples/checkout &     # or, with no supervisor: checkout worker
//! target/debug/examples/checkout start checkout '{"sku": "kettle", "cents": 4900}' --id order-42
//! target/debug/examples/checkout signal order-42 approve true
//! target/debug/examples/checkout result order-42
//! ```

use std::{fs, io, path::PathBuf, process::ExitCode, time::Duration};

use durable_worker::{Activity, ActivityError, App, Attempt, Context, Result, Signal, Workflow};
use serde::{Deserialize, Serialize};

const THREE_DAYS: Duration = Duration::from_secs(3 * 86_400);

const CHARGE: Activity<Order, Receipt, Declined> =
    Activity::new("charge").attempts(5).attempt_timeout(Duration::from_secs(30));
const APPROVE: Signal<bool> = Signal::new("approve");
const CHECKOUT: Workflow<Order, Outcome> = Workflow::new("checkout");

#[derive(Serialize, Deserialize)]
struct Order {
    sku: String,
    cents: u64,
}

#[derive(Serialize, Deserialize)]
struct Receipt {
    payment: String,
}

#[derive(Serialize, Deserialize)]
struct Declined {
    reason: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Paid(Receipt),
    Declined(Declined),
    NotApproved,
}

async fn checkout(cx: Context, order: Order) -> Result<Outcome> {
    if cx.timeout(THREE_DAYS, cx.receive(APPROVE)).await? != Some(true) {
        return Ok(Outcome::NotApproved);
    }
    Ok(cx.call(CHARGE, &order).catch().await?.map_or_else(Outcome::Declined, Outcome::Paid))
}

/// Stands in for a payment gateway: it keeps one payment for each idempotency key, as a file.
struct Gateway {
    payments: PathBuf,
}

async fn connect_to_the_gateway() -> io::Result<Gateway> {
    fs::create_dir_all("payments")?;
    Ok(Gateway { payments: "payments".into() })
}

async fn charge(attempt: Attempt<Gateway>, order: Order) -> Result<Receipt, ActivityError<Declined>> {
    if order.cents > 100_000 {
        return Err(ActivityError::typed(Declined { reason: "over the card's limit".into() }));
    }
    let payment = attempt.idempotency_key().to_owned();
    fs::write(attempt.state().payments.join(&payment), format!("{} cents for {}\n", order.cents, order.sku))?;
    Ok(Receipt { payment })
}

fn main() -> ExitCode {
    App::with_state(connect_to_the_gateway).workflow(CHECKOUT, checkout).activity(CHARGE, charge).main()
}
