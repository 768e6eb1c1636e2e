//! The socket to an interpreter of activities, which carries many attempts at once. This module also checks that the
//! interpreter keeps answering.
//!
//! An attempt is only *offered*, with a time to begin by. The SDK sends `begun`, and then begins only if that time has
//! not passed. So if the time has passed and no `begun` is in the socket, the attempt will never run in that
//! interpreter, and can run elsewhere.

use std::{
    collections::HashMap,
    convert::Infallible,
    io::{self, ErrorKind},
    os::{fd::AsRawFd, unix::net::UnixStream},
    sync::{Arc, Mutex},
    time::{Duration, Instant, SystemTime, UNIX_EPOCH},
};

use durable_core::{
    activity::{AttemptState, Cost, Fault},
    journal::{Failure, Json, kind},
    registry::{Launch, Problem},
    timings,
};
use durable_protocol::Role;
use nix::{
    errno::Errno,
    sys::socket::{MsgFlags, recv},
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::unix::{OwnedReadHalf, OwnedWriteHalf},
    sync::{Notify, Semaphore, oneshot},
    time::{MissedTickBehavior, interval},
};
use tracing::Span;

use super::requests::Requests;
use crate::apps::{
    frames::{Done, FromActivities, Outcome, Text, ToActivities, encode, split},
    pool::{Peer, Transport},
    process::{lock, log},
};

/// How often offers, pings and leases are checked against the clock, while there are any to check.
const TICK: Duration = Duration::from_millis(50);
/// The shortest and the longest time that an interpreter has to begin an attempt. Each miss doubles the time, so an
/// interpreter that is merely slow still gets work.
const TIME_TO_BEGIN: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(4)];
const TIME_TO_BEGIN_IF_DEBUGGED: Duration = Duration::from_secs(365 * 86_400);
/// While this many requests are being served, no more frames are read from the interpreter.
const MAX_REQUESTS: usize = 256;
const READ_BYTES: usize = 16 * 1024;

pub(in crate::apps) struct Multiplexer(Arc<Shared>);

struct Shared {
    peer: Peer,
    state: Mutex<State>,
    has_output: Notify,
    has_attempts: Notify,
}

#[derive(Default)]
struct State {
    last: u64,
    attempts: HashMap<u64, Open>,
    /// The frames that wait to be written. Their number is bounded: a few for each attempt, one for each request, and
    /// one ping.
    output: Vec<u8>,
    /// Whether the interpreter has gone.
    is_closed: bool,
    /// When the lease was last passed on to the keeper. This is `None` while the keeper knows of no attempt.
    relayed: Option<Instant>,
    /// When the last ping was sent, and whether it is still unanswered.
    ping: Option<(Instant, bool)>,
    is_stuck: bool,
    /// The attempt that blocks the interpreter's event loop, if the SDK has named one.
    blocker: Option<u64>,
    time_to_begin: Duration,
}

struct Open {
    activity: Arc<str>,
    attempt_state: Arc<AttemptState>,
    span: Span,
    requests: Arc<Requests>,
    /// The time to begin by, in milliseconds since 1970. This is `None` once the attempt has begun or ended.
    begin_by: Option<u64>,
    /// When the SDK last said that the blocked event loop does not hold this attempt up.
    unaffected: Option<Instant>,
    /// Reports how the attempt's function ended. This is `None` once that has been reported.
    end: Option<oneshot::Sender<End>>,
    over: Option<oneshot::Sender<()>>,
}

/// How an attempt's function ended.
pub(super) enum End {
    /// None of the attempt's code has run, and none will run in this interpreter.
    NotBegun,
    /// The function returned. If something that the attempt started is still running, `lingering` resolves once that
    /// work or the interpreter has ended.
    Returned {
        outcome: Result<Json, Fault>,
        lingering: Option<oneshot::Receiver<()>>,
    },
    Died {
        has_begun: bool,
        was_alone: bool,
    },
}

/// A guard for an offered attempt. The attempt counts as being in its interpreter until the guard is dropped.
pub(super) struct AttemptGuard<'a>(&'a Shared, u64);

impl Transport for Multiplexer {
    const ROLE: Role = Role::Activity;

    fn new(socket: UnixStream, peer: Peer) -> io::Result<Self> {
        peer.process.set_idle();
        let (reader, writer) = tokio::net::UnixStream::from_std(socket)?.into_split();
        let state = State { time_to_begin: TIME_TO_BEGIN[0], ..State::default() }.into();
        let shared = Arc::new(Shared { peer, state, has_output: Notify::new(), has_attempts: Notify::new() });
        tokio::spawn(shared.clone().serve(reader, writer));
        Ok(Self(shared))
    }
}

impl Multiplexer {
    /// Offers an attempt to the interpreter. Returns `None` if the interpreter has gone, or has become stuck since the
    /// attempt got its reservation.
    pub(super) fn offer(
        &self,
        activity: &Arc<str>,
        launch: &Launch,
    ) -> Option<(AttemptGuard<'_>, oneshot::Receiver<End>)> {
        let (Launch { attempt_state, span, input, .. }, shared, (end, ended)) = (launch, &*self.0, oneshot::channel());
        let (input, checkpoint) = (Text::of_value(input), attempt_state.progress().1.as_ref().map(Text::of_value));
        let state = &mut *lock(&shared.state);
        if state.is_closed || state.is_stuck {
            return None;
        }
        state.last += 1;
        let time_to_begin =
            if shared.peer.runtime.is_debugged() { TIME_TO_BEGIN_IF_DEBUGGED } else { state.time_to_begin };
        let (attempt, begin_by) = (state.last, unix_millis(time_to_begin));
        let frame = ToActivities::Attempt {
            attempt,
            activity,
            input,
            run_id: &attempt_state.run_id,
            run_key: hex::encode(attempt_state.step.0.0),
            step: attempt_state.step.1.0,
            number: attempt_state.number,
            interruptions: attempt_state.interruptions,
            last_chance: attempt_state.is_last_chance,
            idempotency_key: &attempt_state.idempotency_key,
            trace: &attempt_state.trace,
            checkpoint,
            format: attempt_state.format,
            begin_by,
            holds_until: shared.holds_until(attempt_state),
        };
        let open = Open {
            activity: activity.clone(),
            attempt_state: attempt_state.clone(),
            span: span.clone(),
            requests: Requests::new(attempt_state.clone()).into(),
            begin_by: Some(begin_by),
            unaffected: None,
            end: Some(end),
            over: None,
        };
        state.attempts.insert(attempt, open);
        if state.relayed.is_none() {
            shared.set_keepers_deadline(state);
        }
        shared.send(state, &frame);
        shared.has_attempts.notify_one();
        Some((AttemptGuard(shared, attempt), ended))
    }

    pub(super) fn has_one_slot(&self) -> bool {
        self.0.peer.has_one_slot
    }

    pub(super) fn is_open(&self) -> bool {
        !lock(&self.0.state).is_closed
    }

    /// Whether any attempt is running whose outcome still counts. An attempt that a blocked interpreter has long held
    /// up is left out, since it may be waiting for the very attempt that will not stop.
    pub(super) fn has_healthy_attempts(&self) -> bool {
        let state = lock(&self.0.state);
        let is_hung = matches!(state.ping, Some((sent, true)) if sent.elapsed() > timings::LONGEST_BUSY_SILENCE);
        let gets_on = |open: &Open| {
            !is_hung || open.unaffected.is_some_and(|said| said.elapsed() < timings::LONGEST_BUSY_SILENCE)
        };
        state.attempts.values().any(|it| it.end.is_some() && it.attempt_state.holds() && gets_on(it))
    }
}

impl AttemptGuard<'_> {
    pub fn stop(&self) {
        self.0.send(&mut lock(&self.0.state), &ToActivities::Stop { attempt: self.1 });
    }
}

impl Drop for AttemptGuard<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).attempts.remove(&self.1);
    }
}

impl Open {
    fn finish(&mut self, end: End) {
        self.begin_by = None;
        if let Some(sender) = self.end.take() {
            sender.send(end).ok();
        }
    }

    fn returned(&mut self, done: &Done, mut outcome: Result<Json, Fault>) {
        // An attempt that saw its lease run out may have given up early, so its result means nothing.
        if done.lapsed {
            let cause = Failure::new(kind::ERROR, "the attempt found that its lease had run out");
            outcome = Err(Fault { cost: Cost::Interruption { blamed: false, has_begun: true }, ..Fault::new(cause) });
        }
        let (over, lingering) = done.lingers.then(oneshot::channel).unzip();
        self.over = over;
        self.finish(End::Returned { outcome, lingering });
    }
}

impl Shared {
    fn send(&self, state: &mut State, frame: &ToActivities<'_>) {
        state.output.extend(encode(frame));
        self.has_output.notify_one();
    }

    async fn serve(self: Arc<Self>, reader: OwnedReadHalf, writer: OwnedWriteHalf) {
        let error = tokio::select! {
            Err(error) = self.listen(reader) => error,
            never = self.write(writer) => match never {},
        };
        self.peer.process.fail(&error);
        let state = &mut *lock(&self.state);
        let was_alone = state.attempts.len() == 1;
        state.is_closed = true;
        for open in state.attempts.values_mut() {
            open.over = None;
            open.finish(End::Died { has_begun: open.begin_by.is_none(), was_alone });
        }
    }

    async fn write(&self, mut writer: OwnedWriteHalf) -> Infallible {
        loop {
            self.has_output.notified().await;
            let output = std::mem::take(&mut lock(&self.state).output);
            // A failed write is ignored, so that the frames which the interpreter has already sent are still read.
            writer.write_all(&output).await.ok();
        }
    }

    async fn listen(self: &Arc<Self>, mut reader: OwnedReadHalf) -> io::Result<Infallible> {
        let (mut input, permits, mut ticks) = (Vec::new(), Arc::new(Semaphore::new(MAX_REQUESTS)), interval(TICK));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut is_watching = false;
        loop {
            input.reserve(READ_BYTES);
            tokio::select! {
                read = reader.read_buf(&mut input) => if read? == 0 {
                    return Err(ErrorKind::UnexpectedEof.into());
                },
                () = self.has_attempts.notified(), if !is_watching => is_watching = true,
                _ = ticks.tick(), if is_watching => is_watching = self.check(&reader),
            }
            let mut unread = &input[..];
            while let Some(frame) = split(&mut unread)? {
                self.hear(frame, &permits).await?;
            }
            input.drain(..input.len() - unread.len());
            if input.is_empty() {
                input.shrink_to(READ_BYTES * 2);
            }
        }
    }

    fn with<T>(&self, attempt: u64, then: impl FnOnce(&mut Open) -> T) -> Option<T> {
        lock(&self.state).attempts.get_mut(&attempt).map(then)
    }

    async fn hear(self: &Arc<Self>, frame: FromActivities, permits: &Arc<Semaphore>) -> io::Result<()> {
        match frame {
            FromActivities::Begun { attempt } => drop(self.with(attempt, |open| open.begin_by = None)),
            FromActivities::Declined { attempt, now } => {
                if now > unix_millis(TIME_TO_BEGIN[0]) {
                    let why = "was killed, since its clock is ahead of its worker's, so that it could begin no attempt";
                    return Err(io::Error::new(ErrorKind::InvalidData, why));
                }
                let state = &mut *lock(&self.state);
                if let Some(open) = state.attempts.get_mut(&attempt) {
                    open.finish(End::NotBegun);
                    state.time_to_begin = (state.time_to_begin * 2).min(TIME_TO_BEGIN[1]);
                }
            }
            FromActivities::Done { attempt, done } => {
                let outcome = done.read();
                self.with(attempt, |open| open.returned(&done, outcome));
            }
            FromActivities::Over { attempt } => drop(self.with(attempt, |open| open.over = None)),
            FromActivities::Heartbeat { attempt } => drop(self.with(attempt, |open| open.requests.heartbeat())),
            FromActivities::Pong => {
                let mut state = lock(&self.state);
                (state.ping, state.blocker) = (Some((Instant::now(), false)), None);
                drop(state);
                self.set_stuck(false);
            }
            FromActivities::Blocked { attempt, unaffected } => {
                lock(&self.state).blocker = attempt;
                for attempt in unaffected {
                    self.with(attempt, |open| open.unaffected = Some(Instant::now()));
                }
            }
            FromActivities::Log { attempt, text } => {
                match attempt.and_then(|it| self.with(it, |open| (open.span.clone(), open.attempt_state.clone()))) {
                    Some((span, attempt_state)) => span.in_scope(|| log(&text, |line| attempt_state.log(line))),
                    None => log(&text, drop),
                }
            }
            FromActivities::Debugging => {
                if let Some(debugger) = &self.peer.runtime.debugger {
                    debugger.note_in_use();
                }
                self.send_leases(&mut lock(&self.state));
                self.set_stuck(false);
            }
            FromActivities::Ask { attempt, ask, about } => {
                let requests = self.with(attempt, |open| open.end.as_ref().map(|_| open.requests.clone())).flatten();
                let (this, permit) = (self.clone(), permits.clone().acquire_owned().await);
                tokio::spawn(async move {
                    let outcome = match requests {
                        Some(requests) => requests.serve(about).await,
                        None => Err(Failure::new(kind::ERROR, "the attempt has ended").retryable()),
                    };
                    let reply = ToActivities::Reply { ask, outcome: Outcome::of(outcome) };
                    this.send(&mut lock(&this.state), &reply);
                    drop(permit);
                });
            }
        }
        Ok(())
    }

    /// Passes on the lease, expires late offers and pings the interpreter, as each falls due. The caller must have
    /// handled every whole frame that it has read. Returns whether another check is needed.
    fn check(&self, reader: &OwnedReadHalf) -> bool {
        let (now, wall) = (Instant::now(), unix_millis(Duration::ZERO));
        // The delay may be this worker's own, so the interpreter counts as late only if the socket is empty.
        let peeked = recv(reader.as_ref().as_raw_fd(), &mut [0], MsgFlags::MSG_PEEK | MsgFlags::MSG_DONTWAIT);
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        self.relay_lease(state);
        if peeked != Err(Errno::EAGAIN) || self.peer.runtime.is_debugged() {
            return true;
        }
        let mut has_missed = false;
        for open in state.attempts.values_mut().filter(|open| open.begin_by.is_some_and(|due| due < wall)) {
            open.finish(End::NotBegun);
            has_missed = true;
        }
        if has_missed && !state.is_stuck {
            state.time_to_begin = (state.time_to_begin * 2).min(TIME_TO_BEGIN[1]);
        }
        let is_busy = !state.attempts.is_empty();
        let silence = match state.ping {
            Some((sent, true)) => Some(now.saturating_duration_since(sent)),
            Some((last, false)) if !has_missed && now.saturating_duration_since(last) < timings::INTERPRETER_PING => {
                None
            }
            _ if has_missed || is_busy && !self.peer.has_one_slot => {
                state.ping = Some((now, true));
                self.send(state, &ToActivities::Ping);
                Some(Duration::ZERO)
            }
            _ => None,
        };
        if let Some(silence) = silence {
            self.act_on_silence(state, silence);
        }
        let is_watching = is_busy || silence.is_some() || state.relayed.is_some();
        drop(guard);
        if has_missed || silence.is_some_and(|silence| silence > timings::INTERPRETER_PING) {
            self.set_stuck(true);
        }
        is_watching
    }

    /// Kills a long-silent interpreter that has no attempts, and reports the attempts that may be blocking a busy one.
    /// Only the attempts' own timeouts end them, since the interpreter may just be busy.
    fn act_on_silence(&self, state: &State, silence: Duration) {
        let process = &self.peer.process;
        if silence > timings::LONGEST_IDLE_SILENCE && state.attempts.is_empty() {
            process.kill("was killed, since it had stopped answering".into(), true);
        }
        if silence < timings::WORTH_REPORTING {
            return;
        }
        let running = state.attempts.iter().filter(|(_, open)| open.end.is_some() && open.begin_by.is_none());
        let named = Vec::from_iter(running.filter(|(attempt, _)| state.blocker.is_none_or(|it| it == **attempt)));
        for (_, Open { activity, attempt_state, .. }) in &named {
            let does = if named.len() == 1 { "blocks" } else { "blocks, or is held up in," };
            let what =
                format_args!("an attempt of {activity} {does} its interpreter, which is process {}", process.pid());
            self.peer.runtime.bad_runs.note(&attempt_state.run_id, Problem::Blocks, what);
        }
    }

    fn set_stuck(&self, is_stuck: bool) {
        if std::mem::replace(&mut lock(&self.state).is_stuck, is_stuck) != is_stuck {
            (self.peer.set_stuck)(is_stuck);
        }
    }

    /// Tells the keeper and the interpreter how long the attempts' lease lasts, if an update is due.
    fn relay_lease(&self, state: &mut State) {
        let Some(relayed) = state.relayed else { return };
        let Some(interval) = state.attempts.values().map(|open| open.attempt_state.lease.relay_interval()).min() else {
            state.relayed = None;
            return self.peer.process.set_idle();
        };
        if relayed.elapsed() < interval {
            return;
        }
        self.set_keepers_deadline(state);
        // No leases are queued for an interpreter that is not reading. It gets the latest once it reads again.
        if state.output.is_empty() && !self.peer.runtime.is_debugged() {
            self.send_leases(state);
        }
    }

    fn send_leases(&self, state: &mut State) {
        let attempts = state.attempts.iter().map(|(&attempt, open)| (attempt, self.holds_until(&open.attempt_state)));
        let frame = ToActivities::Lease { attempts: attempts.collect() };
        self.send(state, &frame);
    }

    /// Returns when an attempt's lease ends, if it has one. The time is in Unix milliseconds, which every language can
    /// read. An interpreter that a debugger has stopped cannot hear that the lease has been renewed, so it gets none.
    fn holds_until(&self, attempt_state: &AttemptState) -> Option<u64> {
        let end = attempt_state.lease.end().filter(|_| !self.peer.runtime.is_debugged())?;
        Some(unix_millis(Instant::from(end).saturating_duration_since(Instant::now())))
    }

    fn set_keepers_deadline(&self, state: &mut State) {
        let deadline = state.attempts.values().filter_map(|open| open.attempt_state.lease.kill_deadline()).min();
        self.peer.process.set_deadline(deadline.map(Into::into));
        state.relayed = Some(Instant::now());
    }
}

fn unix_millis(from_now: Duration) -> u64 {
    (SystemTime::now() + from_now).duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
