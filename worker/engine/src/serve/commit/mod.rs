//! Gets verdicts committed. This part owns the verdicts that wait, and knows what to do when the database refuses one.

mod batches;
mod give_back;
mod report;

use std::{convert::Infallible, rc::Rc, time::Duration};

use durable_core::{
    error::Error,
    journal::{Failure, kind},
    rules::{LARGE_BYTES, Queue, Settled, Verdict},
};
use durable_store::{Committed, SessionId, Settlement, Taken};
use tokio::time::sleep;

use self::{batches::Line, report::report};
use crate::serve::{
    common::{Use, Worker},
    session::{Claimed, Session},
};

pub(crate) use self::give_back::{after_death, give_back, give_back_counted};

const LONGEST_PAUSE: Duration = Duration::from_millis(250);

pub(crate) struct Committer {
    worker: Rc<Worker>,
    session: Rc<Session>,
    small: Line,
    /// These are committed apart, so that no small verdict waits for them.
    large: Line,
}

impl Committer {
    pub fn new(worker: Rc<Worker>, session: Rc<Session>) -> Self {
        Self { worker, session, small: Line::default(), large: Line::default() }
    }

    pub async fn run(&self) -> Infallible {
        tokio::select! {
            biased;
            never = self.small.commit(&self.worker, &self.session) => never,
            never = self.large.commit(&self.worker, &self.session) => never,
        }
    }

    /// Commits a verdict, or what the message's queue falls back on when the database refuses. It returns `Stale` unless
    /// this very verdict is known to be committed.
    pub async fn settle(&self, claimed: &Claimed, verdict: Verdict) -> Settled {
        self.note(claimed, verdict).await.unwrap_or(Settled::Stale)
    }

    /// The same. A verdict that keeps its message has nothing to fall back on, so this says why it can never be committed.
    pub async fn note(&self, claimed: &Claimed, verdict: Verdict) -> Result<Settled, Failure> {
        self.insist(claimed, Settlement::new(&claimed.taken, verdict, claimed.moment())).await.map(|it| it.settled)
    }

    /// Commits an outcome, and its onward pass with it unless anything goes wrong.
    pub async fn settle_onward(&self, claimed: &Claimed, settlement: Settlement) -> Committed {
        self.insist(claimed, settlement).await.unwrap_or(Settled::Stale.into())
    }

    async fn insist(&self, claimed: &Claimed, settlement: Settlement) -> Result<Committed, Failure> {
        let (worker, taken, at) = (&self.worker, &claimed.taken, settlement.at);
        let _counted = worker.budget.reserve(taken.queue.role(), Use::Verdicts, settlement.payload_bytes());
        let (mut settlement, mut pause) = (Rc::new(settlement), Duration::from_millis(1));
        let (mut fell_back, mut refusals) = (false, 0);
        loop {
            let fallback = match self.submit(claimed.session, settlement.clone()).await {
                Ok(Committed { settled: Settled::Busy, .. }) => None,
                Ok(committed @ Committed { settled, .. }) => {
                    report(worker, taken, &settlement, settled);
                    // Whoever took its message away has left a straggler's row.
                    if settled == Settled::Stale && taken.queue == Queue::Activity {
                        self.session.doubt();
                    }
                    return Ok(if fell_back { Settled::Stale.into() } else { committed });
                }
                Err(_) if settlement.onward.is_some() => {
                    settlement = Rc::new(Settlement::new(taken, settlement.verdict.clone(), at));
                    continue;
                }
                // An attempt's work is too dear to throw away, and a timer that fell due afresh could be overtaken.
                // A pass is cheap to repeat.
                Err(Error::Unavailable(_) | Error::Config(_)) if taken.queue != Queue::Resume || fell_back => None,
                Err(Error::Unavailable(_) | Error::Config(_)) => Some(give_back(taken)),
                Err(_) if fell_back => None,
                Err(error @ (Error::Internal(_) | Error::Conflict(_))) if taken.queue != Queue::Activity => {
                    Some(give_back_counted(taken, &worker.options, &format!("its commit failed: {error}")))
                }
                Err(Error::Internal(_) | Error::Conflict(_)) if refusals + 1 < worker.options.max_give_backs => {
                    refusals += 1;
                    None
                }
                Err(error) => Some(match (&settlement.verdict, unstorable(taken, &error)) {
                    (verdict, cause) if verdict.keeps() => return Err(cause),
                    (&Verdict::Answer { expires, .. }, cause) => Verdict::Answer { answer: Err(cause), expires },
                    (_, cause) => Verdict::Stall(cause),
                }),
            };
            match fallback {
                Some(verdict) => (settlement, fell_back) = (Rc::new(Settlement::new(taken, verdict, at)), true),
                None => {
                    sleep(pause).await;
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
            }
        }
    }

    async fn submit(&self, session: SessionId, settlement: Rc<Settlement>) -> Result<Committed, Error> {
        let line = if settlement.payload_bytes() > LARGE_BYTES { &self.large } else { &self.small };
        line.submit(session, settlement).await
    }
}

fn unstorable(taken: &Taken, error: &Error) -> Failure {
    let message = match taken.queue {
        Queue::Activity => format!(
            "the activity {:?} ran, and its commit failed: {error}. After that, durable retry runs it again",
            taken.name
        ),
        _ => format!("a commit failed: {error}. After that, run durable retry"),
    };
    Failure::new(kind::UNSTORABLE, message)
}
