//! Hides the values of keys that look like secrets, in JSON and in text that quotes some. The rest stays as written.

use serde::de::{DeserializeOwned, IgnoredAny};

/// What stands for a value.
pub(crate) const MASK: &str = "\"••••••\"";
/// A key is a secret's if it has one of these in it, whatever its case and punctuation.
const WORDS: [&str; 15] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "card",
    "cvv",
    "cvc",
    "iban",
    "authorization",
    "apikey",
    "accesskey",
    "privatekey",
    "credential",
    "cookie",
];

pub(crate) fn mask(mut text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    while let Some(quote) = text.find('"') {
        masked.push_str(&text[..quote]);
        text = &text[quote..];
        // It may be a stray quote, and the next the real start of a key; so a plain string is not passed over whole.
        let mut passed = 1;
        match leading::<String>(text) {
            Some((key, length))
                if is_secret(&key)
                    && let Some(value) = text[length..].trim_start().strip_prefix(':') =>
            {
                let value = value.trim_start();
                masked.extend([&text[..text.len() - value.len()], MASK]);
                // A value that was cut short goes on to the end.
                passed =
                    text.len() - value.len() + leading::<IgnoredAny>(value).map_or(value.len(), |(_, length)| length);
            }
            Some((inner, length)) if inner.contains('"') => {
                let hidden = mask(&inner);
                masked += &if hidden == inner { text[..length].into() } else { serde_json::json!(hidden).to_string() };
                passed = length;
            }
            Some(_) => masked.push('"'),
            None => {
                // Whatever spoilt this string would spoil one that began at an escaped quote in it.
                let unescaped = text.match_indices('"').skip(1).find(|(at, _)| !text[..*at].ends_with('\\'));
                passed = unescaped.map_or(text.len(), |(at, _)| at);
                masked.push_str(&text[..passed]);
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
    let letters: String = key.chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect();
    WORDS.iter().any(|word| letters.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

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
            (r#"cut {"password": "hunt"#, r#"cut {"password": #"#),
            (r#""{\"token\": 1}""#, r#""{\"token\": \"••••••\"}""#),
        ] {
            assert_eq!(mask(text), expected.replace('#', MASK));
        }
    }
}
