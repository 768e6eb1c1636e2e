//! The time and the random numbers that an app's workflow gets from its own language. Neither makes a step.
//!
//! A pass journals its time only if the workflow has read the clock. Random numbers need no record, since they are
//! derived from the run's secret and the number of the event.

use std::collections::BTreeMap;

use crate::journal::{Entry, Event, Seq, Timestamp};

#[derive(Default)]
pub(super) struct Clock {
    /// The times that earlier passes have read. Each is keyed by the last event that it covers, and is stored with the first.
    readings: BTreeMap<Seq, (Seq, Timestamp)>,
    /// The event that is being fed.
    pub event: Seq,
    /// How many seeds have been drawn for the current event.
    pub seeds: u64,
    /// The time for the current event. `is_replayable` says whether a replay would arrive at the same time.
    pub time: Timestamp,
    is_replayable: bool,
    /// The latest time that the workflow has read.
    floor: Timestamp,
    /// The first event of this pass whose time has to be journalled.
    read_from: Option<Seq>,
}

impl Clock {
    pub fn learn(&mut self, entries: &[Entry]) {
        for entry in entries {
            if let Event::ClockRead { from, through, now } = entry.event {
                self.readings.insert(through, (from, now));
            }
        }
    }

    /// Sets the time for an event. If the event is being replayed and no reading was recorded for it, the code gets the
    /// event's own timestamp. That happens when newer code reads the clock where older code did not.
    pub fn feed(&mut self, entry: &Entry, replaying: bool, now: Timestamp) {
        if let Event::ExecutionStarted { .. } | Event::ExecutionContinued { .. } = entry.event {
            self.floor = entry.at;
        }
        while self.readings.first_entry().filter(|it| *it.key() < entry.seq).map(|it| it.remove()).is_some() {}
        let recorded = self.readings.values().next().filter(|(from, _)| *from <= entry.seq).map(|(_, time)| *time);
        self.seeds = 0;
        let known = recorded.or(replaying.then_some(entry.at));
        (self.event, self.time, self.is_replayable) =
            (entry.seq, known.unwrap_or(now).max(self.floor), known.is_some());
    }

    pub fn note_read(&mut self) {
        self.floor = self.time;
        if !self.is_replayable {
            self.read_from.get_or_insert(self.event);
        }
    }

    /// Returns the reading that a pass must journal, if any. The pass ran at `now`, and its decisions depend on the
    /// events up to `through`.
    pub fn end_pass(&mut self, through: Seq, now: Timestamp) -> Option<Event> {
        let from = self.read_from.take().filter(|&from| from <= through)?;
        Some(Event::ClockRead { from, through, now })
    }
}
