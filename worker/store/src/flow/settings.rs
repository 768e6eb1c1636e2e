//! Queue settings, which every worker must heed before it claims: pauses, and the lanes that exist besides the usual.
//!
//! The settings are few and seldom change, so a worker keeps a copy. Each peek and each claim transaction reads their
//! *revision*, and a transaction that finds a different revision claims nothing.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use durable_core::{
    journal::{Priority, Timestamp},
    rules::{Head, Queue},
};
use durable_protocol::Role;

use crate::{
    Result,
    db::{Dialect, Sql, Store},
    runs::{Actor, NO_RUN, QueueSetting, Receipt, actions},
};

/// What to pause. Whatever is under way finishes, and timers still fire.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[deny(missing_docs)]
pub enum Pause {
    /// No workflow moves on, and no attempt begins.
    Everything,
    /// Runs of this workflow take no further step. The activities that they have scheduled go on.
    Workflow(String),
    /// No attempt of this activity begins.
    Activity(String),
    /// This schedule's ticks start nothing, then or later.
    Schedule(String),
}

/// The sum of the queue settings' random ids, which changes whenever a setting is added or removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub(crate) i64);

#[derive(Clone, Debug, Default)]
pub struct QueueSettings {
    pub revision: Revision,
    /// The pauses in force, each with when it began.
    pub pauses: BTreeMap<Pause, Timestamp>,
    pub priorities: BTreeSet<Priority>,
    pub keyed: BTreeSet<String>,
}

#[deny(missing_docs)]
impl Pause {
    /// Returns the kind of thing that is paused, and its name.
    #[doc(hidden)]
    pub fn parts(&self) -> (&str, &str) {
        match self {
            Self::Everything => ("everything", ""),
            Self::Workflow(name) => ("workflow", name),
            Self::Activity(name) => ("activity", name),
            Self::Schedule(name) => ("schedule", name),
        }
    }

    #[doc(hidden)]
    pub fn from_parts(kind: &str, name: &str) -> Option<Self> {
        let all =
            [Self::Everything, Self::Workflow(name.into()), Self::Activity(name.into()), Self::Schedule(name.into())];
        all.into_iter().find(|pause| pause.parts().0 == kind)
    }
}

impl fmt::Display for Pause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            (kind, "") => f.write_str(kind),
            (kind, name) => write!(f, "the {kind} {name}"),
        }
    }
}

impl QueueSettings {
    /// Whether messages for this workflow or activity must stay in their queue.
    pub fn is_paused(&self, queue: Queue, name: &str) -> bool {
        self.pauses.keys().any(|pause| match (pause, queue) {
            (Pause::Everything, Queue::Resume | Queue::Activity) => true,
            (Pause::Workflow(paused), Queue::Resume) | (Pause::Activity(paused), Queue::Activity) => paused == name,
            _ => false,
        })
    }

    /// Whether a run's resumes must stay in their queue. A job is not held by the pause of a workflow.
    pub fn holds_passes(&self, run: &Head) -> bool {
        if run.is_job {
            self.pauses.contains_key(&Pause::Everything)
        } else {
            self.is_paused(Queue::Resume, &run.workflow)
        }
    }
}

impl Revision {
    /// Returns the SQL expression that reads the revision.
    pub(crate) fn select(dialect: &dyn Dialect) -> String {
        format!("(SELECT {} FROM durable_notices)", dialect.integer("COALESCE(SUM(id), 0)"))
    }
}

impl QueueSetting {
    pub fn paused(pause: &Pause) -> Self {
        Self { kind: format!("paused {}", pause.parts().0), name: pause.parts().1.into() }
    }

    /// Returns the setting that says that an activity has had a limit for each key, so its attempts may be parked.
    pub fn keyed(activity: &str) -> Self {
        Self { kind: "keyed".into(), name: activity.into() }
    }
}

impl Store {
    pub async fn queue_settings(&self) -> Result<QueueSettings> {
        let (mut tx, mut queue_settings) = (self.quick_read().await?, QueueSettings::default());
        for mut row in tx.fetch(Sql::new("SELECT kind, name, id, posted_at FROM durable_notices")).await? {
            let (kind, name, id, posted): (String, String, i64, _) = (row.get()?, row.get()?, row.get()?, row.get()?);
            queue_settings.revision.0 += id;
            match kind.split_once(' ') {
                Some(("paused", kind)) => {
                    queue_settings.pauses.extend(Pause::from_parts(kind, &name).zip(Some(posted)))
                }
                _ if kind == "keyed" => drop(queue_settings.keyed.insert(name)),
                _ if kind == "priority" => queue_settings.priorities.extend(name.parse::<Priority>()),
                _ => {}
            }
        }
        tx.done(queue_settings).await
    }

    /// Begins a pause. Returns false if it was already in force.
    pub async fn pause(&self, pause: &Pause, receipt: Receipt, by: Option<&Actor>) -> Result<bool> {
        let mut tx = self.write().await?;
        let posted = QueueSetting::paused(pause).post(&mut tx).await?;
        if receipt.exists(&mut tx).await? {
            return tx.roll_back().await.map(|()| true);
        }
        if posted {
            actions::record(&mut tx, by, NO_RUN, &format!("pause {pause}")).await?;
            receipt.write(&mut tx).await?;
        }
        tx.done(posted).await
    }

    /// Lifts a pause. Returns false if it was not in force.
    pub async fn resume(&self, pause: &Pause, receipt: Receipt, by: Option<&Actor>) -> Result<bool> {
        let mut tx = self.write().await?;
        if let Pause::Schedule(name) = pause
            && QueueSetting::paused(pause).is_posted(&mut tx).await?
        {
            // Skip the ticks that fell during the pause, since no worker may have been running to skip them.
            super::ticks::tick(&mut tx, &[name]).await?;
        }
        let lifted = tx.execute(QueueSetting::paused(pause).delete()).await? > 0;
        if receipt.exists(&mut tx).await? {
            return tx.roll_back().await.map(|()| true);
        }
        if lifted {
            actions::record(&mut tx, by, NO_RUN, &format!("resume {pause}")).await?;
            receipt.write(&mut tx).await?;
        }
        for role in Role::ALL {
            tx.wake(role);
        }
        tx.commit_and_notify().await.map(|()| lifted)
    }
}
