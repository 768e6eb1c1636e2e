//! The claims that a worker knows it has, and the check that the database agrees.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
    convert::Infallible,
    rc::Rc,
    time::Duration,
};

use durable_protocol::Role;
use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep},
};

use super::{budget::Reserved, permits::InUse, worker::Worker};
use crate::{
    rules::{Claim, Lane, Queue, Token},
    store::{AttemptId, SessionId, Taken},
};

/// How soon an attempt learns that its step was cancelled.
const CHECK_WHILE_RUNNING: Duration = Duration::from_millis(200);
const CHECK_ANYWAY: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Hands(Rc<Inner>);

/// Whether a claim is still believed in, and its activity if it is an attempt's.
type Belief = (watch::Sender<bool>, Option<String>);

struct Inner {
    claims: RefCell<HashMap<Claim, Belief>>,
    /// The tokens of takes that have not returned.
    taking: RefCell<HashSet<Token>>,
    held: [Cell<usize>; 2],
    /// The suspects in hand, and the takes that may bring one.
    suspects: Cell<usize>,
    running: Cell<usize>,
    /// Those of the running attempts that are commands.
    commands: Cell<usize>,
    /// Those of them whose code has begun: functions, and commands.
    begun: [Cell<usize>; 2],
    changed: Rc<Notify>,
}

/// One message in hand. Dropping it lets go, whatever became of the message.
pub(super) struct Hand {
    pub session: SessionId,
    pub taken: Taken,
    pub held: watch::Sender<bool>,
    /// What its limit has granted it.
    pub permits: Vec<InUse>,
    /// Its part of the memory budget, if it is large.
    pub memory: Option<Reserved>,
    /// When it was taken, by this host's clock.
    pub since: Instant,
    suspect: bool,
    hands: Hands,
}

/// An attempt that is running, or about to be.
pub(super) struct Slot {
    hands: Hands,
    command: bool,
    begun: bool,
}

impl Hands {
    pub fn new(changed: Rc<Notify>) -> Self {
        let (claims, taking, held, suspects, running, commands, begun) = Default::default();
        Self(Rc::new(Inner { claims, taking, held, suspects, running, commands, begun, changed }))
    }

    /// Runs a take, during which what it stamps is neither in hand nor astray.
    pub async fn taking<T>(&self, token: Token, of_suspect: bool, take: impl Future<Output = T>) -> T {
        self.0.taking.borrow_mut().insert(token);
        self.0.suspects.update(|count| count + usize::from(of_suspect));
        let taken = take.await;
        self.0.suspects.update(|count| count - usize::from(of_suspect));
        self.0.taking.borrow_mut().remove(&token);
        taken
    }

    pub fn is_taking(&self, token: Token) -> bool {
        self.0.taking.borrow().contains(&token)
    }

    pub fn grasp(&self, session: SessionId, taken: Taken, permits: Vec<InUse>) -> Hand {
        let (held, role) = (watch::Sender::new(true), taken.queue.role() as usize);
        let suspect = taken.delivery.lane.is(Lane::SUSPECT);
        let activity = (taken.queue == Queue::Activity).then(|| taken.name.clone());
        self.0.claims.borrow_mut().insert(taken.claim, (held.clone(), activity));
        self.0.held[role].update(|count| count + 1);
        self.0.suspects.update(|count| count + usize::from(suspect));
        Hand { session, taken, held, permits, memory: None, since: Instant::now(), suspect, hands: self.clone() }
    }

    pub fn occupy_slot(&self, command: bool) -> Slot {
        self.0.commands.update(|count| count + usize::from(command));
        self.0.running.update(|count| count + 1);
        self.0.changed.notify_waiters();
        Slot { hands: self.clone(), command, begun: false }
    }

    pub fn is_empty(&self) -> bool {
        self.0.claims.borrow().is_empty()
    }

    pub fn held(&self, role: Role) -> usize {
        self.0.held[role as usize].get()
    }

    pub fn has_suspect(&self) -> bool {
        self.0.suspects.get() > 0
    }

    pub fn running(&self) -> usize {
        self.0.running.get()
    }

    pub fn running_commands(&self) -> usize {
        self.0.commands.get()
    }

    /// Whether any activity's code is running, as opposed to waiting to.
    pub fn any_begun(&self) -> bool {
        self.0.begun.iter().any(|count| count.get() > 0)
    }

    /// The same, for code that runs inside this process.
    pub fn any_function_begun(&self) -> bool {
        self.0.begun[0].get() > 0
    }

    /// The attempts in hand, each with its activity.
    pub fn attempts(&self) -> Vec<(AttemptId, String)> {
        let claims = self.0.claims.borrow();
        claims.iter().filter_map(|(&claim, (_, activity))| Some((claim.into(), activity.clone()?))).collect()
    }

    /// Tells every attempt that its claim is lost.
    pub fn stop_all(&self) {
        self.0.claims.borrow().values().for_each(lose);
    }
}

fn lose((held, _): &Belief) {
    held.send_replace(false);
}

impl Drop for Hand {
    fn drop(&mut self) {
        let (hands, role) = (&self.hands.0, self.taken.queue.role() as usize);
        hands.claims.borrow_mut().remove(&self.taken.claim);
        hands.held[role].update(|count| count - 1);
        hands.suspects.update(|count| count - usize::from(self.suspect));
        hands.changed.notify_waiters();
    }
}

impl Slot {
    pub fn begin(&mut self) {
        self.begun = true;
        self.hands.0.begun[usize::from(self.command)].update(|count| count + 1);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let hands = &self.hands.0;
        hands.running.update(|count| count - 1);
        hands.commands.update(|count| count - usize::from(self.command));
        hands.begun[usize::from(self.command)].update(|count| count - usize::from(self.begun));
        hands.changed.notify_waiters();
    }
}

/// Stops the attempts whose claims are gone. It releases the session's claims that are not in hand, and forgets its
/// stragglers that are not.
pub(super) async fn reconcile(worker: &Worker) -> Infallible {
    let hands = &worker.hands.0;
    loop {
        let needed = || worker.in_doubt.get() || hands.running.get() > 0;
        tokio::time::timeout(CHECK_ANYWAY, worker.until(needed)).await.ok();
        let in_hand: Vec<Claim> = hands.claims.borrow().keys().copied().collect();
        sleep(CHECK_WHILE_RUNNING).await;
        let session = worker.when(|| worker.last_session.get()).await;
        if worker.in_doubt.take() {
            worker.permits.check();
        }
        let checked = async {
            let (stamped, mut ended) = worker.store.claims_of(session).await?;
            let stamped: HashSet<Claim> = stamped.into_iter().collect();
            let mut astray: Vec<Claim> = {
                let (claims, taking) = (hands.claims.borrow(), hands.taking.borrow());
                let lost = in_hand.iter().filter(|claim| !stamped.contains(claim));
                lost.filter_map(|claim| claims.get(claim)).for_each(lose);
                ended.retain(|it| !taking.contains(&it.token) && !claims.keys().any(|&claim| *it == claim.into()));
                stamped
                    .into_iter()
                    .filter(|claim| !claims.contains_key(claim) && !taking.contains(&claim.token))
                    .collect()
            };
            astray.sort_by_key(|claim| claim.message);
            worker.store.forget_attempts(session, &ended).await?;
            if astray.is_empty() { Ok(()) } else { worker.store.release(session, &astray).await }
        };
        if let Err(error) = checked.await {
            worker.complain("check its claims", &error);
        }
    }
}
