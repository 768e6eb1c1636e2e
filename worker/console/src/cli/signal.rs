//! `durable signal` sends a signal to a run. `durable update` sends an update, and waits for its answer.

use std::time::Duration;

use durable_core::{error::Error, journal::Json};
use durable_operator::Operator;

use super::{duration, input, output::line};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// The name that the workflow receives it by
    name: String,
    /// JSON, @FILE, or - for stdin [default: null]
    #[arg(allow_negative_numbers = true)]
    payload: Option<String>,
    /// The run gets one for each key, however often it is sent
    #[arg(long)]
    key: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct UpdateArgs {
    #[command(flatten)]
    signal: Args,
    /// Stop waiting for the answer after this long, and exit 75
    #[arg(long, value_name = "D", value_parser = duration)]
    timeout: Option<Duration>,
}

pub(super) async fn signal(Args { id, name, payload, key }: Args, url: &str) -> Result<(), Error> {
    let payload = input::read("payload", payload.as_deref())?;
    let operator = Operator::connect(url).await?;
    let sending = operator.client.run::<Json>(&id).signal_by_name(&name, &payload);
    key.into_iter().fold(sending, |sending, key| sending.key(key)).await?;
    if let Some(warning) = operator.signal_warning(&id, &name).await {
        tracing::warn!("{warning}");
    }
    Ok(())
}

pub(super) async fn update(UpdateArgs { signal, timeout }: UpdateArgs, url: &str) -> Result<(), Error> {
    let payload = input::read("payload", signal.payload.as_deref())?;
    let key = signal.key.unwrap_or_else(|| uuid::Uuid::now_v7().to_string());
    let sending = Operator::connect(url)
        .await?
        .client
        .run::<Json>(&signal.id)
        .update_by_name::<Json>(&signal.name, &payload)
        .key(&key);
    let unanswered =
        |_| Error::Timeout(format!("the update has no answer yet: to wait for it, send it again with --key {key}"));
    line(tokio::time::timeout(timeout.unwrap_or(Duration::MAX), sending).await.map_err(unanswered)??)
}
