//! Takes a run back to one of its steps. The journal only gains events: see [`durable_core::journal::Rewinds`].

use std::collections::BTreeSet;

use durable_core::{
    error::Error,
    journal::{Entry, Event, Json, RunKey, Seq, Step},
    rules::{Changes, Head, RetryPlan, Rewind},
};

use super::{
    actions, changes,
    control::Target,
    head,
    journal::{Wanted, journals},
    progress,
    receipts::Receipt,
    retry::{check_parent, next_step, open_steps, reopen, revive, succeed},
    reuse::free_id,
};
use crate::{
    Result,
    db::{Batch, Kind::Key, RUNS_BY_PARENT, Sql, Store, Tx, row},
};

impl Store {
    /// Says what [`rewind`](Self::rewind) would do, or why it would refuse.
    pub async fn plan_rewind(&self, run: &Head, step: Step, by_hand: bool) -> Result<RetryPlan> {
        let mut tx = self.read().await?;
        let planned = plan(&mut tx, run, step, by_hand).await?;
        tx.done(planned).await?.map(|(rewind, ..)| rewind.plan)
    }

    /// Takes a run back to a step, which is given `result` if there is one. Returns what was done, or `None` if an
    /// earlier call with this receipt did it.
    pub async fn rewind(
        &self,
        run: Target<'_>,
        step: Step,
        result: Option<Json>,
        receipt: Receipt,
    ) -> Result<Option<RetryPlan>> {
        let ((mut tx, head), by) = (self.lock_run(run).await?, run.by);
        if receipt.exists(&mut tx).await? {
            return tx.done(None).await;
        }
        let (rewind, entries, bytes) = match plan(&mut tx, &head, step, result.is_some()).await? {
            Ok(planned) => planned,
            Err(refusal) => return tx.done(()).await.and(Err(refusal)),
        };
        let Rewind { plan, to, began, replaced, restarted, cancels } = rewind;
        let (run, mut changes) = (head.key, Changes::new(tx.now, [head.clone()]));
        revive(&mut tx, &mut changes, &head, false).await?;
        let revived = changes.head(run);
        if began != revived.began {
            (revived.began, revived.bytes) = (began, bytes as i64);
        }

        let (mut open, first_step) = (open_steps(&entries), next_step(&entries));
        for step in replaced.iter().chain(&restarted).filter_map(|entry| entry.event.opens()) {
            if open.remove(&step).is_some() {
                changes.append(run, Event::step_cancelled(step));
            }
        }
        let by_hand = result.is_some();
        changes.append(run, Event::ExecutionRewound { to, first_step, result: result.unwrap_or_default(), by_hand });
        let mut again = reopen(&mut tx, &mut changes, &head, open).await?;
        again.extend(&restarted);
        succeed(&mut changes, run, again, first_step);
        changes.drop_resume(run);
        changes.resume(run);

        // A run can be asked to cancel only once, unless that request no longer counts.
        let untag =
            |seq| Sql::new("UPDATE durable_events SET once = NULL WHERE run_key = ? AND seq = ?").bind(run).bind(seq);
        tx.execute_all(cancels.into_iter().map(untag).collect()).await?;
        free_ids_of_children(&mut tx, run, &replaced).await?;
        let replaced = BTreeSet::from_iter(replaced.iter().filter_map(|entry| entry.event.opens()));
        progress::go_back(&mut tx, run, (began, if by_hand { to.next() } else { to }), &replaced).await?;
        changes::write(changes, &mut tx).await?;
        let action = format!("retry from step {step}{}", if by_hand { ", with a result" } else { "" });
        actions::record(&mut tx, by, run, &action).await?;
        receipt.write(&mut tx).await?;
        tx.commit_and_notify().await.map(|()| Some(plan))
    }
}

/// Returns the plan, and the journal that it was made from with its size. The inner error is a refusal.
async fn plan(tx: &mut Tx<'_>, run: &Head, step: Step, by_hand: bool) -> Result<Result<(Rewind, Vec<Entry>, usize)>> {
    if run.is_replaced() {
        let why = "another run has reused its id, so see whether that has done its work";
        return Ok(Err(Error::Conflict(format!("run {:?} cannot go back: {why}", run.id))));
    }
    run.check_format()?;
    check_parent(tx, run).await?;
    let mut wanted = Wanted { inputs: true, ..Wanted::whole(run) };
    let mut journal = journals(tx, &[wanted]).await?.remove(0).map_err(Error::Failed)?;
    if matches!(journal.entries[0].event, Event::ExecutionContinued { first_step, .. } if step < first_step) {
        if is_trimmed(tx, run.key).await? {
            let why = "its journal has been trimmed, so choose a step since it last began afresh";
            return Ok(Err(Error::Conflict(format!("run {:?} cannot go back to step {step}: {why}", run.id))));
        }
        (wanted.first, wanted.bytes) = (Seq::FIRST, usize::MAX);
        journal = journals(tx, &[wanted]).await?.remove(0).map_err(Error::Failed)?;
    }
    Ok(Rewind::plan(run, &journal.entries, step, by_hand).map(|rewind| (rewind, journal.entries, journal.bytes)))
}

async fn is_trimmed(tx: &mut Tx<'_>, run: RunKey) -> Result<bool> {
    Ok(!tx.fetch(Sql::new("SELECT done_seq FROM durable_trims WHERE run_key = ?").bind(run)).await?.is_empty())
}

/// Takes their ids from the replaced children and their descendants, since the workflows will choose those ids again.
async fn free_ids_of_children(tx: &mut Tx<'_>, run: RunKey, replaced: &[Entry]) -> Result<()> {
    let is_child = |entry: &&Entry| matches!(entry.event, Event::ChildScheduled(_));
    let steps = BTreeSet::from_iter(replaced.iter().filter(is_child).filter_map(|entry| entry.event.opens()));
    let (mut parents, mut named) = (Vec::from_iter((!steps.is_empty()).then_some(run)), BTreeSet::new());
    while !parents.is_empty() {
        for batch in
            Batch::new(&[("parent_key", Key)], std::mem::take(&mut parents).into_iter().map(|key| row![key])).split()
        {
            let select = tx.dialect.select(&head::select("t"), batch, &RUNS_BY_PARENT);
            for child in tx.map(select, head::read).await? {
                if child.parent.is_some_and(|parent| parent.key == run && !steps.contains(&parent.step)) {
                    continue;
                }
                if child.has_children {
                    parents.push(child.key);
                }
                if *child.id != child.key.to_string() && !child.is_replaced() {
                    named.insert(child.key);
                }
            }
        }
    }
    if named.is_empty() {
        return Ok(());
    }
    let locked = changes::lock(tx, &named).await?.heads;
    if locked.len() < named.len() {
        return Err(Error::Unavailable("a child of the run is locked: try again".into()));
    }
    for child in locked.values() {
        free_id(tx, child).await?;
    }
    Ok(())
}
