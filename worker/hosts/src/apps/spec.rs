//! Describes how to start an app, and what its interpreters are needed for.

use std::{fs::File, sync::Arc, time::Duration};

use durable_core::{error::Error, timings::START_TIMEOUT};

use crate::keeper::Invocation;

/// The characters that have a meaning for a shell, other than quoting.
const SHELL_SYNTAX: &str = "|&;<>()$`*?[]{}~#!\n";
/// The words that can begin a simple command, and that only a shell can run.
const SHELL_WORDS: [&str; 9] = [".", "cd", "command", "eval", "exec", "exit", "export", "source", "time"];

/// How to run an app.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spec {
    pub name: String,
    pub invocation: Invocation,
    pub bounds: PoolBounds,
}

/// The bounds on each worker's pool of interpreters for an app's activities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PoolBounds {
    pub min: Option<u32>,
    pub max: Option<u32>,
    /// An interpreter is replaced once it has run this many attempts, or its memory has passed `resident_bytes`.
    pub attempts: Option<u32>,
    pub resident_bytes: Option<u64>,
}

/// What apps are started for.
#[derive(Clone)]
pub struct Purpose {
    pub workflows: bool,
    /// How many attempts run at once, or `None` if no activities are run.
    pub activities: Option<usize>,
    /// Whether a pass waits while an interpreter starts. A worker can leave the pass to other workers, but a CLI
    /// command has to wait.
    pub waits_for_interpreters: bool,
    pub hang_timeout: Duration,
    pub start_timeout: Duration,
    /// The worker's pipe to its supervisor. Keepers hold it open, so that it closes only once their processes are gone.
    pub supervisor_pipe: Option<Arc<File>>,
    /// This is set if a debugger may stop an app for as long as it likes.
    pub debuggers: Option<Debuggers>,
}

#[derive(Clone)]
pub struct Debuggers {
    /// The path of the terminal that a debugger may use.
    pub terminal: Option<String>,
}

impl Spec {
    /// Makes a spec. A shell command that needs no shell is run without one, since a container image may have none.
    pub fn new(name: &str, mut invocation: Invocation, bounds: PoolBounds) -> Self {
        if let ("/bin/sh", [option, line]) = (&*invocation.program, &invocation.args[..])
            && option == "-c"
            && let Some((program, args)) = plain_words(line)
        {
            (invocation.program, invocation.args) = (program, args);
        }
        Self { name: name.into(), invocation, bounds }
    }

    /// Whether both specs run the same command in the same folder, whatever else they set.
    pub fn is_same_app(&self, other: &Self) -> bool {
        let [one, other] = [&self.invocation, &other.invocation].map(|it| (&it.program, &it.args, &it.folder));
        one == other
    }

    /// Makes the spec for a command that was passed to `--app`.
    pub fn of_command(command: &str) -> Result<Self, Error> {
        let folder = std::env::current_dir()
            .map_err(|error| Error::Config(format!("cannot find the folder to run {command:?} in: {error}")))?;
        let (program, args) = ("/bin/sh".into(), vec!["-c".into(), command.into()]);
        Ok(Self::new(command, Invocation { program, args, folder, environment: Vec::new() }, PoolBounds::default()))
    }
}

/// Splits a shell command into its program and its arguments. Returns `None` if the command needs a shell.
fn plain_words(line: &str) -> Option<(String, Vec<String>)> {
    let mut words = shlex::split(line).filter(|_| !line.contains(|it| SHELL_SYNTAX.contains(it)))?.into_iter();
    let program = words.next().filter(|first| !first.contains('=') && !SHELL_WORDS.contains(&&**first))?;
    Some((program, words.collect()))
}

impl Purpose {
    /// The purpose of a CLI command that replays apps' workflows.
    pub const INSPECTION: Self = Self {
        workflows: true,
        activities: None,
        waits_for_interpreters: true,
        hang_timeout: Duration::from_secs(120),
        start_timeout: START_TIMEOUT,
        supervisor_pipe: None,
        debuggers: None,
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_that_needs_a_shell_gets_one() {
        let words = plain_words(r#"python -X 'a b' "my app.py" --mode=live"#).unwrap();
        assert_eq!(words, ("python".into(), ["-X", "a b", "my app.py", "--mode=live"].map(String::from).into()));
        for line in ["A=1 node a.js", "cd a && php b", "exec php a", "php $APP", "php ~/a", "php a >b", "php 'a", ""] {
            assert_eq!(plain_words(line), None, "{line}");
        }
    }
}
