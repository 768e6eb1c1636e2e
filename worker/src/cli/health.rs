//! `durable health`

use durable_protocol::Role;

use super::output::line;
use crate::{client::Client, error::Error};

pub(super) async fn run(url: &str) -> Result<(), Error> {
    let store = Client::connect(url).await?.store;
    let workers = store.workers().await?;
    store.trouble(&workers).map_or(Ok(()), |trouble| Err(Error::Unavailable(trouble)))?;
    store.check_writable().await?;
    let served = |role: &Role| workers.iter().any(|worker| !worker.draining && worker.has_role(*role));
    match Role::ALL.into_iter().find(|role| !served(role)) {
        Some(role) => Err(Error::Internal(format!(
            "no live worker has the {role} role: start durable-supervisor, or durable worker"
        ))),
        None => line("ok"),
    }
}
