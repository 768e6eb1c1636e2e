//! `durable check`: is the file valid, and would every live run still find what it needs?

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{
    args::{ConfigFile, Database},
    output::{line, plain},
};
use crate::{
    client::Client,
    error::Error,
    journal::{Entry, Event, Seq, Status},
    registry::Registry,
    stock::{Plan, load_file},
    store::{Filter, Head, Listed, Wanted},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    config: ConfigFile,
}

pub(super) async fn run(args: Args, database: &Database, mut registry: Registry) -> Result<(), Error> {
    let (path, url) = (args.config.named(), database.url());
    let (activities, workflows) = load_file(&path, &mut registry, url)?;
    registry.validate()?;
    line(format_args!("{} is valid: {activities} activities, {workflows} workflow(s)", path.display()))?;
    let client = match Client::connect(url).await {
        // A database that was named and has no tables is probably the wrong one.
        Err(Error::Config(_)) if database.database.is_none() && !Path::new(url).exists() => {
            return line("there is no database yet, and so no live run");
        }
        connected => connected?,
    };
    let mut stranded = 0;
    let mut filter = Filter::of(&Status::LIVE);
    while let Some(runs) = client.store.next_page(&mut filter, 200).await? {
        for Listed { head: run, .. } in runs {
            let entries = client.store.journals(&[Wanted::whole(&run)]).await?.remove(0).map(|journal| journal.entries);
            let lacking = lacking(&run, &entries.unwrap_or_default(), &registry);
            if !lacking.is_empty() {
                stranded += 1;
                line(plain(&format!("run {} needs {}", run.id, lacking.join(", ")), usize::MAX))?;
            }
        }
    }
    match stranded {
        0 => line("no live run needs a name that it lacks"),
        _ => Err(Error::Conflict(format!(
            "{stranded} live run(s) would wait for what the file lacks: keep that until they end"
        ))),
    }
}

/// What the run needs, and the program lacks. A run of some other program's Rust workflow is that program's affair.
fn lacking(run: &Head, entries: &[Entry], registry: &Registry) -> Vec<String> {
    let (plan, has_workflow) = (Plan::recorded(entries), registry.workflows.contains_key(&*run.workflow));
    if !has_workflow && plan.is_none() && run.consumed != Seq::default() {
        return Vec::new();
    }
    let (mut scheduled, mut open) = (BTreeSet::new(), BTreeMap::new());
    for Entry { event, .. } in entries {
        if let Event::ActivityScheduled(activity) = event {
            scheduled.insert(&*activity.name);
            open.insert(activity.step, &*activity.name);
        }
        event.closes().and_then(|step| open.remove(&step));
    }
    let mut needed = plan.as_ref().map(|plan| plan.ahead(&scheduled)).unwrap_or_default();
    needed.extend(open.into_values());
    let activities = needed.into_iter().filter(|name| !registry.activities.contains_key(*name));
    let workflow = (!has_workflow).then(|| format!("the workflow {}", run.workflow));
    workflow.into_iter().chain(activities.map(|name| format!("the activity {name}"))).collect()
}
