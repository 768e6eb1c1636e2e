//! Pins a release by resolving its symbolic links, so that children can start on it wherever the links lead later.

use std::{
    ffi::OsString,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use durable_protocol::Admit;

use crate::{
    child::Program,
    links::{resolve, resolve_words},
};

/// The variables by which a command finds its interpreter, and the interpreter finds its modules.
const SEARCH_PATHS: [&str; 3] = ["PATH", "PYTHONPATH", "NODE_PATH"];

pub(crate) struct Pinned {
    folder: PathBuf,
    executable: PathBuf,
    /// The name that the executable is run under. One file can be several programs, by the names of its symbolic links.
    name: PathBuf,
    args: Vec<OsString>,
    environment: Vec<(&'static str, OsString)>,
    pub has_config: bool,
}

impl Pinned {
    /// Pins the release that the program's symbolic links lead to at this moment.
    pub fn now(program: &Program) -> Result<Self, String> {
        let release = &program.release;
        let has_config = release.check()?;
        let folder = release.find(".").canonicalize();
        let folder =
            folder.map_err(|error| format!("cannot find the working directory: {error}: start in one that stays"))?;

        let mut environment = vec![("PWD", folder.clone().into())];
        let config = folder.join(&release.config);
        if let Some(real) = resolve(&config).filter(|real| *real != config) {
            environment.push(("DURABLE_CONFIG", real.into()));
        }
        if !release.apps.is_empty() {
            let apps: Vec<_> = release.apps.iter().map(|command| resolve_words(command, &folder)).collect();
            environment.push(("DURABLE_APP", apps.join("\n").into()));
        }
        for name in SEARCH_PATHS {
            if let Ok(paths) = std::env::var(name) {
                environment.push((name, resolve_words(&paths, &folder).into()));
            }
        }

        // If the program cannot be found, the spawn reports the error.
        let name = find_program(&program.path, &folder).unwrap_or_else(|| program.path.clone());
        let executable = name.canonicalize().unwrap_or_else(|_| name.clone());
        let resolve_arg = |arg: &OsString| arg.to_str().map_or(arg.clone(), |arg| resolve_words(arg, &folder).into());
        let args = program.args.iter().map(resolve_arg).collect();
        Ok(Self { folder, executable, name, args, environment, has_config })
    }

    pub fn command(&self, program: &Program, admit: Admit) -> Result<Command, String> {
        if !self.folder.is_dir() {
            return Err(format!(
                "the release in {} is gone: put it back, or deploy another with SIGHUP",
                self.folder.display()
            ));
        }
        let mut command = Command::new(&self.executable);
        command.arg0(&self.name).args(&self.args).current_dir(&self.folder);
        command.envs(program.environment.iter().cloned()).envs(self.environment.iter().cloned());
        command.env(Admit::VARIABLE, admit.to_string());
        Ok(command)
    }
}

fn find_program(path: &Path, folder: &Path) -> Option<PathBuf> {
    if path.components().count() > 1 {
        return resolve(&folder.join(path));
    }
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    let search = std::env::var_os("PATH")?;
    resolve(&std::env::split_paths(&search).map(|place| folder.join(place).join(path)).find(is_program)?)
}
