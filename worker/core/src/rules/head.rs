//! A run's head: all that must be known of the run without reading its journal.

use std::{collections::BTreeSet, sync::Arc};

use super::debounce::Debouncing;
use crate::{
    error::Error,
    journal::{
        Compensation, FORMAT, Failure, FailureInfo, Json, ParentClose, Priority, RunKey, STRICT_FORMAT, Seq, Status,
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
    /// The size of the events since `began`.
    pub bytes: i64,
    /// The id of the run's resume message, if it has one.
    pub resume: Option<i64>,
    pub has_children: bool,
    /// The names of the signals that the workflow was waiting for after its last pass.
    pub awaited: Vec<String>,
    /// The steps that the run is stalled on. [`Step::RUN`] means that a pass has stalled.
    pub stalled: BTreeSet<Step>,
    /// Why the run is stalled, or why it ended without completing.
    pub error: Option<Failure>,
    /// None of the run's own timers or deadlines is due before this time.
    pub first_timer: Timestamp,
    /// The undos and the `on_failure` activity that the workflow had after its last pass.
    pub compensation: Compensation,
    pub failure_info: FailureInfo,
    pub unread: Unread,
    /// Whether `workflow` names an activity that was started by itself.
    pub is_job: bool,
    pub debouncing: Debouncing,
    /// The length of the hints of the run's result, in characters. SQL needs it to cut the result out of the last event.
    /// It is -1 if that event is a stub.
    pub hint_chars: i64,
    pub updated: Timestamp,
    pub id: Arc<str>,
    pub workflow: Arc<str>,
    pub format: i64,
    pub trace: String,
    pub priority: Priority,
    pub parent: Option<Parent>,
    pub created: Timestamp,
    /// The secret from which the workflow's random numbers are derived.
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

    /// Whether the run's signals need attention: some will never be received, or one seems to be misspelt.
    pub fn has_stray_signals(&self) -> bool {
        let is_lost = self.status.has_ended() && self.unread.that_matter().next().is_some();
        is_lost || !self.unread.rejected.is_empty() || self.unread.misspelt(&self.awaited).is_some()
    }

    /// Removes the hints from a value in a message or an answer, if workers too old to read hints may serve this run.
    pub fn fit_to_format(&self, value: &mut Json) {
        if self.format < STRICT_FORMAT {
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

    /// Whether a later run has taken this one's id.
    pub fn is_replaced(&self) -> bool {
        *self.id == self.key.id_once_replaced()
    }

    /// Whether a caller who knows the run's key may know it by this id.
    pub fn was_started_as(&self, id: &str) -> bool {
        [id, &self.key.id_once_replaced(), &self.key.id_while_next()].contains(&&*self.id)
    }

    /// Checks that a start which has found this run under its id is for the same workflow.
    pub fn check_is_of(&self, wanted: &str) -> Result<(), Error> {
        let Self { id, workflow, .. } = self;
        if **workflow == *wanted {
            return Ok(());
        }
        Err(Error::Conflict(format!("run {id:?} exists already, as a run of {workflow:?}: use another id")))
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
        // A pass's cause must not replace a step's. Another worker may lift the stall of the pass, and the run would
        // then show the wrong cause for the step that awaits a retry.
        if step != Step::RUN || self.stalled.iter().all(|&it| it == Step::RUN) {
            (self.status, self.error, self.failure_info.failed_step) = (Status::Stalled, Some(cause), None);
        }
        self.stalled.insert(step);
    }

    /// Removes the stalls that `over` selects. If none is left, the run's status goes back to running.
    pub fn unstall(&mut self, over: impl Fn(Step) -> bool) {
        self.stalled.retain(|&step| !over(step));
        if self.status == Status::Stalled && self.stalled.is_empty() {
            (self.status, self.error) = (Status::Running, None);
        }
    }
}
