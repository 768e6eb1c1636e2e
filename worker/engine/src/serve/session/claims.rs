//! The claims that a worker knows it has.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use durable_core::{
    journal::{LogBatch, Timestamp},
    rules::{Claim, Completion, Lane, Queue, Token},
};
use durable_protocol::Role;
use durable_store::{AttemptId, ClaimedMessage, CommitItem, SessionId};
use tokio::{sync::watch, time::Instant};

use super::permits::Permit;
use crate::serve::common::{Reserved, Watch};

#[derive(Default)]
pub(crate) struct Claims {
    claims: RefCell<BTreeMap<Claim, ClaimState>>,
    /// The tokens of claim transactions that have not yet returned.
    claiming: RefCell<BTreeSet<Token>>,
    held: [Cell<usize>; 2],
    /// The number of poison messages in flight, plus the claim transactions that may bring one.
    poisoned: Cell<usize>,
    watch: Watch,
}

struct ClaimState {
    held: watch::Sender<bool>,
    /// The activity's name, if the message is an attempt.
    activity: Option<String>,
}

/// One message in flight. Dropping this makes the worker forget the claim, whatever became of the message.
pub(crate) struct Claimed {
    pub session: SessionId,
    pub message: ClaimedMessage,
    /// This turns false, for good, when the claim is lost or its attempt must stop.
    pub held: watch::Sender<bool>,
    /// The permits that the message's limit has granted.
    pub permits: Vec<Permit>,
    /// The last lines of the attempt's log, which go with its completion.
    pub log: Vec<LogBatch>,
    /// The message's part of the memory budget, if the message is large.
    pub memory: Option<Reserved>,
    /// When the message was claimed, by this host's clock.
    pub since: Instant,
    poison: bool,
    claims: Rc<Claims>,
}

impl Claims {
    pub(super) fn new(watch: Watch) -> Rc<Self> {
        Rc::new(Self { watch, ..Self::default() })
    }

    /// Runs a claim transaction. Until it returns, the messages that it stamps are not yet in flight, but `reconcile`
    /// must not release them.
    pub async fn claiming<T>(&self, token: Token, of_poison: bool, work: impl Future<Output = T>) -> T {
        self.claiming.borrow_mut().insert(token);
        self.poisoned.update(|count| count + usize::from(of_poison));
        let result = work.await;
        self.poisoned.update(|count| count - usize::from(of_poison));
        self.claiming.borrow_mut().remove(&token);
        result
    }

    pub(super) fn is_claiming(&self, token: Token) -> bool {
        self.claiming.borrow().contains(&token)
    }

    pub(super) fn hold(self: &Rc<Self>, session: SessionId, message: ClaimedMessage, permits: Vec<Permit>) -> Claimed {
        let (held, poison) = (watch::Sender::new(true), message.delivery.lane.is(Lane::POISON));
        let activity = (message.queue == Queue::Activity).then(|| message.name.clone());
        self.claims.borrow_mut().insert(message.claim, ClaimState { held: held.clone(), activity });
        self.held[message.queue.role() as usize].update(|count| count + 1);
        self.poisoned.update(|count| count + usize::from(poison));
        Claimed {
            session,
            message,
            held,
            permits,
            memory: None,
            log: Vec::new(),
            since: Instant::now(),
            poison,
            claims: self.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.claims.borrow().is_empty()
    }

    pub fn held(&self, role: Role) -> usize {
        self.held[role as usize].get()
    }

    pub fn has_poison(&self) -> bool {
        self.poisoned.get() > 0
    }

    pub(super) fn all(&self) -> Vec<Claim> {
        self.claims.borrow().keys().copied().collect()
    }

    /// Whether a claim is in flight, or may come from a claim transaction that has not yet returned.
    pub(super) fn knows(&self, claim: &Claim) -> bool {
        self.is_claiming(claim.token) || self.claims.borrow().contains_key(claim)
    }

    /// Like `knows`, for an attempt that may have lost its message.
    pub(super) fn knows_attempt(&self, attempt: AttemptId) -> bool {
        self.is_claiming(attempt.token) || self.claims.borrow().keys().any(|&claim| attempt == claim.into())
    }

    /// The attempts in flight, each with its activity.
    pub(super) fn attempts(&self) -> Vec<(AttemptId, String)> {
        let claims = self.claims.borrow();
        claims.iter().filter_map(|(&claim, state)| Some((claim.into(), state.activity.clone()?))).collect()
    }

    /// Tells an attempt that its claim is lost.
    pub(super) fn lose(&self, claim: &Claim) {
        self.claims.borrow().get(claim).map(|state| state.held.send_replace(false));
    }

    pub fn lose_all(&self) {
        for claim in self.all().iter() {
            self.lose(claim);
        }
    }
}

impl Claimed {
    pub fn commit_item(&self, completion: Completion, at: Timestamp) -> CommitItem {
        CommitItem { log: self.log.clone(), ..CommitItem::new(&self.message, completion, at) }
    }

    pub fn is_held(&self) -> bool {
        *self.held.borrow()
    }

    /// The time, by the database's clock, of a completion that is made now. For a timer, this is the time at which it
    /// fell due.
    pub fn moment(&self) -> Timestamp {
        if self.message.queue == Queue::Timer {
            self.message.delivery.due
        } else {
            self.message.at.after(self.since.elapsed())
        }
    }
}

impl Drop for Claimed {
    fn drop(&mut self) {
        let claims = &self.claims;
        claims.claims.borrow_mut().remove(&self.message.claim);
        claims.held[self.message.queue.role() as usize].update(|count| count - 1);
        claims.poisoned.update(|count| count - usize::from(self.poison));
        claims.watch.notify();
    }
}
