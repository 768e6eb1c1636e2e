//! What an attempt needs for its run to be carried on: a short journal, or the workflow as the last pass left it.

use std::{rc::Rc, time::Duration};

use durable_core::{
    journal::{Event, Step},
    rules::{Body, Head, LARGE_BYTES, Queue},
    workflow::Journal,
};
use durable_protocol::Role;
use durable_store::{QueueSettings, SessionId, Wanted};
use tokio::{sync::oneshot, task::spawn_local, time::timeout};
use tracing::Instrument;

use super::{Handlers, replayer::LiveCopy};
use crate::serve::session::Claimed;

/// A longer journal is left to a journal worker, which probably has the run in memory.
const MOST_EVENTS: i64 = 48;
/// How long an outcome waits for a journal that was asked for as its attempt began.
const LONGEST_READ: Duration = Duration::from_millis(250);
/// With this many attempts in hand, an app's passes cost less in a journal worker's batches than one by one here.
const BATCH_FOR_APPS: usize = 8;

pub(super) struct PrefetchedHistory {
    pub past: Past,
    /// As they were at the take.
    pub queue_settings: Rc<QueueSettings>,
    /// How many attempts in a row it has claimed while others may have been waiting.
    pub pushed_in: u32,
}

pub(super) enum Past {
    Reading(oneshot::Receiver<Journal>),
    Live(LiveCopy),
}

/// A journal that is yet to be read.
pub(super) struct HistoryRequest {
    session: SessionId,
    wanted: Wanted,
    reply: oneshot::Sender<Journal>,
}

impl Handlers {
    /// Has the journal read while the attempt runs, if its run may then be carried on.
    pub(super) fn prefetch_history(
        &self,
        claimed: &Claimed,
        queue_settings: &Rc<QueueSettings>,
        history_request: &mut Vec<HistoryRequest>,
    ) -> Option<PrefetchedHistory> {
        let (worker, message) = (&self.worker, &claimed.message);
        let run = message.run.as_ref().filter(|run| is_small(run) && run.events() <= MOST_EVENTS)?;
        // A workflow that crashes its process must cost an outcome at most once, and a payment never.
        let repeatable = matches!(&message.body, Ok(Body::Attempt { policy, .. }) if !policy.at_most_once);
        let is_dearer = worker.registry.app_workflows.contains(&*run.workflow)
            && self.session.claims.held(Role::Activity) >= BATCH_FOR_APPS;
        let carries = !worker.options.strict_roles
            && !is_dearer
            && repeatable
            && message.delivery.interruptions == 0
            && message.claim.message.step != Step::ALERT
            && worker.registry.workflows.contains_key(&*run.workflow)
            && !queue_settings.is_paused(Queue::Resume, &run.workflow);
        carries.then(|| {
            let (reply, journal) = oneshot::channel();
            history_request.push(HistoryRequest { session: claimed.session, wanted: Wanted::whole(run), reply });
            PrefetchedHistory { past: Past::Reading(journal), queue_settings: queue_settings.clone(), pushed_in: 0 }
        })
    }

    /// They are all of one take. A run with several open steps is left out: it is likely to move before an outcome comes.
    pub(super) fn read_histories(self: &Rc<Self>, history_request: Vec<HistoryRequest>) {
        let (Some(&HistoryRequest { session, .. }), this) = (history_request.first(), self.clone()) else { return };
        let reading = async move {
            let journals =
                this.worker.store.histories(session, &Vec::from_iter(history_request.iter().map(|it| it.wanted))).await;
            let journals = journals.inspect_err(|error| this.session.complain("read journals", error));
            for (HistoryRequest { reply, .. }, journal) in history_request.into_iter().zip(journals.unwrap_or_default())
            {
                let journal = journal.ok().filter(|it| opened(it.entries.iter().map(|entry| &entry.event)) == 1);
                journal.map(|journal| reply.send(journal));
            }
        };
        spawn_local(reading.in_current_span());
    }

    /// A copy of the workflow, and what it has not been fed.
    pub(super) async fn follow(&self, past: Past, run: &Head) -> Option<(LiveCopy, Journal)> {
        Some(match past {
            Past::Reading(journal) => {
                (self.executors.passes.new_copy(), timeout(LONGEST_READ, journal).await.ok()?.ok()?)
            }
            Past::Live(copy) => (copy, Journal { consumed: run.consumed, ..Journal::default() }),
        })
    }
}

/// Whether a run is at rest, and small enough to be kept with an attempt, outside the memory budget.
pub(super) fn is_small(run: &Head) -> bool {
    run.is_at_rest() && run.bytes as usize <= LARGE_BYTES
}

/// How many more steps the events open than they close.
pub(super) fn opened<'a>(events: impl IntoIterator<Item = &'a Event>) -> i64 {
    events.into_iter().map(|event| i64::from(event.opens().is_some()) - i64::from(event.closes().is_some())).sum()
}
