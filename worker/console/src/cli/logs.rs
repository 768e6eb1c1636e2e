//! `durable logs` prints what a run's code has printed or logged.

use std::time::Duration;

use durable_core::{
    error::Error,
    journal::{Json, LogBatch, Step},
};
use durable_operator::{Operator, author};
use serde_json::json;

use super::output::{line, note};

const FOLLOW_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// Only the lines of this step; 0 is the workflow itself
    #[arg(long, value_name = "N")]
    step: Option<i64>,
    /// Go on printing, until the run ends
    #[arg(long, short)]
    follow: bool,
    /// Print a JSON object for each line
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    let run = operator.client.run::<Json>(&args.id);
    let (key, mut after) = (operator.client.once_started(&args.id, || run.key()).await?, 0);
    loop {
        // The status is read first, so that no line which came before the run's end is missed.
        let is_last = !args.follow || operator.has_ended(key).await?;
        loop {
            let page = operator.logs(key, after).await?;
            let Some(last) = page.last() else { break };
            if after == 0 && !page[0].begins_the_log() {
                note("Earlier lines have been dropped: a run keeps the last 1 MiB.");
            }
            after = last.position;
            for logged in page.iter().filter(|it| args.step.is_none_or(|step| Step(step) == it.batch.step)) {
                print(&logged.batch, args.json)?;
            }
        }
        if is_last {
            return Ok(());
        }
        tokio::time::sleep(FOLLOW_INTERVAL).await;
    }
}

fn print(batch: &LogBatch, as_json: bool) -> Result<(), Error> {
    let (step, attempt) = (batch.step, Some(batch.attempt).filter(|&number| number > 0));
    batch.lines().try_for_each(|(at, text)| match as_json {
        true => line(json!({"at": at.to_string(), "step": step, "attempt": attempt, "text": text})),
        false => line(format_args!("{at}  {}  {text}", author(batch))),
    })
}
