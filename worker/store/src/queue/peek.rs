//! Finds when each lane next has a message due, without claiming anything.
//!
//! Most lanes of a large program are empty. They are ruled out a range at a time, so the cost grows with the square root
//! of their number. Every database orders lanes by their bytes, as Rust does.

use durable_core::journal::Timestamp;

use crate::{
    Result,
    db::{MESSAGES_BY_LANE, Sql, Store, Tx},
    flow::{Admission, Revision, Source, free_in, gates_of},
};

/// Up to this many lanes are each asked at once, which saves a round trip.
const FEW_LANES: usize = 48;
const MAX_COLUMNS: usize = 200;

/// The state of the queues.
#[derive(Default)]
pub struct Peek {
    pub now: Timestamp,
    pub revision: Revision,
    /// A checksum of the sessions' ids, which changes when a session begins or ends.
    pub sessions: i64,
    /// When the first message of each source is due.
    pub firsts: Vec<Option<Timestamp>>,
}

impl Store {
    pub async fn peek(&self, sources: Vec<&Source>) -> Result<Peek> {
        let mut tx = self.quick_read().await?;
        if sources.len() <= FEW_LANES {
            let questions = sources.iter().map(|source| first_in(&tx, source)).collect();
            let peek = ask(&mut tx, questions).await?;
            return tx.done(peek).await;
        }
        let (mut asked, mut sorted): (Vec<_>, Vec<_>) = (0..sources.len()).partition(|&index| is_gated(sources[index]));
        sorted.sort_by_key(|&index| (sources[index].queue.as_str(), &sources[index].lane.0));
        let queues = sorted.chunk_by(|&a, &b| sources[a].queue == sources[b].queue);
        let ranges = Vec::from_iter(queues.flat_map(|lanes| lanes.chunks(sources.len().isqrt())));
        let questions = ranges.iter().map(|it| any_between(&tx, sources[it[0]], sources[it[it.len() - 1]])).collect();
        let mut peek = ask(&mut tx, questions).await?;

        let found = std::mem::replace(&mut peek.firsts, vec![None; sources.len()]);
        asked.extend(ranges.into_iter().zip(found).filter(|(_, any)| any.is_some()).flat_map(|(range, _)| range));
        if !asked.is_empty() {
            let questions = asked.iter().map(|&index| first_in(&tx, sources[index])).collect();
            let Peek { now, firsts, .. } = ask(&mut tx, questions).await?;
            peek.now = now;
            for (index, first) in asked.into_iter().zip(firsts) {
                peek.firsts[index] = first;
            }
        }
        tx.done(peek).await
    }
}

fn is_gated(source: &Source) -> bool {
    matches!(source.admission, Admission::Gated(_))
}

fn first_in(tx: &Tx<'_>, source: &Source) -> Sql {
    let rows = if is_gated(source) { gates_of(tx, source) } else { free_in(tx, source) };
    Sql::new("SELECT due_at").then(rows).text("ORDER BY due_at LIMIT 1")
}

/// Returns a query that has a row if any lane from the first source's to the last's has a message that nobody holds.
fn any_between(tx: &Tx<'_>, first: &Source, last: &Source) -> Sql {
    let from = tx.dialect.through(&MESSAGES_BY_LANE, "t");
    Sql::new(format!(
        "SELECT due_at FROM {from} WHERE session_id = 0 AND queue_name = ? AND lane >= ? AND lane <= ? \
         ORDER BY lane, due_at LIMIT 1"
    ))
    .bind(first.queue.as_str())
    .bind(&*first.lane.0)
    .bind(&*last.lane.0)
}

/// Runs queries that each give at most one due time, as the columns of as few statements as can hold them.
async fn ask(tx: &mut Tx<'_>, questions: Vec<Sql>) -> Result<Peek> {
    let (mut peek, mut questions) = (Peek::default(), questions.into_iter());
    let sessions = format!("(SELECT {} FROM durable_workers)", tx.dialect.integer("COALESCE(SUM(id >> 24), 0)"));
    loop {
        let count = questions.len().min(MAX_COLUMNS);
        let select = Sql::new(format!("SELECT {}, {}, {sessions}", tx.dialect.now(), Revision::select(tx.dialect)));
        let select = questions.by_ref().take(count).fold(select, |select, it| select.text(", (").then(it).text(")"));
        for mut row in tx.fetch(select).await? {
            (peek.now, peek.revision, peek.sessions) = (row.get()?, Revision(row.get()?), row.get()?);
            peek.firsts.extend((0..count).map(|_| row.optional()).collect::<Result<Vec<_>>>()?);
        }
        if questions.len() == 0 {
            return Ok(peek);
        }
    }
}
