//! Hides the values of keys that look like secrets, in JSON and in text that quotes some. The rest stays as written.

use serde::de::{DeserializeOwned, IgnoredAny};

/// What stands for a value.
pub(crate) const MASK: &str = "\"••••••\"";
/// A key is a secret's if it has one of these in it, whatever its case and punctuation.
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
/// Or if one of its words ends in one of these, or is one of the next. Those also occur within harmless words.
const ENDINGS: [&str; 4] = ["secret", "secrets", "token", "tokens"];
const WORDS: [&str; 5] = ["card", "cards", "cvv", "cvc", "iban"];

/// Each string that JSON is quoted in doubles the escapes of what is written back, so one that is deeper is masked whole.
const MAX_QUOTING: usize = 3;

pub(crate) fn mask(text: &str) -> String {
    mask_within(text, 0)
}

fn mask_within(mut text: &str, quoting: usize) -> String {
    let mut masked = String::with_capacity(text.len());
    while let Some(quote) = text.find('"') {
        masked.push_str(&text[..quote]);
        text = &text[quote..];
        // It may be a stray quote, and the next the real start of a key; so a plain string is not passed over whole.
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
                // Whatever spoilt this string would spoil one that began at an escaped quote in it.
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
        spaced.extend((before.is_ascii_lowercase() && letter.is_ascii_uppercase()).then_some(' '));
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let joined = spaced.replace(' ', "");
    STEMS.iter().any(|stem| joined.contains(stem))
        || spaced.split(' ').any(|word| WORDS.contains(&word) || ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

/// A count of tokens, or what became of a card.
fn is_harmless(key: &str, value: &str) -> bool {
    let (key, string) = (key.to_ascii_lowercase(), leading::<String>(value).map(|(string, _)| string));
    let words = string.as_deref().unwrap_or_else(|| value.split([',', '}', '\n']).next().unwrap_or_default());
    key.ends_with("tokens") && value.starts_with(|it: char| it.is_ascii_digit())
        || key == "card" && words.chars().all(|it| it.is_alphabetic() || " .".contains(it))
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
