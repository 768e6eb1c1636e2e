//! Checks that an accepted signal is received, starts the next run, or is reported as unread. The workflow streams each
//! signal that it receives, so the judge need not trust the engine about that.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::{
    journal::{Event, RunKey, Step},
    rules::Head,
};
use durable_store::simulated::Fact;

use super::{Judge, Records, ensure};
use crate::program::GO;

#[derive(Default)]
pub(super) struct Signals {
    /// The signals that were sent with a start that could reuse its id, and have not yet started a run.
    may_start: BTreeSet<u64>,
    /// For each run, the signals that it has accepted, and has neither received nor passed on.
    unreceived: BTreeMap<RunKey, BTreeSet<u64>>,
    accepted: BTreeMap<RunKey, BTreeSet<u64>>,
    /// For each run that has gone back, the signals that it may be given again, and so may yet pass on.
    again: BTreeMap<RunKey, BTreeSet<u64>>,
}

impl Signals {
    /// Removes the signal from a run that completed in this transaction, and returns whether such a run held it. If so,
    /// the signal may appear again in another run's journal.
    pub fn take_from_ended(&mut self, number: u64, all: &[Fact]) -> bool {
        let take =
            |signals: &mut BTreeMap<_, BTreeSet<_>>, run| signals.get_mut(&run).is_some_and(|it| it.remove(&number));
        completed(all).any(|run| take(&mut self.unreceived, run) | take(&mut self.again, run))
    }

    pub fn deliver_again(&mut self, run: RunKey) {
        self.again.insert(run, self.accepted.get(&run).cloned().unwrap_or_default());
    }

    pub fn accept(&mut self, run: RunKey, number: u64, all: &[Fact]) {
        let is_new = all.iter().any(|fact| matches!(fact, Fact::Created { run: made, .. } if *made == run));
        if is_new && !self.unreceived.contains_key(&run) {
            self.may_start.remove(&number);
        }
        self.unreceived.entry(run).or_default().insert(number);
        self.accepted.entry(run).or_default().insert(number);
    }

    /// Whether a run with the same id completed in this transaction, and held a signal that may start a new run.
    pub fn explains_start(&self, all: &[Fact], had_id: impl Fn(RunKey) -> bool) -> bool {
        let mut held = completed(all)
            .filter(|&run| had_id(run))
            .flat_map(|run| [self.unreceived.get(&run), self.again.get(&run)])
            .flatten();
        held.any(|held| !held.is_disjoint(&self.may_start))
    }
}

impl Records {
    /// Notes the signals that workflows have streamed as received. Call this before checking the transaction's facts
    /// one by one.
    pub(super) fn note_received(&mut self, all: &[Fact]) {
        for fact in all {
            if let Fact::Streamed { run, step: Step::RUN, items, .. } = fact
                && let Some(held) = self.signals.unreceived.get_mut(run)
            {
                for item in items.lines() {
                    held.remove(&serde_json::from_str::<[u64; 1]>(item).unwrap()[0]);
                }
            }
        }
    }

    /// Checks that no run completed while holding a signal that should have started the next run. Call this after
    /// checking the transaction's facts one by one.
    pub(super) fn check_passed_on(&self, all: &[Fact]) -> Result<(), String> {
        completed(all).try_for_each(|run| {
            let lost = self.signals.unreceived.get(&run).and_then(|it| it.intersection(&self.signals.may_start).next());
            ensure(lost.is_none(), || {
                format!("{}: it completed without {lost:?}, and no run has that", self.runs[&run].name)
            })
        })
    }
}

impl Judge {
    pub fn sent_with_start(&self, number: u64) {
        self.records().signals.may_start.insert(number);
    }

    /// Checks that a run that has ended reports every signal that it never received.
    pub fn check_reported(&self, run: &Head) {
        self.check(None, |records| {
            let unreceived = records.signals.unreceived.get(&run.key).map_or(0, BTreeSet::len) as u64;
            let reported = run.unread.waiting.get(GO.name()).copied().unwrap_or(0);
            ensure(reported >= unreceived && (unreceived == 0 || run.unread.labelled), || {
                format!(
                    "{}: {unreceived} signal(s) were never received, and it reports {reported}",
                    records.runs[&run.key].name
                )
            })
        });
    }
}

fn completed(all: &[Fact]) -> impl Iterator<Item = RunKey> {
    all.iter().filter_map(|fact| match fact {
        Fact::Appended { run, entry } if matches!(entry.event, Event::ExecutionCompleted { .. }) => Some(*run),
        _ => None,
    })
}
