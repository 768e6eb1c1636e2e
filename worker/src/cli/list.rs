//! `durable list`

use super::output::{json, line, table};
use crate::{
    client::{Client, Summary},
    error::Error,
    journal::Status,
    store::Filter,
};

const PAGE: u32 = 1000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// running, stalled, completed, failed, cancelled or terminated
    #[arg(long)]
    status: Option<Status>,
    /// Only runs of this workflow
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    /// Only live runs that have not taken the new branch of this change, and so may need the old one
    #[arg(long, value_name = "CHANGE", requires = "workflow")]
    without_change: Option<String>,
    /// The most runs to list
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: u32,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let client = Client::connect(url).await?;
    let mut filter =
        Filter { status: args.status, workflow: args.workflow, without_change: args.without_change, before: None };
    let (mut left, mut rows) = (args.limit, vec![["ID", "WORKFLOW", "STATUS", "STARTED"].map(String::from)]);
    loop {
        let runs = client.store.list(&filter, left.min(PAGE)).await?;
        for run in runs.iter().map(Summary::of) {
            match args.json {
                true => line(json(&run))?,
                false => rows.push([run.id.into(), run.workflow.into(), run.status.to_string(), run.started_at]),
            }
        }
        if !args.json {
            table(&std::mem::take(&mut rows))?;
        }
        left -= runs.len() as u32;
        filter.before = runs.last().map(|run| run.key);
        if left == 0 || runs.len() < PAGE as usize {
            return Ok(());
        }
    }
}
