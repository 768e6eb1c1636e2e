//! Deletes the events from before a live run last began afresh, a few at a time. No replay reads those events.
//!
//! Some events stay: the start, with which a second start is compared; whatever was carried over; signals, without
//! their payloads, and their answers, so that a key is still delivered once; the marks of changes; and the cancelling
//! of a step whose child exists, which keeps that child's outcome out.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::{
    journal::{Event, Json, RunKey, Seq, Step, TRIMMED},
    rules::Head,
};

use crate::{
    Result,
    db::{
        Batch, Columns, EVENT_BY_SEQ,
        Kind::{Int, Key, Text},
        RUNS_BY_PARENT, Row, Sql, Store, TRIM_BY_RUN, TRIMS, Tx, row,
    },
    runs::{changes, deltas, stubs_at},
};

const PAGE: u32 = 1000;
const BUDGET_BYTES: i64 = 8 * 1024 * 1024;
const COLUMNS: Columns = &[("run_key", Key), ("whole_from", Int), ("first_step", Int), ("done_seq", Int)];
const EVENT: Columns = &[("run_key", Key), ("seq", Int), ("body", Text)];

#[derive(Clone, Copy)]
pub(super) struct Trim {
    pub whole_from: Seq,
    pub first_step: Step,
    done: Seq,
}

struct Old {
    seq: Seq,
    name: String,
    /// The step whose outcome this event is.
    step: Option<Step>,
    bytes: i64,
}

pub(super) async fn trims(tx: &mut Tx<'_>, runs: impl IntoIterator<Item = RunKey>) -> Result<BTreeMap<RunKey, Trim>> {
    let (read, mut trims) = (
        |row: &mut Row| Ok((row.get()?, Trim { whole_from: row.get()?, first_step: row.get()?, done: row.get()? })),
        BTreeMap::new(),
    );
    for runs in Batch::new(&COLUMNS[..1], runs.into_iter().map(|run| row![run])).split() {
        let select = tx.dialect.select("t.run_key, t.whole_from, t.first_step, t.done_seq", runs, &TRIM_BY_RUN);
        trims.extend(tx.map(select, read).await?);
    }
    Ok(trims)
}

impl Store {
    /// Returns the event from which a run's journal is whole, if the journal has been trimmed.
    pub async fn whole_from(&self, run: &Head) -> Result<Option<Seq>> {
        let mut tx = self.read().await?;
        let trim = trims(&mut tx, (run.began > Seq::FIRST).then_some(run.key)).await?.remove(&run.key);
        tx.done(trim.map(|trim| trim.whole_from)).await
    }

    /// Trims one page of a run's journal. Returns false if there is no more to do for now.
    pub(super) async fn trim_some(&self, run: RunKey) -> Result<bool> {
        let mut tx = self.write().await?;
        let head = changes::lock(&mut tx, &[run].into()).await?.heads.remove(&run);
        let Some(Head { began, .. }) = head.filter(|head| head.format >= TRIMMED && head.check_format().is_ok()) else {
            return tx.done(false).await;
        };
        let before = trims(&mut tx, [run]).await?.remove(&run);
        let done = before.map_or(Seq::FIRST, |trim| trim.done);
        let beginning = stubs_at(&mut tx, [(run, began)]).await?.pop();
        let (Some(Event::ExecutionContinued { first_step, unreceived, .. }), true) =
            (beginning.and_then(|it| Event::decode_briefly(&it.name, &it.fields).ok()), done.next() < began)
        else {
            return tx.done(false).await;
        };

        let carried = BTreeSet::from_iter(unreceived);
        if deltas::delete_unused(&mut tx, run, |seq| seq == Seq::FIRST || seq >= began || carried.contains(&seq))
            .await?
        {
            return tx.done(true).await;
        }
        let (mut old, done) = next_page(&mut tx, run, done, began).await?;
        let children = cancelled_children(&mut tx, run, &old).await?;
        old.retain(|event| !carried.contains(&event.seq) && event.step.is_none_or(|step| !children.contains(&step)));
        let signals = old.iter().filter(|event| event.name == "SignalReceived").map(|event| (run, event.seq));
        let mut emptied = Vec::new();
        for stored in stubs_at(&mut tx, Vec::from_iter(signals)).await? {
            if let Ok(Event::SignalReceived { name, key, .. }) = Event::decode_briefly(&stored.name, &stored.fields) {
                emptied.push(row![run, stored.seq, Event::signal(name, key, Json::default()).encode().1]);
            }
        }
        old.retain(|event| !event.name.starts_with("Signal") && event.name != "VersionMarked");
        let (dialect, trim) = (tx.dialect, Batch::new(COLUMNS, [row![run, began, first_step, done]]));
        let writes = [
            dialect.deletes(&EVENT_BY_SEQ, Batch::new(&EVENT[..2], old.iter().map(|event| row![run, event.seq]))),
            dialect.updates(&EVENT_BY_SEQ, Batch::new(EVENT, emptied)),
            if before.is_some() { dialect.updates(&TRIM_BY_RUN, trim) } else { dialect.inserts(&TRIMS, trim) },
        ];
        tx.execute_all(writes.into_iter().flatten().collect()).await?;
        tx.done(true).await
    }
}

/// Returns the next few events between `done` and `began`, and the value of `done` once they are dealt with.
async fn next_page(tx: &mut Tx<'_>, run: RunKey, done: Seq, began: Seq) -> Result<(Vec<Old>, Seq)> {
    let (from, bytes) = (tx.dialect.through(&EVENT_BY_SEQ, "t"), tx.dialect.integer("OCTET_LENGTH(t.body)"));
    let select = Sql::new(format!(
        "SELECT t.seq, t.type, t.once, {bytes} FROM {from} WHERE t.run_key = ? AND t.seq > ? AND t.seq < ? ORDER BY t.seq LIMIT {PAGE}"
    ));
    let read = |row: &mut Row| {
        let (seq, name) = (row.get()?, row.get()?);
        let step = row.text()?.strip_prefix("step:").and_then(|step| step.parse().ok()).map(Step);
        Ok(Old { seq, name, step, bytes: row.get()? })
    };
    let (all, mut room) = (tx.map(select.bind(run).bind(done).bind(began), read).await?, BUDGET_BYTES);
    let fits = |event: &Old| {
        room -= event.bytes;
        room + event.bytes > 0
    };
    let some = Vec::from_iter(all.into_iter().take_while(fits));
    let done = some.last().map_or(began.previous(), |event| event.seq);
    Ok((some, done))
}

async fn cancelled_children(tx: &mut Tx<'_>, run: RunKey, events: &[Old]) -> Result<BTreeSet<Step>> {
    let steps =
        events.iter().filter(|event| event.name == "StepCancelled").filter_map(|event| Some(row![run, event.step?]));
    let mut children = BTreeSet::new();
    for steps in Batch::new(&[("parent_key", Key), ("parent_step", Int)], steps).split() {
        let select = tx.dialect.select("t.parent_step", steps, &RUNS_BY_PARENT);
        children.extend(tx.map(select, |row| row.get::<Step>()).await?);
    }
    Ok(children)
}
