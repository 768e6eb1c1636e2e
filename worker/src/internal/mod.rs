//! The items that `durable-supervisor` and this repository's tests need beyond the API. Any release may change them,
//! which is why the supervisor requires exactly its own version of this crate.

mod samples;

use std::{ffi::OsString, process::ExitCode};

use crate::app::App;

pub use self::samples::{APPROVE, CHAIN, Chain, ORDER, with_samples};

/// Like [`App::main`], for a binary that has arguments of its own, or a command for the help to list.
pub fn main_with<S: Send + Sync + 'static>(
    app: App<S>,
    args: Vec<OsString>,
    listed: Vec<durable_console::cli::Listed>,
) -> ExitCode {
    let (registry, make_state) = app.into_parts();
    durable_console::cli::main(registry, make_state, args, listed)
}
