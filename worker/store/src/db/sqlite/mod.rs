//! SQLite, with files in place of a server.

mod connection;
mod dialect;
mod files;
mod joined;

pub(super) use self::files::Files;
#[cfg(feature = "simulation")]
pub(super) use self::{
    connection::{refusal, run_each},
    dialect::Sqlite,
};
