//! `durable prune`

use std::time::{Duration, Instant};

use super::{args::InboxDatabase, duration, output::line, progress::bar};
use crate::{
    client::{Client, retrying},
    error::Error,
    store::{Retention, Store, User},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Delete the runs that ended at least this long ago, such as 30d
    #[arg(long, value_name = "D", value_parser = duration, required_unless_present = "trim_continued")]
    older_than: Option<Duration>,
    /// Delete what came before a live run last continued as new
    #[arg(long)]
    trim_continued: bool,
    #[command(flatten)]
    inbox: InboxDatabase,
    /// Count them, and delete nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) async fn run(Args { older_than, trim_continued, inbox, dry_run }: Args, url: &str) -> Result<(), Error> {
    let store = Client::connect(url).await?.store;
    let application = inbox.inbox_database.map(|url| Store::new(&url, None, User::Client)).transpose()?;
    if let Some(application) = &application {
        retrying(|| application.check_application_tables()).await?;
    }
    let retention = Retention { older_than, trims: trim_continued };
    let (mut pruning, progress) = (retrying(|| store.begin_pruning(retention, dry_run)).await?, bar("pruning", None));
    let mut began = Instant::now();
    // A piece that fails is begun again from where it stood.
    let piece = async |mut pruning| Ok(store.prune_some(&mut pruning, application.as_ref()).await?.then_some(pruning));
    while let Some(further) = retrying(|| piece(pruning.clone())).await? {
        pruning = further;
        progress.set_position(pruning.runs);
        // Other writers get their share of the database.
        tokio::time::sleep(if dry_run { Duration::ZERO } else { began.elapsed() / 2 }).await;
        began = Instant::now();
    }
    drop(progress);
    let done = [older_than.map(|_| (pruning.runs, "deleted")), trim_continued.then_some((pruning.trimmed, "trimmed"))];
    let would = if dry_run { "would be " } else { "" };
    done.into_iter().flatten().try_for_each(|(runs, done)| line(format_args!("{runs} run(s) {would}{done}")))
}
