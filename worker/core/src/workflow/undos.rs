//! Tracks the undos that a run owes, and which of its steps need none. Sagas and the workflows of `durable.toml` both use this.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::LocalBoxFuture;

use super::{Context, Result};
use crate::journal::{Compensation, Json, SAFE_UNDOS, Step};

#[derive(Default)]
pub(super) struct Undos {
    /// How many undos of each name the run owes.
    owed: BTreeMap<String, usize>,
    /// How many of those undos are for each step.
    covered: BTreeMap<Step, usize>,
    pub on_failure: Option<String>,
    /// The latest step that is an undo, and the first step that its saga undoes.
    pub latest: Option<(Step, Step)>,
    /// How many activities and children the workflow has asked for.
    pub effects: usize,
    /// The activities that ended before any attempt began, according to the events fed so far.
    pub unattempted: BTreeSet<Step>,
    /// The results that are to be passed to undos, by step. A result is kept even if the workflow had already dropped its step.
    pub results: BTreeMap<Step, Option<Json>>,
    /// The undos of sagas that were dropped, for the executor to finish.
    pub detached: Vec<LocalBoxFuture<'static, Result<()>>>,
}

impl Undos {
    pub fn compensation(&self) -> Compensation {
        let undos = self.owed.keys().take(Compensation::MAX_UNDOS).cloned().collect();
        Compensation { undos, last_step: self.covered.keys().last().copied(), on_failure: self.on_failure.clone() }
    }
}

fn count_down<K: Ord>(counts: &mut BTreeMap<K, usize>, key: K) {
    match counts.get_mut(&key) {
        Some(count @ 2..) => *count -= 1,
        _ => drop(counts.remove(&key)),
    }
}

#[deny(missing_docs)]
impl Context {
    /// Whether this run's format has the undos of [`SAFE_UNDOS`].
    #[doc(hidden)]
    pub fn has_safe_undos(&self) -> bool {
        self.state.borrow().identity.format >= SAFE_UNDOS
    }

    /// Notes that the run owes an undo, and the latest step that it is for.
    #[doc(hidden)]
    pub fn owe_undo(&self, name: &str, of: Step) {
        let undos = &mut self.state.borrow_mut().undos;
        *undos.owed.entry(name.into()).or_default() += 1;
        *undos.covered.entry(of).or_default() += 1;
    }

    /// Notes that an undo has run, or is not needed.
    #[doc(hidden)]
    pub fn discharge_undo(&self, name: &str, of: Step) {
        let undos = &mut self.state.borrow_mut().undos;
        count_down(&mut undos.owed, name.into());
        count_down(&mut undos.covered, of);
    }

    /// The number that the workflow's next step will have.
    pub(super) fn next_step(&self) -> Step {
        self.state.borrow().next_free_step()
    }

    /// Marks the next step as one of the undos of what was done from the step `from` on.
    #[doc(hidden)]
    pub fn begin_undo(&self, from: Option<Step>) {
        let state = &mut *self.state.borrow_mut();
        state.undos.latest = from.filter(|_| state.is_strict()).map(|from| (state.next_free_step(), from));
    }

    /// Whether an attempt of a step may have begun. Call this after [`settled`](Self::settled), since only then is the
    /// answer sure to be in the journal.
    #[doc(hidden)]
    pub fn may_have_attempted(&self, step: Step) -> bool {
        let state = self.state.borrow();
        !state.undos.unattempted.contains(&step) || state.history.in_journal(step) != step
    }

    /// Whether an attempt may have begun for any step that the run has ever made.
    pub(super) fn may_have_attempted_anything(&self) -> bool {
        let state = self.state.borrow();
        state.first_step != Step::FIRST || state.undos.unattempted.len() < state.undos.effects
    }
}
