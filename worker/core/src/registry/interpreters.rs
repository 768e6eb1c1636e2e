//! What a worker knows of the processes that run its apps.

use tokio::sync::watch;

pub trait Interpreters: Send + Sync {
    fn readiness(&self) -> &watch::Sender<Readiness>;

    fn resident_bytes(&self) -> u64;

    /// Kills one interpreter for a chaos test. No message is blamed for the death.
    fn kill_one(&self, pick: u32);
}

#[derive(Clone, Debug, Default)]
pub struct Readiness {
    /// For each role, how many apps have no interpreter just now.
    pub cold: [usize; 2],
    /// The reason, if an app is not going to get another interpreter.
    pub spent: Option<String>,
    /// Whether the supervisor has forbidden starting more interpreters.
    pub barred: bool,
}
