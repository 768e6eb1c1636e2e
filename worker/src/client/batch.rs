//! Lets calls that are made at the same time share a transaction. A lone call waits for no other.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use crate::{
    error::Error,
    journal::Status,
    store::{NewRun, Outcome, Store, start_runs},
};

const MAX_BATCH: usize = 256;

type Call<Q, A> = (Q, oneshot::Sender<Result<A, Error>>);

/// The tasks behind these end when the last client is dropped.
#[derive(Clone)]
pub(super) struct Batches {
    starts: mpsc::Sender<Call<NewRun, ()>>,
    reads: mpsc::Sender<Call<String, Option<Outcome>>>,
    statuses: mpsc::Sender<Call<String, Option<Status>>>,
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

    pub async fn start(&self, run: NewRun) -> Result<(), Error> {
        call(&self.starts, run).await
    }

    pub async fn status(&self, id: &str) -> Result<Status, Error> {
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

async fn serve_starts(store: Arc<Store>, mut calls: mpsc::Receiver<Call<NewRun, ()>>) {
    while let Some(first) = calls.recv().await {
        let begun = store.write().await;
        let (runs, replies) = gather(first, &mut calls);
        let started = async {
            let mut tx = begun?;
            let started = start_runs(&mut tx, &runs).await?;
            tx.commit_and_ring().await.map(|()| started)
        };
        reply(replies, started.await);
    }
}

async fn serve_reads(store: Arc<Store>, mut calls: mpsc::Receiver<Call<String, Option<Outcome>>>) {
    while let Some(first) = calls.recv().await {
        let (ids, replies) = gather(first, &mut calls);
        reply(replies, store.outcomes(&ids).await.map(|found| found.into_iter().map(Ok).collect()));
    }
}

async fn serve_statuses(store: Arc<Store>, mut calls: mpsc::Receiver<Call<String, Option<Status>>>) {
    while let Some(first) = calls.recv().await {
        let (ids, replies) = gather(first, &mut calls);
        reply(replies, store.statuses(&ids).await.map(|found| found.into_iter().map(Ok).collect()));
    }
}

fn gather<Q, R>(first: (Q, R), calls: &mut mpsc::Receiver<(Q, R)>) -> (Vec<Q>, Vec<R>) {
    std::iter::once(first).chain(std::iter::from_fn(|| calls.try_recv().ok())).take(MAX_BATCH).unzip()
}

/// A caller who has gone away needs no reply.
fn reply<A>(replies: Vec<oneshot::Sender<Result<A, Error>>>, answers: Result<Vec<Result<A, Error>>, Error>) {
    match answers {
        Ok(answers) => replies.into_iter().zip(answers).for_each(|(reply, answer)| drop(reply.send(answer))),
        Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
    }
}
