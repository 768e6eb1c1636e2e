//! Decides whether a run can go back to a step, and what it would then do again.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Head;
use crate::{
    error::Error,
    journal::{Entry, Event, Origins, Rewinds, STRICT_FORMAT, ScheduledActivity, Seq, Step},
};

/// What going back to a step does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[deny(missing_docs)]
pub struct RetryPlan {
    /// The step that the run goes back to.
    pub from_step: i64,
    /// The steps that are replaced or done again, in order.
    pub steps: Vec<ReplacedStep>,
    /// The names of the signals that came after that step, and so are delivered again.
    pub signals: Vec<String>,
}

/// One step of a [`RetryPlan`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[deny(missing_docs)]
pub struct ReplacedStep {
    /// The step's number.
    pub step: i64,
    /// `activity`, `child`, `timer` or `value`.
    pub kind: &'static str,
    /// The name of the activity, the child's workflow or the value.
    pub name: Option<String>,
    /// `completed`, `failed`, `cancelled` or `open`.
    pub status: &'static str,
    /// Whether the step came before the one that the run goes back to, and was still under way then.
    #[serde(skip)]
    pub is_earlier: bool,
}

/// A plan, with what the store needs to carry it out.
pub struct Rewind {
    pub plan: RetryPlan,
    /// The step to go back to, by the number that the workflow knows it by.
    pub to: Step,
    /// The event at which the run began, as of that step.
    pub began: Seq,
    /// The events that made the steps which are replaced, with any successors.
    pub replaced: Vec<Entry>,
    /// The events that opened earlier steps which begin again: timers, and what the workflow has since cancelled.
    pub restarted: Vec<Entry>,
    /// The requests to cancel that no longer count.
    pub cancels: Vec<Seq>,
}

/// The latest event that made a step, or a successor of it, and the event that ended that.
type Made<'a> = (&'a Entry, Option<&'a Entry>);

impl Rewind {
    /// Plans going back to `step`. `journal` must reach back to where the run had last begun at that step.
    pub fn plan(run: &Head, journal: &[Entry], step: Step, by_hand: bool) -> Result<Self, Error> {
        let refuse = |why: String| Error::Conflict(format!("run {:?} cannot go back to step {step}: {why}", run.id));
        if run.format < STRICT_FORMAT {
            return Err(refuse("an earlier release started it, so pass --from-start, or start a new run".into()));
        }
        let (origins, mut entries) = (Origins::of(journal), journal.to_vec());
        let to = origins.get(step);
        Rewinds::apply(&mut entries);
        let Some(cut) = entries.iter().position(|entry| entry.event.creates() == Some(to)) else {
            return Err(refuse(match journal.iter().any(|entry| entry.event.creates() == Some(to)) {
                true => "that step has been replaced already, so choose a later one from durable show".into(),
                false => "its journal has no such step, so choose one from durable show".into(),
            }));
        };
        let (before, after) = entries.split_at(cut);
        if by_hand && !matches!(after[0].event, Event::ActivityScheduled(_) | Event::ChildScheduled(_)) {
            return Err(refuse("only an activity or a child can be given a result, so leave --result out".into()));
        }
        check_undos(run, after, to, by_hand).map_err(refuse)?;

        let (mut steps, mut restarted) = (Vec::new(), Vec::new());
        for (origin, (made, ended)) in latest_of_each_step(&entries, &origins) {
            let is_timer = matches!(made.event, Event::TimerScheduled { settles_from: None, .. });
            let restarts = match ended {
                _ if origin >= to => false,
                Some(ended) if ended.seq < after[0].seq => false,
                Some(ended) => is_timer || matches!(ended.event, Event::StepCancelled { .. }),
                None => is_timer && run.status.has_ended(),
            };
            if restarts && may_not_run_again(made, ended) {
                let why = format!("the at-most-once step {origin} was cut short after it, so go back to that step");
                return Err(refuse(why));
            }
            if restarts {
                restarted.push(made.clone());
            }
            if restarts || origin >= to {
                steps.push(ReplacedStep::of(&made.event, ended.map(|entry| &entry.event), restarts));
            }
        }
        let (mut signals, mut cancels) = (BTreeSet::new(), Vec::new());
        for Entry { seq, event, .. } in after {
            match event {
                Event::SignalReceived { name, .. } => drop(signals.insert(name.clone())),
                Event::CancelRequested { .. } => cancels.push(*seq),
                _ => {}
            }
        }
        let is_beginning =
            |entry: &&Entry| matches!(entry.event, Event::ExecutionStarted { .. } | Event::ExecutionContinued { .. });
        let is_replaced = |entry: &&Entry| entry.event.opens().is_some_and(|step| origins.get(step) >= to);
        Ok(Self {
            plan: RetryPlan { from_step: to.0, steps, signals: signals.into_iter().collect() },
            to,
            began: before.iter().rfind(is_beginning).map_or(run.began, |entry| entry.seq),
            replaced: after.iter().filter(is_replaced).cloned().collect(),
            restarted,
            cancels,
        })
    }
}

fn latest_of_each_step<'a>(entries: &'a [Entry], origins: &Origins) -> BTreeMap<Step, Made<'a>> {
    let mut steps = BTreeMap::<Step, Made<'a>>::new();
    for entry in entries {
        if let Some(step) = entry.event.creates() {
            steps.insert(origins.get(step), (entry, None));
        } else if let Some(step) = entry.event.closes() {
            steps.entry(origins.get(step)).and_modify(|(_, ended)| *ended = Some(entry));
        }
    }
    steps
}

fn may_not_run_again(made: &Entry, ended: Option<&Entry>) -> bool {
    matches!(&made.event, Event::ActivityScheduled(activity) if activity.policy.at_most_once)
        && !ended.is_some_and(|entry| matches!(entry.event, Event::StepCancelled { unattempted: true, .. }))
}

/// Refuses to go on as if a step stood that has been undone, and to forget an undo that is owed.
fn check_undos(run: &Head, after: &[Entry], to: Step, by_hand: bool) -> Result<(), String> {
    let first_replaced = if by_hand { to.next() } else { to };
    let is_done = |undo: Step| {
        let completes = |it: &Event| matches!(*it, Event::ActivityCompleted { step, .. } if step == undo);
        after.iter().any(|entry| completes(&entry.event))
    };
    for entry in after {
        if let Event::ActivityScheduled(ScheduledActivity { step, undoes_from: Some(from), succeeds, .. }) = entry.event
            && (from < first_replaced && first_replaced <= succeeds.unwrap_or(step))
            && is_done(step)
        {
            return Err(format!("the undo at step {step} would be done twice, so choose a later step, or step {from}"));
        }
        if let Event::TimerScheduled { step, undoes_from: Some(from), .. } = entry.event
            && from < first_replaced
            && to < step
        {
            return Err(format!("a saga has since undone what it did from step {from} on, so go back to that step"));
        }
    }
    match run.compensation.last_step {
        Some(last) if last >= first_replaced => Err(format!(
            "step {last} would be replaced without its undo, so choose a later step, or first cancel the run so that \
             its undos are done"
        )),
        _ => Ok(()),
    }
}

impl ReplacedStep {
    fn of(made: &Event, ended: Option<&Event>, is_earlier: bool) -> Self {
        let (kind, name) = match made {
            Event::ActivityScheduled(activity) => ("activity", Some(&activity.name)),
            Event::ChildScheduled(child) => ("child", Some(&child.name)),
            Event::ValueRecorded { name, .. } => ("value", Some(name)),
            _ => ("timer", None),
        };
        let status = match ended {
            None if made.opens().is_some() => "open",
            Some(Event::StepCancelled { .. }) => "cancelled",
            Some(Event::ActivityFailed { .. } | Event::ChildFailed { .. }) => "failed",
            _ => "completed",
        };
        Self { step: made.creates().unwrap_or(Step::RUN).0, kind, name: name.cloned(), status, is_earlier }
    }
}
