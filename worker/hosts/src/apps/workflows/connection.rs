//! The socket to an interpreter of workflows. The two sides take turns on it, and the pass's thread blocks meanwhile.
//!
//! An *exchange* is one frame from the engine, and all that follows until the interpreter is idle. A slow exchange
//! makes the interpreter *stuck*. A stuck interpreter gets no other exchange, so no run waits behind one that loops.

use std::{
    io::{self, BufReader, ErrorKind, Read, Write},
    os::unix::net::UnixStream,
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use durable_core::{
    journal::{Failure, kind},
    registry::Debugger,
    timings,
    timings::SLOW_PASS,
};
use durable_protocol::Role;
use serde::{Serialize, de::DeserializeOwned};

use crate::apps::{
    frames::{encode, read},
    pool::{InterpreterReservation, Peer, Transport},
    process::lock,
};

/// The socket's timeout. An exchange is charged at most two ticks for each wait, so a frozen host blames no run.
const TICK: Duration = Duration::from_millis(50);
/// Once this many exchanges have gone on for `LOOPING_PASS`, any later slow exchange is abandoned, and its pass is run
/// again later.
const MOST_LOOPING: usize = 2;

pub(in crate::apps) struct Connection {
    state: Mutex<State>,
    is_free: Condvar,
    /// How long one exchange may take.
    limit: Duration,
    set_stuck: Box<dyn Fn(bool) + Send + Sync>,
    slow_exchanges: Arc<Mutex<Vec<Instant>>>,
    /// This is `None` unless the worker allows debuggers.
    pub debugger: Option<Arc<Debugger>>,
}

struct State {
    /// The socket, or `None` while an exchange has it.
    socket: Option<BufReader<UnixStream>>,
    is_stuck: bool,
    waiters: usize,
    /// The copies of workflows that were dropped while the interpreter was stuck. It has yet to be told to forget them.
    unforgotten: Vec<u64>,
}

/// One exchange with the interpreter. The exchange has the socket to itself until it is dropped.
pub(super) struct Exchange<'a> {
    connection: &'a Connection,
    socket: Option<BufReader<UnixStream>>,
    spent: Duration,
    counted_until: Instant,
    slow_since: Option<Instant>,
}

/// The interpreter that holds a copy of a workflow.
pub(in crate::apps) trait Host {
    /// Returns the connection, or `None` if the interpreter has gone.
    fn connection(&self) -> Option<&Connection>;

    /// Handles an error in an exchange, and returns why the current pass cannot go on.
    fn lost(&self, error: io::Error) -> Failure;
}

impl Connection {
    pub(super) fn of(
        socket: UnixStream,
        limit: Duration,
        set_stuck: Box<dyn Fn(bool) + Send + Sync>,
        debugger: Option<Arc<Debugger>>,
    ) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        socket.set_read_timeout(Some(TICK))?;
        socket.set_write_timeout(Some(TICK))?;
        let state =
            State { socket: Some(BufReader::new(socket)), is_stuck: false, waiters: 0, unforgotten: Vec::new() };
        Ok(Self {
            state: state.into(),
            is_free: Condvar::new(),
            limit,
            set_stuck,
            slow_exchanges: Arc::default(),
            debugger,
        })
    }

    /// Begins an exchange, once any other thread's exchange has ended. Returns `None` if the interpreter is stuck.
    pub(super) fn exchange(&self) -> Option<Exchange<'_>> {
        let mut state = lock(&self.state);
        state.waiters += 1;
        let waited = self.is_free.wait_while(state, |state| state.socket.is_none() && !state.is_stuck);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        state.waiters -= 1;
        let socket = Some(state.socket.take()?);
        Some(Exchange {
            connection: self,
            socket,
            spent: Duration::ZERO,
            counted_until: Instant::now(),
            slow_since: None,
        })
    }

    pub(super) fn forget_later(&self, copy: u64) {
        lock(&self.state).unforgotten.push(copy);
    }

    pub(super) fn take_unforgotten(&self) -> Vec<u64> {
        std::mem::take(&mut lock(&self.state).unforgotten)
    }
}

impl Transport for Connection {
    const ROLE: Role = Role::Journal;

    /// Limits an exchange to half of `--hang-timeout`, since a pass that lasts all of it would end the worker.
    fn new(socket: UnixStream, Peer { runtime, set_stuck, .. }: Peer) -> io::Result<Self> {
        // A CLI command has one thread, so it has no use for a second interpreter while the first is stuck.
        let set_stuck = if runtime.purpose.waits_for_interpreters { Box::new(drop) } else { set_stuck };
        let connection = Self::of(socket, runtime.purpose.hang_timeout / 2, set_stuck, runtime.debugger.clone())?;
        Ok(Self { slow_exchanges: runtime.slow_exchanges.clone(), ..connection })
    }
}

impl Host for InterpreterReservation<Connection> {
    fn connection(&self) -> Option<&Connection> {
        self.interpreter.process.is_alive().then_some(&self.interpreter.transport)
    }

    fn lost(&self, error: io::Error) -> Failure {
        let process = Arc::clone(&self.interpreter.process);
        if error.kind() == ErrorKind::ResourceBusy {
            process.kill("was killed, to make room for other runs".into(), false);
            self.retire();
            return Failure::too_many_slow_passes();
        }
        process.fail(&error);
        self.retire();
        let ending = self.pool.runtime.wait_for(async move { process.ended().await });
        let Some(ending) = ending.filter(|ending| ending.blamed) else { return Failure::no_interpreter() };
        Failure::new(kind::DEATHS, format_args!("the interpreter {}", ending.how))
    }
}

impl Exchange<'_> {
    pub fn send(&mut self, frame: &impl Serialize) -> io::Result<()> {
        self.write_all(&encode(frame))
    }

    pub fn next<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        read(self)
    }

    /// Repeats a call each time that the socket times out, for as long as the exchange may last.
    fn timed<T>(&mut self, mut call: impl FnMut(&mut BufReader<UnixStream>) -> io::Result<T>) -> io::Result<T> {
        loop {
            let outcome = call(self.socket.as_mut().expect("only dropping this takes it"));
            self.count_time()?;
            if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                return outcome;
            }
        }
    }

    fn count_time(&mut self) -> io::Result<()> {
        let (connection, now) = (self.connection, Instant::now());
        if connection.debugger.as_ref().is_some_and(|debugger| debugger.is_in_use()) {
            return Ok(());
        }
        self.spent += (now - std::mem::replace(&mut self.counted_until, now)).min(TICK * 2);
        if let Some(since) = self.slow_since {
            let is_looping = |other: &&Instant| **other < since && now - **other > timings::LOOPING_PASS;
            if lock(&connection.slow_exchanges).iter().filter(is_looping).count() >= MOST_LOOPING {
                return Err(ErrorKind::ResourceBusy.into());
            }
        } else if self.spent >= SLOW_PASS {
            self.slow_since = Some(now);
            lock(&connection.slow_exchanges).push(now);
            lock(&connection.state).is_stuck = true;
            connection.is_free.notify_all();
            (connection.set_stuck)(true);
        }
        if self.spent <= connection.limit {
            return Ok(());
        }
        let limit = humantime::format_duration(connection.limit);
        Err(io::Error::new(ErrorKind::TimedOut, format!("was killed, since a workflow looped or blocked for {limit}")))
    }
}

impl Read for Exchange<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.timed(|socket| socket.read(buffer))
    }
}

impl Write for Exchange<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.timed(|socket| socket.get_mut().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Exchange<'_> {
    fn drop(&mut self) {
        let connection = self.connection;
        if let Some(since) = self.slow_since {
            lock(&connection.slow_exchanges).retain(|other| *other != since);
            (connection.set_stuck)(false);
        }
        let mut state = lock(&connection.state);
        (state.socket, state.is_stuck) = (self.socket.take(), false);
        // A notification costs a system call even when no thread waits.
        if state.waiters > 0 {
            connection.is_free.notify_one();
        }
    }
}
