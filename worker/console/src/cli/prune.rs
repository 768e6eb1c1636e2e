//! `durable prune` deletes runs that ended long ago, and trims the journals of runs that have continued as new.

use std::time::Duration;

use durable_core::error::Error;
use durable_operator::{Operator, Retention};

use super::{args::InboxDatabase, duration, output::line, progress::bar};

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
    let (operator, progress) = (Operator::connect(url).await?, bar("pruning", None));
    let (retention, inbox) = (Retention { older_than, trims: trim_continued }, inbox.inbox_database.as_deref());
    let pruning = operator.prune(retention, inbox, dry_run, |runs| progress.set_position(runs)).await?;
    drop(progress);
    let done = [older_than.map(|_| (pruning.runs, "deleted")), trim_continued.then_some((pruning.trimmed, "trimmed"))];
    let would = if dry_run { "would be " } else { "" };
    done.into_iter().flatten().try_for_each(|(runs, done)| line(format_args!("{runs} run(s) {would}{done}")))
}
