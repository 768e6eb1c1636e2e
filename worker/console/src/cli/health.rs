//! `durable health` succeeds if the database is writable and each role has a live worker.

use durable_core::error::Error;
use durable_operator::Operator;

use super::output::line;

pub(super) async fn run(url: &str) -> Result<(), Error> {
    Operator::connect(url).await?.check_health().await?;
    line("ok")
}
