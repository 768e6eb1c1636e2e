//! Stores blobs, one chunk in each transaction. A blob's row is inserted first and gets its size last. So no blob is
//! ever read half written, and the chunks of a writer that died can be found through its run.

use durable_core::{
    error::Error,
    journal::{Blob, RunKey},
};
use uuid::Uuid;

use crate::{
    Result,
    db::{
        BLOBS, Batch, CHUNK_BY_NUMBER, Columns,
        Kind::{Int, Key, Name},
        Sql, Store, row,
    },
};

/// The run key of a blob that was stored before its run began.
pub(crate) const NO_RUN: RunKey = RunKey(Uuid::nil());
const DELETED_AT_ONCE: usize = 8;
const COLUMNS: Columns = &[("id", Key), ("run_key", Key), ("run_id", Name), ("created_at", Int)];

impl Store {
    pub async fn begin_blob(&self, blob: Uuid, run: Option<RunKey>, id: &str) -> Result<()> {
        let mut tx = self.write().await?;
        let row = row![RunKey(blob), run.unwrap_or(NO_RUN), id, tx.now];
        let insert = tx.dialect.inserts_of_new(&BLOBS, Batch::new(COLUMNS, [row]));
        tx.execute_all(insert).await?;
        tx.done(()).await
    }

    pub async fn put_chunk(&self, blob: Uuid, number: i64, data: Vec<u8>) -> Result<()> {
        let _queued = self.queue_for_large_write().await;
        let mut tx = self.write().await?;
        let (insert, unless_there) = tx.dialect.insert_new();
        let insert =
            Sql::new(format!("{insert} INTO durable_chunks (blob_id, number, data) VALUES (?, ?, ?) {unless_there}"));
        tx.execute(insert.bind(RunKey(blob)).bind(number).bind(data)).await?;
        tx.done(()).await
    }

    pub async fn finish_blob(&self, Blob { id, bytes }: Blob) -> Result<()> {
        let mut tx = self.write().await?;
        let update = Sql::new("UPDATE durable_blobs SET bytes = ? WHERE id = ?").bind(bytes as i64).bind(RunKey(id));
        let found = tx.execute(update).await? > 0;
        tx.done(found).await?.then_some(()).ok_or_else(|| Error::UnknownBlob(id.to_string()))
    }

    pub async fn blob(&self, id: Uuid) -> Result<Blob> {
        let mut tx = self.read().await?;
        let select = Sql::new("SELECT bytes FROM durable_blobs WHERE id = ?").bind(RunKey(id));
        let bytes = tx.map(select, |row| row.optional::<i64>()).await?.pop().flatten();
        let blob = bytes.map(|bytes| Blob { id, bytes: bytes as u64 });
        tx.done(blob).await?.ok_or_else(|| Error::UnknownBlob(id.to_string()))
    }

    pub async fn chunk(&self, blob: Uuid, number: i64) -> Result<Vec<u8>> {
        let mut tx = self.read().await?;
        let select = Sql::new("SELECT data FROM durable_chunks WHERE blob_id = ? AND number = ?");
        let data = tx.map(select.bind(RunKey(blob)).bind(number), |row| row.get()).await?.pop();
        tx.done(data).await?.ok_or_else(|| Error::UnknownBlob(blob.to_string()))
    }

    /// Deletes a few of a blob's chunks, and the blob itself with the last of them. Returns whether the blob is gone.
    pub async fn delete_some_of_blob(&self, blob: Uuid) -> Result<bool> {
        let (mut tx, id) = (self.write().await?, RunKey(blob));
        tx.execute(Sql::new("UPDATE durable_blobs SET bytes = NULL WHERE id = ?").bind(id)).await?;
        let from = tx.dialect.through(&CHUNK_BY_NUMBER, "t");
        let some =
            Sql::new(format!("SELECT number FROM {from} WHERE blob_id = ? ORDER BY number LIMIT {DELETED_AT_ONCE}"));
        let some = tx.map(some.bind(id), |row| Ok(row![id, row.get::<i64>()?])).await?;
        let is_gone = some.len() < DELETED_AT_ONCE;
        let mut writes = tx.dialect.deletes(&CHUNK_BY_NUMBER, Batch::new(&[("blob_id", Key), ("number", Int)], some));
        if is_gone {
            writes.push(Sql::new("DELETE FROM durable_blobs WHERE id = ?").bind(id));
        }
        tx.execute_all(writes).await?;
        tx.done(is_gone).await
    }
}
