//! Stores large events apart from their journals, each as a compressed delta against the most similar of its run's recent
//! ones. So a run that passes its whole history to every step stores each part of that history once.
//!
//! An event's *chain* is its delta, that of its base, and so on. A chain is bounded, so that reading an event costs no
//! more than a few times its size.

mod encoding;
mod window;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use durable_core::{
    ambient,
    error::Error,
    journal::{RunKey, Seq},
    rules::NewEvent,
};

use self::encoding::Text;
use crate::{
    Result,
    db::{
        Batch, Columns, DELTA_BY_PART,
        Kind::{Int, Key},
        Row, Sql, Tx, row,
    },
};

/// How much of a delta one row has, before it is compressed.
const PART_BYTES: usize = 1 << 20;
/// How many of a run's latest large events a base is chosen from.
const CANDIDATES: u32 = 32;
/// The most deltas in a chain, and how many times the size of its event they may add up to.
const MAX_DEPTH: i64 = 1000;
const MAX_OVERHEAD: i64 = 4;
const KEY: Columns = &[("run_key", Key), ("seq", Int), ("part", Int)];

/// What is known of a delta without reading its data.
#[derive(Clone)]
struct Link {
    seq: Seq,
    /// A random number, under which the event is cached. A transaction that is rolled back leaves its `seq` to another.
    id: i64,
    base: Option<Seq>,
    depth: i64,
    chain_bytes: i64,
    sketch: Vec<u32>,
}

impl Link {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self {
            seq: row.get()?,
            id: row.get()?,
            base: Some(row.get()?).filter(|&base| base != Seq::default()),
            depth: row.get()?,
            chain_bytes: row.get()?,
            sketch: row.text()?.split(' ').filter_map(|hash| u32::from_str_radix(hash, 16).ok()).collect(),
        })
    }
}

/// An application's transaction may have an old snapshot, and must see the deltas of every event that it can read.
fn latest(tx: &Tx<'_>) -> &'static str {
    if tx.is_lent() { tx.dialect.latest() } else { "" }
}

/// Returns up to `limit` of a run's deltas, from `last` backwards.
async fn links(tx: &mut Tx<'_>, run: RunKey, last: Seq, limit: u32) -> Result<Vec<Link>> {
    let select = Sql::new(format!(
        "SELECT seq, id, base_seq, depth, chain_bytes, sketch FROM {} WHERE run_key = ? AND seq <= ? AND part = 0 \
         ORDER BY seq DESC LIMIT {limit} {}",
        tx.dialect.through(&DELTA_BY_PART, "t"),
        latest(tx),
    ));
    tx.map(select.bind(run).bind(last), Link::read).await
}

/// Stores the events that have left stubs, and takes their texts.
pub(super) async fn write(tx: &mut Tx<'_>, events: &mut [NewEvent]) -> Result<()> {
    let mut recent = BTreeMap::<RunKey, Vec<Link>>::new();
    for NewEvent { run, seq, encoded, .. } in events {
        let Some(text) = encoded.whole.take().map(|whole| Text::new(whole.into())) else { continue };
        if !recent.contains_key(run) {
            let is_first = *seq == Seq::FIRST || tx.is_lent();
            recent.insert(*run, if is_first { Vec::new() } else { links(tx, *run, *seq, CANDIDATES).await? });
        }
        let (sketch, recent) = (text.sketch(), recent.entry(*run).or_default());
        let likeness = |link: &Link| link.sketch.iter().filter(|hash| sketch.contains(hash)).count();
        // A debounced start may still rewrite the first event when a signal comes.
        let can_be_base = |link: &&Link| link.seq != Seq::FIRST || encoded.name != "SignalReceived";
        let similar = recent.iter().filter(can_be_base).filter(|link| likeness(link) > 0);
        let most_bytes = MAX_OVERHEAD * text.bytes.len() as i64;
        // A sketch is only a sample, so the latest that is nearly as alike as any other is the better guess.
        let best = similar.clone().map(likeness).max().unwrap_or(0);
        let base = similar.filter(|link| 4 * likeness(link) >= 3 * best).max_by_key(|link| link.seq);
        let base = base.filter(|base| base.depth < MAX_DEPTH && base.chain_bytes < most_bytes).cloned();
        let link = insert(tx, (*run, *seq), text, sketch, base).await?;
        recent.insert(0, link);
        recent.truncate(CANDIDATES as usize);
    }
    Ok(())
}

async fn insert(
    tx: &mut Tx<'_>,
    (run, seq): (RunKey, Seq),
    mut text: Text,
    sketch: Vec<u32>,
    base: Option<Link>,
) -> Result<Link> {
    let earlier = match &base {
        None => None,
        Some(base) => match tx.cache.get(base.id) {
            None => read_text(tx, run, base.seq).await?,
            cached => cached,
        },
    };
    let (base, delta) = (base.filter(|_| earlier.is_some()), text.delta(earlier.as_deref()));
    let (depth, chain_bytes) = base.as_ref().map_or((0, 0), |base| (base.depth, base.chain_bytes));
    let (id, depth, chain_bytes) = (ambient::random_id(), depth + 1, chain_bytes + delta.len() as i64);
    let link = Link { seq, id, base: base.as_ref().map(|base| base.seq), depth, chain_bytes, sketch };

    let hashes = Vec::from_iter(link.sketch.iter().map(|hash| format!("{hash:x}"))).join(" ");
    text.window = earlier.as_ref().map(|earlier| earlier.window.clone()).unwrap_or_default();
    for (part, bytes) in (0i64..).zip(delta.chunks(PART_BYTES)) {
        let data = text.window.compress(bytes);
        let insert = Sql::new(
            "INSERT INTO durable_deltas (run_key, seq, part, id, base_seq, depth, chain_bytes, sketch, data) \
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        );
        let insert = insert.bind(run).bind(seq).bind(part).bind(id).bind(link.base.unwrap_or_default());
        tx.execute_all(vec![insert.bind(depth).bind(chain_bytes).bind(&*hashes).bind(data)]).await?;
        if bytes.len() == PART_BYTES {
            // This thread also keeps the worker's lease.
            tokio::task::yield_now().await;
        }
    }
    // What was cut from a longer text is seldom the next base, so only a text that has grown takes its base's place.
    let has_grown = earlier.is_some_and(|earlier| earlier.bytes.len() <= text.bytes.len());
    text.window.push(&delta);
    let size = text.size();
    tx.cache.put(id, Arc::new(text), size, base.filter(|_| has_grown).map(|base| base.id));
    Ok(link)
}

/// Returns the fields of an event that has left a stub, or `None` if they are gone or damaged.
pub(super) async fn read(tx: &mut Tx<'_>, run: RunKey, seq: Seq) -> Result<Option<String>> {
    Ok(read_text(tx, run, seq).await?.and_then(|text| str::from_utf8(&text.bytes).ok().map(String::from)))
}

async fn read_text(tx: &mut Tx<'_>, run: RunKey, seq: Seq) -> Result<Option<Arc<Text>>> {
    // The chain is followed back until it ends, or reaches an event that is cached. That is usually soon.
    let (mut chain, mut next, mut known, mut limit) = (Vec::new(), Some(seq), None, 16);
    while let Some(last) = next {
        for link in links(tx, run, last, limit).await? {
            if Some(link.seq) == next {
                known = tx.cache.get::<Text>(link.id).map(|text| (link.id, text));
                next = link.base.filter(|&base| known.is_none() && base < link.seq);
                chain.extend(known.is_none().then_some(link));
            }
        }
        if next == Some(last) {
            return Ok(None);
        }
        limit = MAX_DEPTH as u32;
    }
    let Some(id) = chain.first().map(|link| link.id) else { return Ok(known.map(|(_, text)| text)) };

    let wanted = Batch::new(&KEY[..2], chain.iter().map(|link| row![run, link.seq]));
    let select = tx.dialect.select("t.seq, t.part, t.id, t.data", wanted, &DELTA_BY_PART).text(latest(tx));
    let mut parts = BTreeMap::<(Seq, i64), (i64, Vec<u8>)>::new();
    for mut row in tx.fetch_alone(select).await? {
        parts.insert((row.get()?, row.get()?), (row.get()?, row.get()?));
    }
    let (mut deltas, mut window) = (Vec::new(), known.as_ref().map(|(_, it)| it.window.clone()).unwrap_or_default());
    for link in chain.iter().rev() {
        let mut delta = Vec::new();
        for (_, (id, data)) in parts.extract_if((link.seq, 0)..(link.seq.next(), 0), |_, _| true) {
            if id != link.id {
                return Err(Error::Unavailable("a debounced start has replaced the input that was being read".into()));
            }
            if window.decompress(&data, PART_BYTES + 1, &mut delta).is_err() {
                return Ok(None);
            }
        }
        window.push(&delta);
        deltas.push(delta);
    }
    deltas.reverse();
    let Some(mut text) = Text::rebuild(&deltas, known.as_ref().map_or(&[], |(_, text)| &text.bytes)) else {
        return Ok(None);
    };
    text.window = window;
    let text = Arc::new(text);
    tx.cache.put(id, text.clone(), text.size(), known.map(|(id, _)| id));
    Ok(Some(text))
}

/// Deletes a few of a locked run's deltas that are in the chain of no event that `stays`. The latest go first, so every
/// chain that is left is whole. Returns false if there were none.
pub(crate) async fn delete_unused(tx: &mut Tx<'_>, run: RunKey, stays: impl Fn(Seq) -> bool) -> Result<bool> {
    const AT_ONCE: usize = 64;
    let (mut bases, mut unused, mut last) = (BTreeSet::new(), Vec::new(), Some(Seq(i64::MAX)));
    while let Some(from) = last.filter(|_| unused.len() < AT_ONCE) {
        let page = links(tx, run, from, MAX_DEPTH as u32).await?;
        last = page.last().map(|link| link.seq.previous());
        for link in page {
            if bases.remove(&link.seq) || stays(link.seq) {
                bases.extend(link.base);
            } else {
                unused.push(link.seq);
            }
        }
    }
    for &seq in unused.iter().take(AT_ONCE) {
        delete(tx, run, seq).await?;
    }
    Ok(!unused.is_empty())
}

/// Deletes the delta of one event of a locked run, if it has one.
pub(super) async fn delete(tx: &mut Tx<'_>, run: RunKey, seq: Seq) -> Result<()> {
    let select = tx.dialect.select("t.part", Batch::new(&KEY[..2], [row![run, seq]]), &DELTA_BY_PART).text(latest(tx));
    let parts = tx.map(select, |row| Ok(row![run, seq, row.get::<i64>()?])).await?;
    let deletes = tx.dialect.deletes(&DELTA_BY_PART, Batch::new(KEY, parts));
    tx.execute_all(deletes).await
}
