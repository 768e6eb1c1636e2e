//! The records of writes that happen once, in the application's own transaction.
//!
//! A record is inserted before the work is done. An overlapping attempt then waits for that insert, and finds either a
//! result or no record.

use durable_core::{
    error::Error,
    journal::{Json, RunKey, Step},
};

use crate::{
    Result,
    db::{
        Batch, Columns, DbConnection, IfLocked, Inside, Joinable,
        Kind::{Int, Key, Name},
        ONCE, ONCE_BY_STEP, Sql, Store, is_no_tables, row,
    },
};

const COLUMNS: Columns = &[("run_key", Key), ("step", Int), ("name", Name)];

#[derive(Clone, Copy)]
pub struct OnceRecord<'a> {
    pub run: RunKey,
    pub step: Step,
    pub name: &'a str,
}

impl OnceRecord<'_> {
    /// Fails unless the transaction is still open. A `sqlx::Transaction` does not know when a statement has ended it,
    /// as a `COMMIT` does, or on MySQL any DDL.
    pub async fn check_open(transaction: &mut dyn Joinable) -> Result<()> {
        let mut conn = transaction.lend();
        let (probe, inside) = conn.dialect.transaction_probe();
        let succeeded = match conn.script(probe).await {
            Ok(_) => true,
            Err(Error::Internal(_)) => false,
            Err(error) => return Err(error),
        };
        if succeeded != (inside == Inside::Succeeds) {
            let cause = "once was called outside a transaction, since the one that it was given has ended or failed";
            return Err(Error::Conflict(format!("{cause}: use transact_once, which begins its own")));
        }
        Ok(())
    }

    /// Returns the work's result if the work has been done. Otherwise this transaction holds the record until it ends.
    pub async fn claim(self, transaction: &mut dyn Joinable) -> Result<Option<Json>> {
        self.claim_on(&mut transaction.lend()).await.map_err(|error| match is_no_tables(&error) {
            true => Error::Config("this transaction's database has no table durable_once: run durable setup with its URL as --inbox-database".into()),
            false => error,
        })
    }

    async fn claim_on(self, conn: &mut DbConnection<'_>) -> Result<Option<Json>> {
        let (dialect, key) = (conn.dialect, || Batch::new(COLUMNS, [row![self.run, self.step, self.name]]));
        if conn.execute(dialect.inserts_of_new(&ONCE, key()).remove(0)).await? > 0 {
            return Ok(None);
        }
        // The read takes a lock, since the record may be newer than the transaction's snapshot.
        let select = dialect.select("t.result", key(), &ONCE_BY_STEP).text(dialect.lock(IfLocked::Wait));
        let vanished = || Error::Unavailable("the step's record in durable_once is out of sight: try again".into());
        let result = conn.map(select, |row| row.optional::<String>()).await?.pop().ok_or_else(vanished)?;
        let unreadable = |error| Error::Internal(format!("a result in durable_once cannot be read: {error}"));
        result.map(|text| text.parse().map_err(unreadable)).transpose()
    }

    pub async fn store(self, transaction: &mut dyn Joinable, result: &Json) -> Result<()> {
        let update = Sql::new("UPDATE durable_once SET result = ? WHERE run_key = ? AND step = ? AND name = ?");
        let update = update.bind(result.as_str()).bind(self.run).bind(self.step).bind(self.name);
        match transaction.lend().execute(update).await? {
            0 => Err(Error::Conflict(
                "the transaction was rolled back during once: return its error, and begin another".into(),
            )),
            _ => Ok(()),
        }
    }

    /// Returns whether the record and its result are visible to `transaction`, which did not write them.
    pub async fn is_seen_by(self, transaction: &mut dyn Joinable) -> Result<bool> {
        self.is_seen_on(&mut transaction.lend()).await
    }

    async fn is_seen_on(self, conn: &mut DbConnection<'_>) -> Result<bool> {
        let select =
            Sql::new("SELECT 1 FROM durable_once WHERE run_key = ? AND step = ? AND name = ? AND result IS NOT NULL");
        match conn.fetch(select.bind(self.run).bind(self.step).bind(self.name)).await {
            Err(error) if is_no_tables(&error) => Ok(false),
            rows => Ok(!rows?.is_empty()),
        }
    }
}

impl Store {
    pub async fn has_once(&self, record: OnceRecord<'_>) -> Result<bool> {
        let mut tx = self.read().await?;
        let is_seen = record.is_seen_on(&mut tx).await?;
        tx.done(is_seen).await
    }
}

impl OnceRecord<'_> {
    /// Looks for the record through an application's shared state, if that is a pool.
    pub async fn is_in_pool_of(self, state: &(dyn std::any::Any + Send + Sync)) -> Result<bool> {
        #[cfg(feature = "postgres")]
        if let Some(pool) = state.downcast_ref::<sqlx::PgPool>() {
            return self.is_in_pool(pool).await;
        }
        #[cfg(feature = "mysql")]
        if let Some(pool) = state.downcast_ref::<sqlx::MySqlPool>() {
            return self.is_in_pool(pool).await;
        }
        #[cfg(feature = "sqlite")]
        if let Some(pool) = state.downcast_ref::<sqlx::SqlitePool>() {
            return self.is_in_pool(pool).await;
        }
        Ok(false)
    }

    async fn is_in_pool<DB: sqlx::Database>(self, pool: &sqlx::Pool<DB>) -> Result<bool>
    where
        for<'c> sqlx::Transaction<'c, DB>: Joinable,
    {
        let unavailable = |error| Error::Unavailable(format!("the app's pool is unavailable: {error}"));
        self.is_seen_by(&mut pool.begin().await.map_err(unavailable)?).await
    }
}

#[cfg(feature = "simulation")]
impl Store {
    pub async fn put_once(&self, record: OnceRecord<'_>) -> Result<()> {
        let mut tx = self.write().await?;
        record.claim_on(&mut tx).await?;
        tx.done(()).await
    }
}
