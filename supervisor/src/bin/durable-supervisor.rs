//! `durable-supervisor` as a file of its own, for Cargo, which cannot install one file under two names.

fn main() -> std::process::ExitCode {
    durable_supervisor::commands::supervisor(std::env::args_os().collect())
}
