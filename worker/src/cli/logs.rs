//! Log lines, on stderr.

use std::{io::IsTerminal, process::ExitCode};

use durable_protocol::Up;
use tracing_subscriber::EnvFilter;

use super::output::{plain, report};
use crate::{error::Error, serve::Pipe};

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    /// For people.
    Text,
    /// One JSON object a line.
    Json,
}

/// Does nothing if the application has set up tracing itself.
pub fn init_logs(format: LogFormat) {
    // sqlx repeats the server's notices, and the parts of a URL that it does not know.
    let wanted = std::env::var("DURABLE_LOG").unwrap_or_default();
    let logs = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::builder().parse_lossy(format!("info,sqlx=error,{wanted}")))
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .with_target(false);
    match format {
        LogFormat::Text => {
            logs.with_ansi(std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()).try_init()
        }
        LogFormat::Json => logs.json().flatten_event(true).with_current_span(false).try_init(),
    }
    .ok();
}

/// Reports the error that ends a process which a supervisor may have started.
pub(super) fn last_words(error: &Error, pipe: Option<&Pipe>, format: LogFormat) -> ExitCode {
    // The supervisor says it once, however many children fail the same way.
    let told = pipe.is_some_and(|pipe| pipe.send(&Up::Failed { message: plain(&error.to_string(), 900) }));
    match format {
        _ if told => {}
        LogFormat::Json => tracing::error!("{error}"),
        LogFormat::Text => return report(error),
    }
    error.exit_code().into()
}
