//! Retries a failed or stalled run. Nothing in its journal is rewritten: a failed step gets a successor.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::{
    error::Error,
    journal::{
        Child, Entry, Event, Failure, FailureInfo, ParentClose, RetryFrom, RunKey, STRICT_FORMAT, ScheduledActivity,
        Seq, Status, Step, UniqueTag, millis,
    },
    rules::{Changes, Delivery, Head, NewMessage, Places, Queue},
    workflow::Journal,
};

use super::{
    actions, changes,
    control::Target,
    head::heads,
    journal::{Wanted, events_at, journals, tagged},
    message,
    receipts::Receipt,
};
use crate::{
    Result,
    db::{IfLocked, MESSAGE_BY_KEY, Sql, Store, Tx},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// Goes on from the failure or the stall.
    FromFailure,
    /// Goes on from the failure or the stall, and ends any wait between attempts. It also applies to a running run.
    Now,
    /// Goes on from a stall over a step's input, and stops comparing the inputs of the steps so far.
    AcceptInputs,
    /// Begins afresh with the same input.
    FromStart,
}

impl Retry {
    pub fn applies_to(self, status: Status) -> bool {
        match status {
            Status::Stalled => true,
            Status::Failed => self != Self::AcceptInputs,
            Status::Running => self == Self::Now,
            Status::Cancelled | Status::Terminated => self == Self::FromStart,
            _ => false,
        }
    }
}

impl Store {
    pub async fn retry(&self, run: Target<'_>, how: Retry, receipt: Receipt) -> Result<()> {
        let ((mut tx, head), by) = (self.lock_run(run).await?, run.by);
        if receipt.exists(&mut tx).await? {
            return tx.done(()).await;
        }
        head.check_format()?;
        check_status(&head, how)?;
        check_parent(&mut tx, &head).await?;
        let (run, mut changes) = (head.key, Changes::new(tx.now, [head.clone()]));
        if how == Retry::Now {
            end_backoffs(&mut tx, &mut changes, run).await?;
        }
        if head.status != Status::Running {
            // A run may have stalled because its journal is too large to read. A stalled pass needs only another pass,
            // so the journal is not read for it.
            let Journal { entries, carried, .. } =
                match how != Retry::FromStart && head.status == Status::Stalled && head.stalled == [Step::RUN].into() {
                    true => Journal::default(),
                    false => journals(&mut tx, &[Wanted { inputs: true, ..Wanted::whole(&head) }])
                        .await?
                        .remove(0)
                        .map_err(Error::Failed)?,
                };
            revive(&mut tx, &mut changes, &head, how == Retry::AcceptInputs).await?;
            if matches!(how, Retry::FromFailure | Retry::Now) {
                changes.head(run).failure_info.disputed = head.failure_info.disputed;
            }
            match how {
                Retry::FromStart => begin_afresh(&mut changes, run, &entries, unreceived(&head, &carried, &entries)),
                _ => go_on(&mut tx, &mut changes, &head, &entries).await?,
            }
            changes.drop_resume(run);
            changes.resume(run);
        }
        changes::write(changes, &mut tx).await?;
        let action = match how {
            Retry::FromFailure => "retry",
            Retry::Now => "retry now",
            Retry::AcceptInputs => "retry, accepting inputs",
            Retry::FromStart => "retry from the start",
        };
        actions::record(&mut tx, by, run, action).await?;
        receipt.write(&mut tx).await?;
        tx.commit_and_notify().await
    }
}

/// Makes a run running again, whatever its status, and reads its messages.
pub(super) async fn revive(tx: &mut Tx<'_>, changes: &mut Changes, head: &Head, accepts_inputs: bool) -> Result<()> {
    changes::look(changes, tx, Places { runs: [head.key].into(), ..Places::default() }, &[]).await?;
    let revived = changes.head(head.key);
    (revived.status, revived.error, revived.stalled) = (Status::Running, None, BTreeSet::new());
    revived.failure_info =
        FailureInfo { revived: head.failure_info.revived || head.status.has_ended(), ..FailureInfo::default() };
    changes.append(head.key, Event::ExecutionRetried { accepts_inputs });
    Ok(())
}

fn check_status(head: &Head, how: Retry) -> Result<()> {
    let why = match head.status {
        _ if head.is_replaced() => "another run has reused its id, so see whether that has done its work",
        _ if how == Retry::AcceptInputs && head.failure_info.disputed.is_none() => {
            "no input of its steps is in dispute, so retry it without --accept-inputs"
        }
        status if how.applies_to(status) => return Ok(()),
        Status::Running => "pass --now to end its waits between attempts, or terminate it first",
        Status::Completed => "pass --from-step to go back to one of its steps, or start a new run",
        _ => "pass --from-step to go back to one of its steps, or --from-start to begin it afresh",
    };
    Err(Error::Conflict(format!("run {:?} is {}: {why}", head.id, head.status)))
}

/// Refuses to retry an ended child whose parent has been told how it ended, or is live and so is about to be told.
pub(super) async fn check_parent(tx: &mut Tx<'_>, head: &Head) -> Result<()> {
    let Some(parent) = head.parent.filter(|_| head.status.has_ended()) else { return Ok(()) };
    let Some(waiting) = heads(tx, [parent.key]).await?.remove(&parent.key) else { return Ok(()) };
    match tagged(tx, parent.key, UniqueTag::outcome(parent.step)).await? {
        Some(Event::StepCancelled { .. }) => Ok(()),
        None if waiting.status.has_ended() => Ok(()),
        _ => Err(Error::Conflict(format!(
            "the parent of run {:?} has been told how it ended: retry the parent, {:?}, instead",
            head.id, waiting.id
        ))),
    }
}

async fn end_backoffs(tx: &mut Tx<'_>, changes: &mut Changes, run: RunKey) -> Result<()> {
    let (from, lock) = (tx.dialect.through(&MESSAGE_BY_KEY, "t"), tx.dialect.lock(IfLocked::Skip));
    let select = format!(
        "SELECT run_key, step, id, {} FROM {from} WHERE run_key = ? AND queue_name = 'activity' AND token = 0 {lock}",
        message::DELIVERY_COLUMNS
    );
    for (id, delivery) in
        tx.map(Sql::new(select).bind(run), |row| Ok((message::read_id(row)?, message::read_delivery(row)?))).await?
    {
        changes.give_back(id, Delivery { due: delivery.due.min(changes.now), ..delivery });
    }
    tx.wake(Queue::Activity.role());
    Ok(())
}

/// Returns the signals that the workflow has not received, and so is still owed when it begins afresh.
fn unreceived(head: &Head, carried: &[Entry], entries: &[Entry]) -> Vec<Seq> {
    let (counted, mut waiting, mut owed) =
        (head.consumed.max(head.unread.through), head.unread.waiting.clone(), Vec::new());
    for entry in carried.iter().chain(entries).rev().filter(|_| head.format >= STRICT_FORMAT) {
        let Event::SignalReceived { name, .. } = &entry.event else { continue };
        // Signals that were carried over are in no count until a pass has begun on them.
        if entry.seq > counted || head.consumed < head.began {
            owed.push(entry.seq);
        } else if let Some(count @ 1..) = waiting.get_mut(name) {
            *count -= 1;
            owed.push(entry.seq);
        }
    }
    owed.reverse();
    owed
}

/// Restarts a run with its input. Its steps get new numbers, and so new idempotency keys, since the work of the old
/// steps may have been undone.
fn begin_afresh(changes: &mut Changes, run: RunKey, entries: &[Entry], unreceived: Vec<Seq>) {
    let input = entries.first().and_then(|entry| entry.event.payload()).cloned().unwrap_or_default();
    let mut marks = Vec::new();
    for Entry { event, .. } in entries {
        match event {
            Event::ExecutionContinued { changes: marked, .. } => marks.clone_from(marked),
            Event::VersionMarked { change, again: false } => marks.push(change.clone()),
            _ => {}
        }
    }
    for step in open_steps(entries).into_keys() {
        changes.append(run, Event::step_cancelled(step));
    }
    changes.clear(run, Step::RUN, Step::RUN);
    changes
        .append(run, Event::ExecutionContinued { input, first_step: next_step(entries), unreceived, changes: marks });
}

async fn go_on(tx: &mut Tx<'_>, changes: &mut Changes, head: &Head, entries: &[Entry]) -> Result<()> {
    let mut replaced = match entries.last().map(|entry| &entry.event) {
        Some(Event::ExecutionFailed { retry: RetryFrom::Start, .. }) => {
            return Err(Error::Conflict(format!(
                "run {:?} has acted on its failure, or would only repeat it: pass --from-start to begin it afresh",
                head.id
            )));
        }
        Some(Event::ExecutionFailed { retry: RetryFrom::Step(step), unseen, .. }) => {
            // An outage also fails the steps that ran beside this step, and each would otherwise need its own retry.
            let retryable: BTreeSet<_> = entries.iter().filter_map(worth_retrying).collect();
            let failed: BTreeSet<_> =
                unseen.iter().copied().filter(|step| retryable.contains(step)).chain([*step]).collect();
            let once_only = |event: &Event| matches!(event, Event::ActivityScheduled(it) if it.policy.at_most_once && it.step != *step);
            entries
                .iter()
                .filter(|Entry { event, .. }| {
                    event.opens().is_some_and(|step| failed.contains(&step)) && !once_only(event)
                })
                .collect()
        }
        _ => Vec::new(),
    };
    replaced.extend(reopen(tx, changes, head, open_steps(entries)).await?);
    succeed(changes, head.key, replaced, next_step(entries));
    Ok(())
}

/// Gives their messages back to the open steps that lost them when the run ended or stalled. Returns the children that
/// were stopped meanwhile, and so need successors.
pub(super) async fn reopen<'a>(
    tx: &mut Tx<'_>,
    changes: &mut Changes,
    head: &Head,
    open: BTreeMap<Step, &'a Entry>,
) -> Result<Vec<&'a Entry>> {
    let (run, mut replaced) = (head.key, Vec::new());
    let child_key =
        |entry: &Entry| if let Event::ChildScheduled(child) = &entry.event { Some(child.key) } else { None };
    let children = heads(tx, open.values().copied().filter_map(child_key).collect::<Vec<_>>()).await?;
    let ended = children.values().filter(|child| child.status.has_ended());
    let endings = events_at(tx, ended.map(|child| (child.key, child.last)).collect::<Vec<_>>()).await?;
    for (&step, &entry) in open.iter().filter(|(step, _)| head.status.has_ended() || head.stalled.contains(step)) {
        match &entry.event {
            Event::ChildScheduled(child) => {
                let ending = children.get(&child.key).and_then(|it| endings.get(&(it.key, it.last)));
                let outcome = ending.and_then(|it| it.as_ref().ok()?.event.ending()).map(|(_, outcome)| outcome);
                let let_go = head.status.has_ended() && child.on_parent_close != ParentClose::Abandon;
                match outcome {
                    Some(outcome) if outcome.is_ok() || !let_go => {
                        let ended = NewMessage::append(head, step, changes.now, Event::child_ended(step, outcome));
                        changes.enqueue(ended.with_value_of(child.key, children[&child.key].last));
                    }
                    None if !let_go && children.contains_key(&child.key) => {}
                    _ => {
                        changes.append(run, Event::step_cancelled(step));
                        replaced.push(entry);
                    }
                }
            }
            // The run's end deleted the attempt's message, and with it the record of whether the attempt had begun.
            Event::ActivityScheduled(activity) if activity.policy.at_most_once && head.status.has_ended() => {
                let error = Failure::interrupted(&activity.name);
                changes.enqueue(NewMessage::append(head, step, changes.now, Event::activity_failed(step, error)));
            }
            _ => changes.reopen(run, step, entry),
        }
    }
    Ok(replaced)
}

/// Makes a successor for each step that these events opened, with numbers from `step` on.
pub(super) fn succeed(changes: &mut Changes, run: RunKey, replaced: Vec<&Entry>, mut step: Step) {
    for entry in replaced {
        let succeeds = entry.event.succeeds().or(entry.event.opens());
        let successor = match entry.event.clone() {
            Event::ActivityScheduled(activity) => {
                Event::ActivityScheduled(ScheduledActivity { step, succeeds, ..activity })
            }
            Event::ChildScheduled(child) => {
                let key = RunKey::generate();
                Event::ChildScheduled(Child { step, succeeds, key, id: key.to_string(), ..child })
            }
            Event::TimerScheduled { delay_ms, settles_from, undone, until, build, undoes_from, .. } => {
                let delay_ms = until.map_or(delay_ms, |until| millis(until.since(changes.now)));
                Event::TimerScheduled { step, delay_ms, settles_from, undone, until, build, succeeds, undoes_from }
            }
            _ => continue,
        };
        changes.append(run, successor);
        step = step.next();
    }
}

/// Returns the step that this event fails, if another attempt could have succeeded.
fn worth_retrying(entry: &Entry) -> Option<Step> {
    match &entry.event {
        Event::ActivityFailed { step, error, .. } | Event::ChildFailed { step, error } if error.is_retryable() => {
            Some(*step)
        }
        _ => None,
    }
}

pub(super) fn open_steps(entries: &[Entry]) -> BTreeMap<Step, &Entry> {
    let mut open = BTreeMap::new();
    for entry in entries {
        open.extend(entry.event.opens().map(|step| (step, entry)));
        entry.event.closes().and_then(|step| open.remove(&step));
    }
    open
}

pub(super) fn next_step(entries: &[Entry]) -> Step {
    let after = |entry: &Entry| match entry.event {
        Event::ExecutionContinued { first_step, .. } => Some(first_step),
        _ => entry.event.creates().map(Step::next),
    };
    entries.iter().filter_map(after).max().unwrap_or(Step::FIRST)
}
