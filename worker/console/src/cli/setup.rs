//! `durable setup` creates or upgrades the tables.

use durable_core::error::Error;
use durable_engine::client::Client;
use durable_operator::Operator;

use super::{args::InboxDatabase, migration_tools};

pub(super) async fn run(InboxDatabase { inbox_database }: InboxDatabase, url: &str) -> Result<(), Error> {
    let journal = Operator::new(url)?;
    journal.setup().await?;
    migration_tools::advise(&journal).await?;
    if let Some(url) = inbox_database {
        Client::setup_inbox(&url).await?;
        migration_tools::advise(&Operator::new(&url)?).await?;
    }
    Ok(())
}
