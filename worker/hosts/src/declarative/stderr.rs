//! Reads a command's stderr. Each line goes to the log as it comes, and to the run's stream if the activity asks for
//! that. The last bytes are kept for the error message.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use durable_core::{
    activity::AttemptState,
    journal::{Log, ProgressUpdate},
};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::unix::pipe::Receiver,
    time::timeout,
};

const TAIL_BYTES: usize = 4096;
/// A line longer than this is logged in pieces.
const LINE_BYTES: usize = 8 * 1024;
/// How much of one attempt's stderr is logged, so that one attempt cannot crowd everything else out of the log.
const LOGGED_BYTES: usize = 1024 * 1024;
/// How many bytes each line counts towards `LOGGED_BYTES`, besides its text.
const OVERHEAD: usize = 128;
const LARGEST_PIPE: usize = 1024 * 1024;

/// The reader of one command's stderr. Dropping the reader logs a last line that had no line ending.
pub(super) struct Stderr {
    pipe: BufReader<Receiver>,
    tail: VecDeque<u8>,
    line: Vec<u8>,
    logged: usize,
    attempt_state: Arc<AttemptState>,
    streams: bool,
}

impl Stderr {
    pub fn new(pipe: Receiver, attempt_state: Arc<AttemptState>, streams: bool) -> Self {
        let pipe = BufReader::with_capacity(LINE_BYTES, pipe);
        Self { pipe, tail: VecDeque::new(), line: Vec::new(), logged: 0, attempt_state, streams }
    }

    /// Reads until the end of the pipe. Dropping the future loses nothing.
    pub async fn read(&mut self) {
        while self.read_piece(Duration::MAX).await > 0 {}
    }

    /// Streams the last lines of a command that has exited. They may have waited in the pipe for room in the stream.
    pub async fn stream_the_rest(&mut self, max_wait: Duration) {
        let mut left = if self.streams { LARGEST_PIPE } else { 0 };
        while left > 0
            && let read @ 1.. = self.read_piece(max_wait).await
        {
            left = left.saturating_sub(read);
        }
        self.end_line().await;
    }

    /// Reads no further than the end of a line, and returns how many bytes were read.
    async fn read_piece(&mut self, max_wait: Duration) -> usize {
        let is_ending = |byte: &u8| b"\r\n".contains(byte);
        if self.line.last().is_some_and(is_ending) || self.line.len() >= LINE_BYTES {
            self.end_line().await;
        }
        let Ok(Ok(buffer)) = timeout(max_wait, self.pipe.fill_buf()).await else { return 0 };
        let piece = buffer.split_inclusive(is_ending).next().unwrap_or_default();
        self.line.extend(piece);
        self.tail.extend(piece);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        let read = piece.len();
        self.pipe.consume(read);
        read
    }

    async fn end_line(&mut self) {
        if self.streams && !self.line.trim_ascii().is_empty() {
            match ProgressUpdate::item(String::from_utf8_lossy(&self.line).trim_end()) {
                // An error means that the command is being stopped.
                Ok(item) => drop(self.attempt_state.push_item(item).await),
                Err(invalid) => tracing::warn!("a line of stderr is left out of the stream: {invalid}"),
            }
        }
        self.log_line();
    }

    pub fn tail(mut self) -> String {
        String::from_utf8_lossy(self.tail.make_contiguous()).trim().into()
    }

    fn log_line(&mut self) {
        for line in Log::lines_of(&String::from_utf8_lossy(&self.line)) {
            if self.logged < LOGGED_BYTES {
                tracing::info!("stderr: {line}");
                self.logged += line.len() + OVERHEAD;
                if self.logged >= LOGGED_BYTES {
                    tracing::warn!("the rest of this attempt's stderr is not logged here: see durable logs");
                }
            }
            self.attempt_state.log(line);
        }
        self.line.clear();
    }
}

impl Drop for Stderr {
    fn drop(&mut self) {
        self.log_line();
    }
}
