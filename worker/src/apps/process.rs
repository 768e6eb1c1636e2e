//! One interpreter as a process: starting it, bounding its life, and saying how it ended.
//!
//! Its frames pass over a socket that it gets as its stdin. Nothing prints there, and every wrapper passes that on.

use std::{
    io::{self, ErrorKind},
    net::Shutdown,
    os::{
        fd::OwnedFd,
        unix::{net::UnixStream, process::ExitStatusExt},
    },
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use durable_protocol::Role;
use nix::sys::signal::Signal;
use tokio::{
    io::AsyncWriteExt,
    net::unix::pipe::Receiver,
    process::{Child, Command},
    sync::{Notify, watch},
    time::{sleep, timeout},
};
use tracing::Instrument;

use super::{
    Purpose, Spec,
    crew::lock,
    frames::{encode, receive},
    hello::Hello,
    output::Output,
};
use crate::{error::Error, keeper::Keeper};

/// How long an interpreter has for its hooks, once its socket is closed.
pub(super) const TIME_TO_EXIT: Duration = Duration::from_secs(3);
/// The worker's own settings include the database's URL. These two are a client's.
const PASSED_ON: [&str; 2] = ["DURABLE_URL", "DURABLE_TOKEN"];

pub(super) struct Process {
    /// Once it has said hello.
    pid: OnceLock<u32>,
    socket: UnixStream,
    keeper: Mutex<Option<Keeper>>,
    /// Why it was killed, if that was here.
    cause: OnceLock<Ending>,
    asked_to_exit: AtomicBool,
    /// It closed its socket before that.
    broke_off: AtomicBool,
    greeted: Notify,
    closed: Notify,
    ended: watch::Sender<Option<Ending>>,
    gone: watch::Sender<bool>,
}

#[derive(Clone, Debug)]
pub(super) struct Ending {
    /// It follows "the interpreter".
    pub how: String,
    /// What it was running may be the cause.
    pub blamed: bool,
    by_signal: bool,
    /// It was asked to exit, and did.
    pub orderly: bool,
}

impl Process {
    /// Returns once the interpreter has said hello. The socket that it gives does not block.
    pub async fn start(spec: &Spec, role: Role, purpose: &Purpose) -> Result<(Arc<Self>, UnixStream, Hello), Error> {
        let cannot = |why: String| format!("the app {:?} cannot start: {why}", spec.name);
        let this = Self::spawn(spec, role, purpose).map_err(|error| {
            let why = cannot(format!("cannot run {} in {}: {error}", spec.program, spec.folder.display()));
            if [ErrorKind::NotFound, ErrorKind::PermissionDenied].contains(&error.kind()) {
                Error::Config(why)
            } else {
                Error::Internal(why)
            }
        })?;
        // A supervisor gives the whole worker all of that time.
        let patience = purpose.hang_timeout * 4 / 5;
        match timeout(patience, this.greet()).await {
            Ok(Ok((socket, hello))) => return Ok((this, socket, hello)),
            Ok(Err(error)) => this.fail(&error),
            Err(_) => {
                let (limit, remedy) =
                    (humantime::format_duration(patience), "have it call the SDK's main, or raise --hang-timeout");
                this.kill(format!("had not started after {limit} ({remedy})"), true);
            }
        }
        let Ending { how, by_signal, .. } = this.ended().await;
        let how = if how == "exited with code 0" { "exited at once: have it call the SDK's main" } else { &how };
        Err(if by_signal { Error::Internal } else { Error::Config }(cannot(format!("it {how}"))))
    }

    fn spawn(spec: &Spec, role: Role, purpose: &Purpose) -> io::Result<Arc<Self>> {
        let ((socket, theirs), (output, their_output)) = (UnixStream::pair()?, io::pipe()?);
        let output = Output::new(Receiver::from_owned_fd(output.into())?);
        let mut command = Command::new(&spec.program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"DURABLE_")) {
            if !PASSED_ON.iter().any(|it| name == *it) {
                command.env_remove(name);
            }
        }
        command.env_remove("TRACEPARENT").env_remove("TRACESTATE");
        command.args(&spec.args).current_dir(&spec.folder).envs(spec.environment.iter().cloned());
        match role {
            // Only its start can fix the order of Python's sets, which must be the same in every replay.
            Role::Journal => command.env("DURABLE_INTERPRETER", "workflows").env("PYTHONHASHSEED", "0"),
            Role::Activity => command.env("DURABLE_INTERPRETER", "activities"),
        };
        command.stdin(OwnedFd::from(theirs)).stdout(their_output.try_clone()?).stderr(their_output);
        let tether = purpose.tether.as_deref().filter(|_| role == Role::Activity);
        let (keeper, child) = Keeper::spawn(&mut command, None, tether)?;
        let (pid, cause, asked_to_exit, broke_off, greeted, closed, ended, gone) = Default::default();
        let this = Arc::new(Self {
            pid,
            socket,
            keeper: Some(keeper).into(),
            cause,
            asked_to_exit,
            broke_off,
            greeted,
            closed,
            ended,
            gone,
        });
        tokio::spawn(this.clone().watch(child, output).instrument(tracing::error_span!("app", name = spec.name)));
        Ok(this)
    }

    async fn greet(&self) -> io::Result<(UnixStream, Hello)> {
        self.socket.set_nonblocking(true)?;
        let mut socket = tokio::net::UnixStream::from_std(self.socket.try_clone()?)?;
        let mut hello: Hello = receive(&mut socket).await?;
        let welcome =
            hello.accept().map_err(|why| io::Error::new(ErrorKind::InvalidData, format!("is refused: {why}")))?;
        socket.write_all(&encode(&welcome)).await?;
        self.pid.get_or_init(|| hello.pid);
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
        let status =
            tokio::select! { status = child.wait() => status.ok(), () = reading => None, () = overstaying => None };
        let keeper = lock(&self.keeper).take().expect("only this takes it");
        keeper.signal(Signal::SIGKILL);
        self.socket.shutdown(Shutdown::Both).ok();

        // A shell reports its child's signal as a code. PHP's 255 is no signal's.
        let code = status.and_then(|status| status.code());
        let signal = status
            .and_then(|status| status.signal())
            .or(code.filter(|code| (129..=192).contains(code)).map(|code| code - 128));
        let how = match signal.map(|number| Signal::try_from(number).map_or(number.to_string(), |it| it.to_string())) {
            Some(signal) => format!("was killed by {signal}"),
            None => format!("exited with code {}", code.unwrap_or_default()),
        };
        let orderly = code == Some(0) && !self.broke_off.load(Relaxed);
        let by_signal = signal == Some(Signal::SIGKILL as i32);
        let mut ending = self.cause.get().cloned().unwrap_or(Ending { how, blamed: true, by_signal, orderly });
        let telling = async {
            let words = output.last_words().await;
            if !words.is_empty() {
                ending.how = format!("{}, after printing: {words}", ending.how);
            }
            self.ended.send_replace(Some(ending));
        };
        tokio::join!(telling, keeper.kill());
        self.gone.send_replace(true);
    }

    /// The first cause is the one that is told.
    pub fn kill(&self, how: String, blamed: bool) {
        if let Some(keeper) = &*lock(&self.keeper) {
            self.cause.get_or_init(|| Ending { how, blamed, by_signal: false, orderly: false });
            keeper.signal(Signal::SIGKILL);
        }
    }

    /// For when its socket is of no more use. One that has closed it is probably exiting, and its own cause is worth a wait.
    pub fn fail(&self, error: &io::Error) {
        match error.kind() {
            ErrorKind::InvalidData | ErrorKind::TimedOut => self.kill(error.to_string(), true),
            _ => {
                self.broke_off.store(!self.asked_to_exit.load(Relaxed), Relaxed);
                self.close();
            }
        }
    }

    /// Asks it to exit.
    pub fn close(&self) {
        self.asked_to_exit.store(true, Relaxed);
        self.socket.shutdown(Shutdown::Write).ok();
        self.closed.notify_one();
    }

    /// Has it killed then, whatever has become of this worker, unless this is called again first.
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        lock(&self.keeper).iter().for_each(|keeper| keeper.set_deadline(deadline));
    }

    pub fn is_alive(&self) -> bool {
        self.cause.get().is_none() && lock(&self.keeper).is_some()
    }

    /// Returns once even what has left its process group is gone, which takes some milliseconds to find out.
    pub async fn gone(&self) {
        self.gone.subscribe().wait_for(|gone| *gone).await.ok();
    }

    pub async fn ended(&self) -> Ending {
        let mut ended = self.ended.subscribe();
        let ending = ended.wait_for(Option::is_some).await.ok().and_then(|ending| ending.clone());
        ending.expect("this holds the sender")
    }

    /// Only Linux says.
    pub fn resident_bytes(&self) -> u64 {
        self.pid.get().and_then(|&pid| durable_protocol::resident_bytes(pid)).unwrap_or(0)
    }
}
