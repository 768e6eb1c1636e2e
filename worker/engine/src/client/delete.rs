//! Deletes runs, with their children, their former runs and all that belongs to them.
//!
//! Children go before their parents, so a deletion that is cut short can be asked for again, and finds what is left.

use std::{collections::BTreeSet, fmt, future::IntoFuture, time::Duration};

use durable_core::{
    error::Error,
    journal::{Event, RunKey, check_id, label},
    rules::Head,
};
use durable_store::{Filter, Store, Target, User};
use futures_util::future::BoxFuture;
use serde::Serialize;
use tokio::time::{Instant, sleep};

use super::{Client, Run, retrying};

const AT_ONCE: usize = 500;
/// How long a deletion waits for attempts to stop, and for runs that other transactions have locked.
const MAX_WAIT: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(50);

/// Deletes runs when it is awaited. See [`Run::delete`].
#[must_use = "nothing happens until this is awaited"]
#[deny(missing_docs)]
pub struct Delete {
    client: Client,
    chosen: Chosen,
    terminates: bool,
    is_dry_run: bool,
    inbox_database: Option<String>,
}

enum Chosen {
    Id(String, Option<RunKey>),
    Label(String),
    Keys(Vec<RunKey>),
}

/// What a deletion has removed, or would remove.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[deny(missing_docs)]
pub struct Deletion {
    /// The ids of the runs, with each child after its parent.
    pub runs: Vec<String>,
    /// How many of them are children.
    pub children: u64,
    /// How many of them have given their ids up to later runs.
    pub former: u64,
    /// How many of them were live.
    pub live: u64,
}

#[deny(missing_docs)]
impl<O> Run<O> {
    /// Deletes the run for good, with its children, the former runs of its id, and all that belongs to them.
    ///
    /// ```no_run
    /// # async fn example(client: durable_worker::Client) -> Result<(), durable_worker::Error> {
    /// client.run::<()>("order-42").delete().await?;
    /// let deletion = client.delete_by_label("customer", 42).terminate().await?;
    /// println!("{} runs have gone", deletion.runs.len());
    /// # Ok(()) }
    /// ```
    pub fn delete(&self) -> Delete {
        let Target { id, key, .. } = self.target();
        self.client.delete(Chosen::Id(id.into(), key))
    }
}

#[deny(missing_docs)]
impl Client {
    /// Deletes every run that has this label, as [`Run::delete`] does.
    pub fn delete_by_label(&self, name: &str, value: impl fmt::Display) -> Delete {
        self.delete(Chosen::Label(format!("{name}={value}")))
    }

    #[doc(hidden)]
    pub fn delete_keys(&self, keys: Vec<RunKey>) -> Delete {
        self.delete(Chosen::Keys(keys))
    }

    fn delete(&self, chosen: Chosen) -> Delete {
        Delete { client: self.clone(), chosen, terminates: false, is_dry_run: false, inbox_database: None }
    }
}

#[deny(missing_docs)]
impl Delete {
    /// Terminates the runs that are live. Without this, one live run makes the whole deletion [`Error::Conflict`].
    pub fn terminate(self) -> Self {
        Self { terminates: true, ..self }
    }

    /// Only says what would be deleted.
    pub fn dry_run(self) -> Self {
        Self { is_dry_run: true, ..self }
    }

    /// Names the application's own database. It is needed if workers have [one](crate::Options::inbox_database).
    pub fn inbox_database(self, url: &str) -> Self {
        Self { inbox_database: Some(url.into()), ..self }
    }

    async fn run(self) -> Result<Deletion, Error> {
        let (store, application) = (&self.client.store, self.application().await?);
        let (keys, ids) = self.keys_and_ids().await?;
        let mut runs = retrying(|| store.runs_to_delete(&keys, &ids)).await?;
        let count = |is: fn(&&Head) -> bool| runs.iter().filter(is).count() as u64;
        let deletion = Deletion {
            runs: runs.iter().map(|run| run.id.to_string()).collect(),
            children: count(|run| run.parent.is_some()),
            former: count(|run| run.is_replaced()),
            live: count(|run| !run.status.has_ended()),
        };
        if !self.is_dry_run {
            let mut until = Instant::now() + MAX_WAIT;
            while let Some(obstacle) = self.delete_some(&runs, application.as_ref()).await? {
                let (before, keys) = (runs.len(), Vec::from_iter(runs.iter().map(|run| run.key)));
                sleep(PAUSE).await;
                runs = retrying(|| store.runs_to_delete(&keys, &[])).await?;
                if runs.len() < before {
                    until = Instant::now() + MAX_WAIT;
                } else if Instant::now() > until {
                    return Err(Error::Unavailable(format!("the deletion has not finished, as {obstacle}: try again")));
                }
            }
            // An id that no run has had can have blobs and signals that wait for it.
            self.delete_waiting(&Vec::from_iter(ids.iter().map(|id| &**id)), application.as_ref()).await?;
            // This also finishes any earlier deletion that was cut short.
            while retrying(|| store.delete_remnants(application.as_ref())).await? {}
        }
        match self.chosen {
            Chosen::Id(id, _) if deletion.runs.is_empty() => Err(Error::UnknownRun(id)),
            _ => Ok(deletion),
        }
    }

    async fn application(&self) -> Result<Option<Store>, Error> {
        if let Some(url) = &self.inbox_database {
            let application = Store::new(url, None, User::Client)?;
            return retrying(|| application.check_application_tables()).await.map(|()| Some(application));
        }
        match retrying(|| self.client.store.application_database()).await? {
            None => Ok(None),
            Some(other) => Err(Error::Config(format!(
                "nothing was deleted: runs also have rows in {other}, so give its URL with --inbox-database"
            ))),
        }
    }

    async fn keys_and_ids(&self) -> Result<(Vec<RunKey>, Vec<String>), Error> {
        let mut keys = Vec::new();
        match &self.chosen {
            Chosen::Id(id, None) => return Ok(check_id("run's id", id).map(|()| (keys, vec![id.clone()]))?),
            Chosen::Id(id, Some(key)) => {
                let run = retrying(|| self.client.store.head(*key)).await?;
                keys.extend(run.filter(|run| run.was_started_as(id)).map(|run| run.key));
            }
            Chosen::Keys(given) => keys.extend(given),
            Chosen::Label(text) => {
                let mut filter = Filter { labels: vec![label(text)?], ..Filter::default() };
                while let Some(page) = self.client.store.next_page(&mut filter, AT_ONCE as u32).await? {
                    keys.extend(page.iter().map(|run| run.head.key));
                }
            }
        }
        Ok((keys, Vec::new()))
    }

    /// Deletes the runs, or says what must be waited for. Some of them may have gone by then.
    async fn delete_some(&self, runs: &[Head], application: Option<&Store>) -> Result<Option<String>, Error> {
        let store = &self.client.store;
        runs.iter().try_for_each(Head::check_format)?;
        let mut live = Vec::from_iter(runs.iter().filter(|run| !run.status.has_ended()));
        if let Some(Head { id, .. }) = live.first().copied() {
            if !self.terminates {
                return Err(Error::Conflict(format!("run {id:?} is live: let it end, or delete it with terminate")));
            }
            // A debounced run that waits for its id would begin as soon as the run before it had ended.
            live.sort_by_key(|run| *run.id != run.key.id_while_next());
            let ending = Event::ExecutionTerminated { reason: "the run is being deleted".into() };
            for run in live {
                match self.client.append(self.client.target(&run.id, Some(run.key)), &ending).await {
                    Ok(_) | Err(Error::RunEnded { .. } | Error::UnknownRun(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            return Ok(Some(format!("run {id:?} is live")));
        }
        // An attempt that has yet to stop could still store a blob, or a record of `once`.
        let keys = BTreeSet::from_iter(runs.iter().map(|run| run.key));
        if let Some(it) =
            retrying(|| store.stragglers(u32::MAX)).await?.iter().find(|it| keys.contains(&it.attempt.run))
        {
            return Ok(Some(format!("an attempt of {:?} in run {:?} may still be running", it.name, it.run_id)));
        }
        for runs in runs.rchunks(AT_ONCE) {
            self.delete_waiting(&Vec::from_iter(runs.iter().map(|run| &*run.id)), application).await?;
            if !retrying(|| store.delete_ended(runs, self.client.actor.as_deref())).await? {
                return Ok(Some("another transaction has one of the runs locked".into()));
            }
        }
        Ok(None)
    }

    async fn delete_waiting(&self, ids: &[&str], application: Option<&Store>) -> Result<(), Error> {
        for database in application.into_iter().chain([&*self.client.store]) {
            retrying(|| database.delete_from_inbox(ids)).await?;
        }
        retrying(|| self.client.store.delete_early_blobs(ids)).await
    }
}

impl IntoFuture for Delete {
    type Output = Result<Deletion, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(self.run())
    }
}

impl fmt::Debug for Delete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delete").field("terminates", &self.terminates).finish_non_exhaustive()
    }
}
