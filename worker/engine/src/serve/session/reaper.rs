//! Finds sessions whose locks are free, and ends them. The supervisor's word makes that prompt; probing makes it sure.

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    time::Duration,
};

use durable_core::{error::Error, timings};
use durable_store::SessionId;
use tokio::time::Instant;

use super::Session;
use crate::serve::common::Worker;

/// How long after a server comes back workers have to reconnect, before they are taken for dead.
pub(super) const TIME_TO_RECONNECT: Duration = Duration::from_secs(3);

struct Reaper<'a> {
    worker: &'a Worker,
    own: &'a Session,
    sessions: BTreeSet<SessionId>,
    /// When each free lock was first seen free.
    free: BTreeMap<SessionId, Instant>,
    /// There are other hosts, and somebody holds a claim.
    claimed: bool,
}

impl Session {
    pub(super) async fn reap(&self) -> Infallible {
        let (sessions, free) = Default::default();
        let mut reaper = Reaper { worker: &self.worker, own: self, sessions, free, claimed: false };
        loop {
            let pause = match reaper.probe(self.connected().await).await {
                Ok(()) => reaper.next_probe(),
                Err(error) => {
                    // What ails this worker may be why the others' locks are free.
                    self.put_off_reaping(TIME_TO_RECONNECT);
                    self.complain("look for dead workers", &error);
                    timings::IDLE_PROBE
                }
            };
            self.deaths.wait(pause).await;
        }
    }

    /// For that long, it sweeps nobody without word from its supervisor.
    pub(super) fn put_off_reaping(&self, wait: Duration) {
        self.no_reap_until.update(|until| until.max(Instant::now() + wait));
    }
}

impl Reaper<'_> {
    /// Word of a death can outrun the lock, so the probes then start at once, and thin out.
    fn next_probe(&self) -> Duration {
        let usual = match self.worker.supervisor.has_job(|it| it.probes) {
            true if self.claimed => timings::IDLE_PROBE.min(timings::BUSY_PROBE * self.other_hosts().max(1)),
            true => timings::IDLE_PROBE,
            false => timings::BACKUP_POLL,
        };
        let pause = self.own.deaths.freshest().map_or(usual, |age| (age / 4).min(timings::IDLE_PROBE).min(usual));
        if self.free.is_empty() { pause } else { pause.min(timings::REAP_DELAY) }
    }

    /// About how many, if they are like this one.
    fn other_hosts(&self) -> u32 {
        let here = self.worker.supervisor.setting(|settings| settings.workers).unwrap_or(1).max(1);
        self.sessions.len().saturating_sub(here).div_ceil(here) as u32
    }

    async fn probe(&mut self, own: SessionId) -> Result<(), Error> {
        let store = &self.worker.store;
        let sessions;
        (sessions, self.claimed) = store.probe(self.sessions.is_empty() || self.other_hosts() > 0).await?;
        let sessions = BTreeMap::from_iter(sessions);
        self.free.retain(|id, _| sessions.get(id) == Some(&true));
        if self.sessions.iter().any(|id| !sessions.contains_key(id)) {
            self.worker.wakeups.look_back();
        }
        self.sessions = sessions.keys().copied().collect();
        self.claimed &= self.other_hosts() > 0;
        self.own.sessions.set(sessions.len());
        match sessions.get(&own) {
            None => self.own.fenced_out(own),
            // This is a standby, or a server that has just restarted: every lock looks free, and none means a death.
            Some(true) => {
                store.close_idle();
                return Err(Error::Unavailable(format!("{} does not see this worker's own lock", store.label())));
            }
            Some(false) => {
                for (&id, _) in sessions.iter().filter(|(_, free)| **free) {
                    self.reap_if_dead(id).await?;
                }
            }
        }
        self.forget_reaped().await
    }

    /// Forgets the deaths of sessions that have been swept. Whoever did that may not have known that their workers were
    /// gone.
    async fn forget_reaped(&self) -> Result<(), Error> {
        let reaped = |id: &SessionId| !self.sessions.contains(id);
        let gone = Vec::from_iter(self.own.deaths.gone().into_iter().filter(reaped));
        if !gone.is_empty() {
            self.worker.store.forget_stragglers_of(&gone).await?;
        }
        self.own.deaths.forget(|id, death| reaped(&id) && (!death.gone || gone.contains(&id)));
        self.worker.watch.notify();
        Ok(())
    }

    async fn reap_if_dead(&mut self, id: SessionId) -> Result<(), Error> {
        let (worker, death) = (self.worker, self.own.deaths.of(id));
        let since = *self.free.entry(id).or_insert_with(Instant::now);
        if death.is_none() && (since.elapsed() < timings::REAP_DELAY || Instant::now() < self.own.no_reap_until.get()) {
            return Ok(());
        }
        if let Some(reaped) = worker.store.reap(id, death, worker.options.poison_at()).await? {
            // No further probe is needed for it, which would only be in the way of the take.
            self.sessions.remove(&id);
            self.free.remove(&id);
            if death.is_some_and(|death| death.gone) {
                self.own.deaths.forget(|other, _| other == id);
            }
            worker.chaos.after_reap(id);
            if reaped.blamed && reaped.messages > 0 {
                let (dead_host, dead_pid, messages) = (reaped.host, reaped.pid, reaped.messages);
                tracing::warn!(
                    dead_host,
                    dead_pid,
                    messages,
                    "a worker is gone; its messages are back in their queues"
                );
            }
            for role in reaped.woken {
                worker.wakeups.announce(role);
            }
        }
        worker.wakeups.look_back();
        Ok(())
    }
}
