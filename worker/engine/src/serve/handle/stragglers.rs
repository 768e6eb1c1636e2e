//! Puts off a message that must wait for stragglers. The message waits in its queue, and so uses none of a worker's resources.

use std::time::Duration;

use durable_core::{error::Error, rules::Completion};
use durable_store::{Blocker, Scope, Straggler};

use super::Handlers;
use crate::serve::{commit::give_back, session::Claimed};

/// The shortest and longest delay before the next check. The delay is a quarter of the wait so far. So checks are quick
/// when an exit report comes just after the reaping, and rare while a lease runs out.
const LOOK_AGAIN: [Duration; 2] = [Duration::from_millis(1), Duration::from_secs(1)];

impl Handlers {
    /// Returns a completion that gives the message back, if the message cannot go ahead yet.
    pub(super) async fn defer_for_stragglers(&self, claimed: &Claimed, scope: &Scope) -> Option<Completion> {
        match self.wait(claimed, scope).await {
            Ok(wait) => wait.map(|delay| Completion::GiveBack { delivery: claimed.message.delivery.clone(), delay }),
            Err(error) => {
                self.session.report_error("look for earlier attempts", &error);
                Some(give_back(&claimed.message))
            }
        }
    }

    async fn wait(&self, claimed: &Claimed, scope: &Scope) -> Result<Option<Duration>, Error> {
        let Some(run) = &claimed.message.run else { return Ok(None) };
        let after = |waited: Duration| (waited / 4).clamp(LOOK_AGAIN[0], LOOK_AGAIN[1]);
        Ok(match self.worker.store.blocker(run, scope).await? {
            None => None,
            // Checking a run with many descendants is slow, so the delay also grows with the time that the check took.
            Some(Blocker::Child | Blocker::FailedChild(_)) => {
                Some(after(claimed.message.at.since(run.updated)).max(claimed.since.elapsed() * 4))
            }
            Some(Blocker::Straggler(Straggler { session, over, since, worker, now, .. })) => {
                if over.is_none() && worker.is_none() {
                    self.worker.store.bound_stragglers(session).await?;
                }
                Some(after(now.since(since)).min(over.map_or(Duration::MAX, |over| over.since(now))))
            }
        })
    }
}
