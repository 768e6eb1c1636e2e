//! Makes a store from a URL.

use std::sync::Arc;

use durable_core::error::Error;

use super::{
    address::{Address, Family},
    backend::{Backend, User},
    pool::Store,
};
use crate::Result;

impl Store {
    /// Checks the URLs, and connects to nothing yet.
    pub fn new(url: &str, session_url: Option<&str>, user: User) -> Result<Self> {
        let address = Address::parse(url)?;
        let label = address.label();
        Ok(Self::on(backend(address, session_url.map(Address::parse).transpose()?, user)?, label, user))
    }
}

fn backend(address: Address, session: Option<Address>, user: User) -> Result<Arc<dyn Backend>> {
    let family = |address: &Address| if let Address::Server(url) = address { Some(url.family) } else { None };
    if session.as_ref().is_some_and(|session| family(session).is_none() || family(session) != family(&address)) {
        return Err(Error::Config(
            "--session-database must be a direct URL of the server that --database names".into(),
        ));
    }
    let label = address.label();
    match (&address, session.as_ref().unwrap_or(&address), family(&address)) {
        #[cfg(feature = "sqlite")]
        (Address::Sqlite(path), ..) => {
            Ok(Arc::new(super::sqlite::Files::new(path, label, matches!(user, User::Worker { .. }))?))
        }
        #[cfg(feature = "postgres")]
        (Address::Server(work), Address::Server(direct), Some(Family::Postgres)) => {
            Ok(Arc::new(super::postgres::Server::new(work, direct, user.lease())?))
        }
        #[cfg(feature = "mysql")]
        (Address::Server(work), Address::Server(direct), Some(Family::MySql)) => {
            Ok(Arc::new(super::mysql::Server::new(work, direct, user.lease())?))
        }
        _ => {
            Err(Error::Config(format!("this program was built without the durable-worker feature that {label} needs")))
        }
    }
}
