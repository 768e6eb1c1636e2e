//! `durable replay`: would this program's code agree with the runs that are stored?

use super::{
    args::{AppCommands, ConfigFile},
    output::{line, plain},
};
use crate::{
    apps::Purpose,
    client::Client,
    error::Error,
    journal::{Failure, Status},
    registry::Registry,
    rules::Head,
    stock::load,
    store::{Filter, Wanted},
    workflow::Replay,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The runs to check [default: every running and stalled run of this program's workflows]
    #[arg(conflicts_with_all = ["status", "workflow"])]
    ids: Vec<String>,
    /// Check the runs with this status instead
    #[arg(long)]
    status: Option<Status>,
    /// Only runs of this workflow
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    apps: AppCommands,
}

#[derive(Default)]
struct Counts {
    agree: u64,
    disagree: u64,
    foreign: u64,
}

pub(super) async fn run(args: Args, url: &str, mut registry: Registry) -> Result<(), Error> {
    load(args.config.path().as_deref(), &args.apps.apps, Purpose::INSPECTION, &mut registry, url)?;
    let registry = &registry;
    registry.validate()?;
    let (client, mut counts) = (Client::connect(url).await?, Counts::default());
    // A workflow that the program has lost is worth checking for, but a misspelt one would always pass.
    if let Some(name) = &args.workflow
        && let Some(doubt) = client.doubt_workflow_beside(name, registry.workflows.keys().cloned().collect()).await
    {
        return Err(Error::Invalid(doubt));
    }
    for id in &args.ids {
        check(&client, registry, client.outcome(id).await?.head, &mut counts).await?;
    }
    let statuses = args.status.map_or(Status::LIVE.into(), |status| vec![status]);
    let mut filter = Filter { statuses, workflow: args.workflow, ..Filter::default() };
    while args.ids.is_empty()
        && let Some(runs) = client.store.next_page(&mut filter, 200).await?
    {
        for run in runs {
            check(&client, registry, run.head, &mut counts).await?;
        }
    }

    let Counts { agree, disagree, foreign } = counts;
    line(format_args!(
        "{agree} run(s) replay, {disagree} do not, and {foreign} are of workflows that this program lacks"
    ))?;
    match (disagree, foreign) {
        (1.., _) => Err(Error::Conflict(format!("{disagree} run(s) would stall under this code"))),
        (_, 1..) if agree == 0 || !args.ids.is_empty() => {
            Err(Error::Conflict("this program cannot check those runs: use the one that has their workflows".into()))
        }
        _ => Ok(()),
    }
}

async fn check(client: &Client, registry: &Registry, run: Head, counts: &mut Counts) -> Result<(), Error> {
    match inspect(client, registry, &run).await? {
        None => counts.foreign += 1,
        Some(Ok(())) => counts.agree += 1,
        Some(Err(cause)) => {
            counts.disagree += 1;
            line(plain(&format!("{} ({}): {cause}", run.id, run.workflow), usize::MAX))?;
        }
    }
    Ok(())
}

/// Whether the code agrees with a run's journal. `None` if the program lacks its workflow.
pub(super) async fn inspect(
    client: &Client,
    registry: &Registry,
    run: &Head,
) -> Result<Option<Result<(), Failure>>, Error> {
    let Some(code) = registry.workflows.get(&*run.workflow).cloned() else { return Ok(None) };
    let journal = client.store.journals(&[Wanted::whole(run)]).await?.remove(0);
    // As in a worker, the workflow must find no tokio around it.
    let inspect = || Replay::new(code, run.identity(), || 0).inspect(journal?);
    let inspected = std::thread::scope(|scope| scope.spawn(inspect).join());
    Ok(Some(inspected.unwrap_or_else(|panic| Err(Failure::panicked(&*panic)))))
}
