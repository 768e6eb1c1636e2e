//! The permits of limits. A claim transaction grants them under the limit's lock, and they belong to its session until
//! they are released.
//!
//! Permits are stored apart from messages, so an attempt whose step is cancelled counts until it has really stopped.

use std::{collections::HashMap, time::Duration};

use durable_core::{
    ambient,
    journal::Timestamp,
    limit::{Allowance, Bounds, Bucket},
    rules::{MessageId, Token},
};
use durable_protocol::Role;

use super::source::Stamp;
use crate::{
    Result,
    db::{
        Access, Batch, Columns, IfLocked,
        Kind::{Int, Name},
        PERMIT_BY_BUCKET, PERMITS, PERMITS_BY_SESSION, Row, SessionId, Sql, Store, Tx, Value, row,
    },
};

const COLUMNS: Columns = &[
    ("limit_name", Name),
    ("bucket", Name),
    ("id", Int),
    ("session_id", Int),
    ("expires_at", Int),
    ("token", Int),
    ("linger_ms", Int),
];

/// A permit that a claim transaction has just granted.
#[derive(Clone, Copy, Debug)]
pub struct Granted {
    pub id: i64,
    pub message: MessageId,
    /// Whether the permit counts towards a rate. Such a permit is released when its attempt begins, not when it ends.
    pub lingers: bool,
}

/// A permit that a session has.
pub struct Permit {
    limit: String,
    bucket: String,
    pub id: i64,
    pub token: Token,
    pub linger_ms: i64,
}

/// How much of one limit is in use. In its methods a key of `None` stands for the buckets that all keys share.
pub(super) struct Usage<'a> {
    limit: &'a str,
    bounds: Bounds,
    now: Timestamp,
    /// For each bucket, the permits in use, and when the first of them expires.
    used: HashMap<String, (u32, Option<Timestamp>)>,
    rows: Vec<Vec<Value>>,
    granted: Vec<Granted>,
}

impl<'a> Usage<'a> {
    pub fn new(limit: &'a str, bounds: Bounds, now: Timestamp) -> Self {
        Self { limit, bounds, now, used: HashMap::new(), rows: Vec::new(), granted: Vec::new() }
    }

    /// Counts the permits of those keys that have not been counted.
    pub async fn count(&mut self, tx: &mut Tx<'_>, keys: Vec<Option<&str>>) -> Result<()> {
        let mut wanted = Vec::new();
        for Bucket { name, .. } in keys.into_iter().flat_map(|key| self.bounds.buckets(key)) {
            self.used.entry(name).or_insert_with_key(|name| {
                wanted.push(row![self.limit, &**name]);
                (0, None)
            });
        }
        let columns = "t.bucket, COUNT(*), MIN(CASE WHEN t.session_id = 0 THEN t.expires_at END)";
        for buckets in Batch::new(&COLUMNS[..2], wanted).split() {
            // The condition is a CASE so that no planner reads the index of sessions for it.
            let in_use = "AND CASE WHEN t.session_id = 0 THEN t.expires_at > ? ELSE TRUE END GROUP BY t.bucket";
            let select = tx.dialect.select(columns, buckets, &PERMIT_BY_BUCKET).text(in_use).bind(self.now);
            self.used.extend(tx.map(select, |row| Ok((row.get()?, (row.get()?, row.optional()?)))).await?);
        }
        Ok(())
    }

    /// Returns how many more attempts may begin.
    pub fn room(&self, key: Option<&str>) -> usize {
        self.bounds.buckets(key).map(|bucket| self.left(&bucket)).min().unwrap_or(usize::MAX)
    }

    /// Returns how long a rate will surely admit no attempt. A concurrency bound adds nothing, since nobody knows when
    /// a running attempt will end.
    pub fn wait(&self, key: Option<&str>) -> Duration {
        let wait = |bucket: Bucket| match self.used[&bucket.name] {
            (_, Some(first)) => first.since(self.now),
            (_, None) => Duration::from_millis(bucket.linger_ms as u64),
        };
        self.bounds.buckets(key).filter(|bucket| self.left(bucket) == 0).map(wait).max().unwrap_or_default()
    }

    /// Returns the bound that has no room, if any. A rate's permits come free all the time, so it is full at nine
    /// tenths.
    pub fn used_up(&self, key: Option<&str>) -> Option<Allowance> {
        let Allowance { concurrency, rate } = if key.is_some() { self.bounds.per_key } else { self.bounds.overall };
        self.bounds.buckets(key).find_map(|bucket| match (bucket.linger_ms, self.left(&bucket)) {
            (0, 0) => Some(Allowance { concurrency, rate: None }),
            (1.., left) if left <= bucket.permits as usize / 10 => Some(Allowance { concurrency: None, rate }),
            _ => None,
        })
    }

    fn left(&self, bucket: &Bucket) -> usize {
        bucket.permits.saturating_sub(self.used[&bucket.name].0) as usize
    }

    pub fn grant(&mut self, stamp: Stamp, message: MessageId, key: &str) {
        for Bucket { name, linger_ms, .. } in self.bounds.buckets(None).chain(self.bounds.buckets(Some(key))) {
            let id = ambient::random_id();
            self.rows.push(row![self.limit, &*name, id, stamp.session.0, 0i64, stamp.token.0, linger_ms]);
            self.granted.push(Granted { id, message, lingers: linger_ms > 0 });
            self.used.entry(name).or_default().0 += 1;
        }
    }

    pub async fn write(self, tx: &mut Tx<'_>) -> Result<Vec<Granted>> {
        let inserts = tx.dialect.inserts(&PERMITS, Batch::new(COLUMNS, self.rows));
        tx.execute_all(inserts).await.map(|()| self.granted)
    }
}

impl Store {
    pub async fn permits_of(&self, session: SessionId) -> Result<Vec<Permit>> {
        let mut tx = self.quick_read().await?;
        let permits = permits_of(&mut tx, session).await?;
        tx.done(permits).await
    }

    /// Releases some of a worker's own permits. If any is for a rate, it also deletes a larger batch of expired
    /// permits.
    pub async fn release_permits(&self, session: SessionId, permits: Vec<Permit>) -> Result<()> {
        let Some(mut tx) = self.fenced(Access::Unsynced, session).await? else { return Ok(()) };
        if permits.iter().any(|permit| permit.linger_ms > 0) {
            let expired = select(&tx, SessionId(0)).text("AND expires_at <= ? ORDER BY expires_at LIMIT ?");
            let expired = expired.bind(tx.now).bind(permits.len() as i64 + 100).text(tx.dialect.lock(IfLocked::Skip));
            let expired = tx.map(expired, Permit::read).await?;
            release(&mut tx, expired.into_iter().map(|permit| Permit { linger_ms: 0, ..permit }).collect()).await?;
        }
        release(&mut tx, permits).await?;
        tx.commit().await.map(drop)
    }
}

/// Releases all the permits of a session that is ending.
pub(crate) async fn release_all(tx: &mut Tx<'_>, session: SessionId) -> Result<()> {
    let permits = permits_of(tx, session).await?;
    if permits.is_empty() {
        return Ok(());
    }
    // The time is read again, since ending the session may have waited for the claim that granted these permits.
    tx.now = tx.clock().await?;
    tx.wake(Role::Activity);
    release(tx, permits).await
}

async fn release(tx: &mut Tx<'_>, permits: Vec<Permit>) -> Result<()> {
    let (mut ended, mut lingering) = (Vec::new(), Vec::new());
    for Permit { limit, bucket, id, linger_ms, .. } in permits {
        match linger_ms {
            0 => ended.push(row![limit, bucket, id]),
            _ => lingering.push(row![limit, bucket, id, 0i64, tx.now.after(Duration::from_millis(linger_ms as u64))]),
        }
    }
    let mut writes = tx.dialect.deletes(&PERMIT_BY_BUCKET, Batch::new(&COLUMNS[..3], ended));
    writes.extend(tx.dialect.updates(&PERMIT_BY_BUCKET, Batch::new(&COLUMNS[..5], lingering)));
    tx.execute_all(writes).await
}

async fn permits_of(tx: &mut Tx<'_>, session: SessionId) -> Result<Vec<Permit>> {
    let select = select(tx, session);
    tx.map(select, Permit::read).await
}

fn select(tx: &Tx<'_>, session: SessionId) -> Sql {
    let from = tx.dialect.through(&PERMITS_BY_SESSION, "t");
    Sql::new(format!("SELECT limit_name, bucket, id, token, linger_ms FROM {from} WHERE session_id = ?"))
        .bind(session.0)
}

impl Permit {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self {
            limit: row.get()?,
            bucket: row.get()?,
            id: row.get()?,
            token: Token(row.get()?),
            linger_ms: row.get()?,
        })
    }
}
