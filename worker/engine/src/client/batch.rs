//! Lets calls that are made at the same time share a transaction. A lone call waits for no other.

use std::sync::Arc;

use durable_core::{
    error::Error,
    journal::{RunKey, Status},
    rules::{LARGE_BYTES, NewRun},
};
use durable_store::{Outcome, Started, Store};
use tokio::sync::{mpsc, oneshot};

const MAX_BATCH: usize = 256;
/// A batch accepts no more calls once it has this many bytes of input.
const MAX_BYTES: usize = 2 * 1024 * 1024;

type Call<Q, A> = (Q, oneshot::Sender<Result<A, Error>>);

/// The channels to the tasks that batch calls. The tasks end when the last client is dropped.
#[derive(Clone)]
pub(super) struct Batches {
    starts: mpsc::Sender<Call<NewRun, Started>>,
    reads: mpsc::Sender<Call<String, Option<Outcome>>>,
    statuses: mpsc::Sender<Call<String, Option<(RunKey, Status)>>>,
}

impl Batches {
    pub fn spawn(store: &Arc<Store>) -> Self {
        let ((starts, to_start), (reads, to_read)) = (mpsc::channel(MAX_BATCH), mpsc::channel(MAX_BATCH));
        tokio::spawn(serve_starts(store.clone(), to_start));
        tokio::spawn(serve_reads(store.clone(), to_read));
        let (statuses, to_ask) = mpsc::channel(MAX_BATCH);
        tokio::spawn(serve_statuses(store.clone(), to_ask));
        Self { starts, reads, statuses }
    }

    pub async fn start(&self, run: NewRun) -> Result<Started, Error> {
        call(&self.starts, run).await
    }

    pub async fn status(&self, id: &str) -> Result<(RunKey, Status), Error> {
        call(&self.statuses, id.into()).await?.ok_or_else(|| Error::UnknownRun(id.into()))
    }

    pub async fn read(&self, id: &str) -> Result<Outcome, Error> {
        call(&self.reads, id.into()).await?.ok_or_else(|| Error::UnknownRun(id.into()))
    }
}

async fn call<Q, A>(calls: &mpsc::Sender<Call<Q, A>>, question: Q) -> Result<A, Error> {
    let (reply, answer) = oneshot::channel();
    calls.send((question, reply)).await.ok();
    answer.await.map_err(|_| Error::Internal("the runtime that this client was connected on has shut down".into()))?
}

async fn serve_starts(store: Arc<Store>, mut calls: mpsc::Receiver<Call<NewRun, Started>>) {
    while let Some(first) = calls.recv().await {
        let is_large = first.0.input.as_str().len() > LARGE_BYTES;
        let _queued = if is_large { store.queue_for_large_write().await } else { None };
        let (mut runs, mut replies) = Default::default();
        let gathered = || {
            (runs, replies) = gather(first, &mut calls, |run| run.input.as_str().len());
            Vec::clone(&runs)
        };
        match store.start(gathered).await {
            // If the database cannot store one run, the others must still start, so each is tried alone.
            Err(Error::Invalid(_) | Error::TooLarge(_)) if runs.len() > 1 => {
                for (run, own) in runs.into_iter().zip(replies) {
                    reply(vec![own], store.start(|| vec![run]).await);
                }
            }
            started => reply(replies, started),
        }
    }
}

async fn serve_reads(store: Arc<Store>, mut calls: mpsc::Receiver<Call<String, Option<Outcome>>>) {
    while let Some(first) = calls.recv().await {
        let (ids, replies) = gather(first, &mut calls, String::len);
        reply(replies, store.outcomes(&ids).await.map(|found| found.into_iter().map(Ok).collect()));
    }
}

async fn serve_statuses(store: Arc<Store>, mut calls: mpsc::Receiver<Call<String, Option<(RunKey, Status)>>>) {
    while let Some(first) = calls.recv().await {
        let (ids, replies) = gather(first, &mut calls, String::len);
        reply(replies, store.statuses(&ids).await.map(|found| found.into_iter().map(Ok).collect()));
    }
}

fn gather<Q, R>(first: (Q, R), calls: &mut mpsc::Receiver<(Q, R)>, bytes: fn(&Q) -> usize) -> (Vec<Q>, Vec<R>) {
    let mut total = 0;
    let mut next = |(last, _): &(Q, R)| {
        total += bytes(last);
        (total < MAX_BYTES).then(|| calls.try_recv().ok()).flatten()
    };
    let mut batch = vec![first];
    while batch.len() < MAX_BATCH
        && let Some(call) = batch.last().and_then(&mut next)
    {
        batch.push(call);
    }
    batch.into_iter().unzip()
}

/// Sends each caller its answer. A caller that has gone away is skipped.
fn reply<A>(replies: Vec<oneshot::Sender<Result<A, Error>>>, answers: Result<Vec<Result<A, Error>>, Error>) {
    match answers {
        Ok(answers) => replies.into_iter().zip(answers).for_each(|(reply, answer)| drop(reply.send(answer))),
        Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
    }
}
