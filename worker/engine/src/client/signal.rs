//! Sends one signal or update, with its options.

use std::{fmt, marker::PhantomData, time::Duration};

use durable_core::{
    error::Error,
    journal::{Event, Invalid, Json, RunKey, UniqueTag, check_id, check_name, kind},
    rules::Head,
};
use durable_store::{Joinable, Target, Tx, append_within};
use futures_util::future::BoxFuture;
use serde::{Serialize, de::DeserializeOwned};

use super::{Client, polling};

/// A signal or update about to be sent. Set its options, then await it. Awaiting an update gives its answer `A`.
#[must_use = "nothing is sent until this is awaited"]
#[deny(missing_docs)]
pub struct Sending<'c, A = ()> {
    draft: Draft,
    within: Option<&'c mut dyn Joinable>,
    answer: PhantomData<fn() -> A>,
}

struct Draft {
    client: Client,
    run: String,
    run_key: Option<RunKey>,
    name: String,
    key: String,
    payload: Result<Json, Invalid>,
    wants_answer: bool,
    timeout: Duration,
}

#[deny(missing_docs)]
impl<A> Sending<'_, A> {
    pub(super) fn new(
        client: &Client,
        run: Target<'_>,
        name: &str,
        payload: Result<Json, Invalid>,
        wants_answer: bool,
    ) -> Self {
        let (client, key) = (client.clone(), durable_core::ambient::ordered_uuid().to_string());
        let draft = Draft {
            client,
            run: run.id.into(),
            run_key: run.key,
            name: name.into(),
            key,
            payload,
            wants_answer,
            timeout: Duration::MAX,
        };
        Self { draft, within: None, answer: PhantomData }
    }

    /// Sets the key that makes sending idempotent. A run gets one signal for each key, however often it is sent. An
    /// update that is sent again gets its first answer. Use the id of whatever caused the signal, such as a webhook's
    /// id.
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.draft.key = key.into();
        self
    }

    /// Stops waiting for an answer this long after the update is in the journal, with [`Error::Timeout`]. The workflow
    /// still gets the update, and sending it again with the same [key](Self::key) waits for the same answer.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.draft.timeout = timeout;
        self
    }

    /// Sends an update, and separates the workflow's typed [rejection](durable_core::Failure::rejection) from every other error.
    ///
    /// ```no_run
    /// # use std::time::Duration;
    /// # use durable_worker::{Run, Update};
    /// # const ADD: Update<String, u64> = Update::new("add");
    /// #[derive(serde::Deserialize)]
    /// struct OverLimit { cents: u64 }
    ///
    /// # async fn example(cart: Run<u64>) -> Result<(), durable_worker::Error> {
    /// match cart.update(ADD, &"tea".into()).timeout(Duration::from_secs(5)).catch().await? {
    ///     Ok(total) => println!("the total is {total}"),
    ///     Err(OverLimit { cents }) => println!("{cents} more is over the limit"),
    /// }
    /// # Ok(()) }
    /// ```
    pub async fn catch<E: DeserializeOwned>(self) -> Result<Result<A, E>, Error>
    where
        A: Serialize + DeserializeOwned + 'static,
    {
        match self.await {
            Err(Error::Failed(failure)) if failure.kind() == kind::REJECTED => {
                failure.details().map(Err).ok_or(Error::Failed(failure))
            }
            answer => answer.map(Ok),
        }
    }
}

#[deny(missing_docs)]
impl Sending<'_, ()> {
    /// Sends the signal inside your own transaction, as [`Start::within`](crate::Start::within) does. The run waits
    /// until that transaction ends, so keep it short. If you send an update this way, the call does not wait for its
    /// answer.
    pub fn within(self, transaction: &mut impl Joinable) -> Sending<'_> {
        Sending { draft: Draft { wants_answer: false, ..self.draft }, within: Some(transaction), answer: PhantomData }
    }
}

impl<'c, A: Serialize + DeserializeOwned + 'static> IntoFuture for Sending<'c, A> {
    type Output = Result<A, Error>;
    type IntoFuture = BoxFuture<'c, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let sending = send(self.draft, self.within);
        Box::pin(async {
            let (answer, head) = sending.await?;
            Ok(answer.receive("update's answer", head.format)?)
        })
    }
}

#[deny(missing_docs)]
impl<A> Sending<'_, A> {
    /// Sends the signal or update. Returns the answer as the journal stores it, and the run's head.
    #[doc(hidden)]
    pub async fn raw(self) -> Result<(Json, Head), Error> {
        send(self.draft, self.within).await
    }
}

fn send(draft: Draft, within: Option<&mut dyn Joinable>) -> BoxFuture<'_, Result<(Json, Head), Error>> {
    Box::pin(async move {
        let Draft { client, run, run_key, name, key, payload, wants_answer, timeout } = draft;
        check_id("run's id", &run)?;
        check_name("signal's name", &name)?;
        check_id("signal's key", &key)?;
        let (target, event) = (client.target(&run, run_key), Event::signal(name, &key, payload?));
        let head = match within {
            Some(connection) => {
                let head = append_within(&mut Tx::join(connection).await?, target, event).await?;
                client.joined.wake_at(&run, head.last);
                head
            }
            None => client.append(target, &event).await?,
        };
        if !wants_answer {
            return Ok((Json::default(), head));
        }
        let late = || {
            Error::Timeout(format!("the update has no answer yet: to wait for it, send it again with the key {key}"))
        };
        let ask = || answer_to(&client, &head, &key);
        let answer = match tokio::time::timeout(timeout, polling(ask)).await {
            Ok(answer) => answer?,
            // Asking once more lets even a timeout of zero find an answer that already exists.
            Err(_) => ask().await?.ok_or_else(late)?,
        };
        Ok((answer, head))
    })
}

async fn answer_to(client: &Client, run: &Head, key: &str) -> Result<Option<Json>, Error> {
    // The head is read first. No answer can follow the run's end, so if the run had ended, a missing answer is final.
    let now = client.outcome_of(run.key, &run.id).await?.head;
    match client.store.event_tagged(run.key, UniqueTag::answer(key)).await? {
        Some(Event::SignalAnswered { answer, .. }) => Ok(Some(answer)),
        Some(Event::SignalRejected { error, .. }) => Err(Error::Failed(error)),
        _ => now.check_live().map(|()| None),
    }
}

impl<A> fmt::Debug for Sending<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sending").field("run", &self.draft.run).field("name", &self.draft.name).finish_non_exhaustive()
    }
}
