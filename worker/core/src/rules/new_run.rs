//! A run that is about to be created.

use std::{collections::BTreeSet, time::Duration};

use super::{
    head::{Head, Parent},
    message::{Body, Lane, NewMessage},
};
use crate::{
    ambient,
    journal::{
        Child, Compensation, Event, FORMAT, Failure, Invalid, Json, Labels, Priority, Restart, RunKey, Seq, Status,
        Step, Timestamp, check_id, check_label, check_label_count, check_name, kind,
    },
};

#[derive(Clone, Debug)]
pub struct NewRun {
    pub key: RunKey,
    pub id: String,
    pub workflow: String,
    pub input: Json,
    pub delay: Duration,
    /// The run's deadline, counted from when the run is due to begin.
    pub deadline: Option<Duration>,
    pub trace: String,
    pub priority: Priority,
    pub parent: Option<Parent>,
    pub format: i64,
    pub labels: Labels,
    /// Whether the run may take over the id of a run that has ended.
    pub reuses_id: bool,
    /// Whether an existing run with the same workflow and id satisfies this start, even if its input differs.
    pub uses_existing: bool,
    /// Whether the run has been offered to a worker, which may still be storing it.
    pub was_offered: bool,
}

impl NewRun {
    /// Makes a run that has no options, and whose id is its key.
    pub fn new(key: RunKey, workflow: &str, input: Json) -> Self {
        let (delay, deadline, trace, priority, parent, labels, reuses_id, uses_existing) = Default::default();
        Self {
            key,
            id: key.to_string(),
            workflow: workflow.into(),
            input,
            delay,
            deadline,
            trace,
            priority,
            parent,
            format: FORMAT,
            labels,
            reuses_id,
            uses_existing,
            was_offered: false,
        }
    }

    pub fn child(child: &Child, parent: &Head) -> Self {
        Self {
            id: child.id.clone(),
            trace: parent.trace.clone(),
            priority: parent.priority,
            format: parent.format,
            parent: Some(Parent { key: parent.key, step: child.step, on_close: child.on_parent_close }),
            ..Self::new(child.key, &child.name, child.input.clone())
        }
    }

    /// Returns the parts of this start that a signal stores, so that the run can be started later.
    pub fn restart(&self) -> Restart {
        let Self { input, delay, deadline, trace, priority, labels, .. } = self.clone();
        Restart { hints: input.hints().cloned(), input, delay, deadline, trace, priority, labels }
    }

    /// Makes the next run, after `ended` has completed without receiving a signal that carried `restart`.
    pub fn after(ended: &Head, restart: Restart) -> Self {
        let Restart { input, hints, delay, deadline, trace, priority, labels } = restart;
        let new = Self::new(RunKey::generate(), &ended.workflow, input.with_hints(hints));
        Self { id: ended.id.to_string(), reuses_id: true, delay, deadline, trace, priority, labels, ..new }
    }

    /// Returns the event that fails the parent's `step`, when this child cannot be created because its id is taken.
    pub fn id_is_taken(&self, step: Step) -> Event {
        let error = Failure::new(kind::CONFLICT, format_args!("a run with the id {:?} exists already", self.id));
        Event::ChildFailed { step, error }
    }

    /// Checks the id, workflow name, trace context and labels that a user has given.
    pub fn check(&self) -> Result<(), Invalid> {
        check_id("run's id", &self.id)?;
        check_name("workflow's name", &self.workflow)?;
        if !self.trace.is_empty() {
            check_id("trace context", &self.trace)?;
        }
        check_label_count(self.labels.len())?;
        self.labels.iter().try_for_each(|(name, value)| check_label(name, value))
    }

    /// Whether the run's id was chosen, not generated. Another transaction may then be using the same id.
    pub fn is_named(&self) -> bool {
        self.id != self.key.to_string()
    }

    /// Returns the run's head, as it is before the run has an event or a message.
    pub fn head(&self, now: Timestamp) -> Head {
        Head {
            key: self.key,
            status: Status::Running,
            last: Seq::FIRST,
            consumed: Seq::default(),
            began: Seq::FIRST,
            bytes: 0,
            resume: None,
            has_children: false,
            awaited: Vec::new(),
            stalled: BTreeSet::new(),
            error: None,
            first_timer: self.deadline.map_or(Timestamp::NEVER, |deadline| now.after(self.delay).after(deadline)),
            compensation: Compensation::default(),
            failure_info: Default::default(),
            unread: Default::default(),
            updated: now,
            id: (*self.id).into(),
            workflow: (*self.workflow).into(),
            format: self.format,
            trace: self.trace.clone(),
            priority: self.priority,
            parent: self.parent,
            created: now,
            seed: format!("{:032x}", ambient::entropy()).into(),
        }
    }

    /// Returns the run's head, first event and first resume. Unless some worker is `known` to have had the workflow,
    /// the resume goes to the lane of unknown workflows, which any worker may read.
    pub fn draft(&self, now: Timestamp, known: bool) -> Draft {
        let started = Event::ExecutionStarted { input: self.input.clone() }.encode();
        let mut head = Head { bytes: started.1.len() as i64, ..self.head(now) };
        let mut resume =
            NewMessage::new(&head, Step::RUN, &self.workflow, now.after(self.delay), Body::Resume { seq: Seq::FIRST });
        if !known {
            resume.lane = Lane::new(Lane::UNKNOWN);
        }
        head.resume = Some(resume.id.id);
        Draft { head, started, resume, deadline: self.deadline, labels: self.labels.clone() }
    }
}

/// All that a new run begins with, if its id turns out to be free.
pub struct Draft {
    pub head: Head,
    /// The run's first event, encoded.
    pub(super) started: (String, String),
    pub(super) resume: NewMessage,
    pub(super) deadline: Option<Duration>,
    pub(super) labels: Labels,
}
