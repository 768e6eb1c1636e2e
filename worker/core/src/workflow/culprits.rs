//! Which step a run's failure came from. Nothing that a workflow decides depends on this.

use std::collections::{HashMap, VecDeque};

use crate::journal::{Culprit, Failure, Step};

const REMEMBERED: usize = 16;
/// How much of a message it is recognised by.
const MARK_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Culprits {
    /// Of the open activities and children, by the numbers that the workflow knows them by.
    pub names: HashMap<Step, String>,
    /// The latest steps that have failed, each with the start of its message.
    failed: VecDeque<(Culprit, String)>,
}

impl Culprits {
    pub fn failed(&mut self, known_as: Step, step: Step, attempts: Option<u32>, error: &Failure) {
        let Some(name) = self.names.remove(&known_as) else { return };
        let mark = &error.message()[..error.message().floor_char_boundary(MARK_BYTES)];
        self.failed.truncate(REMEMBERED - 1);
        self.failed.push_front((Culprit { step, name, attempts }, mark.into()));
    }

    /// The step that has `directly` ended the run, or else the latest whose error the workflow has passed on.
    pub fn of(&self, error: &Failure, directly: Option<Step>) -> Option<Culprit> {
        let passed_on = |(_, mark): &&(Culprit, String)| !mark.is_empty() && error.message().contains(mark);
        let direct = self.failed.iter().find(|(culprit, _)| Some(culprit.step) == directly);
        direct.or_else(|| self.failed.iter().find(passed_on)).map(|(culprit, _)| culprit.clone())
    }
}
