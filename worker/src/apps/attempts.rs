//! An app's activities, as the engine sees them. Each attempt is sent to an interpreter, which may have many at once.

use std::{
    collections::HashMap,
    io,
    os::unix::net::UnixStream,
    sync::{Arc, Mutex},
    time::Duration,
};

use durable_protocol::Role;
use futures_util::FutureExt;
use tokio::{
    fs::File,
    io::{AsyncWriteExt, BufReader},
    net::unix::{OwnedReadHalf, OwnedWriteHalf},
    sync::{Notify, Semaphore, mpsc, oneshot},
    time::{sleep, timeout},
};
use tracing::Span;

use super::{
    crew::{Crew, lock},
    frames::{FromActivities, Outcome, Request, Text, ToActivities, encode, receive},
    output::log,
    pool::{Link, Pool, Seat},
    process::Process,
};
use crate::{
    activity::{Attempt, Core, Cost, Fault},
    error::Error,
    journal::{Failure, Json, kind},
    registry::{Function, Launch},
};

/// How long an attempt has to stop, before its interpreter is given up.
const GRACE: Duration = Duration::from_secs(3);
/// How long the other attempts in that interpreter then have to finish. Those that are at most once have as long as they need.
const NEIGHBOURS_GRACE: Duration = Duration::from_secs(10);
/// While this many requests are being served, no more is read.
const MAX_REQUESTS: usize = 256;

pub(super) struct Switchboard(Arc<Board>);

struct Board {
    process: Arc<Process>,
    /// Its senders bound it: two frames for each attempt in hand, and one for each request.
    frames: mpsc::UnboundedSender<Vec<u8>>,
    calls: Mutex<Calls>,
    began: Notify,
}

#[derive(Default)]
struct Calls {
    last: u64,
    open: HashMap<u64, Open>,
    /// The interpreter has gone.
    closed: bool,
    /// Its keeper has a deadline.
    armed: bool,
}

struct Open {
    core: Arc<Core>,
    span: Span,
    at_most_once: bool,
    done: oneshot::Sender<Result<Json, Fault>>,
}

pub(super) fn function(name: &str, pool: Arc<Pool<Switchboard>>) -> Function {
    let (name, runtime) = (Arc::<str>::from(name), pool.crew.runtime.clone());
    Function::elsewhere(
        move || pool.clone().seat().map(|seat| Box::new(seat) as _).boxed(),
        move |mut launch| {
            let seat = launch.seat.take().and_then(|seat| seat.downcast().ok()).expect("it was given a seat");
            // A task of its own, since the interpreter must be seen to stop even if the engine's is dropped.
            let attempt = runtime.spawn(attempt(name.clone(), launch, *seat));
            async move { attempt.await.unwrap_or_else(|_| Err(lost(Failure::no_interpreter(), false))) }
        },
    )
}

async fn attempt(name: Arc<str>, launch: Launch, seat: Seat<Switchboard>) -> Result<Json, Fault> {
    launch.check_wanted()?;
    let board = &seat.member.link.0;
    let Some((number, done)) = board.open(&name, &launch) else { return Err(lost(Failure::no_interpreter(), false)) };
    let stopping = async {
        launch.core.held.clone().wait_for(|held| !held).await.ok();
        board.send(&ToActivities::Stop { attempt: number });
        sleep(GRACE).await;
        seat.retire();
        launch
            .span
            .in_scope(|| tracing::warn!("the attempt was told to stop and has not, so its interpreter will be killed"));
        timeout(NEIGHBOURS_GRACE, board.until_none(|_| true)).await.ok();
        board.until_none(|other| other.at_most_once).await;
        board.process.kill("was killed, since an attempt would not stop".into(), false);
        std::future::pending().await
    };
    let outcome = tokio::select! {
        biased;
        outcome = done => outcome,
        never = stopping => never,
    };
    let Err(_) = outcome else { return outcome.expect("it is no error") };
    let ending = board.process.ended().await;
    if launch.must_not_overlap {
        board.process.gone().await;
    }
    Err(lost(Failure::new(kind::DEATHS, format_args!("the interpreter {}", ending.how)), ending.blamed))
}

fn lost(cause: Failure, blamed: bool) -> Fault {
    Fault { cost: Cost::Interruption { blamed }, ..Fault::new(cause) }
}

impl Link for Switchboard {
    const ROLE: Role = Role::Activity;

    fn new(socket: UnixStream, process: Arc<Process>, _: &Arc<Crew>) -> io::Result<Self> {
        let ((reader, writer), (frames, to_write)) =
            (tokio::net::UnixStream::from_std(socket)?.into_split(), mpsc::unbounded_channel());
        let board = Arc::new(Board { process, frames, calls: Mutex::default(), began: Notify::new() });
        tokio::spawn(board.clone().serve(reader, writer, to_write));
        Ok(Self(board))
    }
}

impl Board {
    fn open(&self, activity: &str, launch: &Launch) -> Option<(u64, oneshot::Receiver<Result<Json, Fault>>)> {
        let (Launch { core, span, input, at_most_once, .. }, (done, outcome)) = (launch, oneshot::channel());
        let attempt = {
            let calls = &mut *lock(&self.calls);
            if calls.closed {
                return None;
            }
            calls.last += 1;
            calls
                .open
                .insert(calls.last, Open { core: core.clone(), span: span.clone(), at_most_once: *at_most_once, done });
            if !calls.armed && self.relay_lease(calls).is_some() {
                self.began.notify_one();
            }
            calls.last
        };
        let checkpoint = core.progress().1.as_ref().map(Text::of_value);
        self.send(&ToActivities::Attempt {
            attempt,
            activity,
            input: Text::of_value(input),
            run_id: &core.run_id,
            run_key: hex::encode(core.step.0.0),
            step: core.step.1.0,
            number: core.number,
            interruptions: core.interruptions,
            idempotency_key: &core.idempotency_key,
            trace: &core.trace,
            checkpoint,
            format: core.format,
        });
        Some((attempt, outcome))
    }

    fn send(&self, frame: &ToActivities<'_>) {
        self.frames.send(encode(frame)).ok();
    }

    /// Waits until no such attempt is running that is still wanted.
    async fn until_none(&self, such: fn(&Open) -> bool) {
        while lock(&self.calls).open.values().any(|it| it.core.holds() && such(it)) {
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Tells the keeper when the attempts must be over, if they have a lease. Gives how soon to do that again.
    fn relay_lease(&self, calls: &mut Calls) -> Option<Duration> {
        let leases = calls.open.values().map(|it| &it.core.lease);
        let first = leases.filter_map(|lease| Some((lease.last_moment()?, lease.relay_interval()))).min();
        if std::mem::replace(&mut calls.armed, first.is_some()) || calls.armed {
            self.process.set_deadline(first.map(|(last_moment, _)| last_moment.into()));
        }
        first.map(|(_, interval)| interval)
    }

    async fn serve(
        self: Arc<Self>,
        reader: OwnedReadHalf,
        mut writer: OwnedWriteHalf,
        mut frames: mpsc::UnboundedReceiver<Vec<u8>>,
    ) {
        let writing = async {
            let mut batch = Vec::new();
            // After an error, what the interpreter has sent is still read.
            while frames.recv_many(&mut batch, 64).await > 0 && writer.write_all(&batch.concat()).await.is_ok() {
                batch.clear();
            }
            std::future::pending().await
        };
        let relaying = async {
            loop {
                let interval = self.relay_lease(&mut lock(&self.calls));
                match interval {
                    Some(interval) => sleep(interval).await,
                    None => self.began.notified().await,
                }
            }
        };
        let error = tokio::select! { error = self.listen(reader) => error, never = writing => never, never = relaying => never };
        self.process.fail(&error);
        let calls = &mut *lock(&self.calls);
        calls.closed = true;
        calls.open.clear();
    }

    async fn listen(self: &Arc<Self>, reader: OwnedReadHalf) -> io::Error {
        let (mut reader, requests) = (BufReader::new(reader), Arc::new(Semaphore::new(MAX_REQUESTS)));
        let find = |attempt| lock(&self.calls).open.get(&attempt).map(|it| (it.core.clone(), it.span.clone()));
        loop {
            match receive(&mut reader).await {
                Err(error) => return error,
                Ok(FromActivities::Done { attempt, done }) => {
                    let outcome = done.read();
                    lock(&self.calls).open.remove(&attempt).map(|open| open.done.send(outcome));
                }
                Ok(FromActivities::Heartbeat { attempt }) => {
                    find(attempt).into_iter().for_each(|(core, _)| handle(core).heartbeat())
                }
                Ok(FromActivities::Log { attempt, text }) => {
                    attempt.and_then(find).map_or_else(Span::none, |(_, span)| span).in_scope(|| log(&text));
                }
                Ok(FromActivities::Ask { attempt, ask, about }) => {
                    let (this, found, permit) = (self.clone(), find(attempt), requests.clone().acquire_owned().await);
                    tokio::spawn(async move {
                        let over = Err(Error::Conflict("the attempt has ended".into()));
                        let outcome = if let Some((core, _)) = found { serve(handle(core), about).await } else { over };
                        this.send(&ToActivities::Reply { ask, outcome: Outcome::of(outcome.map_err(refusal)) });
                        drop(permit);
                    });
                }
            }
        }
    }
}

fn handle(core: Arc<Core>) -> Attempt {
    Attempt { core, state: Arc::new(()) }
}

async fn serve(attempt: Attempt, request: Request) -> Result<Json, Error> {
    let unusable = |path: &str, error| Error::Internal(format!("cannot open {path}: {error}"));
    match request {
        Request::Checkpoint { value } => attempt.store_checkpoint(value.value("checkpoint")).await?,
        Request::Progress { value } => attempt.set_progress(&value.value("progress")?)?,
        Request::Stream { value } => attempt.stream(&value.value("stream's item")?).await?,
        Request::PutBlob { path } => {
            let file = File::open(&path).await.map_err(|error| unusable(&path, error))?;
            return Ok(Json::encode("blob", &attempt.put_blob(file).await?)?);
        }
        Request::ReadBlob { blob, path } => {
            let mut file = File::create(&path).await.map_err(|error| unusable(&path, error))?;
            attempt.read_blob(&blob.value("blob")?.decode("blob")?, &mut file).await?;
            file.flush().await.map_err(|error| Error::Internal(format!("cannot write {path}: {error}")))?;
        }
    }
    Ok(Json::default())
}

/// What an attempt fails with, if it does not deal with the error.
fn refusal(error: Error) -> Failure {
    match error {
        Error::Invalid(_) | Error::TooLarge(_) => Failure::new(kind::PAYLOAD, error),
        _ => Failure::new(kind::ERROR, error).retryable(),
    }
}
