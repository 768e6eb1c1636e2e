//! The options of a URL that ask for protection. Each is honoured or refused, and the strongest wins.

use durable_core::error::Error;

use super::server::normal;

/// The variables of libpq that ask for protection, each with the option that it stands in for.
const VARIABLES: [(&str, &str); 10] = [
    ("PGSSLMODE", "sslmode"),
    ("PGREQUIRESSL", "requiressl"),
    ("PGCHANNELBINDING", "channel_binding"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGREQUIREAUTH", "require_auth"),
    ("PGREQUIREPEER", "requirepeer"),
    ("PGSSLCERTMODE", "sslcertmode"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLCRLDIR", "sslcrldir"),
    ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Protection {
    Off,
    #[default]
    IfOffered,
    Encrypted,
    /// The certificate has a trusted signer.
    Signed,
    /// The certificate has a trusted signer, and also names the host.
    Named,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tls {
    pub protection: Protection,
    /// The option that asked for `protection`.
    asked_by: String,
    authority: Option<String>,
    /// The files of a certificate and its key.
    identity: Option<(String, String)>,
}

/// What the files of a [`Tls`] hold.
#[derive(Default)]
pub(crate) struct Pem {
    /// Empty to trust the system's authorities.
    pub authority: Vec<u8>,
    pub identity: Option<(Vec<u8>, Vec<u8>)>,
}

/// The TLS options that have been read so far.
#[derive(Default)]
pub(super) struct Asked {
    /// Whether `ssl=true` alone asks for a fully checked certificate, as in PostgreSQL's and MariaDB's JDBC drivers.
    pub true_checks: bool,
    strongest: Option<(Protection, String)>,
    seen: Vec<String>,
    /// Whether an option has said explicitly that the certificate is not to be checked.
    trusting: bool,
    /// Whether JDBC's `requireSSL=false` was given, which makes `useSSL=true` only a preference.
    optional: bool,
    authority: Option<String>,
    certificate: Option<String>,
    key: Option<String>,
}

impl Asked {
    /// Applies an option. Returns false for an option that has no effect, and asks for no protection.
    pub fn take(&mut self, key: &str, value: &str) -> Result<bool, String> {
        use Protection::{Encrypted, IfOffered, Named, Off, Signed};
        let (name, plain) = (normal(key), normal(value));
        let (yes, no) = (["true", "1", "yes", "on"].contains(&&*plain), ["false", "0", "no", "off"].contains(&&*plain));
        let path = Some(value.to_owned()).filter(|path| !path.is_empty());
        self.seen.push(name.clone());
        match (&*name, &*plain) {
            ("sslrootcert" | "sslca" | "serversslcert", _) => self.authority = path,
            ("sslcert", _) => self.certificate = path,
            ("sslkey", _) => self.key = path,

            ("sslmode" | "ssl" | "tls", "disable" | "disabled" | "none") => self.ask(Off, key),
            ("sslmode" | "ssl" | "tls", "allow" | "prefer" | "preferred") => self.ask(IfOffered, key),
            ("sslmode" | "ssl" | "tls", "require" | "required") => self.ask(Encrypted, key),
            ("sslmode" | "ssl" | "tls", "verifyca") => self.ask(Signed, key),
            ("sslmode" | "ssl" | "tls", "verifyfull" | "verifyidentity") => self.ask(Named, key),
            ("sslmode" | "ssl" | "tls", "noverify" | "skipverify" | "trust" | r#"{"rejectunauthorized":false}"#) => {
                self.trusting = true;
                self.ask(Encrypted, key);
            }
            ("ssl", r#"{"rejectunauthorized":true}"# | "{}") | ("sslaccept", "strict") => self.ask(Named, key),
            ("sslmode" | "ssl" | "tls" | "usessl", _) if no => self.ask(Off, key),
            ("ssldisabled", _) if yes => self.ask(Off, key),
            ("sslmode" | "ssl" | "usessl" | "requiressl", _) if yes => self.ask(Encrypted, key),
            ("requiressl", _) if no => self.optional = true,
            ("verifyservercertificate" | "sslverifycert", _) if yes => self.ask(Signed, key),
            ("tls" | "sslverifyidentity" | "sslverifyservercert" | "sslcheckhostname", _) if yes => {
                self.ask(Named, key)
            }
            ("trustservercertificate", _) if no => self.ask(Named, key),
            // The driver cannot bind a channel. A checked certificate gives the same proof of who the server is.
            ("channelbinding", "require") => self.ask(Named, key),

            ("sslaccept", "acceptinvalidcerts") | ("sslfactory", "org.postgresql.ssl.nonvalidatingfactory") => {
                self.trusting = true;
            }
            ("trustservercertificate", _) if yes => self.trusting = true,
            ("verifyservercertificate" | "sslverifycert", _) if no => self.trusting = true,
            ("channelbinding" | "gssencmode" | "sslcertmode", "disable" | "prefer" | "allow") => {}
            // TLS 1.2 is the oldest version that is ever used.
            ("sslminprotocolversion", "tlsv1" | "tlsv1.1" | "tlsv1.2") => {}
            ("tlsversion" | "tlsversions" | "enabledtlsprotocols" | "enabledsslprotocolsuites", list)
                if list.contains("tlsv1.2") => {}
            ("sslsni" | "sslcompression" | "sslnegotiation" | "sslmaxprotocolversion" | "gsslib", _) => {
                return Ok(false);
            }
            _ if !asks_for_protection(&name) => return Ok(false),
            _ if no || value.is_empty() => {}
            _ => return Err(refusal(key, &name)),
        }
        Ok(true)
    }

    fn ask(&mut self, protection: Protection, by: &str) {
        if self.strongest.as_ref().is_none_or(|(strongest, _)| *strongest < protection) {
            self.strongest = Some((protection, by.into()));
        }
    }

    /// Decides on the protection. `variable` reads libpq's variables, which stand in for options that were left out.
    pub fn decide(
        mut self,
        variable: &dyn Fn(&str) -> Option<String>,
        warnings: &mut Vec<String>,
    ) -> Result<Tls, String> {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        for (name, option) in VARIABLES {
            if let Some(value) = variable(name).filter(|_| !self.seen.contains(&normal(option))) {
                self.take(option, &value).map_err(|why| format!("gets an option from {name}, and so {why}"))?;
            }
        }
        let key = self.key.take().or_else(|| variable("PGSSLKEY"));
        let identity = match (self.certificate.take().or_else(|| variable("PGSSLCERT")), key) {
            (Some(certificate), Some(key)) => Some((certificate, key)),
            (None, Some(_)) => return Err("has a key and no certificate: add sslcert=FILE".into()),
            // To Prisma, a certificate with no key is the server's authority.
            (lone, None) => {
                self.authority = self.authority.or(lone);
                None
            }
        };
        let (mut protection, mut asked_by) = self.strongest.unwrap_or_default();
        if self.optional && normal(&asked_by) == "usessl" {
            protection = protection.min(Protection::IfOffered);
        }
        let has_mode = self.seen.iter().any(|key| key == "sslmode");
        if self.true_checks && protection == Protection::Encrypted && !has_mode && !self.trusting {
            protection = Protection::Named;
        } else if protection == Protection::Off && self.authority.is_some() {
            warnings.push(format!("names an authority, which is ignored since {asked_by} turns TLS off: remove one"));
        }
        let inherited = variable("PGSSLROOTCERT").filter(|_| protection >= Protection::Encrypted);
        let authority = self.authority.or(inherited).filter(|_| protection != Protection::Off);
        let implied = match authority.as_deref() {
            Some("system") => Protection::Named,
            Some(_) if !self.trusting => Protection::Signed,
            _ => Protection::Off,
        };
        if implied > protection {
            (protection, asked_by) = (implied, "naming an authority".into());
        }
        let authority = authority.filter(|file| file != "system" && protection >= Protection::Signed);
        Ok(Tls { protection, asked_by, authority, identity: identity.filter(|_| protection != Protection::Off) })
    }
}

impl Tls {
    pub fn load(&self) -> Result<Pem, Error> {
        let authority = self.authority.as_ref().map(|file| pem(file, "CERTIFICATE")).transpose()?;
        let identity =
            self.identity.as_ref().map(|(own, key)| Ok::<_, Error>((pem(own, "CERTIFICATE")?, pem(key, "KEY")?)));
        Ok(Pem { authority: authority.unwrap_or_default(), identity: identity.transpose()? })
    }

    /// Adds to a TLS error which option asked for a checked certificate, since that may not be plain from the URL.
    pub fn explain(&self, error: Error, cause: &sqlx::Error) -> Error {
        let is_tls = matches!(cause, sqlx::Error::Tls(_) | sqlx::Error::Io(_));
        match error {
            Error::Config(message) if is_tls && self.protection >= Protection::Signed => {
                let signer = match self.authority.as_ref().filter(|source| !source.contains("-----BEGIN")) {
                    Some(file) => format!("{file} must have signed it"),
                    None => "sslrootcert=FILE names who may have signed it".into(),
                };
                Error::Config(format!("{message}. Here {} asks for a checked certificate, and {signer}", self.asked_by))
            }
            error => error,
        }
    }
}

/// Loads PEM data. `source` is the path of a file or, when it comes from a variable, may be the PEM text itself.
fn pem(source: &str, kind: &str) -> Result<Vec<u8>, Error> {
    if source.trim_start().starts_with("-----BEGIN") {
        return Ok(source.into());
    }
    let unusable = |why: String| Error::Config(format!("cannot use {source}, which the database URL names: {why}"));
    let bytes = std::fs::read(source).map_err(|error| unusable(format!("{error}: check its path")))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    match text.contains(&format!("{kind}-----")) {
        true => Ok(text.as_bytes().into()),
        false => Err(unusable(format!("it holds no {} in PEM form: convert it with openssl", kind.to_lowercase()))),
    }
}

fn asks_for_protection(name: &str) -> bool {
    let words =
        ["ssl", "tls", "gss", "cert", "verify", "encrypt", "cipher", "truststore", "keystore", "channelbinding"];
    name.starts_with("require") || words.iter().any(|word| name.contains(word))
}

fn refusal(key: &str, name: &str) -> String {
    let remedy = match name {
        "sslmode" | "ssl" | "tls" => {
            return format!("has an unknown value for {key}: write disable, prefer, require, verify-ca or verify-full");
        }
        "sslidentity" | "sslpassword" => "give sslcert=FILE and sslkey=FILE, as PEM files with no password",
        "sslcapath" | "truststore" | "trustcertificatekeystoreurl" => "give sslrootcert=FILE, as one PEM file",
        _ => "remove it, and have the server checked with sslmode=verify-full",
    };
    format!("asks with {key} for a protection that cannot be given: {remedy}")
}
