//! `durable start`

use std::time::Duration;

use super::{duration, input, output::line, result};
use crate::{client::Client, error::Error};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The workflow
    name: String,
    /// JSON, @FILE, or - for stdin [default: null]
    #[arg(allow_negative_numbers = true)]
    input: Option<String>,
    /// The run's id; if a run has it already, nothing starts [default: a new UUID]
    #[arg(long)]
    id: Option<String>,
    /// Wait for the run, and print its result instead of its id
    #[arg(long)]
    wait: bool,
    /// Stop waiting after this long, and exit 75
    #[arg(long, value_name = "D", value_parser = duration, requires = "wait")]
    timeout: Option<Duration>,
    /// Have the workflow begin this much later
    #[arg(long, value_name = "D", value_parser = duration)]
    delay: Option<Duration>,
    /// Cancel the run this long after it begins, and have it end as failed
    #[arg(long, value_name = "D", value_parser = duration)]
    deadline: Option<Duration>,
    /// A trace context, such as a W3C traceparent, for the span of every attempt
    #[arg(long, value_name = "CONTEXT")]
    trace: Option<String>,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let input = input::read("input", args.input.as_deref())?;
    let client = Client::connect(url).await?;
    let mut start = client.start_by_name(&args.name, &input).delay(args.delay.unwrap_or_default());
    if let Some(id) = args.id {
        start = start.id(id);
    }
    if let Some(deadline) = args.deadline {
        start = start.deadline(deadline);
    }
    let run = start.trace(args.trace.unwrap_or_default()).await?;
    if args.wait { result::wait(&client, run.id(), args.timeout).await } else { line(run.id()) }
}
