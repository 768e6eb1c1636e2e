//! One run's journal in memory, with the store's rules for appending and no database.

use std::collections::HashSet;

use crate::{
    journal::{Entry, Event, FORMAT, Failure, Json, Once, RunKey, Seq, Timestamp},
    workflow::{Code, Identity, Journal, Pass, Replay},
};

#[derive(Clone)]
pub(super) struct Memory {
    code: Code,
    pub identity: Identity,
    pub entries: Vec<Entry>,
    pub began: Seq,
    pub consumed: Seq,
    pub now: Timestamp,
    journalled: HashSet<Once>,
}

impl Memory {
    /// The clock starts at the first moment of 2025.
    pub const START: Timestamp = Timestamp(1_735_689_600_000);

    pub fn new(code: Code, workflow: &str, input: Json) -> Self {
        let identity =
            Identity { key: RunKey(Default::default()), id: "test".into(), workflow: workflow.into(), format: FORMAT };
        let (entries, consumed, journalled) = Default::default();
        let mut memory = Self { code, identity, entries, began: Seq::FIRST, consumed, now: Self::START, journalled };
        memory.append(Event::ExecutionStarted { input });
        memory
    }

    pub fn last(&self) -> Seq {
        Seq(self.entries.len() as i64)
    }

    pub fn ending(&self) -> Option<Result<Json, Failure>> {
        self.entries.last()?.event.ending().map(|(_, outcome)| outcome)
    }

    pub fn append(&mut self, event: Event) {
        if self.ending().is_none() && event.once(self.began).is_none_or(|once| self.journalled.insert(once)) {
            let seq = self.last().next();
            if let Event::ExecutionContinued { .. } = event {
                (self.began, self.consumed) = (seq, seq.previous());
            }
            self.entries.push(Entry { seq, at: self.now, event });
        }
    }

    pub fn record(&mut self, pass: Pass) {
        self.consumed = pass.consumed;
        pass.decisions.into_iter().for_each(|decision| self.append(decision));
    }

    /// A copy of the workflow that has seen nothing.
    pub fn fresh(&self) -> Replay {
        let mut random = fastrand::Rng::with_seed(self.began.0 as u64);
        Replay::new(self.code.clone(), self.identity.clone(), move || random.u128(..))
    }

    /// The events from `first` to `last`.
    pub fn journal(&self, first: Seq, last: Seq) -> Journal {
        let entries = self.entries[first.0 as usize - 1..last.0 as usize].to_vec();
        let carried = match entries.first().map(|entry| &entry.event) {
            Some(Event::ExecutionContinued { unreceived, .. }) => {
                unreceived.iter().map(|seq| self.entries[seq.0 as usize - 1].clone()).collect()
            }
            _ => Vec::new(),
        };
        Journal { entries, carried, consumed: self.consumed, bytes: 0 }
    }
}
