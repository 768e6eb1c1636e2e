//! The tokens, and the cookie that a browser gets for one.
//!
//! A browser sends a cookie to every port of a host, so it is not the token itself: it is a time, signed with the token.
//! Nothing is stored, so a sign-in outlives a restart, and changing the token ends them all.

use std::{fs::File, path::Path, time::SystemTime};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;

use crate::{error::Error, stock::Text};

const SIGN_IN_SECONDS: u64 = 12 * 3600;
const LENGTHS: std::ops::RangeInclusive<usize> = 16..=1000;
const MAX_FILE_BYTES: usize = 16 * 1024;
pub(crate) const HOW_TO_MAKE: &str = "make one with: openssl rand -hex 32 >> FILE";

pub(super) struct Token {
    text: String,
    pub read_only: bool,
}

impl Token {
    /// Each line has one, perhaps followed by `read-only`.
    pub fn all_in(path: &Path) -> Result<Vec<Self>, Error> {
        let text = File::open(path).and_then(|file| Text::new(file)?.read_all(MAX_FILE_BYTES));
        let text =
            text.map_err(|error| Error::Config(format!("cannot read {}: {error}: {HOW_TO_MAKE}", path.display())))?;
        let refuse = |place: &str| {
            let rule = "must hold one word of 16 to 1000 ASCII characters, perhaps followed by read-only";
            Error::Config(format!("{place}{} {rule}: {HOW_TO_MAKE}", path.display()))
        };
        let text = text.unwrap_or_default().replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !line.trim().is_empty());
        let read = |(number, line)| Self::read(line).ok_or_else(|| refuse(&format!("line {number} of ")));
        Some(lines.map(read).collect::<Result<Vec<_>, _>>()?).filter(|it| !it.is_empty()).ok_or_else(|| refuse(""))
    }

    fn read(line: &str) -> Option<Self> {
        let (text, read_only) = match Vec::from_iter(line.split_whitespace())[..] {
            [text] => (text, false),
            [text, "read-only"] => (text, true),
            _ => return None,
        };
        let is_valid = LENGTHS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic());
        is_valid.then(|| Self { text: text.into(), read_only })
    }

    pub fn is(&self, given: &str) -> bool {
        same(given.trim(), &self.text)
    }

    /// The `Set-Cookie` that signs a browser in. `secure` keeps it to HTTPS.
    pub fn sign_in(&self, secure: bool) -> String {
        let flags = if secure { "; Secure" } else { "" };
        self.cookie(&self.pass(now() + SIGN_IN_SECONDS), SIGN_IN_SECONDS) + flags
    }

    pub fn sign_out(&self) -> String {
        self.cookie("", 0)
    }

    /// `cookies` is the `Cookie` header.
    pub fn has_signed_in(&self, cookies: &str) -> bool {
        cookies.split(';').filter_map(|cookie| cookie.split_once('=')).any(|(_, pass)| {
            let expires = pass.split('.').next().and_then(|seconds| seconds.parse().ok()).unwrap_or(0);
            expires > now() && same(pass, &self.pass(expires))
        })
    }

    /// Two dashboards on one host, with a token each, keep a cookie each.
    fn cookie(&self, pass: &str, seconds: u64) -> String {
        format!("durable-{}={pass}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax", &self.sign("name")[..4])
    }

    fn pass(&self, expires: u64) -> String {
        format!("{expires}.{}", self.sign(&format!("until {expires}")))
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
        let admits = |pass: String| token.has_signed_in(&format!("other=1; durable={pass}"));
        assert!(admits(token.pass(later)));
        assert!(!admits(token.pass(now() - 1)));
        assert!(!admits(Token::read("fedcba9876543210").unwrap().pass(later)));
        assert!(!admits(token.pass(later).replace(&later.to_string(), &(later + 1).to_string())));
    }
}
