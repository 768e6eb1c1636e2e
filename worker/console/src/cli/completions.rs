//! `durable completions` prints a script that completes the commands in a shell.

use std::path::Path;

use durable_core::error::Error;

use super::output::print;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

/// Prints the completions for the name that this program was invoked by.
pub(super) fn run(args: Args, mut command: clap::Command) -> Result<(), Error> {
    let (invoked, mut script) = (std::env::args_os().next().unwrap_or_default(), Vec::new());
    let name = Path::new(&invoked).file_name().map_or("durable".into(), |name| name.to_string_lossy());

    clap_complete::generate(args.shell, &mut command, name, &mut script);
    print(String::from_utf8_lossy(&script))
}
