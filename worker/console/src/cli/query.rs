//! `durable query` asks a run a read-only question, and prints the answer.

use std::time::Duration;

use durable_core::{error::Error, journal::Json};
use durable_operator::Operator;

use super::{duration, input, output::line};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// The query
    name: String,
    /// JSON, @FILE, or - for stdin [default: null]
    #[arg(allow_negative_numbers = true)]
    argument: Option<String>,
    /// Stop waiting for a worker to answer after this long, and exit 75
    #[arg(long, value_name = "D", value_parser = duration, default_value = "30s")]
    timeout: Duration,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let argument = input::read("argument", args.argument.as_deref())?;
    line(
        Operator::connect(url)
            .await?
            .client
            .run::<Json>(&args.id)
            .query_by_name(&args.name, argument, args.timeout)
            .await?
            .0,
    )
}
