//! Whatever has gathered goes in one transaction whenever the writer is free, never on a timer.

use std::{cell::RefCell, collections::VecDeque, convert::Infallible, rc::Rc};

use durable_core::{
    error::Error,
    rules::{LARGE_BYTES, Settled},
};
use durable_store::{Committed, SessionId, Settlement};
use tokio::sync::{Notify, oneshot};

use crate::serve::{common::Worker, session::Session};

const MAX_BATCH: usize = 512;
/// A commit takes no more verdicts once it has this much of users' values.
const MAX_BYTES: usize = 2 * 1024 * 1024;

/// Each message in hand has at most one entry, so the claims bound it.
#[derive(Default)]
pub(super) struct Line {
    waiting: RefCell<VecDeque<Entry>>,
    arrived: Notify,
}

struct Entry {
    session: SessionId,
    settlement: Rc<Settlement>,
    bytes: usize,
    reply: oneshot::Sender<Result<Committed, Error>>,
}

impl Line {
    pub async fn submit(&self, session: SessionId, settlement: Rc<Settlement>) -> Result<Committed, Error> {
        let ((reply, settled), bytes) = (oneshot::channel(), settlement.payload_bytes());
        self.waiting.borrow_mut().push_back(Entry { session, settlement, bytes, reply });
        self.arrived.notify_one();
        settled.await.unwrap_or(Ok(Settled::Stale.into()))
    }

    pub async fn commit(&self, worker: &Worker, session: &Session) -> Infallible {
        loop {
            let next = self.waiting.borrow_mut().pop_front();
            let Some(first) = next else {
                self.arrived.notified().await;
                continue;
            };
            self.let_gather().await;
            let _queued = if first.bytes > LARGE_BYTES { worker.store.queue_for_large_write().await } else { None };
            let (id, mut batches, mut open) = (first.session, vec![vec![first]], true);
            while let Some(mut batch) = batches.pop() {
                let settlements = || {
                    if std::mem::take(&mut open) {
                        self.gather(id, &mut batch);
                    }
                    batch.iter().map(|entry| entry.settlement.clone()).collect()
                };
                let settled = match worker.store.settle(id, settlements).await {
                    Ok(Some((settled, woken))) => {
                        woken.into_iter().for_each(|role| worker.hints.announce(role));
                        // Giving a message back needs no more room, and so shows little.
                        if batch.iter().any(|entry| !entry.settlement.verdict.events().is_empty()) {
                            worker.trouble.mended();
                        }
                        settled.into_iter().map(Ok).collect()
                    }
                    Ok(None) => {
                        session.fenced_out(id);
                        vec![Ok(Settled::Stale.into()); batch.len()]
                    }
                    // Halving finds the one row to blame, and lets the others through.
                    Err(error) if is_of_one_row(&error) && batch.len() > 1 => {
                        batches.extend([batch.split_off(batch.len() / 2), batch]);
                        continue;
                    }
                    Err(error) => {
                        session.complain("commit", &error);
                        if !is_of_one_row(&error) {
                            worker.trouble.failed("commit", &error);
                        }
                        if std::mem::take(&mut open) {
                            self.gather(id, &mut batch);
                        }
                        vec![Err(error); batch.len()]
                    }
                };
                batch.into_iter().zip(settled).for_each(|(entry, settled)| drop(entry.reply.send(settled)));
            }
        }
    }

    /// Lets the tasks that are ready hand in their verdicts first.
    async fn let_gather(&self) {
        let (count, mut seen) = (|| self.waiting.borrow().len(), None);
        while count() < MAX_BATCH && seen.replace(count()) != Some(count()) {
            tokio::task::yield_now().await;
        }
    }

    /// An entry that nobody waits for is a checkpoint of an attempt that has ended, and must not meet its verdict.
    fn gather(&self, session: SessionId, batch: &mut Vec<Entry>) {
        let (mut waiting, mut bytes) =
            (self.waiting.borrow_mut(), batch.iter().map(|entry| entry.bytes).sum::<usize>());
        while batch.len() < MAX_BATCH
            && bytes < MAX_BYTES
            && let Some(entry) = waiting.pop_front_if(|entry| entry.session == session)
        {
            bytes += batch.push_mut(entry).bytes;
        }
        batch.retain(|entry| !entry.reply.is_closed());
    }
}

/// Whether the database would take other writes.
fn is_of_one_row(error: &Error) -> bool {
    matches!(error, Error::Internal(_) | Error::Invalid(_) | Error::TooLarge(_))
}
