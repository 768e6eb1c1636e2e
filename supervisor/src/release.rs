//! Finds the folder where children start, so that each runs what has been deployed by then, and never a release that is
//! only half there.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use durable_operator::sqlite_path;

/// The application's files.
#[derive(Clone, Debug, Default)]
pub struct Release {
    /// The working directory as the shell named it, if a symbolic link is on the way. A deploy may move that link.
    folder: Option<PathBuf>,
    pub(crate) config: PathBuf,
    /// The commands of `--app`.
    pub(crate) apps: Vec<String>,
    had_config: bool,
}

impl Release {
    /// Returns the release in the working directory. Its workers load `config` if that file exists.
    pub fn here(config: PathBuf, apps: Vec<String>) -> Self {
        let real = std::env::current_dir().ok();
        let is_link =
            |named: &PathBuf| named.is_absolute() && named.canonicalize().ok() == real && Some(named) != real.as_ref();
        Self { folder: std::env::var_os("PWD").map(PathBuf::from).filter(is_link), config, apps, had_config: false }
    }

    /// Returns the path by which the next child would find `path`.
    pub fn find(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.clone().unwrap_or_default().join(path)
    }

    /// Returns a variable that keeps every child on the SQLite file that `url` names at present, wherever the working
    /// directory's symbolic link leads later.
    pub fn pin(&self, url: &str) -> Option<(OsString, OsString)> {
        let path = sqlite_path(url).filter(|path| path.is_relative() && self.folder.is_some())?;
        let (path, folder) = (std::path::absolute(path).ok()?, std::env::current_dir().ok()?);
        let beside = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let real = path.canonicalize().ok().or_else(beside)?;
        if real.starts_with(folder) {
            tracing::warn!(
                "the database {} is in a folder that was reached through a link, and stays there if the link is moved: \
                 keep it outside the release, and name it with --database",
                real.display()
            );
        }
        Some(("DURABLE_DATABASE_URL".into(), real.into()))
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Returns whether there is a `durable.toml` to load, or an error if no child should start at present. A child that
    /// found no file where there had been one would serve nothing, and yet seem healthy.
    pub(crate) fn check(&self) -> Result<bool, String> {
        if let Some(folder) = self.folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(format!("{} leads to no folder: point it at a release", folder.display()));
        }
        let config = self.find(&self.config);
        let has_config = config.metadata().is_ok_and(|file| file.len() > 0);
        if self.had_config && !has_config {
            let remedy = "put it back, or restart the supervisor to do without it";
            return Err(format!("{} is gone or empty: {remedy}", config.display()));
        }
        Ok(has_config)
    }

    /// Records what [`check`](Self::check) returned for the release that is being put to use.
    pub(crate) fn adopt(&mut self, has_config: bool) {
        self.had_config = has_config;
    }
}
