//! Reads a database URL. No error from here repeats it, since it may hold a password.

use std::{path::PathBuf, sync::Arc};

use url::Url;

use super::Result;
use crate::error::Error;

const FORMS: &str = "use a path, sqlite:PATH, postgres://USER:PASSWORD@HOST/DATABASE, mysql://… or mariadb://…";

#[derive(Debug, PartialEq)]
pub(super) enum Address {
    Sqlite(PathBuf),
    Postgres(Url),
    MySql(Url),
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let bad = |why: &str| Error::Config(format!("the database URL {why}: {FORMS}"));
        let text = text.trim();
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        let server = || {
            let encode = "(percent-encode any /, ?, # or @ in the password)";
            let url = Url::parse(text).map_err(|error| bad(&format!("is malformed, {error} {encode}")))?;
            let stray_at =
                url.path().contains('@') || (url.port().is_some() && url.username().is_empty() && rest.contains('@'));
            match rest.starts_with("//") && !stray_at && url.fragment().is_none() {
                true => Ok(url),
                false => Err(bad(&format!("is malformed {encode}"))),
            }
        };
        let path = match scheme.to_ascii_lowercase().as_str() {
            "postgres" | "postgresql" => return server().map(Self::Postgres),
            "mysql" | "mariadb" => return server().map(Self::MySql),
            "sqlite" => rest.strip_prefix("//").unwrap_or(rest).split('?').next().unwrap_or_default(),
            _ if text.contains("://") => return Err(bad(&format!("has the unknown scheme {scheme:?}"))),
            _ if text.contains("password=") || rest.contains('@') => return Err(bad("has no scheme")),
            _ => text,
        };
        match path {
            "" => Err(bad("is empty")),
            ":memory:" => Err(bad("names a database in memory, which would not be durable")),
            _ => Ok(Self::Sqlite(path.into())),
        }
    }

    /// The address as logs and errors show it.
    pub fn label(&self) -> Arc<str> {
        match self {
            Self::Sqlite(path) => path.display().to_string().into(),
            Self::Postgres(url) | Self::MySql(url) => {
                let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
                format!("{}://{}{port}{}", url.scheme(), url.host_str().unwrap_or_default(), url.path()).into()
            }
        }
    }
}

/// A URL that leads to the same database from any folder.
pub(crate) fn absolute_url(url: &str) -> String {
    match Address::parse(url) {
        Ok(Address::Sqlite(path)) => {
            std::path::absolute(path).map_or_else(|_| url.into(), |path| path.display().to_string())
        }
        _ => url.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_name_a_file_gives_its_path() {
        for (text, path) in [
            ("a.db", "a.db"),
            ("sqlite:a.db", "a.db"),
            ("sqlite://a.db?mode=rwc", "a.db"),
            ("sqlite:///x/a.db", "/x/a.db"),
        ] {
            assert_eq!(Address::parse(text).unwrap(), Address::Sqlite(path.into()));
        }
    }

    #[test]
    fn no_label_or_error_shows_the_password() {
        for text in [
            "postgres://me:hunter2@db:5432/shop?password=hunter2",
            "mysql://me:12/hunter2@db/shop",
            "mysql://me:12?hunter2@db/shop",
            "mysql://me:hunter2#x@db/shop",
            "postgres:me:hunter2@db/shop",
            "postgre://me:hunter2@db/shop",
            "me:hunter2@db/shop",
            "host=db password=hunter2",
        ] {
            let shown =
                Address::parse(text).map_or_else(|error| error.to_string(), |address| address.label().to_string());
            assert!(!shown.contains("hunter2") && !shown.contains(":12"), "{shown}");
        }
    }
}
