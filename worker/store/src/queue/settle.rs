//! The commit: settles a batch of messages, each in the same transaction as its events and the messages they cause.
//!
//! It is two round trips: one begins, checks the fence, locks the runs and looks; the other writes and commits. Only
//! overdue timers, children and attempts that are cut short take more.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use durable_core::{
    journal::{Culprit, Event, RunKey, Seq, Timestamp},
    rules::{Changes, Claim, Onward, Places, Queue, Settled, Verdict},
};
use durable_protocol::Role;

use super::{
    onward::{claimed, queue_terms, terms},
    take::Taken,
};
use crate::{
    Result,
    db::{Access, SessionId, Store},
    flow::Revision,
    runs::{Overdue, changes, heads},
};

#[derive(Clone, Debug)]
pub struct Settlement {
    pub claim: Claim,
    pub verdict: Verdict,
    /// When what it says happened: the timer fell due, or the attempt ended.
    pub at: Timestamp,
    /// A pass to record with an outcome, if the notices still have this revision.
    pub onward: Option<(Onward, Revision)>,
    /// For an attempt that stalls its run.
    pub culprit: Option<Culprit>,
}

#[derive(Clone, Debug)]
pub struct Committed {
    pub settled: Settled,
    /// The attempt that its onward pass has claimed.
    pub next: Option<Box<Taken>>,
}

impl Settlement {
    pub fn new(taken: &Taken, verdict: Verdict, at: Timestamp) -> Self {
        let stalls = taken.queue == Queue::Activity && matches!(verdict, Verdict::Stall(_));
        let (step, attempts) = (taken.claim.message.step, Some(taken.delivery.failures + 1));
        let culprit = stalls.then(|| Culprit { step, name: taken.name.clone(), attempts });
        Self { claim: taken.claim, verdict, at, onward: None, culprit }
    }

    /// All that it may append.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.verdict.events().iter().chain(self.onward.iter().flat_map(|(onward, _)| &onward.pass.decisions))
    }

    /// The size of the users' values in it.
    pub fn payload_bytes(&self) -> usize {
        self.verdict.payload_bytes() + self.onward.as_ref().map_or(0, |(onward, _)| onward.pass.payload_bytes())
    }
}

impl From<Settled> for Committed {
    fn from(settled: Settled) -> Self {
        Self { settled, next: None }
    }
}

impl Store {
    /// Returns how each was settled, and the roles that now have work. `None` means that the session is gone.
    ///
    /// The batch is asked for once it is this writer's turn, so that it holds all that came up during the wait.
    pub async fn settle(
        &self,
        session: SessionId,
        batch: impl FnOnce() -> Vec<Rc<Settlement>>,
    ) -> Result<Option<(Vec<Committed>, Vec<Role>)>> {
        let (mut tx, opening) = self.begin(Access::Synced, Some(session), None).await?;
        let batch = batch();
        let runs: BTreeSet<_> = batch.iter().map(|it| it.claim.message.run).collect();
        let steps = batch.iter().map(|it| (it.claim.message.run, it.claim.message.step)).collect();
        let mut events: Vec<_> =
            batch.iter().flat_map(|it| it.events().map(|event| (it.claim.message.run, event))).collect();
        let locking = changes::queue_lock(&mut tx, &runs);
        let looking =
            changes::queue_look(&mut tx, Places { steps, ..Places::default() }, &events, |_| Some(Seq::FIRST));
        let asked = batch.iter().any(|it| it.onward.is_some()).then(|| queue_terms(&mut tx, session));
        if tx.has_begun(opening).await?.is_none() {
            return tx.done(None).await;
        }
        let mut changes = changes::locked(&mut tx, locking).await?;
        changes::looked(&mut changes, &mut tx, looking).await?;
        let revision = if let Some(asked) = asked { terms(&mut tx, asked).await? } else { None };

        // That look took it that no run had continued as new, and knew of no overdue timer.
        events.retain(|(run, event)| {
            let began = changes.heads.get(run).map_or(Seq::FIRST, |head| head.began);
            began != Seq::FIRST && event.once(began) != event.once(Seq::FIRST)
        });
        let (mut overdue, mut places) = (BTreeMap::new(), Places::default());
        for (run, before) in may_be_late(&changes, &batch) {
            overdue.insert(run, Overdue::read(&mut tx, &mut changes, run, before).await?);
        }
        overdue.values().for_each(|timers| timers.add_to(&mut places, &mut events));
        changes::look(&mut changes, &mut tx, places, &events).await?;

        // A run that could not be locked may have been pruned, and then never will be.
        let mut gone: BTreeSet<_> = runs.into_iter().filter(|run| !changes.heads.contains_key(run)).collect();
        let busy = heads(&mut tx, gone.clone()).await?;
        gone.retain(|run| !busy.contains_key(run));

        // A note comes last, so that it finds its message gone if another verdict has closed its step. Likewise an
        // onward pass finds that another has moved its run.
        let mut order: Vec<_> = (0..batch.len()).collect();
        order.sort_by_key(|&index| (batch[index].verdict.keeps(), batch[index].onward.is_some()));
        let mut committed = vec![Committed::from(Settled::Stale); batch.len()];
        for index in order {
            let Settlement { claim, verdict, at, onward, culprit } = &*batch[index];
            if let (Verdict::Append(_), Some(timers)) = (verdict, overdue.get_mut(&claim.message.run)) {
                timers.deliver(&mut changes, *at);
            }
            committed[index] = match onward {
                Some((onward, seen)) if revision == Some(*seen) && !gone.contains(&claim.message.run) => Committed {
                    settled: changes.settle_onward(*claim, verdict.clone(), onward.clone()),
                    next: claimed(&changes, *claim, onward).map(Box::new),
                },
                _ => changes.settle(*claim, verdict.clone(), &gone).into(),
            };
            if let Some(culprit) = culprit.as_ref().filter(|_| committed[index].settled == Settled::Done)
                && changes.heads[&claim.message.run].stalled.contains(&culprit.step)
            {
                changes.head(claim.message.run).setback.culprit = Some(culprit.clone());
            }
        }
        changes::write(changes, &mut tx).await?;
        Ok(Some((committed, tx.commit().await?)))
    }
}

/// The runs that may have timers which were due before their events, each with the time of its last such event.
fn may_be_late(changes: &Changes, batch: &[Rc<Settlement>]) -> BTreeMap<RunKey, Timestamp> {
    let mut runs = BTreeMap::new();
    for Settlement { claim, verdict, at, .. } in batch.iter().map(|it| &**it) {
        if let (Verdict::Append(event), Some(head)) = (verdict, changes.heads.get(&claim.message.run))
            && head.check_format().is_ok()
            && Overdue::is_possible(head, event, *at, changes.now)
        {
            // A timer is never early, whatever a worker makes of the time.
            let latest: &mut Timestamp = runs.entry(head.key).or_default();
            *latest = changes.now.min(*at).max(*latest);
        }
    }
    runs
}
