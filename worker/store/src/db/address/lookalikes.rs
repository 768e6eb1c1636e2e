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
    } else if is_login(text) {
        format!("is a command, a secret or a line of .pgpass, and not a URL: {FORMS}")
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

/// What a console offers beside the URL: a command line, a secret as JSON, or `host:port:database:user:password`.
fn is_login(text: &str) -> bool {
    let is_option = |word: &str| word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic);
    let fields: Vec<_> = text.split(':').collect();
    text.split_whitespace().skip(1).any(is_option)
        || text.to_lowercase().contains("password=")
        || text.starts_with('{') && text.contains("\":")
        || fields.len() >= 5 && (fields[1] == "*" || fields[1].len() >= 4 && fields[1].parse::<u16>().is_ok())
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

    let port = find(&["port"]);
    let is_mysql =
        driver == "mysql" || port == Some("3306") || find(&["server", "uid"]).is_some() && port != Some("5432");
    let user = find(&["user", "username", "userid", "uid"]).unwrap_or("USER");
    let (ports, hosts) = (port.unwrap_or_default().split(',').cycle(), host.unwrap_or("HOST").split(','));
    let place =
        |(host, port): (&str, &str)| format!("{}:{port}", host.replace('/', "%2F")).trim_end_matches(':').into();
    let hosts = hosts.zip(ports).map(place).collect::<Vec<String>>().join(",");
    // Any other pair could be a part of the password.
    let tls: [&[&str]; 4] = [&["sslmode"], &["sslrootcert", "rootcertificate", "sslca"], &["sslcert"], &["sslkey"]];
    let options: Vec<_> = tls.iter().filter_map(|keys| Some(format!("{}={}", keys[0], find(keys)?))).collect();
    let query = if options.is_empty() { String::new() } else { format!("?{}", options.join("&")) };
    let shown = [host, port, database, find(&["password", "pwd"]), Some(user).filter(|user| *user != "USER")];
    let more =
        if pairs.len() > shown.iter().flatten().count() + options.len() { ", and add its other options" } else { "" };
    let (scheme, database) = (if is_mysql { "mysql" } else { "postgres" }, database.unwrap_or("DATABASE"));
    Some(format!("{scheme}://{user}:PASSWORD@{hosts}/{database}{query}{more}"))
}

/// `user:password@tcp(host:3306)/shop`, or with `unix(/path)`.
fn from_go(text: &str) -> Option<String> {
    let (account, rest) = text.rsplit_once("@tcp(").or(text.rsplit_once("@unix("))?;
    let ((host, path), user) = (rest.split_once(')')?, account.trim_start_matches("mysql://").split(':').next()?);
    Some(format!("mysql://{user}:PASSWORD@{}{path}", host.replace('/', "%2F")))
}
