//! Remembers the sessions that the supervisor has reported as dead or about to die, until they have been reaped.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    time::Duration,
};

use durable_store::{Death, SessionId};
use tokio::{
    sync::Notify,
    time::{Instant, sleep_until, timeout},
};

/// How long a sibling has to reap a session and claim its messages, when the supervisor has left that job to it.
const HEAD_START: Duration = Duration::from_millis(60);
const MAX_DEATHS: usize = 1024;

#[derive(Default)]
pub(crate) struct Deaths {
    /// Each reported death, with the time at which its report arrived.
    heard: RefCell<BTreeMap<SessionId, (Instant, Death)>>,
    arrived: Notify,
    stand_by_until: Cell<Option<Instant>>,
}

impl Deaths {
    pub fn add(&self, session: SessionId, death: Death) {
        let earlier = self.of(session).unwrap_or_default();
        let death = Death { announced: death.announced || earlier.announced, gone: death.gone || earlier.gone };
        let mut heard = self.heard.borrow_mut();
        if heard.len() >= MAX_DEATHS {
            heard.pop_first();
        }
        heard.insert(session, (Instant::now(), death));
        self.arrived.notify_one();
    }

    /// Delays the next reap for a moment, so that a sibling can do it.
    pub fn stand_by(&self) {
        self.stand_by_until.set(Some(Instant::now() + HEAD_START));
    }

    pub fn is_empty(&self) -> bool {
        self.heard.borrow().is_empty()
    }

    pub(super) fn of(&self, session: SessionId) -> Option<Death> {
        self.heard.borrow().get(&session).map(|(_, death)| *death)
    }

    /// The sessions whose workers' processes are gone, along with their commands.
    pub(super) fn gone(&self) -> Vec<SessionId> {
        self.heard.borrow().iter().filter(|(_, (_, death))| death.gone).map(|(id, _)| *id).collect()
    }

    pub(super) fn forget(&self, over: impl Fn(SessionId, Death) -> bool) {
        self.heard.borrow_mut().retain(|&id, &mut (_, death)| !over(id, death));
    }

    /// The age of the latest exit report.
    pub(super) fn freshest(&self) -> Option<Duration> {
        self.heard.borrow().values().map(|(heard, _)| heard.elapsed()).min()
    }

    /// Waits for another exit report or for `at_most`, and then until any sibling's head start is over.
    pub(super) async fn wait(&self, at_most: Duration) {
        timeout(at_most, self.arrived.notified()).await.ok();
        if let Some(until) = self.stand_by_until.take() {
            sleep_until(until).await;
        }
    }
}
