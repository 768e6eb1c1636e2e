//! `--demo` runs sample orders while children are killed, and then reads the totals back from the database.

use std::time::Duration;

use durable_operator::{Audit, Operator};
use durable_worker::{
    Client, Error, Json,
    internal::{APPROVE, ORDER},
};
use futures_util::{StreamExt, stream::FuturesUnordered};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::time::{sleep, timeout};

use crate::{Config, Failure, Fleet};

pub const CHAOS: Duration = Duration::from_millis(250);
const ORDERS: u32 = 200;
const BETWEEN_ORDERS: Duration = Duration::from_millis(15);
/// Chaos ends after this long. On a slow machine children may be killed before they can finish a step, and the orders
/// must not count as lost for that reason.
const LONGEST_CHAOS: Duration = Duration::from_secs(20);
/// An order that takes longer than this is counted as lost.
const MAX_WAIT: Duration = Duration::from_secs(120);

pub fn run(mut config: Config, named: Option<String>) -> Result<(), Failure> {
    let cannot_start = |error| Failure { code: 1, message: format!("cannot start the demo: {error}") };
    let scratch = tempfile::Builder::new().prefix("durable-demo-").tempdir().map_err(cannot_start)?;
    let url = named.unwrap_or_else(|| scratch.path().join("demo.db").display().to_string());
    config.program.environment.push(("DURABLE_DATABASE_URL".into(), (&url).into()));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    let failed = |error: Error| Failure { code: error.exit_code(), message: error.to_string() };
    let client = runtime.block_on(Client::setup(&url)).map_err(failed)?;
    let operator = runtime.block_on(Operator::connect(&url)).map_err(failed)?;

    let (journal, activity) = (config.spec.journal, config.spec.activity);
    eprintln!(
        "Running {ORDERS} orders (reserve, charge, timer, approval, ship) on {journal} journal and {activity} activity workers,"
    );
    eprintln!("while workers are killed with -9.");
    let (fleet, batch) = (Fleet::start(config), fastrand::u32(..));
    let ids: Vec<_> = (1..=ORDERS).map(|number| format!("demo-{batch:08x}-{number}")).collect();
    let placed = runtime.block_on(async {
        tokio::select! {
            placed = place_orders(&client, &fleet, &ids) => placed,
            () = async { sleep(LONGEST_CHAOS).await; fleet.calm().await; fleet.ended().await } => Err(Error::Internal("the demo was stopped before its orders had ended".into())),
        }
    });
    let kills = fleet.snapshot().chaos_kills;
    fleet.stop()?;
    placed.map_err(failed)?;
    let audit = |id: &String| match runtime.block_on(operator.audit(id)) {
        Err(Error::UnknownRun(_)) => Ok(Audit::default()),
        audited => audited,
    };
    print_totals(&ids.iter().map(audit).collect::<Result<Vec<_>, _>>().map_err(failed)?, kills)
}

async fn place_orders(client: &Client, fleet: &Fleet, ids: &[String]) -> Result<(), Error> {
    let place = async |number: u32, id: &String| {
        sleep(BETWEEN_ORDERS * number).await;
        let order = client.start(ORDER, &Json::default()).id(id).await?;
        // Some approvals come before the workflow asks for them, and some after.
        sleep(Duration::from_millis(fastrand::u64(..1500))).await;
        order.signal(APPROVE, &Json::default()).await?;
        // The outcome is ignored here, since the audit at the end reports how each order ended.
        timeout(MAX_WAIT, order.result()).await.ok();
        Ok::<_, Error>(())
    };
    let mut orders: FuturesUnordered<_> = (0..).zip(ids).map(|(number, id)| place(number, id)).collect();
    let style =
        ProgressStyle::with_template("{bar:40} {pos}/{len} orders, {msg} kills").expect("the template is valid");
    let bar = ProgressBar::new(ids.len() as u64).with_style(style);
    while let Some(placed) = orders.next().await {
        placed?;
        let kills = fleet.snapshot().chaos_kills;
        bar.set_message(kills.to_string());
        bar.inc(1);
        if bar.is_hidden() && bar.position().is_multiple_of(40) {
            eprintln!("{}/{} orders, {kills} kills", bar.position(), ids.len());
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn print_totals(audits: &[Audit], kills: u64) -> Result<(), Failure> {
    let completed = audits.iter().filter(|audit| audit.completed && audit.open_steps == 0).count();
    let (lost, doubled) = (audits.len() - completed, audits.iter().map(|audit| audit.doubled_steps).sum::<usize>());
    println!("runs completed           {completed} of {}", audits.len());
    println!("steps                    {}", audits.iter().map(|audit| audit.steps).sum::<usize>());
    println!("kills                    {kills}");
    println!("attempts repeated        {}", audits.iter().map(|audit| audit.repeats).sum::<u32>());
    println!("runs lost                {lost}");
    println!("steps with two outcomes  {doubled}");
    let message = match (lost + doubled, kills) {
        (1.., _) => "a promise was broken: run the demo again with --database FILE, and look at it with durable list",
        (_, 0) => "no child was killed, so this shows nothing: pass a shorter --chaos",
        _ => return Ok(()),
    };
    Err(Failure { code: 1, message: message.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_demo_fails_unless_every_promise_held_through_a_kill() {
        let good = Audit { completed: true, steps: 4, ..Audit::default() };
        assert_eq!(print_totals(&[good], 1), Ok(()));
        assert!(print_totals(&[good], 0).is_err());
        for bad in [Audit::default(), Audit { open_steps: 1, ..good }, Audit { doubled_steps: 1, ..good }] {
            assert_eq!(print_totals(&[good, bad], 1).unwrap_err().code, 1);
        }
    }
}
