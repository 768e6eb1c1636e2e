//! Sets up the log, which goes to stderr, and reports the error that ends a process.

use std::{
    io::{IsTerminal, Write},
    process::ExitCode,
};

use durable_core::error::Error;
use durable_engine::{
    run_logs,
    serve::{Channel, Pipe},
};
use durable_protocol::Up;
use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::{Layer, filter::Targets, layer::Context, prelude::*};

use super::{
    log_queue::{self, Queued},
    output::{note, plain},
};

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    /// For people.
    Text,
    /// One JSON object a line.
    Json,
}

/// Starts the log, unless the application has set tracing up itself. The process must call [`end_logs`] before it
/// exits.
pub fn init_logs(format: LogFormat) {
    log_queue::start();
    // Only sqlx's errors are logged, since at lower levels it repeats the server's notices, and the parts of a URL that
    // it does not know.
    let mut levels = Targets::new().with_default(Level::INFO).with_target("sqlx", Level::ERROR);
    match std::env::var("DURABLE_LOG").ok().filter(|text| !text.is_empty()).map(|text| text.parse::<Targets>()) {
        Some(Ok(wanted)) => {
            let default = wanted.default_level().unwrap_or(Level::INFO.into());
            levels = levels.with_default(default).with_targets(wanted);
        }
        Some(Err(error)) => note(&format!("warning: DURABLE_LOG is ignored: {error}: write a level, such as debug")),
        None => {}
    }
    let logs = tracing_subscriber::fmt()
        .with_max_level(Level::TRACE)
        .with_writer(|| Queued)
        .log_internal_errors(false)
        .with_target(false);
    match format {
        LogFormat::Text => {
            let is_coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
            logs.with_ansi(is_coloured).finish().with(run_logs()).with(levels).try_init()
        }
        LogFormat::Json => {
            logs.json().flatten_event(true).with_current_span(false).finish().with(run_logs()).with(levels).try_init()
        }
    }
    .ok();
}

/// Prints the engine's warnings as they come, for a command that keeps no log.
pub(super) fn print_warnings() {
    struct Warnings;
    impl<S: Subscriber> Layer<S> for Warnings {
        fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
            event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
                if field.name() == "message" {
                    note(&format!("warning: {value:?}"));
                }
            });
        }
    }
    let own = Targets::new().with_target("durable_", Level::WARN);
    tracing_subscriber::registry().with(Warnings.with_filter(own)).try_init().ok();
}

/// Logs the error that ends the process, if there is one, and gives stderr a moment to accept the queued lines.
pub fn end_logs(error: Option<(&str, LogFormat)>) {
    match error {
        Some((message, LogFormat::Text)) => drop(Queued.write(format!("error: {message}\n").as_bytes())),
        Some((message, LogFormat::Json)) => tracing::error!("{message}"),
        None => {}
    }
    Queued.flush().ok();
}

/// Reports the error that ends a process which a supervisor may have started.
pub(super) fn report_fatal_error(error: &Error, pipe: Option<&Pipe>, format: LogFormat) -> ExitCode {
    // The supervisor logs the error once, however many children fail in the same way.
    let told = pipe.is_some_and(|pipe| pipe.send(&Up::Failed { message: plain(&error.to_string(), 900) }));
    end_logs((!told).then_some((&plain(&error.to_string(), usize::MAX), format)));
    error.exit_code().into()
}
