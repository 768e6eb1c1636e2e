//! `durable result`

use std::{convert::Infallible, time::Duration};

use super::{
    duration,
    output::{line, plain},
};
use crate::{
    client::{Client, Run},
    error::Error,
    journal::Json,
};

/// How often a wait looks for a reason why it will not end.
const DOUBT_INTERVAL: Duration = Duration::from_secs(2);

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
    tokio::select! {
        result = client.once_started(id, || run.result()) => return line(result?),
        () = tokio::time::sleep(patience) => {}
        never = tell_obstacles(client, id) => match never {},
    }
    // One more look, so that even a timeout of zero finds a run that has ended.
    let outcome = client.outcome(id).await?;
    let (status, waited) = (outcome.head.status, humantime::format_duration(patience));
    match (outcome.ending, outcome.head.error) {
        (Some(ending), _) => line(ending.map_err(Error::Failed)?),
        (None, Some(cause)) => Err(Error::Timeout(format!("run {id:?} is {status} after {waited}: {cause}"))),
        (None, None) => {
            let why = client.obstacle(id).await.ok().flatten().unwrap_or("see durable show".into());
            Err(Error::Timeout(format!("run {id:?} is still {status} after {waited}: {why}")))
        }
    }
}

/// Warns once of each obstacle that two looks in a row have found, and so not of workers that are restarting. This only
/// advises, so it says nothing if the database cannot be read.
async fn tell_obstacles(client: &Client, id: &str) -> Infallible {
    let (mut seen, mut told) = (None, None);
    loop {
        tokio::time::sleep(DOUBT_INTERVAL).await;
        let Ok(found) = client.obstacle(id).await else { continue };
        if found == seen && found != told {
            found.iter().for_each(|why| tracing::warn!("still waiting for run {id:?}, but {}", plain(why, usize::MAX)));
            told.clone_from(&found);
        }
        seen = found;
    }
}
