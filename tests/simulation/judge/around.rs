//! Checks the guarantees of streams, the inbox, updates and the reuse of ids.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::journal::{Entry, Event, RunKey, Seq, Step, kind};
use durable_store::simulated::Fact;

use super::{Judge, Records, ensure};
use crate::program::GO;

/// How many items a streaming attempt writes. Each item holds its effect's number and its own index.
pub(crate) const ITEMS: u64 = 3;

#[derive(Default)]
pub(super) struct Around {
    /// The number of each stream's last event.
    ends: BTreeMap<RunKey, i64>,
    /// The items that a reader of each stream has, with their steps, and those that it has been told to discard.
    shown: BTreeMap<RunKey, Vec<(Step, String)>>,
    discarded: BTreeMap<RunKey, BTreeSet<(Step, String)>>,
    /// The steps that have streamed.
    steps: BTreeSet<(RunKey, Step)>,
    /// How many items each effect has streamed.
    items: BTreeMap<u64, u64>,
    /// The numbers of the signals and updates that have reached a journal.
    signals: BTreeSet<u64>,
    /// For a signal in the inbox, the signal that was inserted after it in the same transaction.
    followers: BTreeMap<u64, u64>,
    /// The signals whose insertion into the inbox was confirmed, each with its run's id.
    promised: BTreeMap<u64, String>,
    /// Each run's updates that have no answer, by their keys.
    unanswered: BTreeMap<RunKey, BTreeMap<String, Seq>>,
    /// For each id, how many starts have been requested and have not created a run.
    starts_owed: BTreeMap<String, i64>,
}

impl Records {
    pub(super) fn may_take_id(&mut self, id: &str) -> Result<(), String> {
        let is_free = self.runs.values().all(|run| run.id != id || run.ended.is_some());
        ensure(is_free, || format!("{id} was taken from a live run"))?;
        let Some(owed) = self.around.starts_owed.get_mut(id) else { return Ok(()) };
        *owed -= 1;
        // Once a run is pruned, the engine cannot tell a repeated start from a new one.
        ensure(*owed >= 0 || self.allowed.pruning_after.is_some(), || format!("{id}: one start took effect twice"))
    }

    pub(super) fn streamed(
        &mut self,
        run: RunKey,
        last: i64,
        step: Step,
        restarts: bool,
        items: &str,
        goes_back: bool,
    ) -> Result<(), String> {
        let (name, around) = (&self.runs[&run].name, &mut self.around);
        let before = around.ends.insert(run, last).unwrap_or(0);
        let added = items.lines().count() as i64 + i64::from(restarts);
        ensure(before + added == last, || {
            format!("{name}: its stream goes from {before} to {last} with {added} events")
        })?;
        let shown = around.shown.entry(run).or_default();
        let discarded = around.discarded.entry(run).or_default();
        discarded.extend(shown.extract_if(.., |(by, _)| restarts && *by == step));
        for item in items.lines().map(|item| (step, item.to_string())) {
            ensure(!goes_back || discarded.contains(&item), || format!("{name}: {item:?} is sent again wrongly"))?;
            shown.push(item);
        }
        for (place, item) in items.lines().enumerate().filter(|_| step != Step::RUN && !goes_back) {
            let (effect, number): (u64, u64) = serde_json::from_str(item).unwrap();
            let count = around.items.entry(effect).or_default();
            ensure(number == *count, || format!("{name}: step {step} has its item {number} after {count} items"))?;
            *count += 1;
            let begins_again = !around.steps.insert((run, step)) && number == 0;
            ensure(begins_again == (restarts && place == 0), || {
                format!("{name}: the mark that step {step} began again is wrong")
            })?;
        }
        Ok(())
    }
}

impl Around {
    /// Checks that a run that continues as new carries over each update that it has not answered. A retry need not do
    /// so.
    pub fn follow_updates(
        &mut self,
        run: RunKey,
        Entry { seq, event, .. }: &Entry,
        all: &[Fact],
    ) -> Result<(), String> {
        let has = |wanted: fn(&Event) -> bool| {
            all.iter()
                .any(|fact| matches!(fact, Fact::Appended { run: its, entry } if *its == run && wanted(&entry.event)))
        };
        let continues = || {
            has(|it| matches!(it, Event::ExecutionContinued { .. }))
                && !has(|it| matches!(it, Event::ExecutionRetried { .. }))
        };
        let unanswered = self.unanswered.entry(run).or_default();
        match event {
            Event::SignalReceived { name, key, .. } if name != GO.name() => drop(unanswered.insert(key.clone(), *seq)),
            Event::SignalRejected { key, error, .. } if error.kind() == kind::UNANSWERED && continues() => {
                return Err(format!("the update {key} was dropped as it continued"));
            }
            Event::SignalAnswered { key, .. } | Event::SignalRejected { key, .. } => drop(unanswered.remove(key)),
            Event::ExecutionContinued { unreceived, .. } => {
                let lost = unanswered.extract_if(.., |_, seq| !unreceived.contains(seq)).count();
                ensure(lost == 0 || !continues(), || format!("it lost {lost} update(s) as it continued"))?;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn shows_items_of(&self, run: RunKey, step: Step) -> bool {
        self.shown.get(&run).is_some_and(|shown| shown.iter().any(|(by, _)| *by == step))
    }

    pub fn owe_start(&mut self, id: &str) {
        *self.starts_owed.entry(id.into()).or_default() += 1;
    }

    pub fn check_streamed(&self, effect: u64) -> Result<(), String> {
        ensure(self.items.get(&effect) == Some(&ITEMS), || "an outcome came before its attempt's items".into())
    }

    pub fn signalled(&mut self, number: u64) -> Result<(), String> {
        ensure(self.signals.insert(number), || format!("the signal {number} took effect twice"))?;
        let overtaken = self.followers.get(&number).is_some_and(|follower| self.signals.contains(follower));
        ensure(!overtaken, || format!("the signal {number} was overtaken by the next in its transaction"))
    }
}

impl Judge {
    pub fn start_asked(&self, id: &str) {
        self.records().around.owe_start(id);
    }

    pub fn live_key(&self, id: &str) -> Option<RunKey> {
        self.records().runs.iter().find(|(_, run)| run.id == id && run.ended.is_none()).map(|(key, _)| *key)
    }

    pub fn in_order(&self, first: u64, second: u64) {
        self.records().around.followers.insert(first, second);
    }

    pub fn in_inbox(&self, id: &str, signal: u64) {
        self.records().around.promised.insert(signal, id.into());
    }

    /// Checks that each signal in the inbox has either taken effect or been kept as rejected, but not both.
    pub fn check_inbox(&self, is_rejected: impl Fn(u64) -> bool) {
        let promised = self.records().around.promised.clone();
        for (number, id) in promised {
            let has_come = self.records().around.signals.contains(&number);
            if has_come == is_rejected(number) {
                let what = if has_come { "took effect, and is kept as rejected" } else { "is lost" };
                self.fail(Some(&id), format!("{id}: the signal {number} in the inbox {what}"));
            }
        }
    }
}
