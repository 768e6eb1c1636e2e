//! What can become of a message, and what each of those does to its run.

use std::{collections::BTreeSet, time::Duration};

use super::{
    changes::Changes,
    message::{Claim, Delivery},
    writes::{Answer, Author, Note, Uncounted},
};
use crate::{
    journal::{Event, Failure, Json, ProgressUpdate, RunKey, Seq, Step, Timestamp, Unread},
    workflow::Pass,
};

/// What is to become of a message.
#[derive(Clone, Debug)]
pub enum Completion {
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
    Alerting(Box<Completion>, Event),
    /// Return it to its queue.
    GiveBack { delivery: Delivery, delay: Duration },
    /// Return it to its queue, and stall its run.
    Refuse { delivery: Delivery, cause: Failure },
    /// Keep it, and note that its attempt is under way, and how far it has got.
    Progress { checkpoint: Option<Json> },
    /// Keep it, and store what its attempt has told those who watch the run.
    ProgressUpdate(Author, ProgressUpdate),
    /// Keep it, and note a digest of the outcome that chaos is about to lose, so that it does that only once.
    Rehearsed { digest: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommitOutcome {
    Done,
    /// A pass is recorded, and nothing up to this event is news to its replay.
    Recorded(Seq),
    /// Another transaction has the run's lock. Nothing was written; come back for it.
    Busy,
    /// The claim is not this worker's any more, or another pass came between. The verdict counted for nothing.
    Stale,
}

impl Completion {
    /// Whether the message stays in hand.
    pub fn keeps(&self) -> bool {
        matches!(self, Self::Progress { .. } | Self::ProgressUpdate(..) | Self::Rehearsed { .. })
    }

    pub fn events(&self) -> &[Event] {
        match self {
            Self::Append(event) => std::slice::from_ref(event),
            Self::Pass { pass, .. } => &pass.decisions,
            Self::Alerting(completion, _) => completion.events(),
            _ => &[],
        }
    }

    /// The size of the users' values in it.
    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Answer { answer: Ok(value), .. } | Self::Progress { checkpoint: Some(value) } => value.bytes(),
            Self::ProgressUpdate(_, progress_update) => progress_update.bytes(),
            Self::Pass { pass, .. } => pass.payload_bytes(),
            _ => self.events().iter().map(Event::payload_bytes).sum(),
        }
    }
}

impl Changes {
    /// Applies a verdict, if its claim stands. The runs that are `gone` have been pruned.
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
        // A later release has made the run its own since the take. The check of claims returns the message.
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
                    self.open(run, &alert, self.now);
                }
                return self.complete(claim, *completion, gone);
            }
            Completion::Append(event) => {
                self.ack(message);
                self.deliver(run, event);
            }
            Completion::Pass { pass, base, read } => {
                self.ack(message);
                if self.heads[&run].consumed == base && self.heads[&run].began <= read {
                    return CommitOutcome::Recorded(self.record(run, pass, read));
                }
                self.resume(run);
                return CommitOutcome::Stale;
            }
            Completion::Answer { mut answer, expires } => {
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
                self.writes.notes.push((message, Note::Progress(checkpoint)));
            }
            Completion::ProgressUpdate(author, progress_update) => {
                self.writes.progress_update.push((run, Some(author), progress_update))
            }
            Completion::Rehearsed { digest } => self.writes.notes.push((message, Note::Rehearsed(digest))),
        }
        CommitOutcome::Done
    }

    fn stall(&mut self, run: RunKey, step: Step, cause: Failure) {
        if step != Step::QUERY && !self.heads[&run].status.has_ended() {
            self.head(run).stall(step, cause);
        }
    }

    /// Events may have been appended while the pass was under way. They come before its decisions, and wait for the next.
    /// Gives the last event that is no news to the replay.
    pub fn record(&mut self, run: RunKey, pass: Pass, read: Seq) -> Seq {
        let head = self.head(run);
        let newer = read.next().0..=head.last.0;
        (head.consumed, head.awaited, head.compensation) = (pass.consumed, pass.awaited, pass.compensation);
        head.format = head.format.max(pass.format);
        head.unstall(|step| step == Step::RUN);
        head.failure_info.disputed = None;
        let was_live = !head.status.has_ended();
        if was_live {
            let through = if pass.unread.waiting.is_empty() { Seq::default() } else { read };
            head.unread = Unread { through, labelled: head.unread.labelled, ..pass.unread };
        }
        if !pass.progress_update.is_empty() {
            self.writes.progress_update.push((run, None, pass.progress_update));
        }
        let mut again = !newer.is_empty();
        for mut decision in pass.decisions {
            again |= decision.carry(newer.clone().map(Seq));
            self.append(run, decision);
        }
        // The pass has counted the signals that it read, so the store need look only if there are more, or any to pass on.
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
