//! A run as an operator sees it. The serialised form of everything here is a released format.

use std::collections::BTreeMap;

use durable_core::{
    error::Error,
    journal::{Event, FailedStep, Failure, Json, Labels, Seq, Status, Step, Timestamp, UniqueTag},
    rules::{Body, Head, Queue},
};
use durable_hosts::declarative::Plan;
use durable_store::{
    Acted, Blocker, Declared, Listed, OpeningEvent, Outcome, Pause, Pending, QueueSettings, Scope, Stored, Straggler,
};
use serde::Serialize;

use super::Cause;
use crate::Operator;

/// The most pending messages and children that are read for one run, so a wide fan-out shows only its first steps.
pub(super) const MAX_WAITS: u32 = 100;
const FEW_STRAGGLERS: usize = 5;

/// A run in a list.
#[derive(Serialize)]
pub struct Summary<'a> {
    pub id: &'a str,
    pub workflow: &'a str,
    pub status: Status,
    pub started_at: String,
    pub updated_at: String,
    pub error: &'a Option<Failure>,
    /// The last error of an activity that is to be tried again.
    pub last_error: &'a Option<Failure>,
    /// The name of the cause of `error` or `last_error`, which runs are grouped by.
    pub cause: Option<String>,
    pub cancelling: bool,
    pub labels: &'a Labels,
}

impl<'a> Summary<'a> {
    pub fn of(run @ Listed { head, last_error, cancelling, labels, .. }: &'a Listed) -> Self {
        let Head { id, workflow, status, created, updated, error, .. } = head;
        Self {
            id,
            workflow,
            status: *status,
            started_at: created.to_string(),
            updated_at: updated.to_string(),
            error,
            last_error,
            cause: Cause::of(run).map(|cause| cause.name),
            cancelling: *cancelling,
            labels,
        }
    }
}

#[derive(Serialize)]
pub struct Description {
    #[serde(skip)]
    pub head: Head,
    pub id: String,
    pub workflow: String,
    /// Whether `workflow` names an activity that was started by itself.
    pub is_job: bool,
    pub status: Status,
    pub priority: i32,
    pub parent: Option<String>,
    /// The id of the run that a debounced start has made to follow this one.
    pub next_run: Option<String>,
    pub started_at: String,
    pub updated_at: String,
    pub input: Json,
    pub result: Option<Json>,
    pub error: Option<Failure>,
    pub failed_step: Option<FailedStepView>,
    /// Whether the run is live and has been asked to cancel.
    pub cancelling: bool,
    /// The undos that the run still owes, if it is no longer running.
    pub not_undone: Vec<String>,
    pub waiting_on: Vec<Wait>,
    /// By name, how many signals the run has accepted and not received, and how many it has rejected for their type.
    pub unread_signals: BTreeMap<String, u64>,
    pub rejected_signals: BTreeMap<String, u64>,
    pub labels: Labels,
    pub progress: Option<Json>,
    /// If the journal has been trimmed, the event before which most events have been deleted.
    pub trimmed_before: Option<Seq>,
    /// The latest of what operators have done to the run, and the pauses that have covered all of it.
    pub actions: Vec<Acted>,
}

/// The step that a run's error came from.
#[derive(Serialize)]
pub struct FailedStepView {
    #[serde(flatten)]
    pub failed_step: FailedStep,
    /// The event that scheduled the step.
    pub seq: Seq,
    pub input: Json,
    /// The id of the child run, if the step is a child.
    pub child: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Wait {
    /// The run waits for a journal worker to run its next pass.
    Pass {
        #[serde(serialize_with = "Timestamp::serialize_text")]
        due_at: Timestamp,
        held: bool,
        paused: bool,
    },
    Activity {
        step: Step,
        name: String,
        attempt: u32,
        interruptions: u32,
        #[serde(serialize_with = "Timestamp::serialize_text")]
        due_at: Timestamp,
        held: bool,
        #[serde(serialize_with = "Timestamp::serialize_optional_text")]
        taken_at: Option<Timestamp>,
        paused: bool,
        limit: Option<String>,
        /// The bound of `limit` that keeps the attempt waiting, if any does.
        held_back_by: Option<String>,
        last_error: Option<Failure>,
    },
    Timer {
        step: Step,
        #[serde(serialize_with = "Timestamp::serialize_text")]
        due_at: Timestamp,
    },
    Child {
        step: Step,
        name: String,
        id: String,
    },
    Signal {
        name: String,
        /// The only payload that the run accepts, if there is just one. Any other payload fails the run.
        #[serde(skip_serializing_if = "Option::is_none")]
        expects: Option<Json>,
        /// Why the workflow has just rejected a signal, if it has.
        #[serde(skip_serializing_if = "Option::is_none")]
        last_error: Option<Failure>,
    },
    /// The run was debounced, and waits for the end of the run that has this id. It then takes the id over.
    Previous {
        id: String,
    },
    /// The run waits for the end of all the attempts and children that it has given up on.
    Settled {
        step: Step,
    },
    /// The run waits for an attempt that may still be running, of the run itself or of one of its descendants.
    Straggler {
        run: String,
        step: Step,
        name: String,
        /// The host of the attempt's worker, unless that worker is lost.
        host: Option<String>,
        pid: Option<u32>,
        /// The time by which the attempt must be over, if its worker is lost.
        #[serde(serialize_with = "Timestamp::serialize_optional_text")]
        over_at: Option<Timestamp>,
    },
}

impl From<Straggler> for Wait {
    fn from(Straggler { attempt, over, name, worker, run_id, .. }: Straggler) -> Self {
        let (host, pid) = worker.unzip();
        Self::Straggler { run: run_id, step: attempt.step, name, host, pid, over_at: over }
    }
}

impl Operator {
    pub async fn describe(&self, id: &str) -> Result<Description, Error> {
        self.describe_outcome(id, self.client.outcome(id).await?).await
    }

    pub async fn describe_outcome(&self, id: &str, outcome: Outcome) -> Result<Description, Error> {
        let (head, store) = (outcome.head, &self.store);
        let input = store.input(&head).await?;
        let mut waiting_on = Vec::new();
        if let Some(id) = head.debouncing.wait.as_ref().and_then(|wait| wait.behind.clone()) {
            waiting_on.push(Wait::Previous { id });
        } else if !head.status.has_ended() {
            let (messages, mut children) = store.pending(head.key, MAX_WAITS).await?;
            let (queue_settings, limits) =
                (store.queue_settings().await?, self.declared_limits(&store.workers().await?).await?);
            let full = self.full_bounds(&limits, &messages).await?;
            let scopes = messages.iter().filter_map(|message| match message.body {
                Some(Body::Settle { from, undone }) => Some(Scope::Family(from, undone)),
                Some(Body::Resume { .. }) => head.awaits_attempts_of().map(Scope::Run),
                _ if message.claimed_at.is_none() && message.delivery.interruptions > 0 => {
                    Some(Scope::Step(message.id.step))
                }
                _ => None,
            });
            let scopes: Vec<_> = scopes.take(FEW_STRAGGLERS).collect();
            waiting_on
                .extend(messages.into_iter().filter_map(|message| wait_for(message, &queue_settings, &limits, &full)));
            for scope in scopes {
                match store.blocker(&head, &scope).await? {
                    Some(Blocker::Straggler(straggler)) => waiting_on.push(straggler.into()),
                    Some(Blocker::FailedChild(child)) => children.push(*child),
                    _ => {}
                }
            }
            waiting_on.extend(children.into_iter().filter_map(|child| {
                Some(Wait::Child {
                    step: child.parent?.step,
                    name: child.workflow.to_string(),
                    id: child.id.to_string(),
                })
            }));
            let signals = self.awaited_signals(&head).await?.into_iter();
            let mut rejection = if head.awaited.is_empty() { None } else { self.rejection(&head).await? };
            waiting_on.extend(signals.map(|(name, expects)| Wait::Signal {
                name,
                expects,
                last_error: rejection.take(),
            }));
        }
        let parent = match head.parent {
            Some(parent) => store.head(parent.key).await?.map(|parent| parent.id.to_string()),
            None => None,
        };
        let own = if head.is_job { Pause::Activity } else { Pause::Workflow }(head.workflow.to_string());
        let pauses = [own, Pause::Everything].map(|what| [format!("pause {what}"), format!("resume {what}")]);
        Ok(Description {
            actions: store.actions_on(&head, pauses.as_flattened()).await?,
            id: id.into(),
            workflow: head.workflow.to_string(),
            is_job: head.is_job,
            status: head.status,
            priority: head.priority.into(),
            parent,
            next_run: self.client.next_run(&head).await?.map(|next| next.id.to_string()),
            started_at: head.created.to_string(),
            updated_at: head.updated.to_string(),
            input,
            result: outcome.ending.and_then(Result::ok),
            error: head.error.clone(),
            failed_step: self.failed_step(&head).await?,
            cancelling: !head.status.has_ended()
                && store.event_tagged(head.key, UniqueTag::cancel(head.began)).await?.is_some(),
            not_undone: if head.status == Status::Running { Vec::new() } else { head.compensation.undos.clone() },
            waiting_on,
            unread_signals: head.unread.waiting.clone(),
            rejected_signals: head.unread.rejected.clone(),
            labels: store.labels(head.key).await?,
            progress: store.progress(head.key).await?,
            trimmed_before: store.whole_from(&head).await?,
            head,
        })
    }

    /// Returns the signals that a live run waits for, each with the only payload that it accepts, if there is just one.
    pub async fn awaited_signals(&self, run: &Head) -> Result<Vec<(String, Option<Json>)>, Error> {
        let recorded = if run.awaited.is_empty() { None } else { self.store.first_recorded(run).await? };
        let plan = Plan::recorded(recorded.as_slice()).unwrap_or_default();
        Ok(run.awaited.iter().map(|name| (name.clone(), plan.expects(name).cloned())).collect())
    }

    async fn rejection(&self, run: &Head) -> Result<Option<Failure>, Error> {
        let last = self.store.stored_events(run.key, run.last, 1).await?.pop();
        Ok(match last.map(|event| Event::decode(&event.name, &event.fields)) {
            Some(Ok(Event::SignalRejected { error, .. })) => Some(error),
            _ => None,
        })
    }

    async fn failed_step(&self, run: &Head) -> Result<Option<FailedStepView>, Error> {
        let Some(failed_step) = run.failure_info.failed_step.clone().filter(|_| run.error.is_some()) else {
            return Ok(None);
        };
        let Some(OpeningEvent { seq, .. }) = self.store.openings(run.key, &[failed_step.step], run.last).await?.pop()
        else {
            return Ok(None);
        };
        let stored = self.store.stored_events(run.key, seq, 1).await?.pop();
        let (input, child) = match stored.map(|event| Event::decode(&event.name, &event.fields)) {
            Some(Ok(Event::ActivityScheduled(it))) => (it.input, None),
            Some(Ok(Event::ChildScheduled(it))) => (it.input, Some(it.id)),
            _ => return Ok(None),
        };
        Ok(Some(FailedStepView { failed_step, seq, input, child }))
    }
}

fn wait_for(
    message: Pending,
    queue_settings: &QueueSettings,
    limits: &BTreeMap<String, Declared>,
    full: &BTreeMap<Step, String>,
) -> Option<Wait> {
    let Pending { id, name, claimed_at, delivery, is_attempt, is_spent, body, .. } = message;
    let (step, due_at, held) = (id.step, delivery.due, claimed_at.is_some());
    match body {
        Some(Body::Resume { .. }) => {
            Some(Wait::Pass { due_at, held, paused: queue_settings.is_paused(Queue::Resume, &name) })
        }
        Some(Body::Append(Event::TimerCompleted { .. })) => Some(Wait::Timer { step, due_at }),
        Some(Body::Settle { .. }) => Some(Wait::Settled { step }),
        _ if !is_attempt => None,
        // An at-most-once attempt has lost its worker, and no other attempt follows. The step waits to be failed as
        // interrupted.
        _ if is_spent && !held => Some(Wait::Settled { step }),
        _ => Some(Wait::Activity {
            paused: queue_settings.is_paused(Queue::Activity, &name),
            limit: limits.iter().find(|(_, limit)| limit.activities.contains(&name)).map(|(limit, _)| limit.clone()),
            held_back_by: full.get(&step).cloned(),
            step,
            name,
            attempt: delivery.failures + 1,
            interruptions: delivery.interruptions,
            taken_at: claimed_at,
            due_at,
            held,
            last_error: delivery.last_error,
        }),
    }
}

/// Returns an event as one JSON object: its number, type and time, then its fields as they are stored.
pub fn event_json(event: &Stored) -> String {
    let head = format!(r#"{{"seq":{},"type":{},"at":"{}""#, event.seq.0, serde_json::json!(event.name), event.at);
    let readable = serde_json::from_str::<serde::de::IgnoredAny>(&event.fields).is_ok();
    match event.fields.trim().strip_prefix('{').filter(|_| readable).map(str::trim_start) {
        Some("}") => head + "}",
        Some(fields) => format!("{head},{fields}"),
        None => format!(r#"{head},"unreadable":{}}}"#, serde_json::json!(event.fields)),
    }
}
