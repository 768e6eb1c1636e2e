//! The values of a TOML file with their places in it, so that each error can give its line and column.

use std::{cell::RefCell, fmt::Display, time::Duration};

use durable_core::journal::{check_name, duration, means_months};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::declarative::names::unknown;

pub(super) type Read<T> = Result<T, Mistake>;

#[derive(Debug)]
pub(super) struct Mistake {
    offset: usize,
    message: String,
}

/// The possible mistakes found so far, which are reported without refusing the file.
pub(super) type Warnings = RefCell<Vec<Mistake>>;

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// The key of this value, or of the list that holds this value.
    key: &'a str,
    offset: usize,
    value: &'a DeValue<'a>,
    warnings: &'a Warnings,
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    offset: usize,
    entries: &'a DeTable<'a>,
    warnings: &'a Warnings,
}

impl Mistake {
    pub fn syntax(error: &toml::de::Error) -> Self {
        let message = format!("this is not valid TOML: {}", error.message().trim().replace('\n', "; "));
        Self { offset: error.span().map_or(0, |span| span.start), message }
    }

    /// Formats the mistake as `LINE:COLUMN: MESSAGE`.
    pub fn placed(&self, text: &str) -> String {
        let before = &text[..text.floor_char_boundary(self.offset)];
        let (line, column) =
            (before.split('\n').count(), before.chars().rev().take_while(|&it| it != '\n').count() + 1);
        format!("{line}:{column}: {}", self.message)
    }
}

impl<'a> Node<'a> {
    pub fn root(entries: &'a DeTable<'a>, warnings: &'a Warnings) -> Table<'a> {
        Table { offset: 0, entries, warnings }
    }

    pub fn warn(self, message: impl Display) {
        self.warnings.borrow_mut().push(Mistake { offset: self.offset, message: message.to_string() });
    }

    pub fn warn_of_months(self, text: &str) {
        if let Some(warning) = means_months(text) {
            self.warn(warning);
        }
    }

    pub fn mistake<T>(self, message: impl Display) -> Read<T> {
        Err(Mistake { offset: self.offset, message: message.to_string() })
    }

    fn must_be<T>(self, wanted: &str) -> Read<T> {
        self.mistake(format_args!("{} must be {wanted}", self.key))
    }

    pub fn is_text(self) -> bool {
        self.value.is_str()
    }

    pub fn text(self) -> Read<&'a str> {
        match self.value.as_str() {
            Some(text) if text.contains('\0') => self.must_be("free of NUL characters"),
            Some(text) => Ok(text),
            None => self.must_be("a string, in quotes"),
        }
    }

    /// Reads the name of a signal, or a step's id.
    pub fn name(self) -> Read<String> {
        check_name("name", self.text()?).or_else(|invalid| self.mistake(invalid))?;
        self.text().map(String::from)
    }

    /// Reads a text that must be one of `known`. `what` is the noun that the error uses for such a text.
    pub fn one_of(self, what: &str, known: &[&str]) -> Read<&'a str> {
        let text = self.text()?;
        if known.contains(&text) { Ok(text) } else { self.mistake(unknown(what, text, known)) }
    }

    pub fn flag(self) -> Read<bool> {
        self.value.as_bool().map_or_else(|| self.must_be("true or false, without quotes"), Ok)
    }

    /// Reads a whole number of at least 1.
    pub fn count(self) -> Read<u32> {
        let count = self.json().ok().and_then(|number| u32::try_from(number.as_u64()?).ok()).filter(|&count| count > 0);
        count.map_or_else(|| self.must_be("a whole number from 1, without quotes"), Ok)
    }

    pub fn duration(self) -> Read<Duration> {
        let text =
            self.value.as_str().map_or_else(|| self.json().map(|number| number.to_string()), |text| Ok(text.into()))?;
        self.warn_of_months(&text);
        duration(&text).or_else(|why| self.mistake(format_args!("{} cannot be {text}: {why}", self.key)))
    }

    /// Reads a duration that is not zero.
    pub fn period(self) -> Read<Duration> {
        self.duration().and_then(|period| if period.is_zero() { self.must_be("more than 0") } else { Ok(period) })
    }

    /// Reads a list that is not empty.
    pub fn list(self) -> Read<Vec<Self>> {
        match self.value.as_array().filter(|items| !items.is_empty()) {
            Some(items) => {
                Ok(items.iter().map(|item| Self { offset: item.span().start, value: item.get_ref(), ..self }).collect())
            }
            None => self.must_be("a list in [brackets], with something in it"),
        }
    }

    pub fn table(self) -> Read<Table<'a>> {
        match self.value {
            DeValue::Table(entries) => Ok(Table { offset: self.offset, entries, warnings: self.warnings }),
            _ => self.mistake(format_args!("{} needs a table here, such as {{ key = \"value\" }}", self.key)),
        }
    }

    pub fn json(self) -> Read<Value> {
        let number = match self.value {
            DeValue::String(text) => return Ok(text.as_ref().into()),
            DeValue::Boolean(flag) => return Ok((*flag).into()),
            DeValue::Datetime(time) => return Ok(time.to_string().into()),
            DeValue::Array(items) if items.is_empty() => return Ok(Value::Array(Vec::new())),
            DeValue::Array(_) => return self.list()?.into_iter().map(Self::json).collect(),
            DeValue::Table(_) => return self.table()?.entries().map(|node| Ok((node.key, node.json()?))).collect(),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().map(Into::into),
            DeValue::Float(number) => number.as_str().parse().ok().and_then(serde_json::Number::from_f64),
        };
        number.map_or_else(|| self.must_be("a number that JSON can hold"), |number| Ok(number.into()))
    }

    pub fn key(self) -> &'a str {
        self.key
    }
}

impl<'a> Table<'a> {
    pub fn mistake<T>(self, message: impl Display) -> Read<T> {
        Err(Mistake { offset: self.offset, message: message.to_string() })
    }

    pub fn entries(self) -> impl Iterator<Item = Node<'a>> {
        self.entries.iter().map(move |(key, value)| Node {
            key: key.get_ref(),
            offset: value.span().start,
            value: value.get_ref(),
            warnings: self.warnings,
        })
    }

    /// Fails if the table has a key that is not in `known`.
    pub fn with_keys(self, known: &[&str]) -> Read<Self> {
        match self.entries.keys().find(|key| !known.contains(&&**key.get_ref())) {
            Some(key) => Err(Mistake { offset: key.span().start, message: unknown("key", key.get_ref(), known) }),
            None => Ok(self),
        }
    }

    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.entries().find(|node| node.key == key)
    }

    /// Reads a key that may be missing.
    pub fn optional<T>(self, key: &str, read: impl FnOnce(Node<'a>) -> Read<T>) -> Read<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Gets a key that must be present. The error suggests `example` as its value.
    pub fn required(self, key: &str, example: &str) -> Read<Node<'a>> {
        self.get(key).map_or_else(|| self.mistake(format_args!("{key} is missing: add {key} = {example}")), Ok)
    }

    /// Returns each `[section.NAME]` table with its name. Fails if a name is invalid or `taken`.
    pub fn named_tables(self, section: &str, taken: impl Fn(&str) -> bool) -> Read<Vec<(&'a str, Self)>> {
        let named = |node: Node<'a>| match check_name("name", node.key) {
            Err(invalid) => node.mistake(invalid),
            Ok(()) if taken(node.key) => {
                node.mistake(format_args!("the program or an app has {:?} already: rename this one", node.key))
            }
            Ok(()) => Ok((node.key, node.table()?)),
        };
        self.optional(section, Node::table)?.into_iter().flat_map(Self::entries).map(named).collect()
    }
}
