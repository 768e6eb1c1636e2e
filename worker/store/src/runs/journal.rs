//! Reading journals. Events never change, so no read here needs a lock or a snapshot.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use durable_core::{
    journal::{Entry, Event, Failure, RunKey, Seq, Stub, Timestamp, UniqueTag, kind},
    rules::Head,
    workflow::Journal,
};

use super::deltas;
use crate::{
    Result,
    db::{
        Batch, EVENT_BY_ONCE, EVENT_BY_SEQ,
        Kind::{Int, Key},
        Row, Sql, Store, Tx, row,
    },
};

const COLUMNS: &str = "t.run_key, t.seq, t.recorded_at, t.type, t.body";
/// Up to this many events of a run are fetched in the same statement as other runs'.
const FEW: i64 = 64;
const PAGE: i64 = 10_000;
/// About the most bytes of events that one statement reads.
const PAGE_BYTES: usize = 4 * 1024 * 1024;

/// A replay keeps a step's input whole, in order to show it, if the input is at most this large and the run has kept
/// less than `WHOLE_INPUTS_BYTES` so far.
const WHOLE_INPUT_BYTES: usize = 16 * 1024;
const WHOLE_INPUTS_BYTES: usize = 256 * 1024;

/// An event, or why it cannot be read.
pub(crate) type Readable = std::result::Result<Entry, Failure>;

/// A request for the events of a run from `first` to `last`.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub run: RunKey,
    pub first: Seq,
    pub last: Seq,
    pub consumed: Seq,
    /// An upper bound on the size of the events.
    pub bytes: usize,
    /// Whether the inputs of the steps that have not completed are wanted whole. A replay needs only to compare them.
    pub inputs: bool,
    /// The memory that the run may have, and how much of that it already uses.
    pub budget: (usize, usize),
}

/// The events that have been read, with the size of what is kept for each run.
#[derive(Default)]
struct Events {
    read: BTreeMap<(RunKey, Seq), Readable>,
    bytes: BTreeMap<RunKey, usize>,
    /// The events of which only a stub has been read.
    shortened: BTreeSet<(RunKey, Seq)>,
}

impl Wanted {
    /// Requests all the events that a fresh replay needs, whatever their size.
    pub fn whole(run: &Head) -> Self {
        let (first, bytes, budget) = (run.began, run.bytes as usize, (usize::MAX, 0));
        Self { run: run.key, first, last: run.last, consumed: run.consumed, bytes, inputs: false, budget }
    }
}

impl Events {
    async fn add(&mut self, tx: &mut Tx<'_>, stored: Vec<Stored>, wanted: &[Wanted]) -> Result<()> {
        let inputs = wanted.iter().any(|wanted| wanted.inputs);
        for mut stored in stored {
            let place = (stored.run, stored.seq);
            if let Some(stub) = Stub::of(&stored.fields) {
                let kept = self.bytes.entry(stored.run).or_default();
                if let Some(event) = stub.decode(&stored.name).ok().filter(|event| event.opens().is_some()) {
                    *kept += stored.fields.len();
                    self.shortened.insert(place);
                    self.read.insert(place, Ok(Entry { seq: stored.seq, at: stored.at, event }));
                    continue;
                }
                let fits = |it: &Wanted| it.run == stored.run && *kept + stub.bytes + it.budget.1 <= it.budget.0;
                if !wanted.iter().any(fits) {
                    *kept += stub.bytes;
                    continue;
                }
                stored = Box::pin(stored.whole(tx)).await?;
            }
            let (mut bytes, (_, mut entry)) = (stored.fields.len(), stored.decode());
            if let Some(Entry { event, .. }) = entry.as_mut().ok().filter(|_| !inputs) {
                bytes -= event.payload_bytes().min(bytes);
                let has_room = self.bytes.get(&place.0).is_none_or(|&kept| kept < WHOLE_INPUTS_BYTES);
                event.shorten_input(if has_room { WHOLE_INPUT_BYTES } else { 0 });
                bytes += event.payload_bytes();
            }
            *self.bytes.entry(place.0).or_default() += bytes;
            self.read.insert(place, entry);
        }
        Ok(())
    }

    /// Reads the whole of each event that has left a stub and opens a step, unless that step has completed.
    async fn add_inputs(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let events = || self.read.iter().filter_map(|(place, entry)| Some((place, &entry.as_ref().ok()?.event)));
        let is_result = |event: &Event| matches!(event, Event::ActivityCompleted { .. } | Event::ChildCompleted { .. });
        let completed =
            BTreeSet::from_iter(events().filter(|(_, it)| is_result(it)).map(|((run, _), it)| (*run, it.closes())));
        let wanted = events()
            .filter(|(place, it)| self.shortened.contains(place) && !completed.contains(&(place.0, it.opens())));
        let whole = events_at(tx, Vec::from_iter(wanted.map(|(place, _)| *place))).await?;
        self.read.extend(whole);
        Ok(())
    }

    fn fit(&self, Wanted { run, budget: (budget, used), .. }: &Wanted) -> bool {
        self.bytes.get(run).unwrap_or(&0) + used <= *budget
    }

    /// Returns the earlier events that a run carried over when it continued as new.
    fn carried(&self, wanted: &Wanted) -> Vec<Seq> {
        match self.read.get(&(wanted.run, wanted.first)) {
            Some(Ok(Entry { event: Event::ExecutionContinued { unreceived, .. }, .. })) => unreceived.clone(),
            _ => Vec::new(),
        }
    }

    /// Reads events of one run that may be large, a few megabytes at a time, for as long as they fit in its budget.
    async fn add_by_size(&mut self, tx: &mut Tx<'_>, wanted: &Wanted, seqs: &[Seq]) -> Result<()> {
        let size = format!("t.seq, {}", tx.dialect.integer("OCTET_LENGTH(t.body)"));
        for seqs in seqs.chunks(PAGE as usize) {
            let select = tx.dialect.select(&size, places(seqs.iter().map(|&seq| (wanted.run, seq))), &EVENT_BY_SEQ);
            let mut sizes: VecDeque<(Seq, i64)> = tx.map(select, |row| Ok((row.get()?, row.get()?))).await?.into();
            while !sizes.is_empty() && self.fit(wanted) {
                let mut room = PAGE_BYTES as i64;
                let page = std::iter::from_fn(|| {
                    let (seq, bytes) = sizes.pop_front_if(|_| room > 0)?;
                    room -= bytes;
                    Some((wanted.run, seq))
                });
                let select = tx.dialect.select(COLUMNS, places(page), &EVENT_BY_SEQ);
                let stored = tx.map(select, Stored::read).await?;
                self.add(tx, stored, &[*wanted]).await?;
            }
            if !self.fit(wanted) {
                break;
            }
        }
        Ok(())
    }
}

/// An event as it is stored. Its fields may be a [`Stub`].
#[derive(Clone, Debug)]
pub struct Stored {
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

    /// Replaces a stub with its event. A stub whose event is gone stays, and cannot be decoded.
    pub(super) async fn whole(self, tx: &mut Tx<'_>) -> Result<Self> {
        if Stub::of(&self.fields).is_none() {
            return Ok(self);
        }
        let fields = Box::pin(deltas::read(tx, self.run, self.seq)).await?;
        Ok(Self { fields: fields.unwrap_or(self.fields), ..self })
    }

    pub(super) fn decode(self) -> ((RunKey, Seq), Readable) {
        let Self { run, seq, at, name, fields } = self;
        let unreadable =
            |error| Failure::new(kind::UNREADABLE, format_args!("event {} cannot be read: {error}", seq.0));
        ((run, seq), Event::decode(&name, &fields).map(|event| Entry { seq, at, event }).map_err(unreadable))
    }
}

impl Store {
    /// Returns, for each run, the journal to replay or why there is none.
    pub async fn journals(&self, wanted: &[Wanted]) -> Result<Vec<std::result::Result<Journal, Failure>>> {
        let mut tx = self.read().await?;
        let journals = journals(&mut tx, wanted).await?;
        tx.done(journals).await
    }

    /// Returns up to `limit` events of a run, from `first` on, whether or not this release knows their types.
    pub async fn stored_events(&self, run: RunKey, first: Seq, limit: i64) -> Result<Vec<Stored>> {
        let mut tx = self.read().await?;
        let mut events = Vec::new();
        for stored in range(&mut tx, run, first, Seq(first.0.saturating_add(limit - 1))).await? {
            events.push(stored.whole(&mut tx).await?);
        }
        tx.done(events).await
    }

    /// Returns the event that a stub stands for.
    pub async fn whole_event(&self, stub: Stored) -> Result<Stored> {
        let mut tx = self.read().await?;
        let event = stub.whole(&mut tx).await?;
        tx.done(event).await
    }

    /// Returns up to `limit` events that come after `after`, as far as `last`. The large ones are left as stubs. A
    /// trimmed journal has gaps.
    pub async fn events_between(&self, run: RunKey, after: Seq, last: Seq, limit: i64) -> Result<Vec<Stored>> {
        let mut tx = self.read().await?;
        let select = in_range(&tx, run, after.next(), last).text("LIMIT ?").bind(limit);
        let events = tx.map(select, Stored::read).await?;
        tx.done(events).await
    }

    /// Returns the first value that a run has recorded since it last began, if that is among its first few events.
    pub async fn first_recorded(&self, run: &Head) -> Result<Option<Entry>> {
        let mut tx = self.read().await?;
        let from = tx.dialect.through(&EVENT_BY_SEQ, "t");
        let select = Sql::new(format!(
            "SELECT {COLUMNS} FROM {from} WHERE run_key = ? AND seq BETWEEN ? AND ? AND type = 'ValueRecorded' ORDER BY seq LIMIT 1"
        ));
        let stored = tx.map(select.bind(run.key).bind(run.began).bind(run.began.0 + FEW), Stored::read).await?.pop();
        let entry = if let Some(stored) = stored { stored.whole(&mut tx).await?.decode().1.ok() } else { None };
        tx.done(entry).await
    }

    pub async fn event_tagged(&self, run: RunKey, once: UniqueTag) -> Result<Option<Event>> {
        let mut tx = self.read().await?;
        let event = tagged(&mut tx, run, once).await?;
        tx.done(event).await
    }
}

pub(super) async fn tagged(tx: &mut Tx<'_>, run: RunKey, once: UniqueTag) -> Result<Option<Event>> {
    let select =
        format!("SELECT {COLUMNS} FROM {} WHERE run_key = ? AND once = ?", tx.dialect.through(&EVENT_BY_ONCE, "t"));
    let Some(stored) = tx.map(Sql::new(select).bind(run).bind(once.0), Stored::read).await?.pop() else {
        return Ok(None);
    };
    Ok(stored.whole(tx).await?.decode().1.ok().map(|entry| entry.event))
}

/// Returns the tags of a locked run's events that are newer than the transaction's snapshot. A locking read of a tag
/// that does not exist would lock a gap in the index, and keep other runs from appending.
pub(super) async fn tags_past_snapshot(tx: &mut Tx<'_>, run: &Head) -> Result<Vec<UniqueTag>> {
    let seen = format!("SELECT MAX(seq) FROM {} WHERE run_key = ?", tx.dialect.through(&EVENT_BY_SEQ, "t"));
    let seen = tx.map(Sql::new(seen).bind(run.key), |row| row.optional::<i64>()).await?.pop().flatten().unwrap_or(0);
    let mut tags = Vec::new();
    for batch in places((seen + 1..=run.last.0).map(|seq| (run.key, Seq(seq)))).split() {
        let select = tx.dialect.select("t.once", batch, &EVENT_BY_SEQ).text(tx.dialect.latest());
        tags.extend(tx.map(select, |row| row.optional()).await?.into_iter().flatten().map(UniqueTag));
    }
    Ok(tags)
}

pub(crate) async fn journals(tx: &mut Tx<'_>, wanted: &[Wanted]) -> Result<Vec<std::result::Result<Journal, Failure>>> {
    let seqs = |wanted: &Wanted| (wanted.first.0..=wanted.last.0).map(Seq);
    let (short, long): (Vec<Wanted>, _) =
        wanted.iter().partition(|it| it.last.0 - it.first.0 < FEW && it.bytes <= PAGE_BYTES);
    let mut events = Events::default();
    if !short.is_empty() {
        let select = if short.len() == 1 || tx.dialect.joins_on_ranges() {
            let ranges = short.iter().map(|wanted| row![wanted.run, wanted.first, wanted.last]);
            tx.dialect.select_between(
                COLUMNS,
                Batch::new(&[("run_key", Key), ("low", Int), ("high", Int)], ranges),
                &EVENT_BY_SEQ,
            )
        } else {
            let all: BTreeSet<_> = short.iter().flat_map(|wanted| seqs(wanted).map(|seq| (wanted.run, seq))).collect();
            tx.dialect.select(COLUMNS, places(all), &EVENT_BY_SEQ)
        };
        let stored = tx.map(select, Stored::read).await?;
        events.add(tx, stored, &short).await?;
    }
    for wanted @ &Wanted { run, first, last, .. } in &long {
        if wanted.bytes > PAGE_BYTES {
            events.add_by_size(tx, wanted, &Vec::from_iter(seqs(wanted))).await?;
            continue;
        }
        for page in (first.0..=last.0).step_by(PAGE as usize) {
            let stored = range(tx, run, Seq(page), last.min(Seq(page + PAGE - 1))).await?;
            events.add(tx, stored, &[*wanted]).await?;
        }
    }
    for wanted in wanted {
        events.add_by_size(tx, wanted, &events.carried(wanted)).await?;
    }
    if wanted.iter().any(|wanted| wanted.inputs) {
        Box::pin(events.add_inputs(tx)).await?;
    }

    // Each event is moved out, unless a pass and a query both want it.
    let mut readers = BTreeMap::<RunKey, usize>::new();
    for wanted in wanted {
        *readers.entry(wanted.run).or_default() += 1;
    }
    let journal = |wanted: &Wanted| {
        if !events.fit(wanted) {
            return Err(Failure::over_budget(
                "the inputs, results and signals that it has had since it began are",
                wanted.budget.0,
            ));
        }
        let (carried, shared) = (events.carried(wanted), readers[&wanted.run] > 1);
        let bytes = events.bytes.get(&wanted.run).copied().unwrap_or(0);
        let missing =
            |seq: Seq| Failure::new(kind::UNREADABLE, format_args!("event {} is missing from the journal", seq.0));
        let mut entry = |seq| {
            let place = (wanted.run, seq);
            let found = if shared { events.read.get(&place).cloned() } else { events.read.remove(&place) };
            found.unwrap_or_else(|| Err(missing(seq)))
        };
        Ok(Journal {
            entries: seqs(wanted).map(&mut entry).collect::<std::result::Result<_, _>>()?,
            carried: carried.into_iter().map(entry).collect::<std::result::Result<_, _>>()?,
            consumed: wanted.consumed,
            bytes,
        })
    };
    Ok(wanted.iter().map(journal).collect())
}

pub(crate) async fn events_at(
    tx: &mut Tx<'_>,
    wanted: impl IntoIterator<Item = (RunKey, Seq)>,
) -> Result<BTreeMap<(RunKey, Seq), Readable>> {
    let mut events = BTreeMap::new();
    for stored in stubs_at(tx, wanted).await? {
        events.extend([stored.whole(tx).await?.decode()]);
    }
    Ok(events)
}

/// Returns events as they are stored, with the large ones left as stubs.
pub(crate) async fn stubs_at(tx: &mut Tx<'_>, wanted: impl IntoIterator<Item = (RunKey, Seq)>) -> Result<Vec<Stored>> {
    let latest = if tx.is_lent() { tx.dialect.latest() } else { "" };
    let mut events = Vec::new();
    for batch in places(BTreeSet::from_iter(wanted)).split() {
        let select = tx.dialect.select(COLUMNS, batch, &EVENT_BY_SEQ).text(latest);
        events.extend(tx.map(select, Stored::read).await?);
    }
    Ok(events)
}

fn places(places: impl IntoIterator<Item = (RunKey, Seq)>) -> Batch {
    Batch::new(&[("run_key", Key), ("seq", Int)], places.into_iter().map(|(run, seq)| row![run, seq]))
}

async fn range(tx: &mut Tx<'_>, run: RunKey, first: Seq, last: Seq) -> Result<Vec<Stored>> {
    let select = in_range(tx, run, first, last);
    tx.map(select, Stored::read).await
}

fn in_range(tx: &Tx<'_>, run: RunKey, first: Seq, last: Seq) -> Sql {
    let from = tx.dialect.through(&EVENT_BY_SEQ, "t");
    let select =
        Sql::new(format!("SELECT {COLUMNS} FROM {from} WHERE run_key = ? AND seq BETWEEN ? AND ? ORDER BY seq"));
    select.bind(run).bind(first).bind(last)
}
