//! Applies one action to many runs. The runs are chosen first, so the action reaches only runs that were counted.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use durable_core::{
    error::Error,
    journal::{Json, ParentClose, RunKey, Seq, Status},
    rules::Head,
};
use durable_engine::client::{Delete, Run};
use durable_store::{Filter, Retry};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::time::{MissedTickBehavior, interval};

use super::{Group, Groups};
use crate::Operator;

/// The most runs that one action can be applied to, since their ids are held in memory.
const MAX_RUNS: usize = 500_000;
const AT_ONCE: usize = 3;

#[derive(Clone, Debug)]
pub enum Action {
    Retry(Retry),
    Cancel,
    Terminate { reason: String },
    Signal { name: String, payload: Json, key: Option<String> },
}

/// A run as it stood when it was chosen.
#[derive(Clone, Debug)]
pub struct Chosen {
    pub id: Arc<str>,
    pub status: Status,
    key: RunKey,
    last: Seq,
    /// The run's parent, if that closes it as it stops.
    closed_by: Option<RunKey>,
}

impl Chosen {
    pub fn of(run: &Head) -> Self {
        let closed_by = run.parent.filter(|it| it.on_close != ParentClose::Abandon).map(|it| it.key);
        Self { id: run.id.clone(), status: run.status, key: run.key, last: run.last, closed_by }
    }

    /// Refuses the action if the run has changed since it was chosen. A run that has been retried meanwhile may have
    /// failed again, for a cause that nobody has chosen to retry.
    fn check(&self, action: &Action, now: &Head) -> Result<(), Error> {
        let Self { id, status, last, .. } = self;
        let change = match action {
            _ if now.status != *status => format!("was {status} when it was chosen, and is now {}", now.status),
            Action::Retry(_) if *status != Status::Running && now.last != *last => {
                "has changed since it was chosen: look at it again".into()
            }
            _ => return Ok(()),
        };
        Err(Error::Conflict(format!("run {id:?} {change}")))
    }
}

/// The runs to act on, oldest first, and the causes of their errors.
#[derive(Default)]
pub struct Choice {
    pub runs: Vec<Chosen>,
    pub causes: Vec<Group>,
}

/// The gentlest kind of retry that can help a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    FromFailure,
    Now,
    Afresh,
}

impl Remedy {
    pub fn of(run: &Head) -> Option<Self> {
        match run.status {
            _ if !is_own(run) => None,
            Status::Running => Some(Self::Now),
            Status::Failed | Status::Stalled if !run.failure_info.afresh => Some(Self::FromFailure),
            Status::Completed => None,
            _ => Some(Self::Afresh),
        }
    }
}

/// Whether a bulk action may treat the run by itself. An ended child is left to its parent, unless the parent abandons
/// it: retrying the parent replaces such children, so retrying the child too would do its work twice. So would retrying a run
/// that another has replaced under its id.
fn is_own(run: &Head) -> bool {
    !run.status.has_ended() || !run.is_replaced() && run.parent.is_none_or(|it| it.on_close == ParentClose::Abandon)
}

fn check_count(runs: usize) -> Result<(), Error> {
    match runs > MAX_RUNS {
        true => Err(Error::TooLarge(format!("over {MAX_RUNS} runs match: narrow the filter, such as by time"))),
        false => Ok(()),
    }
}

impl Action {
    /// Returns the action's verb and past participle, for use in messages.
    pub fn verbs(&self) -> (&'static str, &'static str) {
        match self {
            Self::Retry(Retry::FromStart) => ("begin afresh", "begun afresh"),
            Self::Retry(_) => ("retry", "retried"),
            Self::Cancel => ("cancel", "asked to cancel"),
            Self::Terminate { .. } => ("terminate", "terminated"),
            Self::Signal { .. } => ("signal", "signalled"),
        }
    }

    pub fn applies_to(&self, status: Status) -> bool {
        match self {
            Self::Retry(how) => how.applies_to(status),
            _ => !status.has_ended(),
        }
    }
}

impl Operator {
    pub async fn act(&self, action: &Action, id: &str) -> Result<(), Error> {
        self.act_on(action, self.client.run(id)).await
    }

    pub async fn act_on(&self, action: &Action, run: Run<Json>) -> Result<(), Error> {
        match action {
            Action::Retry(how) => run.retry_with(*how).await,
            Action::Cancel => run.cancel().await,
            Action::Terminate { reason } => run.terminate(reason).await,
            Action::Signal { name, payload, key } => {
                key.iter().fold(run.signal_by_name(name, payload), |sending, key| sending.key(key)).await
            }
        }
    }

    /// Chooses the runs that match the filter, that the action applies to, and that `wanted` accepts.
    pub async fn choose(
        &self,
        action: &Action,
        mut filter: Filter,
        mut wanted: impl FnMut(&Head) -> bool,
    ) -> Result<Choice, Error> {
        if filter.statuses.is_empty() {
            // With no status named, `Retry::Now` only ends waits between attempts, and does not revive failed runs.
            // Runs that somebody cancelled or terminated are chosen only if their status is named.
            filter.statuses = match action {
                Action::Retry(Retry::Now) => vec![Status::Running],
                _ => vec![Status::Running, Status::Stalled, Status::Failed],
            };
        }
        filter.statuses.retain(|&status| action.applies_to(status));
        let (mut chosen, mut causes, mut more) = (Vec::new(), Groups::default(), !filter.statuses.is_empty());
        while more {
            let runs;
            (runs, more) = self.find(&mut filter, 499, Duration::MAX).await?;
            let applies = |run: &Head| {
                !matches!(action, Action::Retry(Retry::AcceptInputs)) || run.failure_info.disputed.is_some()
            };
            for run in runs.into_iter().filter(|run| is_own(&run.head) && applies(&run.head) && wanted(&run.head)) {
                causes.add_cause(&run);
                chosen.push(Chosen::of(&run.head));
            }
            check_count(chosen.len())?;
        }
        // A child has its parent's labels, and is left to a parent that is being stopped or signalled.
        if !filter.labels.is_empty() && !matches!(action, Action::Retry(_)) {
            let keys = BTreeSet::from_iter(chosen.iter().map(|run| run.key));
            chosen.retain(|run| run.closed_by.is_none_or(|parent| !keys.contains(&parent)));
        }
        chosen.reverse();
        Ok(Choice { runs: chosen, causes: causes.into_sorted() })
    }

    /// Returns the key of every run that matches the filter.
    pub async fn keys_of(&self, mut filter: Filter) -> Result<Vec<RunKey>, Error> {
        let (mut keys, mut more) = (Vec::new(), true);
        while more {
            let runs;
            (runs, more) = self.find(&mut filter, 499, Duration::MAX).await?;
            keys.extend(runs.iter().map(|run| run.head.key));
            check_count(keys.len())?;
        }
        Ok(keys)
    }

    /// Has a deletion reach the application's database, and terminate live runs if that is asked for.
    pub fn deletion(&self, delete: Delete, terminate: bool) -> Delete {
        let delete = self.inbox_database.iter().fold(delete, |delete, url| delete.inbox_database(url));
        if terminate { delete.terminate() } else { delete }
    }

    /// Acts on each chosen run that has not changed since it was chosen, starting at most one every `gap`. `tell` is
    /// given each run's id, and the refusal if there was one. Any other error stops the whole action.
    pub async fn act_on_all(
        &self,
        action: &Action,
        chosen: Vec<Chosen>,
        gap: Option<Duration>,
        mut tell: impl FnMut(&str, Option<Error>),
    ) -> Result<(), Error> {
        let mut pace = gap.map(|gap| interval(gap.max(Duration::from_nanos(1))));
        pace.iter_mut().for_each(|pace| pace.set_missed_tick_behavior(MissedTickBehavior::Delay));
        let paced = stream::unfold((chosen.into_iter(), pace), async |(mut chosen, mut pace)| {
            let run = chosen.next()?;
            if let Some(pace) = &mut pace {
                pace.tick().await;
            }
            Some((run, (chosen, pace)))
        });
        let act = |run: Chosen| async move {
            let outcome = async {
                let handle = self.client.run_with_key(&run.id, Some(run.key));
                run.check(action, &handle.outcome().await?.head)?;
                self.act_on(action, handle).await
            };
            let (outcome, id) = (outcome.await, run.id);
            match outcome {
                Ok(()) => Ok((id, None)),
                Err(
                    refusal @ (Error::Conflict(_) | Error::RunEnded { .. } | Error::UnknownRun(_) | Error::Failed(_)),
                ) => Ok((id, Some(refusal))),
                Err(error) => Err(error),
            }
        };
        let mut outcomes = std::pin::pin!(paced.map(act).buffer_unordered(AT_ONCE));
        while let Some((id, refusal)) = outcomes.try_next().await? {
            tell(&id, refusal);
        }
        Ok(())
    }
}
