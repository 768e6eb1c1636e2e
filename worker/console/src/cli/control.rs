//! `durable cancel`, `durable terminate` and `durable retry` act on one run, or on all the runs that match a filter.

use std::{
    io::{BufRead, Read, Write},
    time::Duration,
};

use durable_core::{error::Error, limit::Rate, rules::Head};
use durable_operator::{Action, Choice, Filter, Group, Operator, Retry as How};

use super::{
    filter::FilterArgs,
    output::{line, note, plain},
    progress::bar,
    rewind::{self, Rewind},
};

/// How many refusals, and how many causes, are printed one by one.
const FEW: u64 = 20;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Runs {
    /// The run's id; or leave it out, and pick runs with the options below
    #[arg(conflicts_with_all = ["filter", "all", "rate"], required_unless_present_any = ["filter", "all"])]
    id: Option<String>,
    /// Every run that this applies to
    #[arg(long)]
    all: bool,
    /// Print the ids of the runs that match, or what --from-step would do, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask for confirmation
    #[arg(long, short)]
    yes: bool,
    /// No more runs than this, such as 50/s or 100/min, evenly spread
    #[arg(long, value_parser = gap)]
    rate: Option<Duration>,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::Args)]
pub(super) struct Terminate {
    /// Why, for the journal
    #[arg(long, default_value = "the run was terminated")]
    reason: String,
    #[command(flatten)]
    runs: Runs,
}

#[derive(clap::Args)]
pub(super) struct Retry {
    /// Begin afresh with the same input; every step runs again, under a new idempotency key
    #[arg(long, conflicts_with = "now")]
    from_start: bool,
    /// Cut short any wait between attempts, also in a run that is running
    #[arg(long)]
    now: bool,
    /// Go on from a stall over a step's input; each step keeps its outcome, whatever the code now gives it
    #[arg(long, conflicts_with_all = ["now", "from_start"])]
    accept_inputs: bool,
    /// Go back to this step, also in a run that has completed; it and all later steps run again, under new idempotency keys
    #[arg(long, value_name = "N", requires = "id", conflicts_with_all = ["now", "from_start", "accept_inputs", "filter", "all"])]
    from_step: Option<i64>,
    /// Give that step this result in place of running it: JSON, @FILE, or - for stdin
    #[arg(long, value_name = "JSON", requires = "from_step", allow_negative_numbers = true)]
    result: Option<String>,
    #[command(flatten)]
    runs: Runs,
}

pub(super) async fn cancel(runs: Runs, url: &str) -> Result<(), Error> {
    act(Action::Cancel, runs, url).await
}

pub(super) async fn terminate(Terminate { reason, runs }: Terminate, url: &str) -> Result<(), Error> {
    act(Action::Terminate { reason }, runs, url).await
}

pub(super) async fn retry(args: Retry, url: &str) -> Result<(), Error> {
    let Retry { from_start, now, accept_inputs, from_step, result, runs } = args;
    if let Some((step, id)) = from_step.zip(runs.id.clone()) {
        return rewind::run(Rewind { id, step, result, is_dry_run: runs.dry_run, is_confirmed: runs.yes }, url).await;
    }
    let how = match (from_start, now) {
        (true, _) => How::FromStart,
        (_, true) => How::Now,
        _ if accept_inputs => How::AcceptInputs,
        _ => How::FromFailure,
    };
    act(Action::Retry(how), runs, url).await
}

async fn act(action: Action, runs: Runs, url: &str) -> Result<(), Error> {
    if runs.id.is_some() && runs.dry_run {
        return Err(Error::Invalid("--dry-run cannot be used with a run's id, except with retry --from-step".into()));
    }
    let operator = Operator::connect(url).await?;
    // Terminating a run ends it in this process and not in a worker, so this process must report the ending.
    let telemetry = matches!(action, Action::Terminate { .. }).then(|| operator.telemetry(None));
    let outcome = act_with(&operator, action, runs).await;
    if let Some(it) = telemetry {
        it.finish();
    }
    outcome
}

async fn act_with(operator: &Operator, action: Action, runs: Runs) -> Result<(), Error> {
    if let Some(id) = &runs.id {
        return operator.act(&action, id).await;
    }
    let mut stuck = 0;
    let count_stuck = |run: &Head| {
        stuck += usize::from(matches!(action, Action::Retry(How::FromFailure | How::Now)) && run.failure_info.afresh);
        true
    };
    let filter = runs.filter.read(operator).await?;
    let Choice { runs: chosen, causes } = operator.choose(&action, filter.clone(), count_stuck).await?;
    if chosen.is_empty() && filter.needs_error() {
        explain_none(operator, &action, filter).await?;
    }
    if runs.dry_run || !runs.yes {
        foretell(&causes, stuck);
    }
    let (count, (verb, done_to)) = (chosen.len(), action.verbs());
    if runs.dry_run {
        chosen.iter().try_for_each(|run| line(plain(&run.id, usize::MAX)))?;
        note(&format!("{count} run(s) would be {done_to}."));
        return Ok(());
    }
    if count > 0 && !runs.yes {
        confirm(verb, count)?;
    }

    let (progress, mut done, mut refused) = (bar(verb, Some(count as u64)), 0, 0);
    let tell = |_: &str, refusal: Option<Error>| {
        progress.inc(1);
        let Some(refusal) = refusal else { return done += 1 };
        refused += 1;
        if refused <= FEW {
            progress.suspend(|| note(&refusal.to_string()));
        }
    };
    let outcome = operator.act_on_all(&action, chosen, runs.rate, tell).await;
    drop(progress);
    line(format_args!("{done} run(s) {done_to}"))?;
    match outcome? {
        () if refused > 0 => {
            Err(Error::Conflict(format!("{refused} of {count} run(s) refused, and were left as they were")))
        }
        () => Ok(()),
    }
}

async fn explain_none(operator: &Operator, action: &Action, filter: Filter) -> Result<(), Error> {
    let waiting = match action {
        Action::Retry(How::FromFailure) => {
            operator.choose(&Action::Retry(How::Now), filter, |_| true).await?.runs.len()
        }
        _ => 0,
    };
    match waiting {
        0 => note("No run that this applies to has such an error: see durable list --group-by cause"),
        _ => note(&format!("{waiting} run(s) with such an error have attempts left: to end their waits, pass --now.")),
    }
    Ok(())
}

/// Prints the causes of the chosen runs' errors, and how many of the runs will refuse the retry.
fn foretell(causes: &[Group], stuck: usize) {
    for cause in causes.iter().take(FEW as usize) {
        note(&format!("{:>7}  {}", cause.runs, cause.value.as_deref().unwrap_or("(others)")));
    }
    if let others @ 1.. = causes.iter().skip(FEW as usize).map(|cause| cause.runs).sum() {
        note(&format!("{others:>7}  (others)"));
    }
    if stuck > 0 {
        note(&format!("{stuck} of them cannot go on from where they stopped, and need --from-start."));
    }
}

pub(super) fn confirm(verb: &str, count: usize) -> Result<(), Error> {
    let mut answer = String::new();
    write!(std::io::stderr(), "This will {verb} {count} run(s). Type that number to go on: ").ok();
    std::io::stdin().lock().take(100).read_line(&mut answer).ok();
    if !std::io::IsTerminal::is_terminal(&std::io::stdin()) || !answer.ends_with('\n') {
        note("");
    }
    match answer.trim().replace(',', "").parse() == Ok(count) {
        true => Ok(()),
        false => Err(Error::Invalid(format!("nothing was changed: type {count} when asked, or pass --yes"))),
    }
}

/// Parses a rate, and returns the time between two runs at that rate. A bare number means runs per second.
fn gap(text: &str) -> Result<Duration, String> {
    let rate: Rate = if text.contains('/') { text.parse() } else { format!("{text}/s").parse() }?;
    Ok(Duration::from_millis(rate.period_ms as u64) / rate.attempts)
}
