//! Decides which wait ends next: of those that can, the one whose event came first in the journal.
//!
//! No wait ends on its first poll, even if its event is there already. It asks for a turn, and turns are handed out
//! one at a time, so a race has the same winner whatever order its sides are polled in.

use std::{
    collections::{BTreeMap, BTreeSet},
    task::Waker,
};

use crate::journal::Seq;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WaitId(u64);

#[derive(Default)]
pub(super) struct Turns {
    last_id: u64,
    waits: BTreeMap<WaitId, Wait>,
    asked: BTreeSet<(Seq, WaitId)>,
    current: Option<(Seq, WaitId)>,
}

struct Wait {
    waker: Waker,
    /// The event of the request to cancel, if one has interrupted this wait.
    interrupted: Option<Seq>,
}

impl Turns {
    pub fn new_id(&mut self) -> WaitId {
        self.last_id += 1;
        WaitId(self.last_id)
    }

    /// Whether the wait may end now. `by` is the event that can end it, if one has come. A wait that may not end yet is
    /// woken when its turn comes.
    pub fn poll(&mut self, id: WaitId, by: Option<Seq>, waker: &Waker) -> bool {
        if by.is_some_and(|seq| self.current == Some((seq, id))) {
            self.current = None;
            return true;
        }
        let wait = self.waits.entry(id).or_insert_with(|| Wait { waker: waker.clone(), interrupted: None });
        wait.waker.clone_from(waker);
        self.asked.extend(by.map(|seq| (seq, id)));
        false
    }

    /// Asks for a turn for a wait whose event has just arrived.
    pub fn ask(&mut self, id: WaitId, by: Seq) {
        self.asked.insert((by, id));
    }

    /// Hands out the next turn, and returns the waker of the wait that gets it.
    pub fn next(&mut self) -> Option<Waker> {
        loop {
            self.current = self.asked.pop_first();
            if let Some(waker) = self.waker(self.current?.1) {
                return Some(waker);
            }
        }
    }

    pub fn waker(&self, id: WaitId) -> Option<Waker> {
        self.waits.get(&id).map(|wait| wait.waker.clone())
    }

    pub fn interrupt_all(&mut self, by: Seq) {
        for (id, wait) in &mut self.waits {
            wait.interrupted = Some(by);
            self.asked.insert((by, *id));
        }
    }

    pub fn interrupted(&self, id: WaitId) -> Option<Seq> {
        self.waits.get(&id)?.interrupted
    }

    pub fn end(&mut self, id: WaitId) {
        self.waits.remove(&id);
    }

    pub fn is_idle(&self) -> bool {
        self.waits.is_empty()
    }
}
