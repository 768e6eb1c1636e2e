//! The options that have the supervisor run a chaos test, and the test's closing report.

use std::{io::Write, time::Duration};

use clap::{Args, ValueEnum, builder::BoolishValueParser};
use durable_core::journal::duration;
use durable_protocol::Point;

use crate::{Chaos, ChaosTestSpec, Failure, Fault, Findings};

#[derive(Args)]
#[command(next_help_heading = "Testing")]
pub struct ChaosTestArgs {
    /// Kill a child about this often
    #[arg(long, value_name = "D", env = "DURABLE_CHAOS", value_parser = often)]
    pub chaos: Option<Duration>,
    /// What --chaos picks from
    #[arg(long, value_name = "FAULTS", env = "DURABLE_CHAOS_FAULTS", value_delimiter = ',', default_value = "kill")]
    chaos_faults: Vec<Fault>,
    /// The longest freeze; pass --lease for it to cost a child its claims
    #[arg(long, value_name = "D", env = "DURABLE_CHAOS_FREEZE", default_value = "2s", value_parser = duration)]
    chaos_freeze: Duration,
    /// The longest cut. By default some are mended before the others notice, and some are not
    #[arg(long, value_name = "D", env = "DURABLE_CHAOS_CUT", default_value = "800ms", value_parser = duration)]
    chaos_cut: Duration,
    /// Repeat the choices of an earlier run with --chaos [default: random]
    #[arg(long, value_name = "N", env = "DURABLE_CHAOS_SEED")]
    chaos_seed: Option<u64>,
    /// Kill the worker once at this point of every activity
    #[arg(long, value_name = "POINT", env = "DURABLE_CHAOS_AT", conflicts_with = "demo")]
    chaos_at: Option<At>,
    /// Exit once no run is running: 0 if none failed or stalled meanwhile, or else 1
    #[arg(long, env = "DURABLE_STOP_WHEN_DONE", conflicts_with = "demo", value_parser = BoolishValueParser::new())]
    stop_when_done: bool,
    /// Stop waiting for that after this long, and exit 75
    #[arg(long, value_name = "D", env = "DURABLE_TIMEOUT", value_parser = duration)]
    timeout: Option<Duration>,
    /// Make timers and backoffs due as soon as there is nothing else to do. Never on a real database
    #[arg(long, env = "DURABLE_SKIP_TIMERS", value_parser = BoolishValueParser::new())]
    skip_timers: bool,
    /// Exit 1 if an activity's result after --chaos-at before-commit is not what it was before
    #[arg(long, env = "DURABLE_SAME_RESULTS", value_parser = BoolishValueParser::new())]
    same_results: bool,
    /// How the closing report is printed
    #[arg(long, value_name = "FORMAT", env = "DURABLE_REPORT", default_value = "text")]
    report: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum At {
    /// The side effect is done, and its outcome is not recorded
    BeforeCommit,
    /// The outcome has just been recorded
    AfterCommit,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl ChaosTestArgs {
    pub fn spec(&self) -> Result<ChaosTestSpec, &'static str> {
        if !self.stop_when_done && (self.timeout.is_some() || self.skip_timers || self.same_results) {
            return Err("--timeout, --skip-timers and --same-results are allowed only with --stop-when-done");
        }
        if self.same_results && self.chaos_at != Some(At::BeforeCommit) {
            return Err("--same-results has nothing to compare without --chaos-at before-commit");
        }
        let seed = self.chaos_seed.unwrap_or_else(|| fastrand::u32(..).into());
        Ok(ChaosTestSpec {
            chaos: self.chaos.map(|every| Chaos {
                every,
                seed,
                faults: self.chaos_faults.clone(),
                freeze: self.chaos_freeze,
                cut: self.chaos_cut,
            }),
            point: self
                .chaos_at
                .map(|at| if at == At::BeforeCommit { Point::BeforeCommit } else { Point::AfterCommit }),
            stop_when_done: self.stop_when_done,
            timeout: self.timeout,
            skip_timers: self.skip_timers,
        })
    }

    /// Prints the report, unless the fleet failed before it could run the chaos test. Returns the supervisor's outcome.
    pub fn close(&self, findings: &Findings, ended: Result<(), Failure>) -> Result<(), Failure> {
        if ended.as_ref().is_err_and(|failure| failure.code != 75) {
            return ended;
        }
        let outcome = ended.and_then(|()| findings.verdict(self.same_results));
        match self.report {
            Format::Text => write!(std::io::stdout(), "{findings}").ok(),
            Format::Json => writeln!(std::io::stdout(), "{}", findings.to_json(outcome.is_ok())).ok(),
        };
        outcome
    }
}

fn often(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|every| *every >= Duration::from_millis(10))
        .ok_or_else(|| "--chaos must be at least 10ms".into())
}
