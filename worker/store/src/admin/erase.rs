//! Finds and deletes runs on request, with all that belongs to them. What is left of each is a remnant, as after pruning.

use std::collections::BTreeSet;

use durable_core::{
    error::Error,
    journal::{RunKey, Step},
    rules::{Head, Places},
};

use super::{prune::leave_remnants, trim::trims};
use crate::{
    Result,
    db::{
        BLOBS_BY_RUN, Batch, INBOX_BY_STAMP, INBOX_BY_STATE,
        Kind::{Int, Key, Name},
        LABELS_BY_VALUE, RECEIPT_BY_ID, RUNS_BY_PARENT, Sql, Store, Tx, row,
    },
    runs::{Actor, FORMER_ID, NO_RUN, actions, changes, head, heads, heads_by_id},
};

/// The most runs that are deleted by one request, since their rows are held in memory.
const MAX_RUNS: usize = 500_000;
const IDS_AT_ONCE: usize = 200;

impl Store {
    /// Returns these runs, the runs that have had or will have their ids or `ids`, and the descendants of them all. A
    /// child comes after its parent. It refuses a child whose parent would stay and still has its values.
    pub async fn runs_to_delete(&self, keys: &[RunKey], ids: &[String]) -> Result<Vec<Head>> {
        let mut tx = self.read().await?;
        let mut chosen = heads(&mut tx, keys.iter().copied()).await?;
        let holders = heads_by_id(&mut tx, ids.iter().map(|id| &**id).collect()).await?;
        chosen.extend(holders.into_values().map(|run| (run.key, run)));
        let own = chosen.values().filter(|run| run.parent.is_none_or(|parent| !chosen.contains_key(&parent.key)));
        let ids = BTreeSet::from_iter(own.map(|run| &*run.id).chain(ids.iter().map(|id| &**id)));
        let former = former_runs(&mut tx, ids).await?;
        let next = heads(&mut tx, Vec::from_iter(chosen.values().filter_map(|run| run.debouncing.next))).await?;
        chosen.extend(former.into_iter().map(|run| (run.key, run)).chain(next));

        let mut generation = Vec::from_iter(chosen.keys().filter(|key| chosen[key].has_children).copied());
        while !generation.is_empty() {
            for parents in
                Batch::new(&[("parent_key", Key)], generation.split_off(0).iter().map(|&it| row![it])).split()
            {
                let select = tx.dialect.select(&head::select("t"), parents, &RUNS_BY_PARENT);
                for child in tx.map(select.text(format!("LIMIT {}", MAX_RUNS + 1)), head::read).await? {
                    generation.extend((child.has_children && !chosen.contains_key(&child.key)).then_some(child.key));
                    chosen.insert(child.key, child);
                }
                if chosen.len() > MAX_RUNS {
                    let remedy = "narrow the filter, such as by time";
                    return tx
                        .done(())
                        .await
                        .and(Err(Error::TooLarge(format!("over {MAX_RUNS} runs would go: {remedy}"))));
                }
            }
        }
        let roots =
            Vec::from_iter(chosen.values().filter(|it| it.parent.is_some_and(|it| !chosen.contains_key(&it.key))));
        let refusal = parent_that_stays(&mut tx, &roots).await?;
        tx.done(refusal).await?.map_or(Ok(()), Err)?;

        let depth = |run: &Head| std::iter::successors(Some(run), |run| chosen.get(&run.parent?.key)).count();
        let mut runs = Vec::from_iter(chosen.values().cloned());
        runs.sort_by_cached_key(|run| (depth(run), run.is_replaced()));
        Ok(runs)
    }

    /// Deletes runs in one transaction. Returns false, and deletes none, if any is locked, live or has changed.
    pub async fn delete_ended(&self, runs: &[Head], by: Option<&Actor>) -> Result<bool> {
        let (mut tx, keys) = (self.write().await?, BTreeSet::from_iter(runs.iter().map(|run| run.key)));
        let mut changes = changes::lock(&mut tx, &keys).await?;
        let is_same = |run: &Head| changes.heads.get(&run.key).is_some_and(|now| now.last == run.last);
        if !runs.iter().all(|run| run.status.has_ended() && is_same(run)) {
            return tx.done(false).await;
        }
        // A run that has ended can still have messages: queries, an alert, and the outcomes of its children.
        changes::look(&mut changes, &mut tx, Places { runs: keys.clone(), ..Places::default() }, &[]).await?;
        keys.iter().for_each(|&run| changes.clear(run, Step::ALERT, Step::LAST));
        changes::write(changes, &mut tx).await?;
        leave_remnants(&mut tx, &Vec::from_iter(runs)).await?;
        let receipts = Batch::new(&[("id", Key)], keys.iter().map(|&run| row![run]));
        let deletes = tx.dialect.deletes(&RECEIPT_BY_ID, receipts);
        tx.execute_all(deletes).await?;
        actions::record(&mut tx, by, NO_RUN, &format!("delete {} run(s)", runs.len())).await?;
        tx.done(true).await
    }

    /// Deletes the rows of this database's inbox that are for these ids, and wait or have been rejected.
    pub async fn delete_from_inbox(&self, ids: &[&str]) -> Result<()> {
        for ids in ids.chunks(IDS_AT_ONCE) {
            let mut tx = self.write().await?;
            let from = tx.dialect.through(&INBOX_BY_STATE, "t");
            let select = Sql::new(format!("SELECT t.id, t.token FROM {from} WHERE t.state IN (1, 2) AND t.run_id IN"));
            let rows = tx.map(select.then(list(ids)), |row| Ok(row![row.get::<i64>()?, row.get::<i64>()?])).await?;
            let deletes = tx.dialect.deletes(&INBOX_BY_STAMP, Batch::new(&[("id", Int), ("token", Int)], rows));
            tx.execute_all(deletes).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    /// Deletes the blobs that were stored for these ids before their runs began.
    pub async fn delete_early_blobs(&self, ids: &[&str]) -> Result<()> {
        for ids in ids.chunks(IDS_AT_ONCE) {
            let mut tx = self.read().await?;
            let from = tx.dialect.through(&BLOBS_BY_RUN, "t");
            let select = Sql::new(format!("SELECT t.id FROM {from} WHERE t.run_key = ? AND t.run_id IN")).bind(NO_RUN);
            let blobs = tx.map(select.then(list(ids)), |row| row.get::<RunKey>()).await?;
            for RunKey(blob) in tx.done(blobs).await? {
                while !self.delete_some_of_blob(blob).await? {}
            }
        }
        Ok(())
    }

    /// Returns the address of another database whose inbox workers drain, if there is one.
    pub async fn application_database(&self) -> Result<Option<String>> {
        Ok(self.backlogs().await?.into_iter().skip(1).map(|backlog| backlog.database).next())
    }
}

fn list(ids: &[&str]) -> Sql {
    Sql::new("(").then(Sql::join(ids.iter().map(|&id| Sql::new("?").bind(id)), ",").unwrap_or_default()).text(")")
}

async fn former_runs(tx: &mut Tx<'_>, ids: BTreeSet<&str>) -> Result<Vec<Head>> {
    let mut keys = Vec::<RunKey>::new();
    for labels in Batch::new(&[("value", Name), ("name", Name)], ids.into_iter().map(|id| row![id, FORMER_ID])).split()
    {
        let select = tx.dialect.select("t.run_key", labels, &LABELS_BY_VALUE);
        keys.extend(tx.map(select, |row| row.get::<RunKey>()).await?);
    }
    // Anybody can set that label.
    Ok(heads(tx, keys).await?.into_values().filter(Head::is_replaced).collect())
}

async fn parent_that_stays(tx: &mut Tx<'_>, children: &[&Head]) -> Result<Option<Error>> {
    let parents = heads(tx, BTreeSet::from_iter(children.iter().filter_map(|child| Some(child.parent?.key)))).await?;
    let trims = trims(tx, Vec::from_iter(parents.keys().copied())).await?;
    let refusal = |child: &&Head| {
        let place = child.parent.filter(|it| trims.get(&it.key).is_none_or(|trim| it.step >= trim.first_step))?;
        let (id, parent) = (&child.id, &parents.get(&place.key)?.id);
        Some(Error::Conflict(format!(
            "nothing was deleted: run {id:?} is a child of {parent:?}, which has its input and result too: delete that \
             run, or leave this one out"
        )))
    };
    Ok(children.iter().find_map(refusal))
}
