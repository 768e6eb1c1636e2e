//! A queue between the log and stderr, which may be a pipe that nobody reads. Logging never waits: a separate thread
//! does the writing, and lines that do not fit in the queue are dropped and counted.

use std::{
    collections::VecDeque,
    io::{self, Write},
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

const MAX_BYTES: usize = 1024 * 1024;
/// How long a process that is ending waits for stderr to accept each line.
const MAX_WAIT: Duration = Duration::from_secs(1);

static QUEUE: Mutex<Queue> = Mutex::new(Queue { lines: VecDeque::new(), bytes: 0, written: 0, dropped: 0 });
static CHANGED: Condvar = Condvar::new();

struct Queue {
    lines: VecDeque<Vec<u8>>,
    /// The size of the queued lines, including the line that is being written.
    bytes: usize,
    written: u64,
    dropped: u64,
}

/// A writer that adds to the queue. Each write is one line.
pub(super) struct Queued;

impl Write for Queued {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut queue = queue();
        if queue.bytes >= MAX_BYTES {
            queue.dropped += 1;
        } else {
            queue.bytes += line.len();
            queue.lines.push_back(line.into());
            CHANGED.notify_all();
        }
        Ok(line.len())
    }

    /// Waits for the queue to empty, and gives up if stderr is no longer being read.
    fn flush(&mut self) -> io::Result<()> {
        let mut queue = queue();
        while queue.bytes > 0 {
            let (before, waited) = (queue.written, CHANGED.wait_timeout(queue, MAX_WAIT));
            let timed_out;
            (queue, timed_out) = waited.unwrap_or_else(PoisonError::into_inner);
            if timed_out.timed_out() && queue.written == before {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        Ok(())
    }
}

/// How many lines of its log this process has dropped.
pub fn dropped_log_lines() -> u64 {
    queue().dropped
}

pub(super) fn start() {
    std::thread::Builder::new().name("durable-log".into()).spawn(write_lines).expect("a process can start a thread");
}

fn write_lines() {
    let mut reported = 0;
    loop {
        let waited = CHANGED.wait_while(queue(), |queue| queue.lines.is_empty());
        let line = waited.unwrap_or_else(PoisonError::into_inner).lines.pop_front().unwrap_or_default();
        io::stderr().write_all(&line).ok();
        let unreported = Some(queue()).filter(|queue| queue.lines.is_empty()).map_or(0, |it| it.dropped - reported);
        if unreported > 0 {
            reported += unreported;
            tracing::warn!("{unreported} line(s) of this log were dropped, since stderr was not being read");
        }
        let mut queue = queue();
        (queue.bytes, queue.written) = (queue.bytes - line.len(), queue.written + 1);
        CHANGED.notify_all();
    }
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}
