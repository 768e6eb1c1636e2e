//! A supervisor runs `durable check-deploy` before a rolling restart, to learn whether this code would stall a run that
//! the accepted code would not. To learn which runs the accepted code cannot replay, the supervisor runs the same
//! command on the accepted code too.

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use durable_core::{
    error::Error,
    journal::{Status, Step},
    registry::Registry,
    rules::Head,
};
use durable_engine::serve::{Channel, Pipe};
use durable_hosts::apps::Purpose;
use durable_operator::{Filter, Operator, is_no_tables};
use durable_protocol::{BadDeploy, Down, Heartbeat, Up};
use tokio::sync::mpsc;

use super::{
    LogFormat,
    admission::{is_admitted, starting_apps},
    args::{AppCommands, ConfigFile},
    block_on,
    logging::report_fatal_error,
    output::{plain, report},
    program::load,
    replay::inspect,
};

const BEAT_EVERY: Duration = Duration::from_millis(100);
/// One run that would stall is enough to refuse a deploy, so further runs are counted only for this long.
const COUNT_FOR: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    apps: AppCommands,
}

/// The supervisor, as the check talks to it.
struct Supervisor<'p> {
    pipe: &'p Pipe,
    answers: mpsc::Receiver<bool>,
}

impl Supervisor<'_> {
    /// Whether the accepted code cannot replay this run either. Such a run must not hold every deploy up.
    async fn excuses(&mut self, run: &Head) -> bool {
        // The run is named with its position in the journal. A run that has moved on since it was excused has got over
        // what was wrong, such as the input of a step, so its excuse no longer applies.
        let run = format!("{} {}", run.key, run.consumed.0);
        self.pipe.send(&Up::CannotReplay { run }) && self.answers.recv().await == Some(true)
    }
}

pub(super) fn run(args: Args, url: &str, registry: Registry) -> ExitCode {
    let Some(pipe) = &Pipe::adopt() else {
        return report(&Error::Invalid("this command is for a supervisor to run: use durable replay".into()));
    };
    let (answer, answers) = mpsc::channel(1);
    let mut heard = |frame| {
        if let Down::Excused(excused) = frame {
            answer.try_send(excused).ok();
        }
    };
    let outcome = block_on(async {
        tokio::select! {
            outcome = check(args, url, registry, Supervisor { pipe, answers }) => outcome,
            _ = pipe.listen(&mut heard) => Err(Error::Internal("the supervisor is gone".into())),
        }
    });
    outcome.map_or_else(|error| report_fatal_error(&error, Some(pipe), LogFormat::Text), |()| ExitCode::SUCCESS)
}

/// Replays the live runs. Heartbeats are sent only between runs, so the supervisor ends a check that hangs in one.
async fn check(args: Args, url: &str, mut registry: Registry, mut supervisor: Supervisor<'_>) -> Result<(), Error> {
    let (pipe, config, apps) = (supervisor.pipe, args.config.path(), args.apps.apps);
    let loading = || load(config.as_deref(), &apps, Purpose::INSPECTION, &mut registry, url);
    starting_apps(Some(pipe), Purpose::INSPECTION.start_timeout, loading)?;
    registry.validate()?;
    if !is_admitted(pipe, config.as_deref(), &apps, &registry)? {
        return Err(Error::Conflict("the accepted code is no longer on disk".into()));
    }
    pipe.send(&Up::Listening);
    let operator = match Operator::connect(url).await {
        Err(error) if is_no_tables(&error) => return Ok(()),
        connected => connected?,
    };
    let mut filter = Filter::of(&Status::LIVE);
    let (mut beat, mut first, mut others, mut more) = (Instant::now(), None, 0, true);
    while more && first.as_ref().is_none_or(|(found, ..): &(Instant, _, _)| found.elapsed() < COUNT_FOR) {
        let runs;
        (runs, more) = operator.find(&mut filter, 199, Duration::MAX).await?;
        // No change can newly stall a run that has stalled already.
        for run in runs.into_iter().map(|run| run.head).filter(|run| !run.stalled.contains(&Step::RUN)) {
            if let Some(Err(cause)) = inspect(&operator, &registry, &run).await?
                && !supervisor.excuses(&run).await
            {
                others += u64::from(first.is_some());
                first.get_or_insert((Instant::now(), run, cause));
            }
            if beat.elapsed() > BEAT_EVERY {
                beat = Instant::now();
                pipe.send(&Up::Heartbeat(Heartbeat::default()));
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
    pipe.send(&Up::WouldStall(BadDeploy { run: Some(run.id.to_string()), message: message.clone() }));
    Err(Error::Conflict(message))
}
