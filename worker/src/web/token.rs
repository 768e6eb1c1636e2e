//! The token, and the cookie that a browser gets for it.
//!
//! A browser sends a cookie to every port of a host, so it is not the token itself: it is a time, signed with the token.
//! Nothing is stored, so a sign-in outlives a restart, and changing the token ends them all.

use std::time::SystemTime;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;

const SIGN_IN_SECONDS: u64 = 12 * 3600;

pub(super) struct Token(String);

impl Token {
    pub fn new(token: &str) -> Self {
        Self(token.into())
    }

    pub fn is(&self, given: &str) -> bool {
        same(given.trim(), &self.0)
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
        let mac = Hmac::<Sha256>::new_from_slice(self.0.as_bytes()).expect("a key can have any length");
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
        let (token, later) = (Token::new("0123456789abcdef"), now() + 60);
        let admits = |pass: String| token.has_signed_in(&format!("other=1; durable={pass}"));
        assert!(admits(token.pass(later)));
        assert!(!admits(token.pass(now() - 1)));
        assert!(!admits(Token::new("another").pass(later)));
        assert!(!admits(token.pass(later).replace(&later.to_string(), &(later + 1).to_string())));
    }
}
