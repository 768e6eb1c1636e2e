//! Bounds the bytes that a worker holds. Small messages are bounded by their number, and need no reservation.
//!
//! Each role has only a tenth of `--memory-budget` for large messages in flight, since a payload is copied a few times
//! on its way in and out. The cache has a fifth. One run may use the whole budget, and then no other large message is
//! admitted.

use std::{cell::Cell, rc::Rc};

use durable_core::journal::Json;
use durable_protocol::Role;

use super::watch::Watch;

pub struct Budget {
    pub whole: usize,
    /// For each role, the bytes of each [`Use`].
    used: [[Cell<usize>; 2]; 2],
    watch: Watch,
}

#[derive(Clone, Copy)]
pub enum Use {
    /// Large messages in flight, with the journals that they need.
    Messages,
    /// Results and decisions that wait for their commit. Their size is not known until they exist.
    Completions,
}

/// A reservation of bytes, which are freed when it is dropped.
pub struct Reserved {
    budget: Rc<Budget>,
    account: (Role, Use),
    bytes: usize,
}

impl Budget {
    pub(super) fn new(whole: usize, watch: Watch) -> Rc<Self> {
        Rc::new(Self { whole, used: Default::default(), watch })
    }

    pub fn share(&self) -> usize {
        self.whole / 10
    }

    pub fn for_cache(&self) -> usize {
        self.whole / 5
    }

    pub fn reserve(self: &Rc<Self>, role: Role, what: Use, bytes: usize) -> Reserved {
        self.account(role, what).update(|used| used + bytes);
        Reserved { budget: self.clone(), account: (role, what), bytes }
    }

    /// Reserves bytes for something that the worker can do without, if that leaves half the share to large messages.
    pub fn reserve_spare(self: &Rc<Self>, role: Role, bytes: usize) -> Option<Reserved> {
        let fits = bytes == 0 || self.account(role, Use::Messages).get() + bytes <= self.share() / 2;
        fits.then(|| self.reserve(role, Use::Messages, bytes))
    }

    /// Whether one more large message may be admitted, whatever its size. If each message had to fit, the largest would
    /// starve.
    pub fn admits(&self, role: Role) -> bool {
        self.account(role, Use::Messages).get() < self.share()
    }

    /// How many messages to claim from the large lanes. Their sizes are not yet known, so each counts as a full row.
    pub fn large_room(&self, role: Role) -> usize {
        self.share().saturating_sub(self.used[role as usize].iter().map(Cell::get).sum()).div_ceil(Json::ROW_BYTES)
    }

    /// Whether so many bytes wait to be committed that the worker should begin no more work.
    pub fn is_backed_up(&self, role: Role) -> bool {
        self.account(role, Use::Completions).get() > 2 * self.share()
    }

    fn account(&self, role: Role, what: Use) -> &Cell<usize> {
        &self.used[role as usize][what as usize]
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.budget.account(self.account.0, self.account.1).update(|used| used - self.bytes);
            self.budget.watch.notify();
        }
    }
}
