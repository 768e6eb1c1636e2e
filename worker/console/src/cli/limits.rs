//! `durable limits` lists the limits, with the attempts that run and wait under each.

use durable_core::error::Error;
use durable_operator::Operator;

use super::output::{json, line, note, table};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    let limits = operator.limits(&operator.statistics().await?).await?;
    if args.json {
        return limits.iter().try_for_each(|limit| line(json(limit)));
    }
    if limits.is_empty() {
        note("No worker has a limit.");
        return Ok(());
    }
    let mut rows =
        vec![["LIMIT", "OVERALL", "PER KEY", "RUNNING", "WAITING", "ACTIVITIES", "HELD BACK"].map(String::from)];
    rows.extend(limits.into_iter().map(|it| {
        let holds = Vec::from_iter(it.holds.iter().map(|hold| hold.in_words())).join("; ");
        let (running, activities) =
            (it.running.map(|count| count.to_string()), Vec::from_iter(it.activities).join(", "));
        let (overall, per_key) = (it.overall.to_string(), it.per_key.to_string());
        [it.name, overall, per_key, running.unwrap_or_default(), it.waiting.to_string(), activities, holds]
    }));
    table(&rows)
}
