//! Connections to PostgreSQL, advisory locks for sessions, and NOTIFY for wake-ups.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use durable_protocol::Role;
use futures_util::future::BoxFuture;
use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgListener, PgPoolOptions},
};
use tokio::{sync::Notify, task::JoinSet};
use url::Url;

use super::{
    Access, Backend, Bell, Presence, Purpose,
    postgres::Postgres,
    server::{ServerLock, behind_a_pooler, patience},
};
use crate::{
    error::Error,
    store::{Result, link::Link, meaning::explain, message::SessionId, sql::Sql},
};

const OLDEST_VERSION: i64 = 140_000;
/// Sessions' ids are positive, so this lock is never one of theirs.
const SETUP_LOCK: i64 = -0x0064_7572_6162_6c65;
const PING: &str = "SELECT pg_backend_pid(), current_setting('transaction_read_only')::bool::int";

pub(super) struct Server {
    work: Endpoint,
    direct: Endpoint,
    lease: Duration,
    pooler_ruled_out: AtomicBool,
}

struct Endpoint {
    options: PgConnectOptions,
    label: Arc<str>,
    refuses_options: AtomicBool,
}

impl Endpoint {
    fn new((url, label): (&Url, Arc<str>)) -> Result<Self> {
        let options = PgConnectOptions::from_url(url).map_err(|error| explain(&Postgres, &label, &error))?;
        let name = options.get_application_name().unwrap_or("durable").to_owned();
        // PgBouncer refuses the start-up parameter for float digits.
        let options = options.application_name(&name).extra_float_digits(None).disable_statement_logging();
        Ok(Self { options, label, refuses_options: false.into() })
    }

    /// A pooler drops or refuses start-up options, so one that arrives shows that the connection is direct.
    async fn connect(&self, create: bool) -> Result<Link<'static>> {
        let mut create = create;
        let connection = loop {
            let marked = !self.refuses_options.load(Relaxed);
            let options =
                if marked { self.options.clone().options([("durable.direct", "1")]) } else { self.options.clone() };
            match options.connect().await {
                Ok(connection) => break connection,
                Err(error) if marked && code(&error) == "08P01" => self.refuses_options.store(true, Relaxed),
                Err(error) if code(&error) == "3D000" && std::mem::take(&mut create) => self.create_database().await?,
                Err(error) => return Err(explain(&Postgres, &self.label, &error)),
            }
        };
        if connection.server_version_num().is_some_and(|version| i64::from(version) < OLDEST_VERSION) {
            return Err(Error::Config(format!("{} is older than PostgreSQL 14: upgrade it", self.label)));
        }
        let mut link = Link::new(connection, &Postgres, self.label.clone());
        link.pooled = link.ask("SELECT (current_setting('durable.direct', true) IS NULL)::int").await?.get()?;
        Ok(link)
    }

    async fn create_database(&self) -> Result<()> {
        let name = self.options.get_database().unwrap_or(self.options.get_username()).replace('"', "\"\"");
        let created = async {
            let mut connection = self.options.clone().database("postgres").connect().await?;
            sqlx::Executor::execute(&mut connection, sqlx::AssertSqlSafe(format!("CREATE DATABASE \"{name}\""))).await
        };
        match created.await {
            // Another worker was quicker.
            Err(error) if !matches!(&*code(&error), "42P04" | "23505") => Err(explain(&Postgres, &self.label, &error)),
            _ => Ok(()),
        }
    }
}

impl Server {
    pub fn new(work: (&Url, Arc<str>), direct: (&Url, Arc<str>), lease: Duration) -> Result<Self> {
        Ok(Self { work: Endpoint::new(work)?, direct: Endpoint::new(direct)?, lease, pooler_ruled_out: false.into() })
    }

    /// Statistics taken while a queue was nearly empty make for ruinous plans, so every plan but the one that each
    /// statement was written for is switched off.
    fn settings(&self, scope: &str) -> String {
        let (idle, lock) = patience(self.lease);
        let settings = [
            format!("lock_timeout = {}", lock.as_millis()),
            format!("idle_in_transaction_session_timeout = {}", idle.as_millis()),
            format!("tcp_user_timeout = {}", self.lease.as_millis()),
            "plan_cache_mode = force_generic_plan".into(),
            "join_collapse_limit = 1".into(),
        ];
        let off =
            ["enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "enable_material", "jit"];
        settings
            .into_iter()
            .chain(off.map(|name| format!("{name} = off")))
            .map(|set| format!("SET {scope} {set};"))
            .collect()
    }

    /// A pooler in transaction mode lends a client's backend to the next one who begins a transaction.
    async fn rule_out_pooler(&self, link: &mut Link<'static>) -> Result<()> {
        let mut other = self.direct.connect(false).await?;
        let own: i64 = link.ask(PING).await?.get()?;
        for _ in 0..3 {
            let others: i64 = other.ask(format!("BEGIN; {PING}")).await?.get()?;
            let shared = others == own || link.ask(PING).await?.get::<i64>()? != own;
            other.script("COMMIT").await?;
            if shared {
                return Err(behind_a_pooler(&self.direct.label));
            }
        }
        self.pooler_ruled_out.store(true, Relaxed);
        Ok(())
    }
}

impl Backend for Server {
    fn connect(&self, purpose: Purpose) -> BoxFuture<'_, Result<Link<'static>>> {
        Box::pin(async move {
            if purpose == Purpose::Setup {
                return self.direct.connect(true).await;
            }
            let mut link = self.work.connect(false).await?;
            if !link.pooled {
                link.script(self.settings("SESSION")).await?;
            }
            Ok(link)
        })
    }

    fn begin(&self, access: Access, pooled: bool) -> String {
        let settings = if pooled { self.settings("LOCAL") } else { String::new() };
        let own = match access {
            Access::Unsynced => "SET LOCAL synchronous_commit = off",
            Access::Impatient => "SET LOCAL lock_timeout = 20",
            Access::Read | Access::Synced => "",
        };
        format!("BEGIN ISOLATION LEVEL READ COMMITTED; {settings} {own}")
    }

    fn begin_setup<'a>(&'a self, link: &'a mut Link<'static>) -> BoxFuture<'a, Result<()>> {
        let begin = self.begin(Access::Synced, true);
        Box::pin(
            async move { link.script(format!("{begin} SELECT pg_advisory_xact_lock({SETUP_LOCK})")).await.map(drop) },
        )
    }

    fn lock_session(&self, id: SessionId) -> BoxFuture<'_, Result<Option<Box<dyn Presence>>>> {
        Box::pin(async move {
            let mut link = self.direct.connect(false).await?;
            if link.pooled && !self.pooler_ruled_out.load(Relaxed) {
                self.rule_out_pooler(&mut link).await?;
            }
            let mut row = link
                .ask(format!(
                    "SET idle_session_timeout = {}; SELECT pg_try_advisory_lock({})::int, pg_backend_pid(), \
                     floor(extract(epoch FROM now() - pg_postmaster_start_time()))::bigint",
                    self.lease.as_millis(),
                    id.0
                ))
                .await?;
            let (locked, connection, uptime): (bool, _, u32) = (row.get()?, row.get()?, row.get()?);
            link.deadline = self.lease;
            let (label, uptime) = (self.direct.label.clone(), Duration::from_secs(uptime.into()));
            Ok(locked.then(|| Box::new(ServerLock { link, label, ping: PING, connection, uptime }) as _))
        })
    }

    fn probe<'a>(&'a self, link: &'a mut Link<'static>) -> BoxFuture<'a, Result<Vec<(SessionId, bool)>>> {
        let probe = Sql::new("SELECT id, pg_try_advisory_xact_lock_shared(id)::int FROM durable_workers");
        Box::pin(link.map(probe, |row| Ok((SessionId(row.get()?), row.get()?))))
    }

    /// The lock is taken shared: that keeps its owner out, and no probe can make it fail.
    fn evict<'a>(&'a self, link: &'a mut Link<'static>, id: SessionId) -> BoxFuture<'a, Result<bool>> {
        let evict =
            Sql::new("DELETE FROM durable_workers WHERE id = ? AND (SELECT pg_try_advisory_xact_lock_shared(?))");
        Box::pin(async move { Ok(link.execute(evict.bind(id.0).bind(id.0)).await? > 0) })
    }

    /// Never part of another transaction: one that notifies holds a server-wide lock through its commit.
    fn ring(&self, role: Role) -> Option<String> {
        Some(format!("SET LOCAL synchronous_commit = off; NOTIFY durable_{role}"))
    }

    fn listen(&self, role: Role) -> Option<Box<dyn Bell>> {
        let (rung, options) = (Arc::new(Notify::new()), self.direct.options.clone());
        let mut bell = Notifications { rung: rung.clone(), listener: JoinSet::new() };
        bell.listener.spawn(async move {
            loop {
                forward_notifications(options.clone(), role, &rung).await.ok();
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        });
        Some(Box::new(bell))
    }
}

async fn forward_notifications(options: PgConnectOptions, role: Role, rung: &Notify) -> sqlx::Result<()> {
    let pool = PgPoolOptions::new().max_connections(1).idle_timeout(None).max_lifetime(None).connect_lazy_with(options);
    let mut listener = PgListener::connect_with(&pool).await?;
    listener.listen(&format!("durable_{role}")).await?;
    loop {
        // This also follows a reconnection, during which notifications were lost.
        rung.notify_one();
        listener.try_recv().await?;
    }
}

struct Notifications {
    rung: Arc<Notify>,
    listener: JoinSet<()>,
}

impl Bell for Notifications {
    fn wait(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(self.rung.notified())
    }
}

fn code(error: &sqlx::Error) -> String {
    error.as_database_error().and_then(|error| error.code()).unwrap_or_default().into_owned()
}
