//! What an attempt has written with `once`. It cannot succeed until all of that is known to be committed.

use std::{
    any::Any,
    collections::BTreeSet,
    sync::{Arc, Mutex, PoisonError},
};

use futures_util::future::BoxFuture;

use super::{Core, Fault};
use crate::{
    error::Error,
    journal::{Failure, RunKey, Step, kind},
};

/// The application's shared state.
pub type AnyState = dyn Any + Send + Sync;

/// A worker's way to the records of `once` that have been committed.
pub trait Records: Send + Sync {
    /// It also looks through `state`, if that is a pool.
    fn has<'a>(
        &'a self,
        step: (RunKey, Step),
        name: &'a str,
        state: &'a AnyState,
    ) -> BoxFuture<'a, Result<bool, Error>>;
}

#[derive(Default)]
pub struct Writes {
    /// `None` in a test, where nothing is looked for.
    records: Option<Arc<dyn Records>>,
    names: Mutex<BTreeSet<String>>,
    /// The names of those whose transactions the activity must commit itself.
    unconfirmed: Mutex<BTreeSet<String>>,
}

impl Writes {
    pub fn new(records: Arc<dyn Records>) -> Self {
        Self { records: Some(records), ..Self::default() }
    }

    /// Gives whether this is the attempt's first call under the name.
    pub fn note_call(&self, name: &str) -> bool {
        self.names.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into())
    }

    pub fn expect_commit(&self, name: &str) {
        self.unconfirmed.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into());
    }
}

impl Core {
    /// sqlx tells nobody how a transaction ends, so this looks for each record from another connection. If one was
    /// committed out of the worker's sight, the next attempt finds it, and succeeds without writing again.
    pub async fn confirm_writes(&self, state: &AnyState) -> Result<(), Fault> {
        let Some(records) = &self.writes.records else { return Ok(()) };
        let unconfirmed = std::mem::take(&mut *self.writes.unconfirmed.lock().unwrap_or_else(PoisonError::into_inner));
        for name in unconfirmed {
            let cause = match records.has(self.step, &name, state).await {
                Ok(true) => continue,
                Ok(false) => "the activity returned without committing the transaction of once, or that is in a \
                              database that the worker does not know: use transact_once, which commits it"
                    .into(),
                Err(error) => format!("cannot tell whether the transaction of once was committed: {error}"),
            };
            return Err(Fault::new(Failure::new(kind::ERROR, cause).retryable()));
        }
        Ok(())
    }
}
