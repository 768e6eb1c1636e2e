//! Spawns one child process with its pipes, exchanges frames with it, and signals it.

use std::{
    collections::VecDeque,
    ffi::OsString,
    io::{self, PipeWriter, Write},
    net::TcpListener,
    os::{
        fd::{AsFd, AsRawFd, OwnedFd},
        unix::process::{CommandExt, ExitStatusExt},
    },
    path::PathBuf,
    process::{Command, ExitStatus, Stdio},
    sync::Arc,
    task::{Context, Poll},
};

use durable_protocol::{Admit, Decoder, Down, PIPE_VARIABLE, Up, encode, greeting};
use nix::{
    fcntl::{FcntlArg, FdFlag, OFlag, fcntl},
    libc,
    sys::signal::{Signal, kill, killpg},
    unistd::Pid,
};
use tokio::net::unix::pipe::Receiver;

use crate::{
    policy::{ChildId, ChildKind, Event, Exit},
    release::Release,
};

/// The program that each child runs. The supervisor appends arguments such as `worker --role=ROLE`.
#[derive(Clone, Debug)]
pub struct Program {
    /// The program's path as the user gave it, so that a deploy which moves a symbolic link is followed.
    pub path: PathBuf,
    /// The program's own arguments.
    pub args: Vec<OsString>,
    /// The variables added to the program's environment. The worker's options are passed this way, since they may hold
    /// a password.
    pub environment: Vec<(OsString, OsString)>,
    /// The release in whose folder the program starts.
    pub release: Release,
    /// Where the program's stdout goes.
    pub stdout: Stdout,
    /// The socket that `PROGRAM ui` accepts on. The supervisor holds it, so that no connection is refused during a
    /// restart.
    pub ui: Option<Arc<TcpListener>>,
}

impl Program {
    /// Returns a command that runs whatever the symbolic links lead to at the moment of the spawn.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.args).envs(self.environment.iter().cloned()).env_remove(Admit::VARIABLE);
        if let Some(folder) = self.release.folder() {
            command.current_dir(folder);
        }
        command
    }
}

/// Where a child's stdout goes.
#[derive(Clone, Copy, Debug)]
pub enum Stdout {
    /// The child shares the supervisor's stdout.
    Shared,
    /// The output goes to the supervisor's stderr, which keeps the supervisor's stdout free for a report.
    Aside,
    /// The output is discarded.
    Discarded,
}

/// Returns the `DURABLE_URL` variable that leads an app's client to this socket, unless the variable is already set.
pub fn url_for_apps(ui: &TcpListener) -> Option<(OsString, OsString)> {
    let address = ui.local_addr().ok().filter(|_| std::env::var_os("DURABLE_URL").is_none())?;
    let host =
        if address.ip().is_unspecified() { format!("localhost:{}", address.port()) } else { address.to_string() };
    Some(("DURABLE_URL".into(), format!("http://{host}").into()))
}

pub(crate) struct Child {
    id: ChildId,
    pub pid: Pid,
    to_child: PipeWriter,
    /// The pipe from the child, or `None` once there is no more to read.
    from_child: Option<Receiver>,
    decoder: Decoder<Up>,
    /// Whether the other end of the pipe is closed: neither the child nor any of its keepers holds it.
    pub hung_up: bool,
}

impl Child {
    #[allow(unsafe_code)]
    pub fn spawn(id: ChildId, child_kind: ChildKind, program: &Program, mut command: Command) -> io::Result<Self> {
        let ((its_reader, mut to_child), (from_child, its_writer)) = (io::pipe()?, io::pipe()?);
        fcntl(&to_child, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        to_child.write_all(&greeting())?;
        let from_child = Some(Receiver::from_owned_fd(OwnedFd::from(from_child))?);

        match (child_kind, &program.ui) {
            (ChildKind::Worker(role), _) => command.args(["worker", &format!("--role={role}")]).stdin(Stdio::null()),
            (ChildKind::Check, _) => command.arg("check-deploy").stdin(Stdio::null()),
            (ChildKind::Ui, Some(listener)) => {
                command.args(["ui", "--inherit"]).stdin(OwnedFd::from(listener.try_clone()?))
            }
            (ChildKind::Ui, None) => return Err(io::Error::other("there is no socket for the UI")),
        };
        command
            .env(PIPE_VARIABLE, format!("{},{}", its_reader.as_raw_fd(), its_writer.as_raw_fd()))
            .env_remove("NOTIFY_SOCKET");
        // In its own process group, a child misses the terminal's Ctrl-C, and can be killed with all that it spawned.
        command.process_group(0);
        command.stdout(match program.stdout {
            Stdout::Shared => Stdio::inherit(),
            Stdout::Aside => io::stderr().into(),
            Stdout::Discarded => Stdio::null(),
        });
        let keep_open = move || {
            [its_reader.as_fd(), its_writer.as_fd()]
                .into_iter()
                .try_for_each(|fd| fcntl(fd, FcntlArg::F_SETFD(FdFlag::empty())).map(drop))?;
            Ok(())
        };
        // SAFETY: between fork and exec the closure calls only `fcntl`, which is async-signal-safe, and allocates
        // nothing.
        unsafe { command.pre_exec(keep_open) };
        // `command` owns the child's ends of the pipes, so this process closes them when `command` is dropped.
        let pid = Pid::from_raw(command.spawn()?.id() as i32);
        Ok(Self { id, pid, to_child, from_child, decoder: Decoder::default(), hung_up: false })
    }

    /// Sends a frame without waiting. A pipe takes a write this small whole or not at all. A child that has let its
    /// pipe fill is hung, so the frame is dropped.
    pub fn send(&mut self, frame: &Down) {
        if let Ok(bytes) = encode(frame) {
            self.to_child.write_all(&bytes).ok();
        }
    }

    pub fn signal(&self, signal: Signal) {
        kill(self.pid, signal).ok();
    }

    pub fn kill(&self) {
        // The child is signalled by its pid too, since it may have moved to another process group.
        self.signal(Signal::SIGKILL);
        self.kill_group();
    }

    pub fn kill_group(&self) {
        killpg(self.pid, Signal::SIGKILL).ok();
    }

    /// Reads the child's pipe once, if there is anything to read, and queues the events.
    pub fn poll_events(&mut self, context: &mut Context<'_>, events: &mut VecDeque<Event>) {
        let mut buffer = [0; 4096];
        while let Some(pipe) = &self.from_child
            && let Poll::Ready(ready) = pipe.poll_read_ready(context)
        {
            match ready.and_then(|()| pipe.try_read(&mut buffer)) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Ok(read @ 1..) => {
                    // No waker is registered for the bytes that may remain, so the task asks to be polled again.
                    context.waker().wake_by_ref();
                    return self.decode(&buffer[..read], events);
                }
                end => (self.from_child, self.hung_up) = (None, end.is_ok()),
            }
        }
    }

    /// Reads what a child that has ended left in its pipe.
    pub fn last_events(&mut self, events: &mut VecDeque<Event>) {
        let mut buffer = vec![0; 64 * 1024];
        // The second read finds the end of the pipe, if nothing has outlived the child.
        for _ in 0..2 {
            match self.from_child.as_ref().map(|pipe| nix::unistd::read(pipe, &mut buffer)) {
                Some(Ok(0)) => (self.from_child, self.hung_up) = (None, true),
                Some(Ok(read)) => self.decode(&buffer[..read], events),
                _ => break,
            }
        }
    }

    fn decode(&mut self, mut input: &[u8], events: &mut VecDeque<Event>) {
        loop {
            let greeted = self.decoder.greeted();
            let decoded = self.decoder.decode(&mut input);
            if !greeted && self.decoder.greeted() {
                events.push_back(Event::Greeted(self.id));
            }
            match decoded {
                Ok(Some(frame)) => events.push_back(Event::Heard(self.id, frame)),
                Ok(None) => return,
                Err(error) => {
                    self.from_child = None;
                    return events.push_back(Event::Garbled(self.id, error.to_string()));
                }
            }
        }
    }

    pub fn resident_bytes(&self) -> Option<u64> {
        durable_protocol::resident_bytes(self.pid.as_raw() as u32)
    }
}

/// Reaps one process that has ended, be it a child or an adopted orphan.
#[allow(unsafe_code)]
pub(crate) fn reap() -> Option<(Pid, Exit)> {
    let mut status = 0;
    // SAFETY: `status` outlives the call. nix's wrapper would lose the pid of a process killed by a real-time signal.
    let pid = unsafe { libc::waitpid(-1, &raw mut status, libc::WNOHANG) };
    let status = ExitStatus::from_raw(status);
    let exit = status.signal().map_or(Exit::Code(status.code().unwrap_or_default()), Exit::Signal);
    (pid > 0).then_some((Pid::from_raw(pid), exit))
}
