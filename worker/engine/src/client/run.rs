//! A handle on one run.

use std::{collections::BTreeMap, fmt, marker::PhantomData, sync::OnceLock, time::Duration};

use durable_core::{
    contract::{Query, Signal, Update},
    error::Error,
    journal::{Event, FORMAT, Failure, Invalid, Json, RunKey, Status, check_id, check_name, kind},
    rules::Head,
};
use durable_store::{Begun, Joinable, Outcome, Receipt, Retry, Target, Tx, append_within};
use futures_util::future::BoxFuture;
use serde::{Serialize, de::DeserializeOwned};

use super::{Client, Sending, polling, polling_every, retrying};

const QUERY_MAX_WAIT: Duration = Duration::from_secs(30);

/// A handle on a run whose result is an `O`. A handle that came from a start keeps referring to that run, even after
/// another run has reused its id.
///
/// ```no_run
/// # use durable_worker::{Client, Query, Status, Update};
/// # const ADD: Update<u64, u64> = Update::new("add");
/// # const TOTAL: Query<(), u64> = Query::new("total");
/// # async fn example(client: Client) -> Result<(), durable_worker::Error> {
/// let cart = client.run::<u64>("cart-7");
/// let total = cart.update(ADD, &1999).key("click-1").await?;
/// assert_eq!(cart.query(TOTAL, &()).await?, total);
/// match cart.status().await? {
///     Status::Failed | Status::Stalled => cart.retry().await?,
///     _ => cart.cancel().await?,
/// }
/// # Ok(()) }
/// ```
#[deny(missing_docs)]
pub struct Run<O> {
    pub(super) client: Client,
    id: String,
    /// The result of the start, if this handle came from one.
    begun: Option<Begun>,
    result: PhantomData<fn() -> O>,
}

#[deny(missing_docs)]
impl<O> Run<O> {
    pub(super) fn new(client: Client, id: String, begun: Option<Begun>) -> Self {
        Self { client, id, begun, result: PhantomData }
    }

    /// The run's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether the start that gave this handle created the run, rather than finding an existing one.
    pub fn is_new(&self) -> bool {
        self.begun.is_some_and(|begun| begun.is_new)
    }

    pub(super) fn target(&self) -> Target<'_> {
        self.client.target(&self.id, self.begun.map(|begun| begun.key))
    }

    #[doc(hidden)]
    pub async fn outcome(&self) -> Result<Outcome, Error> {
        match self.begun {
            Some(Begun { key, .. }) => self.client.outcome_of(key, &self.id).await,
            None => self.client.outcome(&self.id).await,
        }
    }

    /// Like `outcome`, but an id alone means the run that has its last input, which may be waiting for another to end.
    #[doc(hidden)]
    pub async fn latest_outcome(&self) -> Result<Outcome, Error> {
        if self.begun.is_some() {
            return self.outcome().await;
        }
        check_id("run's id", &self.id)?;
        self.client.check_not_replaced(&self.id).await?;
        let outcome = self.outcome().await?;
        match self.client.next_run(&outcome.head).await? {
            Some(next) => self.client.outcome_of(next.key, &self.id).await,
            None => Ok(outcome),
        }
    }

    /// Returns the run's current status.
    pub async fn status(&self) -> Result<Status, Error> {
        check_id("run's id", &self.id)?;
        let (key, status) = retrying(|| self.client.batches.status(&self.id)).await?;
        if self.begun.is_none_or(|begun| begun.key == key) { Ok(status) } else { Ok(self.outcome().await?.head.status) }
    }

    /// Waits until the run ends, through stalls and outages. Put a timeout around the call if you need one. A run that
    /// did not complete gives [`Error::Failed`].
    pub async fn result(&self) -> Result<O, Error>
    where
        O: Serialize + DeserializeOwned,
    {
        let key = OnceLock::new();
        let ending = || async {
            let Some(key) = self.end_of(&key).await? else { return Ok(None) };
            let outcome = self.client.outcome_of(key, &self.id).await?;
            Ok(outcome.ending.map(|ending| (ending, outcome.head.format)))
        };
        let (ending, format) = polling(ending).await?;
        Ok(ending.map_err(Error::Failed)?.receive("run's result", format)?)
    }

    /// Waits until the run ends, and returns its key.
    #[doc(hidden)]
    pub async fn ended(&self, poll_interval: Duration) -> Result<RunKey, Error> {
        let key = OnceLock::new();
        polling_every(poll_interval, || self.end_of(&key)).await
    }

    /// Returns the key of the run that was meant at the first call, once that run has ended.
    async fn end_of(&self, meant: &OnceLock<RunKey>) -> Result<Option<RunKey>, Error> {
        check_id("run's id", &self.id)?;
        let first = match meant.get().copied().or(self.target().key) {
            Some(key) => key,
            None => self.latest_outcome().await.map(|outcome| *meant.get_or_init(|| outcome.head.key))?,
        };
        let (key, status) = self.client.batches.status(&self.id).await?;
        // Another run has the id if this one has been replaced, or if it was debounced and has yet to take the id over.
        let status =
            if first == key { Some(status) } else { self.client.store.head(first).await?.map(|run| run.status) };
        Ok(status.is_none_or(Status::has_ended).then_some(first))
    }

    /// Returns the key of the run that the start gave, or else of the run that has the id now.
    #[doc(hidden)]
    pub async fn key(&self) -> Result<RunKey, Error> {
        check_id("run's id", &self.id)?;
        match self.begun {
            Some(begun) => Ok(begun.key),
            None => retrying(|| self.client.batches.status(&self.id)).await.map(|(key, _)| key),
        }
    }

    /// Returns the run's current labels.
    pub async fn labels(&self) -> Result<BTreeMap<String, String>, Error> {
        let key = self.key().await?;
        retrying(|| self.client.store.labels(key)).await
    }

    /// Sends a signal when awaited. Once the await returns, the signal is in the journal, where it waits to be
    /// received.
    pub fn signal<T: Serialize + DeserializeOwned>(&self, signal: Signal<T>, payload: &T) -> Sending<'static> {
        self.sending(signal.name, Json::send("signal's payload", payload, FORMAT), false)
    }

    /// Like [`signal`](Self::signal), for a name that is not known until the program runs.
    pub fn signal_by_name(&self, name: &str, payload: &impl Serialize) -> Sending<'static> {
        self.sending(name, Json::send_untyped("signal's payload", payload, FORMAT), false)
    }

    #[doc(hidden)]
    pub fn sending<A>(&self, name: &str, payload: Result<Json, Invalid>, wants_answer: bool) -> Sending<'static, A> {
        Sending::new(&self.client, self.target(), name, payload, wants_answer)
    }

    /// Sends an update when awaited, and waits for the workflow's answer. A rejection is [`Error::Failed`].
    pub fn update<T: Serialize + DeserializeOwned, A>(&self, update: Update<T, A>, payload: &T) -> Sending<'static, A> {
        self.sending(update.name, Json::send("update's payload", payload, FORMAT), true)
    }

    #[doc(hidden)]
    pub fn update_by_name<A>(&self, name: &str, payload: &impl Serialize) -> Sending<'static, A> {
        self.sending(name, Json::encode("update's payload", payload), true)
    }

    /// Asks a worker about the run, which may have ended. The answer reflects all that was confirmed before this call.
    /// The call gives up after 30 seconds.
    pub async fn query<T: Serialize + DeserializeOwned, A: Serialize + DeserializeOwned>(
        &self,
        query: Query<T, A>,
        argument: &T,
    ) -> Result<A, Error> {
        let argument = Json::send("query's argument", argument, FORMAT)?;
        let (answer, head) = self.query_by_name(query.name, argument, QUERY_MAX_WAIT).await?;
        Ok(answer.receive("query's answer", head.format)?)
    }

    /// Like [`query`](Self::query), but untyped. Returns the answer and the run's head.
    #[doc(hidden)]
    pub async fn query_by_name(&self, name: &str, argument: Json, max_wait: Duration) -> Result<(Json, Head), Error> {
        check_name("query's name", name)?;
        let (store, head) = (&self.client.store, self.outcome().await?.head);
        head.check_format()?;
        let question = retrying(|| store.ask(&head, name, argument.clone(), max_wait)).await?;
        let unanswered = |_| {
            let (waited, workflow) = (humantime::format_duration(max_wait), &head.workflow);
            Error::Timeout(format!(
                "no answer in {waited}: check that the run has begun, and a journal worker has {workflow:?}"
            ))
        };
        let answer =
            tokio::time::timeout(max_wait, polling(|| store.collect(question))).await.map_err(unanswered)??;
        Ok((answer.map_err(Error::Failed)?, head))
    }

    /// Asks the run to stop. Its running attempts are stopped and its current waits end. That happens only once, so the
    /// run can then compensate.
    pub async fn cancel(&self) -> Result<(), Error> {
        self.client.append(self.target(), &Event::CancelRequested { error: Failure::cancelled() }).await.map(drop)
    }

    /// Like [`cancel`](Self::cancel), but inside your own transaction, as with [`Start::within`](crate::Start::within).
    pub async fn cancel_within(&self, transaction: &mut impl Joinable) -> Result<(), Error> {
        check_id("run's id", &self.id)?;
        let cancel = Event::CancelRequested { error: Failure::cancelled() };
        let head = append_within(&mut Tx::join(transaction).await?, self.target(), cancel).await?;
        self.client.joined.wake_at(&self.id, head.last);
        Ok(())
    }

    /// Ends the run now, without running any of its code.
    pub async fn terminate(&self, reason: &str) -> Result<(), Error> {
        let reason = Failure::new(kind::TERMINATED, reason).message().into();
        match self.client.append(self.target(), &Event::ExecutionTerminated { reason }).await {
            Ok(_) | Err(Error::RunEnded { status: Status::Terminated, .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Makes a failed or stalled run continue. The step that failed gets fresh attempts under the same idempotency key,
    /// and nothing that completed runs again. A run that has compensated gives [`Error::Conflict`].
    pub async fn retry(&self) -> Result<(), Error> {
        self.retry_with(Retry::FromFailure).await
    }

    /// Like [`retry`](Self::retry), but also cuts short any wait between attempts. It works on a running run too.
    pub async fn retry_now(&self) -> Result<(), Error> {
        self.retry_with(Retry::Now).await
    }

    /// Restarts a run that did not complete, with the same id and input. Its steps get new idempotency keys.
    pub async fn retry_from_start(&self) -> Result<(), Error> {
        self.retry_with(Retry::FromStart).await
    }

    /// Continues a run that stalled because a replay gave a step a different input. Its steps keep their outcomes.
    pub async fn retry_accepting_inputs(&self) -> Result<(), Error> {
        self.retry_with(Retry::AcceptInputs).await
    }

    #[doc(hidden)]
    pub async fn retry_with(&self, how: Retry) -> Result<(), Error> {
        check_id("run's id", &self.id)?;
        let receipt = Receipt::generate();
        retrying(|| self.client.store.retry(self.target(), how, receipt)).await
    }
}

#[deny(missing_docs)]
impl Client {
    #[doc(hidden)]
    pub async fn outcome(&self, id: &str) -> Result<Outcome, Error> {
        check_id("run's id", id)?;
        retrying(|| self.batches.read(id)).await
    }

    /// Reads the outcome of the run with this key. It usually has this id, but has another once it has been replaced,
    /// and while it is the next run of a debounced id.
    pub(crate) async fn outcome_of(&self, key: RunKey, id: &str) -> Result<Outcome, Error> {
        let mut found = self.outcome(id).await?;
        while found.head.key != key {
            let own = retrying(|| self.store.head(key)).await?.filter(|run| run.was_started_as(id));
            match self.outcome(&own.ok_or_else(|| Error::UnknownRun(id.into()))?.id).await {
                Err(Error::UnknownRun(_)) => {}
                outcome => found = outcome?,
            }
        }
        Ok(found)
    }

    pub(super) fn append<'a>(&'a self, run: Target<'a>, event: &'a Event) -> BoxFuture<'a, Result<Head, Error>> {
        Box::pin(async move {
            check_id("run's id", run.id)?;
            // A signal needs no receipt, since its key already makes it safe to repeat.
            let receipt = (!matches!(event, Event::SignalReceived { .. })).then(Receipt::generate);
            retrying(|| self.store.append(run, event.clone(), receipt)).await
        })
    }
}

impl<O> Clone for Run<O> {
    fn clone(&self) -> Self {
        Self::new(self.client.clone(), self.id.clone(), self.begun)
    }
}

impl<O> fmt::Debug for Run<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Run").field(&self.id).finish()
    }
}
