//! What PostgreSQL, MySQL and MariaDB have in common, and SQLite lacks: a session that is a connection.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;

use super::Presence;
use crate::{
    error::Error,
    store::{Result, link::Link},
};

/// A session's lock on a server, which frees it when the connection drops or idles for a lease.
pub(super) struct ServerLock {
    pub link: Link<'static>,
    pub label: Arc<str>,
    /// Gives the connection's number on the server, and whether the server is read-only.
    pub ping: &'static str,
    pub connection: i64,
    pub uptime: Duration,
}

impl Presence for ServerLock {
    fn ping(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            let mut row = self.link.ask(self.ping).await?;
            if row.get::<i64>()? != self.connection {
                return Err(behind_a_pooler(&self.label));
            }
            match row.get()? {
                true => Err(Error::Unavailable(format!("{} is read-only: waiting for a writable server", self.label))),
                false => Ok(()),
            }
        })
    }

    fn server_uptime(&self) -> Option<Duration> {
        Some(self.uptime)
    }
}

pub(super) fn behind_a_pooler(label: &str) -> Error {
    Error::Config(format!(
        "{label} is a pooler in transaction mode, which cannot hold a session's lock: \
         pass a direct URL of the server as --session-database"
    ))
}

/// How long a server lets a transaction sit idle, and a statement wait for a lock.
pub(super) fn patience(lease: Duration) -> (Duration, Duration) {
    (lease.min(Duration::from_secs(5)), lease.min(Duration::from_secs(3)))
}
