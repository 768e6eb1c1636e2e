//! Text that would do as a file's name, and was surely meant as something else.

use super::{FORMS, server::normal};

/// Why this is not the path of a SQLite database, if it is not.
pub(super) fn mistake(text: &str) -> Option<String> {
    let is_word = |text: &str| !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "+-_.:".contains(it));
    let (before, after) = text.split_once(':').unwrap_or_default();
    let port = after.split('/').next().unwrap_or_default();
    Some(if let Some(url) = from_pairs(text).or_else(|| from_go(text)) {
        format!("is a connection string, and not a URL: write {url}")
    } else if let Some((scheme, _)) = text.split_once("://") {
        match is_word(scheme) && scheme.trim_start_matches("jdbc:").split(':').count() <= 2 {
            true => format!("has the unknown scheme {scheme:?}: {FORMS}"),
            false => "has other text before it: give the URL alone".into(),
        }
    } else if has_placeholder(text) {
        UNEXPANDED.into()
    } else if ["postgres", "postgresql", "mysql", "mariadb"].contains(&&*before.to_lowercase()) {
        format!("is malformed, with no // after its scheme: {FORMS}")
    } else if after.contains('@') || is_word(before) && port.len() >= 4 && port.parse::<u16>().is_ok() {
        format!("has no scheme: {FORMS}")
    } else {
        return None;
    })
}

pub(super) const UNEXPANDED: &str = "has a variable or a placeholder that nothing has filled in: write its value";

/// The ways of shells, Compose, Kubernetes, templates, Symfony and manuals.
pub(super) fn has_placeholder(text: &str) -> bool {
    let named = |rest: &str| rest.starts_with(|it: char| it.is_ascii_uppercase() || it == '{' || it == '(');
    text.split('/').any(|part| part.strip_prefix('$').is_some_and(named))
        || ["${", "$(", "{{", "%env(", "%kernel."].iter().any(|mark| text.contains(mark))
        || [('<', '>'), ('%', '%')].iter().any(|&(open, close)| text.starts_with(open) && text[1..].ends_with(close))
}

/// `Host=h;Database=shop` of .NET, `mysql:host=h;dbname=shop` of PDO, or `host=h dbname=shop` of libpq, as a URL.
fn from_pairs(text: &str) -> Option<String> {
    let (driver, pairs) = text.split_once(':').filter(|(driver, _)| !driver.contains('=')).unwrap_or(("", text));
    if pairs.starts_with("//") {
        return None;
    }
    let joined = pairs.replace(" = ", "=");
    let pairs = joined.split(if joined.contains(';') { ';' } else { ' ' }).filter_map(|pair| pair.split_once('='));
    let pairs: Vec<_> = pairs.map(|(key, value)| (normal(key), value.trim().trim_matches('\''))).collect();
    let find = |keys: &[&str]| pairs.iter().find(|(key, _)| keys.contains(&&**key)).map(|(_, value)| *value);
    let host = find(&["host", "hostaddr", "server", "datasource", "unixsocket"]);
    let database = find(&["dbname", "database", "initialcatalog"]);
    host.or(database).or(find(&["password", "pwd", "service"]))?;

    let port = find(&["port"]).map(|port| format!(":{port}")).unwrap_or_default();
    let is_mysql = driver == "mysql" || port == ":3306" || find(&["uid"]).is_some();
    let user = find(&["user", "username", "userid", "uid"]).unwrap_or("USER");
    let tls = find(&["sslmode"]).map(|mode| format!("?sslmode={}", mode.to_lowercase())).unwrap_or_default();
    let (scheme, host) = (if is_mysql { "mysql" } else { "postgres" }, host.unwrap_or("HOST").replace('/', "%2F"));
    Some(format!("{scheme}://{user}:PASSWORD@{host}{port}/{}{tls}", database.unwrap_or("DATABASE")))
}

/// `user:password@tcp(host:3306)/shop`
fn from_go(text: &str) -> Option<String> {
    let (account, rest) = text.rsplit_once("@tcp(")?;
    let ((host, path), user) = (rest.split_once(')')?, account.split(':').next()?);
    Some(format!("mysql://{user}:PASSWORD@{host}{path}"))
}
