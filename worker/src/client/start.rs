//! The options of one start.

use std::{fmt, marker::PhantomData, time::Duration};

use futures_util::future::BoxFuture;
use tokio::time::{Instant, timeout_at};

use super::{Client, Run, polling, retrying};
use crate::{
    error::Error,
    journal::{Invalid, Json, Priority, RunKey, Seq, check_id, check_name},
    rules::NewRun,
    store::{Joinable, Started, Tx},
};

/// How long a start waits for another transaction that has started the same id.
const RESERVED_PATIENCE: Duration = Duration::from_secs(30);

/// A run about to be started. Set its options, then await it.
///
/// ```no_run
/// # use std::time::Duration;
/// # use durable_worker::{Client, Workflow};
/// # const REMIND: Workflow<u64, ()> = Workflow::new("remind");
/// # async fn example(client: Client, traceparent: &str) -> Result<(), durable_worker::Error> {
/// let hour = Duration::from_secs(3600);
/// client.start(REMIND, &42).id("remind-42").delay(24 * hour).deadline(hour).trace(traceparent).await?;
/// # Ok(()) }
/// ```
#[must_use = "nothing starts until this is awaited"]
pub struct Start<'c, O> {
    client: Client,
    run: NewRun,
    invalid: Option<Invalid>,
    within: Option<&'c mut dyn Joinable>,
    result: PhantomData<fn() -> O>,
}

impl<O> Start<'_, O> {
    pub(super) fn new(client: &Client, workflow: &str, input: Result<Json, Invalid>) -> Self {
        let run = NewRun::new(RunKey::generate(), workflow, input.clone().unwrap_or_default());
        Self { client: client.clone(), run, invalid: input.err(), within: None, result: PhantomData }
    }

    /// The run's id, of up to 200 bytes; by default a new UUID. If a run has it already, with the same workflow and
    /// input, nothing starts and you get that run. With any other, you get [`Error::Conflict`].
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.run.id = id.into();
        self
    }

    /// Has the workflow begin this much later. Signals sent meanwhile are kept for it.
    pub fn delay(mut self, delay: Duration) -> Self {
        self.run.delay = delay;
        self
    }

    /// This long after it is due to begin, the run is asked to cancel, so it can compensate; it then ends as failed,
    /// with the kind `deadline`.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.run.deadline = Some(deadline);
        self
    }

    /// From -2 to 2, and 0 by default. Its steps and its children have it too. Whatever is due with a higher one is taken
    /// first, however long the rest have waited.
    pub fn priority(mut self, priority: i32) -> Self {
        match Priority::new(priority) {
            Ok(priority) => self.run.priority = priority,
            Err(invalid) => self.invalid = Some(invalid),
        }
        self
    }

    /// A trace context of up to 200 bytes, such as a W3C `traceparent`. Every attempt of the run and of its children
    /// gets it, in its span and from [`Attempt::trace`](crate::Attempt::trace).
    pub fn trace(mut self, context: impl Into<String>) -> Self {
        self.run.trace = context.into();
        self
    }

    /// Starts the run inside your own transaction on the same database: both commit, or neither. The client
    /// wakes a worker once it sees your commit. Until then, anybody else who starts the same id waits. On SQLite, begin
    /// with `BEGIN IMMEDIATE`; there every other writer waits.
    ///
    /// ```no_run
    /// # use durable_worker::{Client, Workflow};
    /// # const CHECKOUT: Workflow<i64, ()> = Workflow::new("checkout");
    /// # async fn example(client: Client, pool: sqlx::PgPool) -> anyhow::Result<()> {
    /// let mut tx = pool.begin().await?;
    /// sqlx::query("INSERT INTO orders (id) VALUES ($1)").bind(42i64).execute(&mut *tx).await?;
    /// client.start(CHECKOUT, &42).id("order-42").within(&mut tx).await?;
    /// tx.commit().await?;
    /// # Ok(()) }
    /// ```
    pub fn within(self, transaction: &mut impl Joinable) -> Start<'_, O> {
        Start {
            client: self.client,
            run: self.run,
            invalid: self.invalid,
            within: Some(transaction),
            result: PhantomData,
        }
    }
}

impl<'c, O: 'static> IntoFuture for Start<'c, O> {
    type Output = Result<Run<O>, Error>;
    type IntoFuture = BoxFuture<'c, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { client, run, invalid, within, .. } = self;
        Box::pin(async move {
            invalid.map_or(Ok(()), Err)?;
            check_id("run's id", &run.id)?;
            check_name("workflow's name", &run.workflow)?;
            if !run.trace.is_empty() {
                check_id("trace context", &run.trace)?;
            }
            match within {
                Some(connection) => {
                    client.store.start_within(&mut Tx::join(connection).await?, run.clone()).await?;
                    client.joined.wake_at(&run.id, Seq::FIRST);
                }
                None => start(&client, &run).await?,
            }
            Ok(Run::new(client, run.id))
        })
    }
}

async fn start(client: &Client, run: &NewRun) -> Result<(), Error> {
    let (give_up, ids) = (Instant::now() + RESERVED_PATIENCE, [vec![&*run.id]]);
    while retrying(|| client.batches.start(run.clone())).await? == Started::NotYet {
        let free = polling(|| async { Ok((!client.store.reserved(&ids).await?[0]).then_some(())) });
        let reserved = |_| {
            Error::Unavailable(format!(
                "a transaction that has not ended is starting run {:?}: try again once it has",
                run.id
            ))
        };
        timeout_at(give_up, free).await.map_err(reserved)??;
    }
    Ok(())
}

impl<O> fmt::Debug for Start<'_, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Start").field("id", &self.run.id).field("workflow", &self.run.workflow).finish_non_exhaustive()
    }
}
