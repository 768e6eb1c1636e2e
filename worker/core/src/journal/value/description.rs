//! A description is all that a value tells a serializer: its JSON, and the names and types that JSON leaves out.

use std::{alloc::Layout, borrow::Cow, collections::BTreeMap, fmt};

use serde_json::value::RawValue;

/// How much of a value an error shows.
const SHOWN_CHARS: usize = 60;

pub(super) enum Description {
    /// The name of a type, and the JSON of a scalar or a plain collection of that type.
    Leaf(&'static str, Box<RawValue>),
    Some(Box<Self>),
    Newtype(&'static str, Box<Self>),
    List(&'static str, Vec<Self>),
    /// A struct, a map, or a variant with its content.
    Object(&'static str, Vec<Part>),
}

pub(super) struct Part {
    pub name: Cow<'static, str>,
    /// The part's value, or `None` for a field that `skip_serializing_if` left out.
    pub value: Option<Description>,
    pub origin: Origin,
}

pub(super) enum Origin {
    /// A struct's field, with its size and alignment.
    Field(Layout),
    /// A map's entry, with its key as JSON.
    Entry(Box<RawValue>),
    Other,
}

/// What is wrong with a part of a value.
pub(super) struct Fault {
    path: String,
    cause: String,
}

impl Description {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a description holds only what JSON can")
    }

    /// Fails if JSON would turn a part of the value into a `null` that means something else.
    pub fn check_expressible(&self) -> Result<(), Fault> {
        match self {
            Self::Leaf("f32" | "f64", _) if self.is_null() => {
                Err(Fault::new("is NaN or infinite, which JSON cannot say: use an Option or an enum for that case"))
            }
            Self::Leaf(..) => Ok(()),
            Self::Some(inner) => {
                inner.check_expressible()?;
                if inner.is_null() {
                    return Err(Fault::new(
                        "is Some of a null, which JSON cannot tell from None: use an enum or a bool",
                    ));
                }
                Ok(())
            }
            Self::Newtype(_, inner) => inner.check_expressible(),
            Self::List(_, items) => (items.iter().enumerate())
                .try_for_each(|(index, item)| item.check_expressible().map_err(|fault| fault.at(index))),
            Self::Object(_, members) => written(members)
                .try_for_each(|(name, value)| value.check_expressible().map_err(|fault| fault.in_member(name))),
        }
    }

    /// Fails at the first part of this value that differs in `arrived`.
    pub fn check_same(&self, arrived: &Self) -> Result<(), Fault> {
        match (self, arrived) {
            _ if self.type_name() != arrived.type_name() => Err(Fault::changed(self.typed(), arrived.typed())),
            (Self::Leaf(_, sent), Self::Leaf(_, arrived)) if sent.get() == arrived.get() => Ok(()),
            (Self::Some(sent), Self::Some(arrived)) | (Self::Newtype(_, sent), Self::Newtype(_, arrived)) => {
                sent.check_same(arrived)
            }
            (Self::List(_, sent), Self::List(_, arrived)) if sent.len() == arrived.len() => {
                (sent.iter().zip(arrived).enumerate())
                    .try_for_each(|(index, (sent, arrived))| sent.check_same(arrived).map_err(|fault| fault.at(index)))
            }
            (Self::Object(_, sent), Self::Object(_, arrived)) => check_members(sent, arrived),
            _ => Err(Fault::changed(self.shown(), arrived.shown())),
        }
    }

    fn is_null(&self) -> bool {
        match self {
            Self::Leaf(_, json) => json.get() == "null",
            Self::Some(inner) | Self::Newtype(_, inner) => inner.is_null(),
            Self::List(..) | Self::Object(..) => false,
        }
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Some(_) => "Some",
            Self::Leaf(name, _) | Self::Newtype(name, _) | Self::List(name, _) | Self::Object(name, _) => name,
        }
    }

    fn typed(&self) -> String {
        format!("{} ({})", self.shown(), self.type_name())
    }

    fn shown(&self) -> String {
        let json = self.to_json();
        match json.char_indices().nth(SHOWN_CHARS) {
            Some((end, _)) => format!("{}…", &json[..end]),
            None => json,
        }
    }
}

impl serde::Serialize for Description {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Leaf(_, json) => json.serialize(serializer),
            Self::Some(inner) | Self::Newtype(_, inner) => inner.serialize(serializer),
            Self::List(_, items) => serializer.collect_seq(items),
            Self::Object(_, members) => serializer.collect_map(written(members)),
        }
    }
}

/// The names and values of the members that are written to JSON.
pub(super) fn written(members: &[Part]) -> impl Iterator<Item = (&str, &Description)> {
    members.iter().filter_map(|member| Some((&*member.name, member.value.as_ref()?)))
}

/// Compares the members of two objects. Their order is ignored, since each `HashMap` has a different one.
fn check_members(sent: &[Part], arrived: &[Part]) -> Result<(), Fault> {
    let mut unmatched: BTreeMap<_, _> = written(arrived).collect();
    for (name, value) in written(sent) {
        let other = unmatched.remove(name).ok_or_else(|| Fault::new("would be lost"));
        other.and_then(|other| value.check_same(other)).map_err(|fault| fault.in_member(name))?;
    }
    match unmatched.pop_first() {
        Some((name, _)) => Err(Fault::new("is left out, and would arrive with a value").in_member(name)),
        None => Ok(()),
    }
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { path: String::new(), cause: cause.into() }
    }

    fn changed(sent: impl fmt::Display, arrived: impl fmt::Display) -> Self {
        Self::new(format!("is {sent}, and would be read as {arrived}"))
    }

    pub fn at(self, index: usize) -> Self {
        Self { path: format!("[{index}]{}", self.path), ..self }
    }

    pub fn in_member(self, name: &str) -> Self {
        Self { path: format!(".{name}{}", self.path), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.strip_prefix('.').unwrap_or(&self.path) {
            "" => write!(f, "it {}", self.cause),
            path => write!(f, "`{path}` {}", self.cause),
        }
    }
}
