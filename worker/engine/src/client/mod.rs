//! The client starts runs, and acts on them afterwards. Every call is safe to repeat, and the client repeats a call if
//! the database is briefly unavailable.

mod arrival;
mod batch;
mod blobs;
mod built_in;
mod delete;
mod endings;
mod joined;
mod latest;
mod link;
mod link_signal;
mod offers;
mod records;
mod rewind;
mod run;
mod schedules;
mod signal;
mod start;
mod stream;
mod watching;

use std::{fmt, sync::Arc, time::Duration};

use durable_core::{
    contract::Startable,
    error::Error,
    journal::{FORMAT, Json, RunKey, check_name},
};
use durable_protocol::{Down, Up};
use durable_store::{Actor, Begun, Pause, Receipt, Store, Target, User};
use serde::{Serialize, de::DeserializeOwned};
use tokio::time::{Instant, sleep};

use self::{batch::Batches, endings::Announcements, joined::Joined, offers::Offers, watching::Watching};
use crate::telemetry::Tell;

pub(crate) use self::{blobs::LazyStore, built_in::add_built_in_activities, records::KnownDatabases};
pub use self::{
    delete::{Delete, Deletion},
    run::Run,
    schedules::ScheduleInfo,
    signal::Sending,
    start::Start,
    stream::{Stream, StreamEvent},
};
pub use self::{endings::Ending, link::Link, rewind::RetryFromStep};

/// A client for programs that start runs. It is cheap to clone, and calls made at the same time share transactions.
///
/// ```no_run
/// # use durable_worker::{Client, Signal, Workflow};
/// const CHECKOUT: Workflow<u64, String> = Workflow::new("checkout");
/// const APPROVE: Signal<bool> = Signal::new("approve");
///
/// # async fn example() -> Result<(), durable_worker::Error> {
/// let client = Client::connect("durable.db").await?;
/// let run = client.start(CHECKOUT, &1999).id("order-42").await?;
/// run.signal(APPROVE, &true).await?;
/// let receipt: String = run.result().await?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[deny(missing_docs)]
pub struct Client {
    pub(crate) store: Arc<Store>,
    batches: Batches,
    joined: Joined,
    watching: Watching,
    offers: Option<Arc<Offers>>,
    announcements: Arc<Announcements>,
    actor: Option<Arc<Actor>>,
}

#[deny(missing_docs)]
impl Client {
    /// Connects to a database that has been set up: a path or `sqlite:PATH`, `postgres://…`, `mysql://…` or
    /// `mariadb://…`.
    pub async fn connect(url: &str) -> Result<Self, Error> {
        let store = Arc::new(Store::new(url, None, User::Client)?);
        retrying(|| store.check_schema()).await?;
        Ok(Self::on(store))
    }

    /// Creates or upgrades the tables, as `durable setup` does, and connects. Many processes may call this at once.
    pub async fn setup(url: &str) -> Result<Self, Error> {
        let store = Arc::new(Store::new(url, None, User::Client)?);
        retrying(|| store.setup()).await?;
        Ok(Self::on(store))
    }

    /// Creates only the inbox and the table for [`once`](crate::Attempt::once), in an application's own database. Use
    /// this when the journal is in another database. See [`Options::inbox_database`](crate::Options::inbox_database).
    pub async fn setup_inbox(url: &str) -> Result<(), Error> {
        let store = Store::new(url, None, User::Client)?;
        retrying(|| store.setup_for_application()).await
    }

    #[doc(hidden)]
    pub fn on(store: Arc<Store>) -> Self {
        Self {
            batches: Batches::spawn(&store),
            joined: Joined::spawn(&store),
            watching: Watching::spawn(&store),
            offers: None,
            announcements: Arc::default(),
            actor: None,
            store,
        }
    }

    /// Makes a client whose cancels, retries, signals, pauses and deletions are recorded as this actor's.
    #[doc(hidden)]
    pub fn acting_as(self, actor: Actor) -> Self {
        Self { actor: Some(actor.into()), ..self }
    }

    fn target<'a>(&'a self, id: &'a str, key: Option<RunKey>) -> Target<'a> {
        Target { id, key, by: self.actor.as_deref() }
    }

    /// Makes a client that a supervisor connects to its workers. Pass the supervisor's frames to [`Self::hear`].
    #[doc(hidden)]
    pub fn supervised(self, tell: Tell) -> Self {
        let waking = tell.clone();
        self.store.wake_with(Box::new(move |role| _ = waking(&Up::Enqueued(role))));
        Self { offers: Some(Offers::spawn(tell).into()), ..self }
    }

    #[doc(hidden)]
    pub fn hear(&self, frame: Down) {
        match (frame, &self.offers) {
            (Down::Accepted(reply), Some(offers)) => offers.hear(reply),
            (Down::Finished(hashes), _) => self.announcements.hear(&hashes),
            _ => {}
        }
    }

    /// Begins to listen for the announcement that the run with this id has ended.
    #[doc(hidden)]
    pub fn ending_of(&self, id: &str) -> Ending {
        self.announcements.subscribe(id)
    }

    /// Starts a run of a workflow, or of an activity by itself, when awaited. Once the await returns, the run survives
    /// any crash.
    pub fn start<I: Serialize + DeserializeOwned, O>(
        &self,
        what: impl Startable<I, O>,
        input: &I,
    ) -> Start<'static, O> {
        let (name, is_job) = what.name_and_is_job();
        Start::new(self, name, Json::send("input", input, FORMAT)).job(is_job)
    }

    /// Like [`start`](Self::start), for a workflow whose name is not known until the program runs.
    pub fn start_by_name(&self, workflow: &str, input: &impl Serialize) -> Start<'static, Json> {
        Start::new(self, workflow, Json::send_untyped("input", input, FORMAT))
    }

    /// Returns a handle on the run with this id, whose result is an `O`. Whether the run exists is checked only when
    /// the handle is used.
    pub fn run<O>(&self, id: &str) -> Run<O> {
        self.run_with_key(id, None)
    }

    /// Like [`run`](Self::run). With a key, the handle keeps referring to that run even if another run reuses its id.
    #[doc(hidden)]
    pub fn run_with_key<O>(&self, id: &str, key: Option<RunKey>) -> Run<O> {
        Run::new(self.clone(), id.into(), key.map(|key| Begun { key, is_new: false }))
    }

    /// Like [`start_by_name`](Self::start_by_name), for an input that may have hints.
    #[doc(hidden)]
    pub fn start_with(&self, workflow: &str, input: Json) -> Start<'static, Json> {
        Start::new(self, workflow, input.checked("input"))
    }

    /// Holds work in its queues, on every host, until it is resumed. No worker needs to be running. Returns false if
    /// the work was already paused.
    ///
    /// ```no_run
    /// # use durable_worker::{Client, Pause};
    /// # async fn example(client: Client) -> Result<(), durable_worker::Error> {
    /// let charges = Pause::Activity("charge".into());
    /// client.pause(&charges).await?;
    /// client.resume(&charges).await?;
    /// # Ok(()) }
    /// ```
    pub async fn pause(&self, what: &Pause) -> Result<bool, Error> {
        check_pause(what)?;
        let receipt = Receipt::generate();
        retrying(|| self.store.pause(what, receipt, self.actor.as_deref())).await
    }

    /// Ends one pause, and leaves any others in place. Returns false if there was no such pause.
    pub async fn resume(&self, what: &Pause) -> Result<bool, Error> {
        check_pause(what)?;
        let receipt = Receipt::generate();
        retrying(|| self.store.resume(what, receipt, self.actor.as_deref())).await
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Client").field(&self.store.label()).finish()
    }
}

fn check_pause(pause: &Pause) -> Result<(), Error> {
    let (kind, name) = pause.parts();
    Ok(if *pause == Pause::Everything { Ok(()) } else { check_name(&format!("{kind}'s name"), name) }?)
}

/// Repeats a call that found the database unavailable, at least once and for about two seconds.
pub async fn retrying<T, F: Future<Output = Result<T, Error>>>(mut call: impl FnMut() -> F) -> Result<T, Error> {
    let (mut max_wait, mut pause) = (None, Duration::from_millis(5));
    loop {
        match call().await {
            Err(Error::Unavailable(_))
                if Instant::now() < *max_wait.get_or_insert(Instant::now() + Duration::from_secs(2)) =>
            {
                sleep(pause.mul_f64(0.5 + durable_core::ambient::fraction())).await;
                pause *= 2;
            }
            outcome => return outcome,
        }
    }
}

/// Calls `ask` until it gives an answer, through any outage. The pause between calls is about a tenth of the time
/// waited so far, and at most 250 ms. A database that is slow to answer is asked less often.
async fn polling<T, F: Future<Output = Result<Option<T>, Error>>>(ask: impl FnMut() -> F) -> Result<T, Error> {
    polling_every(Duration::ZERO, ask).await
}

/// Like [`polling`], with at least `least` between two questions.
async fn polling_every<T, F: Future<Output = Result<Option<T>, Error>>>(
    least: Duration,
    mut ask: impl FnMut() -> F,
) -> Result<T, Error> {
    let began = Instant::now();
    loop {
        let asked = Instant::now();
        match ask().await {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) | Err(Error::Unavailable(_)) => {
                sleep((began.elapsed() / 10).max(asked.elapsed() * 2).max(least).min(Duration::from_millis(250))).await
            }
            Err(error) => return Err(error),
        }
    }
}
