//! Storing progress, streams and labels. Only the holder of a run's lock adds to its stream, so items are numbered in
//! the order of their commits, and a reader who has seen one has missed none before it.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::{
    journal::{ProgressUpdate, RunKey, Step},
    rules::ProgressOrigin,
};

use super::labels;
use crate::{
    Result,
    db::{
        Batch, Columns, FEED_BY_RUN, FEEDS,
        Kind::{Int, Key, Text},
        PIECE_BY_SEQ, PIECES_BY_STEP, STREAMS, Sql, Tx, Value, row,
    },
};

/// About how much of a stream is kept. Older items are dropped.
const KEPT_BYTES: i64 = 16 << 20;
/// A row of a stream takes no more items once it has this many bytes. Its size counts as its items' plus `OVERHEAD`.
pub(super) const PIECE_BYTES: usize = 32 * 1024;
const OVERHEAD: i64 = 128;
const DROPPED_AT_ONCE: usize = 512;

const FEED: Columns = &[("run_key", Key), ("last_seq", Int), ("bytes", Int), ("revision", Int), ("progress", Text)];
const PIECE: Columns = &[
    ("run_key", Key),
    ("seq", Int),
    ("first_byte", Int),
    ("step", Int),
    ("number", Int),
    ("writer", Int),
    ("restarts_as", Int),
    ("body", Text),
];

/// The author of a workflow's own stream items. A pass is committed only once, so its items need no unique writer.
const WORKFLOW: ProgressOrigin = ProgressOrigin { step: Step::RUN, attempt: 0, writer: 0, number: 0 };

#[derive(Default)]
struct Feed {
    is_stored: bool,
    last: i64,
    bytes: i64,
    /// How often the run's progress has been set.
    revision: i64,
    new_progress: Option<String>,
}

/// For each run, step and number of a progress update, the writers (attempts) whose items are stored under it.
type Writers = BTreeMap<(RunKey, Step, i64), BTreeSet<i64>>;

pub(super) async fn write(tx: &mut Tx<'_>, all: Vec<(RunKey, Option<ProgressOrigin>, ProgressUpdate)>) -> Result<()> {
    let labels =
        all.iter().flat_map(|(run, _, it)| it.labels.iter().map(|(name, value)| ((*run, name.clone()), value.clone())));
    labels::replace(tx, labels.collect()).await?;
    let all = Vec::from_iter(all.into_iter().filter(|(.., progress_update)| progress_update.bytes() > 0));
    if all.is_empty() {
        return Ok(());
    }
    let ((mut feeds, mut writers), mut pieces) = (look(tx, &all).await?, Vec::new());
    for (run, author, progress_update) in all {
        let (feed, mut restarts) = (feeds.entry(run).or_default(), false);
        if let Some(ProgressOrigin { step, number, writer, .. }) =
            author.filter(|_| !progress_update.items().is_empty())
        {
            let writers = writers.entry((run, step, number)).or_default();
            if !writers.insert(writer) {
                continue;
            }
            restarts = number == 0 && writers.len() > 1;
        }
        pieces.extend(feed.append(run, author.unwrap_or(WORKFLOW), restarts, progress_update.items()));
        feed.revision += i64::from(progress_update.progress.is_some());
        feed.new_progress = progress_update.progress.or(feed.new_progress.take());
    }

    let mut writes = tx.dialect.inserts(&STREAMS, Batch::new(PIECE, pieces));
    let (mut new, mut with_progress, mut without) = (Vec::new(), Vec::new(), Vec::new());
    for (run, feed) in feeds {
        if feed.bytes > KEPT_BYTES {
            writes.extend(drop_before(tx, run, feed.bytes - KEPT_BYTES).await?);
        }
        let row = row![run, feed.last, feed.bytes, feed.revision];
        match (feed.is_stored, feed.new_progress) {
            (false, progress) => new.push([row, row![progress.unwrap_or_default()]].concat()),
            (true, Some(progress)) => with_progress.push([row, row![progress]].concat()),
            (true, None) => without.push(row),
        }
    }
    writes.extend(tx.dialect.inserts(&FEEDS, Batch::new(FEED, new)));
    writes.extend(tx.dialect.updates(&FEED_BY_RUN, Batch::new(FEED, with_progress)));
    writes.extend(tx.dialect.updates(&FEED_BY_RUN, Batch::new(&FEED[..4], without)));
    tx.execute_all(writes).await
}

/// Tells the readers of a run's stream to discard what these steps have added to it.
pub(super) async fn discard_items(tx: &mut Tx<'_>, run: RunKey, steps: impl Iterator<Item = Step>) -> Result<()> {
    let author = |step| (run, Some(ProgressOrigin { step, ..WORKFLOW }), ProgressUpdate::default());
    let (mut feeds, writers) = look(tx, &Vec::from_iter(steps.map(author))).await?;
    let Some(mut feed) = feeds.remove(&run) else { return Ok(()) };
    let restart = |(_, step, _): (RunKey, Step, i64)| {
        let first_byte = feed.bytes;
        (feed.last, feed.bytes) = (feed.last + 1, feed.bytes + OVERHEAD);
        row![run, feed.last, first_byte, step, 0i64, 0i64, 1i64, ""]
    };
    let mut writes = tx.dialect.inserts(&STREAMS, Batch::new(PIECE, writers.into_keys().map(restart)));
    writes.extend(tx.dialect.updates(&FEED_BY_RUN, Batch::new(&FEED[..3], [row![run, feed.last, feed.bytes]])));
    tx.execute_all(writes).await
}

async fn look(
    tx: &mut Tx<'_>,
    all: &[(RunKey, Option<ProgressOrigin>, ProgressUpdate)],
) -> Result<(BTreeMap<RunKey, Feed>, Writers)> {
    let runs = BTreeSet::from_iter(all.iter().map(|(run, ..)| *run)).into_iter().map(|run| row![run]);
    let select =
        tx.dialect.select("t.run_key, t.last_seq, t.bytes, t.revision", Batch::new(&FEED[..1], runs), &FEED_BY_RUN);
    let (reading, mut feeds, mut writers) = (tx.queue(select), BTreeMap::new(), Writers::new());
    let authors = all.iter().filter_map(|(run, author, _)| author.map(|it| row![it.step, *run, it.number]));
    for authors in Batch::new(&[("step", Int), ("run_key", Key), ("number", Int)], authors).split() {
        let select = tx.dialect.select("t.run_key, t.step, t.number, t.writer", authors, &PIECES_BY_STEP);
        for mut row in tx.fetch(select).await? {
            writers.entry((row.get()?, row.get()?, row.get()?)).or_default().insert(row.get()?);
        }
    }
    for mut row in tx.rows(reading).await? {
        let (run, last, bytes, revision) = (row.get()?, row.get()?, row.get()?, row.get()?);
        feeds.insert(run, Feed { is_stored: true, last, bytes, revision, new_progress: None });
    }
    Ok((feeds, writers))
}

impl Feed {
    /// Returns the rows that add `items` to the stream. The mark that an attempt `restarts` takes a number of its own,
    /// before that of the first item.
    fn append(&mut self, run: RunKey, by: ProgressOrigin, mut restarts: bool, mut items: &[String]) -> Vec<Vec<Value>> {
        let mut pieces = Vec::new();
        while !items.is_empty() {
            let (mut count, mut bytes) = (0, 0);
            while count < items.len() && bytes < PIECE_BYTES {
                (count, bytes) = (count + 1, bytes + items[count].len() + 1);
            }
            let body = items.split_off(..count).unwrap_or_default().join("\n");
            let restarts_as = if std::mem::take(&mut restarts) { by.attempt } else { 0 };
            let first_byte = self.bytes;
            self.last += count as i64 + i64::from(restarts_as > 0);
            self.bytes += body.len() as i64 + OVERHEAD;
            pieces.push(row![run, self.last, first_byte, by.step, by.number, by.writer, restarts_as, body]);
        }
        pieces
    }
}

async fn drop_before(tx: &mut Tx<'_>, run: RunKey, byte: i64) -> Result<Vec<Sql>> {
    let from = tx.dialect.through(&PIECE_BY_SEQ, "t");
    let oldest =
        Sql::new(format!("SELECT seq, first_byte FROM {from} WHERE run_key = ? ORDER BY seq LIMIT {DROPPED_AT_ONCE}"));
    let oldest: Vec<(i64, i64)> = tx.map(oldest.bind(run), |row| Ok((row.get()?, row.get()?))).await?;
    let old = oldest.into_iter().filter(|(_, first)| *first < byte).map(|(seq, _)| row![run, seq]);
    Ok(tx.dialect.deletes(&PIECE_BY_SEQ, Batch::new(&PIECE[..2], old)))
}
