//! The commit: settles a batch of messages, each in the same transaction as its events and the messages they cause.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    time::Duration,
};

use durable_protocol::Role;

use super::{
    Result, Store,
    dialect::Access,
    edit::{Edit, Places},
    head::heads,
    message::{Claim, MessageId, SessionId, Standing, to_json},
    overdue::Overdue,
    schema::ANSWERS,
    sql::{
        Batch,
        Kind::{Int, Text},
        Sql, Value, row,
    },
};
use crate::{
    journal::{Event, Failure, Json, RunKey, Seq, Step, Timestamp},
    workflow::Pass,
};

#[derive(Clone, Debug)]
pub(crate) struct Settlement {
    pub claim: Claim,
    pub verdict: Verdict,
    /// When what it says happened: the timer fell due, or the attempt ended.
    pub at: Timestamp,
}

/// What is to become of a message.
#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    /// Ack it, and leave its run untouched.
    Ack,
    /// Ack it, and append an event.
    Append(Event),
    /// Ack it, and record a pass that began when `base` was consumed and read up to `read`.
    Pass { pass: Pass, base: Seq, read: Seq },
    /// Ack it, and leave this for the caller of a query.
    Answer { answer: std::result::Result<Json, Failure>, expires: Timestamp },
    /// Ack it, and stall its run.
    Stall(Failure),
    /// The same as one of those, and queue the activity that this event schedules, which tells somebody.
    Alerting(Box<Verdict>, Event),
    /// Return it to its queue.
    GiveBack { standing: Standing, delay: Duration },
    /// Return it to its queue, and stall its run.
    Refuse { standing: Standing, cause: Failure },
    /// Keep it, and note that its attempt is under way, and how far it has got.
    Progress { checkpoint: Option<Json> },
    /// Keep it, and note a digest of the outcome that chaos is about to lose, so that it does that only once.
    Rehearsed { digest: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Settled {
    Done,
    /// A pass is recorded, and nothing up to this event is news to its replay.
    Recorded(Seq),
    /// Another transaction has the run's lock. Nothing was written; come back for it.
    Busy,
    /// The claim is not this worker's any more, or another pass came between. The verdict counted for nothing.
    Stale,
}

impl Verdict {
    /// Whether the message stays in hand.
    pub fn keeps(&self) -> bool {
        matches!(self, Self::Progress { .. } | Self::Rehearsed { .. })
    }

    pub fn events(&self) -> &[Event] {
        match self {
            Self::Append(event) => std::slice::from_ref(event),
            Self::Pass { pass, .. } => &pass.decisions,
            Self::Alerting(verdict, _) => verdict.events(),
            _ => &[],
        }
    }

    /// The size of the users' values in it.
    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Answer { answer: Ok(value), .. } | Self::Progress { checkpoint: Some(value) } => value.as_str().len(),
            _ => self.events().iter().map(Event::payload_bytes).sum(),
        }
    }
}

impl Store {
    /// Returns how each was settled, and the roles that now have work. `None` means that the session is gone.
    ///
    /// The batch is asked for once the transaction has begun, so that it holds all that came up during the wait.
    pub async fn settle(
        &self,
        session: SessionId,
        batch: impl FnOnce() -> Vec<Rc<Settlement>>,
    ) -> Result<Option<(Vec<Settled>, Vec<Role>)>> {
        let Some(mut tx) = self.fenced(Access::Synced, session).await? else { return Ok(None) };
        let batch = batch();
        let runs: BTreeSet<_> = batch.iter().map(|it| it.claim.message.run).collect();
        let mut edit = Edit::lock(&mut tx, &runs).await?;

        let mut overdue = BTreeMap::new();
        for (run, before) in may_be_late(&edit, &batch) {
            overdue.insert(run, Overdue::read(&mut tx, &mut edit, run, before).await?);
        }
        let steps = batch.iter().map(|it| (it.claim.message.run, it.claim.message.step)).collect();
        let mut places = Places { steps, ..Places::default() };
        let mut events: Vec<_> =
            batch.iter().flat_map(|it| it.verdict.events().iter().map(|event| (it.claim.message.run, event))).collect();
        overdue.values().for_each(|timers| timers.add_to(&mut places, &mut events));
        edit.look(&mut tx, places, &events).await?;

        // A run that could not be locked may have been pruned, and then never will be.
        let mut gone: BTreeSet<_> = runs.into_iter().filter(|run| !edit.heads.contains_key(run)).collect();
        let busy = heads(&mut tx, gone.clone()).await?;
        gone.retain(|run| !busy.contains_key(run));

        let mut answers = Vec::new();
        // A note comes last, so that it finds its message gone if another verdict has closed its step.
        let mut order: Vec<_> = (0..batch.len()).collect();
        order.sort_by_key(|&index| batch[index].verdict.keeps());
        let mut settled = vec![Settled::Stale; batch.len()];
        for index in order {
            let Settlement { claim, verdict, at } = &*batch[index];
            if let (Verdict::Append(_), Some(timers)) = (verdict, overdue.get_mut(&claim.message.run)) {
                timers.deliver(&mut edit, *at);
            }
            settled[index] = apply(&mut edit, *claim, verdict.clone(), &gone, &mut answers);
        }
        let answers = Batch::new(&[("id", Int), ("expires_at", Int), ("body", Text)], answers);
        edit.other_writes.extend(tx.dialect.inserts_of_new(&ANSWERS, answers));
        edit.write(&mut tx).await?;
        Ok(Some((settled, tx.commit().await?)))
    }
}

/// The runs that may have timers which were due before their events, each with the time of its last such event.
fn may_be_late(edit: &Edit, batch: &[Rc<Settlement>]) -> BTreeMap<RunKey, Timestamp> {
    let mut runs = BTreeMap::new();
    for Settlement { claim, verdict, at } in batch.iter().map(|it| &**it) {
        if let (Verdict::Append(event), Some(head)) = (verdict, edit.heads.get(&claim.message.run))
            && head.check_format().is_ok()
            && Overdue::is_possible(head, event, *at, edit.now)
        {
            // A timer is never early, whatever a worker makes of the time.
            let latest: &mut Timestamp = runs.entry(head.key).or_default();
            *latest = edit.now.min(*at).max(*latest);
        }
    }
    runs
}

fn apply(
    edit: &mut Edit,
    claim: Claim,
    verdict: Verdict,
    gone: &BTreeSet<RunKey>,
    answers: &mut Vec<Vec<Value>>,
) -> Settled {
    let (Claim { message, token }, run) = (claim, claim.message.run);
    if edit.messages.get(&message).is_none_or(|(stamped, _)| *stamped != token) {
        return Settled::Stale;
    }
    if gone.contains(&run) && !matches!(verdict, Verdict::Ack) {
        edit.ack(message);
        return Settled::Stale;
    }
    if !edit.heads.contains_key(&run) && !matches!(verdict, Verdict::Ack) {
        return Settled::Busy;
    }
    // A later release has made the run its own since the take. The check of claims returns the message.
    if edit.heads.get(&run).is_some_and(|head| head.check_format().is_err())
        && !matches!(verdict, Verdict::GiveBack { .. })
    {
        return Settled::Stale;
    }
    match verdict {
        Verdict::Ack => edit.ack(message),
        Verdict::Append(_) | Verdict::Stall(_) if message.step == Step::ALERT => edit.ack(message),
        Verdict::Alerting(verdict, alert) => {
            if !edit.heads[&run].status.has_ended() {
                edit.open(run, &alert, edit.now);
            }
            return apply(edit, claim, *verdict, gone, answers);
        }
        Verdict::Append(event) => {
            edit.ack(message);
            edit.deliver(run, event);
        }
        Verdict::Pass { pass, base, read } => {
            edit.ack(message);
            if edit.heads[&run].consumed == base && edit.heads[&run].began <= read {
                return record(edit, message.run, pass, read);
            }
            edit.resume(run);
            return Settled::Stale;
        }
        Verdict::Answer { answer, expires } => {
            edit.ack(message);
            answers.push(row![message.id, expires, to_json(&answer)]);
        }
        Verdict::Stall(cause) => {
            edit.ack(message);
            stall(edit, run, message.step, cause);
        }
        Verdict::GiveBack { standing, delay } => {
            edit.give_back(message, Standing { due: edit.now.after(delay), ..standing })
        }
        Verdict::Refuse { standing, cause } => {
            edit.give_back(message, Standing { due: edit.now, ..standing });
            stall(edit, run, Step::RUN, cause);
        }
        Verdict::Progress { checkpoint } => {
            note(edit, message, Sql::new("started = 1, checkpoint = ?").bind(checkpoint.map(|json| json.to_string())));
        }
        Verdict::Rehearsed { digest } => note(edit, message, Sql::new("first_outcome = ?").bind(digest)),
    }
    Settled::Done
}

fn note(edit: &mut Edit, MessageId { run, step, id }: MessageId, set: Sql) {
    let update = Sql::new("UPDATE durable_queue SET").then(set).text("WHERE run_key = ? AND step = ? AND id = ?");
    edit.other_writes.push(update.bind(run).bind(step).bind(id));
}

fn stall(edit: &mut Edit, run: RunKey, step: Step, cause: Failure) {
    if step != Step::QUERY && !edit.heads[&run].status.has_ended() {
        edit.head(run).stall(step, cause);
    }
}

/// Events may have been appended while the pass was under way. They come before its decisions, and wait for the next.
fn record(edit: &mut Edit, run: RunKey, pass: Pass, read: Seq) -> Settled {
    let head = edit.head(run);
    let newer = read.next().0..=head.last.0;
    (head.consumed, head.awaited, head.compensation) = (pass.consumed, pass.awaited, pass.compensation);
    head.format = head.format.max(pass.format);
    head.unstall(|step| step == Step::RUN);
    let mut again = !newer.is_empty();
    for mut decision in pass.decisions {
        again |= decision.carry(newer.clone().map(Seq));
        edit.append(run, decision);
    }
    if again {
        edit.resume(run);
    }
    Settled::Recorded(if newer.is_empty() && !edit.marked.contains(&run) { edit.heads[&run].last } else { read })
}
