//! Frees the id of a run that has ended, so that a new run can have it. The old run stays, under an id made from its
//! key.

use std::collections::BTreeSet;

use durable_core::rules::{Head, NewRun};

use super::{control::lock_by_key, head::heads, labels, start::heads_by_id};
use crate::{
    Result,
    db::{Sql, Tx},
};

/// The label under which a run that has been replaced is found.
pub(crate) const FORMER_ID: &str = "former_id";

pub(super) async fn free_ids(tx: &mut Tx<'_>, runs: &mut [NewRun]) -> Result<()> {
    // A start that is sent again may have taken effect, and its run may even have been replaced since.
    let own = heads(tx, runs.iter().filter(|run| run.reuses_id).map(|run| run.key)).await?;
    for (run, head) in runs.iter_mut().filter_map(|run| own.get(&run.key).map(|head| (run, head))) {
        (run.id, run.reuses_id) = (head.id.to_string(), false);
    }
    let ids: BTreeSet<_> = runs.iter().filter(|run| run.reuses_id).map(|run| &*run.id).collect();
    if ids.is_empty() {
        return Ok(());
    }
    let holders = heads_by_id(tx, ids.clone()).await?;
    for key in BTreeSet::from_iter(holders.values().filter(|run| run.status.has_ended()).map(|run| run.key)) {
        let old = lock_by_key(tx, key).await?;
        let Some(old) = old.filter(|run| run.status.has_ended() && ids.contains(&*run.id)) else { continue };
        free_id(tx, &old).await?;
    }
    Ok(())
}

/// Takes the id from a run that is locked.
pub(super) async fn free_id(tx: &mut Tx<'_>, old: &Head) -> Result<()> {
    rename(tx, old, &old.key.id_once_replaced()).await?;
    labels::replace(tx, [((old.key, FORMER_ID.into()), old.id.to_string())].into()).await
}

pub(super) async fn rename(tx: &mut Tx<'_>, run: &Head, id: &str) -> Result<()> {
    tx.execute(Sql::new("UPDATE durable_runs SET id = ? WHERE run_key = ?").bind(id).bind(run.key)).await.map(drop)
}
