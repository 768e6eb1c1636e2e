//! The process of one interpreter. This module starts the process, bounds its life, and reports how it ended.

mod listener;
mod output;

use std::{
    fs::File,
    io::{self, ErrorKind},
    net::Shutdown,
    os::unix::{net::UnixStream, process::ExitStatusExt},
    pin::pin,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use durable_core::error::Error;
use durable_protocol::Role;
use nix::{sys::signal::Signal, unistd::Pid};
use tokio::{
    io::AsyncWriteExt,
    net::unix::pipe::Receiver,
    sync::{Notify, watch},
    time::{sleep, timeout},
};
use tracing::Instrument;

use self::{
    listener::Listener,
    output::{Author, Output},
};
use super::{
    frames::{encode, receive},
    hello::Hello,
    spec::{Debuggers, Purpose, Spec},
};
use crate::keeper::{Child, Keeper};

pub(super) use self::output::log;

/// How long an interpreter has to run its hooks and exit, once its socket is closed.
const TIME_TO_EXIT: Duration = Duration::from_secs(3);
/// A warning is logged when an interpreter takes this long to start.
const SLOW_START: Duration = Duration::from_secs(10);
/// The only `DURABLE_` variables that an app inherits from the worker. The app's client needs them.
const PASSED_ON: [&str; 2] = ["DURABLE_URL", "DURABLE_TOKEN"];

pub(super) struct Process {
    pub author: Arc<Author>,
    /// The socket and the pid of the app's process, once it has connected. That process may be a wrapper's child.
    connection: OnceLock<(UnixStream, Pid)>,
    /// The interpreter's keeper, or `None` once the interpreter has ended.
    keeper: Mutex<Option<Keeper>>,
    /// Why this worker killed the interpreter, if it did.
    cause: OnceLock<Ending>,
    asked_to_exit: AtomicBool,
    /// Whether the interpreter closed its socket before it was asked to exit.
    broke_off: AtomicBool,
    greeted: Notify,
    closed: Notify,
    ended: watch::Sender<Option<Ending>>,
    gone: watch::Sender<bool>,
}

#[derive(Clone, Debug)]
pub(super) struct Ending {
    /// How the interpreter ended, as words that follow "the interpreter" in a sentence.
    pub how: String,
    /// Whether the code that the interpreter was running may have caused its end.
    pub blamed: bool,
    by_signal: bool,
    /// Whether the interpreter exited with code 0, and had not closed its socket before it was asked to.
    pub orderly: bool,
}

impl Process {
    /// Starts an interpreter, and returns once it has sent its hello. The returned socket is non-blocking. `spawned`
    /// gets the process as soon as it exists.
    pub async fn start(
        spec: &Spec,
        role: Role,
        purpose: &Purpose,
        spawned: impl FnOnce(&Arc<Self>),
    ) -> Result<(Arc<Self>, UnixStream, Hello), Error> {
        let cannot = |why: String| format!("the app {:?} cannot start: {why}", spec.name);
        let (this, listener) = Self::spawn(spec, role, purpose).await.map_err(|error| {
            let (program, folder) = (&spec.invocation.program, spec.invocation.folder.display());
            let why = cannot(format!("cannot run {program} in {folder}: {error}"));
            if [ErrorKind::NotFound, ErrorKind::PermissionDenied].contains(&error.kind()) {
                Error::Config(why)
            } else {
                Error::Internal(why)
            }
        })?;
        spawned(&this);
        let limit = humantime::format_duration(purpose.start_timeout);
        let greeting = async {
            let mut greeting = pin!(this.greet(listener, purpose.debuggers.as_ref()));
            if let Ok(greeted) = timeout(SLOW_START, &mut greeting).await {
                return greeted;
            }
            tracing::warn!("the app {:?} has not called the SDK's main yet, and has {limit} to do so", spec.name);
            greeting.await
        };
        match timeout(purpose.start_timeout, greeting).await {
            Ok(Ok((socket, hello))) => return Ok((this, socket, hello)),
            Ok(Err(error)) => this.fail(&error),
            Err(_) => {
                let remedy = "have it call the SDK's main, or raise --start-timeout";
                this.kill(format!("had not started after {limit} ({remedy})"), true);
            }
        }
        let Ending { how, by_signal, .. } = this.ended().await;
        let how = if how == "exited with code 0" { "exited at once: have it call the SDK's main" } else { &how };
        Err(if by_signal { Error::Internal } else { Error::Config }(cannot(format!("it {how}"))))
    }

    async fn spawn(spec: &Spec, role: Role, purpose: &Purpose) -> io::Result<(Arc<Self>, Listener)> {
        let (listener, (output, their_output)) = (Listener::bind()?, io::pipe()?);
        let output = Output::new(Receiver::from_owned_fd(output.into())?)?;
        let mut invocation = spec.invocation.clone();
        let passed_on = PASSED_ON.into_iter().filter_map(|name| Some((name.into(), std::env::var(name).ok()?)));
        invocation.environment.splice(..0, passed_on);
        let mut set = |name: &str, value: &str| invocation.environment.push((name.into(), value.into()));
        set("DURABLE_SOCKET", &listener.address());
        set("DURABLE_INTERPRETER", if role == Role::Journal { "workflows" } else { "activities" });
        if role == Role::Journal {
            // The order of Python's sets must be the same in every replay, and can be fixed only as Python starts.
            set("PYTHONHASHSEED", "0");
        }
        let stdio = [File::open("/dev/null")?.into(), their_output.try_clone()?.into(), their_output.into()];
        let supervisor_pipe = purpose.supervisor_pipe.as_deref().filter(|_| role == Role::Activity);
        let (keeper, child) = Keeper::spawn(&invocation, stdio, None, supervisor_pipe).await?;
        let (connection, cause, asked_to_exit, broke_off, greeted, closed, ended, gone) = Default::default();
        let (keeper, author) = (Some(keeper).into(), output.author.clone());
        let this = Arc::new(Self {
            author,
            connection,
            keeper,
            cause,
            asked_to_exit,
            broke_off,
            greeted,
            closed,
            ended,
            gone,
        });
        tokio::spawn(this.clone().watch(child, output).instrument(tracing::error_span!("app", name = spec.name)));
        Ok((this, listener))
    }

    async fn greet(&self, listener: Listener, debuggers: Option<&Debuggers>) -> io::Result<(UnixStream, Hello)> {
        let (socket, pid) = tokio::select! {
            accepted = listener.accept(|peer| lock(&self.keeper).as_ref().is_some_and(|it| it.keeps(peer))) => accepted?,
            _ = self.ended() => return Err(ErrorKind::UnexpectedEof.into()),
        };
        self.connection.set((socket.try_clone()?, pid)).expect("it is greeted once");
        let mut socket = tokio::net::UnixStream::from_std(socket)?;
        let mut hello: Hello = receive(&mut socket).await?;
        let welcome = hello
            .accept(debuggers)
            .map_err(|why| io::Error::new(ErrorKind::InvalidData, format!("is refused: {why}")))?;
        socket.write_all(&encode(&welcome)).await?;
        self.greeted.notify_one();
        Ok((socket.into_std()?, hello))
    }

    async fn watch(self: Arc<Self>, mut child: Child, mut output: Output) {
        let reading = async {
            tokio::select! {
                () = self.greeted.notified() => output.begin_logging(),
                () = output.read() => {}
            }
            output.read().await;
            std::future::pending().await
        };
        let overstaying = async {
            self.closed.notified().await;
            sleep(TIME_TO_EXIT).await;
            self.kill("did not exit when its socket was closed".into(), true);
            std::future::pending().await
        };
        let status = tokio::select! { status = child.wait() => status, () = reading => None, () = overstaying => None };
        lock(&self.keeper).take().expect("only this takes it").kill();
        self.shut_down_socket(Shutdown::Both);

        // A shell reports its child's signal as the exit code 128 + N. PHP's code 255 stands for no signal.
        let code = status.and_then(|status| status.code());
        let signal = status
            .map_or(Some(Signal::SIGKILL as i32), |status| status.signal())
            .or(code.filter(|code| (129..=192).contains(code)).map(|code| code - 128));
        let how = match signal.map(|number| Signal::try_from(number).map_or(number.to_string(), |it| it.to_string())) {
            Some(signal) => format!("was killed by {signal}"),
            None => format!("exited with code {}", code.unwrap_or_default()),
        };
        let orderly = code == Some(0) && !self.broke_off.load(Relaxed);
        let by_signal = signal == Some(Signal::SIGKILL as i32);
        let mut ending = self.cause.get().cloned().unwrap_or(Ending { how, blamed: true, by_signal, orderly });
        let telling = async {
            let words = output.output_tail().await;
            if !words.is_empty() {
                ending.how = format!("{}, after printing: {words}", ending.how);
            }
            self.ended.send_replace(Some(ending));
        };
        tokio::join!(telling, child.gone());
        self.gone.send_replace(true);
    }

    /// Kills the interpreter. If this is called more than once, the first cause is the one reported.
    pub fn kill(&self, how: String, blamed: bool) {
        if let Some(keeper) = &*lock(&self.keeper) {
            self.cause.get_or_init(|| Ending { how, blamed, by_signal: false, orderly: false });
            keeper.kill();
        }
    }

    /// Ends the interpreter after an error on its socket. An interpreter that has closed the socket is probably
    /// exiting, so it is given time to do so, and its own cause is reported.
    pub fn fail(&self, error: &io::Error) {
        match error.kind() {
            ErrorKind::InvalidData | ErrorKind::TimedOut => self.kill(error.to_string(), true),
            _ => {
                self.broke_off.store(!self.asked_to_exit.load(Relaxed), Relaxed);
                self.close();
            }
        }
    }

    /// Asks the interpreter to exit, by closing the worker's side of its socket.
    pub fn close(&self) {
        self.asked_to_exit.store(true, Relaxed);
        self.shut_down_socket(Shutdown::Write);
        self.closed.notify_one();
    }

    fn shut_down_socket(&self, how: Shutdown) {
        if let Some((socket, _)) = self.connection.get() {
            socket.shutdown(how).ok();
        }
    }

    /// Returns the pid of the process that runs the app's code.
    pub fn pid(&self) -> Pid {
        self.connection.get().expect("only one that has been greeted is given out").1
    }

    /// Whether a process that began after `since` has outlived its parent. The interpreter's own children count too if
    /// it runs one attempt at a time. Otherwise only the SDK knows which attempt they belong to.
    pub fn has_strays(&self, since: Instant, has_one_slot: bool) -> bool {
        lock(&self.keeper).as_ref().is_some_and(|it| it.has_any_since(since, has_one_slot.then(|| self.pid())))
    }

    /// Has the keeper kill the interpreter at `deadline`, whatever has become of this worker. A later call replaces the
    /// deadline.
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        for keeper in lock(&self.keeper).iter() {
            keeper.set_deadline(deadline);
        }
    }

    /// See [`Keeper::set_idle`].
    pub fn set_idle(&self) {
        lock(&self.keeper).iter().for_each(Keeper::set_idle);
    }

    pub fn is_alive(&self) -> bool {
        self.cause.get().is_none() && lock(&self.keeper).is_some()
    }

    pub fn has_connected(&self) -> bool {
        self.connection.get().is_some()
    }

    /// Returns once the interpreter and all its descendants are gone, even those that have left its process group.
    pub async fn gone(&self) {
        self.gone.subscribe().wait_for(|gone| *gone).await.ok();
    }

    pub async fn ended(&self) -> Ending {
        let mut ended = self.ended.subscribe();
        let ending = ended.wait_for(Option::is_some).await.ok().and_then(|ending| ending.clone());
        ending.expect("this holds the sender")
    }

    pub fn resident_bytes(&self) -> u64 {
        durable_protocol::resident_bytes(self.pid().as_raw() as u32).unwrap_or(0)
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
