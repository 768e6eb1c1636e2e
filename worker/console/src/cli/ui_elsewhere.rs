//! The `ui` command of a program that has no web server. The process executes its supervisor's own program, which has a
//! web server.
//!
//! The supervisor still starts the dashboard through the user's command, so a wrapper that drops privileges or supplies
//! the database's URL covers the dashboard too.

use std::{ffi::OsString, os::unix::process::CommandExt, process::Command};

use durable_core::error::Error;
use durable_protocol::{Admit, UI_PROGRAM_VARIABLE};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, hide = true)]
    passed_on: Vec<OsString>,
}

/// Replaces this process with the supervisor's program, and so returns only on failure.
pub(super) fn run(args: Args, url: &str) -> Result<(), Error> {
    let Some(program) = std::env::var_os(UI_PROGRAM_VARIABLE) else {
        return Err(Error::Config(
            "this program has no web server: run durable ui, or build it with durable-worker's feature web".into(),
        ));
    };
    // The accepted checksum is of this program. It is checked here, and withheld from the supervisor's program, which
    // would not match it.
    super::admission::admit_program()?;
    let mut command = Command::new(&program);
    let error =
        command.arg("ui").args(args.passed_on).env("DURABLE_DATABASE_URL", url).env_remove(Admit::VARIABLE).exec();
    Err(Error::Config(format!("cannot run {} for the dashboard: {error}: make it executable", program.display())))
}
