//! A run that is about to be created.

use std::{collections::BTreeSet, time::Duration};

use super::{
    head::{Head, Parent},
    message::{Body, Lane, NewMessage},
};
use crate::journal::{Child, Compensation, Event, FORMAT, Json, Priority, RunKey, Seq, Status, Step, Timestamp};

#[derive(Clone, Debug)]
pub(crate) struct NewRun {
    pub key: RunKey,
    pub id: String,
    pub workflow: String,
    pub input: Json,
    pub delay: Duration,
    /// Counted from when it is due to begin.
    pub deadline: Option<Duration>,
    pub trace: String,
    pub priority: Priority,
    pub parent: Option<Parent>,
    pub format: i64,
}

impl NewRun {
    /// Its id is its key, and it has no options.
    pub fn new(key: RunKey, workflow: &str, input: Json) -> Self {
        let (delay, deadline, trace, priority, parent) = Default::default();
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

    /// Whether somebody chose its id, so that another transaction may have it.
    pub fn is_named(&self) -> bool {
        self.id != self.key.to_string()
    }

    /// Its row, before it has an event or a message.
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
            updated: now,
            id: (*self.id).into(),
            workflow: (*self.workflow).into(),
            format: self.format,
            trace: self.trace.clone(),
            priority: self.priority,
            parent: self.parent,
            created: now,
        }
    }

    /// Its row and its first resume. Unless some worker is `known` to have had its workflow, any may look at that.
    pub fn draft(&self, now: Timestamp, known: bool) -> Draft {
        let started = Event::ExecutionStarted { input: self.input.clone() }.encode();
        let mut head = Head { bytes: started.1.len() as i64, ..self.head(now) };
        let mut resume =
            NewMessage::new(&head, Step::RUN, &self.workflow, now.after(self.delay), Body::Resume { seq: Seq::FIRST });
        if !known {
            resume.lane = Lane::new(Lane::UNKNOWN);
        }
        head.resume = Some(resume.id.id);
        Draft { head, started, resume, deadline: self.deadline }
    }
}

/// All that a new run begins with, if its id turns out to be free.
pub(crate) struct Draft {
    pub head: Head,
    /// Its first event, encoded.
    pub(super) started: (String, String),
    pub(super) resume: NewMessage,
    pub(super) deadline: Option<Duration>,
}
