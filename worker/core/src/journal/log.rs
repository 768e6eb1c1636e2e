//! What a run's code prints or logs. A log is not in the journal, so no replay reads it.

use std::collections::VecDeque;

use super::{Step, Timestamp};
use crate::secrets::mask;

/// A line that is longer than this is cut.
const LINE_BYTES: usize = 16 * 1024;

/// Lines that wait to be stored. Code never waits for its log, so the oldest lines give way when there are too many.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    lines: VecDeque<(Timestamp, String)>,
    bytes: usize,
    dropped: u64,
}

/// The lines of one attempt, or of the workflow itself, that one commit stores.
#[derive(Clone, Debug)]
pub struct LogBatch {
    /// A random number, by which a batch that is sent twice is stored once.
    pub id: i64,
    pub step: Step,
    pub attempt: u32,
    /// Each line is a time in milliseconds, a space and the text.
    pub body: String,
}

impl Log {
    /// The most bytes that wait at once.
    pub const MAX_BYTES: usize = 256 * 1024;
    /// What each line counts for besides its text.
    const OVERHEAD: usize = 16;

    /// Splits output into the lines that are worth showing. Secrets are masked, and control characters are escaped so
    /// that they cannot drive the reader's terminal.
    pub fn lines_of(output: &str) -> impl Iterator<Item = String> {
        output.lines().map(str::trim_end).filter(|line| !line.is_empty()).map(|line| {
            let (masked, mut shown) = (mask(&line[..line.floor_char_boundary(LINE_BYTES)]), String::new());
            for character in masked.chars() {
                if character.is_control() && character != '\t' {
                    shown.extend(character.escape_default());
                } else {
                    shown.push(character);
                }
            }
            if line.len() > LINE_BYTES { shown + "…" } else { shown }
        })
    }

    /// Adds a line that [`lines_of`](Self::lines_of) has given.
    pub fn push(&mut self, at: Timestamp, line: String) {
        self.bytes += line.len() + Self::OVERHEAD;
        self.lines.push_back((at, line));
        while let Some((_, oldest)) = self.lines.pop_front_if(|_| self.bytes > Self::MAX_BYTES) {
            self.bytes -= oldest.len() + Self::OVERHEAD;
            self.dropped += 1;
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Returns the lines as a batch, if there are any.
    pub fn into_batch(self, step: Step, attempt: u32) -> Option<LogBatch> {
        let (first, _) = self.lines.front()?;
        let mut body = match self.dropped {
            0 => String::new(),
            dropped => format!("{} [{dropped} lines came too fast, and are left out]\n", first.0),
        };
        body.extend(self.lines.iter().map(|(at, line)| format!("{} {line}\n", at.0)));
        Some(LogBatch { id: crate::ambient::random_id(), step, attempt, body })
    }
}

impl LogBatch {
    pub fn lines(&self) -> impl Iterator<Item = (Timestamp, &str)> {
        let lines = self.body.lines().filter_map(|line| line.split_once(' '));
        lines.map(|(at, text)| (Timestamp(at.parse().unwrap_or_default()), text))
    }
}
