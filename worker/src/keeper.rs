//! Makes a command, and all that it spawned, die with its attempt and with its worker. An app's interpreter is such a command.
//!
//! A command has a process group of its own, so that stopping its worker gracefully does not touch it. Beside it runs a
//! keeper: a shell that reads a socket from the worker, and kills the command when it can read no further. That is when
//! the worker closes it or dies, and also when the worker is frozen: the socket has a timeout, which the kernel keeps.

use std::{
    fs::File,
    io::{self, Write},
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Stdio,
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use tokio::process::{Child, Command};

/// Marks the command's descendants, even those that have left its group, as `timeout` and `setsid` do.
const MARK: &str = "DURABLE_ATTEMPT_MARK";

/// It reads the group, and waits for the end of its input: with `cat`, since some shells' `read` outwaits a timeout.
/// Only Linux has the marks to look for.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
read -r group && { command -p cat >/dev/null; kill -s KILL -- "-$group"; }
for _ in 1 2 3; do
  marked=$(grep -lsF -e "$1" /proc/[0-9]*/environ)
  [ -n "$marked" ] || break
  for path in $marked; do path=${path%/*}; kill -s KILL "${path##*/}"; done
done
"#;

/// Dropping it kills the command.
pub(crate) struct Keeper {
    shell: Child,
    group: Pid,
    ours: UnixStream,
    /// The shell's end, for setting its timeout.
    theirs: UnixStream,
}

impl Keeper {
    /// The keeper comes first, so that there is no moment at which the worker could die and leave the command running.
    /// It holds `tether` until the command is gone. An error means that the command has not started.
    pub fn spawn(command: &mut Command, deadline: Option<Instant>, tether: Option<&File>) -> io::Result<(Self, Child)> {
        let (mut ours, theirs) = UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        theirs.set_read_timeout(deadline.map(time_until))?;
        let mark = uuid::Uuid::new_v4().simple().to_string();
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", SCRIPT, "durable-keeper", &format!("{MARK}={mark}")])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        let stdout = tether.map(File::try_clone).transpose()?.map_or_else(Stdio::null, Stdio::from);
        shell.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(stdout).stderr(Stdio::null()).process_group(0);
        // Dropping its description closes the copies that were made for it.
        let shell = { shell }.spawn()?;
        let child = command.env(MARK, mark).process_group(0).spawn()?;
        let group = child.id().expect("it has not been waited for");
        ours.write_all(format!("{group}\n").as_bytes()).ok();
        Ok((Self { shell, group: Pid::from_raw(group as i32), ours, theirs }, child))
    }

    /// Has the command killed then, unless this is called again first.
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        // A timeout counts from the next read, so the one under way is given a byte to end on.
        self.theirs.set_read_timeout(deadline.map(time_until)).and_then(|()| (&self.ours).write(b".")).ok();
    }

    pub fn signal(&self, signal: Signal) {
        killpg(self.group, signal).ok();
    }

    /// Kills what is left, and returns once that is done.
    pub async fn kill(mut self) {
        self.signal(Signal::SIGKILL);
        drop(self.ours);
        self.shell.wait().await.ok();
    }
}

/// Never zero, which a socket takes for no timeout.
fn time_until(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(1))
}
