//! Reads and writes the rows of `durable_inbox`, in either database. A row may hold anything, of any size.

use durable_core::{
    ambient,
    journal::{Json, Timestamp},
};

use crate::{
    Result,
    db::{
        Batch, Columns, INBOX_BY_STAMP, INBOX_BY_STATE,
        Kind::{Int, Name, Text},
        PendingRows, Row, Sql, Tx, row,
    },
    runs::Receipt,
};

/// The SQL conditions for each `state` of a row. Only a signal that waits has something in `awaits`.
pub(super) const NEW: &str = "t.state = 0 AND t.awaits = ''";
pub(super) const WAITING: &str = "t.state = 1";
pub(super) const REJECTED: &str = "t.state = 2 AND t.awaits = ''";

/// A row with a payload larger than this is drained by itself.
pub(super) const SMALL_BYTES: usize = 16 * 1024;
/// The limit on a column that is not a payload. Only a little more is read, which is enough to refuse the row.
pub(super) const MAX_FIELD_BYTES: usize = 16 * 1024;

/// The columns that an application writes besides [`PAYLOADS`], each with whether it is text. SQLite lets text into the
/// numeric columns too.
const FIELDS: [(&str, bool); 21] = [
    ("action", true),
    ("run_id", true),
    ("name", true),
    ("labels", true),
    ("delay", true),
    ("deadline", true),
    ("priority", false),
    ("trace", true),
    ("reuse_id", false),
    ("signal_key", true),
    ("wait_for", true),
    ("use_existing", false),
    ("signal_name", true),
    ("activity", true),
    ("debounce", true),
    ("debounce_max", true),
    ("cron", true),
    ("every", true),
    ("timezone", true),
    ("overlap", true),
    ("catch_up", true),
];
/// The columns that can be large. They are read together or not at all.
const PAYLOADS: [&str; 4] = ["payload", "hints", "signal_payload", "signal_hints"];
const CHANGE: Columns =
    &[("id", Int), ("token", Int), ("state", Int), ("awaits", Name), ("waits_until", Int), ("error", Text)];

/// A row's id, and the token that it has been stamped with, or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StampedRow(pub i64, pub i64);

pub(super) struct NewRow {
    pub stamp: StampedRow,
    stamped: Timestamp,
    /// When the row's wait for its run ends, if it has waited before.
    pub waits_until: Option<Timestamp>,
    /// Whether an earlier signal is waiting for the same run.
    pub is_behind: bool,
    /// The size of the row's largest payload.
    pub payload_bytes: usize,
    /// The payload columns that have been read.
    pub payloads: Vec<(&'static str, Vec<u8>)>,
    /// The other columns, except those that are null or empty.
    pub fields: Vec<(&'static str, Vec<u8>)>,
}

/// What is to become of a row.
#[derive(Clone, Debug)]
pub(super) enum Disposition {
    /// The row has had its effect, and is deleted.
    Done,
    Waits {
        run: String,
        until: Timestamp,
    },
    Rejected(String),
    /// Another transaction holds the row's run, so the row stays as it is.
    Later,
}

impl NewRow {
    /// Queues a query for the first `limit` new rows that are not for a `busy` run. A row's payloads are read only if
    /// none is larger than `payload_bytes`.
    pub fn queue(tx: &mut Tx<'_>, busy: &[String], limit: usize, payload_bytes: usize) -> PendingRows {
        let field = |(name, is_text): (&str, bool)| match is_text {
            true => format!(
                "CASE WHEN OCTET_LENGTH(t.{name}) > {MAX_FIELD_BYTES} THEN SUBSTR(t.{name}, 1, {MAX_FIELD_BYTES} + 1) ELSE t.{name} END"
            ),
            false => format!("SUBSTR(CONCAT(t.{name}, ''), 1, 30)"),
        };
        let dialect = tx.dialect;
        let [from, others] = ["t", "o"].map(|alias| dialect.through(&INBOX_BY_STATE, alias));
        let sizes = PAYLOADS.map(|name| format!("COALESCE(OCTET_LENGTH(t.{name}), 0)"));
        let fits = sizes.each_ref().map(|size| format!("{size} <= {payload_bytes}")).join(" AND ");
        let select = Sql::new(format!(
            "SELECT t.id, t.token, t.stamped_at, t.waits_until, \
             (SELECT o.id FROM {others} WHERE o.state = 1 AND o.awaits = t.run_id AND o.id < t.id LIMIT 1), \
             {}, {}, {} FROM {from} WHERE {NEW}",
            sizes.each_ref().map(|size| dialect.integer(size)).join(", "),
            PAYLOADS.map(|name| format!("CASE WHEN {fits} THEN t.{name} END")).join(", "),
            FIELDS.map(field).join(", "),
        ));
        let busy = Sql::join(busy.iter().map(|id| Sql::new("?").bind(&**id)), ",");
        let others = busy.map(|ids| Sql::new("AND COALESCE(t.run_id, '') NOT IN (").then(ids).text(")"));
        let select = select.then(others.unwrap_or_default());
        tx.queue(select.text("ORDER BY t.id LIMIT ?").bind(limit as i64))
    }

    pub fn read(row: &mut Row) -> Result<Self> {
        let (stamp, stamped) =
            (StampedRow(row.get()?, row.optional()?.unwrap_or(0)), row.optional()?.unwrap_or_default());
        let waits_until = row.optional()?.filter(|&until| until != Timestamp::default());
        let is_behind = row.optional::<i64>()?.is_some();
        let (mut payload_bytes, mut payloads, mut fields) = (0, Vec::new(), Vec::new());
        for _ in PAYLOADS {
            payload_bytes = payload_bytes.max(row.get::<i64>()? as usize);
        }
        for name in PAYLOADS {
            payloads.extend(row.optional::<Vec<u8>>()?.map(|value| (name, value)));
        }
        for (name, _) in FIELDS {
            fields.extend(row.optional::<Vec<u8>>()?.filter(|value| !value.is_empty()).map(|value| (name, value)));
        }
        Ok(Self { stamp, stamped, waits_until, is_behind, payload_bytes, payloads, fields })
    }

    /// Returns whether the row has payloads that are within the limit, but have not been read.
    pub fn is_partial(&self) -> bool {
        self.payloads.is_empty() && (1..=Json::ROW_BYTES).contains(&self.payload_bytes)
    }

    /// Returns the row's receipt, or `None` if the row has not been stamped with a token.
    pub fn receipt(&self) -> Option<Receipt> {
        (self.stamp.1 != 0).then(|| Receipt::for_row(self.stamp.1, self.stamped))
    }
}

/// Gives a token to each of the rows that has none.
pub(super) async fn stamp(tx: &mut Tx<'_>, rows: impl Iterator<Item = StampedRow>) -> Result<()> {
    let update = |StampedRow(id, _)| {
        let update = Sql::new("UPDATE durable_inbox SET token = ?, stamped_at = ? WHERE id = ? AND token = 0");
        update.bind(ambient::random_id()).bind(tx.now).bind(id)
    };
    let updates = rows.map(update).collect();
    tx.execute_all(updates).await
}

pub(super) async fn complete(tx: &mut Tx<'_>, dispositions: Vec<(StampedRow, Disposition)>) -> Result<()> {
    let (mut done, mut changed) = (Vec::new(), Vec::new());
    for (StampedRow(id, token), disposition) in dispositions {
        match disposition {
            Disposition::Done => done.push(row![id, token]),
            Disposition::Waits { run, until } => changed.push(row![id, token, 1i64, run, until, ""]),
            Disposition::Rejected(cause) => changed.push(row![id, token, 2i64, "", 0i64, cause]),
            Disposition::Later => {}
        }
    }
    let mut writes = tx.dialect.deletes(&INBOX_BY_STAMP, Batch::new(&CHANGE[..2], done));
    writes.extend(tx.dialect.updates(&INBOX_BY_STAMP, Batch::new(CHANGE, changed)));
    tx.execute_all(writes).await
}

/// Returns waiting signals to the new state, so that they are drained again.
pub(super) async fn renew(tx: &mut Tx<'_>, rows: Vec<StampedRow>) -> Result<()> {
    let rows = rows.into_iter().map(|StampedRow(id, token)| row![id, token, 0i64, ""]);
    let updates = tx.dialect.updates(&INBOX_BY_STAMP, Batch::new(&CHANGE[..4], rows));
    tx.execute_all(updates).await
}

#[cfg(feature = "simulation")]
impl crate::Store {
    /// Inserts rows in one transaction, as an application would: each has pairs of a column and its value.
    pub async fn put_in_inbox(&self, rows: Vec<Vec<(&str, String)>>) -> Result<()> {
        let mut tx = self.write().await?;
        for row in rows {
            let (columns, values): (Vec<_>, Vec<_>) = row.into_iter().unzip();
            let (marks, columns) = (vec!["?"; columns.len()].join(", "), columns.join(", "));
            let insert = Sql::new(format!("INSERT INTO durable_inbox ({columns}) VALUES ({marks})"));
            tx.execute(values.into_iter().fold(insert, Sql::bind)).await?;
        }
        tx.done(()).await
    }
}
