//! The backend for PostgreSQL.

mod dialect;
mod host;
mod script;
mod server;

pub(super) use self::server::Server;
