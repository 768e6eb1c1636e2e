//! `durable delete` says which runs it would remove, and then removes them.

use durable_core::{error::Error, journal::Json};
use durable_engine::client::Deletion;
use durable_operator::Operator;

use super::{
    args::InboxDatabase,
    control::confirm,
    filter::FilterArgs,
    output::{line, note, plain},
};

/// How many ids are printed before the question.
const FEW: usize = 20;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// The run's id; or leave it out, and pick runs with the options below
    #[arg(conflicts_with = "filter", required_unless_present = "filter")]
    id: Option<String>,
    /// Terminate the runs that are live, which are otherwise refused
    #[arg(long)]
    terminate: bool,
    /// Print the ids of the runs that would go, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask for confirmation
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    inbox: InboxDatabase,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) async fn run(Args { id, terminate, dry_run, yes, inbox, filter }: Args, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?.with_inbox_database(inbox.inbox_database);
    let keys = if id.is_some() { Vec::new() } else { operator.keys_of(filter.read(&operator).await?).await? };
    let delete = || {
        let chosen = match &id {
            Some(id) => operator.client.run::<Json>(id).delete(),
            None => operator.client.delete_keys(keys.clone()),
        };
        operator.deletion(chosen, terminate)
    };
    let Deletion { runs, children, former, live, .. } = match delete().dry_run().await {
        // A deletion that was cut short may have left rows behind, though its run has gone.
        Err(Error::UnknownRun(_)) if !dry_run => return delete().await.map(drop),
        planned => planned?,
    };
    let mut ids = runs.iter().map(|id| plain(id, usize::MAX));
    match dry_run {
        true => ids.try_for_each(line)?,
        false => ids.take(FEW).for_each(|id| note(&id)),
    }
    let all = runs.len();
    note(&format!("{all} run(s) would be deleted. Children: {children}. Former runs: {former}. Live: {live}."));
    if dry_run {
        return Ok(());
    }
    if live > 0 && !terminate {
        return Err(Error::Conflict(format!("nothing was deleted: let {live} live run(s) end, or pass --terminate")));
    }
    if all > 0 && !yes {
        confirm("delete", all)?;
    }
    line(format_args!("{} run(s) deleted", delete().await?.runs.len()))
}
