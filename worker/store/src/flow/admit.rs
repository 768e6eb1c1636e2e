//! Claims the attempts of an activity that has a limit. One transaction at a time holds the limit's lock, and counts
//! its permits.
//!
//! An attempt whose key has no room is *parked* in a lane of that key's own, where it blocks no other key. A *gate* is
//! a row that stands for such a lane, and says when to look at it again. A transaction parks attempts or changes gates
//! only under the lock of the activity's queue setting, so a parked lane that has a message always has its gate.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use durable_core::{journal::Timestamp, limit::Bounds, rules::MessageId};

use super::{
    permits::Usage,
    source::{Admission, Found, Limited, Source, Stamp, due_in},
};
use crate::{
    Result,
    db::{
        Batch, Columns, GATE_BY_KEY, GATES, GATES_BY_TIME, IfLocked,
        Kind::{Int, Key, Name},
        LIMIT_BY_NAME, MESSAGE_BY_KEY, MESSAGES_BY_LANE, Sql, Tx, Value, row,
    },
    runs::{QueueSetting, message},
};

/// How many attempts are parked, or gates looked at, in one claim transaction.
const PAGE: usize = 1000;
/// The most gates that one claim transaction serves, since each costs a statement.
const MAX_SERVED: usize = 32;
/// How often a full limit is checked for permits that other workers have released. A worker that releases a permit
/// itself checks at once.
const RECHECK: Duration = Duration::from_millis(250);
/// The shortest wait before a full limit is checked again, so that a high rate is served in batches.
const SHORTEST_REST: Duration = Duration::from_millis(10);
const LONGEST_REST: Duration = Duration::from_secs(5);

/// The longest that a gate goes unchecked, since a deploy may have raised its limit.
const LONGEST_SHUT: Duration = Duration::from_secs(10);

const GATE: Columns = &[("limit_key", Name), ("lane", Name), ("due_at", Int)];
const MOVE: Columns = &[
    ("run_key", Key),
    ("step", Int),
    ("id", Int),
    ("session_id", Int),
    ("token", Int),
    ("taken_at", Int),
    ("lane", Name),
];

struct Admitting<'a> {
    source: &'a Source,
    stamp: Stamp,
    now: Timestamp,
    usage: Usage<'a>,
    room: usize,
    found: Found,
}

pub(crate) async fn admit(
    tx: &mut Tx<'_>,
    stamp: Stamp,
    source: &Source,
    limited: &Limited,
    room: usize,
) -> Result<Found> {
    let gated = matches!(source.admission, Admission::Gated(_));
    let parks = limited.bounds.is_keyed() && source.lane.type_name().is_some();
    if limited.bounds != Bounds::default() && !try_lock(tx, &limited.limit).await?
        || (gated || parks) && !QueueSetting::keyed(&limited.activity).try_lock(tx).await?
    {
        return Ok(Found::default());
    }
    let mut usage = Usage::new(&limited.limit, limited.bounds, tx.now);
    usage.count(tx, vec![None]).await?;
    let mut admission =
        Admitting { source, stamp, now: tx.now, room: room.min(usage.room(None)), usage, found: Found::default() };
    match admission.room {
        0 => {}
        _ if gated => admission.serve_gates(tx).await?,
        // Attempts in a shared lane cannot be parked, so read a whole page, or a full key would hide the others.
        _ if limited.bounds.is_keyed() && !parks => admission.sort(tx, PAGE, false).await?,
        room => {
            admission.sort(tx, room, parks).await?;
            if admission.found.moved {
                admission.sort(tx, PAGE, parks).await?;
            }
        }
    }
    let Admitting { usage, mut found, .. } = admission;
    if usage.room(None) == 0 || gated && !found.moved && found.claimed.is_empty() {
        let wait = Some(usage.wait(None)).filter(|wait| !wait.is_zero());
        found.rest = Some(wait.unwrap_or(RECHECK).clamp(SHORTEST_REST, LONGEST_REST));
    }
    found.permits = usage.write(tx).await?;
    Ok(found)
}

async fn try_lock(tx: &mut Tx<'_>, limit: &str) -> Result<bool> {
    let (from, lock) = (tx.dialect.through(&LIMIT_BY_NAME, "t"), tx.dialect.lock(IfLocked::Skip));
    Ok(!tx.fetch(Sql::new(format!("SELECT name FROM {from} WHERE name = ? {lock}")).bind(limit)).await?.is_empty())
}

/// Returns the `FROM` and `WHERE` clauses that find the gates of a source.
pub(crate) fn gates_of(tx: &Tx<'_>, source: &Source) -> Sql {
    Sql::new(format!("FROM {} WHERE lane = ?", tx.dialect.through(&GATES_BY_TIME, "t"))).bind(&*source.lane.0)
}

impl Admitting<'_> {
    /// Goes through the first messages of the lane. It claims those that may run and, if `parks`, parks the others.
    async fn sort(&mut self, tx: &mut Tx<'_>, count: usize, parks: bool) -> Result<()> {
        let (lane, first) = (&self.source.lane, first_of(tx, self.source, count).await?);
        let keys: BTreeSet<&str> = first.iter().map(|(_, key)| &**key).collect();
        self.usage.count(tx, keys.iter().copied().map(Some).collect()).await?;
        let mut gated = BTreeSet::<String>::new();
        for keys in Batch::new(&GATE[..2], keys.iter().filter(|_| parks).map(|&key| row![key, &*lane.0])).split() {
            let select = tx.dialect.select("t.limit_key", keys, &GATE_BY_KEY);
            gated.extend(tx.map(select, |row| row.get()).await?);
        }

        let (mut moves, mut gates) = (BTreeMap::new(), Vec::new());
        for (message, key) in first {
            // An attempt waits behind the parked attempts of its key, even if the key has room.
            if !gated.contains(&key) && self.usage.room(Some(&key)) > 0 {
                if self.room > 0 {
                    moves.insert(message, self.claim(message, &key));
                }
            } else if parks {
                self.found.moved = true;
                moves.insert(message, message::keyed_row(message, row![0i64, 0i64, 0i64, lane.parked(&key).0]));
                if gated.insert(key.clone()) {
                    gates.push(self.gate(&key));
                }
            }
        }
        let mut writes = tx.dialect.updates(&MESSAGE_BY_KEY, Batch::new(MOVE, moves.into_values()));
        writes.extend(tx.dialect.inserts(&GATES, Batch::new(GATE, gates)));
        tx.execute_all(writes).await
    }

    /// Claims parked attempts from the gates that are due. A gate that is served goes to the back, so keys take turns.
    async fn serve_gates(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let due = Sql::new("SELECT limit_key").then(gates_of(tx, self.source));
        let due = due.text(format!("AND due_at <= ? ORDER BY due_at LIMIT {PAGE}")).bind(tx.now);
        let keys: Vec<String> = tx.map(due, |row| row.get()).await?;
        self.usage.count(tx, keys.iter().map(|key| Some(&**key)).collect()).await?;
        let (mut open, shut): (Vec<_>, Vec<_>) = keys.iter().partition(|key| self.usage.room(Some(key)) > 0);
        open.truncate(MAX_SERVED.min(self.room));

        // A gate that waits for an attempt to end stays due, unless the page is full and it could hide other gates.
        let later = shut.into_iter().filter(|key| keys.len() == PAGE || !self.usage.wait(Some(key)).is_zero());
        let mut kept: Vec<_> = later.map(|key| self.gate(key)).collect();
        let put_off = keys.iter().any(|key| !self.usage.wait(Some(key)).is_zero());
        let (mut moves, mut emptied) = (Vec::new(), Vec::new());
        for (index, key) in open.iter().enumerate() {
            let share = self.room.div_ceil(open.len() - index).min(self.usage.room(Some(key)));
            let parked =
                Source { lane: self.source.lane.parked(key), floor: Timestamp::default(), ..self.source.clone() };
            let first = first_of(tx, &parked, share).await?;
            moves.extend(first.iter().map(|(message, _)| self.claim(*message, key)));
            // A message that was skipped, being locked or of a later format, still needs the gate.
            let left = format!(
                "SELECT due_at FROM {} WHERE session_id = 0 AND queue_name = 'activity' AND lane = ? LIMIT ?",
                tx.dialect.through(&MESSAGES_BY_LANE, "t")
            );
            let left = Sql::new(left).bind(parked.lane.0).bind(share as i64 + 1);
            match first.len() < share && tx.fetch(left).await?.len() <= first.len() {
                true => emptied.push(row![&***key, &*self.source.lane.0]),
                false => kept.push(self.gate(key)),
            }
        }
        self.found.moved = !emptied.is_empty() || put_off;
        let writes = [
            tx.dialect.updates(&MESSAGE_BY_KEY, Batch::new(MOVE, moves)),
            tx.dialect.updates(&GATE_BY_KEY, Batch::new(GATE, kept)),
            tx.dialect.deletes(&GATE_BY_KEY, Batch::new(&GATE[..2], emptied)),
        ];
        tx.execute_all(writes.into_iter().flatten().collect()).await
    }

    /// Claims a message, and moves it back to the source's own lane, where it must be if it is ever given back.
    fn claim(&mut self, message: MessageId, key: &str) -> Vec<Value> {
        self.room -= 1;
        self.usage.grant(self.stamp, message, key);
        self.found.claimed.push(message);
        message::keyed_row(message, row![self.stamp.session.0, self.stamp.token.0, self.now, &*self.source.lane.0])
    }

    fn gate(&self, key: &str) -> Vec<Value> {
        row![key, &*self.source.lane.0, self.now.after(self.usage.wait(Some(key)).min(LONGEST_SHUT))]
    }
}

/// Locks the first due messages of a lane, and returns them with their limit keys.
async fn first_of(tx: &mut Tx<'_>, source: &Source, count: usize) -> Result<Vec<(MessageId, String)>> {
    let select = Sql::new("SELECT run_key, step, id, limit_key").then(due_in(tx, source, count));
    tx.map(select, |row| Ok((message::read_id(row)?, row.get()?))).await
}
