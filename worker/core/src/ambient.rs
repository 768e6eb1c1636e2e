//! The time of day, random numbers and the identity of this process. The engine gets these only from here, so that a
//! simulation can replace each in one place. For all other time the engine uses tokio's clock, which can be paused.
//! `clippy.toml` enforces this.

#![allow(clippy::disallowed_methods)]

use std::{cell::RefCell, time::Duration};

use fastrand::Rng;
use uuid::Uuid;

// The system seeds the generator, since processes that start together must not draw the same numbers.
thread_local!(static RANDOM: RefCell<Rng> = RefCell::new(Rng::with_seed(entropy() as u64)));

/// Returns a random id. It is positive, since 0 means no id.
pub fn random_id() -> i64 {
    RANDOM.with_borrow_mut(|random| random.i64(1..))
}

/// Returns a random number that is at least 0 and less than 1.
pub fn fraction() -> f64 {
    RANDOM.with_borrow_mut(Rng::f64)
}

/// Returns bits that nobody can guess. A UUID has a few fixed bits, so a second, rotated UUID is mixed in to cover them.
pub fn entropy() -> u128 {
    #[cfg(any(test, feature = "simulation"))]
    if simulated::time().is_some() {
        return RANDOM.with_borrow_mut(|random| random.u128(..));
    }
    Uuid::new_v4().as_u128() ^ Uuid::new_v4().as_u128().rotate_left(32)
}

/// Returns a UUID that sorts by when it was made.
pub fn ordered_uuid() -> Uuid {
    #[cfg(any(test, feature = "simulation"))]
    if let Some(time) = simulated::time() {
        let random = std::array::from_fn(|_| random_id() as u8);
        return uuid::Builder::from_unix_timestamp_millis(time.as_millis() as u64, &random).into_uuid();
    }
    Uuid::now_v7()
}

/// The time since 1970, by this host's clock. Times that are stored come from the database's clock instead.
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

/// The name of the user whom this process runs as.
pub fn user() -> String {
    let id = nix::unistd::geteuid();
    nix::unistd::User::from_uid(id).ok().flatten().map_or_else(|| format!("user {id}"), |user| user.name)
}

/// How many cores this process may use.
pub fn cores() -> usize {
    #[cfg(any(test, feature = "simulation"))]
    if simulated::time().is_some() {
        return 1 << (random_id() % 4);
    }
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Makes the time, the random numbers and the process's identity repeatable, on one thread.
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
        /// The clock follows tokio's clock, counting from this instant.
        RunningSince(Instant),
    }

    /// A guard that ends the simulation when it is dropped.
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
