//! Turns a database's error into one that says whether to try again, or what to mend.

use durable_core::error::Error;

use super::dialect::{Dialect, ErrorClass};

/// The label that errors show in place of an address, for a connection that the application has lent.
pub(super) const LENT: &str = "the application's transaction";
const NO_TABLES: &str = "no durable tables in";
const LOCKED: &str = " (another transaction has a lock)";

pub(super) fn explain(dialect: &dyn Dialect, label: &str, error: &sqlx::Error) -> Error {
    const TLS: &str = "check the URL's TLS options and the server's certificate";
    let (error_class, cause) = match error {
        sqlx::Error::Database(error) => (dialect.error_class(&**error), error.message().to_owned()),
        // This is how rustls reports a certificate that it refuses.
        sqlx::Error::Io(io) if io.kind() == std::io::ErrorKind::InvalidData => {
            (ErrorClass::Misconfigured(TLS), io.to_string())
        }
        sqlx::Error::Io(io) => (ErrorClass::Passing, io.to_string()),
        sqlx::Error::Tls(error) => (ErrorClass::Misconfigured(TLS), error.to_string()),
        sqlx::Error::Configuration(error) => (ErrorClass::Misconfigured("check the URL"), error.to_string()),
        sqlx::Error::Protocol(text) if text.contains("SSLRequest") => {
            (ErrorClass::Passing, format!("{text}: check that the URL's scheme and port belong together"))
        }
        sqlx::Error::Protocol(_) | sqlx::Error::WorkerCrashed => (ErrorClass::Passing, error.to_string()),
        _ => (ErrorClass::Other, error.to_string()),
    };
    match error_class {
        ErrorClass::Passing => Error::Unavailable(format!("{label} is unavailable: {cause}")),
        ErrorClass::Locked => Error::Unavailable(format!("{label} is unavailable: {cause}{LOCKED}")),
        ErrorClass::NoTables => no_tables(label),
        ErrorClass::Misconfigured(remedy) => Error::Config(format!("cannot use {label}: {cause}: {remedy}")),
        ErrorClass::Unstorable(remedy) => Error::Invalid(format!("{label} cannot store that: {cause}: {remedy}")),
        ErrorClass::Present => Error::Conflict(format!("{label}: {cause}")),
        ErrorClass::Other => Error::Internal(format!("{label}: {cause}")),
    }
}

pub(super) fn no_tables(label: &str) -> Error {
    let remedy = match label {
        LENT => {
            "it must be on the journal's database; from another, insert into durable_inbox and pass --inbox-database"
        }
        _ => "run durable setup",
    };
    Error::Config(format!("{NO_TABLES} {label}: {remedy}"))
}

pub(crate) fn is_locked(error: &Error) -> bool {
    matches!(error, Error::Unavailable(message) if message.ends_with(LOCKED))
}

pub fn is_no_tables(error: &Error) -> bool {
    matches!(error, Error::Config(message) if message.starts_with(NO_TABLES))
}
