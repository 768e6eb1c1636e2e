//! What a command writes to stderr. Each line goes to the log as it comes, and the end is kept for the error.

use std::collections::VecDeque;

use tokio::io::{AsyncRead, AsyncReadExt};

const TAIL_BYTES: usize = 4096;
/// A longer line is logged in pieces.
const LINE_BYTES: usize = 8 * 1024;
/// How much of one attempt's is logged, so that it cannot crowd out everything else.
const LOGGED_BYTES: usize = 1024 * 1024;
/// What a line counts for besides its text.
const OVERHEAD: usize = 128;

/// Dropping it logs a last line that had no ending.
#[derive(Default)]
pub(super) struct Stderr {
    tail: VecDeque<u8>,
    line: Vec<u8>,
    logged: usize,
}

impl Stderr {
    pub async fn read(&mut self, mut pipe: impl AsyncRead + Unpin) {
        let mut buffer = vec![0; LINE_BYTES];
        while let Ok(read @ 1..) = pipe.read(&mut buffer).await {
            self.tail.extend(&buffer[..read]);
            self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
            let is_ending = |byte: &u8| b"\r\n".contains(byte);
            for piece in buffer[..read].split_inclusive(is_ending) {
                self.line.extend(piece);
                if piece.last().is_some_and(is_ending) || self.line.len() >= LINE_BYTES {
                    self.log_line();
                }
            }
        }
    }

    pub fn tail(mut self) -> String {
        String::from_utf8_lossy(self.tail.make_contiguous()).trim().into()
    }

    fn log_line(&mut self) {
        if !self.line.trim_ascii().is_empty() && self.logged < LOGGED_BYTES {
            // A command must not be able to drive the terminal of whoever reads the log.
            let shown =
                |it: char| if it.is_control() && it != '\t' { it.escape_default().collect() } else { it.to_string() };
            tracing::info!(
                "stderr: {}",
                String::from_utf8_lossy(&self.line).trim_end().chars().map(shown).collect::<String>()
            );
            self.logged += self.line.len() + OVERHEAD;
            if self.logged >= LOGGED_BYTES {
                tracing::warn!("the rest of this attempt's stderr is not logged: have the command write to a file");
            }
        }
        self.line.clear();
    }
}

impl Drop for Stderr {
    fn drop(&mut self) {
        self.log_line();
    }
}
