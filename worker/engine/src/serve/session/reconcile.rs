//! Checks that the database agrees with what a worker thinks it holds.

use std::{collections::BTreeSet, convert::Infallible, time::Duration};

use durable_core::{error::Error, rules::Claim, timings};
use durable_store::SessionId;
use tokio::time::{sleep, timeout};

use super::Session;

const CHECK_ANYWAY: Duration = Duration::from_secs(10);

impl Session {
    pub(super) async fn reconcile(&self) -> Infallible {
        let watch = &self.worker.watch;
        loop {
            timeout(CHECK_ANYWAY, watch.until(|| self.in_doubt.get() || self.slots.occupied() > 0)).await.ok();
            let in_flight = self.claims.all();
            sleep(timings::CLAIM_CHECK).await;
            let id = watch.when(|| self.last_id.get()).await;
            if self.in_doubt.take() {
                self.permits.check();
            }
            if let Err(error) = self.check_claims(id, &in_flight).await {
                self.report_error("check its claims", &error);
            }
        }
    }

    /// Stops each attempt in `in_flight` whose claim is gone. That list must have been made before this call. It also
    /// releases the session's claims that are not in flight, and deletes the rows of its stragglers that have ended.
    async fn check_claims(&self, id: SessionId, in_flight: &[Claim]) -> Result<(), Error> {
        let (store, claims) = (&self.worker.store, &self.claims);
        let (stamped, mut ended) = store.claims_of(id).await?;
        let stamped = BTreeSet::from_iter(stamped);
        in_flight.iter().filter(|claim| !stamped.contains(claim)).for_each(|claim| claims.lose(claim));
        ended.retain(|&attempt| !claims.knows_attempt(attempt));
        let leaked: Vec<_> = stamped.into_iter().filter(|claim| !claims.knows(claim)).collect();
        store.forget_attempts(id, &ended).await?;
        if leaked.is_empty() { Ok(()) } else { store.release(id, &leaked).await }
    }
}
