//! What an interpreter prints. It goes to the log, and its end is kept to say why the interpreter died.

use std::{collections::VecDeque, time::Duration};

use durable_core::secrets::mask;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    net::unix::pipe::Receiver,
    time::timeout,
};

/// A longer line is logged in pieces.
const LINE_BYTES: u64 = 8 * 1024;
const KEPT_LINES: usize = 100;
/// With the words around them, these fit in what a supervisor passes on.
const LAST_WORDS_BYTES: usize = 600;

pub(super) struct Output {
    pipe: BufReader<Receiver>,
    piece: Vec<u8>,
    kept: VecDeque<String>,
    /// Until the app has started nothing is logged, so that its error is given once, and not by every worker.
    logs: bool,
}

impl Output {
    pub fn new(pipe: Receiver) -> Self {
        Self { pipe: BufReader::new(pipe), piece: Vec::new(), kept: VecDeque::new(), logs: false }
    }

    /// Returns at the end of the pipe. Dropping the future loses nothing.
    pub async fn read(&mut self) {
        while let Ok(1..) = (&mut self.pipe).take(LINE_BYTES).read_until(b'\n', &mut self.piece).await {
            let line = String::from_utf8_lossy(&std::mem::take(&mut self.piece)).into_owned();
            if self.logs {
                log(&line);
            }
            self.kept.push_back(line);
            self.kept.drain(..self.kept.len().saturating_sub(KEPT_LINES));
        }
    }

    pub fn begin_logging(&mut self) {
        self.logs = true;
        self.kept.drain(..).for_each(|line| log(&line));
    }

    /// Its last lines, as one. Something that the interpreter has left behind may hold the pipe open.
    pub async fn last_words(mut self) -> String {
        timeout(Duration::from_millis(250), self.read()).await.ok();
        let lines = self.kept.iter().map(|line| line.trim()).filter(|line| line.contains(char::is_alphanumeric));
        let mut words = String::new();
        for line in lines.filter(|line| !is_stack_frame(line)).rev() {
            if words.is_empty() {
                words = line[..line.floor_char_boundary(LAST_WORDS_BYTES)].into();
            } else if words.len() + line.len() < LAST_WORDS_BYTES {
                words = format!("{line} | {words}");
            } else {
                break;
            }
        }
        mask(&words)
    }
}

/// PHP and Node print an error's stack after its message, and a long one would crowd the message out.
fn is_stack_frame(line: &str) -> bool {
    let line = line.strip_prefix('#').unwrap_or(line);
    line.starts_with("at ")
        || line.split_once(' ').is_some_and(|(n, rest)| n.parse::<u8>().is_ok() && rest.contains("): "))
}

/// An app must not be able to drive the terminal of whoever reads the log.
pub(in crate::apps) fn log(text: &str) {
    let shown = |it: char| if it.is_control() && it != '\t' { it.escape_default().collect() } else { it.to_string() };
    for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        tracing::info!("output: {}", mask(line).chars().map(shown).collect::<String>());
    }
}
