//! Reads a database URL. Each part is honoured, refused or warned of, and no message shows the password.

mod server;
#[cfg(test)]
mod tests;
mod tls;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use durable_core::error::Error;

use crate::Result;

pub(crate) use self::{
    server::{Family, Host, ServerUrl},
    tls::{Pem, Protection, Tls},
};

const FORMS: &str = "use a path, sqlite:PATH, postgres://USER:PASSWORD@HOST/DATABASE, mysql://… or mariadb://…";
const UNEXPANDED: &str = "has a variable or a placeholder that nothing has filled in: write its value";

#[derive(Debug, PartialEq)]
pub(crate) enum Address {
    Sqlite(PathBuf),
    Server(Box<ServerUrl>),
}

impl Address {
    /// Parses a URL, and logs a warning for each part that it ignores.
    pub fn parse(text: &str) -> Result<Self> {
        let mut warnings = Vec::new();
        let address = Self::read(text, &|name| std::env::var(name).ok(), &mut warnings);
        for warning in &warnings {
            tracing::warn!("the database URL {warning}");
        }
        address.map_err(|why| Error::Config(format!("the database URL {why}")))
    }

    /// Parses a URL. Its errors and warnings are worded to follow "the database URL".
    fn read(
        text: &str,
        variable: &dyn Fn(&str) -> Option<String>,
        warnings: &mut Vec<String>,
    ) -> std::result::Result<Self, String> {
        // An env file can leave quotes around a value. An existing database is opened, whatever its name looks like.
        let (text, exists) = (text.trim(), |path: &str| Path::new(path).is_file());
        let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
        let text = unquoted.filter(|_| !exists(text)).unwrap_or(text);
        let url = text.strip_prefix("jdbc:").unwrap_or(text);
        let is_jdbc = url != text;
        let (scheme, rest) = url.split_once(':').unwrap_or_default();
        let path = match (database_of(scheme).as_str(), rest.strip_prefix("//")) {
            ("postgres" | "postgresql" | "pgsql" | "postgis", Some(rest)) => {
                return ServerUrl::read(Family::Postgres, is_jdbc, scheme, rest, variable, warnings).map(Self::from);
            }
            ("mysql" | "mysql2" | "mysqli" | "mariadb" | "trilogy", Some(rest))
                if !rest.contains("@tcp(") && !rest.contains("@unix(") =>
            {
                return ServerUrl::read(Family::MySql, is_jdbc, scheme, rest, variable, warnings).map(Self::from);
            }
            ("sqlite" | "sqlite3" | "file", _) if !exists(text) => {
                let rest = rest.strip_prefix("//").unwrap_or(rest);
                let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
                for option in query.split('&').filter(|option| !["", "mode=rwc", "mode=rw"].contains(option)) {
                    match option.split('=').next().unwrap_or_default() {
                        _ if option == "mode=memory" => return Err(in_memory()),
                        key => warnings.push(ignored(key)),
                    }
                }
                path
            }
            _ if exists(text) || is_plain_path(text) || text == ":memory:" => text,
            _ if has_placeholder(text) => return Err(UNEXPANDED.into()),
            _ => return Err(format!("is neither a plain path nor a URL of a known kind: {FORMS}")),
        };
        match path {
            "" => Err(format!("is empty: {FORMS}")),
            ":memory:" | "/:memory:" => Err(in_memory()),
            _ if has_placeholder(path) && !exists(path) => Err(UNEXPANDED.into()),
            _ => Ok(Self::Sqlite(path.into())),
        }
    }

    /// The address as logs and errors show it.
    pub fn label(&self) -> Arc<str> {
        match self {
            Self::Sqlite(path) => path.display().to_string().into(),
            Self::Server(url) => url.label(&url.hosts),
        }
    }
}

impl From<ServerUrl> for Address {
    fn from(url: ServerUrl) -> Self {
        Self::Server(url.into())
    }
}

/// Returns whether `text` is meant as a path. Connection strings, command lines and other programs' URLs are all valid
/// file names, but their beginnings give them away. A path that begins with `/` or `./` always passes.
fn is_plain_path(text: &str) -> bool {
    let first = text.split('/').next().unwrap_or_default();
    let has_option = first.split(" -").skip(1).any(|rest| !rest.starts_with(' '));
    !first.contains([':', '=', '@']) && !has_option
}

/// Finds the placeholders of shells, Compose, Kubernetes, templates, Symfony and manuals.
fn has_placeholder(text: &str) -> bool {
    let named = |rest: &str| rest.starts_with(|it: char| it.is_ascii_uppercase() || it == '{' || it == '(');
    text.split('/').any(|part| part.strip_prefix('$').is_some_and(named))
        || ["${", "$(", "{{", "%env(", "%kernel."].iter().any(|mark| text.contains(mark))
        || [('<', '>'), ('%', '%')].iter().any(|&(open, close)| text.starts_with(open) && text[1..].ends_with(close))
}

/// Strips the driver's name from a scheme. SQLAlchemy puts it last and Doctrine first. `+srv` is not a driver.
fn database_of(scheme: &str) -> String {
    let scheme = scheme.to_ascii_lowercase();
    let scheme = scheme.split_once('+').filter(|(_, driver)| *driver != "srv").map_or(&*scheme, |(first, _)| first);
    scheme.trim_start_matches("pdo-").trim_start_matches("pdo_").into()
}

fn ignored(key: &str) -> String {
    format!("has {key}, which is ignored: remove it")
}

fn in_memory() -> String {
    format!("names a database in memory, which would not be durable: {FORMS}")
}

/// Returns the SQLite file that a URL names, if it names one.
pub fn sqlite_path(url: &str) -> Option<PathBuf> {
    match Address::read(url, &|_| None, &mut Vec::new()) {
        Ok(Address::Sqlite(path)) => Some(path),
        _ => None,
    }
}

/// Returns a URL that leads to the same database from any folder.
pub fn absolute_url(url: &str) -> String {
    let path = sqlite_path(url).and_then(|path| std::path::absolute(path).ok());
    path.map_or_else(|| url.into(), |path| path.display().to_string())
}
