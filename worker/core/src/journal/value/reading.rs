//! Finds where a receiver has misread JSON: a misspelt key that left its field at the default, or a rounded decimal.
//!
//! The check compares the JSON with the decoded value's description of itself. It therefore also sees into flattened
//! structs and tagged enums, whose fields serde hides from a deserializer.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

use super::{
    description::{Description, Fault, Part, written},
    recorder::describe,
};

/// The most sets of unmatched keys, and the most unmatched fields in a set, that are examined. Each one costs another
/// decoding of the whole value.
const MAX_UNMATCHED: usize = 100;

pub(super) fn check<T: Serialize + DeserializeOwned>(value: &T, json: &str) -> Result<(), String> {
    // A value that cannot be serialised gives nothing to compare.
    let (Ok(read), Ok(whole)) = (describe(value), serde_json::from_str(json)) else { return Ok(()) };
    if read.to_json() == json {
        return Ok(());
    }
    let mut reading =
        Reading { json, decode: |json| serde_json::from_str::<T>(json).map(drop), cleared: BTreeSet::new() };
    reading.check(&read, whole).map_err(|fault| fault.to_string())
}

struct Reading<'a> {
    json: &'a str,
    decode: fn(&str) -> serde_json::Result<()>,
    /// The types, with their unmatched keys and fields, that have been found harmless.
    cleared: BTreeSet<(&'static str, Vec<String>, Vec<&'a str>)>,
}

impl<'a> Reading<'a> {
    fn check(&mut self, read: &'a Description, part: &'a RawValue) -> Result<(), Fault> {
        match read {
            Description::Leaf(_, read) => check_digits(part.get(), read.get()),
            Description::Some(inner) | Description::Newtype(_, inner) => self.check(inner, part),
            Description::List(_, items) => {
                let parts: Vec<&RawValue> = serde_json::from_str(part.get()).unwrap_or_default();
                (items.iter().zip(parts).enumerate())
                    .try_for_each(|(index, (item, part))| self.check(item, part).map_err(|fault| fault.at(index)))
            }
            Description::Object(name, members) => {
                let parts: BTreeMap<String, &RawValue> = serde_json::from_str(part.get()).unwrap_or_default();
                self.check_keys(name, members, part, &parts)?;
                for (name, value) in written(members) {
                    if let Some(part) = parts.get(name) {
                        self.check(value, part).map_err(|fault| fault.in_member(name))?;
                    }
                }
                Ok(())
            }
        }
    }

    /// Refuses an object that both has an unknown key and lacks a field. Either alone is allowed, so that a deploy can
    /// add or remove a field.
    fn check_keys(
        &mut self,
        name: &'static str,
        members: &'a [Part],
        object: &RawValue,
        parts: &BTreeMap<String, &RawValue>,
    ) -> Result<(), Fault> {
        let names: BTreeSet<&str> = members.iter().map(|member| &*member.name).collect();
        let keys: Vec<String> = parts.keys().filter(|key| !names.contains(key.as_str())).cloned().collect();
        let mut fields: Vec<&str> = names.into_iter().filter(|name| !parts.contains_key(*name)).collect();
        if keys.is_empty() || fields.is_empty() || !self.cleared.insert((name, keys.clone(), fields.clone())) {
            return Ok(());
        }
        if self.cleared.len() > MAX_UNMATCHED {
            return Err(Fault::new("has too many keys that are not the names of its fields: send those names"));
        }
        fields.truncate(MAX_UNMATCHED);
        let values: BTreeMap<_, _> = written(members).collect();
        fields
            .retain(|field| self.is_absent(object, field, &values.get(field).map_or("null".into(), |it| it.to_json())));
        if fields.is_empty() {
            return Ok(());
        }
        let is_lookalike = |key: &str| fields.iter().any(|field| letters(field).eq(letters(key)));
        let (lookalikes, others): (Vec<_>, Vec<_>) = keys.iter().partition(|key| is_lookalike(key));
        // serde refuses a key that comes twice only if it knows the key.
        let is_unknown = |key: &&String| self.decode_with(object, &[(key, parts[*key].get())]).is_ok();
        match lookalikes.into_iter().chain(others).find(is_unknown) {
            Some(key) => Err(Fault::new(format!(
                "has the unknown key {key:?}, and lacks {}: correct the key, or send every field",
                fields.iter().map(|field| format!("{field:?}")).collect::<Vec<_>>().join(" and ")
            ))),
            None => Ok(()),
        }
    }

    /// Whether the type reads a field of this name, and the object has it under none of its aliases.
    fn is_absent(&self, object: &RawValue, field: &str, value: &str) -> bool {
        let member = (field, value);
        match self.decode_with(object, &[member]) {
            Ok(()) => self.decode_with(object, &[member, member]).is_err(),
            Err(error) => !error.to_string().starts_with("duplicate field"),
        }
    }

    /// Decodes the whole value again, with more members at the end of one of its objects.
    fn decode_with(&self, object: &RawValue, members: &[(&str, &str)]) -> serde_json::Result<()> {
        let start = object.get().as_ptr().addr() - self.json.as_ptr().addr();
        let (before, after) = self.json.split_at(start + object.get().len() - 1);
        let added: String = members.iter().map(|(key, value)| format!(",{}:{value}", Value::from(*key))).collect();
        (self.decode)(&[before, &added, after].concat())
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Refuses a number that was rounded as it was read. A decimal type writes itself as text, but serde hands it a JSON
/// number as a float.
fn check_digits(sent: &str, read: &str) -> Result<(), Fault> {
    let (Ok(float), Some(text)) = (sent.parse::<f64>(), read.strip_prefix('"')) else { return Ok(()) };
    let is_number = text.trim_end_matches('"').parse::<f64>().is_ok();
    if is_number && digits(sent) != digits(&float.to_string()) && digits(sent) != digits(text) {
        return Err(Fault::new(format!("is {sent}, and would be rounded to {read}: send it as a string")));
    }
    Ok(())
}

/// The significant digits of a number.
fn digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(|letter: char| !letter.is_ascii_digit(), "").trim_matches('0').into()
}
