//! `durable setup`

use super::{args::InboxDatabase, migration_tools};
use crate::{
    client::Client,
    error::Error,
    store::{Store, User},
};

pub(super) async fn run(InboxDatabase { inbox_database }: InboxDatabase, url: &str) -> Result<(), Error> {
    let journal = Client::setup(url).await?.store;
    journal.warn_of_settings().await?;
    migration_tools::advise(&journal).await?;
    if let Some(url) = inbox_database {
        Client::setup_inbox(&url).await?;
        migration_tools::advise(&Store::new(&url, None, User::Client)?).await?;
    }
    Ok(())
}
