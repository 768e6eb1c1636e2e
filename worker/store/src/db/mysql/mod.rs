//! The backend for MySQL and MariaDB.

mod dialect;
mod host;
mod server;
mod tls;

pub(super) use self::server::Server;
