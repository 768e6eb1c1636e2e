//! Runs a test's run and its real children on one clock. Each run has a `Memory` of its own. This module does the
//! store's work between them: it gives a parent its child's outcome, and applies a child's parent-close policy.

use std::collections::{BTreeSet, HashMap};

use super::memory::{Memory, Queued};
use crate::{
    journal::{Event, ParentClose, Seq, Step, Timestamp},
    rules::{Body, Head, Parent},
    workflow::{Code, Pass, Replay},
};

pub(super) struct Family {
    /// All the runs, with the run under test first. A run's index here is called its place.
    pub members: Vec<FamilyRun>,
    /// The workflows that run as real children.
    pub workflows: HashMap<&'static str, Code>,
    live: BTreeSet<usize>,
}

pub(super) struct FamilyRun {
    pub memory: Memory,
    /// The cached copy of the workflow, and the last event that it knows of.
    copy: Option<(Replay, Seq)>,
    /// Each pass, with where the run had last begun, the last event that it had consumed, the last that the pass read,
    /// and the time.
    pub passes: Vec<(Pass, [Seq; 3], Timestamp)>,
    /// The run's parent, with the parent's index in `Family::members`.
    parent: Option<(usize, Parent)>,
    /// Whether the run's parent has told it to stop.
    is_let_go: bool,
}

impl Family {
    pub fn new(memory: Memory) -> Self {
        Self { members: vec![FamilyRun::new(memory, None)], workflows: HashMap::new(), live: [0].into() }
    }

    pub fn now(&self) -> Timestamp {
        self.members[0].memory.now()
    }

    pub fn set_clock(&mut self, now: Timestamp) {
        self.live.iter().chain([&0]).for_each(|&place| self.members[place].memory.set_clock(now));
    }

    pub fn live(&self) -> Vec<usize> {
        self.live.iter().copied().collect()
    }

    /// Finds the first live run that has new events or has ended. Runs its pass, or reports its end to its parent.
    /// Returns false if there was nothing to do.
    pub fn move_on(&mut self) -> bool {
        let is_due = |member: &FamilyRun| {
            member.memory.ending().is_some()
                || member.copy.as_ref().is_none_or(|(_, seen)| *seen < member.memory.last())
        };
        let Some(&place) = self.live.iter().find(|&&place| is_due(&self.members[place])) else { return false };
        let member = &mut self.members[place];
        match (member.memory.ending(), member.parent) {
            (None, _) => member.pass(),
            (Some(outcome), parent) => {
                self.live.remove(&place);
                if let Some((parent, Parent { step, .. })) = parent {
                    self.members[parent].memory.append(Event::child_ended(step, outcome));
                }
            }
        }
        self.start_children(place);
        self.let_children_go(place);
        true
    }

    /// The message that is due first, with its due time and the index of its run.
    pub fn next_message(&self) -> Option<(Timestamp, usize, &Queued)> {
        let first = |&place: &usize| {
            let is_ready = |(_, it): &(_, &Queued)| !matches!(it.body, Body::Settle { from, undone } if self.is_undoing(place, from) || self.has_failed_to_undo(place, undone));
            self.members[place].memory.messages().find(is_ready).map(|(due, message)| (due, place, message))
        };
        self.live.iter().filter_map(first).min_by_key(|(due, place, _)| (*due, *place))
    }

    /// Whether a child that was made at step `from` or later, and was told to stop, is still live. Its descendants
    /// count too, if they were also told to stop.
    fn is_undoing(&self, place: usize, from: Step) -> bool {
        let is_below = |&live: &usize| {
            let mut line =
                std::iter::successors(Some(&self.members[live]), |member| Some(&self.members[member.parent?.0]));
            self.members[live].is_let_go
                && line
                    .any(|it| it.is_let_go && it.parent.is_some_and(|(parent, it)| parent == place && it.step >= from))
        };
        self.live.iter().any(is_below)
    }

    fn has_failed_to_undo(&self, place: usize, step: Option<Step>) -> bool {
        let is_it =
            |member: &&FamilyRun| member.parent.is_some_and(|(parent, it)| (parent, Some(it.step)) == (place, step));
        step.is_some()
            && self.members.iter().find(is_it).is_some_and(|it| it.is_let_go && it.memory.head().has_failed_to_undo())
    }

    fn start_children(&mut self, place: usize) {
        for child in std::mem::take(&mut self.members[place].memory.made) {
            let (Some(code), Some(parent)) = (self.workflows.get(&*child.workflow).cloned(), child.parent) else {
                continue;
            };
            self.members[place].memory.children.remove(&parent.step);
            if self.members.iter().any(|member| *member.memory.head().id == *child.id) {
                self.members[place].memory.append(child.id_is_taken(parent.step));
                continue;
            }
            let memory = Memory::of(code, child, self.now(), self.members.len() as u64);
            self.live.insert(self.members.len());
            self.members.push(FamilyRun::new(memory, Some((place, parent))));
        }
    }

    fn let_children_go(&mut self, place: usize) {
        for places in std::mem::take(&mut self.members[place].memory.let_go) {
            for &child in &self.live {
                let member = &mut self.members[child];
                let is_left =
                    |it: &Parent| !places.runs.is_empty() || places.steps.iter().any(|(_, step)| *step == it.step);
                let policy =
                    member.parent.filter(|(parent, it)| *parent == place && is_left(it)).map(|(_, it)| it.on_close);
                if let Some(event) = policy.and_then(ParentClose::event) {
                    member.is_let_go = true;
                    member.memory.append(event);
                }
            }
        }
    }
}

impl FamilyRun {
    fn new(memory: Memory, parent: Option<(usize, Parent)>) -> Self {
        Self { memory, copy: None, passes: Vec::new(), parent, is_let_go: false }
    }

    fn pass(&mut self) {
        let (&Head { began, consumed, .. }, now) = (self.memory.head(), self.memory.now());
        let (mut replay, seen) = self.copy.take().unwrap_or_else(|| (self.memory.fresh(), began.previous()));
        let read = self.memory.last();
        let pass = replay.advance(self.memory.journal(seen.next(), read), now);
        let pass = pass.unwrap_or_else(|cause| panic!("the run would stall: {cause}"));
        self.passes.push((pass.clone(), [began, consumed, read], now));
        let seen = self.memory.record(pass, read);
        self.copy = replay.is_live().then_some((replay, seen));
    }
}
