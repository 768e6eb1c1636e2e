//! Makes a command, and all that it spawned, die with its attempt and with its worker.
//!
//! A command has a process group of its own, so that stopping its worker gracefully does not touch it. Beside it runs a
//! keeper: a shell that holds a pipe from the worker, and kills the command when that closes, for whatever reason.

use std::{io, process::Stdio};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
};

/// Marks the command's descendants, even those that have left its group, as `timeout` and `setsid` do.
const MARK: &str = "DURABLE_ATTEMPT_MARK";

/// It reads the group, and waits for the end of its input. Only Linux has the marks to look for.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
read -r group && { read -r _; kill -s KILL -- "-$group"; }
for _ in 1 2 3; do
  marked=$(grep -lsF -e "$1" /proc/[0-9]*/environ)
  [ -n "$marked" ] || break
  for path in $marked; do path=${path%/*}; kill -s KILL "${path##*/}"; done
done
"#;

/// Dropping it kills the command.
pub(super) struct Keeper {
    shell: Child,
    group: Pid,
}

impl Keeper {
    /// The keeper comes first, so that there is no moment at which the worker could die and leave the command running.
    pub async fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mark = uuid::Uuid::new_v4().simple().to_string();
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", SCRIPT, "durable-keeper", &format!("{MARK}={mark}")])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        let mut shell =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()?;
        let child = command.env(MARK, mark).process_group(0).spawn()?;
        let group = child.id().ok_or_else(|| io::Error::other("it has no process id"))?;
        if let Some(pipe) = &mut shell.stdin {
            pipe.write_all(format!("{group}\n").as_bytes()).await.ok();
        }
        Ok((Self { shell, group: Pid::from_raw(group as i32) }, child))
    }

    pub fn signal(&self, signal: Signal) {
        killpg(self.group, signal).ok();
    }

    /// Kills what is left, and returns once that is done.
    pub async fn kill(mut self) {
        self.signal(Signal::SIGKILL);
        // Waiting closes the pipe.
        self.shell.wait().await.ok();
    }
}
