//! Starts that must commit together with something else: with a signal, or with each other.

use super::{
    control::{append, lock_seen, lock_wherever},
    journal::tagged,
    start::{Begun, start_runs},
};
use crate::{
    error::Error,
    journal::{Event, Seq},
    rules::NewRun,
    store::{
        Result,
        db::{Store, Tx},
    },
};

/// Sends a signal to the run that has this one's id, whatever its input, and first starts it if there is none. It also
/// gives the run's last event.
pub(crate) async fn start_and_signal(tx: &mut Tx<'_>, run: &NewRun, signal: Event) -> Result<(Begun, Seq)> {
    let mut head = lock_seen(tx, &run.id).await?;
    if let Some(old) = head.as_ref().filter(|old| run.reuses_id && old.status.has_ended()) {
        let once = signal.once(old.began).expect("a signal has a key");
        let has_it = tagged(tx, old.key, once).await?.is_some();
        head = head.filter(|_| has_it);
    }
    if head.is_none() {
        // If another start has come between, the signal is for that run.
        drop(start_runs(tx, std::slice::from_ref(run)).await?);
        head = lock_wherever(tx, &run.id).await?;
    }
    let head =
        head.ok_or_else(|| Error::Unavailable(format!("run {:?} was neither started nor found: try again", run.id)))?;
    if *head.workflow != *run.workflow {
        return Err(Error::Conflict(format!(
            "run {:?} exists already, as a run of {:?}: use another id",
            run.id, head.workflow
        )));
    }
    let head = append(tx, head, signal).await??;
    Ok((Begun { key: head.key, is_new: head.key == run.key }, head.last))
}

impl Store {
    pub async fn start_and_signal(&self, run: &NewRun, signal: Event) -> Result<Begun> {
        let _may_wait = self.waiters.acquire().await;
        let mut tx = self.write().await?;
        let (begun, _) = start_and_signal(&mut tx, run, signal).await?;
        tx.commit_and_ring().await.map(|()| begun)
    }

    /// Starts all of the runs, or none.
    pub async fn start_all(&self, runs: &[NewRun]) -> Result<Vec<Begun>> {
        let _may_wait = self.waiters.acquire().await;
        let mut tx = self.write().await?;
        let begun = start_runs(&mut tx, runs).await?.into_iter().collect::<Result<_>>()?;
        tx.commit_and_ring().await.map(|()| begun)
    }
}
