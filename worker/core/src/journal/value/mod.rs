//! Converts users' typed values to JSON and back. Either the receiver gets a value equal to the sender's, or the sender
//! gets an error.
//!
//! serde promises no such thing, so a sender reads back what it wrote. It needs no `PartialEq` to compare the two, since
//! each value describes itself to a [`Serializer`](serde::Serializer) in more detail than JSON keeps.

mod description;
mod plain;
mod reading;
mod recorder;
mod skipped;
#[cfg(test)]
mod tests;

use std::{any::type_name, mem::discriminant};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use self::{description::Description, plain::is_plain, recorder::describe};
use super::{Invalid, Json, STRICT_FORMAT};

const IF_CHANGED: &str = "make its Deserialize the inverse of its Serialize: give an untagged enum a tag, rename a field \
                          for both, and convert units outside serde";

#[deny(missing_docs)]
impl Json {
    /// Encodes a value for a run of this format, and refuses one that would be decoded as a different value. Equal
    /// values give equal JSON, except for the order of keys. `what` names the value in the error.
    #[doc(hidden)]
    pub fn send<T: Serialize + DeserializeOwned>(what: &str, value: &T, format: i64) -> Result<Self, Invalid> {
        if format < STRICT_FORMAT || is_plain::<T>() {
            return Self::encode(what, value);
        }
        let (json, sent) = write(what, value)?;
        check_arrival(value, &sent, &json).map_err(|cause| refusal(what, &cause))?;
        Ok(json)
    }

    /// Encodes a value as [`send`](Self::send) does, for a receiver whose type is not known. Refuses only what JSON
    /// itself would lose.
    #[doc(hidden)]
    pub fn send_untyped<T: Serialize + ?Sized>(what: &str, value: &T, format: i64) -> Result<Self, Invalid> {
        if format < STRICT_FORMAT || is_plain::<T>() {
            return Self::encode(what, value);
        }
        Ok(write(what, value)?.0)
    }

    /// Refuses what [`send_untyped`](Self::send_untyped) would, in a value that is encoded elsewhere.
    pub(crate) fn check_untyped<T: Serialize + ?Sized>(what: &str, value: &T, format: i64) -> Result<(), Invalid> {
        if format < STRICT_FORMAT || is_plain::<T>() {
            return Ok(());
        }
        write(what, value).map(drop)
    }

    /// Decodes a value of a run of this format, unless it would be misread.
    #[doc(hidden)]
    pub fn receive<T: Serialize + DeserializeOwned>(&self, what: &str, format: i64) -> Result<T, Invalid> {
        let value = self.decode(what)?;
        if format >= STRICT_FORMAT && !is_plain::<T>() {
            reading::check(&value, self.as_str())
                .map_err(|cause| Invalid::Malformed(format!("the {what} does not have the expected type: {cause}")))?;
        }
        Ok(value)
    }
}

fn write<T: Serialize + ?Sized>(what: &str, value: &T) -> Result<(Json, Description), Invalid> {
    let unwritable = |error| Invalid::Malformed(format!("the {what} cannot be written as JSON: {error}"));
    let description = describe(value).map_err(unwritable)?;
    description.check_expressible().map_err(|fault| refusal(what, &fault.to_string()))?;
    let text = RawValue::from_string(description.to_json()).map_err(unwritable)?;
    Ok((Json::encode(what, &text)?, description))
}

fn check_arrival<T: Serialize + DeserializeOwned>(value: &T, sent: &Description, json: &Json) -> Result<(), String> {
    let unreadable = |error| format!("its own type cannot read it back: {error}: {IF_CHANGED}");
    let arrived: T = serde_json::from_str(json.as_str()).map_err(unreadable)?;
    sent.check_same(&describe(&arrived).map_err(unreadable)?).map_err(|fault| format!("{fault}: {IF_CHANGED}"))?;
    // An untagged enum does not serialise which variant it is, and only the outermost value's discriminant can be
    // compared. A `Cow` is exempt, since its variants differ only in who owns the value.
    if discriminant(value) != discriminant(&arrived) && !type_name::<T>().starts_with("alloc::borrow::Cow<") {
        return Err(format!("it would be read as another variant: {IF_CHANGED}"));
    }
    skipped::check::<T>(sent)
}

fn refusal(what: &str, cause: &str) -> Invalid {
    Invalid::Malformed(format!("the {what} would not arrive as it was sent: {cause}"))
}
