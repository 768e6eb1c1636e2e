//! Finds sessions whose locks are free, and ends them. The supervisor's news makes that prompt; probing makes it sure.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    time::Duration,
};

use durable_protocol::Up;
use tokio::{
    sync::Notify,
    time::{Instant, sleep_until, timeout},
};

use super::{session::TRUCE, wake, worker::Worker};
use crate::{
    error::Error,
    store::{Death, SessionId},
};

const PROBE_INTERVAL: Duration = Duration::from_millis(300);
/// With no word of a death, a free lock must stay free this long: its owner may be reconnecting, and those who have
/// had word of it know whether its messages are to blame.
const SECOND_LOOK: Duration = Duration::from_millis(50);
/// How long a sibling has to sweep and take over, when the supervisor has left that to it.
const HEAD_START: Duration = Duration::from_millis(30);
const MAX_NEWS: usize = 1024;

/// The sessions that the supervisor has said are dead or about to be, when it said so, and what.
#[derive(Default)]
pub(super) struct News {
    ended: RefCell<BTreeMap<SessionId, (Instant, Death)>>,
    arrived: Notify,
    stand_by_until: Cell<Option<Instant>>,
}

impl News {
    pub fn add(&self, session: SessionId, death: Death) {
        let mut ended = self.ended.borrow_mut();
        if ended.len() >= MAX_NEWS {
            ended.pop_first();
        }
        let earlier = ended.get(&session).map(|(_, death)| *death).unwrap_or_default();
        let death = Death { announced: death.announced || earlier.announced, gone: death.gone || earlier.gone };
        ended.insert(session, (Instant::now(), death));
        self.arrived.notify_one();
    }

    pub fn stand_by(&self) {
        self.stand_by_until.set(Some(Instant::now() + HEAD_START));
    }

    pub fn is_empty(&self) -> bool {
        self.ended.borrow().is_empty()
    }

    /// News can outrun the lock, so the probes start at once and thin out.
    fn next_probe(&self, usual: Duration) -> Duration {
        let freshest = self.ended.borrow().values().map(|(heard, _)| heard.elapsed()).min();
        freshest.map_or(usual, |age| (age / 4).min(PROBE_INTERVAL))
    }
}

#[derive(Default)]
struct Sweeper {
    sessions: BTreeSet<SessionId>,
    /// When each free lock was first seen free.
    free: BTreeMap<SessionId, Instant>,
}

pub(super) async fn run(worker: &Worker) -> Infallible {
    let mut sweeper = Sweeper::default();
    loop {
        let own = worker.when(|| worker.session.get()).await;
        let usual = worker.interval(PROBE_INTERVAL, |settings| settings.probes);
        let pause = match sweeper.probe(worker, own).await {
            Ok(()) if sweeper.free.is_empty() => worker.news.next_probe(usual),
            Ok(()) => worker.news.next_probe(usual).min(SECOND_LOOK),
            Err(error) => {
                // What ails this worker may be why the others' locks are free.
                worker.truce.set(Instant::now() + TRUCE);
                worker.complain("look for dead workers", &error);
                PROBE_INTERVAL
            }
        };
        timeout(pause, worker.news.arrived.notified()).await.ok();
        if let Some(until) = worker.news.stand_by_until.take() {
            sleep_until(until).await;
        }
    }
}

impl Sweeper {
    async fn probe(&mut self, worker: &Worker, own: SessionId) -> Result<(), Error> {
        let sessions: BTreeMap<_, _> = worker.store.probe().await?.into_iter().collect();
        self.free.retain(|id, _| sessions.get(id) == Some(&true));
        if self.sessions.iter().any(|id| !sessions.contains_key(id)) {
            worker.wakes.look_back();
        }
        self.sessions = sessions.keys().copied().collect();
        worker.wakes.sessions.set(sessions.len());
        match sessions.get(&own) {
            None => worker.fenced_out(own),
            // This is a standby, or a server that has just restarted: every lock looks free, and none means a death.
            Some(true) => {
                worker.store.close_idle();
                return Err(Error::Unavailable(format!(
                    "{} does not see this worker's own lock",
                    worker.store.label()
                )));
            }
            Some(false) => {
                for (&id, _) in sessions.iter().filter(|(_, free)| **free) {
                    self.sweep_if_dead(worker, id).await?;
                }
            }
        }
        self.close_news(worker).await
    }

    /// Forgets the news of sessions that have been swept. Whoever did that may not have known that their workers were gone.
    async fn close_news(&self, worker: &Worker) -> Result<(), Error> {
        let swept = |id: &SessionId| !self.sessions.contains(id);
        let gone = Vec::from_iter(
            worker.news.ended.borrow().iter().filter(|(id, (_, death))| death.gone && swept(id)).map(|(id, _)| *id),
        );
        if !gone.is_empty() {
            worker.store.forget_stragglers_of(&gone).await?;
        }
        worker.news.ended.borrow_mut().retain(|id, (_, death)| !swept(id) || death.gone && !gone.contains(id));
        worker.notify();
        Ok(())
    }

    async fn sweep_if_dead(&mut self, worker: &Worker, id: SessionId) -> Result<(), Error> {
        let since = *self.free.entry(id).or_insert_with(Instant::now);
        let death = worker.news.ended.borrow().get(&id).map(|(_, death)| *death);
        if death.is_none() && (since.elapsed() < SECOND_LOOK || Instant::now() < worker.truce.get()) {
            return Ok(());
        }
        // Half-way to the limit a message is tried apart from other suspects, so only the guilty one gets there.
        let suspect_at = (worker.options.max_deaths / 2).max(1);
        if let Some(swept) = worker.store.sweep(id, death, suspect_at).await? {
            // No further probe is needed for it, which would only be in the way of the take.
            self.sessions.remove(&id);
            self.free.remove(&id);
            if death.is_some_and(|death| death.gone) {
                worker.news.ended.borrow_mut().remove(&id);
            }
            if worker.trial().is_some() {
                worker.tell(Up::Swept { session: id.0 });
            }
            if swept.blamed && swept.messages > 0 {
                let (dead_host, dead_pid, messages) = (swept.host, swept.pid, swept.messages);
                tracing::warn!(
                    dead_host,
                    dead_pid,
                    messages,
                    "a worker is gone; its messages are back in their queues"
                );
            }
            swept.woken.into_iter().for_each(|role| wake::ring(worker, role));
        }
        worker.wakes.look_back();
        Ok(())
    }
}
