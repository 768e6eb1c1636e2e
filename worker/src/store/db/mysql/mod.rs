//! MySQL and MariaDB.

mod dialect;
mod host;
mod server;

pub(super) use self::server::Server;
