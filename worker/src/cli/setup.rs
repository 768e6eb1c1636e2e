//! `durable setup`

use super::args::InboxDatabase;
use crate::{client::Client, error::Error};

pub(super) async fn run(InboxDatabase { inbox_database }: InboxDatabase, url: &str) -> Result<(), Error> {
    Client::setup(url).await?.store.warn_of_settings().await?;
    match inbox_database {
        Some(url) => Client::setup_inbox(&url).await,
        None => Ok(()),
    }
}
