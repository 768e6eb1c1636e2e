//! Writes that happen once, however often their activity is attempted.

use std::{fmt, ops::DerefMut};

use durable_core::{
    activity::ActivityError,
    error::Error,
    journal::{Json, STRICT_FORMAT, check_id},
};
use durable_store::{Joinable, OnceRecord};
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{Connection, Database, Pool, Transaction};

use crate::attempt::Attempt;

/// The `&pool` or `&mut connection`, of sqlx 0.9, on which [`Attempt::transact_once`] begins its transaction.
pub struct PoolOrConnection<'a, DB: Database>(Source<'a, DB>);

enum Source<'a, DB: Database> {
    Pool(&'a Pool<DB>),
    Connection(&'a mut DB::Connection),
}

impl<'a, DB: Database> From<&'a Pool<DB>> for PoolOrConnection<'a, DB> {
    fn from(pool: &'a Pool<DB>) -> Self {
        Self(Source::Pool(pool))
    }
}

impl<'a, C: Connection> From<&'a mut C> for PoolOrConnection<'a, C::Database> {
    fn from(connection: &'a mut C) -> Self {
        Self(Source::Connection(connection))
    }
}

impl<DB: Database> fmt::Debug for PoolOrConnection<'_, DB> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolOrConnection").finish_non_exhaustive()
    }
}

/// The party that commits the transaction in which a write is recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Committer {
    Library,
    Activity,
}

#[deny(missing_docs)]
impl<S> Attempt<S> {
    /// Begins a transaction, does `work` in it, records the result there too, and commits. Every later attempt of this step
    /// gets that result, and does not do the work. An attempt that overlaps waits for this one's transaction to end.
    ///
    /// The database needs the table `durable_once`. The journal's database has it, and
    /// [`Client::setup_inbox`](crate::Client::setup_inbox) creates it in any other.
    ///
    /// ```no_run
    /// # use durable_worker::{ActivityError, Attempt};
    /// async fn reserve(attempt: Attempt<sqlx::PgPool>, item: i64) -> Result<i64, ActivityError> {
    ///     let update = "UPDATE stock SET count = count - 1 WHERE item = $1 RETURNING count";
    ///     attempt
    ///         .transact_once(attempt.state(), async |db| Ok(sqlx::query_scalar(update).bind(item).fetch_one(db).await?))
    ///         .await
    /// }
    /// # durable_worker::App::with_state(|| sqlx::PgPool::connect("")).activity(durable_worker::Activity::new("a"), reserve);
    /// ```
    pub async fn transact_once<'a, DB: Database, T: Serialize + DeserializeOwned, E>(
        &self,
        database: impl Into<PoolOrConnection<'a, DB>>,
        work: impl AsyncFnOnce(&mut DB::Connection) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>>
    where
        for<'c> Transaction<'c, DB>: Joinable,
    {
        self.transact_as("", database.into(), work).await
    }

    /// Like [`transact_once`](Self::transact_once), for a step that has several such transactions. Each needs its own
    /// name, which must be the same in every attempt.
    pub async fn transact_once_for<'a, DB: Database, T: Serialize + DeserializeOwned, E>(
        &self,
        name: &str,
        database: impl Into<PoolOrConnection<'a, DB>>,
        work: impl AsyncFnOnce(&mut DB::Connection) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>>
    where
        for<'c> Transaction<'c, DB>: Joinable,
    {
        check_id("name for once", name).map_err(ActivityError::fatal)?;
        self.transact_as(name, database.into(), work).await
    }

    /// Like [`transact_once`](Self::transact_once), but in a transaction that you have begun and will commit. If this
    /// gives an error, roll the transaction back. Dropping it does that.
    ///
    /// The attempt fails if it returns success and the worker cannot see that you have committed. The worker looks in
    /// the journal's database, in the [inbox's](crate::Options::inbox_database), and through the app's state if that is
    /// a pool.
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
        self.once_as("", transaction, Committer::Activity, work).await
    }

    /// Like [`once`](Self::once), for a step that has several such writes. Each needs its own name, which must be the
    /// same in every attempt.
    pub async fn once_for<C, T: Serialize + DeserializeOwned, E>(
        &self,
        name: &str,
        transaction: &mut (impl Joinable + DerefMut<Target = C>),
        work: impl AsyncFnOnce(&mut C) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>> {
        check_id("name for once", name).map_err(ActivityError::fatal)?;
        self.once_as(name, transaction, Committer::Activity, work).await
    }

    async fn transact_as<DB: Database, T: Serialize + DeserializeOwned, E>(
        &self,
        name: &str,
        PoolOrConnection(source): PoolOrConnection<'_, DB>,
        work: impl AsyncFnOnce(&mut DB::Connection) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>>
    where
        for<'c> Transaction<'c, DB>: Joinable,
    {
        let mut transaction = match source {
            Source::Pool(pool) => pool.begin().await?,
            // sqlx would make a savepoint, and its commit would commit nothing.
            Source::Connection(connection) if connection.is_in_transaction() => {
                return Err(ActivityError::fatal(
                    "transact_once was given a connection that is in a transaction: give that transaction to once",
                ));
            }
            Source::Connection(connection) => connection.begin().await?,
        };
        let result = self.once_as(name, &mut transaction, Committer::Library, work).await?;
        transaction.commit().await?;
        Ok(result)
    }

    async fn once_as<C, T: Serialize + DeserializeOwned, E>(
        &self,
        name: &str,
        transaction: &mut (impl Joinable + DerefMut<Target = C>),
        committer: Committer,
        work: impl AsyncFnOnce(&mut C) -> Result<T, ActivityError<E>>,
    ) -> Result<T, ActivityError<E>> {
        let (record, format) = (
            OnceRecord { run: self.attempt_state.step.0, step: self.attempt_state.step.1, name },
            self.attempt_state.format,
        );
        let needs_watching = committer == Committer::Activity && format >= STRICT_FORMAT;
        if needs_watching {
            OnceRecord::check_open(transaction).await?;
        }
        let recorded = record.claim(transaction).await?;
        let is_first = self.attempt_state.writes.note_call(name);
        match recorded {
            // Giving a second call the first call's result would silently skip the second call's work.
            Some(_) if !is_first => {
                let remedy = "use once_for or transact_once_for, with a name for each write";
                Err(Error::Conflict(format!("this attempt has called once twice under the name {name:?}: {remedy}"))
                    .into())
            }
            Some(result) => Ok(result.receive("result that once recorded", format)?),
            None => {
                let result = Json::send("result of once", &work(&mut **transaction).await?, format)
                    .and_then(|result| result.for_row("result of once"))
                    .map_err(ActivityError::fatal)?;
                record.store(transaction, &result).await?;
                if needs_watching {
                    self.attempt_state.writes.expect_commit(name);
                }
                // The result is decoded from its JSON, so that the first attempt sees the same value as a later one.
                Ok(result.decode("result of once")?)
            }
        }
    }
}
