//! Appending to a run from outside: signals, requests to cancel, and termination.

use std::time::Duration;

use durable_core::{
    error::Error,
    journal::{Event, MAX_EVENTS, RunKey},
    rules::{Changes, Head, Places},
};

use super::{
    actions::{self, Actor},
    changes,
    head::{self, heads},
    overdue::Overdue,
    receipts::Receipt,
    start::heads_by_id,
};
use crate::{
    Result,
    db::{IfLocked, Index, OwnTx, RUN_BY_ID, RUN_BY_KEY, Sql, Store, Tx, Value},
};

/// How long to wait for a locked run, which is about as long as a server lets a statement wait for a lock.
const MAX_WAIT: Duration = Duration::from_secs(3);

/// The run that a call is for. With a `key` it is that very run, and otherwise whichever run has the `id`.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub id: &'a str,
    pub key: Option<RunKey>,
    /// Who makes the call, if it is to be recorded.
    pub by: Option<&'a Actor>,
}

impl<'a> From<&'a str> for Target<'a> {
    fn from(id: &'a str) -> Self {
        Self { id, key: None, by: None }
    }
}

impl Store {
    /// Appends an event, at most once for a `receipt`.
    pub async fn append(&self, run: Target<'_>, event: Event, receipt: Option<Receipt>) -> Result<Head> {
        let (mut tx, head) = self.lock_run(run).await?;
        if let Some(receipt) = receipt
            && receipt.exists(&mut tx).await?
        {
            return tx.done(head).await;
        }
        let (before, action) = (head.last, run.by.map(|_| action_of(&event)));
        let appended = append(&mut tx, head, event).await?;
        if let Some((head, action)) = appended.as_ref().ok().filter(|head| head.last > before).zip(action) {
            actions::record(&mut tx, run.by, head.key, &action).await?;
        }
        if let Some(receipt) = receipt.filter(|_| appended.is_ok()) {
            receipt.write(&mut tx).await?;
        }
        tx.commit_and_notify().await.and(appended)
    }

    /// Sends a signal to the run with this key, even if another run has since been given its id.
    pub async fn signal_by_key(&self, run: RunKey, signal: Event) -> Result<Head> {
        let _may_wait = self.waiters.acquire().await;
        let mut tx = self.write().await?;
        let sent = match lock_by_key(&mut tx, run).await? {
            Some(head) => append(&mut tx, head, signal).await?,
            None => Err(Error::UnknownRun(run.to_string())),
        };
        tx.commit_and_notify().await.and(sent)
    }

    /// Begins a transaction that holds a run's lock. An application can hold that lock for as long as it likes, so only
    /// some of the connections may block on it. Other callers poll.
    pub(crate) async fn lock_run(&self, Target { id, key, .. }: Target<'_>) -> Result<(OwnTx<'_>, Head)> {
        // Only the pauses count towards the timeout: a wait for a connection says nothing about the run's lock.
        let (mut paused, mut locked) = (Duration::ZERO, false);
        loop {
            let may_wait = self.waiters.try_acquire().ok();
            let mut tx = self.write().await?;
            let if_locked = if may_wait.is_some() { IfLocked::Wait } else { IfLocked::Skip };
            let head = match key {
                Some(key) => lock(&mut tx, &RUN_BY_KEY, key, if_locked).await?,
                None => lock_by_id(&mut tx, id, if_locked).await?,
            };
            // Even a blocking lock finds no row, if the transaction that it waited for has given the id to another run.
            locked = match (head, key) {
                (Some(head), _) => return Ok((tx, head)),
                (None, _) if locked && may_wait.is_none() => true,
                (None, Some(key)) => !heads(&mut tx, [key]).await?.is_empty(),
                (None, None) => !heads_by_id(&mut tx, [id].into()).await?.is_empty(),
            };
            tx.commit().await?;
            if !locked {
                return Err(Error::UnknownRun(id.into()));
            } else if paused > MAX_WAIT {
                return Err(Error::Unavailable(format!(
                    "another transaction has run {id:?} locked: try again once it has ended"
                )));
            }
            let pause = (paused / 4).max(Duration::from_millis(1));
            tokio::time::sleep(pause).await;
            paused += pause;
        }
    }
}

fn action_of(event: &Event) -> String {
    match event {
        Event::SignalReceived { name, .. } => format!("signal {name}"),
        Event::CancelRequested { .. } => "cancel".into(),
        _ => "terminate".into(),
    }
}

pub(crate) async fn lock_by_id(tx: &mut Tx<'_>, id: &str, locked: IfLocked) -> Result<Option<Head>> {
    lock(tx, &RUN_BY_ID, id, locked).await
}

async fn lock(tx: &mut Tx<'_>, by: &Index, value: impl Into<Value>, locked: IfLocked) -> Result<Option<Head>> {
    let (from, column, lock) = (tx.dialect.through(by, "t"), by.columns[0], tx.dialect.lock(locked));
    let select = Sql::new(format!("SELECT {} FROM {from} WHERE {column} = ? {lock}", head::select("t"))).bind(value);
    Ok(tx.map(select, head::read).await?.pop())
}

pub(super) async fn lock_by_key(tx: &mut Tx<'_>, key: RunKey) -> Result<Option<Head>> {
    lock(tx, &RUN_BY_KEY, key, IfLocked::Wait).await
}

/// Locks the run with this id, if the transaction's snapshot has it. The lock is taken by key, since by id MariaDB
/// would also lock the gap before the id, and keep out other starts.
pub(super) async fn lock_seen(tx: &mut Tx<'_>, id: &str) -> Result<Option<Head>> {
    let key = Sql::new(format!("SELECT run_key FROM {} WHERE id = ?", tx.dialect.through(&RUN_BY_ID, "t"))).bind(id);
    let Some(key) = tx.map(key, |row| row.get()).await?.pop() else { return Ok(None) };
    Ok(lock_by_key(tx, key).await?.filter(|head| *head.id == *id))
}

/// Locks the run with this id, even if the run is newer than the transaction's snapshot.
pub(super) async fn lock_wherever(tx: &mut Tx<'_>, id: &str) -> Result<Option<Head>> {
    match lock_seen(tx, id).await? {
        None => lock_by_id(tx, id, IfLocked::Wait).await,
        seen => Ok(seen),
    }
}

/// Appends an event as [`Store::append`] does, but in the application's transaction.
pub async fn append_within(tx: &mut Tx<'_>, Target { id, key, .. }: Target<'_>, event: Event) -> Result<Head> {
    let head = match key {
        Some(key) => lock_by_key(tx, key).await?,
        None => lock_wherever(tx, id).await?,
    };
    let head = head.ok_or_else(|| Error::UnknownRun(id.into()))?;
    append(tx, head, event).await?
}

/// Appends an event to a locked run, and returns the run as it then stands. The outer error spoils the transaction; the
/// inner error is a refusal of the event.
///
/// Appending an event that the journal already holds succeeds even if the run has since ended, so that a caller who
/// lost the reply can ask again. So does a signal that the run has allowed to be late, which is dropped.
pub(crate) async fn append(tx: &mut Tx<'_>, head: Head, event: Event) -> Result<Result<Head>> {
    let (run, now, refusal) =
        (head.key, tx.now, head.check_format().and(head.check_live()).and(check_room(&head, &event)));
    let may_be_late = refusal.is_ok() && Overdue::is_possible(&head, &event, now, now);
    let mut changes = Changes::new(now, [head]);
    let mut overdue = if may_be_late { Overdue::read(tx, &mut changes, run, now).await? } else { Overdue::default() };
    let (mut places, mut events) = (Places::default(), vec![(run, &event)]);
    overdue.add_to(&mut places, &mut events);
    changes::look(&mut changes, tx, places, &events).await?;
    let head = &changes.heads[&run];
    let is_late = matches!(&event, Event::SignalReceived { name, .. } if head.unread.may_be_late.contains(name));
    if changes.holds(run, &event) || is_late && head.status.has_ended() {
        return Ok(Ok(changes.heads[&run].clone()));
    }
    if let Err(refusal) = refusal {
        return Ok(Err(refusal));
    }
    overdue.deliver(&mut changes, now);
    let live = changes.heads[&run].check_live();
    changes.deliver(run, event);
    let head = changes.heads[&run].clone();
    changes::write(changes, tx).await.map(|()| live.map(|()| head))
}

fn check_room(head: &Head, event: &Event) -> Result<()> {
    if head.events() >= MAX_EVENTS && matches!(event, Event::SignalReceived { .. }) {
        let id = &head.id;
        return Err(Error::TooLarge(format!("run {id:?} has reached the limit of {MAX_EVENTS} events: terminate it")));
    }
    Ok(())
}
