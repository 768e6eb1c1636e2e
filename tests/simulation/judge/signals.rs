//! An accepted signal is received, or starts the next run, or is reported. The workflow streams each one that it
//! receives, so the judge does not depend on the engine's word for that.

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
    /// Those that were sent with a start that could reuse its id, and have not started a run.
    may_start: BTreeSet<u64>,
    /// For each run, those that it has accepted, and has neither received nor passed on.
    unreceived: BTreeMap<RunKey, BTreeSet<u64>>,
}

impl Signals {
    /// Whether a run that has just completed holds this signal, so that it may appear in another's journal.
    pub fn take_from_ended(&mut self, number: u64, all: &[Fact]) -> bool {
        completed(all).any(|run| self.unreceived.get_mut(&run).is_some_and(|held| held.remove(&number)))
    }

    pub fn accept(&mut self, run: RunKey, number: u64, all: &[Fact]) {
        let is_new = all.iter().any(|fact| matches!(fact, Fact::Created { run: made, .. } if *made == run));
        if is_new && !self.unreceived.contains_key(&run) {
            self.may_start.remove(&number);
        }
        self.unreceived.entry(run).or_default().insert(number);
    }

    /// Whether a completed run's signal accounts for a new run with its id.
    pub fn explains_start(&self, all: &[Fact], had_id: impl Fn(RunKey) -> bool) -> bool {
        let mut held = completed(all).filter(|&run| had_id(run)).filter_map(|run| self.unreceived.get(&run));
        held.any(|held| !held.is_disjoint(&self.may_start))
    }
}

impl Records {
    /// Comes before the facts of a transaction are heard one by one.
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

    /// Comes after them.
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

    /// For a run that has ended.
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
