//! Makes a command, and all that it spawned, die with its attempt and with its worker. An app's interpreter is run as
//! such a command too.
//!
//! A command's parent is its *keeper*: a second process of this executable, which adopts the command's orphans. The
//! keeper kills them all when its socket to the worker closes, as happens if the worker dies. The keeper also kills
//! them at a deadline, which the worker keeps moving, so a frozen worker leaves nothing running. If the keeper itself is
//! killed, the worker finds what is left by a mark in its environment.

mod descendants;
mod program;

use std::{
    fs::File,
    io::{self, IoSlice, Write},
    net::Shutdown,
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::{net::UnixStream, process::ExitStatusExt},
    },
    process::{ExitStatus, Stdio},
    time::{Duration, Instant},
};

use durable_core::ambient;
use nix::{
    sys::{
        signal::{Signal, kill, killpg},
        socket::{ControlMessage, MsgFlags, sendmsg},
    },
    unistd::Pid,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use self::program::{IDLE, NO_DEADLINE, VARIABLE, monotonic_millis};

pub(crate) use self::program::Invocation;

const MARK: &str = "DURABLE_KEEPER_ID";

/// The worker's handle on a command and its keeper. Dropping the handle kills the command.
pub(crate) struct Keeper {
    pid: Pid,
    /// The command's pid. The command leads its own process group, so a graceful stop of the worker does not reach it.
    command: Pid,
    socket: UnixStream,
}

/// A handle for awaiting the end of a command.
pub(crate) struct Child {
    keeper: tokio::process::Child,
    reports: tokio::net::UnixStream,
    status: Option<Option<ExitStatus>>,
    /// The value of [`MARK`] in the command's environment.
    mark: String,
}

impl Keeper {
    /// Starts a keeper, which starts the command. An error means that the command has not started.
    ///
    /// `supervisor_pipe` is the worker's pipe to its supervisor. The keeper holds the pipe open until the command and all its
    /// descendants are gone, which is how the supervisor learns that they are.
    pub async fn spawn(
        invocation: &Invocation,
        stdio: [OwnedFd; 3],
        deadline: Option<Instant>,
        supervisor_pipe: Option<&File>,
    ) -> io::Result<(Self, Child)> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        let mut reports = tokio::net::UnixStream::from_std(socket.try_clone()?)?;
        // `/proc/self/exe` is the file that the worker was started from, even after a deploy has replaced it.
        let mut keeper = tokio::process::Command::new("/proc/self/exe");
        keeper.arg0("keeper").env(VARIABLE, "1");
        keeper.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        program::link();
        // The braces drop the `Command`, which closes this process's copy of the keeper's end of the socket.
        let keeper = { keeper }.spawn()?;

        let (mut invocation, mark) = (invocation.clone(), format!("{:032x}", ambient::entropy()));
        invocation.environment.push((MARK.into(), mark.clone()));
        let body = serde_json::to_vec(&invocation)?;
        let header = [body.len() as u64, on_keepers_clock(deadline)].map(u64::to_ne_bytes).concat();
        let descriptors =
            Vec::from_iter(stdio.iter().map(AsRawFd::as_raw_fd).chain(supervisor_pipe.map(File::as_raw_fd)));
        let rights = [ControlMessage::ScmRights(&descriptors)];
        sendmsg::<()>(socket.as_raw_fd(), &[IoSlice::new(&header)], &rights, MsgFlags::MSG_NOSIGNAL, None)?;
        drop(stdio);
        reports.write_all(&body).await?;
        let command = match reports.read_i32().await? {
            pid @ 1.. => Pid::from_raw(pid),
            errno => return Err(io::Error::from_raw_os_error(-errno)),
        };
        let pid = Pid::from_raw(keeper.id().expect("it has not been waited for") as i32);
        Ok((Self { pid, command, socket }, Child { keeper, reports, status: None, mark }))
    }

    /// Has the keeper kill the command at `deadline`. A later call replaces the deadline.
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        (&self.socket).write_all(&on_keepers_clock(deadline).to_ne_bytes()).ok();
    }

    /// Tells the keeper that the command runs no attempt, until the next deadline is set. If the worker dies meanwhile,
    /// the keeper need not hold the pipe to the supervisor open while it kills the command.
    pub fn set_idle(&self) {
        (&self.socket).write_all(&IDLE.to_ne_bytes()).ok();
    }

    /// Signals the command's process group.
    pub fn signal(&self, signal: Signal) {
        killpg(self.command, signal).ok();
    }

    /// Kills the command, and all that it has spawned. [`Child::gone`] returns once they are gone.
    pub fn kill(&self) {
        self.signal(Signal::SIGKILL);
        self.socket.shutdown(Shutdown::Write).ok();
        // The keeper may have been frozen along with the command.
        kill(self.pid, Signal::SIGCONT).ok();
    }

    /// Whether a process is the command, or descends from it.
    pub fn keeps(&self, process: Pid) -> bool {
        descendants::of(self.pid).iter().any(|it| it.pid == process)
    }

    /// Whether any process that began after `since` has outlived its parent, or descends from `parent`.
    pub fn has_any_since(&self, since: Instant, parent: Option<Pid>) -> bool {
        let orphans = descendants::children(self.pid).into_iter().filter(|&pid| pid != self.command);
        let mut found = descendants::and_all_below(orphans.chain(parent.into_iter().flat_map(descendants::children)));
        found.retain(|process| process.age() <= since.elapsed());
        !found.is_empty()
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.socket.shutdown(Shutdown::Write).ok();
    }
}

impl Child {
    /// Returns how the command itself ended, or `None` if its keeper was killed, in which case the kernel kills the
    /// command too. Dropping the future loses nothing, since the keeper sends the status in one write.
    pub async fn wait(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            self.status = Some(self.reports.read_i32().await.ok().map(ExitStatus::from_raw));
        }
        self.status.expect("it has just been set")
    }

    /// Returns once nothing is left of a command that has been killed.
    pub async fn gone(mut self) {
        if self.keeper.wait().await.is_ok_and(|status| status.signal().is_none()) {
            return;
        }
        let variable = format!("{MARK}={}", self.mark);
        let sweep = move || {
            let kill_each = |all: Vec<descendants::Process>| {
                all.iter().filter(|it| !it.is_exiting && kill(it.pid, Signal::SIGKILL).is_ok()).count()
            };
            while kill_each(descendants::and_all_below(descendants::with_variable(&variable))) > 0 {
                std::thread::sleep(Duration::from_millis(1));
            }
        };
        tokio::task::spawn_blocking(sweep).await.ok();
    }
}

fn on_keepers_clock(deadline: Option<Instant>) -> u64 {
    let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now()) + Duration::from_millis(1);
    deadline.map_or(NO_DEADLINE, |deadline| monotonic_millis() + left(deadline).as_millis() as u64)
}
