//! The `durable` executable. Run under the name `durable-supervisor`, it acts as the supervisor, so a package needs
//! only this one file.

use std::{path::Path, process::ExitCode};

use durable_supervisor::commands;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    match args.first().is_some_and(|name| Path::new(name).ends_with("durable-supervisor")) {
        true => commands::supervisor(args),
        false => commands::durable(args),
    }
}
