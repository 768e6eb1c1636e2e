//! The tokens, and the cookie that a browser gets for one.
//!
//! A browser sends a cookie to every port of a host, so the cookie is not the token itself: it is an expiry time and an
//! id, signed with the token. Only signing out stores anything, so a sign-in outlives a restart. Changing a token ends
//! all of its sign-ins.

use std::{fs::File, path::Path, time::SystemTime};

use durable_core::{error::Error, journal::check_id};
use durable_hosts::declarative::text;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;

const SIGN_IN_SECONDS: u64 = 12 * 3600;
const LENGTHS: std::ops::RangeInclusive<usize> = 16..=1000;
const MAX_FILE_BYTES: usize = 16 * 1024;
pub(crate) const HOW_TO_MAKE: &str = "make one with: umask 077; openssl rand -hex 32 >> FILE";

pub(super) struct Token {
    text: String,
    pub read_only: bool,
    pub name: Option<String>,
}

/// What a valid cookie stands for.
#[derive(Clone)]
pub(super) struct SignIn {
    /// When the sign-in expires, in seconds since 1970.
    pub expires: u64,
    pub id: String,
}

impl Token {
    /// Reads a token file. Each line has one token, perhaps followed by `read-only` and `name=NAME`.
    pub fn all_in(path: &Path) -> Result<Vec<Self>, Error> {
        let text = File::open(path).and_then(|file| text::read_all(file, MAX_FILE_BYTES));
        let text =
            text.map_err(|error| Error::Config(format!("cannot read {}: {error}: {HOW_TO_MAKE}", path.display())))?;
        let refuse = |place: &str| {
            let rule = "must hold one word of 16 to 1000 ASCII characters, perhaps followed by read-only and name=NAME";
            Error::Config(format!("{place}{} {rule}: {HOW_TO_MAKE}", path.display()))
        };
        let text = text.unwrap_or_default();
        let lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !line.trim().is_empty());
        let read = |(number, line)| Self::read(line).ok_or_else(|| refuse(&format!("line {number} of ")));
        Some(lines.map(read).collect::<Result<Vec<_>, _>>()?).filter(|it| !it.is_empty()).ok_or_else(|| refuse(""))
    }

    fn read(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let (text, mut read_only, mut name) = (words.next()?, false, None);
        for word in words {
            match word.strip_prefix("name=") {
                None if word == "read-only" && !read_only => read_only = true,
                Some(given) if name.is_none() && check_id("name", given).is_ok() => name = Some(given.into()),
                _ => return None,
            }
        }
        let is_valid = LENGTHS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic());
        is_valid.then(|| Self { text: text.into(), read_only, name })
    }

    pub fn is(&self, given: &str) -> bool {
        same(given.trim(), &self.text)
    }

    /// Returns the `Set-Cookie` value that signs a browser in. `secure` restricts the cookie to HTTPS.
    pub fn sign_in(&self, secure: bool) -> String {
        let flags = if secure { "; Secure" } else { "" };
        let sign_in = SignIn { expires: now() + SIGN_IN_SECONDS, id: uuid::Uuid::new_v4().simple().to_string() };
        self.cookie(&self.pass(&sign_in), SIGN_IN_SECONDS) + flags
    }

    pub fn sign_out(&self) -> String {
        self.cookie("", 0)
    }

    /// Returns the unexpired sign-ins that this token has signed. `cookies` is the value of the `Cookie` header.
    pub fn sign_ins(&self, cookies: &str) -> Vec<SignIn> {
        let read = |cookie: &str| {
            let (_, pass) = cookie.split_once('=')?;
            let mut parts = pass.split('.');
            let sign_in = SignIn { expires: parts.next()?.parse().ok()?, id: parts.next()?.into() };
            (sign_in.expires > now() && same(pass, &self.pass(&sign_in))).then_some(sign_in)
        };
        cookies.split(';').filter_map(read).collect()
    }

    /// Returns a `Set-Cookie` value. The cookie's name depends on the token, so two dashboards on one host with
    /// different tokens keep separate cookies.
    fn cookie(&self, pass: &str, seconds: u64) -> String {
        format!("durable-{}={pass}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax", &self.sign("name")[..4])
    }

    fn pass(&self, SignIn { expires, id }: &SignIn) -> String {
        format!("{expires}.{id}.{}", self.sign(&format!("{id} until {expires}")))
    }

    fn sign(&self, text: &str) -> String {
        let mac = Hmac::<Sha256>::new_from_slice(self.text.as_bytes()).expect("a key can have any length");
        mac.chain_update(text).finalize().into_bytes().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

fn same(given: &str, wanted: &str) -> bool {
    given.as_bytes().ct_eq(wanted.as_bytes()).into()
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_admits_only_until_its_time_and_under_its_token() {
        let (token, later) = (Token::read("0123456789abcdef").unwrap(), now() + 60);
        let admits = |pass: String| !token.sign_ins(&format!("other=1; durable={pass}")).is_empty();
        let until = |expires| SignIn { expires, id: "a".into() };
        assert!(admits(token.pass(&until(later))));
        assert!(!admits(token.pass(&until(now() - 1))));
        assert!(!admits(Token::read("fedcba9876543210").unwrap().pass(&until(later))));
        assert!(!admits(token.pass(&until(later)).replace(&later.to_string(), &(later + 1).to_string())));
    }
}
