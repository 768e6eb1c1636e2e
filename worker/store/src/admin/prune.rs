//! Deletes runs that ended long ago, a few at a time.
//!
//! A run is deleted only with or after its parent, since a retry of the parent could otherwise miss it. The run's row
//! goes first, and leaves a *remnant*: a row that stands for its events until the last is deleted. So no run is ever
//! seen with half a journal.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use durable_core::{
    ambient,
    journal::{RunKey, Seq, Status, TRIMMED, Timestamp, UniqueTag, millis},
    rules::Head,
};

use super::{search::Filter, trim::trims};
use crate::{
    Result,
    db::{
        Batch, Columns, EVENT_BY_ONCE, EVENT_BY_SEQ, IfLocked,
        Kind::{Int, Key, Name},
        REMNANT_BY_KEY, REMNANTS, RUN_BY_ID, RUN_BY_KEY, Sql, Store, Tx, row,
    },
    runs::{Counters, NO_RUN, changes, heads},
};

const PAGE: u32 = 200;
/// About how many bytes of events one transaction deletes. Each event counts as at least `EVENT_BYTES`.
const BUDGET_BYTES: i64 = 8 * 1024 * 1024;
const EVENT_BYTES: i64 = 4096;
const REMNANT: Columns = &[("run_key", Key), ("last_seq", Int), ("event_bytes", Int)];

/// The shortest time that a blob is kept while it waits for its run to begin.
const BLOB_MAX_WAIT: Duration = Duration::from_secs(86_400);

/// What is to be deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Retention {
    /// How long ago a run must have ended in order to be deleted.
    pub older_than: Option<Duration>,
    /// Whether to delete the events from before a live run last began afresh.
    pub trims: bool,
}

/// The progress of one round of pruning.
#[derive(Clone)]
pub struct Pruning {
    cutoff: Timestamp,
    dry_run: bool,
    /// While blobs are being matched to their runs: the last blob looked at, and the cutoff for blobs with no run.
    placing: Option<(RunKey, Timestamp)>,
    /// A filter for each status whose runs are yet to be looked at.
    left: Vec<Filter>,
    /// The filter for the runs to trim, and the runs that it has found and that are not yet trimmed.
    untrimmed: Option<(Filter, Vec<RunKey>)>,
    /// How many runs have been deleted, or would have been in a dry run.
    pub runs: u64,
    /// How many runs have been trimmed, or would have been in a dry run.
    pub trimmed: u64,
}

impl Store {
    pub async fn begin_pruning(&self, Retention { older_than, trims }: Retention, dry_run: bool) -> Result<Pruning> {
        let (now, age) = (self.now().await?, older_than.unwrap_or_default());
        // A run's key holds the time by its starter's clock. If that was ahead of both these clocks, the run is only
        // pruned later.
        let latest = now.0.max(millis(ambient::time_of_day()));
        let before = Some(RunKey::first_at(Timestamp(latest - millis(age) + 1)));
        let ended = Status::ALL.into_iter().filter(|status| status.has_ended() && older_than.is_some());
        Ok(Pruning {
            cutoff: Timestamp(now.0 - millis(age)),
            dry_run,
            placing: (older_than.is_some() && !dry_run)
                .then(|| (NO_RUN, Timestamp(now.0 - millis(age.max(BLOB_MAX_WAIT))))),
            left: ended.map(|status| Filter { before, ..Filter::of(&[status]) }).collect(),
            untrimmed: trims.then(|| (Filter { untrimmed: true, ..Filter::default() }, Vec::new())),
            runs: 0,
            trimmed: 0,
        })
    }

    /// Does one small piece of the pruning, and returns false once none is left. `application` is the application's
    /// database, which may hold records of `once`.
    pub async fn prune_some(&self, pruning: &mut Pruning, application: Option<&Self>) -> Result<bool> {
        if let Some((after, cutoff)) = pruning.placing {
            pruning.placing = self.place_blobs(after, cutoff).await?.map(|after| (after, cutoff));
            return Ok(true);
        }
        if !pruning.dry_run && self.delete_remnants(application).await? {
            return Ok(true);
        }
        let Some(filter) = pruning.left.last_mut() else { return self.trim_next(pruning).await };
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

    async fn trim_next(&self, pruning: &mut Pruning) -> Result<bool> {
        let Some((filter, found)) = &mut pruning.untrimmed else { return Ok(false) };
        if let Some(&run) = found.last() {
            if pruning.dry_run || !self.trim_some(run).await? {
                found.pop();
            }
            return Ok(true);
        }
        let Some(runs) = self.next_page(filter, PAGE).await? else { return Ok(false) };
        found.extend(runs.iter().filter(|run| run.head.format >= TRIMMED).map(|run| run.head.key));
        pruning.trimmed += found.len() as u64;
        Ok(true)
    }

    /// Deletes lineages, each a run with its ancestors. A lineage stays whole if any run in it is locked or was
    /// retried.
    async fn delete_runs(&self, lineages: &[Vec<RunKey>], cutoff: Timestamp) -> Result<u64> {
        let mut tx = self.write().await?;
        let mut locked = changes::lock(&mut tx, &lineages.iter().flatten().copied().collect()).await?.heads;
        // On MySQL whoever finds a run by its id locks that index entry first, and the delete would wait for it.
        let mut by_id = BTreeSet::<RunKey>::new();
        for ids in Batch::new(&[("id", Name)], locked.values().map(|run| row![&*run.id])).split() {
            let select = tx.dialect.select("t.run_key", ids, &RUN_BY_ID).text(tx.dialect.lock(IfLocked::Skip));
            by_id.extend(tx.map(select, |row| row.get::<RunKey>()).await?);
        }
        locked.retain(|key, _| by_id.contains(key));
        let can_go = |key: &RunKey| locked.get(key).is_some_and(|run| is_old(run, cutoff));
        let going: BTreeSet<_> = lineages.iter().filter(|keys| keys.iter().all(can_go)).flatten().collect();
        let going = Vec::from_iter(going.into_iter().map(|key| &locked[key]));
        leave_remnants(&mut tx, &going).await?;
        tx.done(going.len() as u64).await
    }

    /// Deletes some of what pruned runs have left behind. Returns false if it found nothing that it could delete.
    pub async fn delete_remnants(&self, application: Option<&Self>) -> Result<bool> {
        let mut tx = self.read().await?;
        let from = tx.dialect.through(&REMNANT_BY_KEY, "t");
        let runs = tx
            .map(Sql::new(format!("SELECT run_key FROM {from} ORDER BY run_key LIMIT {PAGE}")), |row| row.get())
            .await?;
        let runs: Vec<RunKey> = tx.done(runs).await?;
        if runs.is_empty() || self.delete_related_rows(&runs, application).await? {
            return Ok(!runs.is_empty());
        }
        let mut tx = self.write().await?;
        let runs = Batch::new(&REMNANT[..1], runs.into_iter().map(|run| row![run]));
        let some = tx
            .dialect
            .select("t.run_key, t.last_seq, t.event_bytes", runs, &REMNANT_BY_KEY)
            .text(tx.dialect.lock(IfLocked::Skip));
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

/// Deletes the rows of locked runs, and leaves a remnant for each.
pub(super) async fn leave_remnants(tx: &mut Tx<'_>, runs: &[&Head]) -> Result<()> {
    let mut counters = Counters::default();
    runs.iter().for_each(|run| counters.count(run.status, -1));
    let remnants = runs.iter().map(|run| row![run.key, run.last, (run.bytes / run.events().max(1)).max(EVENT_BYTES)]);
    let writes = [
        tx.dialect.deletes(&RUN_BY_KEY, Batch::new(&REMNANT[..1], runs.iter().map(|run| row![run.key]))),
        tx.dialect.inserts_of_new(&REMNANTS, Batch::new(REMNANT, remnants)),
        counters.writes(tx),
    ];
    tx.execute_all(writes.into_iter().flatten().collect()).await
}

fn is_old(run: &Head, cutoff: Timestamp) -> bool {
    run.status.has_ended() && run.updated <= cutoff && run.check_format().is_ok()
}

/// Returns, for each run that can be deleted, its key and the keys of the ancestors that must go with it.
async fn lineages(tx: &mut Tx<'_>, runs: Vec<Head>, cutoff: Timestamp) -> Result<Vec<Vec<RunKey>>> {
    let (mut climbing, mut whole) =
        (Vec::from_iter(runs.into_iter().map(|run| (vec![run.key], run.parent))), Vec::new());
    while !climbing.is_empty() {
        let places = || climbing.iter().filter_map(|(_, parent)| *parent);
        let parents = heads(tx, places().map(|parent| parent.key).collect::<BTreeSet<_>>()).await?;
        // A parent that has continued as new never looks at its earlier children again, and may never end.
        let continued = places().filter(|it| parents.get(&it.key).is_some_and(|parent| parent.began > Seq::FIRST));
        let tags: Vec<_> = continued.map(|parent| row![parent.key, UniqueTag::outcome(parent.step).0]).collect();
        let mut outcomes = BTreeMap::<(RunKey, String), Seq>::new();
        for tags in Batch::new(&[("run_key", Key), ("once", Name)], tags).split() {
            let select = tx.dialect.select("t.run_key, t.once, t.seq", tags, &EVENT_BY_ONCE);
            outcomes.extend(tx.map(select, |row| Ok(((row.get()?, row.get()?), row.get()?))).await?);
        }
        let trims =
            trims(tx, Vec::from_iter(parents.values().filter(|it| it.began > Seq::FIRST).map(|it| it.key))).await?;
        for (mut keys, place) in std::mem::take(&mut climbing) {
            let place = place.filter(|place| trims.get(&place.key).is_none_or(|trim| place.step >= trim.first_step));
            let parent = place.and_then(|place| {
                let outcome = outcomes.get(&(place.key, UniqueTag::outcome(place.step).0));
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
