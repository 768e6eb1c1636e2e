//! Stores debounced starts. Whoever touches a next run first locks the run before it, so that lock orders all the
//! starts of an id, and the end of that run too.

use durable_core::{
    error::Error,
    journal::{Event, INLINE_BYTES, RunKey, Seq, Step},
    rules::{Changes, Head, NewEvent, NewRun, Places},
};

use super::{
    changes,
    control::{lock_by_key, lock_seen, lock_wherever},
    deltas,
    head::heads,
    labels,
    receipts::Receipt,
    reuse::{free_id, rename},
    start::{Begun, start_unless_taken},
    together::MAX_TRIES,
};
use crate::{
    Result,
    db::{Sql, Tx},
};

/// Returns the run that will have this start's input, or a later one. The outer error spoils the transaction; the inner
/// error is a refusal.
pub(super) async fn start(tx: &mut Tx<'_>, run: &NewRun) -> Result<Result<Begun>> {
    let mut holder = lock_seen(tx, &run.id).await?;
    // A copy of the start that comes late must not replace a later input. An application's transaction sends no copy.
    let receipt = (!tx.is_lent()).then(|| Receipt::for_start(run.key));
    for _ in 0..MAX_TRIES {
        if let Some((holder, receipt)) = holder.as_ref().zip(receipt)
            && receipt.exists(tx).await?
        {
            let is_new = !heads(tx, [run.key]).await?.is_empty();
            return Ok(Ok(Begun {
                key: if is_new { run.key } else { holder.debouncing.next.unwrap_or(holder.key) },
                is_new,
            }));
        }
        let follows = holder.as_ref().map(Head::last_begun);
        let key = match holder.filter(|holder| !holder.status.has_ended()) {
            Some(live) => match live.check_format().and(live.check_is_of(&run.workflow)) {
                Ok(()) => Some(join(tx, live, run).await?),
                Err(refusal) => return Ok(Err(refusal)),
            },
            None => create(tx, NewRun { reuses_id: true, follows, ..run.clone() }).await?,
        };
        if let Some(key) = key {
            Receipt::write_all(tx, receipt.as_slice()).await?;
            return Ok(Ok(Begun { key, is_new: key == run.key }));
        }
        holder = lock_wherever(tx, &run.id).await?;
    }
    Err(Error::Unavailable(format!("run {:?} was neither started nor found: try again", run.id)))
}

/// Returns `None` if another transaction has taken the id first.
async fn create(tx: &mut Tx<'_>, run: NewRun) -> Result<Option<RunKey>> {
    let begun = start_unless_taken(tx, &[NewRun { uses_existing: true, ..run }]).await?.remove(0);
    Ok(begun.ok().filter(|begun| begun.is_new).map(|begun| begun.key))
}

/// Gives the input to the live run or to its next, whichever still waits. If neither does, this makes a next run.
async fn join(tx: &mut Tx<'_>, live: Head, run: &NewRun) -> Result<RunKey> {
    let next = next_of(tx, &live).await?;
    if let Some(waiting) = next.or_else(|| live.takes_new_input(tx.now).then(|| live.clone())) {
        return replace_input(tx, waiting, run).await;
    }
    let next = NewRun { id: run.key.id_while_next(), behind: Some(run.id.clone()), ..run.clone() };
    let (key, mut changes) = (live.key, Changes::new(tx.now, [live]));
    changes.head(key).debouncing.next = create(tx, next).await?;
    changes::write(changes, tx).await.map(|()| run.key)
}

/// Locks the run that waits for this one, if there is one and nobody has stopped it.
async fn next_of(tx: &mut Tx<'_>, run: &Head) -> Result<Option<Head>> {
    let Some(key) = run.debouncing.next else { return Ok(None) };
    let is_behind = |next: &Head| next.debouncing.wait.as_ref().is_some_and(|wait| wait.behind.is_some());
    Ok(lock_by_key(tx, key).await?.filter(is_behind))
}

/// The first event is rewritten, which is safe since no pass has consumed it. A pass that has read it loses its resume
/// here, and so cannot be committed.
async fn replace_input(tx: &mut Tx<'_>, waiting: Head, run: &NewRun) -> Result<RunKey> {
    let (key, now) = (waiting.key, tx.now);
    let encoded = Event::ExecutionStarted { input: run.input.clone() }.encode_to_store(waiting.format);
    let may_have_delta = waiting.bytes > INLINE_BYTES as i64;
    let mut changes = with_own_messages(tx, waiting).await?;
    let head = changes.head(key);
    head.bytes = encoded.replayed_bytes as i64 + if head.last == Seq::FIRST { 0 } else { head.bytes };
    changes.change_wait(key, |wait| {
        wait.due = now.after(run.debounce.map(|it| it.quiet).unwrap_or_default()).min(wait.latest);
        wait.deadline = run.deadline;
    });
    let rewrite =
        Sql::new("UPDATE durable_events SET body = ? WHERE run_key = ? AND seq = 1").bind(&*encoded.body).bind(key);
    tx.execute_all(vec![rewrite]).await?;
    if may_have_delta {
        deltas::delete(tx, key, Seq::FIRST).await?;
    }
    deltas::write(tx, &mut [NewEvent { run: key, seq: Seq::FIRST, at: now, once: None, encoded }]).await?;
    labels::replace(tx, run.labels.iter().map(|(name, value)| ((key, name.clone()), value.clone())).collect()).await?;
    changes::write(changes, tx).await.map(|()| key)
}

/// Gives the id of a run that has just ended to its next run, and lets that begin.
pub(super) async fn hand_over(tx: &mut Tx<'_>, ended: &Head) -> Result<()> {
    let Some(next) = next_of(tx, ended).await? else { return Ok(()) };
    free_id(tx, ended).await?;
    rename(tx, &next, &ended.id).await?;
    let (key, now, mut changes) = (next.key, tx.now, with_own_messages(tx, next).await?);
    changes.head(key).debouncing.follows = Some(ended.last_begun());
    changes.change_wait(key, |wait| (wait.behind, wait.due) = (None, wait.due.max(now)));
    changes::write(changes, tx).await
}

async fn with_own_messages(tx: &mut Tx<'_>, run: Head) -> Result<Changes> {
    let places = Places { steps: [(run.key, Step::RUN)].into(), ..Places::default() };
    let mut changes = Changes::new(tx.now, [run]);
    changes::look(&mut changes, tx, places, &[]).await.map(|()| changes)
}
