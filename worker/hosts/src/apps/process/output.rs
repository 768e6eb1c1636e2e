//! Reads what an interpreter prints. The output goes to the log, and its last lines are kept to explain a death.

use std::{
    collections::VecDeque,
    fs::File,
    os::fd::AsFd,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use durable_core::{activity::AttemptState, journal::Log, secrets::mask};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    net::unix::pipe::Receiver,
    time::{sleep, timeout},
};

use super::lock;

/// A line longer than this is logged in pieces.
const LINE_BYTES: u64 = 8 * 1024;
const KEPT_LINES: usize = 100;
/// How much output is quoted when an interpreter dies. With the error around it, this fits in what a supervisor passes
/// on.
const LAST_WORDS_BYTES: usize = 600;

/// Says whose output an interpreter prints, which is known only if it runs one attempt at a time.
pub(in crate::apps) struct Author {
    attempt: Mutex<Weak<AttemptState>>,
    pipe: File,
}

impl Author {
    pub fn set(&self, attempt: &Arc<AttemptState>) {
        *lock(&self.attempt) = Arc::downgrade(attempt);
    }

    /// Waits until what the attempt has printed has been read, and then takes no more for it. The wait is short, since a
    /// process that the attempt has left may never stop printing.
    pub async fn finish(&self) {
        for _ in 0..20 {
            let mut pipe = [PollFd::new(self.pipe.as_fd(), PollFlags::POLLIN)];
            if poll(&mut pipe, PollTimeout::ZERO).is_err() || pipe[0].all() != Some(true) {
                break;
            }
            sleep(Duration::from_millis(1)).await;
        }
        *lock(&self.attempt) = Weak::new();
    }
}

pub(super) struct Output {
    pub author: Arc<Author>,
    pipe: BufReader<Receiver>,
    piece: Vec<u8>,
    kept: VecDeque<String>,
    /// Whether lines are logged. None is until the app has started, so that an error at the start is reported once, and
    /// not by every worker.
    logs: bool,
}

impl Output {
    pub fn new(pipe: Receiver) -> std::io::Result<Self> {
        let author = Arc::new(Author { attempt: Mutex::default(), pipe: pipe.as_fd().try_clone_to_owned()?.into() });
        Ok(Self { author, pipe: BufReader::new(pipe), piece: Vec::new(), kept: VecDeque::new(), logs: false })
    }

    /// Reads lines until the end of the pipe. Dropping the future loses nothing.
    pub async fn read(&mut self) {
        while let Ok(1..) = (&mut self.pipe).take(LINE_BYTES).read_until(b'\n', &mut self.piece).await {
            let line = String::from_utf8_lossy(&std::mem::take(&mut self.piece)).into_owned();
            if self.logs {
                let attempt = lock(&self.author.attempt).upgrade();
                log(&line, |line| attempt.as_ref().map_or((), |attempt| attempt.log(line)));
            }
            self.kept.push_back(line);
            self.kept.drain(..self.kept.len().saturating_sub(KEPT_LINES));
        }
    }

    pub fn begin_logging(&mut self) {
        self.logs = true;
        self.kept.drain(..).for_each(|line| log(&line, drop));
    }

    /// Returns the last lines of output, joined into one. The wait for the end of the pipe is short, since a process
    /// that the interpreter left behind may hold the pipe open.
    pub async fn output_tail(mut self) -> String {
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

/// Whether a line belongs to a stack trace. PHP and Node print an error's stack after its message, and a long stack
/// would crowd the message out.
fn is_stack_frame(line: &str) -> bool {
    let line = line.strip_prefix('#').unwrap_or(line);
    line.starts_with("at ")
        || line.split_once(' ').is_some_and(|(n, rest)| n.parse::<u8>().is_ok() && rest.contains("): "))
}

/// Writes an app's output to the worker's log, and gives each line to `keep`.
pub(in crate::apps) fn log(text: &str, keep: impl Fn(String)) {
    for line in Log::lines_of(text) {
        tracing::info!("output: {line}");
        keep(line);
    }
}
