//! Accepts the new runs that the HTTP API offers, as far as the worker has room and no queued attempt waits for that room.

use durable_core::{
    journal::{Json, RunKey},
    rules::NewRun,
};
use durable_protocol::{Offer, OfferReply, OfferedRun, Role, Up};
use uuid::Uuid;

use super::Intake;

impl Intake {
    /// Answers each offer, until the worker is draining.
    pub(super) async fn answer_offers(&self) {
        let worker = &self.worker;
        let next = || worker.supervisor.take_offer().map(Some).or(worker.lifecycle.is_draining().then_some(None));
        while let Some(offer) = worker.watch.when(next).await {
            let (number, count) = (offer.number, offer.runs.len());
            let was_busy = self.session.claims.held(Role::Activity) > 0 || self.handlers.last_attempt_was_slow();
            let stored = self.accept(offer).await.unwrap_or_default();
            let is_busy = was_busy || stored.len() < count;
            worker.supervisor.tell(Up::Accepted { reply: OfferReply { number, stored }, is_busy });
        }
    }

    async fn accept(&self, Offer { runs, expires, .. }: Offer) -> Option<Vec<bool>> {
        let (worker, session) = (&self.worker, self.session.id().filter(|_| self.session.lease_holds())?);
        let (queue_settings, seen_at, seen) = self.last_peek.borrow().clone()?;
        let declines = worker.options.strict_roles
            || worker.options.max_tasks.is_some()
            || worker.lifecycle.is_draining()
            || self.has_backlog.get();
        let room = if declines { 0 } else { self.room(Role::Activity).all };
        let runs = runs.into_iter().take(room).map(new_run).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
        self.handlers.start_eagerly(session, runs, &queue_settings, seen_at.after(seen.elapsed()), expires).await
    }
}

fn new_run(OfferedRun { key, id, workflow, input, deadline, trace, labels }: OfferedRun) -> Option<NewRun> {
    let plain = NewRun::new(RunKey(Uuid::from_u128(key)), &workflow, Json::from_hinted("input", &input).ok()?);
    Some(NewRun { id: id.unwrap_or(plain.id), deadline, trace, labels, ..plain })
}
