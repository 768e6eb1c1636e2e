//! What becomes of a message that has just been taken. This is pure: it reads the message and its run, and no more.

use std::time::Duration;

use durable_core::{
    journal::{BUDGETED, Event, FORMAT, Failure, MAX_EVENTS, SAFE_UNDOS, Step, kind},
    registry::Registry,
    rules::{Body, Delivery, Head, Lane, Queue, Verdict},
};
use durable_store::{Notices, Scope, Taken};

use crate::serve::{
    commit::{give_back, give_back_counted},
    common::Options,
};

/// How soon a query looks again at a run that has events still to consume.
const CATCHING_UP: Duration = Duration::from_millis(20);

pub(super) enum Action {
    Settle(Verdict),
    /// The same, once these stragglers are gone.
    SettleAfter(Scope, Verdict),
    /// The workflow cannot be run, and so cannot deal with this failure.
    GiveUp(Failure),
    /// Run the workflow's code, for a pass or a query.
    Replay,
    Attempt,
    /// This program lacks the workflow; find out whether any has had it.
    LookUp,
}

pub(super) fn triage(taken: &Taken, options: &Options, registry: &Registry, notices: &Notices) -> Action {
    let (name, step, delivery) = (&taken.name, taken.claim.message.step, &taken.delivery);
    let Some(run) = &taken.run else { return Action::Settle(Verdict::Ack) };
    let give_up = |kind, message: String| Action::GiveUp(Failure::new(kind, message));
    let fail_step = |error: Failure, stalls: bool| match stalls {
        true => Verdict::Stall(error.exhausted(name)),
        false => Verdict::Append(Event::ActivityFailed {
            step,
            error,
            attempt: Some(delivery.failures + 1),
            interruptions: delivery.interruptions,
            took_ms: None,
            unattempted: !delivery.attempted() && run.format >= SAFE_UNDOS,
        }),
    };
    let deadly = delivery.deaths >= options.max_deaths;
    let deaths = |what: &str| match delivery.last_error.as_ref().filter(|error| error.kind() == kind::DEATHS) {
        Some(last) => format!("{} interpreters died while {what} {name:?}; last, {}", delivery.deaths, last.message()),
        None => format!("{} workers died while {what} {name:?}", delivery.deaths),
    };

    Action::Settle(match &taken.body {
        _ if run.format > FORMAT => give_back(taken),

        // A query is no business of its run's: it outlives the run, and never fails it.
        Err(_) if step == Step::QUERY || step == Step::ALERT => Verdict::Ack,
        Ok(Body::Query { expires, .. }) if *expires < taken.at || deadly => Verdict::Ack,
        Ok(Body::Query { seq, .. }) if run.consumed < *seq && run.resume.is_some() && run.stalled.is_empty() => {
            Verdict::GiveBack { delivery: delivery.clone(), delay: CATCHING_UP }
        }
        Ok(Body::Query { .. }) => return Action::Replay,

        // Whether this is still wanted is decided under the run's lock, since a retry may be reviving the run.
        Ok(Body::Append(event)) if event.is_interruption() => {
            return Action::SettleAfter(Scope::Step(step), Verdict::Append(event.clone()));
        }
        Ok(Body::Append(event)) => Verdict::Append(event.clone()),
        Ok(Body::Settle { from, undone }) => {
            return Action::SettleAfter(Scope::Family(*from, *undone), Verdict::Append(Event::TimerCompleted { step }));
        }

        _ if run.status.has_ended() && step != Step::ALERT || taken.has_outcome => Verdict::Ack,
        Err(why) => {
            return give_up(kind::UNREADABLE, format!("a message in the {} queue cannot be read: {why}", taken.queue));
        }
        _ if taken.has_rival => give_back(taken),

        Ok(Body::Resume { seq }) if *seq > run.last => {
            let cause = format!("its resume names event {}, and the journal ends at {}", seq.0, run.last.0);
            give_back_counted(taken, options, &cause)
        }
        Ok(Body::Resume { .. }) if deadly => return give_up(kind::DEATHS, deaths("running a pass of the workflow")),
        Ok(Body::Resume { .. }) if run.events() >= MAX_EVENTS => {
            let remedy = "terminate it, and have the workflow continue as new sooner";
            Verdict::Stall(Failure::new(kind::LIMIT, format_args!("the run has reached {MAX_EVENTS} events: {remedy}")))
        }
        Ok(Body::Resume { .. }) if !registry.workflows.contains_key(name) => return Action::LookUp,
        Ok(Body::Resume { .. }) if notices.is_paused(Queue::Resume, name) => leave_for_another(taken),
        Ok(Body::Resume { .. }) => return Action::Replay,

        Ok(Body::Attempt { policy, .. }) if policy.at_most_once && delivery.started => {
            let stalls = policy.stall_on_failure || policy.stall_when_exhausted;
            return Action::SettleAfter(Scope::Step(step), fail_step(Failure::interrupted(name), stalls));
        }
        Ok(Body::Attempt { policy, .. }) if deadly => {
            let failure = Failure::new(kind::DEATHS, deaths("attempting the activity"));
            return Action::SettleAfter(Scope::Step(step), fail_step(failure, policy.stall_on_failure));
        }
        Ok(Body::Attempt { deadline: Some(deadline), .. }) if *deadline <= taken.at => {
            fail_step(Failure::past_deadline(name), false)
        }
        Ok(Body::Attempt { .. }) if !registry.activities.contains_key(name) => leave_for_another(taken),
        Ok(Body::Attempt { .. }) => return Action::Attempt,
    })
}

/// For a workflow that this program lacks. `known` says whether any worker has ever had it, if that could be read.
pub(super) fn triage_unknown(taken: &Taken, options: &Options, known: Option<bool>) -> Verdict {
    let waited = taken.at.since(taken.run.as_ref().map_or(taken.at, |run| run.created));
    match known {
        Some(true) => leave_for_another(taken),
        Some(false) if waited >= options.unknown_type_grace => {
            let remedy = "check the name, or deploy it and run durable retry";
            let message =
                format!("no worker has ever registered the workflow {:?} in this database: {remedy}", taken.name);
            Verdict::Append(Event::failed(Failure::new(kind::UNKNOWN_TYPE, message)))
        }
        _ => give_back(taken),
    }
}

/// A run that has something to undo must not end, or nothing ever would.
pub(super) fn give_up(run: &Head, cause: Failure) -> Verdict {
    match &run.compensation.undos[..] {
        [] => Verdict::Append(Event::failed(cause)),
        undos => Verdict::Stall(cause.before_undoing(undos)),
    }
}

/// For a large message that there is no memory for. Where it can, it goes where it is in no small one's way.
pub(super) fn set_aside(taken: &Taken) -> Verdict {
    match taken.run.as_ref().filter(|run| run.format >= BUDGETED) {
        Some(run) if taken.delivery.lane.type_name().is_some() || taken.delivery.lane.is_large() => {
            let delivery = Delivery { lane: Lane::large(run.priority), ..taken.delivery.clone() };
            Verdict::GiveBack { delivery, delay: Duration::ZERO }
        }
        _ => give_back(taken),
    }
}

/// Its own lane is read only by workers that have its type, and only while that is not paused.
fn leave_for_another(taken: &Taken) -> Verdict {
    let priority = taken.run.as_ref().map(|run| run.priority).unwrap_or_default();
    Verdict::GiveBack {
        delivery: Delivery { lane: Lane::of(&taken.name, priority), ..taken.delivery.clone() },
        delay: Duration::ZERO,
    }
}
