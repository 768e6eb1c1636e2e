//! Storing progress, streams and labels. Only the holder of a run's lock adds to its stream, so items are numbered in
//! the order of their commits, and a reader who has seen one has missed none before it.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::{
    journal::{ProgressUpdate, RunKey, Seq, Step},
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

pub(super) async fn write(tx: &mut Tx<'_>, all: Vec<(RunKey, ProgressOrigin, ProgressUpdate)>) -> Result<()> {
    let labels =
        all.iter().flat_map(|(run, _, it)| it.labels.iter().map(|(name, value)| ((*run, name.clone()), value.clone())));
    labels::replace(tx, labels.collect()).await?;
    let all = Vec::from_iter(all.into_iter().filter(|(.., progress_update)| progress_update.bytes() > 0));
    if all.is_empty() {
        return Ok(());
    }
    // A pass is committed only once, so only an attempt's items can be here already.
    let attempts = Vec::from_iter(all.iter().filter(|(_, by, _)| by.step != Step::RUN).map(|(run, by, _)| (*run, *by)));
    let runs = Vec::from_iter(all.iter().map(|(run, ..)| *run));
    let ((mut feeds, mut writers), mut pieces) = (look(tx, runs, attempts).await?, Vec::new());
    for (run, author, progress_update) in all {
        let (feed, mut items) = (feeds.entry(run).or_default(), progress_update.items());
        for alike in progress_update.before.chunk_by(Step::eq) {
            let items = items.split_off(..alike.len()).unwrap_or_default();
            pieces.extend(feed.append(run, ProgressOrigin { number: alike[0].0, ..author }, false, items));
        }
        if !items.is_empty() {
            let writers = writers.entry((run, author.step, author.number)).or_default();
            if !writers.insert(author.writer) {
                continue;
            }
            pieces.extend(feed.append(run, author, author.number == 0 && writers.len() > 1, items));
        }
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

/// Withdraws what a run streamed after the point that it goes back to: the items of the `replaced` steps, and the
/// workflow's own since it came to the step `from`, having last begun at `began`.
///
/// A reader can only be told to discard all of the workflow's items. So if some of those stay, everything that stays is
/// sent again, which keeps it in order.
pub(super) async fn go_back(
    tx: &mut Tx<'_>,
    run: RunKey,
    (began, from): (Seq, Step),
    replaced: &BTreeSet<Step>,
) -> Result<()> {
    let select = Sql::new(format!(
        "SELECT step, restarts_as, writer, number, body FROM {} WHERE run_key = ? ORDER BY seq",
        tx.dialect.through(&PIECE_BY_SEQ, "t")
    ));
    let mut shown = Vec::<(ProgressOrigin, String)>::new();
    for mut row in tx.fetch(select.bind(run)).await? {
        let by = ProgressOrigin { step: row.get()?, attempt: row.get()?, writer: row.get()?, number: row.get()? };
        if by.attempt > 0 {
            shown.retain(|(earlier, _)| earlier.step != by.step);
        }
        shown.extend(Some((by, row.get::<String>()?)).filter(|(_, body)| !body.is_empty()));
    }
    let goes = |by: &ProgressOrigin| match by.step {
        Step::RUN => (by.writer, by.number) >= (began.0, from.0),
        step => replaced.contains(&step),
    };
    let own = BTreeSet::from_iter(shown.iter().filter(|(by, _)| by.step == Step::RUN).map(|(by, _)| goes(by)));
    let resends = own.len() == 2;
    let Some(mut feed) = look(tx, [run], []).await?.0.remove(&run) else { return Ok(()) };
    let mut discarded = BTreeSet::from_iter(shown.iter().filter(|(by, _)| resends || goes(by)).map(|(by, _)| by.step));
    // A reader may hold a replaced step's items that the stream has since dropped.
    discarded.extend(replaced.iter().filter(|_| feed.bytes > KEPT_BYTES));

    let mut pieces = Vec::new();
    for step in discarded {
        pieces.push(feed.piece(run, ProgressOrigin { step, attempt: 1, writer: 0, number: 0 }, true, 0, String::new()));
    }
    for (by, body) in shown.into_iter().filter(|(by, _)| resends && !goes(by)) {
        pieces.push(feed.piece(run, by, false, body.lines().count(), body));
    }
    let mut writes = tx.dialect.inserts(&STREAMS, Batch::new(PIECE, pieces));
    writes.extend(tx.dialect.updates(&FEED_BY_RUN, Batch::new(&FEED[..3], [row![run, feed.last, feed.bytes]])));
    tx.execute_all(writes).await
}

async fn look(
    tx: &mut Tx<'_>,
    runs: impl IntoIterator<Item = RunKey>,
    attempts: impl IntoIterator<Item = (RunKey, ProgressOrigin)>,
) -> Result<(BTreeMap<RunKey, Feed>, Writers)> {
    let runs = BTreeSet::from_iter(runs).into_iter().map(|run| row![run]);
    let select =
        tx.dialect.select("t.run_key, t.last_seq, t.bytes, t.revision", Batch::new(&FEED[..1], runs), &FEED_BY_RUN);
    let (reading, mut feeds, mut writers) = (tx.queue(select), BTreeMap::new(), Writers::new());
    let authors = attempts.into_iter().map(|(run, by)| row![by.step, run, by.number]);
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
            pieces.push(self.piece(run, by, std::mem::take(&mut restarts), count, body));
        }
        pieces
    }

    fn piece(&mut self, run: RunKey, by: ProgressOrigin, restarts: bool, count: usize, body: String) -> Vec<Value> {
        let (restarts_as, first_byte) = (if restarts { by.attempt } else { 0 }, self.bytes);
        self.last += count as i64 + i64::from(restarts_as > 0);
        self.bytes += body.len() as i64 + OVERHEAD;
        row![run, self.last, first_byte, by.step, by.number, by.writer, restarts_as, body]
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
