//! `durable verify` checks every run against the guarantees, while the database is in use.

use durable_core::error::Error;
use durable_operator::Operator;

use super::{
    output::{line, plain},
    progress::bar,
};

pub(super) async fn run(url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    let (progress, mut broken) = (bar("verifying", Some(operator.count_runs().await?)), 0);
    let report = |runs: usize, faults: Vec<(String, String)>| {
        progress.inc(runs as u64);
        broken += faults.len();
        for (run, fault) in faults {
            progress.suspend(|| line(plain(&format!("run {run}: {fault}"), usize::MAX)))?;
        }
        Ok(())
    };
    operator.verify(report).await?;
    let runs = progress.position();
    progress.finish_and_clear();
    match broken {
        0 => line(format_args!("{runs} run(s) keep every promise")),
        _ => Err(Error::Conflict(format!(
            "{broken} fault(s) in {runs} run(s): see durable show, and restore or terminate those runs"
        ))),
    }
}
