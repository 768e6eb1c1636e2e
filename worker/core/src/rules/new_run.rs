//! A run that is about to be created.

use std::{collections::BTreeSet, time::Duration};

use super::{
    debounce::{Debounce, Debouncing, Wait},
    eager::EagerPass,
    head::{Head, Parent},
    job,
    message::{Body, Lane, NewMessage},
};
use crate::{
    ambient,
    journal::{
        Child, Compensation, Encoded, Event, FORMAT, Failure, Invalid, Json, Labels, Policy, Priority, Restart, RunKey,
        STRICT_FORMAT, Seq, Status, Step, Timestamp, check_id, check_label, check_label_count, check_name, kind,
    },
};

/// What workers have ever registered under one name.
#[derive(Clone, Copy, Debug, Default)]
pub struct KnownType {
    pub is_workflow: bool,
    pub is_activity: bool,
    /// The activity's policy, unless its step takes code to schedule.
    pub policy: Option<Policy>,
}

impl KnownType {
    pub const WORKFLOW: Self = Self { is_workflow: true, is_activity: false, policy: None };

    /// Whether a run that was started by name alone is a job. A name that any worker has ever had as a workflow stays
    /// one, since that worker may only be restarting.
    pub fn makes_job(self, format: i64, parent: Option<Parent>) -> bool {
        self.is_activity && !self.is_workflow && format >= STRICT_FORMAT && parent.is_none()
    }
}

#[derive(Clone, Debug)]
pub struct NewRun {
    pub key: RunKey,
    pub id: String,
    pub workflow: String,
    /// Whether `workflow` is certain to name an activity. Otherwise see [`KnownType::makes_job`].
    pub is_job: bool,
    pub input: Json,
    pub delay: Duration,
    pub debounce: Option<Debounce>,
    /// The id that a debounced run is to take over from the run that has it.
    pub behind: Option<String>,
    /// See [`Debouncing::follows`].
    pub follows: Option<RunKey>,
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
            is_job: false,
            input,
            delay,
            debounce: None,
            behind: None,
            follows: None,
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
        // A debounced run may have taken the id over, and then gets the signal.
        let new = Self { id: ended.id.to_string(), is_job: ended.is_job, reuses_id: true, uses_existing: true, ..new };
        Self { delay, deadline, trace, priority, labels, ..new }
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
        if self.debounce.is_some() {
            if !self.is_named() {
                return Err(Invalid::Malformed("a debounced start needs an id, which says what it replaces".into()));
            }
            if !self.delay.is_zero() || self.uses_existing {
                return Err(Invalid::Malformed("a debounced start takes no delay or use_existing: remove it".into()));
            }
        }
        check_label_count(self.labels.len())?;
        self.labels.iter().try_for_each(|(name, value)| check_label(name, value))
    }

    /// Checks that a signal can be sent with this start.
    pub fn check_for_signal(&self) -> Result<(), Invalid> {
        match self.debounce {
            Some(_) => Err(Invalid::Malformed("a debounced start takes no signal: send that afterwards".into())),
            None => Ok(()),
        }
    }

    /// Whether the run's id was chosen, not generated. Another transaction may then be using the same id.
    pub fn is_named(&self) -> bool {
        self.id != self.key.to_string()
    }

    /// Returns the run's head, as it is before the run has an event or a message.
    pub fn head(&self, now: Timestamp) -> Head {
        let wait = self.debounce.map(|Debounce { quiet, max }| Wait {
            due: now.after(quiet),
            latest: now.after(max),
            deadline: self.deadline,
            behind: self.behind.clone(),
        });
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
            first_timer: Timestamp::NEVER,
            compensation: Compensation::default(),
            failure_info: Default::default(),
            unread: Default::default(),
            is_job: self.is_job,
            debouncing: Debouncing { wait, next: None, follows: self.follows },
            hint_chars: 0,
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

    /// Returns the run's head, first event and first messages.
    pub fn draft(&self, now: Timestamp, known: KnownType) -> Draft {
        let started = Event::ExecutionStarted { input: self.input.clone() }.encode_to_store(self.format);
        let is_job = self.is_job || known.makes_job(self.format, self.parent);
        let mut head = Head { bytes: started.replayed_bytes as i64, is_job, ..self.head(now) };
        let due = head.debouncing.wait.as_ref().map_or(now.after(self.delay), |wait| wait.due);
        let is_known = if is_job { known.is_activity } else { known.is_workflow };
        let messages = first_messages(&mut head, due, self.deadline, is_known);
        Draft { head, started, messages, labels: self.labels.clone() }
    }

    /// Returns the first pass of a job that can have its step scheduled as it starts.
    pub fn first_pass_of_job(&self, known: KnownType) -> Option<EagerPass> {
        let is_job = self.is_job || known.makes_job(self.format, self.parent);
        let policy = known.policy.filter(|_| is_job && self.delay.is_zero() && self.debounce.is_none())?;
        let pass = job::first_pass(&self.workflow, self.input.clone(), policy);
        Some(EagerPass { pass, after: Seq::default(), claim: None })
    }
}

/// Returns a run's first resume and the timer of its deadline, and notes them in its head. Unless some worker is known
/// to have had the run's code, the resume goes to the lane of unknown workflows, which any worker may read.
pub(super) fn first_messages(
    head: &mut Head,
    due: Timestamp,
    deadline: Option<Duration>,
    is_known: bool,
) -> Vec<NewMessage> {
    let is_behind = head.debouncing.wait.as_ref().is_some_and(|wait| wait.behind.is_some());
    let mut resume = NewMessage::new(head, Step::RUN, &head.workflow, due, Body::Resume { seq: Seq::FIRST });
    if is_behind {
        (resume.lane, resume.due) = (Lane::new(Lane::BEHIND), Timestamp::NEVER);
    } else if !is_known {
        resume.lane = Lane::new(Lane::UNKNOWN);
    }
    (head.resume, head.first_timer) = (Some(resume.id.id), Timestamp::NEVER);
    let mut messages = vec![resume];
    if let Some(deadline) = deadline.filter(|_| !is_behind) {
        let passed = format!("the run passed its deadline of {}", humantime::format_duration(deadline));
        let cancel = Event::CancelRequested { error: Failure::new(kind::DEADLINE, passed) };
        head.first_timer = due.after(deadline);
        messages.push(NewMessage::append(head, Step::RUN, head.first_timer, cancel));
    }
    messages
}

/// All that a new run begins with, if its id turns out to be free.
pub struct Draft {
    pub head: Head,
    pub(super) started: Encoded,
    pub(super) messages: Vec<NewMessage>,
    pub(super) labels: Labels,
}
