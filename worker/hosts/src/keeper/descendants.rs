//! Finds the living descendants of a process, as Linux lists them under `/proc`.

use std::{fs, time::Duration};

use nix::{
    time::{ClockId, clock_gettime},
    unistd::Pid,
};

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);
/// The bit of a process's flags that the kernel sets once the process begins to exit.
const PF_EXITING: u32 = 4;

pub(super) struct Process {
    pub pid: Pid,
    /// When the process started, in ticks since the machine booted.
    started: u64,
    /// Whether the process will run no more of its own code. The kernel may still take milliseconds to free its memory.
    pub is_exiting: bool,
}

impl Process {
    /// Reads a process's state. Returns `None` if the process has ended, whether or not it has been reaped.
    fn find(pid: Pid) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The fields are counted from the end of the process's name, since the name can hold any character.
        let fields: Vec<_> = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?.split(' ').collect();
        let (state, threads, started) = (*fields.get(1)?, *fields.get(18)?, fields.get(20)?.parse().ok()?);
        let is_exiting = fields.get(7)?.parse::<u32>().ok()? & PF_EXITING != 0;
        (state != "Z" || threads != "1").then_some(Self { pid, started, is_exiting })
    }

    /// Returns a lower bound on the process's age.
    pub fn age(&self) -> Duration {
        let now = clock_gettime(ClockId::CLOCK_BOOTTIME).map(Duration::from).unwrap_or_default();
        now.saturating_sub(TICK.mul_f64(self.started as f64 + 1.0))
    }
}

pub(super) fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists: String = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|pid| pid.parse().ok().map(Pid::from_raw)).collect()
}

/// Returns the processes that were started with `variable`, as `NAME=VALUE`, in their environment.
pub(super) fn with_variable(variable: &str) -> Vec<Pid> {
    let has_it = |pid: &Pid| {
        let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|it| it == variable.as_bytes())
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok().map(Pid::from_raw)).filter(has_it).collect()
}

pub(super) fn of(parent: Pid) -> Vec<Process> {
    and_all_below(children(parent))
}

pub(super) fn and_all_below(processes: impl IntoIterator<Item = Pid>) -> Vec<Process> {
    let (mut unread, mut found) = (Vec::from_iter(processes), Vec::new());
    while let Some(pid) = unread.pop() {
        unread.extend(children(pid));
        found.extend(Process::find(pid));
    }
    found
}
