//! What can become of a message, and what each of those does to its run.

use std::{collections::BTreeSet, time::Duration};

use super::{
    changes::Changes,
    message::{Claim, Delivery},
    writes::{Answer, Author, Note, Uncounted},
};
use crate::{
    journal::{Event, Failure, Json, Remarks, RunKey, Seq, Step, Timestamp, Unread},
    workflow::Pass,
};

/// What is to become of a message.
#[derive(Clone, Debug)]
pub enum Verdict {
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
    GiveBack { delivery: Delivery, delay: Duration },
    /// Return it to its queue, and stall its run.
    Refuse { delivery: Delivery, cause: Failure },
    /// Keep it, and note that its attempt is under way, and how far it has got.
    Progress { checkpoint: Option<Json> },
    /// Keep it, and store what its attempt has told those who watch the run.
    Remarks(Author, Remarks),
    /// Keep it, and note a digest of the outcome that chaos is about to lose, so that it does that only once.
    Rehearsed { digest: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settled {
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
        matches!(self, Self::Progress { .. } | Self::Remarks(..) | Self::Rehearsed { .. })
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
            Self::Answer { answer: Ok(value), .. } | Self::Progress { checkpoint: Some(value) } => value.bytes(),
            Self::Remarks(_, remarks) => remarks.bytes(),
            Self::Pass { pass, .. } => pass.payload_bytes(),
            _ => self.events().iter().map(Event::payload_bytes).sum(),
        }
    }
}

impl Changes {
    /// Applies a verdict, if its claim stands. The runs that are `gone` have been pruned.
    pub fn settle(&mut self, claim: Claim, verdict: Verdict, gone: &BTreeSet<RunKey>) -> Settled {
        let (Claim { message, token }, run) = (claim, claim.message.run);
        if self.messages.get(&message).is_none_or(|(stamped, _)| *stamped != token) {
            return Settled::Stale;
        }
        if gone.contains(&run) && !matches!(verdict, Verdict::Ack) {
            self.ack(message);
            return Settled::Stale;
        }
        if !self.heads.contains_key(&run) && !matches!(verdict, Verdict::Ack) {
            return Settled::Busy;
        }
        // A later release has made the run its own since the take. The check of claims returns the message.
        if self.heads.get(&run).is_some_and(|head| head.check_format().is_err())
            && !matches!(verdict, Verdict::GiveBack { .. })
        {
            return Settled::Stale;
        }
        match verdict {
            Verdict::Ack => self.ack(message),
            Verdict::Append(_) | Verdict::Stall(_) if message.step == Step::ALERT => self.ack(message),
            Verdict::Alerting(verdict, alert) => {
                if !self.heads[&run].status.has_ended() {
                    self.open(run, &alert, self.now);
                }
                return self.settle(claim, *verdict, gone);
            }
            Verdict::Append(event) => {
                self.ack(message);
                self.deliver(run, event);
            }
            Verdict::Pass { pass, base, read } => {
                self.ack(message);
                if self.heads[&run].consumed == base && self.heads[&run].began <= read {
                    return Settled::Recorded(self.record(run, pass, read));
                }
                self.resume(run);
                return Settled::Stale;
            }
            Verdict::Answer { mut answer, expires } => {
                if let Ok(value) = &mut answer {
                    self.heads[&run].fit_to_format(value);
                }
                self.ack(message);
                self.writes.answers.push(Answer { question: message.id, expires, answer });
            }
            Verdict::Stall(cause) => {
                self.ack(message);
                self.stall(run, message.step, cause);
            }
            Verdict::GiveBack { delivery, delay } => {
                self.give_back(message, Delivery { due: self.now.after(delay), ..delivery })
            }
            Verdict::Refuse { delivery, cause } => {
                self.give_back(message, Delivery { due: self.now, ..delivery });
                self.stall(run, Step::RUN, cause);
            }
            Verdict::Progress { mut checkpoint } => {
                if let Some(value) = &mut checkpoint {
                    self.heads[&run].fit_to_format(value);
                }
                self.writes.notes.push((message, Note::Progress(checkpoint)));
            }
            Verdict::Remarks(author, remarks) => self.writes.remarks.push((run, Some(author), remarks)),
            Verdict::Rehearsed { digest } => self.writes.notes.push((message, Note::Rehearsed(digest))),
        }
        Settled::Done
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
        head.setback.disputed = None;
        let was_live = !head.status.has_ended();
        if was_live {
            let through = if pass.unread.waiting.is_empty() { Seq::default() } else { read };
            head.unread = Unread { through, labelled: head.unread.labelled, ..pass.unread };
        }
        self.writes.remarks.extend((!pass.remarks.is_empty()).then_some((run, None, pass.remarks)));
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
        if pass.culprit.is_some() {
            self.head(run).setback.culprit = pass.culprit;
        }
        if again {
            self.resume(run);
        }
        if newer.is_empty() && !self.marked.contains(&run) { self.heads[&run].last } else { read }
    }
}
