//! `durable status`

use std::collections::BTreeMap;

use serde_json::json;

use super::output::{line, plain, table};
use crate::{
    client::Client,
    error::Error,
    operator::{diagnose, span, unserved},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let client = Client::connect(url).await?;
    let mut census = client.store.census().await?;
    // An account that may only read gets another error, and is not told that the database is broken.
    if census.trouble.is_none()
        && let Err(Error::Unavailable(cause)) = client.store.check_writable().await
    {
        census.trouble = Some(cause);
    }
    let (runs, queues, unserved) = (&census.runs, census.queues(), unserved(&census));
    let findings = diagnose(&census, &client.schedules(&census).await?);
    if args.json {
        let queues = queues.iter().map(|it| {
            let oldest = it.oldest_due.as_secs_f64();
            (&it.queue, json!({"due": it.due, "delayed": it.delayed, "held": it.held, "oldest_due_seconds": oldest}))
        });
        let workers = census.workers.iter().map(
            |it| json!({"pid": it.pid, "host": it.host, "role": it.role, "build": it.build, "draining": it.draining}),
        );
        let unserved =
            unserved.iter().map(|((queue, name), due)| json!({"queue": queue.as_str(), "name": name, "due": due}));
        return line(json!({
            "runs": runs,
            "queues": queues.collect::<BTreeMap<_, _>>(),
            "workers": workers.collect::<Vec<_>>(),
            "unserved": unserved.collect::<Vec<_>>(),
            "paused": census.notices.pauses.keys().map(|it| json!({"kind": it.parts().0, "name": it.parts().1})).collect::<Vec<_>>(),
            "findings": findings,
        }));
    }

    for finding in &findings {
        line(format_args!("{}\n    {}", plain(&finding.message, usize::MAX), plain(&finding.remedy, usize::MAX)))?;
    }
    line(if findings.is_empty() { "All is well.\n" } else { "" })?;
    let counts: Vec<_> = runs.iter().map(|(status, count)| format!("{count} {status}")).collect();
    line(format_args!("runs: {}\n", counts.join(", ")))?;
    let mut rows = vec![["QUEUE", "DUE", "DELAYED", "HELD", "OLDEST DUE"].map(String::from)];
    rows.extend(queues.into_iter().map(|it| {
        let oldest = if it.due > 0 { span(it.oldest_due) } else { "-".into() };
        [it.queue, it.due.to_string(), it.delayed.to_string(), it.held.to_string(), oldest]
    }));
    table(&rows)?;
    let mut rows = vec![["WORKER", "HOST", "PID", "BUILD"].map(String::from)];
    rows.extend(census.workers.iter().map(|it| {
        let role = format!("{}{}", it.role, if it.draining { " (draining)" } else { "" });
        [role, it.host.clone(), it.pid.to_string(), it.build.clone()]
    }));
    if !census.workers.is_empty() {
        line("")?;
        table(&rows)?;
    }
    Ok(())
}
