//! Works out which step a run's failure came from. Nothing that a workflow decides depends on this.

use std::collections::{HashMap, VecDeque};

use crate::journal::{FailedStep, Failure, Step};

const REMEMBERED: usize = 16;
/// How many bytes at the start of an error's message are used to recognise the error.
const MARK_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct FailedSteps {
    /// The names of the open activities and children, by the step numbers that the workflow uses.
    pub names: HashMap<Step, String>,
    /// The latest steps that have failed, each with the start of its message.
    failed: VecDeque<(FailedStep, String)>,
}

impl FailedSteps {
    pub fn failed(&mut self, known_as: Step, step: Step, attempts: Option<u32>, error: &Failure) {
        let Some(name) = self.names.remove(&known_as) else { return };
        let mark = &error.message()[..error.message().floor_char_boundary(MARK_BYTES)];
        self.failed.truncate(REMEMBERED - 1);
        self.failed.push_front((FailedStep { step, name, attempts }, mark.into()));
    }

    /// Finds the step that has `directly` ended the run, or else the latest step whose error message appears in `error`.
    pub fn of(&self, error: &Failure, directly: Option<Step>) -> Option<FailedStep> {
        let passed_on = |(_, mark): &&(FailedStep, String)| !mark.is_empty() && error.message().contains(mark);
        let direct = self.failed.iter().find(|(failed_step, _)| Some(failed_step.step) == directly);
        direct.or_else(|| self.failed.iter().find(passed_on)).map(|(failed_step, _)| failed_step.clone())
    }
}
