//! A subscription that bills for years under one id. It continues as new each period, so its replay stays short.
//!
//! ```sh
//! subscription worker &
//! subscription start subscription '{"cents": 900, "period_seconds": 5, "billed": 0}' --id sub-7
//! subscription update sub-7 change_price 1200
//! subscription query sub-7 billed
//! subscription signal sub-7 unsubscribe
//! ```

use std::{cell::Cell, process::ExitCode, time::Duration};

use durable_worker::{Activity, App, Context, Either, Query, Result, Signal, Update, Workflow};
use serde::{Deserialize, Serialize};

const BILL: Activity<u64, ()> = Activity::new("bill");
/// Answers with the price that it replaces.
const CHANGE_PRICE: Update<u64, u64> = Update::new("change_price");
const BILLED: Query<(), u32> = Query::new("billed");
const UNSUBSCRIBE: Signal<()> = Signal::new("unsubscribe");
const SUBSCRIPTION: Workflow<Plan, u32> = Workflow::new("subscription");

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Plan {
    cents: u64,
    period_seconds: u64,
    billed: u32,
}

async fn subscription(cx: Context, plan: Plan) -> Result<u32> {
    cx.on_query(BILLED, move |()| plan.billed);
    let cents = Cell::new(plan.cents);
    let take_changes = async {
        loop {
            let (new, reply) = cx.receive_update(CHANGE_PRICE).await?;
            reply.send(&cents.replace(new));
        }
    };
    let period = cx.timeout(Duration::from_secs(plan.period_seconds), cx.receive(UNSUBSCRIBE));
    if let Either::First(Some(())) = cx.race::<_, ()>(period, take_changes).await? {
        return Ok(plan.billed);
    }
    cx.call(BILL, &cents.get()).await?;
    cx.continue_as_new(SUBSCRIPTION, &Plan { cents: cents.get(), billed: plan.billed + 1, ..plan }).await
}

fn main() -> ExitCode {
    let app = App::new().workflow(SUBSCRIPTION, subscription).activity(BILL, async |attempt, cents| {
        println!("billed {} for {cents} cents", attempt.run_id());
        Ok(())
    });
    app.main()
}

#[test]
fn a_price_change_applies_from_the_month_that_it_falls_in() {
    const DAY: Duration = Duration::from_secs(86_400);
    let plan = Plan { cents: 900, period_seconds: 30 * DAY.as_secs(), billed: 0 };
    let mut run = durable_worker::testing::TestRun::new(SUBSCRIPTION, subscription, &plan);
    run.mock(BILL, |_| Ok(()));
    run.advance(45 * DAY);
    assert_eq!(run.update(CHANGE_PRICE, &1200), Ok(900));
    run.advance(50 * DAY);
    assert_eq!(run.query(BILLED, &()), Ok(3));
    run.signal(UNSUBSCRIBE, &());
    assert_eq!((run.result(), run.calls(BILL)), (Ok(3), vec![900, 1200, 1200]));
    run.assert_replays();
}
