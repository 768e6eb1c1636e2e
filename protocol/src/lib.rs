//! The frames on the pipe between `durable-supervisor` and a worker. This crate knows neither SQL nor processes.
//!
//! Each side opens with a [`greeting`], then sends frames: a little-endian `u32` length and that many bytes of bincode.
//! Two sides that speak different versions refuse each other. Neither the bytes nor this crate's Rust API is stable.
//!
//! The keepers of a worker's commands also hold the worker's writing end. So the pipe closes only when the worker and
//! its commands are all gone.

mod codec;
mod fingerprint;
mod frame;
mod offer;

pub use codec::{Decoder, Error, MAX_FRAME, encode, greeting};
pub use fingerprint::{Admit, Fingerprint};
pub use frame::{
    BadDeploy, BadRun, ChaosTest, Down, ExitReport, FailedRuns, Heartbeat, Point, QueueDepth, Role, Runs, Settings,
    Times, Up,
};
pub use offer::{Offer, OfferReply, OfferedRun};

/// The environment variable in which the supervisor names the child's descriptors, as `READ,WRITE`.
pub const PIPE_VARIABLE: &str = "DURABLE_SUPERVISOR_PIPE";

/// The environment variable in which the supervisor names its own executable, for a program that has no web server.
pub const UI_PROGRAM_VARIABLE: &str = "DURABLE_SUPERVISOR_UI_PROGRAM";

/// Returns a process's resident memory, as both sides count it. It is available only on Linux.
pub fn resident_bytes(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}
