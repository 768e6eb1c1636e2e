//! A session's lock on PostgreSQL, MySQL and MariaDB, where it lasts as long as a connection.

use std::time::Duration;

use durable_core::error::Error;
use futures_util::future::BoxFuture;

use crate::{
    Result,
    db::{backend::HeldLock, connection::DbConnection},
};

/// A session's lock on a server, which frees it when the connection drops or idles for a lease.
pub(crate) struct ServerLock {
    pub conn: DbConnection<'static>,
    /// A query for the connection's number, whether the server is read-only, and whether the sessions are on another.
    pub ping: String,
    pub connection: i64,
    pub uptime: Duration,
    pub clustered: bool,
}

impl HeldLock for ServerLock {
    fn ping(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            let (mut row, label) = (self.conn.ask(&self.ping).await?, self.conn.label());
            match (row.get::<i64>()? == self.connection, row.get()?, row.get()?) {
                (false, ..) => Err(behind_a_pooler(label)),
                (_, true, _) => Err(Error::Unavailable(format!("{label} is read-only: waiting for a writable server"))),
                (.., true) => {
                    Err(Error::Unavailable(format!("the sessions have moved from {label} to another server")))
                }
                _ => Ok(()),
            }
        })
    }

    fn server_uptime(&self) -> Option<Duration> {
        Some(self.uptime)
    }

    fn is_clustered(&self) -> bool {
        self.clustered
    }
}

pub(crate) fn behind_a_pooler(label: &str) -> Error {
    Error::Config(format!(
        "{label} is a pooler in transaction mode, which cannot hold a session's lock: \
         pass a direct URL of the server as --session-database"
    ))
}

/// Returns the error for a product that speaks a supported protocol, but whose locks do not keep anybody out.
pub(crate) fn impostor(label: &str, product: &str) -> Error {
    Error::Config(format!(
        "{label} is {product}, whose locks cannot keep workers apart: use PostgreSQL, MySQL, MariaDB or SQLite"
    ))
}

/// How long a server lets a transaction sit idle, and a statement wait for a lock.
pub(crate) fn max_wait(lease: Duration) -> (Duration, Duration) {
    (lease.min(Duration::from_secs(5)), lease.min(Duration::from_secs(3)))
}
