//! The options that pick runs.

use durable_core::error::Error;
use durable_operator::{Filter, Operator};

#[derive(clap::Args)]
#[command(next_help_heading = "Which runs")]
#[group(id = "filter")]
pub(super) struct FilterArgs {
    /// running, stalled, completed, failed, cancelled or terminated; several with commas between
    #[arg(long)]
    status: Option<String>,
    /// Runs of this workflow
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    /// Runs whose ids begin with this
    #[arg(long, value_name = "TEXT")]
    id_prefix: Option<String>,
    /// Runs whose ids have this in them, in any case
    #[arg(long, value_name = "TEXT")]
    id_has: Option<String>,
    /// Runs that have this label, such as customer=42; give it again for runs that have several
    #[arg(long, value_name = "NAME=VALUE")]
    label: Vec<String>,
    /// Runs started since then: how long ago, such as 2h, or a time, such as 2027-03-01T14:30Z
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Runs started before then
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// Runs that moved on, stalled or ended since then
    #[arg(long, value_name = "TIME")]
    updated_since: Option<String>,
    /// Runs whose error, or whose attempt's last error, has this text in any case; * stands for any other
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    error: Option<String>,
    /// Runs in the group that this error is in, as --group-by error makes them
    #[arg(long, value_name = "TEXT")]
    error_like: Option<String>,
    /// Runs that have this cause, as --group-by cause prints it; or with a leading *, one that ends so, as in '*status 503'
    #[arg(long, value_name = "TEXT")]
    cause: Option<String>,
    /// Runs that wait on an activity, signal, child, timer or pass; or on one by name, as in signal:approve
    #[arg(long, value_name = "WHAT")]
    waiting_on: Option<String>,
    /// Live runs that have not taken the new branch of this change, and so may need the old one
    #[arg(long, value_name = "CHANGE", requires = "workflow")]
    without_change: Option<String>,
}

impl FilterArgs {
    pub async fn read(&self, operator: &Operator) -> Result<Filter, Error> {
        let labels = (!self.label.is_empty()).then(|| self.label.join("\n"));
        let given = |name: &str| match name {
            "label" => &labels,
            "status" => &self.status,
            "workflow" => &self.workflow,
            "id_prefix" => &self.id_prefix,
            "id_has" => &self.id_has,
            "cause" => &self.cause,
            "since" => &self.since,
            "until" => &self.until,
            "updated_since" => &self.updated_since,
            "error" => &self.error,
            "error_like" => &self.error_like,
            "waiting_on" => &self.waiting_on,
            _ => &self.without_change,
        };
        let filter = operator.filter(|name| given(name).as_deref()).await?;
        if let Some(workflow) = &self.workflow
            && let Some(warning) = operator.workflow_warning(workflow).await
        {
            tracing::warn!("{warning}");
        }
        Ok(filter)
    }
}
