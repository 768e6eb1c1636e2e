//! The completions that a claimed message can have, and what each of them does to the message's run.

use std::{collections::BTreeSet, time::Duration};

use super::{
    changes::Changes,
    message::{Claim, Delivery},
    writes::{Answer, MessageUpdate, ProgressOrigin, Uncounted},
};
use crate::{
    journal::{Event, Failure, Json, LogBatch, ProgressUpdate, RunKey, Seq, Step, Timestamp, Unread},
    workflow::Pass,
};

/// What is to become of a claimed message.
#[derive(Clone, Debug)]
pub enum Completion {
    /// Ack the message, and leave its run untouched.
    Ack,
    /// Ack the message, and append an event.
    Append(Event),
    /// Ack the message, and record a pass. The run had consumed `base` when the pass began, and the pass read up to `read`.
    Pass { pass: Pass, base: Seq, read: Seq },
    /// Ack the message, and store this answer for the caller of a query.
    Answer { answer: std::result::Result<Json, Failure>, expires: Timestamp },
    /// Ack the message, and stall its run.
    Stall(Failure),
    /// Apply the inner completion, and queue the `on_failure` activity that the event schedules.
    Alerting(Box<Completion>, Event),
    /// Return the message to its queue.
    GiveBack { delivery: Delivery, delay: Duration },
    /// Return the resume to its queue, and mark its run as a job: its name has turned out to be an activity's.
    AsJob(Delivery),
    /// Return the message to its queue, and stall its run.
    Refuse { delivery: Delivery, cause: Failure },
    /// Keep the claim, and record that the attempt is under way, with its checkpoint if it has one.
    Progress { checkpoint: Option<Json> },
    /// Keep the claim, and store the attempt's progress update.
    ProgressUpdate(ProgressOrigin, ProgressUpdate),
    /// Keep the claim, and store some of the attempt's log.
    Log(LogBatch),
    /// Keep the claim, and store a digest of the outcome that a chaos test is about to discard, so that it does so only
    /// once.
    FirstOutcome { digest: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommitOutcome {
    Done,
    /// A pass was recorded, and its cached workflow has seen everything up to this event.
    Recorded(Seq),
    /// Another transaction has the run's lock. Nothing was written, so the completion must be tried again.
    Busy,
    /// The worker has lost the claim, or another pass was recorded first. The completion was discarded.
    Stale,
}

impl Completion {
    /// Whether the message stays in flight after this completion.
    pub fn keeps(&self) -> bool {
        matches!(self, Self::Progress { .. } | Self::ProgressUpdate(..) | Self::Log(_) | Self::FirstOutcome { .. })
    }

    pub fn events(&self) -> &[Event] {
        match self {
            Self::Append(event) => std::slice::from_ref(event),
            Self::Pass { pass, .. } => &pass.decisions,
            Self::Alerting(completion, _) => completion.events(),
            _ => &[],
        }
    }

    /// The size of the users' values in this completion.
    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Answer { answer: Ok(value), .. } | Self::Progress { checkpoint: Some(value) } => value.bytes(),
            Self::ProgressUpdate(_, progress_update) => progress_update.bytes(),
            Self::Log(batch) => batch.body.len(),
            Self::Pass { pass, .. } => pass.payload_bytes(),
            _ => self.events().iter().map(Event::payload_bytes).sum(),
        }
    }
}

impl Changes {
    /// Applies a completion, if its claim still stands. `gone` holds the runs that have been pruned.
    pub fn complete(&mut self, claim: Claim, completion: Completion, gone: &BTreeSet<RunKey>) -> CommitOutcome {
        let (Claim { message, token }, run) = (claim, claim.message.run);
        if self.messages.get(&message).is_none_or(|(stamped, _)| *stamped != token) {
            return CommitOutcome::Stale;
        }
        if gone.contains(&run) && !matches!(completion, Completion::Ack) {
            self.ack(message);
            return CommitOutcome::Stale;
        }
        if !self.heads.contains_key(&run) && !matches!(completion, Completion::Ack) {
            return CommitOutcome::Busy;
        }
        // A later release has raised the run's format since the claim. The worker returns the message when it
        // reconciles its claims.
        if self.heads.get(&run).is_some_and(|head| head.check_format().is_err())
            && !matches!(completion, Completion::GiveBack { .. })
        {
            return CommitOutcome::Stale;
        }
        match completion {
            Completion::Ack => self.ack(message),
            Completion::Append(_) | Completion::Stall(_) if message.step == Step::ALERT => self.ack(message),
            Completion::Alerting(completion, alert) => {
                if !self.heads[&run].status.has_ended() {
                    self.open(run, &alert, self.now, None);
                }
                return self.complete(claim, *completion, gone);
            }
            Completion::Append(event) => {
                self.ack(message);
                self.deliver_or_end_job(run, event);
            }
            Completion::AsJob(delivery) => {
                self.head(run).is_job = true;
                self.give_back(message, delivery);
            }
            Completion::Pass { pass, base, read } => {
                self.ack(message);
                if self.heads[&run].consumed == base && self.heads[&run].began <= read {
                    return CommitOutcome::Recorded(self.record(run, pass, read));
                }
                self.resume(run);
                return CommitOutcome::Stale;
            }
            Completion::Answer { answer, expires } => {
                let mut answer = answer.and_then(|value| value.for_row("query's answer").map_err(Failure::invalid));
                if let Ok(value) = &mut answer {
                    self.heads[&run].fit_to_format(value);
                }
                self.ack(message);
                self.writes.answers.push(Answer { question: message.id, expires, answer });
            }
            Completion::Stall(cause) => {
                self.ack(message);
                self.stall(run, message.step, cause);
            }
            Completion::GiveBack { delivery, delay } => {
                self.give_back(message, Delivery { due: self.now.after(delay), ..delivery })
            }
            Completion::Refuse { delivery, cause } => {
                self.give_back(message, Delivery { due: self.now, ..delivery });
                self.stall(run, Step::RUN, cause);
            }
            Completion::Progress { mut checkpoint } => {
                if let Some(value) = &mut checkpoint {
                    self.heads[&run].fit_to_format(value);
                }
                self.writes.notes.push((message, MessageUpdate::Progress(checkpoint)));
            }
            Completion::ProgressUpdate(author, progress_update) => {
                self.writes.progress_updates.push((run, author, progress_update))
            }
            Completion::Log(batch) => self.writes.logs.push((run, batch)),
            Completion::FirstOutcome { digest } => {
                self.writes.notes.push((message, MessageUpdate::FirstOutcome(digest)))
            }
        }
        CommitOutcome::Done
    }

    fn stall(&mut self, run: RunKey, step: Step, cause: Failure) {
        if step != Step::QUERY && !self.heads[&run].status.has_ended() {
            self.head(run).stall(step, cause);
        }
    }

    /// Records a pass that read up to `read`. Events that were appended during the pass come before its decisions, and
    /// wait for the next pass. Returns the event up to which the cached workflow has seen everything.
    pub fn record(&mut self, run: RunKey, mut pass: Pass, read: Seq) -> Seq {
        let head = self.head(run);
        let newer = read.next().0..=head.last.0;
        (head.consumed, head.awaited, head.compensation) = (pass.consumed, pass.awaited, pass.compensation);
        head.format = head.format.max(pass.format);
        head.unstall(|step| step == Step::RUN);
        head.failure_info.disputed = None;
        if head.debouncing.wait.take().is_some() {
            head.debouncing.follows = None;
        }
        let (was_live, began) = (!head.status.has_ended(), head.began);
        if was_live {
            let through = if pass.unread.waiting.is_empty() { Seq::default() } else { read };
            head.unread = Unread { through, labelled: head.unread.labelled, ..pass.unread };
        }
        if let Some(batch) = std::mem::take(&mut pass.progress_update.log).into_batch(Step::RUN, 0) {
            self.writes.logs.push((run, batch));
        }
        if !pass.progress_update.is_empty() {
            let workflow = ProgressOrigin { step: Step::RUN, attempt: 0, writer: began.0, number: 0 };
            self.writes.progress_updates.push((run, workflow, pass.progress_update));
        }
        let mut again = !newer.is_empty();
        for mut decision in pass.decisions {
            again |= decision.carry(newer.clone().map(Seq));
            self.append(run, decision);
        }
        // The pass has counted the signals that it read. The store need look for signals only if there are newer
        // events, or leftovers to pass on.
        if was_live && self.writes.uncounted.remove(&run).is_some() && !(newer.is_empty() && pass.leftovers.is_empty())
        {
            self.writes.uncounted.insert(run, Uncounted { after: read, leftovers: pass.leftovers });
        }
        if pass.failed_step.is_some() {
            self.head(run).failure_info.failed_step = pass.failed_step;
        }
        if again {
            self.resume(run);
        }
        if newer.is_empty() && !self.marked.contains(&run) { self.heads[&run].last } else { read }
    }
}
