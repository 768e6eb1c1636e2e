//! The programs `durable` and `durable-supervisor`, each as a function of its command line.

mod bench;
mod dev;
mod probe;
mod supervisor;

use std::{ffi::OsString, process::ExitCode};

use clap::CommandFactory;
use durable_worker::{
    App,
    internal::{main_with, with_samples},
};

pub use supervisor::main as supervisor;

/// Runs `durable`: the built-in worker, the commands that every application's binary has, and `dev` and `bench`.
pub fn durable(mut args: Vec<OsString>) -> ExitCode {
    // `--database` may come before the command.
    let command = match args.get(1).and_then(|first| first.to_str()) {
        Some("--database") => 3,
        Some(first) if first.starts_with("--database=") => 2,
        _ => 1,
    };
    match args.get(command).and_then(|name| name.to_str()) {
        Some("bench") => {
            args.remove(command);
            bench::main(args)
        }
        Some("dev") => {
            args.remove(command);
            dev::main(args)
        }
        Some(probe::COMMAND) => {
            args.remove(command);
            main_with(probe::with_probe(with_samples(App::new())), args, Vec::new())
        }
        _ => main_with(with_samples(App::new()), args, vec![dev::Args::command(), bench::Args::command()]),
    }
}
