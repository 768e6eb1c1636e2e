//! Runs an app's workflows for the engine, through a proxy for each.

mod connection;
mod proxy;
mod test_kit;

pub use self::test_kit::serve_test_kit;
pub(super) use self::{
    connection::Connection,
    proxy::{check_input, code},
};
