//! `durable check-deploy`, which a supervisor runs before a rolling restart: would this code stall a run that now moves?

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use durable_protocol::{BadDeploy, Counters, Up};

use super::{
    LogFormat,
    args::{AppCommands, ConfigFile},
    block_on,
    logs::last_words,
    output::plain,
    replay::inspect,
};
use crate::{
    apps::Purpose,
    client::Client,
    error::Error,
    journal::{Status, Step},
    registry::Registry,
    serve::{Channel, Pipe},
    stock::load,
    store::Filter,
};

const BEAT_EVERY: Duration = Duration::from_millis(100);
/// One is enough to refuse, so the rest are counted only for this long.
const COUNT_FOR: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    apps: AppCommands,
}

pub(super) fn run(args: Args, url: &str, registry: Registry) -> ExitCode {
    let pipe = Pipe::adopt();
    let tell = |frame| _ = pipe.as_ref().map(|pipe| pipe.send(&frame));
    match block_on(check(args, url, registry, tell)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => last_words(&error, pipe.as_ref(), LogFormat::Text),
    }
}

/// It beats only between runs, so the supervisor ends a check that hangs.
async fn check(args: Args, url: &str, mut registry: Registry, tell: impl Fn(Up)) -> Result<(), Error> {
    load(args.config.path().as_deref(), &args.apps.apps, Purpose::INSPECTION, &mut registry, url)?;
    registry.validate()?;
    tell(Up::Listening);
    let (client, mut filter) = (Client::connect(url).await?, Filter::of(&Status::LIVE));
    let (mut beat, mut first, mut others, mut more) = (Instant::now(), None, 0, true);
    while more && first.as_ref().is_none_or(|(found, ..): &(Instant, _, _)| found.elapsed() < COUNT_FOR) {
        let runs;
        (runs, more) = client.find(&mut filter, 199, Duration::MAX).await?;
        // One that the present code cannot run either must not hold every deploy up.
        for run in runs.into_iter().map(|run| run.head).filter(|run| !run.stalled.contains(&Step::RUN)) {
            if let Some(Err(cause)) = inspect(&client, &registry, &run).await? {
                others += u64::from(first.is_some());
                first.get_or_insert((Instant::now(), run, cause));
            }
            if beat.elapsed() > BEAT_EVERY {
                beat = Instant::now();
                tell(Up::Heartbeat(Counters::default()));
            }
        }
    }
    let Some((_, run, cause)) = first else { return Ok(()) };
    let others = match (others, more) {
        (0, _) => String::new(),
        (_, true) => format!(" and at least {others} more"),
        (_, false) => format!(" and {others} more"),
    };
    let message =
        format!("the new code would stall run {} ({}){others}: {}", run.id, run.workflow, plain(cause.message(), 500));
    tell(Up::WouldStall(BadDeploy { run: Some(run.id.to_string()), message: message.clone() }));
    Err(Error::Conflict(message))
}
