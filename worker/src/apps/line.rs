//! The socket to an interpreter of workflows. The two sides take turns on it, and the thread of the pass blocks meanwhile.

use std::{
    io::{self, BufReader, ErrorKind, Write},
    os::unix::net::UnixStream,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use durable_protocol::Role;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    crew::{Crew, lock},
    frames::{encode, read},
    pool::{Link, Seat},
    process::Process,
};
use crate::journal::{Failure, kind};

pub(super) struct Line {
    socket: Mutex<BufReader<UnixStream>>,
    /// How long one exchange may take.
    patience: Option<Duration>,
}

/// Holds the line.
pub(super) struct Exchange<'a> {
    socket: MutexGuard<'a, BufReader<UnixStream>>,
    deadline: Option<(Instant, Duration)>,
}

/// Where a copy of a workflow is.
pub(super) trait Host {
    /// `None` if the interpreter has gone.
    fn line(&self) -> Option<&Line>;

    /// Why the pass under way cannot go on, after an error on the line.
    fn lost(&self, error: io::Error) -> Failure;
}

impl Line {
    pub fn with_patience(socket: UnixStream, patience: Option<Duration>) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        socket.set_read_timeout(patience)?;
        socket.set_write_timeout(patience)?;
        Ok(Self { socket: BufReader::new(socket).into(), patience })
    }

    pub fn exchange(&self) -> Exchange<'_> {
        Exchange { socket: lock(&self.socket), deadline: self.patience.map(|it| (Instant::now() + it, it)) }
    }
}

impl Link for Line {
    const ROLE: Role = Role::Journal;

    /// A pass that lasts the whole of `--hang-timeout` would end the worker.
    fn new(socket: UnixStream, _: Arc<Process>, crew: &Arc<Crew>) -> io::Result<Self> {
        Self::with_patience(socket, Some(crew.purpose.hang_timeout / 2))
    }
}

impl Host for Seat<Line> {
    fn line(&self) -> Option<&Line> {
        self.member.process.is_alive().then_some(&self.member.link)
    }

    fn lost(&self, error: io::Error) -> Failure {
        let process = self.member.process.clone();
        process.fail(&error);
        self.retire();
        let ending = self.crew().wait_for(async move { process.ended().await });
        let Some(ending) = ending.filter(|ending| ending.blamed) else { return Failure::no_interpreter() };
        Failure::new(kind::DEATHS, format_args!("the interpreter {}", ending.how))
    }
}

impl Exchange<'_> {
    pub fn send(&mut self, frame: &impl Serialize) -> io::Result<()> {
        let sent = self.socket.get_mut().write_all(&encode(frame));
        self.in_time(sent)
    }

    pub fn next<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let frame = read(&mut *self.socket);
        self.in_time(frame)
    }

    fn in_time<T>(&self, outcome: io::Result<T>) -> io::Result<T> {
        let waited = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        match self.deadline.filter(|(deadline, _)| waited || Instant::now() > *deadline) {
            Some((_, patience)) => {
                let limit = humantime::format_duration(patience);
                Err(io::Error::new(
                    ErrorKind::TimedOut,
                    format!("was killed, since a workflow looped or blocked for {limit}"),
                ))
            }
            None => outcome,
        }
    }
}
