//! `durable list` lists the runs that match a filter, or counts them in groups.

use std::time::Duration;

use durable_core::error::Error;
use durable_operator::{Filter, Groups, Operator, Summary, quoted};

use super::{
    filter::FilterArgs,
    output::{json, line, note, plain, table},
    progress::bar,
};

const PAGE: usize = 499;
const ERROR_WIDTH: usize = 80;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The most runs to list
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    /// List every run that matches
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Go on after this run, the last of the page before
    #[arg(long, value_name = "ID")]
    after: Option<String>,
    /// Count all the runs that match by this, instead of listing them
    #[arg(long, value_name = "WHAT", conflicts_with = "after")]
    group_by: Option<GroupBy>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GroupBy {
    Error,
    Workflow,
    Status,
    Cause,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    let mut filter = args.filter.read(&operator).await?;
    let mut left = if args.all { usize::MAX } else { args.limit };
    if let Some(by) = args.group_by {
        return group(&operator, filter, by, left, args.json).await;
    }
    if let Some(id) = &args.after {
        filter.before = Some(operator.client.outcome(id).await?.head.key);
    }
    let mut rows = vec![["ID", "WORKFLOW", "STATUS", "STARTED", "ERROR"].map(String::from)];
    loop {
        let (runs, more) = operator.find(&mut filter, left.min(PAGE), Duration::MAX).await?;
        for run in &runs {
            let (it, error) = (Summary::of(run), run.error().map(|error| plain(&error.to_string(), ERROR_WIDTH)));
            match args.json {
                true => line(json(&it))?,
                false => rows.push([
                    it.id.into(),
                    it.workflow.into(),
                    format!("{}{}", it.status, if it.cancelling { ", asked to cancel" } else { "" }),
                    it.started_at,
                    error.unwrap_or_default(),
                ]),
            }
        }
        if !args.json {
            table(&std::mem::take(&mut rows))?;
        }
        left -= runs.len();
        if let Some(last) = runs.last().filter(|_| more && left == 0 && !args.json) {
            note(&format!("There are more: add --after {}, or --all.", quoted(&last.head.id)));
        }
        if left == 0 || !more {
            return Ok(());
        }
    }
}

async fn group(operator: &Operator, mut filter: Filter, by: GroupBy, limit: usize, as_json: bool) -> Result<(), Error> {
    let (mut groups, mut more, progress) = (Groups::default(), true, bar("counting", None));
    if let GroupBy::Error | GroupBy::Cause = by {
        filter.error.get_or_insert_default();
    }
    while more {
        let runs;
        (runs, more) = operator.find(&mut filter, PAGE, Duration::MAX).await?;
        progress.inc(runs.len() as u64);
        for run in &runs {
            match by {
                GroupBy::Error => groups.add_error(run),
                GroupBy::Cause => groups.add_cause(run),
                GroupBy::Workflow => groups.add(run, &run.head.workflow),
                GroupBy::Status => groups.add(run, run.head.status.as_str()),
            }
        }
    }
    drop(progress);
    let mut groups = groups.into_sorted();
    let smaller = groups.drain(limit.min(groups.len())..).count();
    if as_json {
        groups.iter().try_for_each(|group| line(json(group)))?;
    } else {
        let mut rows =
            vec![["RUNS", "NEWEST", ["ERROR", "WORKFLOW", "STATUS", "CAUSE"][by as usize]].map(String::from)];
        rows.extend(
            groups.into_iter().map(|it| [it.runs.to_string(), it.example, it.value.unwrap_or("(others)".into())]),
        );
        table(&rows)?;
    }
    if smaller > 0 {
        note(&format!("There are {smaller} smaller group(s): add --all."));
    }
    Ok(())
}
