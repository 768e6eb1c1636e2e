//! The time of day, chance and which process this is. The engine takes them from here alone, so that each has one place
//! to be replaced. For all other time it uses tokio's clock, which can be paused. `clippy.toml` keeps it so.

#![allow(clippy::disallowed_methods)]

use std::{cell::RefCell, time::Duration};

use fastrand::Rng;
use uuid::Uuid;

// Seeded by the system: processes that start together must not draw the same numbers.
thread_local!(static RANDOM: RefCell<Rng> = RefCell::new(Rng::with_seed(entropy() as u64)));

/// Positive, since 0 means none.
pub fn random_id() -> i64 {
    RANDOM.with_borrow_mut(|random| random.i64(1..))
}

/// From 0 up to 1.
pub fn fraction() -> f64 {
    RANDOM.with_borrow_mut(Rng::f64)
}

/// Bits that nobody can guess. A UUID has a few fixed ones, which a second, shifted, covers.
pub fn entropy() -> u128 {
    #[cfg(any(test, feature = "simulation"))]
    if simulated::time().is_some() {
        return RANDOM.with_borrow_mut(|random| random.u128(..));
    }
    Uuid::new_v4().as_u128() ^ Uuid::new_v4().as_u128().rotate_left(32)
}

/// One that sorts by when it was made.
pub fn ordered_uuid() -> Uuid {
    #[cfg(any(test, feature = "simulation"))]
    if let Some(time) = simulated::time() {
        let random = std::array::from_fn(|_| random_id() as u8);
        return uuid::Builder::from_unix_timestamp_millis(time.as_millis() as u64, &random).into_uuid();
    }
    Uuid::now_v7()
}

/// How long it is since 1970, by this host's clock. Times that are stored come from the database's.
pub fn time_of_day() -> Duration {
    #[cfg(any(test, feature = "simulation"))]
    if let Some(time) = simulated::time() {
        return time;
    }
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The host's name, and this process's id.
pub fn process() -> (String, u32) {
    #[cfg(any(test, feature = "simulation"))]
    if simulated::time().is_some() {
        return ("simulated".into(), 0);
    }
    (nix::unistd::gethostname().unwrap_or_default().to_string_lossy().into_owned(), std::process::id())
}

/// Makes them repeatable, on one thread.
#[cfg(any(test, feature = "simulation"))]
pub mod simulated {
    use std::{cell::Cell, time::Duration};

    use tokio::time::Instant;

    /// The first moment of 2026.
    pub const START: Duration = Duration::from_secs(1_767_225_600);

    thread_local!(static CLOCK: Cell<Option<Clock>> = const { Cell::new(None) });

    #[derive(Clone, Copy)]
    pub enum Clock {
        Stopped,
        /// It follows tokio's.
        RunningSince(Instant),
    }

    /// The simulation lasts as long as this does.
    pub struct Simulated(());

    pub fn begin(seed: u64, clock: Clock) -> Simulated {
        super::RANDOM.set(fastrand::Rng::with_seed(seed));
        CLOCK.set(Some(clock));
        Simulated(())
    }

    pub(super) fn time() -> Option<Duration> {
        CLOCK.get().map(|clock| if let Clock::RunningSince(origin) = clock { START + origin.elapsed() } else { START })
    }

    impl Drop for Simulated {
        fn drop(&mut self) {
            CLOCK.set(None);
        }
    }
}
