//! The claims that a worker knows it has.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use durable_core::{
    journal::Timestamp,
    rules::{Claim, Lane, Queue, Token},
};
use durable_protocol::Role;
use durable_store::{AttemptId, SessionId, Taken};
use tokio::{sync::watch, time::Instant};

use super::permits::Permit;
use crate::serve::common::{Reserved, Watch};

#[derive(Default)]
pub(crate) struct Claims {
    claims: RefCell<BTreeMap<Claim, Belief>>,
    /// The tokens of takes that have not returned.
    taking: RefCell<BTreeSet<Token>>,
    held: [Cell<usize>; 2],
    /// The suspects in hand, and the takes that may bring one.
    suspects: Cell<usize>,
    watch: Watch,
}

struct Belief {
    held: watch::Sender<bool>,
    /// If the claim is an attempt's.
    activity: Option<String>,
}

/// One message in hand. Dropping it lets go, whatever became of the message.
pub(crate) struct Claimed {
    pub session: SessionId,
    pub taken: Taken,
    /// Turns false, for good, when the claim is lost or its attempt is to stop.
    pub held: watch::Sender<bool>,
    /// What its limit has granted it.
    pub permits: Vec<Permit>,
    /// Its part of the memory budget, if it is large.
    pub memory: Option<Reserved>,
    /// When it was taken, by this host's clock.
    pub since: Instant,
    suspect: bool,
    claims: Rc<Claims>,
}

impl Claims {
    pub(super) fn new(watch: Watch) -> Rc<Self> {
        Rc::new(Self { watch, ..Self::default() })
    }

    /// Runs a take, during which what it stamps is neither in hand nor astray.
    pub async fn taking<T>(&self, token: Token, of_suspect: bool, take: impl Future<Output = T>) -> T {
        self.taking.borrow_mut().insert(token);
        self.suspects.update(|count| count + usize::from(of_suspect));
        let taken = take.await;
        self.suspects.update(|count| count - usize::from(of_suspect));
        self.taking.borrow_mut().remove(&token);
        taken
    }

    pub(super) fn is_taking(&self, token: Token) -> bool {
        self.taking.borrow().contains(&token)
    }

    pub(super) fn hold(self: &Rc<Self>, session: SessionId, taken: Taken, permits: Vec<Permit>) -> Claimed {
        let (held, suspect) = (watch::Sender::new(true), taken.delivery.lane.is(Lane::SUSPECT));
        let activity = (taken.queue == Queue::Activity).then(|| taken.name.clone());
        self.claims.borrow_mut().insert(taken.claim, Belief { held: held.clone(), activity });
        self.held[taken.queue.role() as usize].update(|count| count + 1);
        self.suspects.update(|count| count + usize::from(suspect));
        Claimed { session, taken, held, permits, memory: None, since: Instant::now(), suspect, claims: self.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.claims.borrow().is_empty()
    }

    pub fn held(&self, role: Role) -> usize {
        self.held[role as usize].get()
    }

    pub fn has_suspect(&self) -> bool {
        self.suspects.get() > 0
    }

    pub(super) fn all(&self) -> Vec<Claim> {
        self.claims.borrow().keys().copied().collect()
    }

    /// Whether a claim is in hand, or may be on its way.
    pub(super) fn knows(&self, claim: &Claim) -> bool {
        self.is_taking(claim.token) || self.claims.borrow().contains_key(claim)
    }

    /// The same, for an attempt that may have lost its message.
    pub(super) fn knows_attempt(&self, attempt: AttemptId) -> bool {
        self.is_taking(attempt.token) || self.claims.borrow().keys().any(|&claim| attempt == claim.into())
    }

    /// The attempts in hand, each with its activity.
    pub(super) fn attempts(&self) -> Vec<(AttemptId, String)> {
        let claims = self.claims.borrow();
        claims.iter().filter_map(|(&claim, belief)| Some((claim.into(), belief.activity.clone()?))).collect()
    }

    /// Tells an attempt that its claim is lost.
    pub(super) fn lose(&self, claim: &Claim) {
        self.claims.borrow().get(claim).map(|belief| belief.held.send_replace(false));
    }

    pub fn lose_all(&self) {
        self.all().iter().for_each(|claim| self.lose(claim));
    }
}

impl Claimed {
    pub fn is_held(&self) -> bool {
        *self.held.borrow()
    }

    /// When whatever is now said of it happened, by the database's clock. A timer's event happened as it fell due.
    pub fn moment(&self) -> Timestamp {
        if self.taken.queue == Queue::Timer {
            self.taken.delivery.due
        } else {
            self.taken.at.after(self.since.elapsed())
        }
    }
}

impl Drop for Claimed {
    fn drop(&mut self) {
        let claims = &self.claims;
        claims.claims.borrow_mut().remove(&self.taken.claim);
        claims.held[self.taken.queue.role() as usize].update(|count| count - 1);
        claims.suspects.update(|count| count - usize::from(self.suspect));
        claims.watch.notify();
    }
}
