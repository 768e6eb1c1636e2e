//! Caches the input documents that many attempts share. Each is stored once in its run's journal, and the most recently
//! used are kept here.

use std::collections::VecDeque;

use durable_core::{
    error::Error,
    journal::{Event, Json, RunKey, Step, UniqueTag},
};
use durable_store::Store;
use tokio::sync::Mutex;

const MAX_DOCUMENTS: usize = 64;
const MAX_BYTES: usize = 2 * Json::ROW_BYTES;

/// The lock is held during a read of the database, so that attempts that were claimed together read a document only once.
#[derive(Default)]
pub(super) struct Documents(Mutex<VecDeque<((RunKey, Step), Json)>>);

impl Documents {
    /// Returns the document that a step recorded, or `None` if the journal lacks it.
    pub async fn get(&self, store: &Store, run: RunKey, step: Step) -> Result<Option<Json>, Error> {
        let mut kept = self.0.lock().await;
        let document = match kept.iter().position(|(place, _)| *place == (run, step)).and_then(|at| kept.remove(at)) {
            Some((_, document)) => document,
            None => match store.event_tagged(run, UniqueTag::shared(step)).await? {
                Some(Event::ValueRecorded { value, .. }) => value,
                _ => return Ok(None),
            },
        };
        kept.push_front(((run, step), document.clone()));
        while kept.len() > MAX_DOCUMENTS || kept.iter().skip(1).map(|(_, it)| it.bytes()).sum::<usize>() > MAX_BYTES {
            kept.pop_back();
        }
        Ok(Some(document))
    }
}
