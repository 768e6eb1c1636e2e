//! Passes the HTTP API's offers of new runs to activity workers, and the workers' replies and endings to the API.

use durable_protocol::{Down, Offer, OfferReply, Role};

use super::{Action, Child, ChildId, ChildKind, Phase, Policy};

impl Policy {
    /// Gives an offer to the worker whose turn it is. A worker has one offer at a time, so offers cannot fill its pipe.
    pub(super) fn offer(&mut self, api: ChildId, offer: Offer) {
        let able = self.ids(|child| self.is_serving(child, ChildKind::Worker(Role::Activity)) && child.offer.is_none());
        let chosen = able.iter().find(|&&id| id >= self.next_offer_to).or(able.first()).copied();
        match chosen.and_then(|id| Some((id, self.children.get_mut(&id)?))) {
            Some((id, child)) => {
                (child.offer, self.next_offer_to) = (Some((api, offer.declined())), id);
                self.actions.push(Action::Send(id, Down::Offer(offer)));
            }
            None => self.actions.push(Action::Send(api, Down::Accepted(offer.declined()))),
        }
    }

    /// A worker that is not busy keeps its turn, since its interpreters and its caches are warm.
    pub(super) fn accepted(&mut self, worker: ChildId, reply: OfferReply, is_busy: bool) {
        if is_busy {
            self.next_offer_to = ChildId(worker.0 + 1);
        }
        if let Some((api, _)) = self.children.get_mut(&worker).and_then(|child| child.offer.take()) {
            self.actions.push(Action::Send(api, Down::Accepted(reply)));
        }
    }

    pub(super) fn finished(&mut self, runs: &[u32]) {
        for api in self.ids(|child| self.is_serving(child, ChildKind::Ui)) {
            self.actions.push(Action::Send(api, Down::Finished(runs.into())));
        }
    }

    pub(super) fn is_serving(&self, child: &Child, kind: ChildKind) -> bool {
        child.phase == Phase::Ready && child.frozen_until.is_none() && self.slots[child.slot].role == kind
    }
}
