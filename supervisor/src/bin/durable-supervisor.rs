//! Builds `durable-supervisor` as an executable of its own, since Cargo cannot install one file under two names.

fn main() -> std::process::ExitCode {
    durable_supervisor::commands::supervisor(std::env::args_os().collect())
}
