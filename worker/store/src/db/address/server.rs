//! The URL of a server, as libpq, JDBC, hosting consoles and frameworks write it.

use std::{sync::Arc, time::Duration};

use percent_encoding::percent_decode_str;

use super::{
    UNEXPANDED, database_of, has_placeholder, ignored,
    tls::{Asked, Tls},
};

type Read<T> = Result<T, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Postgres,
    MySql,
}

#[derive(Clone, PartialEq)]
pub(crate) struct ServerUrl {
    pub family: Family,
    scheme: String,
    /// The server's hosts, of which there is at least one.
    pub hosts: Vec<Host>,
    pub user: Option<String>,
    pub password: Option<String>,
    pub database: Option<String>,
    pub tls: Tls,
    /// The time allowed for connecting to each host.
    pub connect_timeout: Option<Duration>,
    /// The options that the driver reads for itself, in the driver's spelling.
    pub passed_on: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Host {
    /// The host's name, or the path of a socket, or empty for the driver's default.
    pub name: String,
    pub port: Option<u16>,
    /// Where to connect, instead of looking the name up.
    pub address: Option<String>,
}

/// The hosts that a URL's options name. They replace the hosts before its path.
#[derive(Default)]
struct Places {
    hosts: Vec<Host>,
    ports: Vec<Option<u16>>,
    addresses: Vec<String>,
}

impl ServerUrl {
    /// Parses a server's URL. `rest` is what follows the scheme and its slashes.
    pub(super) fn read(
        family: Family,
        is_jdbc: bool,
        scheme: &str,
        rest: &str,
        variable: &dyn Fn(&str) -> Option<String>,
        warnings: &mut Vec<String>,
    ) -> Read<Self> {
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (account, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        if has_placeholder(hosts) || has_placeholder(path) {
            return Err(UNEXPANDED.into());
        } else if path.contains('@') || rest.contains('#') || query.contains('#') {
            return Err(malformed());
        } else if path.contains(['&', ';']) && path.contains('=') {
            return Err("has options in its database's name: put ? before the first, and & between them".into());
        }
        let (user, password) = account.split_once(':').unwrap_or((account, ""));
        // This is only a warning, since a real password can look like anything.
        if [user, password].into_iter().any(|part| has_placeholder(part) || part.starts_with("[YOUR")) {
            warnings.push("may have a placeholder for its user or its password: write the value".into());
        }
        let given = |text: &str| decode(text).map(|text| Some(text).filter(|text| !text.is_empty()));
        let mut url = Self {
            family,
            scheme: database_of(scheme),
            hosts: hosts.split(',').map(|host| Host::read(&decode(host)?)).collect::<Read<_>>()?,
            user: given(user)?,
            password: given(password)?,
            database: given(path.trim_start_matches('/'))?,
            tls: Tls::default(),
            connect_timeout: None,
            passed_on: Vec::new(),
        };
        let (mut places, mut tls) = (Places::default(), Asked::default());
        tls.true_checks = is_jdbc && url.scheme != "mysql";
        for (key, value) in options(query)? {
            if !url.take(&key, &value, &mut places)? && !tls.take(&key, &value)? {
                warnings.push(unused(&key, &url)?);
            }
        }
        url.place(places)?;
        url.tls = tls.decide(if family == Family::Postgres { variable } else { &|_| None }, warnings)?;
        Ok(url)
    }

    /// Applies an option about where to connect, or as whom. Returns false for any other option.
    fn take(&mut self, key: &str, value: &str, places: &mut Places) -> Read<bool> {
        let (postgres, plain) = (self.family == Family::Postgres, normal(value));
        let mut pass_on = |key: &str| self.passed_on.push((key.into(), value.into()));
        match &*normal(key) {
            "host" if !value.contains("/.s.PGSQL.") => {
                places.hosts.extend(value.split(',').map(Host::read).collect::<Read<Vec<_>>>()?)
            }
            "host" | "socket" | "unixsocket" | "unixsock" | "socketpath" | "localsocket" if !value.is_empty() => {
                let folder = value.rsplit_once("/.s.PGSQL.").filter(|_| postgres);
                let (name, port) = folder.map_or((value, None), |(folder, port)| (folder, port.parse().ok()));
                let name = std::path::absolute(name).map_err(|_| malformed())?.display().to_string();
                places.hosts = vec![Host { name, port, address: None }];
            }
            "port" => places.ports = value.split(',').map(port).collect::<Read<_>>()?,
            "hostaddr" if postgres => places.addresses = value.split(',').map(String::from).collect(),
            "user" | "username" => self.user = Some(value.into()),
            "password" => self.password = Some(value.into()),
            "dbname" | "database" => self.database = Some(value.into()),
            // Only this spelling is read: JDBC's connectTimeout is in milliseconds or seconds, depending on the
            // database.
            _ if key == "connect_timeout" => {
                let seconds = value.parse().map_err(|_| "has a connect_timeout that is no number: write seconds")?;
                self.connect_timeout = Some(Duration::from_secs(seconds)).filter(|_| seconds > 0);
            }
            "statementcachecapacity" => pass_on("statement-cache-capacity"),
            "applicationname" if postgres => pass_on("application_name"),
            _ if postgres && (key == "options" || key.starts_with("options[")) => pass_on(key),
            "tlssniservername" if !postgres => pass_on("tls-sni-servername"),
            // These options are accepted only if they ask for what is done anyway.
            "charset" | "clientencoding" | "characterencoding" | "encoding" | "collation" => {
                return Ok(plain.starts_with("utf8") || plain == "unicode");
            }
            "targetsessionattrs" | "targetservertype" => {
                return Ok(["readwrite", "primary", "master", "any", "preferprimary"].contains(&&*plain));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn place(&mut self, Places { hosts, ports, addresses }: Places) -> Read<()> {
        if !hosts.is_empty() {
            let shared = if let [only] = &self.hosts[..] { only.port } else { None };
            self.hosts = hosts.into_iter().map(|host| Host { port: host.port.or(shared), ..host }).collect();
        }
        if addresses.len() > 1 && self.hosts == [Host::default()] {
            self.hosts.resize(addresses.len(), Host::default());
        }
        let count = self.hosts.len();
        if ports.len() > 1 && ports.len() != count || !addresses.is_empty() && addresses.len() != count {
            return Err("has lists of host, hostaddr and port that differ in length: write HOST:PORT,HOST:PORT".into());
        }
        for (index, host) in self.hosts.iter_mut().enumerate() {
            host.port = ports.get(index).or(ports.first()).copied().flatten().or(host.port);
            host.address = addresses.get(index).filter(|address| !address.is_empty()).cloned();
        }
        Ok(())
    }

    /// Returns the URL with only the given hosts, and without the account and the options.
    pub fn label(&self, hosts: &[Host]) -> Arc<str> {
        let shown = |Host { name, port, address }: &Host| {
            let name = address.as_ref().filter(|_| name.is_empty()).unwrap_or(name).replace('/', "%2F");
            name + &port.map(|port| format!(":{port}")).unwrap_or_default()
        };
        let path = self.database.as_ref().map(|name| format!("/{name}")).unwrap_or_default();
        format!("{}://{}{path}", self.scheme, hosts.iter().map(shown).collect::<Vec<_>>().join(",")).into()
    }
}

/// Shows only the label, so that the password is never printed.
impl std::fmt::Debug for ServerUrl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.label(&self.hosts))
    }
}

impl Host {
    fn read(text: &str) -> Read<Self> {
        let text = text.trim();
        // Cloud SQL has colons in the path of its sockets, and an option gives IPv6 without brackets.
        let has_port = |(name, port): &(&str, &str)| match name.starts_with('/') {
            true => port.parse::<u16>().is_ok(),
            false => !name.contains([':', '[']) || name.ends_with(']'),
        };
        let (name, number) = text.rsplit_once(':').filter(has_port).unwrap_or((text, ""));
        if !name.starts_with('/') && !name.chars().all(|it| it.is_alphanumeric() || "-._:[]%".contains(it)) {
            return Err(malformed());
        }
        Ok(Self { name: name.into(), port: port(number)?, address: None })
    }

    pub fn is_socket(&self) -> bool {
        self.name.starts_with('/')
    }
}

/// Splits a query into options. A key that is not a word is part of an unencoded password, so no error may show it.
fn options(query: &str) -> Read<Vec<(String, String)>> {
    let mut options = Vec::<(String, String)>::new();
    for option in query.split('&').filter(|option| !option.is_empty()) {
        let follows_password = options.last().is_some_and(|(key, _)| key == "password");
        let (key, value) =
            option.split_once('=').or((!follows_password).then_some((option, "true"))).ok_or_else(malformed)?;
        let key = decode(key.trim_start_matches("amp;"))?;
        if !key.chars().all(|it| it.is_ascii_alphanumeric() || "-_.[]".contains(it)) {
            return Err(malformed());
        }
        // Form encoders write a plus for a space, and libpq has no other meaning for it.
        let value = decode(&if key == "password" { value.into() } else { value.replace('+', " ") })?;
        options.push((key, value));
    }
    Ok(options)
}

/// Returns the warning for an option that has no effect, or an error if the URL would lead elsewhere without it.
fn unused(key: &str, url: &ServerUrl) -> Read<String> {
    let remedy = match &*normal(key) {
        "service" if url.hosts == [Host::default()] => {
            return Err("names a service, and no service file is read: write its host, user and database".into());
        }
        "schema" | "currentschema" | "searchpath" if url.family == Family::Postgres => {
            "the tables are in the account's first schema. To use another, write options=-csearch_path%3DNAME"
        }
        "passfile" => "set PGPASSFILE",
        "targetsessionattrs" | "targetservertype" => "only a server that can be written will do, so remove it",
        "charset" | "clientencoding" | "characterencoding" | "encoding" | "collation" => "text is always UTF-8",
        _ => return Ok(ignored(key)),
    };
    Ok(format!("has {key}, which is ignored: {remedy}"))
}

/// Normalises a word, so that `ssl-mode`, `ssl_mode`, `sslMode` and `SSL Mode` are all the same.
pub(super) fn normal(word: &str) -> String {
    word.to_lowercase().replace(['-', '_', ' '], "")
}

fn port(text: &str) -> Read<Option<u16>> {
    Some(text).filter(|text| !text.is_empty()).map(str::parse).transpose().map_err(|_| malformed())
}

fn decode(text: &str) -> Read<String> {
    percent_decode_str(text).decode_utf8().map(String::from).map_err(|_| malformed())
}

fn malformed() -> String {
    "is malformed: check its hosts and ports, and percent-encode any /, ?, #, & or @ in the password".into()
}
