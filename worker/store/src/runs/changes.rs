//! Changes runs in three steps: lock them, read what the rules need, and write what the rules decide. Each step takes a
//! few set-based statements, however many runs there are.

use std::collections::BTreeSet;

use durable_core::{
    journal::{Event, Hints, RunKey, Seq, Status, Step, UniqueTag},
    rules::{Changes, Head, MessageId, MessageUpdate, NewEvent, Places, Queue, Token},
};
use futures_util::future::BoxFuture;

use super::{
    counters::Counters,
    debounce, deltas, head,
    journal::tags_past_snapshot,
    labels, logs,
    message::{self, to_json},
    progress,
    start::create_runs,
    stragglers, unread,
};
use crate::{
    Result,
    db::{
        ANSWERS, Batch, Columns, EVENT_BY_ONCE, EVENTS, IfLocked,
        Kind::{Int, Key, Name, Tag, Text},
        MESSAGE_BY_KEY, PendingRows, QUEUE, RUN_BY_KEY, RUNS_BY_PARENT, Sql, Tx, row,
    },
};

const EVENT_COLUMNS: Columns =
    &[("run_key", Key), ("seq", Int), ("type", Name), ("once", Tag), ("recorded_at", Int), ("body", Text)];

/// Locks the given runs, skipping any that another transaction has locked.
pub(crate) async fn lock(tx: &mut Tx<'_>, runs: &BTreeSet<RunKey>) -> Result<Changes> {
    let locking = queue_lock(tx, runs);
    locked(tx, locking).await
}

/// Queues the statement of [`lock`]. Pass the ticket to [`locked`].
pub(crate) fn queue_lock(tx: &mut Tx<'_>, runs: &BTreeSet<RunKey>) -> PendingRows {
    let keys = Batch::new(&[("run_key", Key)], runs.iter().map(|&run| row![run]));
    let select = tx.dialect.select(&head::select("t"), keys, &RUN_BY_KEY).text(tx.dialect.lock(IfLocked::Skip));
    tx.queue(select)
}

pub(crate) async fn locked(tx: &mut Tx<'_>, locking: PendingRows) -> Result<Changes> {
    let heads = tx.rows(locking).await?.iter_mut().map(head::read).collect::<Result<Vec<_>>>()?;
    Ok(Changes::new(tx.now, heads))
}

/// Reads the messages at `places`, and what is needed to append `events`. While a run is locked, none of its messages
/// is deleted or removed from a live session, so this read needs no lock of its own.
pub(crate) async fn look(
    changes: &mut Changes,
    tx: &mut Tx<'_>,
    places: Places,
    events: &[(RunKey, &Event)],
) -> Result<()> {
    if tx.is_lent() && !tx.dialect.latest().is_empty() {
        for head in changes.heads.values() {
            changes.journalled.extend(tags_past_snapshot(tx, head).await?.into_iter().map(|tag| (head.key, tag)));
        }
    }
    let looking = queue_look(tx, places, events, |run| Some(changes.heads.get(&run)?.began));
    looked(changes, tx, looking).await
}

/// Queues the statements of [`look`], given where each run last `began`. They are separate from the statement that
/// locks, which would read the data as it was before it got the lock.
pub(crate) fn queue_look(
    tx: &mut Tx<'_>,
    mut places: Places,
    events: &[(RunKey, &Event)],
    began: impl Fn(RunKey) -> Option<Seq>,
) -> Vec<PendingRows> {
    let mut tags = Vec::new();
    for &(run, event) in events {
        let Some(began) = began(run) else { continue };
        tags.extend(event.once(began).map(|once| row![run, once.0]));
        places.steps.extend(event.closes().map(|step| (run, step)));
        match event {
            Event::CancelRequested { .. } => drop(places.steps.insert((run, Step::RUN))),
            Event::ExecutionContinued { .. } => drop(places.runs.insert(run)),
            _ => places.runs.extend(event.ending().map(|_| run)),
        }
    }
    let (dialect, message) = (tx.dialect, "t.run_key, t.step, t.id, t.token, t.queue_name");
    let [steps, runs] = batches(places, &[("run_key", Key), ("step", Int)]);
    let tags = Batch::new(&[("run_key", Key), ("once", Name)], tags);
    let latest = if tx.is_lent() { dialect.latest() } else { "" };
    let looks = [
        (message, steps, &MESSAGE_BY_KEY, latest),
        (message, runs, &MESSAGE_BY_KEY, latest),
        ("t.run_key, t.seq, t.seq - t.seq, t.seq, t.once", tags, &EVENT_BY_ONCE, ""),
    ];
    let looks = looks.into_iter().filter(|(_, batch, ..)| !batch.rows.is_empty());
    let looks: Vec<_> =
        looks.map(|(columns, batch, index, lock)| dialect.select(columns, batch, index).text(lock)).collect();
    let statements = if tx.is_lent() { looks } else { Sql::join(looks, dialect.union()).into_iter().collect() };
    statements.into_iter().map(|statement| tx.queue(statement)).collect()
}

pub(crate) async fn looked(changes: &mut Changes, tx: &mut Tx<'_>, looking: Vec<PendingRows>) -> Result<()> {
    for ticket in looking {
        for mut row in tx.rows(ticket).await? {
            // No message has the id 0, which marks the rows that are events.
            match (message::read_id(&mut row)?, Token(row.get()?)) {
                (MessageId { run, id: 0, .. }, _) => drop(changes.journalled.insert((run, UniqueTag(row.get()?)))),
                (message, token) => drop(changes.messages.insert(message, (token, message::read_queue(&mut row)?))),
            }
        }
    }
    Ok(())
}

pub(crate) fn write<'a>(mut changes: Changes, tx: &'a mut Tx<'_>) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        start_children(&mut changes, tx).await?;
        close_children(&mut changes, tx).await?;
        let stragglers = note_cut_short(&mut changes, tx).await?;
        let restarts = unread::count_unread(&mut changes, tx).await?;
        unread::label_stray_signals(&mut changes, tx).await?;
        let (Changes { heads, messages, mut writes, .. }, mut counters) = (changes, Counters::default());
        if writes.events.iter().any(|event| event.encoded.whole.is_some()) {
            Box::pin(deltas::write(tx, &mut writes.events)).await?;
        }
        if !writes.progress_updates.is_empty() {
            Box::pin(progress::write(tx, writes.progress_updates)).await?;
        }
        if !writes.logs.is_empty() {
            Box::pin(logs::write(tx, writes.logs)).await?;
        }
        counters.count(Status::Running, writes.started);
        counters.timers = writes.timers;
        for message in writes.returned.keys() {
            if let Some((_, queue)) = messages.get(message) {
                tx.wake(queue.role());
            }
        }
        for message in writes.enqueued.values() {
            if message.token.is_none() {
                tx.wake(message.body.queue().role());
            }
            counters.timers += i64::from(message.body.queue() == Queue::Timer);
        }
        // The status is indexed, and so is written only where it has changed.
        let (mut moved, mut same) = (Vec::new(), Vec::new());
        for (run, &before) in &writes.changed {
            let head = &heads[run];
            counters.change(before, head.status);
            if head.status == before { same.push(head) } else { moved.push(head) }
        }
        let event =
            |it: NewEvent| row![it.run, it.seq, it.encoded.name, it.once.map(|once| once.0), it.at, it.encoded.body];
        let answers = writes
            .answers
            .iter()
            .map(|it| row![it.question, it.expires, Hints::join(to_json(&it.answer), it.answer.as_ref().ok())]);
        let dialect = tx.dialect;
        let statements = [
            dialect.updates(&RUN_BY_KEY, head::updates(same, false)),
            dialect.updates(&RUN_BY_KEY, head::updates(moved, true)),
            dialect.inserts(&EVENTS, Batch::new(EVENT_COLUMNS, writes.events.into_iter().map(event))),
            dialect.deletes(
                &MESSAGE_BY_KEY,
                Batch::new(message::KEY_COLUMNS, writes.deleted.iter().map(|&id| message::keyed_row(id, []))),
            ),
            dialect.updates(&MESSAGE_BY_KEY, message::returning(writes.returned)),
            dialect.inserts(&QUEUE, message::inserts(writes.enqueued.into_values(), tx.session)),
            counters.writes(tx),
            writes.notes.into_iter().map(note).collect(),
            dialect.inserts_of_new(&ANSWERS, Batch::new(&[("id", Int), ("expires_at", Int), ("body", Text)], answers)),
            stragglers,
            labels::inserts(tx, writes.labels),
        ];
        let was_live = |head: &Head| writes.changed.get(&head.key).is_some_and(|before| !before.has_ended());
        let ended = Vec::from_iter(heads.into_values().filter(|head| head.status.has_ended() && was_live(head)));
        tx.execute_all(statements.into_iter().flatten().collect()).await?;
        for run in ended.iter().filter(|run| run.debouncing.next.is_some()) {
            Box::pin(debounce::hand_over(tx, run)).await?;
        }
        tx.ended.extend(ended);
        for (ended, signals) in restarts {
            unread::start_next(tx, &ended, &signals).await?;
        }
        Ok(())
    })
}

/// Returns the inserts that turn attempts whose messages are deleted under them into stragglers. Attempts that never
/// began are marked as such instead.
async fn note_cut_short(changes: &mut Changes, tx: &mut Tx<'_>) -> Result<Vec<Sql>> {
    let writes = &mut changes.writes;
    if writes.cut_short.is_empty() {
        return Ok(Vec::new());
    }
    // All the messages that change are locked here, so that they are still locked in the order of their keys.
    let messages = writes.deleted.iter().chain(writes.returned.keys()).copied().collect();
    let (unattempted, inserts) = stragglers::from_messages(tx, messages, &writes.cut_short).await?;
    writes.never_began(&unattempted);
    Ok(inserts)
}

/// A new run has no lock to wait for, so a child is created in its parent's commit, and never half exists.
async fn start_children(changes: &mut Changes, tx: &mut Tx<'_>) -> Result<()> {
    let mut children = std::mem::take(&mut changes.writes.children);
    if !children.is_empty() {
        Box::pin(labels::inherit(tx, &changes.writes, &mut children)).await?;
    }
    for (child, existing) in children.iter().zip(create_runs(tx, changes, &children).await?) {
        if existing.is_some() {
            changes.id_is_taken(child);
        }
    }
    Ok(())
}

async fn close_children(changes: &mut Changes, tx: &mut Tx<'_>) -> Result<()> {
    let batches = batches(std::mem::take(&mut changes.writes.orphaning), &[("parent_key", Key), ("parent_step", Int)]);
    for batch in batches.into_iter().filter(|batch| !batch.rows.is_empty()) {
        let children = tx.dialect.select(&head::select("t"), batch, &RUNS_BY_PARENT);
        for child in tx.map(children.text(head::IS_LIVE), head::read).await?.iter() {
            changes.close_child(child);
        }
    }
    Ok(())
}

fn note((MessageId { run, step, id }, note): (MessageId, MessageUpdate)) -> Sql {
    let set = match note {
        MessageUpdate::Progress(checkpoint) => {
            Sql::new("started = 1, checkpoint = ?").bind(checkpoint.map(|it| it.to_hinted()))
        }
        MessageUpdate::FirstOutcome(digest) => Sql::new("first_outcome = ?").bind(digest),
    };
    let update = Sql::new("UPDATE durable_queue SET").then(set).text("WHERE run_key = ? AND step = ? AND id = ?");
    update.bind(run).bind(step).bind(id)
}

/// Splits `places` into two batches: the steps whose runs are not wanted whole, and the whole runs.
fn batches(places: Places, columns: Columns) -> [Batch; 2] {
    let steps = places.steps.iter().filter(|(run, _)| !places.runs.contains(run));
    [
        Batch::new(columns, steps.map(|&(run, step)| row![run, step])),
        Batch::new(&columns[..1], places.runs.iter().map(|&run| row![run])),
    ]
}
