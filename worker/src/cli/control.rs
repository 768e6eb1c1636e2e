//! `durable cancel`, `durable terminate` and `durable retry`

use crate::{client::Client, error::Error, journal::Json};

#[derive(clap::Args)]
pub(super) struct Cancel {
    /// The run's id
    id: String,
}

#[derive(clap::Args)]
pub(super) struct Terminate {
    /// The run's id
    id: String,
    /// Why, for the journal
    #[arg(long, default_value = "the run was terminated")]
    reason: String,
}

#[derive(clap::Args)]
pub(super) struct Retry {
    /// The run's id
    id: String,
    /// Begin afresh with the same input; every step runs again, under a new idempotency key
    #[arg(long, conflicts_with = "now")]
    from_start: bool,
    /// Cut short any wait between attempts, also in a run that is running
    #[arg(long)]
    now: bool,
}

pub(super) async fn cancel(args: Cancel, url: &str) -> Result<(), Error> {
    Client::connect(url).await?.run::<Json>(&args.id).cancel().await
}

pub(super) async fn terminate(args: Terminate, url: &str) -> Result<(), Error> {
    Client::connect(url).await?.run::<Json>(&args.id).terminate(&args.reason).await
}

pub(super) async fn retry(args: Retry, url: &str) -> Result<(), Error> {
    let run = Client::connect(url).await?.run::<Json>(&args.id);
    match args {
        Retry { from_start: true, .. } => run.retry_from_start().await,
        Retry { now: true, .. } => run.retry_now().await,
        _ => run.retry().await,
    }
}
