//! Reading journals. Events never change, so no read here needs a lock or a snapshot.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Result, Store, Tx,
    row::Row,
    schema::{EVENT_BY_ONCE, EVENT_BY_SEQ},
    sql::{
        Batch,
        Kind::{Int, Key},
        Sql, row,
    },
};
use crate::{
    journal::{Entry, Event, Failure, Once, RunKey, Seq, Timestamp, kind},
    workflow::Journal,
};

const COLUMNS: &str = "t.run_key, t.seq, t.recorded_at, t.type, t.body";
/// Up to this many events of a run are fetched in the same statement as other runs'.
const FEW: i64 = 64;
const PAGE: i64 = 10_000;

/// An event, or why it cannot be read.
pub(super) type Readable = std::result::Result<Entry, Failure>;

/// The events of a run from `first` to `last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub run: RunKey,
    pub first: Seq,
    pub last: Seq,
    pub consumed: Seq,
}

/// An event as it is stored.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub run: RunKey,
    pub seq: Seq,
    pub at: Timestamp,
    pub name: String,
    pub fields: String,
}

impl Stored {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { run: row.get()?, seq: row.get()?, at: row.get()?, name: row.get()?, fields: row.get()? })
    }

    fn decode(self) -> ((RunKey, Seq), Readable) {
        let Self { run, seq, at, name, fields } = self;
        let unreadable =
            |error| Failure::new(kind::UNREADABLE, format_args!("event {} cannot be read: {error}", seq.0));
        ((run, seq), Event::decode(&name, &fields).map(|event| Entry { seq, at, event }).map_err(unreadable))
    }
}

impl Store {
    /// For each run, the journal to replay or why there is none.
    pub async fn journals(&self, wanted: &[Wanted]) -> Result<Vec<std::result::Result<Journal, Failure>>> {
        let mut tx = self.read().await?;
        let journals = journals(&mut tx, wanted).await?;
        tx.done(journals).await
    }

    /// Up to `limit` events of a run, from `first` on, whether or not this release knows their types.
    pub async fn stored_events(&self, run: RunKey, first: Seq, limit: i64) -> Result<Vec<Stored>> {
        let mut tx = self.read().await?;
        let events = range(&mut tx, run, first, Seq(first.0.saturating_add(limit - 1))).await?;
        tx.done(events).await
    }

    pub async fn event_tagged(&self, run: RunKey, once: Once) -> Result<Option<Event>> {
        let mut tx = self.read().await?;
        let event = tagged(&mut tx, run, once).await?;
        tx.done(event).await
    }
}

pub(super) async fn tagged(tx: &mut Tx<'_>, run: RunKey, once: Once) -> Result<Option<Event>> {
    let select =
        format!("SELECT {COLUMNS} FROM {} WHERE run_key = ? AND once = ?", tx.dialect.through(&EVENT_BY_ONCE, "t"));
    let stored = tx.map(Sql::new(select).bind(run).bind(once.0), Stored::read).await?.pop();
    Ok(stored.and_then(|stored| stored.decode().1.ok()).map(|entry| entry.event))
}

pub(super) async fn journals(tx: &mut Tx<'_>, wanted: &[Wanted]) -> Result<Vec<std::result::Result<Journal, Failure>>> {
    let seqs = |wanted: &Wanted| (wanted.first.0..=wanted.last.0).map(Seq);
    let (short, long): (Vec<Wanted>, _) = wanted.iter().partition(|wanted| wanted.last.0 - wanted.first.0 < FEW);
    let mut events = if short.len() == 1 || tx.dialect.joins_on_ranges() && !short.is_empty() {
        let ranges = short.iter().map(|wanted| row![wanted.run, wanted.first, wanted.last]);
        let ranges = Batch::new(&[("run_key", Key), ("low", Int), ("high", Int)], ranges);
        let select = tx.dialect.select_between(COLUMNS, ranges, &EVENT_BY_SEQ);
        tx.map(select, |row| Stored::read(row).map(Stored::decode)).await?.into_iter().collect()
    } else {
        let places: Vec<_> = short.iter().flat_map(|wanted| seqs(wanted).map(|seq| (wanted.run, seq))).collect();
        events_at(tx, places).await?
    };
    for Wanted { run, first, last, .. } in long {
        for page in (first.0..=last.0).step_by(PAGE as usize) {
            events.extend(
                range(tx, run, Seq(page), last.min(Seq(page + PAGE - 1))).await?.into_iter().map(Stored::decode),
            );
        }
    }
    let unreceived = |events: &BTreeMap<_, Readable>, wanted: &Wanted| match events.get(&(wanted.run, wanted.first)) {
        Some(Ok(Entry { event: Event::ExecutionContinued { unreceived, .. }, .. })) => unreceived.clone(),
        _ => Vec::new(),
    };
    let carried: Vec<_> =
        wanted.iter().flat_map(|it| unreceived(&events, it).into_iter().map(|seq| (it.run, seq))).collect();
    events.extend(events_at(tx, carried).await?);

    // Each event is moved out, unless a pass and a query both want it.
    let mut readers = BTreeMap::<RunKey, usize>::new();
    wanted.iter().for_each(|wanted| *readers.entry(wanted.run).or_default() += 1);
    let journal = |wanted: &Wanted| {
        let (carried, shared) = (unreceived(&events, wanted), readers[&wanted.run] > 1);
        let missing =
            |seq: Seq| Failure::new(kind::UNREADABLE, format_args!("event {} is missing from the journal", seq.0));
        let mut entry = |seq| {
            let found =
                if shared { events.get(&(wanted.run, seq)).cloned() } else { events.remove(&(wanted.run, seq)) };
            found.unwrap_or_else(|| Err(missing(seq)))
        };
        Ok(Journal {
            entries: seqs(wanted).map(&mut entry).collect::<std::result::Result<_, _>>()?,
            carried: carried.into_iter().map(entry).collect::<std::result::Result<_, _>>()?,
            consumed: wanted.consumed,
        })
    };
    Ok(wanted.iter().map(journal).collect())
}

pub(super) async fn events_at(
    tx: &mut Tx<'_>,
    places: impl IntoIterator<Item = (RunKey, Seq)>,
) -> Result<BTreeMap<(RunKey, Seq), Readable>> {
    let places: BTreeSet<_> = places.into_iter().collect();
    let latest = if tx.is_lent() { tx.dialect.latest() } else { "" };
    let mut events = BTreeMap::new();
    for batch in
        Batch::new(&[("run_key", Key), ("seq", Int)], places.into_iter().map(|(run, seq)| row![run, seq])).split()
    {
        let select = tx.dialect.select(COLUMNS, batch, &EVENT_BY_SEQ).text(latest);
        events.extend(tx.map(select, Stored::read).await?.into_iter().map(Stored::decode));
    }
    Ok(events)
}

async fn range(tx: &mut Tx<'_>, run: RunKey, first: Seq, last: Seq) -> Result<Vec<Stored>> {
    let from = tx.dialect.through(&EVENT_BY_SEQ, "t");
    let select =
        Sql::new(format!("SELECT {COLUMNS} FROM {from} WHERE run_key = ? AND seq BETWEEN ? AND ? ORDER BY seq"));
    tx.map(select.bind(run).bind(first).bind(last), Stored::read).await
}
