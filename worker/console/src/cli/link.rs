//! `durable link` makes a signed link to a run, or revokes all links.

use std::time::Duration;

use durable_core::{error::Error, journal::Json};
use durable_operator::Operator;

use super::{duration, output::line};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    #[arg(required_unless_present = "revoke_all")]
    id: Option<String>,
    /// Have the link send this signal, once, instead of following the run
    #[arg(long, value_name = "NAME")]
    signal: Option<String>,
    /// How long it works for
    #[arg(long, value_name = "D", value_parser = duration, default_value = "1h")]
    valid_for: Duration,
    /// Make no link, and have all that have been made refused
    #[arg(long, conflicts_with_all = ["id", "signal", "valid_for"])]
    revoke_all: bool,
}

pub(super) async fn run(Args { id, signal, valid_for, .. }: Args, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    let Some(id) = id else { return operator.client.revoke_links().await };
    let run = operator.client.run::<Json>(&id);
    let (path, _) = operator.client.once_started(&id, || run.link(signal.as_deref(), valid_for)).await?;
    if let Some(name) = &signal
        && let Some(warning) = operator.signal_warning(&id, name).await
    {
        tracing::warn!("{warning}");
    }
    line(path)
}
