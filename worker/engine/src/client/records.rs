//! Lets a worker check that an activity has committed the transaction that it gave to `once`.

use std::sync::Arc;

use durable_core::{
    activity::{AnyState, Records},
    error::Error,
    journal::{RunKey, Step},
};
use durable_store::OnceRecord;
use futures_util::future::BoxFuture;

use super::LazyStore;

/// The journal's database, and the application's if the worker was given one.
pub(crate) struct KnownDatabases(pub Vec<Arc<LazyStore>>);

impl Records for KnownDatabases {
    fn has<'a>(
        &'a self,
        (run, step): (RunKey, Step),
        name: &'a str,
        state: &'a AnyState,
    ) -> BoxFuture<'a, Result<bool, Error>> {
        Box::pin(async move {
            let record = OnceRecord { run, step, name };
            let mut found = record.is_in_pool_of(state).await;
            for database in &self.0 {
                if matches!(found, Ok(true)) {
                    break;
                }
                // An outage of one database matters only if no other has the record.
                match async { database.store()?.has_once(record).await }.await {
                    Ok(false) => {}
                    outcome => found = outcome,
                }
            }
            found
        })
    }
}
