//! `durable prune`

use std::time::{Duration, Instant};

use super::{duration, output::line, progress::bar};
use crate::{
    client::{Client, retrying},
    error::Error,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Delete the runs that ended at least this long ago, such as 30d
    #[arg(long, value_name = "D", value_parser = duration)]
    older_than: Duration,
    /// Count them, and delete nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) async fn run(Args { older_than, dry_run }: Args, url: &str) -> Result<(), Error> {
    let store = Client::connect(url).await?.store;
    let (mut pruning, progress) = (retrying(|| store.begin_pruning(older_than, dry_run)).await?, bar("pruning", None));
    let mut began = Instant::now();
    // A piece that fails is begun again from where it stood.
    let piece = async |mut pruning| Ok(store.prune_some(&mut pruning).await?.then_some(pruning));
    while let Some(further) = retrying(|| piece(pruning.clone())).await? {
        pruning = further;
        progress.set_position(pruning.runs);
        // Other writers get their share of the database.
        tokio::time::sleep(if dry_run { Duration::ZERO } else { began.elapsed() / 2 }).await;
        began = Instant::now();
    }
    drop(progress);
    line(format_args!("{} run(s) {}", pruning.runs, if dry_run { "would be deleted" } else { "deleted" }))
}
