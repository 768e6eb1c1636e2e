//! Drains one batch of an inbox, so that each row takes effect once.
//!
//! In the journal's database, rows are deleted in the commit of their effects. In another database, each row is first
//! stamped with a token. A receipt for that token commits with the row's effect, and the row is deleted afterwards.

use std::collections::BTreeSet;

use durable_core::{
    error::Error,
    journal::{Invalid, Json},
};
use durable_protocol::Role;
use tokio::time::Instant;

use super::{
    apply::{Item, apply},
    floods::Floods,
    request::Request,
    rows::{self, Disposition, NEW, NewRow, SMALL_BYTES, WAITING},
};
use crate::{
    Result,
    db::{Access, Batch, DRAIN_BY_NAME, DRAINS, INBOX_BY_STATE, IfLocked, Kind::Name, Sql, Store, Tx, row},
    runs::Receipt,
};

const MAX_BATCH: usize = 256;
/// How many locked runs can be skipped, in order to reach the rows that are queued behind theirs.
const MAX_BUSY: usize = 1000;

/// An inbox, as one worker drains it.
pub struct Inbox<'s> {
    pub(super) journal: &'s Store,
    /// The application's database, if the inbox is there.
    pub(super) apart: Option<&'s Store>,
    /// The ids of locked runs. Their rows are skipped until no other rows are left.
    busy: Vec<String>,
    floods: Floods,
    /// How many rows to drain one at a time, to find the row that the database refuses.
    to_isolate: usize,
    /// The id of the run at which the last review of waiting signals stopped.
    pub(super) reviewed: String,
}

/// Which kinds of row an inbox has.
#[derive(Clone, Copy, Debug, Default)]
pub struct InboxState {
    /// Whether any row has ever been drained from the inbox.
    pub is_used: bool,
    pub has_new: bool,
    pub has_waiting: bool,
}

#[derive(Debug, Default)]
pub struct Drained {
    /// Whether there may be more to drain at once.
    pub more: bool,
    /// How many rows were applied, rejected or set to wait.
    pub moved: usize,
    /// The roles that have new work.
    pub woken: Vec<Role>,
    /// The ids of the runs that the batch started, for which signals may be waiting.
    pub started: Vec<String>,
    /// The id of each rejected row, with the reason.
    pub rejected: Vec<(i64, String)>,
}

impl<'s> Inbox<'s> {
    pub fn new(journal: &'s Store, apart: Option<&'s Store>) -> Self {
        Self { journal, apart, busy: Vec::new(), floods: Floods::default(), to_isolate: 0, reviewed: String::new() }
    }

    /// Returns the database that holds the inbox.
    pub fn store(&self) -> &'s Store {
        self.apart.unwrap_or(self.journal)
    }

    /// Reads the inbox's state in one cheap query.
    pub async fn state(&self) -> Result<InboxState> {
        let mut tx = self.store().quick_read().await?;
        let from = tx.dialect.through(&INBOX_BY_STATE, "t");
        let used = if self.apart.is_some() { "1" } else { "(SELECT batches FROM durable_drains WHERE name = '')" };
        let [new, waiting] = [NEW, WAITING].map(|state| format!("(SELECT t.id FROM {from} WHERE {state} LIMIT 1)"));
        let found = tx.map(Sql::new(format!("SELECT {used}, {new}, {waiting}")), |row| {
            let mut has = || Ok::<_, Error>(row.optional::<i64>()?.is_some());
            Ok(InboxState { is_used: has()?, has_new: has()?, has_waiting: has()? })
        });
        let state = found.await?.pop().unwrap_or_default();
        tx.done(state).await
    }

    pub async fn drain(&mut self) -> Result<Drained> {
        let limit = if self.to_isolate > 0 { 1 } else { MAX_BATCH };
        let (began, skips_floods) = (Instant::now(), !self.floods.skipped.is_empty());
        let (mut drained, mut rows) = self.read(limit, SMALL_BYTES).await?;
        let (took, mut is_cut) = (began.elapsed(), rows.len() == limit);
        if rows.first().is_some_and(NewRow::is_partial) {
            (drained, rows) = self.read(1, Json::ROW_BYTES).await?;
            is_cut = true;
        }
        if let Some(end) =
            rows.iter().position(|row| row.is_partial() || self.apart.is_some() && row.receipt().is_none())
        {
            rows.truncate(end);
            is_cut = true;
        }
        let mut items = Vec::from_iter(rows.into_iter().map(|row| (Request::of(&row), row)).map(|(it, row)| (row, it)));
        self.floods
            .note(items.iter().filter_map(|(_, it)| it.as_ref().ok().filter(|_| is_cut)).map(Request::run), took);
        if items.is_empty() {
            (self.busy, self.to_isolate) = Default::default();
            return Ok(Drained { more: is_cut || skips_floods, ..Drained::default() });
        }
        let Some(drained) = drained else { return self.begin_counting().await };

        self.to_isolate = self.to_isolate.saturating_sub(1);
        let mut outcome = match self.commit_unless_reserved(drained, &items).await {
            Err(Error::Invalid(_) | Error::TooLarge(_)) if items.len() > 1 => {
                self.to_isolate = items.len();
                return Ok(Drained { more: true, ..Drained::default() });
            }
            Err(Error::Invalid(cause) | Error::TooLarge(cause)) => {
                items[0].1 = Err(Invalid::Malformed(cause));
                self.commit(Access::Synced, drained, &items, BTreeSet::new()).await?
            }
            outcome => outcome?,
        };
        if !is_cut || self.busy.len() > MAX_BUSY {
            self.busy.clear();
        }
        outcome.more &= is_cut || skips_floods;
        Ok(outcome)
    }

    /// Reads how many batches have been drained, and only then the new rows.
    async fn read(&self, limit: usize, payload_bytes: usize) -> Result<(Option<i64>, Vec<NewRow>)> {
        let (mut tx, skipped) = (self.journal.read().await?, [&self.busy[..], &self.floods.skipped].concat());
        let counting = count(&tx);
        let counting = tx.queue(counting);
        let reading = self.apart.is_none().then(|| NewRow::queue(&mut tx, &skipped, limit, payload_bytes));
        let drained = tx.rows(counting).await?.pop().map(|mut row| row.get()).transpose()?;
        let mut rows = Vec::new();
        if let Some(reading) = reading {
            rows = tx.rows(reading).await?.iter_mut().map(NewRow::read).collect::<Result<_>>()?;
        }
        tx.commit().await?;
        let Some(apart) = self.apart else { return Ok((drained, rows)) };
        let read = async || {
            let mut tx = apart.read().await?;
            let reading = NewRow::queue(&mut tx, &skipped, limit, payload_bytes);
            let rows = tx.rows(reading).await?.iter_mut().map(NewRow::read).collect::<Result<Vec<_>>>()?;
            tx.done(rows).await
        };
        rows = read().await?;
        if rows.iter().any(|row| row.receipt().is_none()) {
            let mut tx = apart.write().await?;
            rows::stamp(&mut tx, rows.iter().filter(|row| row.receipt().is_none()).map(|row| row.stamp)).await?;
            tx.commit().await?;
            rows = read().await?;
        }
        Ok((drained, rows))
    }

    async fn begin_counting(&self) -> Result<Drained> {
        let mut tx = self.journal.write().await?;
        let insert = tx.dialect.inserts_of_new(&DRAINS, Batch::new(&[("name", Name)], [row![""]]));
        tx.execute_all(insert).await?;
        tx.done(Drained { more: true, ..Drained::default() }).await
    }

    /// Commits a batch, skipping run ids that an open transaction has reserved. As in a client's starts, it looks for
    /// those ids beforehand only if the database cannot fail fast on a lock, and otherwise after such a failure.
    async fn commit_unless_reserved(&mut self, drained: i64, items: &[Item]) -> Result<Drained> {
        let backend = &self.journal.backend;
        if backend.has_lock_timeout() {
            match self.commit(Access::ShortLockTimeout, drained, items, BTreeSet::new()).await {
                Err(Error::Unavailable(_)) if backend.is_server() => {}
                outcome => return outcome,
            }
        }
        let named = |(_, request): &'_ Item| match request {
            Ok(Request::Start(run) | Request::SignalWithStart(run, _)) if run.is_named() => Some(run.id.clone()),
            _ => None,
        };
        let ids = Vec::from_iter(items.iter().filter_map(named));
        let reserved = self.journal.reserved(&Vec::from_iter(ids.iter().map(|id| vec![&**id]))).await?;
        let busy = ids.into_iter().zip(reserved).filter(|(_, reserved)| *reserved).map(|(id, _)| id).collect();
        self.commit(Access::Synced, drained, items, busy).await
    }

    /// Applies a batch. Does nothing if another batch is being drained, or the count of batches is no longer `drained`.
    async fn commit(
        &mut self,
        access: Access,
        drained: i64,
        items: &[Item],
        busy: BTreeSet<String>,
    ) -> Result<Drained> {
        let (mut tx, opening) = self.journal.begin(access, None, None).await?;
        let locking = count(&tx).text(tx.dialect.lock(IfLocked::Skip));
        let locking = tx.queue(locking);
        tx.has_begun(opening).await?;
        if tx.rows(locking).await?.pop().map(|mut row| row.get()).transpose()? != Some(drained) {
            return tx.done(Drained::default()).await;
        }
        let applied = apply(&mut tx, items, busy).await?;
        self.busy.extend(applied.busy);
        let (mut outcome, mut receipts) = (Drained { more: true, ..Drained::default() }, Vec::new());
        for ((row, request), disposition) in items.iter().zip(&applied.dispositions) {
            match (request, disposition) {
                (_, Disposition::Rejected(cause)) => outcome.rejected.push((row.stamp.0, cause.clone())),
                (Ok(Request::Start(run) | Request::SignalWithStart(run, _)), Disposition::Done) => {
                    outcome.started.push(run.id.clone())
                }
                _ => {}
            }
            receipts.extend(row.receipt().filter(|_| matches!(disposition, Disposition::Done)));
        }
        // With every row left for later, nothing is written, and nothing waits for the disk.
        outcome.moved = applied.dispositions.iter().filter(|it| !matches!(it, Disposition::Later)).count();
        if outcome.moved == 0 {
            return tx.done(outcome).await;
        }
        Receipt::write_all(&mut tx, &receipts).await?;
        tx.execute_all(vec![Sql::new("UPDATE durable_drains SET batches = ? WHERE name = ''").bind(drained + 1)])
            .await?;
        let dispositions = Vec::from_iter(items.iter().map(|(row, _)| row.stamp).zip(applied.dispositions));
        if let Some(apart) = self.apart {
            outcome.woken = tx.commit().await?;
            let mut tx = apart.write().await?;
            rows::complete(&mut tx, dispositions).await?;
            return tx.done(outcome).await;
        }
        rows::complete(&mut tx, dispositions).await?;
        outcome.woken = tx.commit().await?;
        Ok(outcome)
    }
}

fn count(tx: &Tx<'_>) -> Sql {
    Sql::new(format!("SELECT t.batches FROM {} WHERE t.name = ?", tx.dialect.through(&DRAIN_BY_NAME, "t"))).bind("")
}
