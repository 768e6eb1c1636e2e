//! Deletes what belongs to a pruned run besides its events: its labels, stream, log, deltas, blobs and the like.

use durable_core::journal::{RunKey, Timestamp};

use crate::{
    Result,
    db::{
        ACTION_BY_ID, BLOB_BY_ID, BLOBS_BY_RUN, Batch, Columns, DELTA_BY_PART, FEED_BY_RUN, Index,
        Kind::{Int, Key, Name},
        LABEL_BY_RUN, LOG_BY_POSITION, ONCE_BY_STEP, PIECE_BY_SEQ, Row, STRAGGLER_BY_KEY, Sql, Store, TRIM_BY_RUN, Tx,
        Value, row,
    },
    runs::{NO_RUN, heads_by_id},
};

const RUN: Columns = &[("run_key", Key)];
const BLOBS_AT_ONCE: usize = 200;

/// A table's primary key, the key's columns, and how many of the table's rows one transaction deletes.
type RelatedTable = (&'static Index, Columns, usize);

const ONCE: RelatedTable = (&ONCE_BY_STEP, &[("run_key", Key), ("step", Int), ("name", Name)], 1000);
const ALL: [RelatedTable; 9] = [
    ONCE,
    (&LABEL_BY_RUN, &[("run_key", Key), ("name", Name)], 2000),
    (&PIECE_BY_SEQ, &[("run_key", Key), ("seq", Int)], 250),
    (&LOG_BY_POSITION, &[("run_key", Key), ("last_byte", Int)], 250),
    (&DELTA_BY_PART, &[("run_key", Key), ("seq", Int), ("part", Int)], 32),
    (&STRAGGLER_BY_KEY, &[("run_key", Key), ("step", Int), ("token", Int), ("session_id", Int)], 1000),
    (&ACTION_BY_ID, &[("run_key", Key), ("id", Key)], 1000),
    (&FEED_BY_RUN, RUN, 1000),
    (&TRIM_BY_RUN, RUN, 1000),
];

impl Store {
    /// Deletes a few of the things that belong to these runs, and returns false if there were none.
    pub(super) async fn delete_related_rows(&self, runs: &[RunKey], application: Option<&Self>) -> Result<bool> {
        if let Some(application) = application
            && application.delete_some(runs, &[ONCE]).await.map_err(|error| application.as_application(error))?
        {
            return Ok(true);
        }
        let mut tx = self.read().await?;
        let blob = tx.dialect.select("t.id", keys(runs), &BLOBS_BY_RUN).text("LIMIT 1");
        let blob = tx.map(blob, |row| row.get::<RunKey>()).await?.pop();
        match tx.done(blob).await? {
            Some(RunKey(blob)) => self.delete_some_of_blob(blob).await.map(|_| true),
            None => self.delete_some(runs, &ALL).await,
        }
    }

    async fn delete_some(&self, runs: &[RunKey], tables: &[RelatedTable]) -> Result<bool> {
        let (mut tx, mut deletes) = (self.read().await?, Vec::new());
        for &(index, columns, most) in tables {
            let rows = keys_of(&mut tx, runs, (index, columns, most)).await?;
            deletes.extend(tx.dialect.deletes(index, Batch::new(columns, rows)));
        }
        if tx.done(deletes.is_empty()).await? {
            return Ok(false);
        }
        let mut tx = self.write().await?;
        tx.execute_all(deletes).await?;
        tx.done(true).await
    }

    /// Looks at the next few blobs that were stored before their runs began. Each is given to the run that has since
    /// begun with its id, or is deleted if it has waited since `cutoff`. Returns the next `after`, or `None` at the
    /// end.
    pub(super) async fn place_blobs(&self, after: RunKey, cutoff: Timestamp) -> Result<Option<RunKey>> {
        let mut tx = self.read().await?;
        let from = tx.dialect.through(&BLOBS_BY_RUN, "t");
        let select = Sql::new(format!(
            "SELECT t.id, t.run_id, t.created_at FROM {from} WHERE t.run_key = ? AND t.id > ? ORDER BY t.id LIMIT {BLOBS_AT_ONCE}"
        ));
        let blobs: Vec<(RunKey, String, Timestamp)> =
            tx.map(select.bind(NO_RUN).bind(after), |row| Ok((row.get()?, row.get()?, row.get()?))).await?;
        let Some(&(last, ..)) = blobs.last() else { return tx.done(None).await };
        let runs = heads_by_id(&mut tx, blobs.iter().map(|(_, id, _)| &**id).collect()).await?;
        tx.commit().await?;
        let mut placed = Vec::new();
        for (blob, id, created) in blobs {
            match runs.get(&id).filter(|run| !run.status.has_ended() || run.updated >= created) {
                Some(run) => placed.push(row![blob, run.key]),
                None if created <= cutoff => while !self.delete_some_of_blob(blob.0).await? {},
                None => {}
            }
        }
        if !placed.is_empty() {
            let mut tx = self.write().await?;
            let updates = tx.dialect.updates(&BLOB_BY_ID, Batch::new(&[("id", Key), ("run_key", Key)], placed));
            tx.execute_all(updates).await?;
            tx.commit().await?;
        }
        Ok(Some(last))
    }
}

async fn keys_of(tx: &mut Tx<'_>, runs: &[RunKey], (index, columns, most): RelatedTable) -> Result<Vec<Vec<Value>>> {
    let names = Vec::from_iter(columns.iter().map(|(name, _)| format!("t.{name}"))).join(", ");
    let read = |row: &mut Row| {
        let value = |(_, kind): &(_, _)| match kind {
            Key => row.get::<RunKey>().map(Value::from),
            Int => row.get::<i64>().map(Value::from),
            _ => row.get::<String>().map(Value::from),
        };
        columns.iter().map(value).collect()
    };
    // On SQLite the `LIMIT` applies to each run, so the rows are cut to size again below.
    let select = tx.dialect.select(&names, keys(runs), index).text(format!("LIMIT {most}"));
    Ok(tx.map(select, read).await?.into_iter().take(most).collect())
}

fn keys(runs: &[RunKey]) -> Batch {
    Batch::new(RUN, runs.iter().map(|&run| row![run]))
}
