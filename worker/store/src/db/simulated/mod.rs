//! A database for the simulation: real SQLite behind a simulated network, behaving either as a server or as a file.
//!
//! Each connection is a task on the server's side, so a statement whose caller has died or given up still runs. One
//! transaction writes at a time, and readers see what was last committed.

mod connection;
mod facts;
mod flag;
mod network;
mod server;

use std::{sync::Arc, time::Duration};

use durable_protocol::Role;
use futures_util::future::BoxFuture;
use tokio::sync::Notify;

use self::connection::{Connection, Request};
use super::{
    backend::{Access, Backend, HeldLock, Purpose, SessionId, User, WakeListener},
    connection::{DbConnection, within},
    errors::explain,
    pool::Store,
    sql::Sql,
    sqlite::Sqlite,
};
use crate::Result;

pub use self::{
    connection::Break,
    facts::{Fact, Witness},
    flag::Flag,
    network::{Cut, FaultRates, Route},
    server::{Kind, Server},
};

const LABEL: &str = "the database";
/// Begins a transaction that a crash may lose. The SQL comment is all that tells it from a synced transaction.
const BEGIN_UNSYNCED: &str = "BEGIN IMMEDIATE /* unsynced */";

/// A process, as the server sees it.
#[derive(Clone)]
struct Peer {
    server: Arc<Server>,
    name: Arc<str>,
    route: Arc<Route>,
    lease: Duration,
}

impl Server {
    /// Returns a store for the process that has this name, on the host that has this route.
    pub fn store(self: &Arc<Self>, name: &str, route: &Arc<Route>, user: User) -> Store {
        let peer = Peer { server: self.clone(), name: name.into(), route: route.clone(), lease: user.lease() };
        Store::on(Arc::new(peer), LABEL.into(), user)
    }
}

fn explained<T>(outcome: sqlx::Result<T>) -> Result<T> {
    outcome.map_err(|error| explain(&Sqlite, LABEL, &error))
}

impl Backend for Peer {
    fn connect(&self, _: Purpose) -> BoxFuture<'_, Result<DbConnection<'static>>> {
        Box::pin(async { Ok(DbConnection::new(explained(Connection::open(self).await)?, &Sqlite, LABEL.into())) })
    }

    fn begin(&self, access: Access, _: bool) -> String {
        if access == Access::Unsynced { BEGIN_UNSYNCED } else { "BEGIN IMMEDIATE" }.into()
    }

    fn is_server(&self) -> bool {
        self.server.kind != Kind::File
    }

    fn begin_setup<'a>(&'a self, conn: &'a mut DbConnection<'static>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { conn.script("BEGIN IMMEDIATE").await.map(drop) })
    }

    fn lock_session(&self, id: SessionId) -> BoxFuture<'_, Result<Option<Box<dyn HeldLock>>>> {
        Box::pin(async move {
            let connection = explained(Connection::open(self).await)?;
            let locked = explained(connection.call(Request::Lock(id)).await)?.changed > 0;
            let uptime = self.is_server().then(|| self.server.uptime());
            Ok(locked.then(|| Box::new(Lock { connection, lease: self.lease, uptime }) as _))
        })
    }

    fn probe<'a>(&'a self, conn: &'a mut DbConnection<'static>) -> BoxFuture<'a, Result<Vec<(SessionId, bool)>>> {
        let probe = Sql::new("SELECT id, lock_is_free(id) FROM durable_workers");
        Box::pin(conn.map(probe, |row| Ok((SessionId(row.get()?), row.get()?))))
    }

    fn evict<'a>(&'a self, conn: &'a mut DbConnection<'static>, id: SessionId) -> BoxFuture<'a, Result<bool>> {
        let evict = Sql::new("DELETE FROM durable_workers WHERE id = ? AND seize_lock(id)").bind(id.0);
        Box::pin(async { Ok(conn.execute(evict).await? > 0) })
    }

    fn has_notifications(&self) -> bool {
        self.server.kind != Kind::ServerWithoutNotify
    }

    fn notify(&self, role: Role) -> Option<String> {
        if self.route.cut.get().is_none() {
            self.server.notify(role);
        }
        None
    }

    fn listen(&self, role: Role) -> Option<Box<dyn WakeListener>> {
        self.has_notifications().then(|| Box::new(self.server.listen(role)) as _)
    }
}

struct Lock {
    connection: Connection,
    lease: Duration,
    uptime: Option<Duration>,
}

impl HeldLock for Lock {
    fn ping(&mut self) -> BoxFuture<'_, Result<()>> {
        // A file lock has no server to ping.
        if self.uptime.is_none() {
            return Box::pin(async { Ok(()) });
        }
        Box::pin(async { explained(within(self.lease, LABEL, self.connection.call(Request::Ping)).await?).map(drop) })
    }

    fn server_uptime(&self) -> Option<Duration> {
        self.uptime
    }
}

impl WakeListener for Arc<Notify> {
    fn wait(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(self.notified())
    }
}
