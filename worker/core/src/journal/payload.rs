//! Users' values: JSON, kept as it was written, within the limits of size and depth.

use std::{collections::BTreeMap, fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use sha2::{Digest as _, Sha256};

use super::{Hints, Invalid};

const MAX_DEPTH: usize = 100;

/// See [`Json::digest`].
pub(crate) type Digest = [u8; 32];

/// Any JSON value, kept exactly as it was written. Use it as an input or result type to pass a value on unread.
///
/// ```
/// # use durable_core::Json;
/// let price: Json = "1.10".parse()?;
/// assert_eq!(price.as_str(), "1.10");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
#[deny(missing_docs)]
pub struct Json {
    raw: Arc<RawValue>,
    /// Serde skips the hints, so code that stores or sends a value for an SDK must handle them itself.
    #[serde(skip)]
    pub(super) hints: Option<Arc<Hints>>,
}

#[deny(missing_docs)]
impl Json {
    #[doc(hidden)]
    pub const MAX_BYTES: usize = 32 << 20;
    /// The limit for a value that is kept in one row of a table, and not in a journal.
    #[doc(hidden)]
    pub const ROW_BYTES: usize = 4 << 20;
    #[doc(hidden)]
    pub const IF_TOO_LARGE: &str = "store it as a blob, and pass the reference";

    /// The JSON text.
    pub fn as_str(&self) -> &str {
        self.raw.get()
    }

    fn of(raw: Box<RawValue>) -> Self {
        Self { raw: raw.into(), hints: None }
    }

    /// The value's size, including its hints.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        self.as_str().len() + self.hints().map_or(0, Hints::bytes)
    }

    /// Encodes a value, and checks the limits. `what` names the value in the error.
    #[doc(hidden)]
    pub fn encode<T: Serialize + ?Sized>(what: &str, value: &T) -> Result<Self, Invalid> {
        let raw = serde_json::value::to_raw_value(value)
            .map_err(|error| Invalid::Malformed(format!("the {what} cannot be written as JSON: {error}")))?;
        Self::of(raw).checked(what)
    }

    /// Refuses a value that is past a limit.
    #[doc(hidden)]
    pub fn checked(self, what: &str) -> Result<Self, Invalid> {
        self.check_size(what, Self::MAX_BYTES)?;
        if depth(self.as_str()) > MAX_DEPTH {
            return Err(Invalid::TooLarge(format!(
                "the {what} is nested over the limit of {MAX_DEPTH} deep: flatten it"
            )));
        }
        Ok(self)
    }

    /// Refuses a value that does not fit in a row.
    #[doc(hidden)]
    pub fn for_row(self, what: &str) -> Result<Self, Invalid> {
        self.check_size(what, Self::ROW_BYTES).map(|()| self)
    }

    pub(crate) fn fits_in_row(&self) -> bool {
        self.check_size("value", Self::ROW_BYTES).is_ok()
    }

    fn check_size(&self, what: &str, most: usize) -> Result<(), Invalid> {
        let bytes = self.as_str().len().max(self.hints().map_or(0, Hints::bytes));
        if bytes > most {
            let (most, remedy) = (most >> 20, Self::IF_TOO_LARGE);
            return Err(Invalid::TooLarge(format!(
                "the {what} is {bytes} bytes, over the limit of {most} MiB: {remedy}"
            )));
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn decode<T: DeserializeOwned>(&self, what: &str) -> Result<T, Invalid> {
        serde_json::from_str(self.as_str())
            .map_err(|error| Invalid::Malformed(format!("the {what} does not have the expected type: {error}")))
    }

    /// The part that a JSON pointer leads to, as it was written.
    #[doc(hidden)]
    pub fn pointer(&self, pointer: &str) -> Option<Self> {
        let part =
            pointer.split('/').skip(1).try_fold(&*self.raw, |value, token| match value.get().as_bytes().first()? {
                b'[' => {
                    serde_json::from_str::<Vec<&RawValue>>(value.get()).ok()?.get(token.parse::<usize>().ok()?).copied()
                }
                _ => {
                    let mut members: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
                    members.remove(&token.replace("~1", "/").replace("~0", "~"))
                }
            });
        part.map(|part| Self::of(part.to_owned()))
    }

    /// Merges the members of two objects, neither of which may be empty. The result is never stored, so it may exceed
    /// the limit.
    #[doc(hidden)]
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let text = [self.as_str().strip_suffix('}')?, ",", other.as_str().strip_prefix('{')?].concat();
        RawValue::from_string(text).ok().map(Self::of)
    }

    /// Whether two values are equal, ignoring spacing, escapes and the order of keys. Numbers are compared as written,
    /// so none is rounded.
    #[doc(hidden)]
    pub fn means_the_same(&self, other: &Self) -> bool {
        same(&self.raw, &other.raw)
    }

    /// Returns a hash that is equal for two values if they mean the same, and their hints do too. Stubs store it, so
    /// the way that it is worked out can never change.
    #[doc(hidden)]
    pub fn digest(&self) -> Digest {
        let mut hasher = Sha256::new();
        feed(&self.raw, &mut hasher);
        if let Some(types) = self.hints().and_then(|hints| hints.types.as_ref()) {
            hasher.update(if depth(types.as_str()) > MAX_DEPTH {
                Sha256::digest(types.as_str()).into()
            } else {
                types.digest()
            });
        }
        hasher.finalize().into()
    }
}

/// The default is `null`.
impl Default for Json {
    fn default() -> Self {
        Self::of(RawValue::NULL.to_owned())
    }
}

impl FromStr for Json {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_str(text)
    }
}

/// Compares the text.
impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Json {}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

fn depth(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => drop(bytes.next()),
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') => depth -= 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Option<T> {
    serde_json::from_str(value.get()).ok()
}

fn both<'a, T: Deserialize<'a>>(a: &'a RawValue, b: &'a RawValue) -> Option<(T, T)> {
    parse(a).zip(parse(b))
}

/// Hashes each part after its kind and its length, so that no two values give the same bytes.
fn feed(value: &RawValue, hasher: &mut Sha256) {
    let mut begin = |kind: u8, length: usize| {
        hasher.update([kind]);
        hasher.update((length as u64).to_be_bytes());
    };
    let first = value.get().as_bytes().first();
    if first == Some(&b'[')
        && let Some(items) = parse::<Vec<&RawValue>>(value)
    {
        begin(b'[', items.len());
        for item in items {
            feed(item, hasher);
        }
    } else if first == Some(&b'{')
        && let Some(members) = parse::<BTreeMap<String, &RawValue>>(value)
    {
        begin(b'{', members.len());
        for (name, member) in members {
            hasher.update((name.len() as u64).to_be_bytes());
            hasher.update(name);
            feed(member, hasher);
        }
    } else if first == Some(&b'"')
        && let Some(text) = parse::<String>(value)
    {
        begin(b'"', text.len());
        hasher.update(text);
    } else {
        begin(b'=', value.get().len());
        hasher.update(value.get());
    }
}

fn same(a: &RawValue, b: &RawValue) -> bool {
    if a.get() == b.get() {
        true
    } else if let Some((a, b)) = both::<Vec<&RawValue>>(a, b) {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
    } else if let Some((a, b)) = both::<BTreeMap<String, &RawValue>>(a, b) {
        a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b))
    } else {
        both::<String>(a, b).is_some_and(|(a, b)| a == b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Json {
        text.parse().unwrap()
    }

    #[test]
    fn depth_is_limited_and_brackets_in_strings_do_not_count() {
        let nested = |n| json(&format!(r#"{}"[\"[{{"{}"#, "[".repeat(n), "]".repeat(n)));
        assert!(Json::encode("input", &nested(100)).is_ok());
        assert!(matches!(Json::encode("input", &nested(101)), Err(Invalid::TooLarge(_))));
    }

    #[test]
    fn a_pointer_finds_a_part_as_it_was_written() {
        let whole = json(r#"{"a": [0, {"b/~": 1.10}], "": true}"#);
        let found = ["/a/1/b~1~0", "/", "/a/2", "/a/x", "/a/0/0"].map(|pointer| whole.pointer(pointer));
        assert_eq!(found, [Some(json("1.10")), Some(json("true")), None, None, None]);
    }

    #[test]
    fn sameness_ignores_layout_but_rounds_no_number() {
        assert!(json(r#"{"a": [1, "\u0041"], "b": null}"#).means_the_same(&json(r#"{"b":null,"a":[1,"A"]}"#)));
        assert!(!json("[100000000000000000001]").means_the_same(&json("[100000000000000000002]")));
        assert!(!json(r#"{"a":1}"#).means_the_same(&json(r#"{"a":1,"b":1}"#)));
    }
}
