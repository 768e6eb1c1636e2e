//! Handles the signals that a run has not received by its end. A signal that came with a start that may reuse the id
//! starts the next run. Any other is counted on the run. Both happen in the transaction that ends the run.

use std::collections::BTreeSet;

use durable_core::{
    error::Error,
    journal::{Event, RunKey, Seq, Status, Unread},
    rules::{Changes, Head, NewRun, Uncounted},
};

use super::{changes, control::lock_by_key, journal::events_at, labels, openings::field, start::start_runs};
use crate::{
    Result,
    db::{EVENT_BY_SEQ, Sql, Tx},
};

/// How many signals' names one statement reads.
const PAGE: usize = 5000;
/// About how many bytes of signals are in memory at once, as they are passed to the next run.
const PAGE_BYTES: i64 = 4 * 1024 * 1024;
/// How many characters of a signal's event are read: enough for its name, which comes first.
const HEAD_CHARS: usize = 500;

/// A signal's event, without its payload.
pub(super) struct Signal {
    seq: Seq,
    name: String,
    bytes: i64,
    /// Whether the signal may have come with a start. This is a match on text, which a payload can satisfy too.
    may_restart: bool,
}

/// Finishes counting the unread signals of runs that have ended. Returns each run that has signals for a next run, with
/// those signals.
pub(super) async fn count_unread(changes: &mut Changes, tx: &mut Tx<'_>) -> Result<Vec<(Head, Vec<Signal>)>> {
    let mut restarts = Vec::new();
    for (run, Uncounted { after, leftovers }) in std::mem::take(&mut changes.writes.uncounted) {
        let (head, leftovers, mut passed_on) = (changes.head(run), BTreeSet::from_iter(leftovers), Vec::new());
        let mut last_read = Some(leftovers.first().map_or(after, |first| first.previous()));
        while let Some(from) = last_read {
            let page = signals_after(tx, run, from).await?;
            last_read = page.get(PAGE - 1).map(|signal| signal.seq);
            for signal in page.into_iter().filter(|it| it.seq > after || leftovers.contains(&it.seq)) {
                if signal.seq > after {
                    Unread::count(&mut head.unread.waiting, &signal.name, 1);
                    head.unread.through = signal.seq;
                }
                if head.status == Status::Completed && signal.may_restart {
                    passed_on.push(signal);
                }
            }
        }
        let mut with_starts = BTreeSet::new();
        for page in pages(&passed_on) {
            for (seq, event) in read(tx, run, page).await? {
                if let Event::SignalReceived { name, restart: Some(_), .. } = event {
                    head.unread.pass_on(&name);
                    with_starts.insert(seq);
                }
            }
        }
        passed_on.retain(|signal| with_starts.contains(&signal.seq));
        if !passed_on.is_empty() {
            restarts.push((head.clone(), passed_on));
        }
    }
    Ok(restarts)
}

/// Adds [the label](Unread::LABEL) to the runs that have stray signals, and removes it from those that no longer do.
pub(super) async fn label_stray_signals(changes: &mut Changes, tx: &mut Tx<'_>) -> Result<()> {
    let (name, value) = Unread::LABEL;
    for run in changes.writes.changed.keys() {
        let head = changes.heads.get_mut(run).expect("only locked runs are edited");
        match (head.has_stray_signals(), head.unread.labelled) {
            (true, false) => labels::replace(tx, [((*run, name.into()), value.into())].into()).await?,
            (false, true) => labels::remove(tx, vec![(*run, name)]).await?,
            _ => continue,
        }
        head.unread.labelled ^= true;
    }
    Ok(())
}

/// Starts the next run as the first signal asks, and delivers all the signals to it. The first signal's start is then
/// used up, so that a workflow which receives no signal cannot restart for ever.
pub(super) async fn start_next(tx: &mut Tx<'_>, ended: &Head, signals: &[Signal]) -> Result<()> {
    let mut next = None;
    for page in pages(signals) {
        let mut events = read(tx, ended.key, page).await?;
        if next.is_none()
            && let Some((_, Event::SignalReceived { restart, .. })) = events.first_mut()
            && let Some(restart) = restart.take()
        {
            next = Some(start_runs(tx, &[NewRun::after(ended, *restart)]).await?.remove(0)?.key);
        }
        let head = if let Some(key) = next { lock_by_key(tx, key).await? } else { None };
        let head = head.ok_or_else(|| Error::Internal(format!("no run has followed {:?}", ended.id)))?;
        let (run, mut changes) = (head.key, Changes::new(tx.now, [head]));
        for (_, event) in events {
            changes.deliver(run, event);
        }
        changes::write(changes, tx).await?;
    }
    Ok(())
}

async fn signals_after(tx: &mut Tx<'_>, run: RunKey, after: Seq) -> Result<Vec<Signal>> {
    let select = Sql::new(format!(
        "SELECT seq, SUBSTR(body, 1, {HEAD_CHARS}), {}, {} FROM {} \
         WHERE run_key = ? AND seq > ? AND type = 'SignalReceived' ORDER BY seq LIMIT {PAGE}",
        // A stub does not say how large its signal is in a way that SQL can read, so it has a page to itself.
        tx.dialect.integer(&format!("CASE WHEN body LIKE '%}}' THEN OCTET_LENGTH(body) ELSE {PAGE_BYTES} END")),
        tx.dialect.integer(r#"CASE WHEN body LIKE '%,"restart":{"input":%' THEN 1 ELSE 0 END"#),
        tx.dialect.through(&EVENT_BY_SEQ, "t"),
    ));
    tx.map(select.bind(run).bind(after), |row| {
        let (seq, name) = (row.get()?, field(&row.get::<String>()?, "name").unwrap_or_default());
        Ok(Signal { seq, name, bytes: row.get()?, may_restart: row.get()? })
    })
    .await
}

fn pages(signals: &[Signal]) -> impl Iterator<Item = &[Signal]> {
    let mut bytes = 0;
    signals.split_inclusive(move |signal| {
        bytes = bytes % PAGE_BYTES + signal.bytes;
        bytes >= PAGE_BYTES
    })
}

/// Reads the events of signals. An event that cannot be read is left out, and so stays in its run's count.
async fn read(tx: &mut Tx<'_>, run: RunKey, signals: &[Signal]) -> Result<Vec<(Seq, Event)>> {
    let events = events_at(tx, Vec::from_iter(signals.iter().map(|signal| (run, signal.seq)))).await?;
    Ok(events.into_values().flatten().map(|entry| (entry.seq, entry.event)).collect())
}
