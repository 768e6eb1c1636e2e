//! Queries. The question travels to a worker as a message, and the answer comes back as a row; no journal is touched.

use std::time::Duration;

use durable_core::{
    error::Error,
    journal::{Failure, Hints, Json, Step},
    rules::{Body, Changes, Head, NewMessage},
};

use super::changes;
use crate::{
    Result,
    db::{Sql, Store},
};

impl Store {
    /// Enqueues a question that is worth answering for `max_wait`, and returns its id.
    pub async fn ask(&self, head: &Head, name: &str, argument: Json, max_wait: Duration) -> Result<i64> {
        let (argument, mut tx) = (argument.for_row("query's argument")?, self.write().await?);
        // Delete answers whose callers gave up or died. They go by key, since a scan would wait for answers being
        // written.
        let expired = Sql::new("SELECT id FROM durable_answers WHERE expires_at < ? ORDER BY id LIMIT 16").bind(tx.now);
        let expired = tx.map(expired, |row| row.get().map(forget)).await?;
        let body = Body::Query { name: name.into(), argument, seq: head.last, expires: tx.now.after(max_wait) };
        let question = NewMessage::new(head, Step::QUERY, &head.workflow, tx.now, body);
        let (id, mut changes) = (question.id.id, Changes::new(tx.now, []));
        changes.enqueue(question);
        tx.execute_all(expired).await?;
        changes::write(changes, &mut tx).await?;
        tx.commit_and_notify().await.map(|()| id)
    }

    /// Fetches an answer if it has come, and deletes it.
    pub async fn collect(&self, id: i64) -> Result<Option<std::result::Result<Json, Failure>>> {
        let mut tx = self.read().await?;
        let body = tx
            .map(Sql::new("SELECT body FROM durable_answers WHERE id = ?").bind(id), |row| row.get::<String>())
            .await?;
        let Some(body) = tx.done(body).await?.pop() else { return Ok(None) };
        // If the delete fails, the answer expires instead.
        if let Ok(mut tx) = self.write().await
            && tx.execute(forget(id)).await.is_ok()
        {
            tx.commit().await.ok();
        }
        let (text, hints) = Hints::split("answer", &body)?;
        let answer: std::result::Result<Json, Failure> = serde_json::from_str(text)
            .map_err(|error| Error::Internal(format!("an answer cannot be read: {error}")))?;
        Ok(Some(answer.map(|value| value.with_hints(hints))))
    }
}

fn forget(id: i64) -> Sql {
    Sql::new("DELETE FROM durable_answers WHERE id = ?").bind(id)
}
