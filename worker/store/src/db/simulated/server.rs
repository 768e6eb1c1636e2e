//! The database itself: its data, its one writer, its sessions' locks, and what a crash does to them.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use durable_core::ambient;
use durable_protocol::Role;
use rusqlite::{backup::Backup, config::DbConfig, functions::FunctionFlags};
use tempfile::TempDir;
use tokio::{
    sync::{Notify, OwnedMutexGuard},
    time::{Instant, sleep},
};

use super::{
    connection::{Break, Wire},
    facts::{self, Fact, Witness},
    flag::Flag,
    network::FaultRates,
};
use crate::db::{
    backend::SessionId,
    driver::Output,
    sql::Sql,
    sqlite::{refusal, run_each},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Behaves as SQLite: it has no lease and no timeouts, and only a loss of power crashes it.
    File,
    /// Behaves as PostgreSQL.
    Server,
    /// Behaves as MySQL and MariaDB.
    ServerWithoutNotify,
}

pub struct Server {
    pub kind: Kind,
    pub fault_rates: Flag<FaultRates>,
    /// Whether no commit reaches the disk, as on a server with `fsync` off.
    pub never_syncs: Flag<bool>,
    data: Mutex<Data>,
    writer: Arc<tokio::sync::Mutex<()>>,
    locks: Arc<Mutex<Locks>>,
    /// What the open transaction has done.
    facts: Arc<Mutex<Vec<Fact>>>,
    witness: Arc<dyn Witness>,
    wires: Mutex<Vec<Weak<Wire>>>,
    wake_listeners: Mutex<Vec<(Role, Weak<Notify>)>>,
    /// When the server started, or `None` while it is down.
    up_since: Flag<Option<Instant>>,
    _folder: TempDir,
}

struct Data {
    writing: rusqlite::Connection,
    reading: rusqlite::Connection,
    /// Whether a crash is coming, so that what it would lose must be tracked.
    at_risk: bool,
    /// What is on the disk, and what has been committed since.
    synced: Option<(rusqlite::Connection, Vec<Fact>)>,
}

#[derive(Default)]
struct Locks {
    held: BTreeSet<i64>,
    /// The locks that the open transaction has seized, in order to reap their sessions.
    seized: BTreeSet<i64>,
}

/// The right to write. Dropping it rolls back what was not committed.
pub(super) struct Transaction {
    server: Arc<Server>,
    owner: Arc<str>,
    synced: bool,
    changes_before: u64,
    _writer: OwnedMutexGuard<()>,
}

impl Server {
    pub fn new(kind: Kind, witness: Arc<dyn Witness>) -> Arc<Self> {
        let (folder, locks) = (tempfile::tempdir().unwrap(), Arc::default());
        let [writing, reading] = [(); 2].map(|()| open(&folder, &locks).unwrap());
        reading.execute_batch("PRAGMA query_only = ON").unwrap();
        let server = Self {
            kind,
            fault_rates: Flag::default(),
            never_syncs: Flag::default(),
            data: Data { writing, reading, at_risk: false, synced: None }.into(),
            writer: Arc::default(),
            locks,
            facts: Arc::default(),
            witness,
            wires: Mutex::default(),
            wake_listeners: Mutex::default(),
            up_since: Flag::default(),
            _folder: folder,
        };
        server.start();
        server.into()
    }

    /// Begins telling the witness of each commit. The tables must exist.
    pub fn begin_witnessing(&self) {
        facts::watch(&self.data.lock().unwrap().writing, self.facts.clone()).unwrap();
    }

    /// Runs a query for one number.
    pub fn number(&self, select: &str) -> i64 {
        self.data.lock().unwrap().reading.query_row(select, [], |row| row.get(0)).unwrap()
    }

    pub fn wires(&self) -> Vec<Arc<Wire>> {
        self.wires.lock().unwrap().iter().filter_map(Weak::upgrade).collect()
    }

    /// Crashes the server. It first runs on until it has something to lose, or for `at_most`. It then calls `at_crash`,
    /// and loses all that was committed since the last synced commit.
    pub async fn crash(&self, at_most: Duration, at_crash: impl FnOnce()) {
        self.data.lock().unwrap().at_risk = true;
        let (began, has_unsynced) =
            (Instant::now(), || self.data.lock().unwrap().synced.as_ref().is_some_and(|(_, since)| !since.is_empty()));
        while began.elapsed() < at_most && !(has_unsynced() && ambient::fraction() < 0.3) {
            sleep(Duration::from_millis(1)).await;
        }
        at_crash();
        self.up_since.set(None);
        for wire in self.wires().iter() {
            wire.break_off(Break::Reset);
        }
        // After this pause every connection has released its locks.
        sleep(Duration::from_millis(1)).await;
        let data = &mut *self.data.lock().unwrap();
        data.at_risk = false;
        if let Some((synced, lost)) = data.synced.take() {
            copy(&synced, &mut data.writing);
            self.witness.lost(lost);
        }
    }

    pub fn start(&self) {
        self.up_since.set(Some(Instant::now()));
    }

    pub fn is_up(&self) -> bool {
        self.up_since.get().is_some()
    }

    pub(super) fn uptime(&self) -> Duration {
        self.up_since.get().map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub(super) fn accept(&self, wire: &Arc<Wire>) -> bool {
        let mut wires = self.wires.lock().unwrap();
        wires.retain(|wire| wire.strong_count() > 0);
        wires.push(Arc::downgrade(wire));
        self.is_up()
    }

    pub(super) fn lock(&self, SessionId(id): SessionId) -> bool {
        let mut locks = self.locks.lock().unwrap();
        !locks.seized.contains(&id) && locks.held.insert(id)
    }

    pub(super) fn unlock(&self, SessionId(id): SessionId) {
        self.locks.lock().unwrap().held.remove(&id);
    }

    pub(super) fn listen(&self, role: Role) -> Arc<Notify> {
        let wake_listener = Arc::default();
        self.wake_listeners.lock().unwrap().push((role, Arc::downgrade(&wake_listener)));
        wake_listener
    }

    pub(super) fn notify(&self, role: Role) {
        let wake_listeners = self.wake_listeners.lock().unwrap();
        wake_listeners
            .iter()
            .filter(|(its, _)| *its == role)
            .filter_map(|(_, wake_listener)| wake_listener.upgrade())
            .for_each(|it| it.notify_one());
    }

    pub(super) async fn begin(self: &Arc<Self>, owner: Arc<str>, synced: bool) -> Transaction {
        let (writer, synced) = (self.writer.clone().lock_owned().await, synced && !self.never_syncs.get());
        let data = &mut *self.data.lock().unwrap();
        if data.at_risk && !synced && data.synced.is_none() {
            let mut snapshot = rusqlite::Connection::open_in_memory().unwrap();
            copy(&data.reading, &mut snapshot);
            data.synced = Some((snapshot, Vec::new()));
        }
        Transaction {
            server: self.clone(),
            owner,
            synced,
            changes_before: data.writing.total_changes(),
            _writer: writer,
        }
    }

    /// Runs a statement, and clears `tx` if the statement ends the transaction.
    pub(super) fn execute(&self, tx: &mut Option<Transaction>, sql: &Sql) -> sqlx::Result<Output> {
        // Dropping a transaction takes the lock, so this must outlive the guard if the witness panics.
        let ended;
        let mut data = self.data.lock().unwrap();
        let output = run_each(if tx.is_some() { &data.writing } else { &data.reading }, sql, None).map_err(refusal)?;
        ended = tx.take_if(|_| data.writing.is_autocommit());
        if let Some(tx) =
            ended.as_ref().filter(|tx| sql.text == "COMMIT" && data.writing.total_changes() > tx.changes_before)
        {
            let facts = std::mem::take(&mut *self.facts.lock().unwrap());
            self.witness.committed(&tx.owner, &facts);
            data.synced.take_if(|_| tx.synced);
            data.synced.iter_mut().for_each(|(_, since)| since.extend(facts.iter().cloned()));
        }
        Ok(output)
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // The mutex is poisoned only when the simulation has already failed.
        let Ok(data) = self.server.data.lock() else { return };
        if !data.writing.is_autocommit() {
            data.writing.execute_batch("ROLLBACK").unwrap();
        }
        self.server.facts.lock().unwrap().clear();
        self.server.locks.lock().unwrap().seized.clear();
    }
}

fn open(folder: &TempDir, locks: &Arc<Mutex<Locks>>) -> rusqlite::Result<rusqlite::Connection> {
    let connection = rusqlite::Connection::open(folder.path().join("simulated.db"))?;
    connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA temp_store = MEMORY")?;
    connection.set_prepared_statement_cache_capacity(400);
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    let (plain, probed, seized) = (FunctionFlags::SQLITE_UTF8, locks.clone(), locks.clone());
    connection.create_scalar_function("unixepoch", 1, plain, |_| Ok(ambient::time_of_day().as_secs_f64()))?;
    connection.create_scalar_function("lock_is_free", 1, plain, move |call| {
        Ok(!probed.lock().unwrap().held.contains(&call.get(0)?))
    })?;
    connection.create_scalar_function("seize_lock", 1, plain, move |call| {
        let (mut locks, id) = (seized.lock().unwrap(), call.get(0)?);
        Ok(!locks.held.contains(&id) && locks.seized.insert(id))
    })?;
    Ok(connection)
}

fn copy(from: &rusqlite::Connection, to: &mut rusqlite::Connection) {
    assert_eq!(Backup::new(from, to).unwrap().step(-1).unwrap(), rusqlite::backup::StepResult::Done);
}
