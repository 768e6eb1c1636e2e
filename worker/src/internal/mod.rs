//! What `durable-supervisor` and this repository's tests need beyond the API. Any release may change it, which is why
//! the supervisor requires exactly its own version of this crate.

use std::{ffi::OsString, process::ExitCode};

use crate::app::App;
#[cfg(feature = "web")]
pub use crate::cli::UiArgs;
pub use crate::{
    cli::{Database, LogFormat, WorkerArgs, init_logs, line, parse_or_exit, report},
    journal::duration,
    stock::{APPROVE, Audit, CHAIN, Chain, ORDER, audit, real_run, with_samples},
    store::add_migration,
};

/// [`App::main`], for a binary that has arguments of its own, or a command for the help to list.
pub fn main_with<S>(app: App<S>, args: Vec<OsString>, listed: Option<clap::Command>) -> ExitCode {
    crate::cli::main(app.registry, app.make_state, args, listed)
}
