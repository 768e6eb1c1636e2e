//! `durable stream`

use super::output::line;
use crate::{client::Client, error::Error, journal::Json};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// Begin after the event with this id
    #[arg(long, value_name = "N", default_value_t = 0)]
    after: u64,
}

pub(super) async fn run(Args { id, after }: Args, url: &str) -> Result<(), Error> {
    let client = Client::connect(url).await?;
    let run = client.run::<Json>(&id);
    let mut stream = client.once_started(&id, || run.stream(after)).await?;
    while let Some(event) = stream.next().await? {
        let (id, (name, data)) = (event.id().map(|id| format!(r#""id":{id},"#)).unwrap_or_default(), event.parts());
        line(format_args!(r#"{{"event":"{name}",{id}{}"#, &data[1..]))?;
    }
    Ok(())
}
