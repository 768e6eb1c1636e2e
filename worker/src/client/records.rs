//! Where a worker looks to see that an activity has committed its transaction of `once`.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use sqlx::{Database, Pool, Transaction};

use super::LazyStore;
use crate::{
    activity::{AnyState, Records},
    error::Error,
    journal::{RunKey, Step},
    store::{Joinable, OnceRecord},
};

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
            let mut found = is_in_state(record, state).await;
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

async fn is_in_state(record: OnceRecord<'_>, state: &AnyState) -> Result<bool, Error> {
    #[cfg(feature = "postgres")]
    if let Some(pool) = state.downcast_ref::<sqlx::PgPool>() {
        return is_in_pool(record, pool).await;
    }
    #[cfg(feature = "mysql")]
    if let Some(pool) = state.downcast_ref::<sqlx::MySqlPool>() {
        return is_in_pool(record, pool).await;
    }
    #[cfg(feature = "sqlite")]
    if let Some(pool) = state.downcast_ref::<sqlx::SqlitePool>() {
        return is_in_pool(record, pool).await;
    }
    Ok(false)
}

async fn is_in_pool<DB: Database>(record: OnceRecord<'_>, pool: &Pool<DB>) -> Result<bool, Error>
where
    for<'c> Transaction<'c, DB>: Joinable,
{
    let unavailable = |error| Error::Unavailable(format!("the app's pool is unavailable: {error}"));
    record.is_seen_by(&mut pool.begin().await.map_err(unavailable)?).await
}
