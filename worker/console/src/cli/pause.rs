//! `durable pause` holds back a workflow, an activity, a schedule or everything, and `durable resume` ends the pause.

use durable_core::error::Error;
use durable_operator::{Operator, Pause};

use super::output::{line, note, plain};

#[derive(clap::Args)]
#[group(id = "what", required = true, multiple = false)]
pub(super) struct Args {
    /// Runs of this workflow, from their next step on
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    /// Attempts of this activity
    #[arg(long, value_name = "NAME")]
    activity: Option<String>,
    /// This schedule's ticks, which are never made up for
    #[arg(long, value_name = "NAME")]
    schedule: Option<String>,
    /// Every workflow and activity
    #[arg(long)]
    all: bool,
}

impl Args {
    fn pause(self) -> Pause {
        let named = self.workflow.map(Pause::Workflow).or(self.activity.map(Pause::Activity));
        named.or(self.schedule.map(Pause::Schedule)).unwrap_or(Pause::Everything)
    }
}

pub(super) async fn pause(args: Args, url: &str) -> Result<(), Error> {
    let (operator, pause) = (Operator::connect(url).await?, args.pause());
    let already = if operator.client.pause(&pause).await? { "" } else { " already" };
    line(plain(&format!("{pause} is paused{already}"), usize::MAX))?;
    if let Some(warning) = operator.pause_warning(&pause).await? {
        tracing::warn!("{warning}");
    }
    Ok(())
}

pub(super) async fn resume(args: Args, url: &str) -> Result<(), Error> {
    let (operator, pause) = (Operator::connect(url).await?, args.pause());
    let outcome = if operator.client.resume(&pause).await? { "is resumed" } else { "was not paused" };
    line(plain(&format!("{pause} {outcome}"), usize::MAX))?;
    operator.queue_settings().await?.pauses.keys().for_each(|other| note(&format!("Still paused: {other}.")));
    Ok(())
}
