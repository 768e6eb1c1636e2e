//! The types that JSON always carries whole, and that therefore need no check.

use std::any::type_name;

use crate::journal::Json;

/// The names of the plain types. Floats are left out because of NaN, `Option` because of `Some(None)`, and hashed
/// collections because of their order.
const PLAIN: [&str; 20] = [
    "alloc::string::String",
    "alloc::vec::Vec",
    "alloc::collections::btree::map::BTreeMap",
    "serde_json::value::Value",
    "str",
    "bool",
    "char",
    "u8",
    "u16",
    "u32",
    "u64",
    "u128",
    "usize",
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "isize",
    "",
];

/// Whether `T` is made only of plain types. This goes by the type's name, since `T` need not be `'static`. If a
/// compiler spells a name differently, the type is merely checked like any other.
pub(super) fn is_plain<T: ?Sized>() -> bool {
    let mut names = type_name::<T>().split(['<', '>', '(', ')', '[', ']', ',', ';', '&', ' ']);
    names.all(|name| PLAIN.contains(&name) || name == type_name::<Json>() || name.parse::<usize>().is_ok())
}
