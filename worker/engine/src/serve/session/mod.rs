//! The session is a worker's right to claim messages and to write. This part keeps the session's lock and lease, tracks
//! its claims, and reaps dead workers' sessions. Every other part consults it before acting.

mod claims;
mod deaths;
mod health;
mod keepalive;
mod lease;
mod permits;
mod reaper;
mod reconcile;
mod registration;
mod slots;

use std::{
    cell::{Cell, RefCell},
    convert::Infallible,
    fmt::Display,
    rc::Rc,
};

use durable_core::{activity::Lease, error::Error, journal::Timestamp};
use durable_store::{ClaimedMessage, Granted, SessionId};
use tokio::time::Instant;

use self::{claims::Claims, deaths::Deaths, permits::Permits, slots::Slots};
use crate::serve::common::Worker;

pub(crate) use self::{claims::Claimed, permits::Permit, slots::Slot};

pub(crate) struct Session {
    worker: Rc<Worker>,
    /// The session's id, while its lock is held.
    id: Cell<Option<SessionId>>,
    /// The latest session's id, which is kept even while its lock is being taken again.
    last_id: Cell<Option<SessionId>>,
    /// When the worker's first session began, by the database's clock.
    started: Cell<Option<Timestamp>>,
    /// A session whose row was found to be gone.
    reaped: Cell<Option<SessionId>>,
    disconnections: Cell<u64>,
    lease: RefCell<Lease>,
    /// Until this time, other workers may be reconnecting after a restart of the server.
    no_reap_until: Cell<Instant>,
    /// Whether a reply may have been lost, so that the database may hold claims that are not in flight.
    in_doubt: Cell<bool>,
    /// How many sessions the database had at the last probe.
    sessions: Cell<usize>,
    permits: Rc<Permits>,
    pub claims: Rc<Claims>,
    pub slots: Rc<Slots>,
    pub deaths: Deaths,
}

impl Session {
    pub fn new(worker: Rc<Worker>) -> Self {
        Self {
            id: None.into(),
            last_id: None.into(),
            started: None.into(),
            reaped: None.into(),
            disconnections: 0.into(),
            lease: Lease::new(worker.options.lease).into(),
            no_reap_until: Instant::now().into(),
            in_doubt: false.into(),
            sessions: 0.into(),
            permits: Rc::default(),
            claims: Claims::new(worker.watch.clone()),
            slots: Slots::new(worker.watch.clone()),
            deaths: Deaths::default(),
            worker,
        }
    }

    /// Runs the session's loops. It returns only with an error that waiting will not fix, and only if the worker has
    /// never served. It calls `exit` when only the end of the process can stop an attempt in time.
    pub async fn run(&self, exit: impl AsyncFnOnce(Error) -> Infallible) -> Error {
        tokio::select! {
            biased;
            never = async { exit(self.enforce_lease().await).await } => match never {},
            error = self.keep() => error,
            never = self.reap() => match never {},
            never = self.reconcile() => match never {},
            never = self.release_permits() => match never {},
            never = self.report_trouble() => match never {},
            never = self.report_findings() => match never {},
        }
    }

    /// The session's id, or `None` while its lock is not held.
    pub fn id(&self) -> Option<SessionId> {
        self.id.get()
    }

    pub async fn connected(&self) -> SessionId {
        self.worker.watch.when(|| self.id()).await
    }

    /// How many times the lock has been lost. After each loss, the database may be a different one, as after a
    /// failover.
    pub fn disconnections(&self) -> u64 {
        self.disconnections.get()
    }

    /// How many sessions the database has, this one included.
    pub fn count(&self) -> usize {
        self.sessions.get()
    }

    /// Whether work on a claimed message may begin. A claim that may have been lost begins nothing, and `reconcile`
    /// releases it if it still stands.
    pub fn may_begin(&self, claimed: &Claimed) -> bool {
        self.id() == Some(claimed.session) && self.lease_holds() && !self.worker.lifecycle.is_halted()
    }

    /// Records newly claimed messages as in flight, each with its permits.
    pub fn hold(&self, id: SessionId, messages: Vec<ClaimedMessage>, granted: Vec<Granted>) -> Vec<Claimed> {
        let mut permits: Vec<_> = granted.into_iter().map(|granted| self.permits.hold(granted)).collect();
        let hold = |message: ClaimedMessage| {
            let own = permits.extract_if(.., |permit| permit.is_for(message.claim.message)).collect();
            self.claims.hold(id, message, own)
        };
        messages.into_iter().map(hold).collect()
    }

    /// Notes that a claim or a commit found the session's row gone.
    pub fn fenced_out(&self, id: SessionId) {
        if self.last_id.get() == Some(id) {
            self.reaped.set(Some(id));
            self.worker.watch.notify();
        }
    }

    /// Asks for the session's claims and stragglers in the database to be checked against the messages in flight.
    pub fn set_in_doubt(&self) {
        self.in_doubt.set(true);
        self.worker.watch.notify();
    }

    /// Notes an error from the database, after which a reply may have been lost.
    pub fn report_error(&self, doing: &str, error: impl Display) {
        self.set_in_doubt();
        self.worker.report_error(doing, error);
    }

    /// Tells the database that the worker's death, if it comes now, is no message's fault.
    pub async fn mark_draining(&self) {
        if let Some(id) = self.last_id.get() {
            self.worker.store.mark_draining(id).await.ok();
        }
    }

    /// Closes the session. If this fails, the lock is freed as the process ends, and the session is reaped.
    pub async fn close(&self) {
        if let Some(id) = self.id() {
            self.worker.store.close_session(id).await.ok();
        }
    }
}
