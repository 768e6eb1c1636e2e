//! PostgreSQL: the settings of its connections, advisory locks for sessions, and NOTIFY for wake-ups.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use durable_protocol::Role;
use futures_util::future::BoxFuture;
use sqlx::postgres::{PgListener, PgPoolOptions};
use tokio::{sync::Notify, task::JoinSet};

use super::host::{PostgresHost, READ_ONLY};
use crate::{
    Result,
    db::{
        address::ServerUrl,
        backend::{Access, Backend, HeldLock, Purpose, SessionId, SettingWarning, WakeListener},
        connection::DbConnection,
        server::{Hosts, ServerLock, behind_a_pooler, max_wait},
        sql::Sql,
    },
};

/// The advisory lock that setup holds. Sessions' ids are positive, so it is never a session's lock.
const SETUP_LOCK: i64 = -0x0064_7572_6162_6c65;
const CONNECTION: &str = "SELECT pg_backend_pid()";

pub(crate) struct Server {
    work: Arc<Hosts<PostgresHost>>,
    direct: Arc<Hosts<PostgresHost>>,
    lease: Duration,
    pooler_ruled_out: AtomicBool,
    inbox: Arc<Notify>,
}

impl Server {
    pub fn new(work: &ServerUrl, direct: &ServerUrl, lease: Duration) -> Result<Self> {
        let (work, direct) = Hosts::pair(work, direct)?;
        Ok(Self { work, direct, lease, pooler_ruled_out: false.into(), inbox: Arc::default() })
    }

    /// Statistics taken while a queue was nearly empty make for ruinous plans, so every plan but the one that each
    /// statement was written for is switched off.
    fn settings(&self, scope: &str) -> String {
        let (idle, lock) = max_wait(self.lease);
        let settings = [
            format!("lock_timeout = {}", lock.as_millis()),
            format!("idle_in_transaction_session_timeout = {}", idle.as_millis()),
            format!("tcp_user_timeout = {}", self.lease.as_millis()),
            "synchronous_commit = on".into(),
            "plan_cache_mode = force_generic_plan".into(),
            "join_collapse_limit = 1".into(),
            "bytea_output = hex".into(),
        ];
        let off =
            ["enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "enable_material", "jit"];
        settings
            .into_iter()
            .chain(off.map(|name| format!("{name} = off")))
            .map(|set| format!("SET {scope} {set};"))
            .collect()
    }

    /// Fails if `conn` goes through a pooler in transaction mode. Such a pooler lends a client's backend to the next
    /// client that begins a transaction.
    async fn rule_out_pooler(&self, conn: &mut DbConnection<'static>) -> Result<()> {
        let mut other = self.direct.connect(false).await?;
        let own: i64 = conn.ask(CONNECTION).await?.get()?;
        for _ in 0..3 {
            let others: i64 = other.ask(format!("BEGIN; {CONNECTION}")).await?.get()?;
            let shared = others == own || conn.ask(CONNECTION).await?.get::<i64>()? != own;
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
    fn connect(&self, purpose: Purpose) -> BoxFuture<'_, Result<DbConnection<'static>>> {
        Box::pin(async move {
            if purpose == Purpose::Setup {
                return self.direct.connect(true).await;
            }
            let mut conn = self.work.connect(false).await?;
            if !conn.pooled {
                conn.script(self.settings("SESSION")).await?;
            }
            Ok(conn)
        })
    }

    fn begin(&self, access: Access, pooled: bool) -> String {
        let settings = if pooled { self.settings("LOCAL") } else { String::new() };
        let own = match access {
            Access::Unsynced => "SET LOCAL synchronous_commit = off",
            Access::ShortLockTimeout => "SET LOCAL lock_timeout = 20",
            Access::Read | Access::Synced => "",
        };
        format!("BEGIN ISOLATION LEVEL READ COMMITTED; {settings} {own}")
    }

    fn setting_warnings<'a>(
        &'a self,
        conn: &'a mut DbConnection<'static>,
    ) -> BoxFuture<'a, Result<Vec<SettingWarning>>> {
        Box::pin(async {
            let select = "SELECT current_setting('fsync'), current_setting('server_encoding'), \
                (current_setting('synchronous_standby_names') <> '' AND NOT pg_is_in_recovery() \
                AND NOT EXISTS (SELECT FROM pg_stat_replication))::int";
            let mut row = conn.ask(select).await?;
            let (syncs, encoding, alone) = (row.get::<String>()? == "on", row.get::<String>()?, row.get::<bool>()?);
            let alone = alone.then(|| SettingWarning {
                risk: "Commits wait for a synchronous standby, and none is connected.".into(),
                remedy: "start one; or, if one was promoted, stop this server and put that one in the URL",
            });
            let former = self.work.former_primary().map(|label| SettingWarning {
                risk: format!(
                    "{label} is a former primary and takes writes. Whoever uses it repeats steps and loses runs."
                ),
                remedy: "stop it, or make it a standby",
            });
            let unsynced = (!syncs).then(|| SettingWarning {
                risk: "The server has fsync off, so a crash of its machine can lose what was confirmed.".into(),
                remedy: "set fsync = on",
            });
            let narrow = (!["UTF8", "SQL_ASCII"].contains(&&*encoding)).then(|| SettingWarning {
                risk: format!("The database's encoding is {encoding}, so a run with other characters in it stalls."),
                remedy: "use a database that was created with ENCODING 'UTF8'",
            });
            Ok([former, alone, unsynced, narrow].into_iter().flatten().collect())
        })
    }

    fn has_several_hosts(&self) -> bool {
        self.work.is_list() || self.direct.is_list()
    }

    fn begin_setup<'a>(&'a self, conn: &'a mut DbConnection<'static>) -> BoxFuture<'a, Result<()>> {
        let begin = self.begin(Access::Synced, true);
        Box::pin(
            async move { conn.script(format!("{begin} SELECT pg_advisory_xact_lock({SETUP_LOCK})")).await.map(drop) },
        )
    }

    fn lock_session(&self, id: SessionId) -> BoxFuture<'_, Result<Option<Box<dyn HeldLock>>>> {
        Box::pin(async move {
            let mut conn = self.direct.connect(false).await?;
            if conn.pooled && !self.pooler_ruled_out.load(Relaxed) {
                self.rule_out_pooler(&mut conn).await?;
            }
            let mut row = conn
                .ask(format!(
                    "SET idle_session_timeout = {}; SELECT pg_try_advisory_lock({})::int, pg_backend_pid(), \
                     floor(extract(epoch FROM now() - pg_postmaster_start_time()))::bigint",
                    self.lease.as_millis(),
                    id.0
                ))
                .await?;
            let (locked, connection, uptime): (bool, _, u32) = (row.get()?, row.get()?, row.get()?);
            conn.deadline = self.lease;
            let (ping, uptime) = (format!("{CONNECTION}, {READ_ONLY}, 0"), Duration::from_secs(uptime.into()));
            Ok(locked.then(|| Box::new(ServerLock { conn, ping, connection, uptime, clustered: false }) as _))
        })
    }

    fn probe<'a>(&'a self, conn: &'a mut DbConnection<'static>) -> BoxFuture<'a, Result<Vec<(SessionId, bool)>>> {
        let probe = Sql::new("SELECT id, pg_try_advisory_xact_lock_shared(id)::int FROM durable_workers");
        Box::pin(conn.map(probe, |row| Ok((SessionId(row.get()?), row.get()?))))
    }

    /// Takes the session's lock in shared mode, which keeps its owner out and cannot conflict with a probe.
    fn evict<'a>(&'a self, conn: &'a mut DbConnection<'static>, id: SessionId) -> BoxFuture<'a, Result<bool>> {
        let evict =
            Sql::new("DELETE FROM durable_workers WHERE id = ? AND (SELECT pg_try_advisory_xact_lock_shared(?))");
        Box::pin(async move { Ok(conn.execute(evict.bind(id.0).bind(id.0)).await? > 0) })
    }

    /// The statement must run alone, since a transaction that notifies holds a server-wide lock through its commit.
    fn notify(&self, role: Role) -> Option<String> {
        Some(format!("SET LOCAL synchronous_commit = off; NOTIFY durable_{role}"))
    }

    fn listen(&self, role: Role) -> Option<Box<dyn WakeListener>> {
        let (notified, hosts, inbox) = (Arc::new(Notify::new()), self.direct.clone(), self.inbox.clone());
        let mut wake_listener = Notifications { notified: notified.clone(), listener: JoinSet::new() };
        wake_listener.listener.spawn(async move {
            let mut preferred = hosts.preferred.subscribe();
            loop {
                let (host, _) = &hosts.endpoints[*preferred.borrow_and_update()];
                let listening = async {
                    if forward_notifications(host, role, &notified, &inbox).await.is_err() {
                        tokio::time::sleep(Duration::from_secs(1)).await;
                    }
                };
                tokio::select! { biased; () = listening => {}, _ = preferred.changed() => {} }
            }
        });
        Some(Box::new(wake_listener))
    }

    fn inbox_listener(&self) -> Option<&Notify> {
        Some(&self.inbox)
    }
}

/// Forwards notifications until the connection is lost. It never reconnects, since that would bypass the TLS tunnel.
async fn forward_notifications(host: &PostgresHost, role: Role, notified: &Notify, inbox: &Notify) -> sqlx::Result<()> {
    let pool = PgPoolOptions::new().max_connections(1).idle_timeout(None).max_lifetime(None).test_before_acquire(false);
    let pool = host.open(host.options.clone(), |options| pool.connect_with(options)).await?;
    let mut listener = PgListener::connect_with(&pool).await?;
    listener.eager_reconnect(false);
    let own = format!("durable_{role}");
    listener.listen_all([&*own].into_iter().chain((role == Role::Journal).then_some("durable_inbox"))).await?;
    // Wake the worker once, since any notifications were lost while there was no connection.
    notified.notify_one();
    while let Some(notification) = listener.try_recv().await? {
        if notification.channel() == own { notified } else { inbox }.notify_one();
    }
    Ok(())
}

struct Notifications {
    notified: Arc<Notify>,
    listener: JoinSet<()>,
}

impl WakeListener for Notifications {
    fn wait(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(self.notified.notified())
    }
}
