//! `durable health`

use durable_core::error::Error;
use durable_operator::Operator;

use super::output::line;

pub(super) async fn run(url: &str) -> Result<(), Error> {
    Operator::connect(url).await?.check_health().await?;
    line("ok")
}
