use std::process::ExitCode;

use durable_worker::{Activity, ActivityError, App, Attempt, Context, Result, Signal, Workflow};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Order {
    cents: u64,
}

const CHARGE: Activity<Order, String> = Activity::new("charge").attempts(5);
const APPROVE: Signal<bool> = Signal::new("approve");
const CHECKOUT: Workflow<Order, Option<String>> = Workflow::new("checkout");

async fn charge(attempt: Attempt, order: Order) -> Result<String, ActivityError> {
    Ok(format!("charged {} under {}", order.cents, attempt.idempotency_key()))
}

async fn checkout(cx: Context, order: Order) -> Result<Option<String>> {
    if order.cents > 50_000 && !cx.receive(APPROVE).await? {
        return Ok(None);
    }
    Ok(Some(cx.call(CHARGE, &order).await?))
}

fn main() -> ExitCode {
    App::new().workflow(CHECKOUT, checkout).activity(CHARGE, charge).main()
}
