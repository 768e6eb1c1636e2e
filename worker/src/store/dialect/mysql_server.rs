//! Connections to MySQL and MariaDB, and named locks for sessions. Neither has a way to wake a worker.
//!
//! Named locks are server-wide. A session's name holds its random id, so two installations never meet.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use sqlx::{ConnectOptions, Executor, Row, mysql::MySqlConnectOptions};
use url::Url;

use super::{
    Access, Backend, Presence, Purpose,
    mysql::{MySql, number},
    server::{ServerLock, patience},
};
use crate::{
    error::Error,
    store::{Result, link::Link, meaning::explain, message::SessionId, sql::Sql},
};

const PING: &str = "SELECT CONNECTION_ID(), @@global.read_only + 0";

pub(super) struct Server {
    work: Endpoint,
    direct: Endpoint,
    lease: Duration,
}

struct Endpoint {
    options: MySqlConnectOptions,
    label: Arc<str>,
}

impl Endpoint {
    fn new((url, label): (&Url, Arc<str>)) -> Result<Self> {
        let options = MySqlConnectOptions::from_url(url).map_err(|error| explain(&MySql::Oracle, &label, &error))?;
        if options.get_database().is_none() {
            return Err(Error::Config(format!("{label} names no database: add one, as in {label}/durable")));
        }
        Ok(Self { options: options.charset("utf8mb4").disable_statement_logging(), label })
    }

    async fn connect(&self, create: bool) -> Result<Link<'static>> {
        let connected = async {
            let mut connection = match self.options.connect().await {
                Err(sqlx::Error::Database(error)) if create && number(&*error) == 1049 => {
                    let name = self.options.get_database().unwrap_or_default().replace('`', "``");
                    let mut server = self.options.clone().database("information_schema").connect().await?;
                    server.execute(sqlx::AssertSqlSafe(format!("CREATE DATABASE IF NOT EXISTS `{name}`"))).await?;
                    self.options.connect().await?
                }
                connected => connected?,
            };
            let version: String = connection.fetch_one("SELECT VERSION()").await?.try_get_unchecked(0)?;
            Ok((connection, version))
        };
        let (connection, version) = connected.await.map_err(|error| explain(&MySql::Oracle, &self.label, &error))?;
        let (dialect, oldest) =
            if version.contains("MariaDB") { (&MySql::Maria, [10, 6]) } else { (&MySql::Oracle, [8, 0]) };
        if version.split('.').take(2).map(|part| part.parse().unwrap_or(0u32)).lt(oldest) {
            let label = &self.label;
            return Err(Error::Config(format!("{label} is version {version}: upgrade to MySQL 8.0 or MariaDB 10.6")));
        }
        Ok(Link::new(connection, dialect, self.label.clone()))
    }
}

impl Server {
    pub fn new(work: (&Url, Arc<str>), direct: (&Url, Arc<str>), lease: Duration) -> Result<Self> {
        Ok(Self { work: Endpoint::new(work)?, direct: Endpoint::new(direct)?, lease })
    }
}

impl Backend for Server {
    fn connect(&self, purpose: Purpose) -> BoxFuture<'_, Result<Link<'static>>> {
        Box::pin(async move {
            let mut link = match purpose {
                Purpose::Work => self.work.connect(false).await?,
                Purpose::Setup => self.direct.connect(true).await?,
            };
            let (lock, lease) = (seconds(patience(self.lease).1), seconds(self.lease));
            link.script(format!(
                "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; \
                 SET autocommit = 1, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', net_write_timeout = {lease}, \
                 innodb_lock_wait_timeout = {lock}, lock_wait_timeout = CAST(LEAST(@@lock_wait_timeout, {lock}) AS UNSIGNED)"
            ))
            .await?;
            Ok(link)
        })
    }

    /// There is no timeout for idle transactions alone, so the one for idle connections is set around each.
    fn begin(&self, _: Access, _: bool) -> String {
        format!("SET wait_timeout = {}; BEGIN", seconds(patience(self.lease).0))
    }

    /// MySQL waits for at least a second.
    fn can_be_impatient(&self) -> bool {
        false
    }

    fn has_bell(&self) -> bool {
        false
    }

    fn commit(&self) -> &'static str {
        "COMMIT; SET wait_timeout = DEFAULT"
    }

    fn begin_setup<'a>(&'a self, link: &'a mut Link<'static>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async {
            // A name has at most 64 characters, and ignores case.
            let lock = "SELECT GET_LOCK(CONCAT('durable-setup-', LEFT(SHA2(DATABASE(), 256), 32)), 5)";
            match link.ask(format!("{}; {lock}", self.begin(Access::Synced, false))).await?.optional()? {
                Some(true) => Ok(()),
                _ => Err(Error::Unavailable(format!("another setup of {} is under way", self.direct.label))),
            }
        })
    }

    fn lock_session(&self, id: SessionId) -> BoxFuture<'_, Result<Option<Box<dyn Presence>>>> {
        Box::pin(async move {
            let mut link = self.direct.connect(false).await?;
            let lock = format!("SELECT GET_LOCK('durable-{}', 0), CONNECTION_ID()", id.0);
            let mut row = link.ask(format!("SET wait_timeout = {}; {lock}", seconds(self.lease))).await?;
            let (locked, connection) = (row.optional()? == Some(true), row.get()?);
            let mut status = link.ask("SHOW GLOBAL STATUS LIKE 'Uptime'").await?;
            let (_name, uptime): (String, String) = (status.get()?, status.get()?);
            link.deadline = self.lease;
            let (label, uptime) = (self.direct.label.clone(), Duration::from_secs(uptime.parse().unwrap_or(0)));
            Ok(locked.then(|| Box::new(ServerLock { link, label, ping: PING, connection, uptime }) as _))
        })
    }

    fn probe<'a>(&'a self, link: &'a mut Link<'static>) -> BoxFuture<'a, Result<Vec<(SessionId, bool)>>> {
        let probe = Sql::new("SELECT id, IS_FREE_LOCK(CONCAT('durable-', id)) FROM durable_workers");
        Box::pin(link.map(probe, |row| Ok((SessionId(row.get()?), row.get()?))))
    }

    /// Once the row is deleted, its own lock keeps the owner out until the commit.
    fn evict<'a>(&'a self, link: &'a mut Link<'static>, id: SessionId) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async move {
            if link.ask(format!("SELECT GET_LOCK('durable-{}', 0)", id.0)).await?.optional()? != Some(true) {
                return Ok(false);
            }
            let deleted = link.execute(Sql::new("DELETE FROM durable_workers WHERE id = ?").bind(id.0)).await?;
            link.script(format!("DO RELEASE_LOCK('durable-{}')", id.0)).await?;
            Ok(deleted > 0)
        })
    }
}

/// Rounded up, so that the server never gives up on a worker before the worker expects it to.
fn seconds(duration: Duration) -> u128 {
    duration.as_millis().div_ceil(1000).max(1)
}
