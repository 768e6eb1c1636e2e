//! Writes that happen once, however often their activity is attempted.

use std::{ops::DerefMut, sync::PoisonError};

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    activity::{ActivityError, Attempt},
    error::Error,
    journal::{Json, check_id},
    store::{Joinable, OnceRecord},
};

impl<S> Attempt<S> {
    /// Does `work` on your transaction's connection, and records its result there too. Once you have committed that, every later attempt
    /// of this step gets the result, and does not do the work. An attempt that overlaps waits for yours to end.
    ///
    /// If this gives an error, roll back, as dropping the transaction does. The database needs the table `durable_once`:
    /// the journal's has it, and [`Client::setup_inbox`](crate::Client::setup_inbox) gives it to any other.
    ///
    /// ```no_run
    /// # use durable_worker::{ActivityError, Attempt};
    /// async fn reserve(attempt: Attempt<sqlx::PgPool>, item: i64) -> Result<i64, ActivityError> {
    ///     let mut tx = attempt.state().begin().await?;
    ///     let left = attempt
    ///         .once(&mut tx, async |db| {
    ///             let update = "UPDATE stock SET count = count - 1 WHERE item = $1 RETURNING count";
    ///             Ok(sqlx::query_scalar(update).bind(item).fetch_one(db).await?)
    ///         })
    ///         .await?;
    ///     tx.commit().await?;
    ///     Ok(left)
    /// }
    /// # durable_worker::App::with_state(|| sqlx::PgPool::connect("")).activity(durable_worker::Activity::new("a"), reserve);
    /// ```
    pub async fn once<C, T: Serialize + DeserializeOwned, E>(
        &self,
        transaction: &mut (impl Joinable + DerefMut<Target = C>),
        work: impl AsyncFnOnce(&mut C) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>> {
        self.once_as("", transaction, work).await
    }

    /// [`once`](Self::once), for a step that has several such writes. Each has a name of its own, the same in every attempt.
    pub async fn once_for<C, T: Serialize + DeserializeOwned, E>(
        &self,
        name: &str,
        transaction: &mut (impl Joinable + DerefMut<Target = C>),
        work: impl AsyncFnOnce(&mut C) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>> {
        check_id("name for once", name).map_err(ActivityError::fatal)?;
        self.once_as(name, transaction, work).await
    }

    async fn once_as<C, T: Serialize + DeserializeOwned, E>(
        &self,
        name: &str,
        transaction: &mut (impl Joinable + DerefMut<Target = C>),
        work: impl AsyncFnOnce(&mut C) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>> {
        let record = OnceRecord { run: self.core.step.0, step: self.core.step.1, name };
        let recorded = record.claim(transaction).await?;
        let is_first = self.core.once_names.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into());
        match recorded {
            // Giving it the first call's result would skip its work in silence.
            Some(_) if !is_first => {
                let remedy = "use once_for, with a name for each write";
                Err(Error::Conflict(format!("this attempt has called once twice under the name {name:?}: {remedy}"))
                    .into())
            }
            Some(result) => Ok(result.decode("result that once recorded")?),
            None => {
                let result =
                    Json::encode("result of once", &work(&mut **transaction).await?).map_err(ActivityError::fatal)?;
                record.store(transaction, &result).await?;
                // The first attempt sees what a later one would.
                Ok(result.decode("result of once")?)
            }
        }
    }
}
