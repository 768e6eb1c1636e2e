//! What a worker knows of the processes that run its apps.

use tokio::sync::watch;

pub trait Interpreters: Send + Sync {
    fn readiness(&self) -> &watch::Sender<Readiness>;

    fn resident_bytes(&self) -> u64;

    /// For chaos. No message is blamed.
    fn kill_one(&self, pick: u32);
}

#[derive(Clone, Debug, Default)]
pub struct Readiness {
    /// For each role, how many apps have no interpreter just now.
    pub cold: [usize; 2],
    /// Why one of them is not going to get another.
    pub spent: Option<String>,
    /// The supervisor has said that no more are to start.
    pub barred: bool,
}
