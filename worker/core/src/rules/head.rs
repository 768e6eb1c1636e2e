//! What must be known of a run without reading its journal.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    error::Error,
    journal::{
        Compensation, FORMAT, Failure, FailureInfo, Json, ParentClose, Priority, RIGHT_ANSWERS, RunKey, Seq, Status,
        Step, Timestamp, Unread,
    },
    workflow::Identity,
};

#[derive(Clone, Debug)]
pub struct Head {
    pub key: RunKey,
    pub status: Status,
    pub last: Seq,
    /// The last event that a pass has consumed.
    pub consumed: Seq,
    /// The event at which the run last began: its start, or where it continued as new.
    pub began: Seq,
    /// The size of the events since then.
    pub bytes: i64,
    /// The id of its one resume, if it has one.
    pub resume: Option<i64>,
    pub has_children: bool,
    /// The signals that its last pass left it waiting for.
    pub awaited: Vec<String>,
    /// The steps that it is stalled on; [`Step::RUN`] stands for its passes.
    pub stalled: BTreeSet<Step>,
    /// Why it is stalled, or did not complete.
    pub error: Option<Failure>,
    /// No timer or deadline of its own is due before this.
    pub first_timer: Timestamp,
    /// As its last pass left it.
    pub compensation: Compensation,
    pub failure_info: FailureInfo,
    pub unread: Unread,
    pub updated: Timestamp,
    pub id: Arc<str>,
    pub workflow: Arc<str>,
    pub format: i64,
    pub trace: String,
    pub priority: Priority,
    pub parent: Option<Parent>,
    pub created: Timestamp,
    /// The secret that its workflow's random numbers follow from.
    pub seed: Arc<str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parent {
    pub key: RunKey,
    pub step: Step,
    pub on_close: ParentClose,
}

impl Head {
    pub fn identity(&self) -> Identity {
        let (id, workflow, seed) = (self.id.clone(), self.workflow.clone(), self.seed.clone());
        Identity { key: self.key, id, workflow, format: self.format, seed, disputed: self.failure_info.disputed }
    }

    /// How many events a replay has to read.
    pub fn events(&self) -> i64 {
        self.last.0 - self.began.0 + 1
    }

    pub fn has_failed_to_undo(&self) -> bool {
        self.status == Status::Failed && !self.compensation.undos.is_empty()
    }

    /// Whether somebody should look at its signals: some will never be received, or one seems to be misspelt.
    pub fn has_stray_signals(&self) -> bool {
        let is_lost = self.status.has_ended() && !self.unread.waiting.is_empty();
        is_lost || !self.unread.rejected.is_empty() || self.unread.misspelt(&self.awaited).is_some()
    }

    /// Takes the hints from a value for a message or an answer, if workers that cannot read them may serve this run.
    pub fn fit_to_format(&self, value: &mut Json) {
        if self.format < RIGHT_ANSWERS {
            value.set_hints(None);
        }
    }

    pub fn check_format(&self) -> Result<(), Error> {
        match self.format > FORMAT {
            true => {
                Err(Error::Config(format!("run {:?} was written by a later release: upgrade this program", self.id)))
            }
            false => Ok(()),
        }
    }

    pub fn check_live(&self) -> Result<(), Error> {
        match self.status.has_ended() {
            true => Err(Error::RunEnded { id: self.id.to_string(), status: self.status }),
            false => Ok(()),
        }
    }

    pub fn stall(&mut self, step: Step, cause: Failure) {
        if step == Step::RUN {
            self.failure_info.disputed = cause.disputed_step().or(self.failure_info.disputed);
        }
        // Another worker may lift the stall of a pass, and its cause would then stand for a step that awaits a retry.
        if step != Step::RUN || self.stalled.iter().all(|&it| it == Step::RUN) {
            (self.status, self.error, self.failure_info.failed_step) = (Status::Stalled, Some(cause), None);
        }
        self.stalled.insert(step);
    }

    /// Forgets the stalls that `over` picks, and runs again if none is left.
    pub fn unstall(&mut self, over: impl Fn(Step) -> bool) {
        self.stalled.retain(|&step| !over(step));
        if self.status == Status::Stalled && self.stalled.is_empty() {
            (self.status, self.error) = (Status::Running, None);
        }
    }
}
