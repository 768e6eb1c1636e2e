//! Hides the values of keys that look like secrets, in JSON, in URLs, and as languages print them. The rest stays as written.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

/// The JSON string that replaces a secret value.
pub const MASK: &str = "\"••••••\"";
pub const DOTS: &str = "••••••";
/// The prefixes of well-known vendors' API keys.
const KEY_PREFIXES: [&str; 11] =
    ["sk_live_", "sk_test_", "rk_live_", "whsec_", "sk-", "ghp_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AIza"];
/// The names that mark a secret only in a URL's query.
const PARAMETERS: [&str; 7] = ["key", "sig", "signature", "Signature", "X-Amz-Signature", "auth", "pwd"];
/// A key names a secret if it contains one of these stems, ignoring case and punctuation.
const STEMS: [&str; 13] = [
    "password",
    "passwd",
    "passphrase",
    "authorization",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "credential",
    "creditcard",
    "debitcard",
    "cardnum",
    "cookie",
];
/// A key also names a secret if one of its words ends in one of `ENDINGS`, or is one of `WORDS`. These cannot be stems,
/// since they also occur within harmless words.
const ENDINGS: [&str; 4] = ["secret", "secrets", "token", "tokens"];
const WORDS: [&str; 5] = ["card", "cards", "cvv", "cvc", "iban"];

/// JSON that is quoted in more strings than this is masked whole, since each level of quoting doubles the escapes in
/// the output.
const MAX_QUOTING: usize = 3;

pub fn mask(text: &str) -> String {
    mask_printed(&mask_urls(&mask_within(text, 0)))
}

/// Hides the password of each URL.
fn mask_urls(mut text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    while let Some(scheme) = text.find("://") {
        let (before, rest) = text.split_at(scheme + 3);
        let authority =
            rest.split(|it: char| it.is_whitespace() || "/?#\"'\\<>".contains(it)).next().unwrap_or_default();
        masked.push_str(before);
        text = rest;
        if let Some((login, _)) = authority.rsplit_once('@')
            && let Some((user, password)) = login.split_once(':')
        {
            // With no password, the user name is an API key.
            masked.extend(if password.is_empty() { [DOTS, ":", ""] } else { [user, ":", DOTS] });
            text = &rest[login.len()..];
        }
    }
    masked + text
}

/// Hides what follows a secret's name in `a=b`, `a: 'b'`, `'a' => 'b'` and `[a] => b`, and what follows `Bearer`.
fn mask_printed(mut text: &str) -> String {
    let is_of_name = |it: char| it.is_ascii_alphanumeric() || "_-".contains(it);
    let mut masked = String::with_capacity(text.len());
    while let Some(start) = text.find(is_of_name) {
        let end = text[start..].find(|it| !is_of_name(it)).map_or(text.len(), |length| start + length);
        let is_parameter = text[..start].ends_with(['?', '&']);
        let (word, after) = (&text[start..end], &text[end..]);
        let (kept, passed) = match KEY_PREFIXES.iter().find(|it| word.starts_with(**it) && word.len() >= it.len() + 12)
        {
            Some(prefix) => (start + prefix.len(), end),
            None => printed_value(word, is_parameter, after).map_or((end, end), |it| (end + it.start, end + it.end)),
        };
        masked.extend([&text[..kept], if passed > kept { DOTS } else { "" }]);
        text = &text[passed..];
    }
    masked + text
}

/// Returns the range of the secret in the text `after` a name, if there is a secret there.
fn printed_value(name: &str, is_parameter: bool, after: &str) -> Option<Range<usize>> {
    let rest = after.strip_prefix(['\'', ']']).unwrap_or(after).trim_start_matches(' ');
    // A command's option has its value in the next argument.
    let is_option = (name.starts_with("--") || name == "-u") && after.starts_with('\'');
    let signs: &[_] = if is_option { &[",", ""] } else { &["=>", "=", ":"] };
    let sign = signs.iter().copied().find(|sign| rest.starts_with(sign));
    let is_scheme = sign.is_none() && after.starts_with(' ') && ["Bearer", "Basic"].contains(&name);
    if !is_scheme
        && !sign
            .is_some_and(|_| is_secret(name) || is_option && name == "-u" || is_parameter && PARAMETERS.contains(&name))
    {
        return None;
    }
    let rest = rest[sign.map_or(0, str::len)..].trim_start_matches(' ');
    // Python writes bytes as b'…', and a log escapes the quotes of what it quotes.
    let quote = ["'", "b'", "\"", "\\\""].into_iter().find(|quote| rest.starts_with(quote));
    let rest = &rest[quote.map_or(0, str::len)..];
    let length = match quote {
        Some(quote) => rest.find(quote.trim_start_matches('b')),
        None => rest.find(|it: char| it.is_whitespace() || "&,;'\"\\)]}<>".contains(it)),
    };
    let value = &rest[..length.unwrap_or(rest.len())];
    // After a colon or a scheme, a bare word is more likely prose, as in "invalid token: expired".
    let may_be_prose = quote.is_none() && (is_scheme || sign == Some(":")) || name == "token" && !is_parameter;
    let is_absent = quote.is_none() && ["None", "null", "NULL", "undefined"].contains(&value);
    let is_argument = !is_option || quote.is_some() && (name != "-u" || value.contains(':'));
    let is_harmless = may_be_prose && is_prose(value) || is_absent || !is_argument || is_count_or_state(name, value);
    let start = after.len() - rest.len();
    (!is_harmless && !value.is_empty()).then_some(start..start + value.len())
}

/// Whether a text is only words and small numbers, like a language model's tokens, and so is not a secret key.
fn is_prose(text: &str) -> bool {
    text.split(|it: char| !it.is_ascii_graphic()).all(|word| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        let is_mixed = digits > 0 && word.contains(|it: char| it.is_ascii_alphabetic());
        let longest = if word.chars().skip(1).any(|it| it.is_ascii_uppercase()) { 11 } else { 20 };
        word.len() <= longest && digits < 6 && !is_mixed
    })
}

fn mask_within(mut text: &str, quoting: usize) -> String {
    let mut masked = String::with_capacity(text.len());
    while let Some(quote) = text.find('"') {
        masked.push_str(&text[..quote]);
        text = &text[quote..];
        // This quote may be a stray, and the next may be the real start of a key. So a plain string is not skipped whole.
        let mut passed = 1;
        match leading::<String>(text) {
            Some((key, length))
                if let Some(value) = text[length..].trim_start().strip_prefix(':')
                    && is_secret(&key)
                    && !is_harmless(&key, value.trim_start()) =>
            {
                let value = value.trim_start();
                masked.extend([&text[..text.len() - value.len()], MASK]);
                // A value that was cut short goes on to the end.
                passed =
                    text.len() - value.len() + leading::<IgnoredAny>(value).map_or(value.len(), |(_, length)| length);
            }
            Some((inner, length)) if inner.contains('"') => {
                let hidden = if quoting < MAX_QUOTING { mask_within(&inner, quoting + 1) } else { MASK.into() };
                masked += &if hidden == inner { text[..length].into() } else { serde_json::json!(hidden).to_string() };
                passed = length;
            }
            Some(_) => masked.push('"'),
            None => {
                // Whatever made this string invalid would also invalidate a string that began at an escaped quote in
                // it, so skip those quotes.
                let unescaped = text.match_indices('"').skip(1).find(|(at, _)| !text[..*at].ends_with('\\'));
                passed = unescaped.map_or(text.len(), |(at, _)| at);
                let spoilt = &text[..passed];
                masked.push_str(if spoilt.contains(r#"\""#) && is_secret(spoilt) { MASK } else { spoilt });
            }
        }
        text = &text[passed..];
    }
    masked + text
}

/// The JSON value that the text begins with, and its length.
fn leading<T: DeserializeOwned>(text: &str) -> Option<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    values.next()?.ok().map(|value| (value, values.byte_offset()))
}

fn is_secret(key: &str) -> bool {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(key.chars()).zip(key.chars()) {
        if before.is_ascii_lowercase() && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let joined = spaced.replace(' ', "");
    STEMS.iter().any(|stem| joined.contains(stem))
        || spaced.split(' ').any(|word| WORDS.contains(&word) || ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

/// Whether a value is harmless although its key looks like a secret's. `value` is the JSON that follows the key.
fn is_harmless(key: &str, value: &str) -> bool {
    match leading::<String>(value) {
        Some((string, _)) => key == "token" && is_prose(&string) || is_count_or_state(key, &string),
        None => is_count_or_state(key, value.split([',', '}', '\n']).next().unwrap_or_default().trim_end()),
    }
}

/// Whether the value is a count of tokens, a time, or a card's state such as "declined".
fn is_count_or_state(key: &str, value: &str) -> bool {
    let key = key.to_ascii_lowercase();
    key.ends_with("_at")
        || key.ends_with("tokens") && value.parse::<f64>().is_ok()
        || key == "card" && value.chars().all(|it| it.is_alphabetic() || " .".contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_that_is_quoted_over_and_over_does_not_grow() {
        let quote = |text: String, _| format!(r#""{}""#, text.replace('\\', r"\u005c").replace('"', r"\u0022"));
        let masked = mask(&(0..40).fold(r#"{"token": 7654}"#.into(), quote));
        assert!(masked.len() < 100 && !masked.contains("7654"), "{masked}");
    }

    #[test]
    fn secrets_are_hidden_in_urls_and_as_languages_print_them() {
        for (text, expected) in [
            ("401 for https://a.test/v1?api_key=abc&page=2&key=d", "401 for https://a.test/v1?api_key=#&page=2&key=#"),
            ("cannot reach redis://:p@ss@cache:6379/0, or x://a@b", "cannot reach redis://:#@cache:6379/0, or x://a@b"),
            ("{'user': 'ann', 'password': 'a b', 'n': 1}", "{'user': 'ann', 'password': '#', 'n': 1}"),
            (r#"Login(user="ann", password="abc", secret=b'x')"#, r##"Login(user="ann", password="#", secret=b'#')"##),
            (
                "{ apiKey: 'abc' } ['secret' => 'abc'] [passwd] => abc",
                "{ apiKey: '#' } ['secret' => '#'] [passwd] => #",
            ),
            (
                "['curl', '-u', 'a:b', '--password', 'c'] '--token' 'd1'",
                "['curl', '-u', '#', '--password', '#'] '--token' '#'",
            ),
            ("bad key sk_live_0123456789abc at http://key:@host", "bad key sk_live_# at http://#:@host"),
            ("host=db password=abc Authorization: Bearer sk_1", "host=db password=# Authorization: Bearer #"),
            (r#"{"token": "tok_1"} {'token': 'sk_live_AbCdEfGh'}"#, r##"{"token": "#"} {'token': '#'}"##),
        ] {
            assert_eq!(mask(text), expected.replace('#', DOTS));
        }
    }

    #[test]
    fn words_that_only_speak_of_secrets_stay() {
        let texts =
            [r#"{"token": " word"}"#, "{'token': 'Hello'}", "invalid token: expired", "max_tokens=100", "Basic plan"];
        for text in texts.into_iter().chain([
            "card: declined",
            "api_key=None token_expires_at=2027-01-02",
            "['python', '-u', 'a.py']",
            "http://a.test:80/?q=token",
            r#"{"token":"世界"}"#,
        ]) {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn secrets_are_hidden_at_any_depth_and_nothing_else_changes() {
        for (text, expected) in [
            (
                r#"{"n": 9007199254740993, "Api-Key" : "k", "a": "token"}"#,
                r#"{"n": 9007199254740993, "Api-Key" : #, "a": "token"}"#,
            ),
            (r#"[{"card":{"number":[4,"}"]},"cvc":123,"to":"é\u00e9"}]"#, r#"[{"card":#,"cvc":#,"to":"é\u00e9"}]"#),
            (r#"{"pass\u0077ord":null}"#, r#"{"pass\u0077ord":#}"#),
            (r#"a 6" pipe: {"accessToken": "abc"} was refused"#, r#"a 6" pipe: {"accessToken": #} was refused"#),
            (r#"body "{\"password\":\"hunter2\",…"#, "body #"),
            (r#"the "card": declined, try "again""#, r#"the "card": declined, try "again""#),
            (
                r#"{"discard_after":1,"secretary":2,"max_tokens":3,"card":"declined","cardNumber":4,"tokens":["a"],"card":"4242"}"#,
                r#"{"discard_after":1,"secretary":2,"max_tokens":3,"card":"declined","cardNumber":#,"tokens":#,"card":#}"#,
            ),
            (r#"cut {"password": "hunt"#, r#"cut {"password": #"#),
            (r#""{\"token\": 1}""#, r#""{\"token\": \"••••••\"}""#),
        ] {
            assert_eq!(mask(text), expected.replace('#', MASK));
        }
    }
}
