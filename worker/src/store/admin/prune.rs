//! Deleting runs that ended long ago, a few at a time.
//!
//! A run goes only with or after its parent, which a retry could otherwise find without it. Its row goes first and leaves
//! a *remnant*, which stands for its events until the last is deleted; so no run is ever seen with half a journal.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use super::search::Filter;
use crate::{
    ambient,
    journal::{Once, RunKey, Seq, Status, Timestamp, millis},
    rules::{Changes, Head},
    store::{
        Result,
        db::{
            Batch, Columns, EVENT_BY_ONCE, EVENT_BY_SEQ, IfLocked,
            Kind::{Int, Key, Name},
            REMNANT_BY_KEY, REMNANTS, RUN_BY_ID, RUN_BY_KEY, Sql, Store, Tx, row,
        },
        runs::{Tally, heads},
    },
};

const PAGE: u32 = 200;
/// About how much one transaction deletes, and the least that an event counts for.
const BUDGET_BYTES: i64 = 8 * 1024 * 1024;
const EVENT_BYTES: i64 = 4096;
const REMNANT: Columns = &[("run_key", Key), ("last_seq", Int), ("event_bytes", Int)];

/// One pass over the runs that have ended.
#[derive(Clone)]
pub(crate) struct Pruning {
    cutoff: Timestamp,
    dry_run: bool,
    /// The runs of each status that are yet to be looked at.
    left: Vec<Filter>,
    /// How many have been deleted, or would have been.
    pub runs: u64,
}

impl Store {
    pub async fn begin_pruning(&self, older_than: Duration, dry_run: bool) -> Result<Pruning> {
        let mut tx = self.read().await?;
        let now = tx.clock().await?;
        // A key has the clock of whoever started the run. One that was ahead of both of these only delays its end.
        let latest = now.0.max(millis(ambient::time_of_day()));
        let before = Some(RunKey::first_at(Timestamp(latest - millis(older_than) + 1)));
        let ended = Status::ALL.into_iter().filter(|status| status.has_ended());
        let left = ended.map(|status| Filter { before, ..Filter::of(&[status]) }).collect();
        tx.done(Pruning { cutoff: Timestamp(now.0 - millis(older_than)), dry_run, left, runs: 0 }).await
    }

    /// Does one small piece, and returns false once there is none left.
    pub async fn prune_some(&self, pruning: &mut Pruning) -> Result<bool> {
        if !pruning.dry_run && self.delete_remnants().await? {
            return Ok(true);
        }
        let Some(filter) = pruning.left.last_mut() else { return Ok(false) };
        let Some(runs) = self.next_page(filter, PAGE).await? else { return Ok(pruning.left.pop().is_some()) };
        let runs = runs.into_iter().map(|run| run.head).filter(|run| is_old(run, pruning.cutoff)).collect();

        let mut tx = self.read().await?;
        let lineages = lineages(&mut tx, runs, pruning.cutoff).await?;
        tx.commit().await?;
        pruning.runs += match pruning.dry_run || lineages.is_empty() {
            true => lineages.len() as u64,
            false => self.delete_runs(&lineages, pruning.cutoff).await?,
        };
        Ok(true)
    }

    /// A lineage is left whole if any of it is locked, or has been retried meanwhile.
    async fn delete_runs(&self, lineages: &[Vec<RunKey>], cutoff: Timestamp) -> Result<u64> {
        let (mut tx, mut tally) = (self.write().await?, Tally::default());
        let mut locked = Changes::lock(&mut tx, &lineages.iter().flatten().copied().collect()).await?.heads;
        // On MySQL whoever reaches a run by its id locks that entry first, and the delete would wait for it.
        let mut by_id = BTreeSet::<RunKey>::new();
        for ids in Batch::new(&[("id", Name)], locked.values().map(|run| row![&*run.id])).split() {
            let select = tx.dialect.select("t.run_key", ids, &RUN_BY_ID).text(tx.dialect.lock(IfLocked::Skip));
            by_id.extend(tx.map(select, |row| row.get::<RunKey>()).await?);
        }
        locked.retain(|key, _| by_id.contains(key));
        let can_go = |key: &RunKey| locked.get(key).is_some_and(|run| is_old(run, cutoff));
        let going: BTreeSet<_> = lineages.iter().filter(|keys| keys.iter().all(can_go)).flatten().collect();
        let going = || going.iter().map(|&key| &locked[key]);
        going().for_each(|run| tally.count(run.status, -1));
        let remnants = going().map(|run| row![run.key, run.last, (run.bytes / run.events().max(1)).max(EVENT_BYTES)]);
        let writes = [
            tx.dialect.deletes(&RUN_BY_KEY, Batch::new(&REMNANT[..1], going().map(|run| row![run.key]))),
            tx.dialect.inserts_of_new(&REMNANTS, Batch::new(REMNANT, remnants)),
            tally.writes(&mut tx),
        ];
        tx.execute_all(writes.into_iter().flatten().collect()).await?;
        tx.done(going().count() as u64).await
    }

    /// Returns false if there was none to be had.
    async fn delete_remnants(&self) -> Result<bool> {
        let select = |tx: &Tx<'_>, count| {
            let from = tx.dialect.through(&REMNANT_BY_KEY, "t");
            Sql::new(format!("SELECT run_key, last_seq, event_bytes FROM {from} ORDER BY run_key LIMIT {count}"))
        };
        let mut tx = self.read().await?;
        let any = select(&tx, 1);
        let none = tx.fetch(any).await?.is_empty();
        if tx.done(none).await? {
            return Ok(false);
        }
        let mut tx = self.write().await?;
        let some = select(&tx, PAGE).text(tx.dialect.lock(IfLocked::Skip));
        let remnants: Vec<(RunKey, i64, i64)> = tx.map(some, |row| Ok((row.get()?, row.get()?, row.get()?))).await?;
        let (mut budget, mut events, mut finished, mut shortened) = (BUDGET_BYTES, Vec::new(), Vec::new(), Vec::new());
        for &(run, last, bytes) in &remnants {
            let kept = (last - (budget + bytes - 1) / bytes).max(0);
            events.extend((kept + 1..=last).map(|seq| row![run, seq]));
            if kept == 0 {
                finished.push(row![run])
            } else {
                shortened.push(row![run, kept])
            }
            budget -= (last - kept) * bytes;
            if budget <= 0 {
                break;
            }
        }
        let writes = [
            tx.dialect.deletes(&EVENT_BY_SEQ, Batch::new(&[("run_key", Key), ("seq", Int)], events)),
            tx.dialect.deletes(&REMNANT_BY_KEY, Batch::new(&REMNANT[..1], finished)),
            tx.dialect.updates(&REMNANT_BY_KEY, Batch::new(&REMNANT[..2], shortened)),
        ];
        tx.execute_all(writes.into_iter().flatten().collect()).await?;
        tx.done(!remnants.is_empty()).await
    }
}

fn is_old(run: &Head, cutoff: Timestamp) -> bool {
    run.status.has_ended() && run.updated <= cutoff && run.check_format().is_ok()
}

/// For each of the runs that can go, its key and those of the ancestors that must go with it.
async fn lineages(tx: &mut Tx<'_>, runs: Vec<Head>, cutoff: Timestamp) -> Result<Vec<Vec<RunKey>>> {
    let (mut climbing, mut whole) =
        (Vec::from_iter(runs.into_iter().map(|run| (vec![run.key], run.parent))), Vec::new());
    while !climbing.is_empty() {
        let places = || climbing.iter().filter_map(|(_, parent)| *parent);
        let parents = heads(tx, places().map(|parent| parent.key).collect::<BTreeSet<_>>()).await?;
        // A parent that has continued as new never looks at its earlier children again, and may never end.
        let continued = places().filter(|it| parents.get(&it.key).is_some_and(|parent| parent.began > Seq::FIRST));
        let tags: Vec<_> = continued.map(|parent| row![parent.key, Once::outcome(parent.step).0]).collect();
        let mut outcomes = BTreeMap::<(RunKey, String), Seq>::new();
        for tags in Batch::new(&[("run_key", Key), ("once", Name)], tags).split() {
            let select = tx.dialect.select("t.run_key, t.once, t.seq", tags, &EVENT_BY_ONCE);
            outcomes.extend(tx.map(select, |row| Ok(((row.get()?, row.get()?), row.get()?))).await?);
        }
        for (mut keys, place) in std::mem::take(&mut climbing) {
            let parent = place.and_then(|place| {
                let outcome = outcomes.get(&(place.key, Once::outcome(place.step).0));
                parents.get(&place.key).filter(|parent| outcome.is_none_or(|seq| *seq > parent.began))
            });
            match parent {
                None => whole.push(keys),
                Some(parent) if is_old(parent, cutoff) && !keys.contains(&parent.key) => {
                    keys.push(parent.key);
                    climbing.push((keys, parent.parent));
                }
                Some(_) => {}
            }
        }
    }
    Ok(whole)
}
