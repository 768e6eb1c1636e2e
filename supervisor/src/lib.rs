//! The supervisor, which keeps a fleet of child processes running. It never opens the database, and knows only what its
//! children tell it.
//!
//! The supervisor's policy is a pure state machine, inside a thin shell that spawns, signals and reaps. This library
//! exists for the two binaries of this package, and is not a stable API.

mod child;
pub mod commands;
mod findings;
mod fleet;
mod links;
mod listen;
mod metrics;
mod pinned;
mod policy;
mod release;
mod shell;

pub use child::{Program, Stdout, url_for_apps};
pub use findings::Findings;
pub use fleet::Fleet;
pub use policy::{Chaos, ChaosTestSpec, Check, Failure, Fault, FleetSpec};
pub use release::Release;
pub use shell::{Config, Snapshot, supervise};

/// On Linux, mimalloc also replaces C's `malloc`, since SQLite frees its whole page cache whenever another process has
/// written.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
