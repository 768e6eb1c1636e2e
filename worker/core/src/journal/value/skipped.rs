//! Finds a struct that has a field under `#[serde(skip)]`.
//!
//! serde never mentions such a field, so the only sign of it is that the struct is larger than the fields that it
//! wrote. A serializer learns the size of each field, and a deserializer learns the size of the struct. This module
//! therefore deserialises the value from its description. It misses a field that fits in the struct's padding, and any
//! field where serde buffers the input.

use std::{alloc::Layout, any::type_name};

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, Error as _, IntoDeserializer, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
    forward_to_deserialize_any,
};
use serde_json::Error;

use super::description::{Description, Origin, Part, written};

const SKIPS: &str = "has a field that serde skips, which would be lost: remove the skip, or say what is to be sent with \
                     #[serde(into = \"…\", from = \"…\")]";

pub(super) fn check<T: DeserializeOwned>(sent: &Description) -> Result<(), String> {
    // Any other error is a shortcoming of this deserializer, since the value has already been read from its JSON.
    match T::deserialize(sent).map_err(|error| error.to_string()) {
        Err(cause) if cause.ends_with(SKIPS) => Err(cause),
        _ => Ok(()),
    }
}

/// Whether the fields account for all of a struct, packed as Rust does it or in order as `repr(C)` does.
fn fill(members: &[Part], whole: Layout) -> bool {
    let (mut packed, mut in_order) = (0, 0usize);
    for member in members {
        let Origin::Field(field) = member.origin else { return true };
        packed += field.size();
        in_order = in_order.next_multiple_of(field.align()) + field.size();
    }
    whole.size() <= packed.next_multiple_of(whole.align()) || whole.size() == in_order.next_multiple_of(whole.align())
}

impl<'de> Deserializer<'de> for &'de Description {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        // Whoever writes a visitor by hand has decided what the struct is made from.
        let is_derived = type_name::<V>().contains("::__Visitor");
        match self {
            Description::Object(_, members) if is_derived && !fill(members, Layout::new::<V::Value>()) => {
                Err(Error::custom(format_args!("{name} {SKIPS}")))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Description::Leaf("i128", json) => json.deserialize_i128(visitor),
            Description::Leaf("u128", json) => json.deserialize_u128(visitor),
            Description::Leaf(_, json) => json.deserialize_any(visitor),
            Description::Some(inner) | Description::Newtype(_, inner) => inner.deserialize_any(visitor),
            Description::List(_, items) => visitor.visit_seq(SeqDeserializer::new(items.iter())),
            Description::Object(_, members) => match members.first().map(|member| &member.origin) {
                Some(Origin::Entry(_)) => {
                    visitor.visit_map(MapDeserializer::new(members.iter().filter_map(|member| match member {
                        Part { origin: Origin::Entry(key), value: Some(value), .. } => Some((&**key, value)),
                        _ => None,
                    })))
                }
                _ => visitor.visit_map(MapDeserializer::new(written(members))),
            },
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Description::Leaf(_, json) => json.deserialize_option(visitor),
            Description::Some(inner) => visitor.visit_some(&**inner),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        match self {
            Description::Leaf(_, json) => json.deserialize_newtype_struct(name, visitor),
            Description::Newtype(_, inner) => visitor.visit_newtype_struct(&**inner),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            Description::Leaf(_, json) => json.deserialize_enum(name, variants, visitor),
            Description::Object(_, members) => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(written(members))))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for &'de Description {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
