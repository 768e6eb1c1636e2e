//! The time of day and chance, which the engine takes from here alone, so that each has one place to be replaced. For
//! all other time it uses tokio's clock, which can be paused. `clippy.toml` keeps it so.

#![allow(clippy::disallowed_methods)]

use std::{cell::RefCell, time::Duration};

use fastrand::Rng;
use uuid::Uuid;

// Seeded by the system: processes that start together must not draw the same numbers.
thread_local!(static RANDOM: RefCell<Rng> = RefCell::new(Rng::with_seed(entropy() as u64)));

/// Positive, since 0 means none.
pub(crate) fn random_id() -> i64 {
    RANDOM.with_borrow_mut(|random| random.i64(1..))
}

/// From 0 up to 1.
pub(crate) fn fraction() -> f64 {
    RANDOM.with_borrow_mut(Rng::f64)
}

/// Bits that nobody can guess. A UUID has a few fixed ones, which a second, shifted, covers.
pub(crate) fn entropy() -> u128 {
    Uuid::new_v4().as_u128() ^ Uuid::new_v4().as_u128().rotate_left(32)
}

/// One that sorts by when it was made.
pub(crate) fn ordered_uuid() -> Uuid {
    Uuid::now_v7()
}

/// How long it is since 1970, by this host's clock. Times that are stored come from the database's.
pub(crate) fn time_of_day() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}
