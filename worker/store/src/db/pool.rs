//! Connections and transactions. A connection returns to the pool only when its transaction has ended cleanly. sqlx's
//! pools would also take back a connection whose call was cancelled, and may still be running on the server.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, OnceLock},
    time::Duration,
};

use durable_core::{error::Error, journal::Timestamp, rules::Head};
use durable_protocol::Role;
use futures_util::future::BoxFuture;
use tokio::{
    sync::{Notify, Semaphore, SemaphorePermit},
    time::Instant,
};

use super::{
    backend::{Access, Backend, Purpose, SessionId, User, WakeListener},
    cache::Cache,
    connection::{DbConnection, Joinable, Reconnect, within},
    dialect::Dialect,
    driver::LocalLock,
    idle::Idle,
    pipeline::{Call, PendingRows},
    row::Row,
    sql::Sql,
};
use crate::Result;

const MAX_CONNECTIONS: usize = 4;
/// The deadline for reads. A whole journal, or a count over a large table, may take longer than other calls.
const READ_DEADLINE: Duration = Duration::from_secs(60);

/// A database, with its pool of connections.
pub struct Store {
    pub(crate) backend: Arc<dyn Backend>,
    label: Arc<str>,
    idle: Idle,
    cache: Cache,
    permits: Semaphore,
    /// Limits how many connections may wait for a run that another transaction has locked.
    pub(crate) waiters: Semaphore,
    pub(crate) lease: Duration,
    /// Whether a dead idle connection is replaced silently. Only clients do that, since a worker must notice the loss.
    redials: bool,
    listener: OnceLock<Listener>,
    waker: OnceLock<Waker>,
}

/// A callback for the runs that a commit has ended.
type Listener = Box<dyn Fn(&[Head]) + Send + Sync>;
type Waker = Box<dyn Fn(Role) + Send + Sync>;

/// A transaction, or a connection for reading. Dropping it closes the connection, which rolls everything back.
pub struct Tx<'a> {
    conn: DbConnection<'a>,
    /// The database's time when a writing transaction began.
    pub(crate) now: Timestamp,
    /// The session whose fence this transaction has checked, or 0.
    pub(crate) session: SessionId,
    /// The roles that this transaction has made work for.
    pub(crate) woken: Vec<Role>,
    /// The runs that this transaction has ended.
    pub(crate) ended: Vec<Head>,
    /// Housekeeping to do once this transaction has committed.
    pub(crate) afterwards: Option<fn(&Store) -> BoxFuture<'_, ()>>,
    pub(crate) cache: Cache,
    writer_lock: LocalLock,
}

/// A [`Tx`] on one of the store's own connections.
pub struct OwnTx<'s> {
    tx: Tx<'static>,
    store: &'s Store,
    access: Access,
    _permit: SemaphorePermit<'s>,
}

impl Store {
    pub(crate) fn on(backend: Arc<dyn Backend>, label: Arc<str>, user: User) -> Self {
        let [permits, waiters] = [MAX_CONNECTIONS, MAX_CONNECTIONS / 2].map(Semaphore::new);
        let redials = matches!(user, User::Client) && backend.is_server();
        Self {
            idle: Idle::new(backend.is_server()),
            cache: Cache::default(),
            backend,
            label,
            permits,
            waiters,
            lease: user.lease(),
            redials,
            listener: OnceLock::new(),
            waker: OnceLock::new(),
        }
    }

    pub fn on_run_ended(&self, listener: Listener) {
        self.listener.set(listener).ok();
    }

    /// Sets how to wake the workers of this host, for a database that has no notifications.
    pub fn wake_with(&self, waker: Waker) {
        self.waker.set(waker).ok();
    }

    /// The database's address, without its password.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Returns any fault of the database that can be seen without using it, such as a full disk.
    pub fn fault(&self) -> Option<String> {
        self.backend.fault()
    }

    /// Checks out a connection for statements that only read. Each may see a later moment than the one before.
    pub(crate) fn read(&self) -> BoxFuture<'_, Result<OwnTx<'_>>> {
        Box::pin(async move {
            let mut tx = self.check_out(Access::Read).await?;
            if tx.pooled {
                let begin = self.backend.begin(Access::Read, true);
                tx.script(begin).await?;
                tx.in_own_transaction = true;
            }
            tx.deadline = READ_DEADLINE;
            Ok(tx)
        })
    }

    /// Begins a read that is always short, and that a worker's loops wait for. Its deadline is short too, since silence
    /// means that the server is gone.
    pub(crate) async fn quick_read(&self) -> Result<OwnTx<'_>> {
        let mut tx = self.read().await?;
        tx.deadline = DbConnection::DEADLINE;
        Ok(tx)
    }

    pub async fn write(&self) -> Result<OwnTx<'_>> {
        self.write_with(Access::Synced).await
    }

    pub(crate) async fn write_with(&self, access: Access) -> Result<OwnTx<'_>> {
        let (mut tx, opening) = self.begin(access, None, None).await?;
        let begun = tx.has_begun(opening).await?;
        begun.map(|_| tx).ok_or_else(|| Error::Internal(format!("{} did not give the time", self.label)))
    }

    /// Begins a transaction that share-locks the session's row. `None` means that the row is gone, and that the worker
    /// may write nothing.
    pub(crate) async fn fenced(&self, access: Access, session: SessionId) -> Result<Option<OwnTx<'_>>> {
        let (mut tx, opening) = self.begin(access, Some(session), None).await?;
        if tx.has_begun(opening).await?.is_some() { Ok(Some(tx)) } else { tx.done(None).await }
    }

    /// Queues the beginning of a transaction, so that its first statements can go in the same round trip. The beginning
    /// reads the time and the column `also`, and checks the fence of `session`. See [`OwnTx::has_begun`].
    pub(crate) async fn begin(
        &self,
        access: Access,
        session: Option<SessionId>,
        also: Option<fn(&dyn Dialect) -> String>,
    ) -> Result<(OwnTx<'_>, PendingRows)> {
        let mut tx = self.check_out(access).await?;
        let (now, share) = (tx.dialect.now(), tx.dialect.share_lock());
        let fence = session.map(|id| format!("FROM durable_workers WHERE id = {} {share}", id.0)).unwrap_or_default();
        let also = also.map(|column| format!(", {}", column(tx.dialect))).unwrap_or_default();
        let begin = format!("{}; SELECT {now}{also} {fence}", self.backend.begin(access, tx.pooled));
        tx.in_own_transaction = true;
        tx.session = session.unwrap_or(tx.session);
        let opening = tx.pipeline.ask(Call::Quick(begin, None));
        Ok((tx, opening))
    }

    fn check_out(&self, access: Access) -> BoxFuture<'_, Result<OwnTx<'_>>> {
        Box::pin(async move {
            let permit = within(READ_DEADLINE, &self.label, self.permits.acquire()).await?.expect("never closed");
            let in_use = MAX_CONNECTIONS - 1 - self.permits.available_permits();
            let mut conn = match self.idle.take(access, in_use).await {
                Some(mut conn) => {
                    conn.reconnect = self
                        .redials
                        .then(|| self.backend.clone())
                        .map(|backend| Box::pin(async move { backend.connect(Purpose::Work).await }) as Reconnect);
                    conn
                }
                None => {
                    let (began, conn) = (Instant::now(), self.connect(Purpose::Work).await?);
                    self.idle.opened_in(began.elapsed());
                    conn
                }
            };
            conn.deadline = DbConnection::DEADLINE;
            let writer_lock = if access == Access::Read { None } else { self.writer_lock().await? };
            Ok(OwnTx { tx: Tx::on(conn, self.cache.clone(), writer_lock), store: self, access, _permit: permit })
        })
    }

    pub(crate) async fn connect(&self, purpose: Purpose) -> Result<DbConnection<'static>> {
        within(DbConnection::DEADLINE, &self.label, self.backend.connect(purpose)).await?
    }

    pub(crate) async fn writer_lock(&self) -> Result<LocalLock> {
        within(DbConnection::DEADLINE, &self.label, self.backend.writer_lock()).await?
    }

    /// On a database with one writer, waits until no other large write is queued. Keep the result until the commit.
    pub async fn queue_for_large_write(&self) -> LocalLock {
        within(DbConnection::DEADLINE, &self.label, self.backend.large_writer_lock())
            .await
            .flatten()
            .unwrap_or_default()
    }

    /// Closes the idle connections. When one connection has failed, the others are probably dead too.
    pub fn close_idle(&self) {
        self.idle.close_all();
    }

    /// Wakes a role's idle workers, if the database has a way. Workers also poll, so errors are ignored.
    pub async fn notify(&self, role: Role) {
        if let Some(wake) = self.waker.get().filter(|_| !self.backend.has_notifications()) {
            wake(role);
        }
        let Some(script) = self.backend.notify(role) else { return };
        if let Ok(mut tx) = self.check_out(Access::Read).await
            && tx.script(script).await.is_ok()
        {
            tx.commit().await.ok();
        }
    }

    pub fn can_notify(&self) -> bool {
        self.backend.has_notifications()
    }

    /// Whether a wake-up listener uses up a connection.
    pub fn listener_is_scarce(&self) -> bool {
        self.backend.has_notifications() && self.backend.is_server()
    }

    /// Returns a listener for the wake-ups that [`notify`](Self::notify) sends.
    pub fn listen(&self, role: Role) -> Option<Box<dyn WakeListener>> {
        self.backend.listen(role)
    }

    /// Returns what is notified of inserts into the inbox, if the database reports them.
    pub fn inbox_listener(&self) -> Option<&Notify> {
        self.backend.inbox_listener()
    }
}

impl<'a> Tx<'a> {
    fn on(conn: DbConnection<'a>, cache: Cache, writer_lock: LocalLock) -> Self {
        Self {
            conn,
            now: Timestamp::default(),
            session: SessionId(0),
            woken: Vec::new(),
            ended: Vec::new(),
            afterwards: None,
            cache,
            writer_lock,
        }
    }

    /// Joins the application's transaction. The application commits it.
    pub async fn join(connection: &'a mut dyn Joinable) -> Result<Self> {
        let mut tx = Self::on(connection.lend(), Cache::default(), None);
        tx.now = tx.clock().await?;
        Ok(tx)
    }

    /// The database's time.
    pub(crate) async fn clock(&mut self) -> Result<Timestamp> {
        let clock = Sql::new(format!("SELECT {}", self.dialect.now()));
        Ok(self.map(clock, |row| row.get()).await?.pop().unwrap_or_default())
    }

    pub(crate) fn wake(&mut self, role: Role) {
        if !self.woken.contains(&role) {
            self.woken.push(role);
        }
    }
}

impl OwnTx<'_> {
    /// Sends the queued statements, sets the time, and returns the row with the extra column that `begin` asked for.
    /// `None` means that the session is gone, and that whatever the transaction has written must be rolled back.
    pub(crate) async fn has_begun(&mut self, opening: PendingRows) -> Result<Option<Row>> {
        let store = self.store;
        let Some(mut row) = self.rows(opening).await.inspect_err(|_| store.close_idle())?.pop() else {
            return Ok(None);
        };
        self.now = row.get()?;
        Ok(Some(row))
    }

    /// Commits the transaction or ends the read, and returns the roles that have new work.
    pub async fn commit(mut self) -> Result<Vec<Role>> {
        self.queue_commit();
        self.flush().await?;
        let Self { tx: Tx { conn, woken, ended, afterwards, .. }, store, _permit: permit, .. } = self;
        store.idle.put(conn);
        drop(permit);
        if let Some(listener) = store.listener.get().filter(|_| !ended.is_empty()) {
            listener(&ended);
        }
        if let Some(tidy) = afterwards {
            tidy(store).await;
        }
        Ok(woken)
    }

    /// Commits, and in the same round trip runs a query that sees what others have committed until then.
    pub(crate) async fn commit_and_fetch(mut self, select: Sql) -> Result<Vec<Row>> {
        self.queue_commit();
        if self.pooled {
            let begin = self.store.backend.begin(Access::Read, true);
            self.pipeline.add(Call::Quick(begin, None));
            self.in_own_transaction = true;
        }
        let selected = self.queue(select);
        self.queue_commit();
        let rows = self.rows(selected).await?;
        self.done(rows).await
    }

    fn queue_commit(&mut self) {
        let (commit, writer_lock) = (self.store.backend.commit().into(), self.writer_lock.take());
        let open = std::mem::take(&mut self.in_own_transaction);
        match self.access {
            _ if !open => {}
            Access::Synced | Access::ShortLockTimeout => self.pipeline.add(Call::Last(commit, writer_lock)),
            Access::Read | Access::Unsynced => self.pipeline.add(Call::Quick(commit, writer_lock)),
        }
    }

    /// Undoes what was written, and keeps the connection.
    pub(crate) async fn roll_back(mut self) -> Result<()> {
        let roll_back = self.store.backend.roll_back();
        self.script(roll_back).await?;
        self.in_own_transaction = false;
        self.done(()).await
    }

    /// Commits, and wakes the workers that have new work.
    pub async fn commit_and_notify(self) -> Result<()> {
        let store = self.store;
        for role in self.commit().await? {
            store.notify(role).await;
        }
        Ok(())
    }

    /// Commits the transaction or ends the read, and returns `value`.
    pub(crate) async fn done<T>(self, value: T) -> Result<T> {
        self.commit().await.map(|_| value)
    }
}

impl<'a> Deref for Tx<'a> {
    type Target = DbConnection<'a>;

    fn deref(&self) -> &DbConnection<'a> {
        &self.conn
    }
}

impl DerefMut for Tx<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.conn
    }
}

impl Deref for OwnTx<'_> {
    type Target = Tx<'static>;

    fn deref(&self) -> &Tx<'static> {
        &self.tx
    }
}

impl DerefMut for OwnTx<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.tx
    }
}
