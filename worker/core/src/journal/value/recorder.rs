//! A serializer that records a value's description. It sorts the items of a set by their JSON, so that every process
//! gives the same order.

use std::{alloc::Layout, any::type_name};

use serde::{
    Serialize,
    ser::{self, Error as _},
};
use serde_json::{
    Error, Result,
    value::{RawValue, to_raw_value},
};

use super::{
    description::{Description, Origin, Part},
    plain::is_plain,
};

/// serde_json passes raw text and exact numbers as structs whose names have this prefix.
const RAW_TEXT: &str = "$serde_json::private::";

pub(super) fn describe<T: Serialize + ?Sized>(value: &T) -> Result<Description> {
    if is_plain::<T>() {
        return leaf(type_name::<T>(), value);
    }
    Ok(sort_if_unordered::<T>(value.serialize(Recorder)?))
}

fn leaf<T: Serialize + ?Sized>(name: &'static str, value: &T) -> Result<Description> {
    Ok(Description::Leaf(name, to_raw_value(value)?))
}

/// Sorts the items if `T` is an unordered collection. serde passes a set as it does a list, so only the type's name
/// tells them apart.
fn sort_if_unordered<T: ?Sized>(mut description: Description) -> Description {
    let name = type_name::<T>().split('<').next().unwrap_or_default();
    if let Description::List(_, items) = &mut description
        && ["HashSet", "DashSet", "BinaryHeap"].iter().any(|unordered| name.ends_with(unordered))
    {
        items.sort_by_cached_key(Description::to_json);
    }
    description
}

fn variant(name: &'static str, variant: &'static str, content: Description) -> Description {
    Description::Object(name, vec![Part { name: variant.into(), value: Some(content), origin: Origin::Other }])
}

struct Recorder;

/// A list or an object whose parts are still being recorded.
struct Parts<T> {
    name: &'static str,
    variant: Option<&'static str>,
    parts: Vec<T>,
}

impl<T> Parts<T> {
    fn begin(name: &'static str, variant: Option<&'static str>) -> Result<Self> {
        Ok(Self { name, variant, parts: Vec::new() })
    }

    fn finish(self, whole: fn(&'static str, Vec<T>) -> Description) -> Result<Description> {
        let whole = whole(self.name, self.parts);
        Ok(match self.variant {
            Some(chosen) => variant(self.name, chosen, whole),
            None => whole,
        })
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),+) => {$(
        fn $method(self, value: $type) -> Result<Description> {
            leaf(stringify!($type), &value)
        }
    )+};
}

impl ser::Serializer for Recorder {
    type Ok = Description;
    type Error = Error;
    type SerializeSeq = Parts<Description>;
    type SerializeTuple = Parts<Description>;
    type SerializeTupleStruct = Parts<Description>;
    type SerializeTupleVariant = Parts<Description>;
    type SerializeMap = Parts<Part>;
    type SerializeStruct = Parts<Part>;
    type SerializeStructVariant = Parts<Part>;

    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);
    scalars!(serialize_f32: f32, serialize_f64: f64, serialize_bool: bool);
    scalars!(serialize_char: char, serialize_str: &str, serialize_bytes: &[u8]);

    fn serialize_none(self) -> Result<Description> {
        leaf("None", &())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Description> {
        Ok(Description::Some(describe(value)?.into()))
    }

    fn serialize_unit(self) -> Result<Description> {
        leaf("()", &())
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<Description> {
        leaf(name, &())
    }

    fn serialize_unit_variant(self, name: &'static str, _: u32, chosen: &'static str) -> Result<Description> {
        leaf(name, chosen)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Description> {
        Ok(Description::Newtype(name, describe(value)?.into()))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        chosen: &'static str,
        value: &T,
    ) -> Result<Description> {
        Ok(variant(name, chosen, describe(value)?))
    }

    /// A set behind a pointer or a transparent wrapper shows its type only here.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Description> {
        let items = items.into_iter().map(|item| describe(&item)).collect::<Result<_>>()?;
        Ok(sort_if_unordered::<I>(Description::List("a list", items)))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<Description>> {
        Parts::begin("a list", None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<Description>> {
        Parts::begin("a tuple", None)
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts<Description>> {
        Parts::begin(name, None)
    }

    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        chosen: &'static str,
        _: usize,
    ) -> Result<Parts<Description>> {
        Parts::begin(name, Some(chosen))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<Part>> {
        Parts::begin("a map", None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts<Part>> {
        Parts::begin(name, None)
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        chosen: &'static str,
        _: usize,
    ) -> Result<Parts<Part>> {
        Parts::begin(name, Some(chosen))
    }
}

macro_rules! lists {
    ($($kind:ident: $method:ident),+) => {$(
        impl ser::$kind for Parts<Description> {
            type Ok = Description;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.parts.push(describe(value)?);
                Ok(())
            }

            fn end(self) -> Result<Description> {
                self.finish(Description::List)
            }
        }
    )+};
}

lists!(SerializeSeq: serialize_element, SerializeTuple: serialize_element);
lists!(SerializeTupleStruct: serialize_field, SerializeTupleVariant: serialize_field);

macro_rules! structs {
    ($($kind:ident),+) => {$(
        impl ser::$kind for Parts<Part> {
            type Ok = Description;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
                let origin = layout_of_field(value).map_or(Origin::Other, Origin::Field);
                self.parts.push(Part { name: name.into(), value: Some(describe(value)?), origin });
                Ok(())
            }

            fn skip_field(&mut self, name: &'static str) -> Result<()> {
                self.parts.push(Part { name: name.into(), value: None, origin: Origin::Other });
                Ok(())
            }

            fn end(self) -> Result<Description> {
                match &self.parts[..] {
                    [Part { value: Some(Description::Leaf(_, text)), .. }] if self.name.starts_with(RAW_TEXT) => {
                        Ok(Description::Leaf("JSON", RawValue::from_string(serde_json::from_str(text.get())?)?))
                    }
                    _ => self.finish(Description::Object),
                }
            }
        }
    )+};
}

structs!(SerializeStruct, SerializeStructVariant);

/// Returns a field's layout, or `None` if `value` is only a stand-in for the field, as with `serialize_with`.
fn layout_of_field<T: ?Sized>(value: &T) -> Option<Layout> {
    let name = type_name::<T>();
    let stands_in = name.starts_with('&') || name == "str" || name.contains("__SerializeWith");
    (!stands_in).then(|| Layout::for_value(value))
}

impl ser::SerializeMap for Parts<Part> {
    type Ok = Description;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let key = to_raw_value(key)?;
        let name: String = match key.get().as_bytes() {
            [b'"', ..] => serde_json::from_str(key.get())?,
            [b'{' | b'[' | b'n', ..] => return Err(Error::custom("key must be a string")),
            _ => key.get().into(),
        };
        self.parts.push(Part { name: name.into(), value: None, origin: Origin::Entry(key) });
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let entry = self.parts.last_mut().ok_or_else(|| Error::custom("a map's value came before its key"))?;
        entry.value = Some(describe(value)?);
        Ok(())
    }

    fn end(self) -> Result<Description> {
        self.finish(Description::Object)
    }
}
