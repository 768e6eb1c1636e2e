//! An id is *reserved* while a transaction that has started a run with it is still open, which is for as long as the
//! application likes. Inserting that id again would wait, and hold up everything else in its batch. So reserved ids are
//! found first, and only the starts that want them wait.

use durable_core::{
    error::Error,
    journal::{Json, RunKey},
    rules::NewRun,
};

use super::{
    head,
    start::{Begun, start_runs},
};
use crate::{
    Result,
    db::{Access, Batch, Kind::Name, RUN_BY_ID, RUNS, Store, is_locked, row},
};

/// How a start went, if it met no error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Started {
    /// The run exists.
    Yes(Begun),
    /// Nothing was done. The caller should try again when the id is no longer reserved.
    NotYet,
}

impl Store {
    /// Starts runs in one transaction. `gather` is called as late as possible, so that more starts can join the batch.
    pub async fn start(&self, gather: impl FnOnce() -> Vec<NewRun>) -> Result<Vec<Result<Started>>> {
        let begun =
            if self.backend.has_lock_timeout() { Some(self.write_with(Access::ShortLockTimeout).await) } else { None };
        let runs = gather();
        if let Some(mut tx) = begun.transpose()? {
            let started = async {
                let started = start_runs(&mut tx, &runs).await?;
                tx.commit_and_notify().await.map(|()| started.into_iter().map(|it| it.map(Started::Yes)).collect())
            };
            match started.await {
                Err(Error::Unavailable(_)) if self.backend.is_server() => {}
                started => return started,
            }
        }
        let may_be_reserved = |run: &NewRun| run.is_named() || run.was_offered;
        let ids: Vec<_> = runs.iter().map(|run| Vec::from_iter(may_be_reserved(run).then_some(&*run.id))).collect();
        let reserved = self.reserved(&ids).await?;
        let free: Vec<_> =
            runs.iter().zip(&reserved).filter(|(_, reserved)| !**reserved).map(|(run, _)| run.clone()).collect();
        let mut tx = self.write().await?;
        let mut started = start_runs(&mut tx, &free).await?.into_iter();
        tx.commit_and_notify().await?;
        let outcome = |reserved: bool| match reserved {
            true => Ok(Started::NotYet),
            false => started.next().expect("each run has an outcome").map(Started::Yes),
        };
        Ok(reserved.into_iter().map(outcome).collect())
    }

    /// Returns, for each group of ids, whether any of them is reserved. It finds those groups by bisection.
    pub async fn reserved(&self, groups: &[Vec<&str>]) -> Result<Vec<bool>> {
        let mut reserved = vec![false; groups.len()];
        // SQLite has one writer at a time, so every start waits there anyway, and no id counts as reserved.
        let mut ranges = Vec::from_iter(self.backend.is_server().then_some(0..groups.len()));
        while let Some(range) = ranges.pop() {
            match self.any_reserved(groups[range.clone()].concat()).await? {
                false => {}
                true if range.len() == 1 => reserved[range.start] = true,
                true => ranges
                    .extend([range.start..range.start + range.len() / 2, range.start + range.len() / 2..range.end]),
            }
        }
        Ok(reserved)
    }

    async fn any_reserved(&self, mut ids: Vec<&str>) -> Result<bool> {
        if ids.is_empty() {
            return Ok(false);
        }
        ids.sort_unstable();
        let tries_inserting = self.backend.has_lock_timeout();
        let mut tx =
            if tries_inserting { self.write_with(Access::ShortLockTimeout).await? } else { self.read().await? };
        let probes = match tx.dialect.fail_if_locked() {
            Some(lock) => {
                let ids = Batch::new(&[("id", Name)], ids.into_iter().map(|id| row![id])).split();
                ids.into_iter().map(|ids| tx.dialect.select("t.id", ids, &RUN_BY_ID).text(lock)).collect()
            }
            None => {
                let dummy = |id: &str| {
                    NewRun { id: id.into(), ..NewRun::new(RunKey::generate(), "", Json::default()) }.head(tx.now)
                };
                tx.dialect.inserts_of_new(&RUNS, head::inserts(&Vec::from_iter(ids.into_iter().map(dummy))))
            }
        };
        for probe in probes {
            match tx.execute(probe).await {
                Err(error) if is_locked(&error) => return Ok(true),
                probed => probed?,
            };
        }
        if tries_inserting { tx.roll_back().await.map(|()| false) } else { tx.done(false).await }
    }
}
