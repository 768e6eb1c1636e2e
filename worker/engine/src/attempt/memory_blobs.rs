//! Keeps blobs in memory, for a test's attempts.

use std::{collections::BTreeMap, sync::Mutex};

use durable_core::{
    activity::{Blobs, Sink, Source},
    ambient,
    error::Error,
    journal::{Blob, RunKey},
};
use futures_util::future::BoxFuture;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use uuid::Uuid;

#[derive(Default)]
pub(super) struct MemoryBlobs(Mutex<BTreeMap<Uuid, Vec<u8>>>);

impl MemoryBlobs {
    pub fn add(&self, bytes: Vec<u8>) -> Blob {
        let blob = Blob { id: ambient::ordered_uuid(), bytes: bytes.len() as u64 };
        self.0.lock().unwrap().insert(blob.id, bytes);
        blob
    }

    pub fn get(&self, blob: &Blob) -> Result<Vec<u8>, Error> {
        self.0.lock().unwrap().get(&blob.id).cloned().ok_or_else(|| Error::UnknownBlob(blob.to_string()))
    }
}

impl Blobs for MemoryBlobs {
    fn put<'a>(&'a self, _: RunKey, _: &'a str, source: Source<'a>) -> BoxFuture<'a, Result<Blob, Error>> {
        Box::pin(async move {
            let mut bytes = Vec::new();
            let read = source.take(Blob::MAX_BYTES + 1).read_to_end(&mut bytes).await;
            Blob::check_size(read.map_err(|error| Error::Invalid(error.to_string()))? as u64)?;
            Ok(self.add(bytes))
        })
    }

    fn read<'a>(&'a self, blob: &'a Blob, sink: Sink<'a>) -> BoxFuture<'a, Result<(), Error>> {
        Box::pin(
            async move { sink.write_all(&self.get(blob)?).await.map_err(|error| Error::Internal(error.to_string())) },
        )
    }
}
