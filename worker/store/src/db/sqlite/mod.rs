//! SQLite, with files in place of a server.

mod dialect;
mod files;
mod joined;
mod link;

pub(super) use self::files::Files;
#[cfg(feature = "simulation")]
pub(super) use self::{
    dialect::Sqlite,
    link::{refusal, run_each},
};
