//! `durable status` says what is wrong, counts runs and messages, and lists the workers.

use durable_core::error::Error;
use durable_operator::{Operator, span, status_json};

use super::output::{line, plain, table};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let (statistics, findings) = Operator::connect(url).await?.status().await?;
    if args.json {
        return line(status_json(&statistics, &findings));
    }
    for finding in &findings {
        line(format_args!("{}\n    {}", plain(&finding.message, usize::MAX), plain(&finding.remedy, usize::MAX)))?;
    }
    line(if findings.is_empty() { "All is well.\n" } else { "" })?;
    let counts: Vec<_> = statistics.runs.iter().map(|(status, count)| format!("{count} {status}")).collect();
    line(format_args!("runs: {}", counts.join(", ")))?;
    for (place, it) in statistics.inboxes.iter().enumerate().filter(|(place, it)| {
        it.error.is_none() && it.undrained_since.is_none() && (*place > 0 || it.new + it.waiting + it.rejected > 0)
    }) {
        let name = if place == 0 { "inbox".into() } else { format!("inbox in {}", plain(&it.database, usize::MAX)) };
        line(format_args!("{name}: {} new, {} waiting for their runs, {} rejected", it.new, it.waiting, it.rejected))?;
    }
    line("")?;
    let mut rows = vec![["QUEUE", "WAITING", "FOR LATER", "RUNNING", "LONGEST WAIT"].map(String::from)];
    rows.extend(statistics.queues().into_iter().map(|it| {
        let oldest = if it.due > 0 { span(it.oldest_due) } else { "-".into() };
        [it.queue, it.due.to_string(), it.delayed.to_string(), it.held.to_string(), oldest]
    }));
    table(&rows)?;
    let mut rows = vec![["WORKER", "HOST", "PID", "BUILD"].map(String::from)];
    rows.extend(statistics.workers.iter().map(|it| {
        let role = format!("{}{}", it.role, if it.draining { " (draining)" } else { "" });
        [role, it.host.clone(), it.pid.to_string(), it.build.clone()]
    }));
    if !statistics.workers.is_empty() {
        line("")?;
        table(&rows)?;
    }
    Ok(())
}
