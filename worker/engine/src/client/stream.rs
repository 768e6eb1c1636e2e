//! Follows a run's progress, and the items of its stream.

use std::{collections::VecDeque, fmt};

use durable_core::{
    error::Error,
    journal::{Json, RunKey, Status},
};
use durable_store::{FeedState, Piece};
use serde::de::DeserializeOwned;
use tokio::sync::watch;

use super::{Client, Run, polling, retrying};

/// One event of a [`Stream`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[deny(missing_docs)]
pub enum StreamEvent {
    /// An item that an attempt or the workflow has appended.
    Item {
        /// The item's position in the stream, counted from 1.
        id: u64,
        /// The step whose attempt appended it, or 0 for the workflow.
        step: i64,
        /// The item.
        value: Json,
    },
    /// An attempt has begun again, after a failure or a crash. The step's later items replace its earlier ones.
    Restart {
        /// The restart's position in the stream.
        id: u64,
        /// The step whose attempt has begun again.
        step: i64,
        /// The attempt's number. An attempt that runs again after a crash keeps its number.
        attempt: u32,
    },
    /// Items have been dropped, since only about the last 16 MiB are kept.
    Gap {
        /// The position of the last item that was dropped.
        id: u64,
        /// How many items were dropped.
        missed: u64,
    },
    /// The run's progress. It is sent as the stream opens, if the run has any, and after each change. Intermediate
    /// values may be skipped.
    Progress(Json),
    /// The run has ended, and nothing follows.
    End(Status),
}

/// The events of one run, as they happen. See [`Run::stream`].
#[deny(missing_docs)]
pub struct Stream {
    client: Client,
    run: RunKey,
    updates: watch::Receiver<Option<FeedState>>,
    /// The latest state of the feed, which is kept until all that it shows has been read.
    feed_state: Option<FeedState>,
    after: u64,
    revision: i64,
    ready: VecDeque<StreamEvent>,
    is_over: bool,
}

#[deny(missing_docs)]
impl<O> Run<O> {
    /// Returns the value that the workflow or an attempt last [set](crate::Attempt::set_progress) as the run's
    /// progress.
    pub async fn progress<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        let key = self.key().await?;
        Ok(retrying(|| self.client.store.progress(key)).await?.map(|value| value.decode("progress")).transpose()?)
    }

    /// Follows the run, beginning after the event with this [id](StreamEvent::id). Pass 0 to begin at the start.
    ///
    /// ```no_run
    /// # use durable_worker::{Run, StreamEvent};
    /// # async fn example(run: Run<()>) -> Result<(), durable_worker::Error> {
    /// let mut stream = run.stream(0).await?;
    /// while let Some(event) = stream.next().await? {
    ///     if let StreamEvent::Item { value, .. } = event {
    ///         println!("{value}");
    ///     }
    /// }
    /// # Ok(()) }
    /// ```
    pub async fn stream(&self, after: u64) -> Result<Stream, Error> {
        self.client.follow(self.key().await?, after).await
    }
}

#[deny(missing_docs)]
impl Client {
    #[doc(hidden)]
    pub async fn follow(&self, run: RunKey, after: u64) -> Result<Stream, Error> {
        if after > 0 {
            let runs = [run];
            let found = retrying(|| self.store.feed_state(&runs)).await?.remove(&run);
            let last = found.ok_or_else(|| Error::UnknownRun(run.to_string()))?.last;
            if after > last {
                let remedy = "that id is from another run, so begin at the start";
                return Err(Error::Invalid(format!("the stream has no event {after}, and ends at {last}: {remedy}")));
            }
        }
        let (client, updates) = (self.clone(), self.watching.follow(run).await);
        Ok(Stream {
            client,
            run,
            updates,
            feed_state: None,
            after,
            revision: 0,
            ready: VecDeque::new(),
            is_over: false,
        })
    }
}

#[deny(missing_docs)]
impl Stream {
    /// Waits for the next event, through any outage. It gives `None` after [`StreamEvent::End`]. Dropping the future loses
    /// no event.
    pub async fn next(&mut self) -> Result<Option<StreamEvent>, Error> {
        while self.ready.is_empty() && !self.is_over {
            self.read().await?;
        }
        Ok(self.ready.pop_front())
    }

    /// Returns the next event if it has already been read from the database.
    #[doc(hidden)]
    pub fn next_ready(&mut self) -> Option<StreamEvent> {
        self.ready.pop_front()
    }

    async fn read(&mut self) -> Result<(), Error> {
        let (run, after, Client { store, watching, .. }) = (self.run, self.after, &self.client);
        let pruned = || Error::UnknownRun(run.to_string());
        match self.feed_state {
            None => {
                let gone = |_| Error::Internal("the runtime that this client was connected on has shut down".into());
                self.updates.changed().await.map_err(gone)?;
                self.feed_state = Some(self.updates.borrow_and_update().ok_or_else(pruned)?);
            }
            Some(FeedState { last, .. }) if after < last => {
                let reading = watching.reading.acquire().await;
                let pieces = polling(|| async { store.pieces(run, after).await.map(Some) }).await?;
                drop(reading);
                if pieces.is_empty() {
                    return Err(pruned());
                }
                for piece in pieces {
                    self.add(piece);
                }
            }
            Some(FeedState { revision, .. }) if revision != self.revision => {
                let _reading = watching.reading.acquire().await;
                let progress = polling(|| async { store.progress(run).await.map(Some) }).await?;
                self.ready.extend(progress.map(StreamEvent::Progress));
                self.revision = revision;
            }
            Some(FeedState { status, .. }) => {
                (self.feed_state, self.is_over) = (None, status.has_ended());
                if self.is_over {
                    self.ready.push_back(StreamEvent::End(status));
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, Piece { last, step, restarts_as, items }: Piece) {
        let (step, first_item) = (step.0, last + 1 - items.len() as u64);
        let before = first_item - 1 - u64::from(restarts_as.is_some());
        let gap = (before > self.after).then(|| StreamEvent::Gap { id: before, missed: before - self.after });
        let restart = restarts_as.map(|attempt| StreamEvent::Restart { id: before + 1, step, attempt });
        let items = (first_item..).zip(items).map(|(id, value)| StreamEvent::Item { id, step, value });
        let after = std::mem::replace(&mut self.after, last);
        self.ready.extend(gap.into_iter().chain(restart).chain(items).filter(|event| event.id() > Some(after)));
    }
}

#[deny(missing_docs)]
impl StreamEvent {
    /// The id to pass to [`Run::stream`] to get the events after this one. Progress and the end have no id.
    pub fn id(&self) -> Option<u64> {
        match *self {
            Self::Item { id, .. } | Self::Restart { id, .. } | Self::Gap { id, .. } => Some(id),
            Self::Progress(_) | Self::End(_) => None,
        }
    }

    /// Returns the event's name, and its data as JSON on one line. Both are part of a released format.
    #[doc(hidden)]
    pub fn parts(&self) -> (&'static str, String) {
        match self {
            Self::Item { step, value, .. } => ("item", format!(r#"{{"step":{step},"value":{value}}}"#)),
            Self::Restart { step, attempt, .. } => ("restart", format!(r#"{{"step":{step},"attempt":{attempt}}}"#)),
            Self::Gap { missed, .. } => ("gap", format!(r#"{{"missed":{missed}}}"#)),
            Self::Progress(value) => ("progress", format!(r#"{{"value":{value}}}"#)),
            Self::End(status) => ("end", format!(r#"{{"status":"{status}"}}"#)),
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("after", &self.after).finish_non_exhaustive()
    }
}
