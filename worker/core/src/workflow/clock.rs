//! The time and the random numbers that an app's workflow gets from its own language. Neither makes a step.
//!
//! A pass journals its time only if the workflow has read the clock. Random numbers need no record, since they are
//! derived from the run's secret and the number of the event.

use std::collections::BTreeMap;

use crate::journal::{Entry, Event, Seq, Timestamp};

#[derive(Default)]
pub(super) struct Clock {
    /// The times that earlier passes have read. Each is keyed by the last event that it covers.
    readings: BTreeMap<Seq, Reading>,
    /// The event that is being fed.
    pub event: Seq,
    /// How many seeds have been drawn for the current event.
    pub seeds: u64,
    /// The time for the current event. `is_replayable` says whether a replay would arrive at the same time.
    pub time: Timestamp,
    is_replayable: bool,
    /// The latest time that the workflow has read.
    floor: Timestamp,
    /// The first event of this pass whose time has to be journalled, and that time.
    read_from: Option<(Seq, Timestamp)>,
}

struct Reading {
    /// The first event that the reading covers.
    from: Seq,
    now: Timestamp,
    recorded_at: Seq,
}

impl Clock {
    pub fn learn(&mut self, entries: &[Entry]) {
        for entry in entries {
            if let Event::ClockRead { from, through, now } = entry.event {
                // A run that has gone back is fed some events again, and the later reading of those is the one that counts.
                if let Some((_, earlier)) = self.readings.split_off(&from).pop_first().filter(|(_, it)| it.from < from)
                {
                    self.readings.insert(from.previous(), earlier);
                }
                self.readings.insert(through, Reading { from, now, recorded_at: entry.seq });
            }
        }
    }

    /// Sets the time for an event. If the event is being replayed and no reading was recorded for it, the code gets the
    /// event's own timestamp. That happens when newer code reads the clock where older code did not. Readings from before
    /// the run was `rewound` are ignored.
    pub fn feed(&mut self, entry: &Entry, replaying: bool, now: Timestamp, rewound: Option<Seq>) {
        while self.readings.first_entry().filter(|it| *it.key() < entry.seq).map(|it| it.remove()).is_some() {}
        let recorded = self
            .readings
            .values()
            .next()
            .filter(|it| it.from <= entry.seq && Some(it.recorded_at) > rewound)
            .map(|it| it.now);
        if let Event::ExecutionStarted { .. } | Event::ExecutionContinued { .. } = entry.event {
            // An eager pass runs before its run is stored, and so reads a time before that of the first event.
            self.floor = recorded.unwrap_or(entry.at);
        }
        self.seeds = 0;
        let known = recorded.or(replaying.then_some(entry.at));
        (self.event, self.time, self.is_replayable) =
            (entry.seq, known.unwrap_or(now).max(self.floor), known.is_some());
    }

    pub fn note_read(&mut self) {
        self.floor = self.time;
        if !self.is_replayable {
            self.read_from.get_or_insert((self.event, self.time));
        }
    }

    /// Returns the reading that a pass must journal, if any. Its decisions depend on the events up to `through`.
    pub fn end_pass(&mut self, through: Seq) -> Option<Event> {
        let (from, now) = self.read_from.take().filter(|&(from, _)| from <= through)?;
        Some(Event::ClockRead { from, through, now })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::Json;

    #[test]
    fn a_replay_reads_the_time_that_the_first_pass_read_whenever_its_run_was_stored() {
        let started =
            |at| Entry { seq: Seq(1), at: Timestamp(at), event: Event::ExecutionStarted { input: Json::default() } };
        for (seen_at, now, stored_at) in [(100, 100, 150), (100, 90, 100), (100, 120, 100)] {
            let (mut first, mut replay) = (Clock::default(), Clock::default());
            first.feed(&started(seen_at), false, Timestamp(now), None);
            first.note_read();
            replay.learn(&[Entry { seq: Seq(2), at: Timestamp(stored_at), event: first.end_pass(Seq(1)).unwrap() }]);
            replay.feed(&started(stored_at), true, Timestamp(999), None);
            assert_eq!((first.time, replay.time), (Timestamp(now.max(seen_at)), first.time));
        }
    }
}
