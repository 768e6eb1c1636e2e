//! The code that runs in a keeper process.
//!
//! This code takes over before `main`, because the executable may be an application's, whose `main` knows nothing of
//! keepers.

use std::{
    io::{self, IoSliceMut, Read, Write},
    os::{
        fd::{AsFd, AsRawFd, FromRawFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    path::PathBuf,
    process::Command,
    time::Duration,
};

use nix::{
    errno::Errno,
    libc,
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::{
        prctl,
        signal::{SigSet, Signal, kill, killpg},
        signalfd::{SfdFlags, SignalFd},
        socket::{ControlMessageOwned, MsgFlags, recvmsg},
    },
    time::{ClockId, clock_gettime},
    unistd::{Pid, getgid, getpid, getuid, setgid, setuid},
};
use serde::{Deserialize, Serialize};

use super::descendants;

/// The environment variable whose presence makes a process a keeper.
pub(super) const VARIABLE: &str = "DURABLE_KEEPER";
pub(super) const NO_DEADLINE: u64 = u64::MAX;
/// The deadline that means that the command has no deadline and no attempt. Nothing that follows an attempt has to wait
/// for a keeper in that state.
pub(super) const IDLE: u64 = u64::MAX - 1;
/// How often a keeper that is killing looks for descendants again. Only its own children's deaths wake it sooner.
const LOOK_AGAIN_MS: u16 = 1;

/// A program to run. The program gets the worker's environment, without the worker's own settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Invocation {
    pub program: String,
    pub args: Vec<String>,
    #[serde(with = "any_path")]
    pub folder: PathBuf,
    pub environment: Vec<(String, String)>,
}

/// Serialises a path as an `OsString`, since serde refuses a path that is not UTF-8.
mod any_path {
    use std::{
        ffi::OsString,
        path::{Path, PathBuf},
    };

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(deserializer).map(PathBuf::from)
    }
}

#[allow(unsafe_code)]
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = take_over;

/// Keeps the linker from leaving the keeper's entry point out of the executable.
pub(super) fn link() {
    std::hint::black_box(&BEFORE_MAIN);
}

#[allow(unsafe_code)]
extern "C" fn take_over() {
    if std::env::var_os(VARIABLE).is_some() {
        let failed = keep().is_err();
        // SAFETY: this ends the process, and runs none of the application's handlers.
        unsafe { libc::_exit(failed.into()) }
    }
}

/// Reads the monotonic clock, which a worker and its keepers share.
pub(super) fn monotonic_millis() -> u64 {
    clock_gettime(ClockId::CLOCK_MONOTONIC).map(Duration::from).unwrap_or_default().as_millis() as u64
}

struct Kept {
    socket: UnixStream,
    command: Pid,
    deaths: SignalFd,
}

fn keep() -> io::Result<()> {
    // Anyone can set `DURABLE_KEEPER`, so a set-user-ID executable must drop its rights before it runs a command.
    setgid(getgid()).and_then(|()| setuid(getuid()))?;
    // All signals are blocked: a service manager may signal every process, and only the worker may stop commands.
    SigSet::all().thread_block()?;
    // A session of its own keeps the terminal's signals away, and lets a debugger in the command read that terminal.
    nix::unistd::setsid()?;
    prctl::set_name(c"keeper")?;
    prctl::set_child_subreaper(true)?;
    let deaths = SignalFd::with_flags(&Signal::SIGCHLD.into(), SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC)?;
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);

    let (length, mut deadline, mut descriptors) = receive_header(&socket)?;
    let invocation = serde_json::from_reader(io::BufReader::new((&socket).take(length)))?;
    let started = start(invocation, &mut descriptors);
    let errno = |error: &io::Error| -error.raw_os_error().unwrap_or(Errno::EINVAL as i32);
    socket.write_all(&started.as_ref().map_or_else(errno, |pid| pid.as_raw()).to_be_bytes()).ok();

    let kept = Kept { socket, command: started?, deaths };
    kept.wait_until(&mut deadline).ok();
    // The only descriptor that can be left is the worker's pipe to its supervisor.
    let supervisor_pipe = descriptors.pop().filter(|_| deadline != IDLE);
    if deadline == IDLE {
        kept.lower_priority();
    }
    kept.kill_all(supervisor_pipe);
    Ok(())
}

/// Receives the worker's first message: the length of the invocation, the first deadline, and the descriptors.
#[allow(unsafe_code)]
fn receive_header(socket: &UnixStream) -> io::Result<(u64, u64, Vec<OwnedFd>)> {
    let (mut length, mut deadline, mut space) = ([0; 8], [0; 8], nix::cmsg_space!([libc::c_int; 4]));
    let mut header = [IoSliceMut::new(&mut length), IoSliceMut::new(&mut deadline)];
    let message = recvmsg::<()>(socket.as_raw_fd(), &mut header, Some(&mut space), MsgFlags::MSG_CMSG_CLOEXEC)?;
    let Some(ControlMessageOwned::ScmRights(numbers)) = message.cmsgs()?.next() else {
        return Err(io::ErrorKind::UnexpectedEof.into());
    };
    // SAFETY: the kernel has just made these for this process, and nothing else knows them.
    let descriptors = numbers.into_iter().map(|number| unsafe { OwnedFd::from_raw_fd(number) }).collect();
    Ok((u64::from_ne_bytes(length), u64::from_ne_bytes(deadline), descriptors))
}

/// Starts the command. The first three descriptors are removed, and become its stdin, stdout and stderr.
#[allow(unsafe_code)]
fn start(invocation: Invocation, descriptors: &mut Vec<OwnedFd>) -> io::Result<Pid> {
    let mut command = Command::new(invocation.program);
    // The worker's own settings are removed, since they include the database's URL.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"DURABLE_")) {
        command.env_remove(name);
    }
    // The command must not join the trace that the worker was started in, which belongs to no run.
    command.env_remove("TRACEPARENT").env_remove("TRACESTATE");
    command.args(invocation.args).current_dir(invocation.folder).envs(invocation.environment).process_group(0);
    command.stdin(descriptors.remove(0)).stdout(descriptors.remove(0)).stderr(descriptors.remove(0));
    let prepare = || Ok(SigSet::empty().thread_set_mask().and_then(|()| prctl::set_pdeathsig(Signal::SIGKILL))?);
    // SAFETY: between fork and exec the closure makes two system calls, and allocates nothing.
    unsafe { command.pre_exec(prepare) };
    Ok(Pid::from_raw(command.spawn()?.id() as i32))
}

impl Kept {
    /// Waits until the deadline, which the worker may move. Returns an error once the worker has closed the socket, or
    /// died.
    fn wait_until(&self, deadline: &mut u64) -> io::Result<()> {
        loop {
            let left = deadline.saturating_sub(monotonic_millis());
            let mut watched = [self.socket.as_fd(), self.deaths.as_fd()].map(|it| PollFd::new(it, PollFlags::POLLIN));
            match poll(&mut watched, PollTimeout::try_from(left).unwrap_or(PollTimeout::MAX)) {
                Ok(_) | Err(Errno::EINTR) => {}
                Err(errno) => return Err(errno.into()),
            }
            self.reap();
            if watched[0].any() == Some(true) {
                let mut later = [0; 8];
                (&self.socket).read_exact(&mut later)?;
                *deadline = u64::from_ne_bytes(later);
            } else if left == 0 {
                return Ok(());
            }
        }
    }

    /// Reaps the children that have ended, and sends the command's status to the worker. Returns whether any child is
    /// left.
    #[allow(unsafe_code)]
    fn reap(&self) -> bool {
        while let Ok(Some(_)) = self.deaths.read_signal() {}
        loop {
            let mut status = 0;
            // SAFETY: `status` outlives the call. nix's wrapper would lose a process killed by a real-time signal.
            match unsafe { libc::waitpid(-1, &raw mut status, libc::WNOHANG) } {
                ..0 => return false,
                0 => return true,
                pid if pid == self.command.as_raw() => drop((&self.socket).write_all(&status.to_be_bytes())),
                _ => {}
            }
        }
    }

    /// Gives the command and the keeper the lowest priority. Freeing an interpreter's memory takes milliseconds of a
    /// core. If the worker has died, that time is better spent on the processes that take its attempts over.
    #[allow(unsafe_code)]
    fn lower_priority(&self) {
        for group in [self.command.as_raw() as libc::id_t, 0] {
            // SAFETY: the call takes no pointer. nix has no wrapper for it.
            unsafe { libc::setpriority(libc::PRIO_PGRP, group, 19) };
        }
    }

    /// Kills every descendant that the keeper has the right to kill, and returns once they are gone. `supervisor_pipe`, the
    /// worker's pipe to its supervisor, is closed as soon as none of them can run any more code.
    fn kill_all(&self, mut supervisor_pipe: Option<OwnedFd>) {
        killpg(self.command, Signal::SIGKILL).ok();
        // A process that changes its parent during a scan of `/proc` can be missed, so one empty scan is not enough.
        let mut fruitless = 0;
        while self.reap() && fruitless < 3 {
            let killed = Self::kill_descendants();
            fruitless = if killed.is_empty() { fruitless + 1 } else { 0 };
            supervisor_pipe.take_if(|_| killed.iter().chain(&Self::kill_descendants()).all(|it| it.is_exiting));
            poll(&mut [PollFd::new(self.deaths.as_fd(), PollFlags::POLLIN)], LOOK_AGAIN_MS).ok();
        }
    }

    fn kill_descendants() -> Vec<descendants::Process> {
        let mut found = descendants::of(getpid());
        found.retain(|it| kill(it.pid, Signal::SIGKILL).is_ok());
        found
    }
}
