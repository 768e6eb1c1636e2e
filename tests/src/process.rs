//! Processes that a test started, and their descendants. Signals go only to those, by pid.

use std::{
    fs::{self, File},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use nix::{sys::signal::Signal, unistd::Pid};
use serde_json::Value;

use crate::{eventually, until};

/// A running process, with its output in a file. Dropping it kills it, with its children.
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    /// Starts a command, with its log in `folder`.
    pub fn spawn(command: &mut Command, folder: &Path) -> Self {
        Self::spawn_with_input(command.stdin(Stdio::null()), folder)
    }

    /// The same, with whatever stdin the command has been given.
    pub fn spawn_with_input(command: &mut Command, folder: &Path) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let log = folder.join(format!("{:05}.log", COUNT.fetch_add(1, Relaxed)));
        let file = File::options().create(true).append(true).open(&log).unwrap();
        command.stdout(file.try_clone().unwrap()).stderr(file).process_group(0);
        Self { child: command.spawn().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program())), log }
    }

    /// Its process id.
    pub fn pid(&self) -> i32 {
        self.child.id() as i32
    }

    /// Sends it a signal.
    pub fn signal(&self, which: Signal) {
        signal(self.pid(), which);
    }

    /// Kills it and all that descends from it with -9, giving none of them time to notice the others' deaths.
    pub fn kill_all(&mut self) {
        if self.is_running() {
            let family = self.freeze_all();
            family.iter().for_each(|&pid| kill(pid));
            self.child.wait().unwrap();
            until("the killed are gone", || !family.iter().any(|&pid| is_alive(pid)));
        }
    }

    /// Stops it and all that descends from it, as if their host were paused. Parents come first in what it gives.
    pub fn freeze_all(&self) -> Vec<i32> {
        walk(self.pid(), |pid| signal(pid, Signal::SIGSTOP))
    }

    /// Whether it has not ended.
    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Waits for it to end, and gives its exit code if it has one.
    #[track_caller]
    pub fn wait(&mut self) -> Option<i32> {
        eventually("the process ends", || self.child.try_wait().unwrap()).code()
    }

    /// Sends SIGTERM, and checks that it exits 0.
    #[track_caller]
    pub fn stop(&mut self) {
        self.signal(Signal::SIGTERM);
        assert_eq!(self.wait(), Some(0));
    }

    /// All that it and its children have written.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    /// Waits until its log has `text`.
    #[track_caller]
    pub fn logs(&self, text: &str) {
        until(&format!("the log says {text:?}"), || self.log().contains(text));
    }

    /// Its living children, lowest pid first.
    pub fn children(&self) -> Vec<i32> {
        children_of(self.pid()).into_iter().filter(|&pid| is_alive(pid)).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_all();
    }
}

/// Sends a signal to a process that descends from this test, if it is still there.
pub fn signal(pid: i32, which: Signal) {
    assert!(pid > 1);
    nix::sys::signal::kill(Pid::from_raw(pid), which).ok();
}

/// `kill -9`
pub fn kill(pid: i32) {
    signal(pid, Signal::SIGKILL);
}

/// Whether a process exists, with a thread that has not ended.
pub fn is_alive(pid: i32) -> bool {
    threads(pid, "stat")
        .iter()
        .any(|stat| stat.rsplit_once(") ").is_some_and(|(_, rest)| !rest.starts_with(['Z', 'X'])))
}

/// A process's children, zombies included.
pub fn children_of(pid: i32) -> Vec<i32> {
    let parent = |child: i32| {
        let stat = fs::read_to_string(format!("/proc/{child}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
    };
    let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let mut children: Vec<_> = all.filter(|&child| parent(child) == Some(pid)).collect();
    children.sort_unstable();
    children
}

/// A process, and all that descends from it.
pub fn family_of(pid: i32) -> Vec<i32> {
    walk(pid, drop)
}

/// It visits each process before it looks for that one's children.
fn walk(first: i32, visit: impl Fn(i32)) -> Vec<i32> {
    let (mut family, mut next) = (vec![first], 0);
    while let Some(&pid) = family.get(next) {
        visit(pid);
        family.extend(children_of(pid));
        next += 1;
    }
    family
}

/// A process's `Rss:` or `Pss:`, unless it has ended.
pub fn megabytes(pid: i32, field: &str) -> Option<f64> {
    let memory = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kilobytes = memory.lines().find_map(|line| line.strip_prefix(field))?;
    Some(kilobytes.trim().trim_end_matches(" kB").parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn threads(pid: i32, file: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(|thread| fs::read_to_string(thread.path().join(file)).ok()).collect()
}

/// What a command that has ended left.
#[derive(Debug)]
pub struct Finished {
    /// Its exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// Its results.
    pub stdout: String,
    /// Everything else.
    pub stderr: String,
}

impl Finished {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        Self {
            code: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }

    /// Its output, less the last newline. It must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout.trim_end_matches('\n').into()
    }

    /// Checks that it succeeded with a warning that says `text`, and gives its output.
    #[track_caller]
    pub fn warns(self, text: &str) -> String {
        assert!(self.stderr.lines().any(|line| line.starts_with("warning: ") && line.contains(text)), "{self:?}");
        self.ok()
    }

    /// Its output, as JSON.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Checks that it failed with this code and one line, which says `text`.
    #[track_caller]
    pub fn fails(&self, code: i32, text: &str) {
        assert!(self.code == Some(code) && self.stderr.lines().count() == 1 && self.stderr.contains(text), "{self:?}");
    }
}
