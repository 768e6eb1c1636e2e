//! Reports an inbox's backlog. If the inbox is in another database, workers store a note of its backlog in the
//! journal's database, so that `status` needs no second URL.

use std::time::Duration;

use durable_core::journal::{Timestamp, millis};
use serde::{Deserialize, Serialize};

use super::{
    drain::Inbox,
    rows::{NEW, REJECTED, WAITING},
};
use crate::{
    Result,
    db::{
        Batch, Columns, DRAIN_BY_NAME, DRAINS, INBOX_BY_STATE,
        Kind::{Int, Name, Text},
        Row, Sql, Store, row,
    },
    runs::to_json,
};

/// The most rows that are counted in each state.
const MOST_COUNTED: u32 = 100_000;
const FEW_REJECTED: u32 = 3;
/// If no worker has stored an inbox's backlog for this long, `status` reports that nobody drains that inbox.
const NOTE_LASTS: Duration = Duration::from_secs(30);
/// How long `status` goes on reporting an inbox that nobody drains.
const REMEMBERED: Duration = Duration::from_secs(7 * 86_400);
const COLUMNS: Columns = &[("name", Name), ("backlog", Text), ("seen_at", Int)];

/// The counts of an inbox's rows. The serialised form is a released format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Backlog {
    pub database: String,
    pub new: i64,
    pub waiting: i64,
    pub rejected: i64,
    pub latest_rejected: Vec<Rejected>,
    /// Why the inbox cannot be read.
    pub error: Option<String>,
    /// When a worker last reported on the inbox, if none drains it any more. The other fields date from then.
    pub undrained_since: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejected {
    pub id: i64,
    pub run_id: String,
    pub error: String,
}

impl Backlog {
    /// How often a worker renews its note of a backlog.
    pub const RENEWAL: Duration = Duration::from_secs(NOTE_LASTS.as_secs() / 3);
}

impl Inbox<'_> {
    pub async fn backlog(&self) -> Result<Backlog> {
        let mut tx = self.store().read().await?;
        let from = tx.dialect.through(&INBOX_BY_STATE, "t");
        let count =
            |state| format!("(SELECT COUNT(*) FROM (SELECT 1 FROM {from} WHERE {state} LIMIT {MOST_COUNTED}) counted)");
        let counts = Sql::new(format!("SELECT {}", [NEW, WAITING, REJECTED].map(count).join(", ")));
        let (new, waiting, rejected) =
            tx.map(counts, |row| Ok((row.get()?, row.get()?, row.get()?))).await?.pop().unwrap_or_default();
        let mut latest_rejected = Vec::new();
        if rejected > 0 {
            let select = format!(
                "SELECT t.id, SUBSTR(t.run_id, 1, 200), SUBSTR(t.error, 1, 1000) FROM {from} WHERE {REJECTED} ORDER BY t.id DESC LIMIT {FEW_REJECTED}"
            );
            let read =
                |row: &mut Row| Ok(Rejected { id: row.get()?, run_id: row.text()?.into(), error: row.text()?.into() });
            latest_rejected = tx.map(Sql::new(select), read).await?;
        }
        tx.done(Backlog {
            database: self.store().label().into(),
            new,
            waiting,
            rejected,
            latest_rejected,
            ..Backlog::default()
        })
        .await
    }

    pub async fn note(&self, backlog: &Backlog) -> Result<()> {
        let mut tx = self.journal.write().await?;
        let name = &backlog.database[..backlog.database.floor_char_boundary(255)];
        let note = Batch::new(COLUMNS, [row![name, to_json(backlog), tx.now]]);
        let (insert, update) =
            (tx.dialect.inserts_of_new(&DRAINS, note.clone()), tx.dialect.updates(&DRAIN_BY_NAME, note));
        tx.execute_all(insert).await?;
        tx.execute_all(update).await?;
        tx.done(()).await
    }
}

impl Store {
    /// Returns whether this database's inbox has a new row for the run, or workers drain an inbox in another database.
    pub async fn may_be_in_an_inbox(&self, run_id: &str) -> Result<bool> {
        let mut tx = self.read().await?;
        let (from, now) = (tx.dialect.through(&INBOX_BY_STATE, "t"), tx.dialect.now());
        let select = format!(
            "SELECT (SELECT t.id FROM {from} WHERE {NEW} AND t.run_id = ? LIMIT 1), \
             (SELECT MAX(seen_at) FROM durable_drains WHERE seen_at > {now} - {})",
            millis(NOTE_LASTS)
        );
        let read = |row: &mut Row| Ok(row.optional::<i64>()?.is_some() || row.optional::<i64>()?.is_some());
        let found = tx.map(Sql::new(select).bind(run_id), read).await?;
        tx.done(found == [true]).await
    }

    /// Returns the backlog of this database's own inbox, and then those of the other inboxes that are drained into it.
    pub async fn backlogs(&self) -> Result<Vec<Backlog>> {
        let own = Inbox::new(self, None).backlog().await?;
        let mut tx = self.read().await?;
        let now = tx.clock().await?;
        let select = Sql::new("SELECT backlog, seen_at FROM durable_drains WHERE seen_at > ? ORDER BY name LIMIT 100");
        let read = |row: &mut Row| {
            let (noted, seen): (Option<Backlog>, Timestamp) = (serde_json::from_str(&row.text()?).ok(), row.get()?);
            let is_stale = now.since(seen) > NOTE_LASTS;
            // An inbox that could not be read, and that no worker tries any more, is taken to have been a wrong URL.
            let noted = noted.filter(|noted| !is_stale || noted.error.is_none());
            Ok(noted.map(|noted| Backlog { undrained_since: is_stale.then(|| seen.to_string()), ..noted }))
        };
        let others = tx.map(select.bind(now.0 - millis(REMEMBERED)), read).await?;
        tx.done([own].into_iter().chain(others.into_iter().flatten()).collect()).await
    }
}
