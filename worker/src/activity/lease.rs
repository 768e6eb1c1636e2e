//! How long a worker may act on its claims without hearing from the server.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};

/// Reading it consults the clock, so a process that wakes from a freeze knows at once that its claims are in doubt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lease(Arc<Mutex<Option<Instant>>>);

impl Lease {
    /// `None` where no server can end the session.
    pub fn end(&self) -> Option<Instant> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn extend(&self, to: Instant) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(to);
    }

    pub fn holds(&self) -> bool {
        self.end().is_none_or(|end| Instant::now() < end)
    }
}
