//! `durable result`

use std::time::Duration;

use super::{duration, output::line};
use crate::{
    client::{Client, Run},
    error::Error,
    journal::Json,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// Stop waiting after this long, and exit 75
    #[arg(long, value_name = "D", value_parser = duration)]
    timeout: Option<Duration>,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let client = Client::connect(url).await?;
    wait(&client, &client.run(&args.id), args.timeout).await
}

pub(super) async fn wait(client: &Client, run: &Run<Json>, timeout: Option<Duration>) -> Result<(), Error> {
    let (id, patience) = (run.id(), timeout.unwrap_or(Duration::MAX));
    if let Ok(result) = tokio::time::timeout(patience, client.once_started(id, || run.result())).await {
        return line(result?);
    }
    // One more look, so that even a timeout of zero finds a run that has ended.
    let outcome = client.outcome(id).await?;
    let (status, waited) = (outcome.head.status, humantime::format_duration(patience));
    match (outcome.ending, outcome.head.error) {
        (Some(ending), _) => line(ending.map_err(Error::Failed)?),
        (None, Some(cause)) => Err(Error::Timeout(format!("run {id:?} is {status} after {waited}: {cause}"))),
        (None, None) => Err(Error::Timeout(format!("run {id:?} is still {status} after {waited}: see durable show"))),
    }
}
