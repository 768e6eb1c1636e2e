//! `durable stream` prints a run's progress and the items of its stream, until the run ends.

use durable_core::{error::Error, journal::Json};
use durable_operator::Operator;

use super::output::line;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// Begin after the event with this id
    #[arg(long, value_name = "N", default_value_t = 0)]
    after: u64,
}

pub(super) async fn run(Args { id, after }: Args, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    let run = operator.client.run::<Json>(&id);
    let mut stream = operator.client.once_started(&id, || run.stream(after)).await?;
    while let Some(event) = stream.next().await? {
        let (id, (name, data)) = (event.id().map(|id| format!(r#""id":{id},"#)).unwrap_or_default(), event.parts());
        line(format_args!(r#"{{"event":"{name}",{id}{}"#, &data[1..]))?;
    }
    Ok(())
}
