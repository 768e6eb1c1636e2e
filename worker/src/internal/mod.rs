//! What `durable-supervisor` and this repository's tests need beyond the API. Any release may change it, which is why
//! the supervisor requires exactly its own version of this crate.

mod audit;
mod samples;

use std::{ffi::OsString, process::ExitCode};

pub use self::{
    audit::{Audit, audit, real_run},
    samples::{APPROVE, CHAIN, Chain, ORDER, with_samples},
};
use crate::app::App;
#[cfg(feature = "web")]
pub use crate::{cli::UiArgs, web::Door};
pub use crate::{
    cli::{
        Database, LogFormat, WorkerArgs, dropped_log_lines, end_logs, init_logs, line, parse_or_exit, report,
        warn_of_months,
    },
    journal::duration,
    stock::size,
    store::{add_migration, sqlite_path},
};

/// [`App::main`], for a binary that has arguments of its own, or a command for the help to list.
pub fn main_with<S>(app: App<S>, args: Vec<OsString>, listed: impl IntoIterator<Item = clap::Command>) -> ExitCode {
    crate::cli::main(app.registry, app.make_state, args, listed.into_iter().collect())
}
